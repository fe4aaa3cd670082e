"""Depth-first search for polygons whose sides repeat: grow one group, always at its tightest gap."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Ints, expand_ranges
from solver.geometry import Pose, unit
from solver.polygon import Polygons, overlap
from solver.teeth.index import FLAT, Index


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
        self._unjoined = index.kinds != FLAT
        self._width = 2 * float(np.abs(pieces.corners - pieces.corners.mean(axis=1, keepdims=True)).max())

    def solutions(self) -> Iterator[Ints | None]:
        """The joins of each whole puzzle, and None for a pause. Some solutions may only swap twin pieces."""
        rivals = np.where(self._unjoined, self._index.counts[self._wanted], np.inf)
        self._placed[rivals.argmin() // self._pieces.columns] = True
        path: list[_Option] = []
        untried = [self._options()]
        while untried:
            yield None
            if untried[-1]:
                path.append(untried[-1].pop())
                self._set(path[-1], placed=True)
                untried.append(self._options())
                if self._placed.all() and not self._unjoined.any():
                    yield np.concatenate([option.joins for option in path])
            else:
                untried.pop()
                if path:
                    self._set(path.pop(), placed=False)

    def _set(self, option: _Option, placed: bool) -> None:
        self._placed[option.piece], self._corners[option.piece] = placed, option.corners
        self._unjoined[option.joins] = not placed

    def _options(self) -> list[_Option]:
        """All that fit at the open side for which fewest do."""
        pieces, index, columns = self._pieces, self._index, self._pieces.columns
        open_sides = np.flatnonzero(self._unjoined & self._placed.repeat(columns))
        starts = self._corners.ravel()[open_sides]
        ends = self._corners[open_sides // columns, (open_sides + 1) % columns]
        kinds = self._wanted[open_sides]
        asking, places = expand_ranges(index.starts[kinds], index.counts[kinds])
        mates = index.order[places]
        alike = np.abs(np.abs(self._chords[mates]) - np.abs(ends - starts)[asking]) < self._slack
        usable = alike & ~self._placed[mates // columns]
        asking, mates = asking[usable], mates[usable]
        rotations = unit((starts - ends)[asking] / self._chords[mates])
        poses = Pose(rotations[:, None], (ends[asking] - rotations * pieces.corners.ravel()[mates])[:, None])
        corners = poses.apply(pieces.corners[mates // columns])
        # Each side of each candidate, against the open side that lies nearest to it.
        onward = np.roll(corners, -1, axis=1)
        gaps = np.abs(starts[:, None] + ends[:, None] - starts - ends)
        around = np.argsort(gaps, axis=1)[:, : 2 * columns][asking, None]
        apart = np.abs(onward[..., None] - starts[around]) + np.abs(corners[..., None] - ends[around])
        meets = apart.min(axis=2, initial=np.inf) < 2 * self._slack
        if not meets.any():
            return []
        facing = open_sides[np.take_along_axis(around[:, 0], apart.argmin(axis=2), axis=1)]
        own = mates[:, None] // columns * columns + np.arange(columns)
        fits = (~meets | (index.kinds[own] == self._wanted[facing])).all(axis=1)
        tightest = np.bincount(asking[fits], minlength=len(open_sides)).argmin()
        return [
            _Option(mates[row] // columns, corners[row], np.stack([facing[row], own[row]], 1)[meets[row]])
            for row in np.flatnonzero(fits & (asking == tightest))
            if self._is_clear(corners[row])
        ]

    def _is_clear(self, corners: Complexes) -> bool:
        near = self._corners[self._placed & (np.abs(self._corners[:, 0] - corners[0]) < 2 * self._width)]
        return not overlap(near, np.broadcast_to(corners, near.shape), self._slack).any()
