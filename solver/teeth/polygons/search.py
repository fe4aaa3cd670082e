"""Depth-first search for polygons whose sides repeat: grow one group, always at its tightest gap."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Ints, expand_ranges
from solver.geometry import unit
from solver.polygon import Polygons, overlap
from solver.teeth.index import FLAT, Index

_GAPS_TRIED = (
    10  # near the first piece, to keep the group compact, and near the latest, to find a mistake soon
)


class _Option(NamedTuple):
    """A loose piece that fits a gap."""

    piece: int
    corners: Complexes
    joins: Ints  # (joins, 2), the group's side and the piece's


class Search:
    def __init__(self, pieces: Polygons, index: Index) -> None:
        self._pieces, self._index, self._slack = pieces, index, pieces.slack
        self._chords, self._wanted = pieces.chords.ravel(), index.mates[index.kinds]
        self._corners = pieces.corners.copy()  # as they lie, once placed
        self._placed = np.zeros(len(pieces.corners), bool)
        self._unjoined = self._chords != 0
        self._toothed = index.kinds != FLAT
        self._width = 2 * float(np.abs(pieces.corners - pieces.corners.mean(axis=1, keepdims=True)).max())

    def solutions(self) -> Iterator[Ints | None]:
        """The joins of each whole puzzle, and None for a pause. Some solutions may only swap twin pieces."""
        rivals = np.where(self._toothed, self._index.counts[self._wanted], np.inf)
        first = int(rivals.argmin()) // self._pieces.columns
        self._placed[first] = True
        path: list[_Option] = []
        untried = [self._options(first, first)]
        while untried:
            yield None
            if untried[-1]:
                path.append(untried[-1].pop())
                self._set(path[-1], placed=True)
                untried.append(self._options(first, path[-1].piece))
                if self._placed.all() and not (self._unjoined & self._toothed).any():
                    yield np.concatenate([option.joins for option in path])
            else:
                untried.pop()
                if path:
                    self._set(path.pop(), placed=False)

    def _set(self, option: _Option, placed: bool) -> None:
        self._placed[option.piece], self._corners[option.piece] = placed, option.corners
        self._unjoined[option.joins] = not placed

    def _options(self, first: int, latest: int) -> list[_Option]:
        """All that fit at the open side for which fewest do, of those near the first or the latest piece."""
        columns, kinds = self._pieces.columns, self._index.kinds
        rim = np.flatnonzero(self._unjoined & self._placed.repeat(columns))
        starts = self._corners.ravel()[rim]
        ends = self._corners[rim // columns, (rim + 1) % columns]
        toothed = np.flatnonzero(self._toothed[rim])
        away = np.abs(
            (starts + ends)[toothed] / 2 - self._corners[[first, latest]].mean(axis=1, keepdims=True)
        )
        tried = toothed[np.unique(np.argsort(away, axis=1)[:, :_GAPS_TRIED])]
        asking, mates, corners = self._candidates(rim[tried], starts[tried], ends[tried])
        if not len(mates):
            return []
        # Each side of each candidate, against the sides of the rim that lie near its gap.
        gaps = np.abs((starts + ends)[tried, None] - (starts + ends))
        around = np.argsort(gaps, axis=1)[asking, None, : 2 * columns]
        onward = np.roll(corners, -1, axis=1)
        apart = np.abs(onward[..., None] - starts[around]) + np.abs(corners[..., None] - ends[around])
        meets = apart.min(axis=2) < 2 * self._slack
        facing = rim[np.take_along_axis(around[:, 0], apart.argmin(axis=2), axis=1)]
        own = mates[:, None] // columns * columns + np.arange(columns)
        fits = (~meets | (kinds[own] == self._wanted[facing])).all(axis=1)
        tightest = np.bincount(asking[fits], minlength=len(tried)).argmin()
        joins, meets = np.stack([facing, own], axis=2), meets & (kinds[own] != FLAT)
        return [
            _Option(mates[row] // columns, corners[row], joins[row, meets[row]])
            for row in np.flatnonzero(fits & (asking == tightest))
            if self._is_clear(corners[row])
        ]

    def _candidates(self, rim: Ints, starts: Complexes, ends: Complexes) -> tuple[Ints, Ints, Complexes]:
        """The loose sides that fit one of the rim: which one, the loose side, and its piece laid there."""
        index, corners, columns = self._index, self._pieces.corners, self._pieces.columns
        kinds = self._wanted[rim]
        asking, places = expand_ranges(index.starts[kinds], index.counts[kinds])
        mates = index.order[places]
        alike = np.abs(np.abs(self._chords[mates]) - np.abs(ends - starts)[asking]) < self._slack
        asking, mates = (each[alike & ~self._placed[mates // columns]] for each in (asking, mates))
        rotations = unit((starts - ends)[asking] / self._chords[mates])[:, None]
        from_mate = corners[mates // columns] - corners.ravel()[mates, None]
        return asking, mates, ends[asking, None] + rotations * from_mate

    def _is_clear(self, corners: Complexes) -> bool:
        near = self._corners[self._placed & (np.abs(self._corners[:, 0] - corners[0]) < 2 * self._width)]
        return not overlap(near, np.broadcast_to(corners, near.shape), self._slack).any()
