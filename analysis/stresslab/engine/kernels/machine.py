"""What kernels are made of: statuses, structs, and operations on 64-bit words.

The compiler swaps each function marked `primitive` for machine instructions. Those that replay
also needs have a Python body that gives the same result.
"""

import struct
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, NoReturn, TypeVar, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from stresslab.engine.shapes import KINDS, Memory, Record, Scalar, Shape

F = TypeVar("F", bound=Callable[..., Any])

DONE = 0
FAULT = 1  # a rule broke a check, or raised; Python plays it again to say why
MISSING = 2  # a tabulated roll has no row yet for these arguments
MERGED = 3  # a tabulated roll reached the top of a loop
NEGLIGIBLE = 4  # this branch is too unlikely to follow
FULL = 5  # an array needs to grow
PAUSED = 6  # so that Ctrl-C is heard
FOUND = 7
RUNAWAY = 8  # one roll or one round goes on and on
ENDLESS = 1 << 30  # a `while` loop did not end; the lower bits say which
MAX_REPEATS = 100_000

Words = Annotated[NDArray[np.int64], "int64"]
Cells = Annotated[NDArray[np.int64], "cells"]  # words that rules also reach, through their state
Halves = Annotated[NDArray[np.int32], "int32"]
Quarters = Annotated[NDArray[np.uint16], "uint16"]
Floats = Annotated[NDArray[np.float64], "float64"]


class Struct:
    """Fields that Python and a kernel both see. It keeps its arrays alive."""

    shape: ClassVar[Record]

    def __init_subclass__(cls) -> None:
        hints = get_type_hints(cls, include_extras=True)
        fields = [(name, _shape(hint)) for name, hint in hints.items() if name != "shape"]
        cls.shape = Record(cls.__name__, tuple(fields), "work")
        for at, (name, shape) in enumerate(fields):
            setattr(cls, name, _field(name, at, shape))

    def __init__(self, **values: Any) -> None:
        self.words = np.zeros(self.shape.size, np.int64)
        self.address = self.words.ctypes.data
        self.views = {"int": self.words.data, "float": self.words.view(np.float64).data}
        self.held: dict[str, Any] = {}
        for name, value in values.items():
            setattr(self, name, value)

    def grow(self, name: str, size: int) -> None:
        """Make an array at least this long, keeping what it holds."""
        array = self.held[name]
        if len(array) < size:
            array.resize(size, refcheck=False)  # in place, so a large chain is never held twice
            setattr(self, name, array)


def _shape(hint: Any) -> Shape:
    if hint in KINDS:
        return Scalar(KINDS[hint], "work")
    return Memory(get_args(hint)[1]) if get_args(hint) else hint.shape


def _field(name: str, at: int, shape: Shape) -> property:
    if isinstance(shape, Scalar):
        kind = shape.kind

        def put(self: Struct, value: Any) -> None:
            self.views[kind][at] = value

        return property(lambda self: self.views[kind][at], put)

    def hold(self: Struct, value: Any) -> None:
        if isinstance(shape, Memory):
            assert value.dtype == shape.dtype.replace("cells", "int64") and value.flags.c_contiguous
        self.held[name] = value
        self.words[at] = value.ctypes.data if isinstance(shape, Memory) else value.address

    return property(lambda self: self.held[name], hold)


def primitive(function: F) -> F:
    function.is_primitive = True  # type: ignore[attr-defined]
    return function


def _only_compiled() -> NoReturn:
    raise NotImplementedError("this runs only inside a kernel")


@primitive
def multiply_add(a: int, b: int, c: int) -> int:
    """a * b + c, wrapped to 64 bits."""
    return (int(a) * int(b) + int(c) + 2**63) % 2**64 - 2**63


@primitive
def shift_right(word: int, bits: int) -> int:
    """With zeros coming in, whatever the sign."""
    return (int(word) % 2**64) >> bits


@primitive
def scale(word: int, size: int) -> int:
    """Map all 64-bit words evenly, and in order, onto 0 to size - 1."""
    return (int(word) % 2**64) * size >> 64


@primitive
def bits_of(number: float) -> int:
    return int.from_bytes(struct.pack("<d", number), "little", signed=True)


@primitive
def float_of(word: int) -> float:
    return float(np.int64(word).view(np.float64))


@primitive
def quarters(words: Words) -> Quarters:
    return words.view(np.uint16)


@primitive
def after(words: Words, count: int) -> Words:
    return words[count:]


@primitive
def choose(condition: bool, yes: int, no: int) -> int:
    """`yes if condition else no`, without a branch to mispredict."""
    return yes if condition else no


@primitive
def words_of(constant: object) -> Words:
    _only_compiled()


@primitive
def copy_cells(target: Cells, source: Cells, count: int) -> None:
    _only_compiled()


@primitive
def add_eight(target: Words, source: Words) -> None:
    """Add eight 16-bit counts in one SIMD instruction. They stop at 65,535, and never wrap."""
    _only_compiled()


@primitive
def is_branching(dice: Any) -> bool:
    """Whether these dice walk every branch. It is known when compiling."""
    return bool(dice.branching)


@primitive
def stop(status: int) -> None:
    """Leave every function up to the nearest `attempt`, or else the kernel, with this status."""
    _only_compiled()


@primitive
def attempt(function: Callable[[Any], object], work: object) -> int:
    """Call `function(work)`. Returns DONE, or the status that it stopped with."""
    _only_compiled()


@primitive
def call_kernel(address: int, work: object) -> int:
    _only_compiled()
