"""Cortex Plus Drama: five types of Stress, triggers, and the five-point rule."""

from functools import partial

from stresslab.dice.steps import rung
from stresslab.engine import Game, only
from stresslab.games.cortex.scene import die_track, rung_name
from stresslab.games.cortex_drama import episode
from stresslab.games.cortex_drama.presets import PRESETS
from stresslab.games.cortex_drama.rules import play_round
from stresslab.games.cortex_drama.settings import CortexDrama, DramaSide
from stresslab.games.cortex_drama.state import start

__all__ = ["GAME", "CortexDrama", "DramaSide"]


def _start_at(key: str, game: CortexDrama, level: int) -> dict[str, dict[str, str]]:
    """The level goes on the type that the opponent inflicts most, and no other is left above it."""
    side, foe = (game.a, game.b) if key == "a" else (game.b, game.a)
    stress = {kind: min(rung(die), level) for kind, die in side.stress.items()}
    stress[max(foe.inflicts, key=foe.inflicts.__getitem__)] = level
    return {f"{key}.stress": {kind: rung_name(at) for kind, at in stress.items()}}


GAME = Game(
    "cortex_drama",
    title="Cortex Plus Drama",
    settings=CortexDrama,
    state=start,
    opening=episode.open_scene,
    phases=[play_round, only(episode.recover, when=episode.between_scenes)],
    over=episode.is_over,
    score=episode.score,
    stress=die_track("A's worst Stress", episode.a_level, start=partial(_start_at, "a")),
    rival=die_track("B's worst Stress", episode.b_level, start=partial(_start_at, "b")),
    breaks="a_stressed_out",
    wins="a_wins",
    headline=("a_wins", "b_wins", "rounds", "ended_by_margin", "ended_by_stress"),
    assumptions=(
        "The sides take turns to open a round.",
        "A side always rolls the opponent's highest Stress die.",
        "A trigger is used whenever it is affordable, and does nothing to an empty Stress pool.",
        "An empty Stress pool inflicts nothing.",
        "Aid and a side's own Stress die are paid for once a round, and join all its rolls in it.",
        "Stress that passed d12 is a d12 for a side that is spared, and in the next scene.",
        "An episode goes to the side that won more scenes.",
    ),
    presets=PRESETS,
)
