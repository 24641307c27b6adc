"""The contract that games are written against, and the three ways to run one.

This file offers the contract, and importing it loads no Numba.
"""

from stresslab.engine.dice import Dice, ScriptedDice, successes, tabulated
from stresslab.engine.game import Game, Preset, Track, only, repeat
from stresslab.engine.house_rules import house_rule
from stresslab.engine.scenario import OpenEnded, Scenario
from stresslab.engine.settings import Settings, setting
from stresslab.engine.state import State, counter, event, tally
from stresslab.engine.values import Chance, Number, Rating, StepPool, Whole

__all__ = [
    "Chance",
    "Dice",
    "Game",
    "Number",
    "OpenEnded",
    "Preset",
    "Rating",
    "Scenario",
    "ScriptedDice",
    "Settings",
    "State",
    "StepPool",
    "Track",
    "Whole",
    "counter",
    "event",
    "house_rule",
    "only",
    "repeat",
    "setting",
    "successes",
    "tabulated",
    "tally",
]
