"""How Python and compiled rules name a row of a tabulated roll."""

from collections.abc import Sequence
from typing import NamedTuple

from stresslab.engine.kernels.machine import Words, multiply_add
from stresslab.engine.kernels.streams import seed_key

MAX_ARGUMENTS = 24
MAX_OUTCOME = 32
REQUEST_SIZE = 3 + 3 * MAX_ARGUMENTS
SALTS = [seed_key(at) | 1 for at in range(MAX_OUTCOME)]


class Request(NamedTuple):
    key: int
    roll: int  # its place in `Rules.rolls`
    shapes: tuple[int, ...]  # the code of each argument's shape
    words: list[int]  # two for each argument: its value or address, and its length


def read_request(request: Words) -> Request:
    key, roll, _, *words = request[: 3 + 3 * request.item(2)].tolist()
    shapes = tuple(words[::3])
    del words[::3]
    return Request(key, roll, shapes, words)


def row_key(roll: int, identities: Sequence[int]) -> int:
    key = multiply_add(SALTS[-1], 2 * roll + 1, 0)
    for identity, salt in zip(identities, SALTS, strict=False):
        key = multiply_add(identity, salt, key)
    return key
