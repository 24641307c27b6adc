"""The dice of one contest, from the first action to the Stress die. Every pool is a bag.

A Stress pool depends on nothing but the roll that it comes from, so each action rolls its own at
once and only the winner's counts. That keeps the tables small.
"""

from dataclasses import dataclass
from typing import NamedTuple

from stresslab.dice.steps import D4, D12, NO_DIE, step_back
from stresslab.engine import Dice, tabulated
from stresslab.games.cortex.bag import count_all, largest, one, smallest, take_smallest
from stresslab.games.cortex.totals import Total, best_two, roll_total, worth

NEVER = 1000  # a margin that no roll reaches
NOBODY, OPENER, OTHER = 0, 1, -1


@dataclass(frozen=True)
class Terms:
    """The settings that the dice depend on."""

    margin: int
    larger_wins_ties: bool
    ones_earn: int


class Action(NamedTuple):
    total: int
    size: int  # of the Stress that it inflicts if it wins
    increases: int  # triggers that found a die to step
    decreases: int
    d4s_added: int
    d4s_removed: int
    ones: int


class Contest(NamedTuple):
    winner: int
    decisive: bool
    size: int
    increases: int
    decreases: int
    d4s_added: int
    d4s_removed: int
    opener_ones: int
    other_ones: int


@tabulated
def roll_pool(pool: int, dice: Dice) -> tuple[int, int]:
    """The total, and the dice that did not show 1."""
    best = second = usable = 0
    for _ in range(count_all(pool)):
        size, pool = take_smallest(pool)
        face = dice.die(size)
        best, second = best_two(best, second, worth(face))
        usable += one(size) * (face > 1)
    return best + second, usable


@tabulated
def roll_aid(size: int, dice: Dice) -> int:
    return worth(max(dice.die(size), dice.die(size)))


def step_up_smallest(pool: int, triggers: int) -> tuple[int, int]:
    """The pool after Increase triggers, and how many d4s joined it."""
    added = 0
    for _ in range(triggers):
        size = smallest(pool)
        pool += one(D4) if size == D12 else one(size + 2) - one(size)
        added += size == D12
    return pool, added


def step_back_largest(pool: int, triggers: int) -> tuple[int, int, int]:
    """The pool after Decrease triggers, how many were used, and how many d4s left it."""
    used = removed = 0
    while pool and used < triggers:
        size = largest(pool)
        pool += one(step_back(size)) - one(size)
        used += 1
        removed += size == D4
    return pool, used, removed


@tabulated
def roll_stress(pool: int, larger_wins_ties: bool, dice: Dice) -> int:
    """The size of the die that rolls highest. Here a 1 counts."""
    highest = inflicted = NO_DIE
    for _ in range(count_all(pool)):
        size, pool = take_smallest(pool)
        face = dice.die(size)
        if face > highest or (face == highest and larger_wins_ties):
            highest, inflicted = face, size
    return inflicted


@tabulated
def act(pool: int, aid: int, increase: int, decrease: int, terms: Terms, dice: Dice) -> Action:
    """Roll a pool, any Aid, and then the Stress pool."""
    total, usable = roll_pool(pool, dice)
    ones = min(terms.ones_earn, count_all(pool - usable))
    if aid:
        total += roll_aid(aid, dice)
    increases = increase if usable else 0
    raised, added = step_up_smallest(usable, increases)
    lowered, decreases, removed = step_back_largest(raised, decrease)
    size = roll_stress(lowered, terms.larger_wins_ties, dice)
    return Action(total, size, increases, decreases, added, removed, ones)


@tabulated
def aided_total(pool: int, aid: int, most_ones: int, dice: Dice) -> Total:
    rolled = roll_total(pool, most_ones, dice)
    return Total(rolled.total + roll_aid(aid, dice), rolled.ones)


def won(winner: int, decisive: bool, by: Action, opener_ones: int, other_ones: int) -> Contest:
    return Contest(
        winner, decisive, by.size, by.increases, by.decreases, by.d4s_added, by.d4s_removed,
        opener_ones, other_ones,
    )  # fmt: skip


@tabulated
def exchange(
    pool: int, aid: int, increase: int, decrease: int,
    other_pool: int, other_aid: int,
    terms: Terms, dice: Dice,
) -> Contest:  # fmt: skip
    """An action that at least equals the reaction inflicts Stress."""
    action = act(pool, aid, increase, decrease, terms, dice)
    if other_aid:
        reaction = aided_total(other_pool, other_aid, terms.ones_earn, dice)
    else:
        reaction = roll_total(other_pool, terms.ones_earn, dice)
    lead = action.total - reaction.total
    if lead < 0:
        return Contest(NOBODY, False, NO_DIE, 0, 0, 0, 0, action.ones, reaction.ones)
    return won(OPENER, lead >= terms.margin, action, action.ones, reaction.ones)


@tabulated
def escalation(
    pool: int, aid: int, increase: int, decrease: int,
    other_pool: int, other_aid: int, other_increase: int, other_decrease: int,
    terms: Terms, dice: Dice,
) -> Contest:  # fmt: skip
    """The sides roll in turn, and the first that fails to beat the standing roll takes Stress.

    `increase` and `decrease` are the triggers that would step the opener's Stress pool.
    """
    standing = act(pool, aid, increase, decrease, terms, dice)
    leader, opener_ones, other_ones = OPENER, standing.ones, 0
    while True:
        if leader == OPENER:
            reply = act(other_pool, other_aid, other_increase, other_decrease, terms, dice)
            other_ones = min(terms.ones_earn, other_ones + reply.ones)
        else:
            reply = act(pool, aid, increase, decrease, terms, dice)
            opener_ones = min(terms.ones_earn, opener_ones + reply.ones)
        lead = standing.total - reply.total
        if lead >= 0:
            return won(leader, lead >= terms.margin, standing, opener_ones, other_ones)
        standing, leader = reply, -leader
