"""The search inside a rectangle for small, hard puzzles: thousands of partial boards advance at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solver.arrays import Ints
from solver.frames import Frame, pose_keys
from solver.index import Index, spread

MOST_PIECES = 256
_BATCH = 16384


class _Boards(NamedTuple):
    """Boards filled in reading order up to the same cell."""

    parents: Ints  # (boards,), the board one cell shorter that each extends
    poses: Ints  # (boards,), the latest pose
    used: Ints  # (boards, words), a bit for each piece
    last_row: Ints  # (boards, columns), the lowest pose in each column


class Sweep:
    """Depth first over batches of boards, so memory stays small and the search is complete."""

    def __init__(self, index: Index, frame: Frame) -> None:
        self.index, self.frame = index, frame
        self._cells = np.stack(np.divmod(np.arange(index.pieces), frame.columns), axis=1)
        self._borders = frame.borders(self._cells)
        keys, downward, rightward = (part.astype(np.intp) for part in pose_keys(index))
        self._downward, self._rightward = downward, rightward
        self._by_key = np.argsort(keys, kind="stable")
        self._counts = np.bincount(keys, minlength=4 * len(index.mates) ** 2)
        self._starts = np.cumsum(self._counts) - self._counts
        pieces = np.arange(len(keys)) >> 2
        self._bits = np.zeros((len(keys), -(-index.pieces // 64)), np.uint64)
        self._bits[np.arange(len(keys)), pieces // 64] = np.uint64(1) << (pieces % 64).astype(np.uint64)
        self._deepest = np.array([frame.corner])

    def best(self) -> Ints:
        return self.frame.joins(self._cells, self._deepest)

    def solutions(self) -> Iterator[Ints | None]:
        """Each solution's joins, with None for a pause."""
        corner = np.array([self.frame.corner])
        last_row = np.full((1, self.frame.columns), corner, np.int16)
        levels, done = [_Boards(corner, corner, self._bits[corner], last_row)], [0]
        while levels:
            boards, start = levels[-1], done[-1]
            if start >= len(boards.poses):
                del levels[-1], done[-1]
            elif len(levels) == self.index.pieces:
                done[-1] += 1
                yield self.frame.joins(self._cells, _poses_of(levels, start))
            else:
                if len(levels) > len(self._deepest):
                    self._deepest = _poses_of(levels, 0)
                done[-1] += _BATCH
                levels.append(self._extend(boards, slice(start, start + _BATCH), len(levels)))
                done.append(0)
                yield None

    def _extend(self, boards: _Boards, batch: slice, cell: int) -> _Boards:
        """Every way to fill the next cell of each board in the batch."""
        row, column = self._cells[cell]
        keys = np.full(len(boards.poses[batch]), self._borders[cell])
        if row:
            keys += self._downward.take(boards.last_row[batch, column])
        if column:
            keys += self._rightward.take(boards.poses[batch])
        parents, places = spread(self._starts.take(keys), self._counts.take(keys))
        parents += batch.start
        poses = self._by_key.take(places)
        used, bits = boards.used.take(parents, axis=0), self._bits.take(poses, axis=0)
        free = np.flatnonzero(~(used & bits).any(axis=1))
        parents, poses = parents.take(free), poses.take(free)
        last_row = boards.last_row.take(parents, axis=0)
        last_row[:, column] = poses
        return _Boards(parents, poses, (used | bits).take(free, axis=0), last_row)


def _poses_of(levels: list[_Boards], board: int) -> Ints:
    poses = []
    for boards in reversed(levels):
        poses.append(boards.poses[board])
        board = boards.parents[board]
    return np.array(poses[::-1])
