"""Cortex Heroic Fantasy: Complications against Stress, mitigation, lockout and recovery."""

from functools import partial

from stresslab.dice.steps import rung
from stresslab.engine import Game, only
from stresslab.games.cortex.scene import die_track, rung_name
from stresslab.games.cortex_heroic import harm, rules
from stresslab.games.cortex_heroic.presets import PRESETS
from stresslab.games.cortex_heroic.settings import CortexHeroic, HeroicSide
from stresslab.games.cortex_heroic.state import start

__all__ = ["GAME", "CortexHeroic", "HeroicSide"]


def _start_at(key: str, game: CortexHeroic, level: int) -> dict[str, list[str]]:
    """The level goes on the track that the opponent attacks, and no other is left above it."""
    side, foe = (game.a, game.b) if key == "a" else (game.b, game.a)
    changes = {
        f"{key}.{name}": [rung_name(min(rung(die), level)) for die in getattr(side, name)]
        for name in ("stress", "complications")
    }
    attacked = "stress" if foe.attack == "stress" else "complications"
    changes[f"{key}.{attacked}"][:1] = [rung_name(level)]
    return changes


GAME = Game(
    "cortex_heroic",
    title="Cortex Heroic Fantasy",
    settings=CortexHeroic,
    state=start,
    opening=rules.open_scene,
    phases=[rules.take_turn, only(harm.let_time_pass, when=harm.time_matters)],
    over=rules.is_over,
    score=rules.score,
    stress=die_track(
        "A's worst Stress or Complication", rules.a_level, start=partial(_start_at, "a")
    ),
    rival=die_track(
        "B's worst Stress or Complication", rules.b_level, start=partial(_start_at, "b")
    ),
    breaks="a_stressed_out",
    wins="a_wins",
    trial_name="conflict",
    headline=("a_wins", "b_wins", "rounds", "ended_by_complication", "recovery_attempts"),
    assumptions=(
        "The sides take turns, one action a round.",
        "A side always rolls the opponent's worst Stress die and worst Complication.",
        "Mitigation steps back Stress effects, and never Complications.",
        "Recovery is aimed at the worst Complication, and adds none of the opponent's dice.",
        "The doom pool keeps its best total, and its dice are never spent.",
        "Stress does not heal during the conflict.",
    ),
    presets=PRESETS,
)
