"""Search inside a known rectangle. Cells are filled in a fixed order, each from one table look-up.

A piece turned one way is known by its *top*, the side that then faces up.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solver.arrays import Buckets, Ints
from solver.square import DOWN, RIGHT, direction_of, following, piece_of, side_of, upright_joins
from solver.teeth.index import FLAT, Index

_RETREATS_PER_PAUSE, _TOPS_PER_PAUSE = 2000, 8192
_BATCH = 16384  # boards extended at once: enough to hide numpy's overhead, and few enough for the cache
_MOST_BATCHED_PIECES, _MOST_BATCHED_KINDS = 256, 511  # they bound a board's bits, and the table of keys


class Rectangle(NamedTuple):
    rows: int
    columns: int
    corner: int  # the top in the first cell. Fixing it leaves out the same solutions turned round.

    def is_certain(self) -> bool:
        """Whether no other rectangle, with holes in it, has as many pieces and flat sides."""
        return (self.rows + self.columns - 2) ** 2 // 4 <= self.rows * self.columns

    def joins(self, cells: Ints, tops: Ints) -> Ints:
        """The sides that meet, (joins, 2), when the first of `cells` hold `tops`."""
        upright = upright_joins(cells[: len(tops)])
        return following(tops[piece_of(upright)], direction_of(upright))

    def borders(self, cells: Ints) -> Ints:
        """For each cell, 1 if it is in the last column, plus 2 if it is in the last row."""
        borders: Ints = (cells[:, 1] == self.columns - 1) + 2 * (cells[:, 0] == self.rows - 1)
        return borders


def rectangles(index: Index) -> list[Rectangle]:
    """The full rectangle that the flat sides suggest, lying each way, or nothing."""
    corners = index.corners()
    half, odd = divmod(int(index.counts[FLAT]), 2)
    gap = math.isqrt(max(half * half - 4 * index.pieces, 0))
    short, long = (half - gap) // 2, (half + gap) // 2
    if odd or len(corners) != 4 or (short + long, short * long) != (half, index.pieces):
        return []
    # The end of a strip has a third flat side, which decides the way that the strip lies.
    ends = [index.kinds[following(corners[0], direction)] == FLAT for direction in (DOWN, RIGHT)]
    sizes = sorted({(long, short), (short, long)}, reverse=True)
    return [Rectangle(*size, corners[0]) for size in sizes if ends == [length == 1 for length in size]]


def _keys(index: Index) -> tuple[Ints, Ints, Ints]:
    """Each top's key, and what it adds to the keys of the cells below it and to its right.

    A cell's key is the sum of those two from its neighbours, and `Rectangle.borders`.
    """
    up, right, down, left = index.readings().astype(np.int64)
    count = len(index.mates)
    mates = index.mates.astype(np.int64)
    keys = 4 * (up * count + left) + (right == FLAT) + 2 * (down == FLAT)
    return keys, 4 * count * mates[down], 4 * mates[right]


class Backtracker:
    """Depth first, in growing squares: a long first row would be a chain of guesses with no test."""

    def __init__(self, index: Index, rectangle: Rectangle) -> None:
        self.index, self.rectangle = index, rectangle
        rows, columns = np.divmod(np.arange(index.pieces), rectangle.columns)
        self._order = np.lexsort((np.minimum(rows, columns), rows >= columns, np.maximum(rows, columns)))
        self._cells = np.stack([rows, columns], axis=1)[self._order]
        # Twins are one piece with several copies, so that swapping them is not tried over and over.
        self._lookalikes = index.lookalikes()
        self._originals = piece_of(self._lookalikes[::4])
        self._corner = int(self._lookalikes[rectangle.corner])
        self._deepest = [self._corner]

    def best(self) -> Ints:
        return self._joins(self._deepest)

    def solutions(self) -> Iterator[Ints | None]:
        """Each solution's joins, with None for a pause."""
        count, (rows, columns) = self.index.pieces, self._cells.T
        keys, downward, rightward = (part.tolist() for part in _keys(self.index))
        table: dict[int, list[int]] = {}
        for top in np.flatnonzero(self._lookalikes == np.arange(4 * count)).tolist():
            table.setdefault(keys[top], []).append(top)
            if top % _TOPS_PER_PAUSE == 0:
                yield None
        # Beyond the border lies one more cell, holding one more top, which adds nothing to a key.
        depth_of, width = np.argsort(self._order), self.rectangle.columns
        above = np.where(rows > 0, depth_of.take(self._order - width, mode="wrap"), count).tolist()
        before = np.where(columns > 0, depth_of[self._order - 1], count).tolist()
        borders = self.rectangle.borders(self._cells).tolist()
        downward.append(0)
        rightward.append(0)
        tops = [-1] * (count + 1)
        copies = np.bincount(self._originals, minlength=count).tolist()
        untried = [iter([self._corner])] * count
        depth = retreats = 0
        record = 1
        while depth >= 0:
            for top in untried[depth]:
                if copies[top >> 2]:
                    tops[depth] = top
                    if depth + 1 == count:
                        yield self._joins(tops[:-1])
                        continue
                    copies[top >> 2] -= 1
                    depth += 1
                    key = downward[tops[above[depth]]] + rightward[tops[before[depth]]] + borders[depth]
                    untried[depth] = iter(table.get(key, ()))
                    break
            else:
                if depth > record:
                    self._deepest, record = tops[:depth], depth + depth // 32  # seldom, as copying is slow
                depth -= 1
                copies[tops[depth] >> 2] += 1
                retreats += 1
                if retreats % _RETREATS_PER_PAUSE == 0:
                    yield None

    def _joins(self, tops: list[int]) -> Ints:
        """Deal out the twins: a piece's nth use goes to its nth copy."""
        wanted, originals = np.array(tops), self._originals
        copies, uses = np.argsort(originals, kind="stable"), np.argsort(piece_of(wanted), kind="stable")
        used = piece_of(wanted[uses])
        pieces = np.empty_like(wanted)
        nth = np.arange(len(used)) - np.searchsorted(used, used)
        pieces[uses] = copies[np.searchsorted(originals[copies], used) + nth]
        directions = np.argmax(self._lookalikes.reshape(-1, 4)[pieces] == wanted[:, None], axis=1)
        return self.rectangle.joins(self._cells, side_of(pieces, directions))


