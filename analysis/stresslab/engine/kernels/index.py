"""Numbers for 64-bit keys, given out in the order that the keys are first seen."""

import numpy as np

from stresslab.engine.kernels.machine import DONE, Struct, Words, multiply_add, shift_right
from stresslab.engine.kernels.streams import DRAW


class Index(Struct):
    slots: Words  # pairs: a key, and its serial number
    mask: int
    floor: int  # serial numbers below this count as empty slots, so clearing is free
    count: int
    old: Words
    old_size: int


def new_index(size: int) -> Index:
    return Index(slots=np.zeros(2 * size, np.int64), mask=size - 1, floor=1)


def clear(index: Index) -> None:
    index.floor += index.count
    index.count = 0


def crowded(index: Index) -> bool:
    return 2 * (index.count + 2) > index.mask


def slot_for(index: Index, key: int) -> int:
    slot = shift_right(multiply_add(key, DRAW, 0), 34) & index.mask
    while index.slots[2 * slot + 1] >= index.floor and index.slots[2 * slot] != key:
        slot = (slot + 1) & index.mask
    return 2 * slot


def number(index: Index, key: int) -> int:
    """A key that is new gets the number `index.count - 1`."""
    slot = slot_for(index, key)
    if index.slots[slot + 1] < index.floor:
        index.slots[slot] = key
        index.slots[slot + 1] = index.floor + index.count
        index.count += 1
    return int(index.slots[slot + 1]) - index.floor


def rehash(index: Index) -> int:
    for at in range(0, index.old_size, 2):
        if index.old[at + 1] >= index.floor:
            slot = slot_for(index, index.old[at])
            index.slots[slot] = index.old[at]
            index.slots[slot + 1] = index.old[at + 1]
    return DONE
