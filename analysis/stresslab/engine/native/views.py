"""Numba's types for shapes: bare addresses, with no reference counts to keep."""

from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_constant
from numba.extending import models, register_model, typeof_impl

from stresslab.dice import Amount, Weights
from stresslab.engine.image import table_of
from stresslab.engine.shapes import (
    AMOUNT,
    WEIGHTS,
    Memory,
    Record,
    Scalar,
    Series,
    Shape,
    word_code,
)

I64 = ir.IntType(64)
CELL = I64.as_pointer()


@dataclass(frozen=True)
class Word:
    """A string in a rule. It is compiled to a number, which can only be compared."""

    text: str


@dataclass(frozen=True)
class Table:
    """An amount or weights that a rule names directly."""

    source: Amount | Weights


class WordType(types.Type):
    pass


WORD = WordType("word")


class RecordType(types.Type):
    def __init__(self, shape: Record) -> None:
        self.shape = shape
        super().__init__(f"{shape.name}#{shape.code % 2**48:x}")


class MemoryType(types.Type):
    def __init__(self, shape: Memory) -> None:
        self.shape = shape
        self.stored = getattr(types, shape.dtype.replace("cells", "int64"))
        self.loaded = types.float64 if shape.dtype == "float64" else types.int64
        super().__init__(f"memory of {shape.dtype}")


class SeriesType(types.IterableType):
    def __init__(self, shape: Series) -> None:
        self.shape = shape
        self.dtype = type_of(shape.item)
        super().__init__(f"list of {self.dtype}#{shape.code % 2**48:x}")

    @property
    def iterator_type(self) -> "SeriesIterator":
        return SeriesIterator(self)


class SeriesIterator(types.SimpleIteratorType):
    def __init__(self, series: SeriesType) -> None:
        self.series = series
        super().__init__(f"iterator of {series}", series.dtype)


def type_of(shape: Shape) -> Any:
    if isinstance(shape, Scalar):
        kinds = {"int": types.int64, "bool": types.boolean, "float": types.float64, "word": WORD}
        return kinds[shape.kind]
    if isinstance(shape, Memory):
        return MemoryType(shape)
    assert isinstance(shape, Record | Series)
    return RecordType(shape) if isinstance(shape, Record) else SeriesType(shape)


@register_model(WordType)
@register_model(RecordType)
@register_model(MemoryType)
class _OneWord(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, I64 if kind == WORD else CELL)


@register_model(SeriesType)
class _Series(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(
            manager, kind, [("first", MemoryType(Memory("int64"))), ("size", types.int64)]
        )


@register_model(SeriesIterator)
class _Iterator(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        index = types.EphemeralPointer(types.int64)
        super().__init__(manager, kind, [("series", kind.series), ("index", index)])


typeof_impl.register(Word)(lambda value, _: WORD)
typeof_impl.register(Table)(
    lambda value, _: RecordType(AMOUNT if isinstance(value.source, Amount) else WEIGHTS)
)


@lower_constant(WordType)
def _word(context: Any, builder: Any, kind: Any, word: Word) -> Any:
    return I64(word_code(word.text))


@lower_constant(RecordType)
def _table(context: Any, builder: Any, kind: Any, table: Table) -> Any:
    cells = table_of(table.source).tolist()
    data = ir.Constant(ir.ArrayType(I64, len(cells)), cells)
    return builder.bitcast(cgutils.global_constant(builder, "table", data), CELL)