class _Boards(NamedTuple):
    """Boards filled in reading order up to the same cell."""

    parents: Ints  # (boards,), the board one cell shorter that each extends
    tops: Ints  # (boards,), the latest top
    used: Ints  # (boards, words), a bit for each piece
    last_row: Ints  # (boards, columns), the lowest top in each column


class BatchBacktracker:
    """For small, hard puzzles: depth first over batches of boards, thousands of which advance at once."""

    def __init__(self, index: Index, rectangle: Rectangle) -> None:
        self.index, self.rectangle = index, rectangle
        self._cells = np.stack(np.divmod(np.arange(index.pieces), rectangle.columns), axis=1)
        self._borders = rectangle.borders(self._cells)
        keys, self._downward, self._rightward = (part.astype(np.intp) for part in _keys(index))
        self._table = Buckets(np.arange(len(keys)), keys, 4 * len(index.mates) ** 2)
        pieces = piece_of(np.arange(len(keys)))
        self._bits = np.zeros((len(keys), -(-index.pieces // 64)), np.uint64)
        self._bits[np.arange(len(keys)), pieces // 64] = np.uint64(1) << (pieces % 64).astype(np.uint64)
        self._deepest = np.array([rectangle.corner])

    @staticmethod
    def suits(index: Index) -> bool:
        """It tries every swap of twins, so they must be few."""
        small = index.pieces <= _MOST_BATCHED_PIECES and len(index.mates) <= _MOST_BATCHED_KINDS
        return small and len(index.twins()) < index.pieces / 4

    def best(self) -> Ints:
        return self.rectangle.joins(self._cells, self._deepest)

    def solutions(self) -> Iterator[Ints | None]:
        """Each solution's joins, with None for a pause."""
        corner = np.array([self.rectangle.corner])
        last_row = np.full((1, self.rectangle.columns), corner, np.int16)
        levels, done = [_Boards(corner, corner, self._bits[corner], last_row)], [0]
        while levels:
            boards, start = levels[-1], done[-1]
            if start >= len(boards.tops):
                del levels[-1], done[-1]
            elif len(levels) == self.index.pieces:
                done[-1] += 1
                yield self.rectangle.joins(self._cells, _tops_of(levels, start))
            else:
                if len(levels) > len(self._deepest):
                    self._deepest = _tops_of(levels, 0)
                done[-1] += _BATCH
                levels.append(self._extend(boards, slice(start, start + _BATCH), len(levels)))
                done.append(0)
                yield None

    def _extend(self, boards: _Boards, batch: slice, cell: int) -> _Boards:
        """Every way to fill the next cell of each board in the batch."""
        row, column = self._cells[cell]
        keys = np.full(len(boards.tops[batch]), self._borders[cell])
        if row:
            keys += self._downward.take(boards.last_row[batch, column])
        if column:
            keys += self._rightward.take(boards.tops[batch])
        parents, tops = self._table.look_up(keys)
        parents += batch.start
        used, bits = boards.used.take(parents, axis=0), self._bits.take(tops, axis=0)
        free = np.flatnonzero(~(used & bits).any(axis=1))
        parents, tops = parents.take(free), tops.take(free)
        last_row = boards.last_row.take(parents, axis=0)
        last_row[:, column] = tops
        return _Boards(parents, tops, (used | bits).take(free, axis=0), last_row)


def _tops_of(levels: list[_Boards], board: int) -> Ints:
    tops = []
    for boards in reversed(levels):
        tops.append(boards.tops[board])
        board = boards.parents[board]
    return np.array(tops[::-1])
