"""A small game whose one rule a test writes, as if in a notebook cell."""

import linecache
import textwrap

PREAMBLE = """
import random
import numpy as np
from random import randint
from typing import Literal, NamedTuple
import stresslab as sl

class Trial(sl.OpenEnded):
    size: int = sl.setting(3, "A number", 0, 10**9)
    faces: tuple[int, ...] = sl.setting((4, 6, 8), "Some numbers")
    tone: Literal["light", "grim"] = sl.setting("light", "A choice")

class Hero(sl.State):
    stress: int = sl.counter(high=100)
    wide: int = 0
    mood: Literal["calm", "wild"] = "calm"
    done: bool = False
    slots: list[int]
    total: int = sl.tally("Total")
    broke: int = sl.event("Breaks")

def start(game):
    return Hero(slots=[0, 0, 0])
"""
GAME = """
sl.Game("trial", settings=Trial, state=start, phases=[{phase}], stress="stress", breaks="broke",
        over=lambda game, hero: hero.done)
"""


def run_cell(source, scope):
    name, source = f"<cell {len(linecache.cache)}>", textwrap.dedent(source)
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), scope)
    return scope


def notebook(body, helpers="", phase="rule"):
    scope = run_cell(PREAMBLE, {"__name__": "__main__"})
    run_cell(helpers, scope)
    run_cell(
        "def rule(game, hero, dice):\n" + textwrap.indent(textwrap.dedent(body), "    "), scope
    )
    return run_cell(GAME.format(phase=phase), scope)
