"""The words of a replay. None of this is compiled."""

from stresslab.games.daggerheart.rolls import ActionRoll, AttackRoll
from stresslab.games.daggerheart.state import Adversary, Character


def action_story(
    character: Character, foe: Adversary, roll: ActionRoll, experience: bool, advantage: bool
) -> str:
    outcome = f"{'success' if roll.success else 'failure'} with "
    outcome += "Hope" if roll.with_hope else "Fear"
    return (
        f"{character.name} attacks {foe.name}{' with advantage' if advantage else ''}"
        f"{', spending a Hope on an Experience' if experience else ''}: "
        f"{'a critical success' if roll.critical else outcome}"
    )


def attack_story(foe: Adversary, target: Character, roll: AttackRoll, advantage: bool) -> str:
    outcome = "a critical hit" if roll.critical else "a hit" if roll.success else "a miss"
    return (
        f"{foe.name} attacks {target.name}{' with advantage' if advantage else ''}: {outcome}"
        f"{', thanks to the second d20' if roll.by_advantage else ''}"
    )


def wound_story(creature: Character | Adversary, marked: int) -> str:
    return f"{creature.name} marks {_hit_points(creature, marked)}"


def move_story(creature: Character | Adversary) -> str:
    return paid_story(creature, creature.sheet.move_cost, "use a move")


def paid_story(creature: Character | Adversary, cost: int, aim: str) -> str:
    story = f"{creature.name} marks {cost} Stress to {aim} {_stress_track(creature)}"
    return story + (" and is Vulnerable" if creature.free_slots == 0 else "")


def stress_story(
    creature: Character | Adversary, points: int, free_slots: int, hit_points: int
) -> str:
    """What forced Stress did to a creature that had these slots and Hit Points before it."""
    story = f"{creature.name} takes {points} Stress {_stress_track(creature)}"
    if free_slots > 0 and creature.free_slots == 0:
        story += " and is Vulnerable"
    if creature.hit_points < hit_points:
        story += f"; the overflow marks {_hit_points(creature, hit_points - creature.hit_points)}"
    return story


def _stress_track(creature: Character | Adversary) -> str:
    slots = creature.sheet.stress_slots
    return f"({slots - creature.free_slots} of {slots} marked)"


def _hit_points(creature: Character | Adversary, marked: int) -> str:
    return f"{marked} Hit Point{'s' if marked > 1 else ''} ({creature.hit_points} left)"
