"""The Cortex total: dice that show 1 are set aside, and the best two of the rest are added."""

from typing import NamedTuple

from stresslab.engine import Dice, tabulated
from stresslab.games.cortex.bag import count_all, take_smallest


class Total(NamedTuple):
    total: int
    ones: int


def worth(face: int) -> int:
    return face if face > 1 else 0


def best_two(best: int, second: int, new: int) -> tuple[int, int]:
    return max(best, new), max(second, min(best, new))


@tabulated
def roll_total(pool: int, most_ones: int, dice: Dice) -> Total:
    """Roll a bag, smallest die first. 1s are counted up to `most_ones`, to keep the table small."""
    best = second = ones = 0
    for _ in range(count_all(pool)):
        size, pool = take_smallest(pool)
        face = dice.die(size)
        best, second = best_two(best, second, worth(face))
        ones = min(most_ones, ones + (face == 1))
    return Total(best + second, ones)


@tabulated
def beats(pool: int, opposition: int, by: int, dice: Dice) -> bool:
    """Whether one bag's total leads another's by at least this much."""
    return roll_total(pool, 0, dice).total >= roll_total(opposition, 0, dice).total + by
