"""Stress and Complications as they land, worsen and fade, and what puts a side out."""

from stresslab.dice.steps import D4, D6, D12, NO_DIE, OUT, die_name, stack, step_back, step_up
from stresslab.engine import Dice
from stresslab.games.cortex.scene import A
from stresslab.games.cortex_heroic.narration import effect_name, numbered, rating_now
from stresslab.games.cortex_heroic.policies import choose_complication, choose_stress_track
from stresslab.games.cortex_heroic.settings import CortexHeroic
from stresslab.games.cortex_heroic.state import Conflict, Side


def inflict_stress(
    game: CortexHeroic, conflict: Conflict, foe: Side, effect: int, dice: Dice
) -> None:
    effect -= 2 * foe.player.stress_mitigation
    if effect < D4:
        dice.tell(f"{foe.name}'s mitigation stops it")
        conflict.stopped_by_mitigation += 1
        return
    if foe.player.stress_mitigation:
        dice.tell(f"{foe.name}'s mitigation leaves {effect_name(effect)}")
    track = choose_stress_track(game, dice)
    rating = min(stack(foe.stress[track], effect), OUT)
    foe.stress[track] = rating
    dice.tell(f"{foe.name}'s {numbered('Stress', track, len(foe.stress))} {rating_now(rating)}")
    if rating > D12:
        conflict.ended_by_stress += 1
        stress_out(conflict, foe, dice)
        if game.trauma:
            foe.trauma = stack(foe.trauma, D6)
            foe.takes_trauma += 1
            foe.lost_to_trauma += foe.trauma > D12
            dice.tell(f"{foe.name}'s Trauma is now {die_name(foe.trauma)}")


def complicate(conflict: Conflict, side: Side, foe: Side, effect: int, dice: Dice) -> None:
    place = choose_complication(side, foe)
    set_complication(foe, place, min(stack(foe.complications[place], effect), OUT), dice)
    if foe.complications[place] > D12:
        conflict.ended_by_complication += 1
        stress_out(conflict, foe, dice)


def set_complication(side: Side, place: int, rating: int, dice: Dice) -> None:
    side.complications[place] = rating
    dice.tell(
        f"{side.name}'s {numbered('Complication', place, len(side.complications))} "
        f"{rating_now(rating)}"
    )


def set_zone(conflict: Conflict, rating: int, dice: Dice) -> None:
    """Past d12, it puts out everyone in the zone."""
    conflict.zone = min(rating, OUT)
    dice.tell(f"The zone's Complication {rating_now(rating)}")
    for side in conflict.sides:
        if rating > D12 and side.player.in_zone:
            conflict.ended_by_complication += 1
            conflict.ended_by_zone += 1
            stress_out(conflict, side, dice)


def stress_out(conflict: Conflict, side: Side, dice: Dice) -> None:
    dice.tell(f"{side.name} is Stressed Out")
    side.out = True
    conflict.a_stressed_out += side is conflict.sides[A]


def time_matters(game: CortexHeroic, conflict: Conflict) -> bool:
    return game.fade_chance > 0 or game.zone_worsens > 0


def let_time_pass(game: CortexHeroic, conflict: Conflict, dice: Dice) -> None:
    """Each Complication may fade, and the zone's may worsen instead."""
    for side in conflict.sides:
        for place in range(len(side.complications)):
            if fades(game, conflict, side.complications[place], dice):
                set_complication(side, place, faded(game, side.complications[place]), dice)
    if conflict.zone > NO_DIE and dice.chance(game.zone_worsens):
        set_zone(conflict, step_up(conflict.zone), dice)
    elif fades(game, conflict, conflict.zone, dice):
        set_zone(conflict, faded(game, conflict.zone), dice)


def fades(game: CortexHeroic, conflict: Conflict, rating: int, dice: Dice) -> bool:
    if NO_DIE < rating <= game.fades_up_to and dice.chance(game.fade_chance):
        dice.tell("A Complication fades with time")
        conflict.fades += 1
        return True
    return False


def faded(game: CortexHeroic, rating: int) -> int:
    return step_back(rating) if game.fading == "steps_down" else NO_DIE
