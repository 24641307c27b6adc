"""Daggerheart: Stress slots, Vulnerable, and the overflow into Hit Points."""

from stresslab.engine import Game, Track, only, repeat
from stresslab.games.daggerheart import day, rules
from stresslab.games.daggerheart.marking import mark_forced_stress
from stresslab.games.daggerheart.presets import PRESETS
from stresslab.games.daggerheart.settings import Daggerheart
from stresslab.games.daggerheart.start import start
from stresslab.games.daggerheart.state import Fight

__all__ = ["GAME", "Daggerheart", "mark_forced_stress"]


def highest_stress(game: Daggerheart, fight: Fight) -> int:
    highest = 0
    for character in fight.party:
        highest = max(highest, character.sheet.stress_slots - character.free_slots)
    return highest


def _slots(game: Daggerheart) -> list[int]:
    return [character.in_play().stress_slots for character in game.party]


def _start_at(game: Daggerheart, level: int) -> dict[str, int]:
    return {f"party.{at}.marked_stress": min(level, slots) for at, slots in enumerate(_slots(game))}


GAME = Game(
    "daggerheart",
    title="Daggerheart",
    settings=Daggerheart,
    state=start,
    phases=[
        rules.character_acts,
        repeat(rules.adversary_acts, as_long_as=rules.gm_has_the_spotlight),
        only(day.move_on, when=day.fight_is_won),
        repeat(day.make_downtime_move, as_long_as=day.party_is_resting),
    ],
    over=day.day_is_over,
    score=day.score,
    stress=Track(
        "Highest Stress in the party",
        highest_stress,
        start=_start_at,
        levels=lambda game: range(max(_slots(game)) + 1),
    ),
    breaks="party_falls",
    round_name="spotlight",
    trial_name="fight",
    headline=(
        "party_wins",
        "party_falls",
        "rounds",
        "any_vulnerable",
        "any_overflow",
        "overflow_hp",
    ),
    assumptions=(
        "Characters take the spotlight in listed order, and every action is an attack.",
        "Adversaries act in listed order. One with several actions takes them in a row.",
        "A creature with every Hit Point marked leaves the fight; there are no death moves.",
        "Hope is spent only on an Experience, and Fear only on extra actions and Stress actions.",
        "A move is chosen after the attack succeeds and before damage is rolled.",
        "There is no range, movement, healing in a fight, or resistance to a type of damage.",
    ),
    presets=PRESETS,
)
