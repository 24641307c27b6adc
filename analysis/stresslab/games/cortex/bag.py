"""A bag: a handful of step dice as one whole number, so that rules can store it and add to it.

Add a die with `bag + one(size)` and take it out with `bag - one(size)`. The empty bag is 0.
"""

from collections.abc import Iterable

from stresslab.dice import Pool
from stresslab.dice.steps import D4, D12, LADDER, NO_DIE

BITS = 5  # for each size's count
MOST_OF_A_SIZE = (1 << BITS) - 1


def one(size: int) -> int:
    """The bag that holds one die of this size. It is empty for no die."""
    return (1 << BITS * (size // 2)) >> 2 * BITS


def count(bag: int, size: int) -> int:
    return bag >> BITS * (size // 2 - 2) & MOST_OF_A_SIZE


def count_all(bag: int) -> int:
    dice = 0
    for size in LADDER:
        dice += count(bag, size)
    return dice


def smallest(bag: int) -> int:
    for size in LADDER:
        if count(bag, size):
            return size
    return NO_DIE


def largest(bag: int) -> int:
    for size in range(D12, D4 - 1, -2):
        if count(bag, size):
            return size
    return NO_DIE


def take_smallest(bag: int) -> tuple[int, int]:
    """The size of the smallest die, and the bag without it."""
    size = smallest(bag)
    return size, bag - one(size)


def bag_of(sizes: Iterable[int]) -> int:
    """For setting up and testing; rules add dice with `one`."""
    return sum(map(one, sizes))


def bag_name(bag: int) -> str:
    """For narration: `d10 2d6`."""
    sizes = [size for size in LADDER for _ in range(count(bag, size))]
    return str(Pool(sizes)) if sizes else "no dice"
