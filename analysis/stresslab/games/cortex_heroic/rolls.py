"""Totals and effect dice. Every pool is a bag."""

from typing import NamedTuple

from stresslab.dice.steps import D4, NO_DIE
from stresslab.engine import Dice, tabulated
from stresslab.games.cortex.bag import count_all, take_smallest
from stresslab.games.cortex.totals import best_two

LEAD_PER_STEP = 5


class Roll(NamedTuple):
    total: int
    effect: int
    ones: int


class Result(NamedTuple):
    effect: int  # after its steps, so it may lie past d12
    succeeds: bool
    counter: int  # the effect of a reaction that is higher
    ones: int


@tabulated
def keep_total(pool: int, counts_ones: bool, dice: Dice) -> Roll:
    """The two highest faces, and the largest die left.

    Dice come smallest first, so on equal faces the smaller die stays in the total.
    """
    best = second = ones = 0
    best_size = second_size = effect = D4
    for _ in range(count_all(pool)):
        size, pool = take_smallest(pool)
        face = dice.die(size)
        if face == 1:
            ones += counts_ones
            continue
        if face > best:
            face, size, best, best_size = best, best_size, face, size
        if face > second or (face == second and size < second_size):
            size, second, second_size = second_size, face, size
        effect = max(effect, size)
    return Roll(best + second, effect, ones)


@tabulated
def keep_effect(pool: int, counts_ones: bool, dice: Dice) -> Roll:
    """The largest die is held back (of several, the lowest face) if two others make a total."""
    best = second = ones = held = 0
    effect = NO_DIE
    for _ in range(count_all(pool)):
        size, pool = take_smallest(pool)
        face = dice.die(size)
        if face == 1:
            ones += counts_ones
            continue
        if size > effect or face < held:
            face, held, effect = held, face, size
        best, second = best_two(best, second, face)
    if second == 0:
        return Roll(best + held, D4, ones)
    return Roll(best + second, effect, ones)


def roll_pool(pool: int, keep: str, counts_ones: bool, dice: Dice) -> Roll:
    if keep == "effect":
        return keep_effect(pool, counts_ones, dice)
    return keep_total(pool, counts_ones, dice)


def effect_die(winner: Roll, loser: Roll) -> int:
    steps = (winner.total - loser.total) // LEAD_PER_STEP - (loser.effect > winner.effect)
    effect = winner.effect + 2 * steps
    return effect if effect >= D4 else NO_DIE


@tabulated
def oppose(
    pool: int, keep: str, counts_ones: bool,
    other_pool: int, other_keep: str, counts_other_ones: bool,
    can_counter: bool, dice: Dice,
) -> Result:  # fmt: skip
    """An action and its reaction. What no rule will read is left out, to keep the table small."""
    action = roll_pool(pool, keep, counts_ones, dice)
    reaction = roll_pool(other_pool, other_keep, counts_other_ones, dice)
    ones = action.ones + reaction.ones
    if action.total >= reaction.total:
        return Result(effect_die(action, reaction), True, NO_DIE, ones)
    return Result(NO_DIE, False, effect_die(reaction, action) if can_counter else NO_DIE, ones)
