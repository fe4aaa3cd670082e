"""Named tuples of arrays, treated as tables whose columns share their rows."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import numpy as np

from solver.arrays import Ints

Table = TypeVar("Table", bound=tuple[Any, ...])


def slices(count: int, size: int) -> Iterator[slice]:
    """Batches of rows, so that work can yield between them."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def stacked(tables: Sequence[Table]) -> Table:
    return type(tables[0])(*map(np.concatenate, zip(*tables, strict=True)))


def taken(table: Table, rows: Ints) -> Table:
    return type(table)(*(column[rows] for column in table))
