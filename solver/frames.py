"""Search inside a known rectangle. Cells are filled in a fixed order, each from one table look-up."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solver.arrays import Ints
from solver.generator import shared_edges
from solver.growth import corner_poses
from solver.index import FLAT, Index

_RETREATS_PER_PAUSE = 2000


class Frame(NamedTuple):
    rows: int
    columns: int
    corner: int  # the pose at the top left. Fixing it leaves out the same solutions turned round.

    def is_certain(self) -> bool:
        """Whether no other rectangle, with holes in it, has as many pieces and flat sides."""
        return (self.rows + self.columns - 2) ** 2 // 4 <= self.rows * self.columns

    def joins(self, cells: Ints, poses: Ints) -> Ints:
        """The sides that meet, (joins, 2), when the first of `cells` hold `poses`."""
        upright = shared_edges(cells[: len(poses)])
        pose = poses[upright >> 2]
        joins: Ints = pose & ~3 | (pose + upright) & 3
        return joins

    def borders(self, cells: Ints) -> Ints:
        """For each cell, 1 if it is in the last column, plus 2 if it is in the last row."""
        borders: Ints = (cells[:, 1] == self.columns - 1) + 2 * (cells[:, 0] == self.rows - 1)
        return borders


def frames(index: Index) -> list[Frame]:
    """The full rectangle that the flat sides suggest, lying each way, or nothing."""
    corners = corner_poses(index)
    half, odd = divmod(int(index.counts[FLAT]), 2)
    gap = math.isqrt(max(half * half - 4 * index.pieces, 0))
    short, long = (half - gap) // 2, (half + gap) // 2
    if odd or len(corners) != 4 or (short + long, short * long) != (half, index.pieces):
        return []
    return [Frame(*shape, corners[0]) for shape in sorted({(long, short), (short, long)}, reverse=True)]


def pose_keys(index: Index) -> tuple[Ints, Ints, Ints]:
    """Each pose's key, and what it adds to the keys of the cells below it and to its right.

    A cell's key is the sum of those two from its neighbours, and `Frame.borders`.
    """
    top, right, bottom, left = index.readings().astype(np.int64)
    count = len(index.mates)
    mates = index.mates.astype(np.int64)
    keys = 4 * (top * count + left) + (right == FLAT) + 2 * (bottom == FLAT)
    return keys, 4 * count * mates[bottom], 4 * mates[right]


class Scan:
    """Depth first, in growing squares: a long first row would be a chain of guesses with no test."""

    def __init__(self, index: Index, frame: Frame) -> None:
        self.index, self.frame = index, frame
        rows, columns = np.divmod(np.arange(index.pieces), frame.columns)
        self._order = np.lexsort((np.minimum(rows, columns), rows >= columns, np.maximum(rows, columns)))
        self._cells = np.stack([rows, columns], axis=1)[self._order]
        # Twins are one piece with several copies, so that swapping them is not tried over and over.
        self._lookalikes = index.lookalikes()
        self._corner = int(self._lookalikes[frame.corner])
        self._deepest = [self._corner]

    def best(self) -> Ints:
        return self._joins(self._deepest)

    def solutions(self) -> Iterator[Ints | None]:
        """Each solution's joins, with None for a pause."""
        count, (rows, columns) = self.index.pieces, self._cells.T
        keys, downward, rightward = (part.tolist() for part in pose_keys(self.index))
        table: dict[int, list[int]] = {}
        for pose in np.flatnonzero(self._lookalikes == np.arange(4 * count)).tolist():
            table.setdefault(keys[pose], []).append(pose)
            if pose % 8192 == 0:
                yield None
        # Beyond the border lies one more cell, holding one more pose, which adds nothing to a key.
        depth_of = np.argsort(self._order)
        above = np.where(
            rows > 0, depth_of.take(self._order - self.frame.columns, mode="wrap"), count
        ).tolist()
        before = np.where(columns > 0, depth_of[self._order - 1], count).tolist()
        borders = self.frame.borders(self._cells).tolist()
        downward.append(0)
        rightward.append(0)
        poses = [-1] * (count + 1)
        copies = np.bincount(self._lookalikes[::4] >> 2, minlength=count).tolist()
        untried = [iter([self._corner])] * count
        depth = retreats = 0
        record = 1
        while depth >= 0:
            for pose in untried[depth]:
                if copies[pose >> 2]:
                    poses[depth] = pose
                    if depth + 1 == count:
                        yield self._joins(poses[:-1])
                        continue
                    copies[pose >> 2] -= 1
                    depth += 1
                    key = downward[poses[above[depth]]] + rightward[poses[before[depth]]] + borders[depth]
                    untried[depth] = iter(table.get(key, ()))
                    break
            else:
                if depth > record:
                    self._deepest, record = poses[:depth], depth + depth // 32
                depth -= 1
                copies[poses[depth] >> 2] += 1
                retreats += 1
                if retreats % _RETREATS_PER_PAUSE == 0:
                    yield None

    def _joins(self, poses: list[int]) -> Ints:
        """Deal out the twins: a piece's nth use goes to its nth copy."""
        wanted = np.array(poses)
        originals = self._lookalikes[::4] >> 2
        copies, uses = np.argsort(originals, kind="stable"), np.argsort(wanted >> 2, kind="stable")
        used = wanted[uses] >> 2
        pieces = np.empty_like(wanted)
        nth = np.arange(len(used)) - np.searchsorted(used, used)
        pieces[uses] = copies[np.searchsorted(originals[copies], used) + nth]
        turns = np.argmax(self._lookalikes.reshape(-1, 4)[pieces] == wanted[:, None], axis=1)
        return self.frame.joins(self._cells, 4 * pieces + turns)
