"""The edge index as a look-up that can be watched: all free sides, then fewer and fewer.

It knows only rows of teeth, so it serves pieces of any shape. Side n of a piece is `columns * piece + n`.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Ints


class Narrowing(NamedTuple):
    """One look-up of a side's mate."""

    side: int
    edge_index: int
    free: int  # how many sides there were to choose from
    stages: tuple[Ints, ...]  # those with the opposite index, then those left as each tooth is compared

    @property
    def candidates(self) -> Ints:
        return self.stages[0]

    @property
    def fitting(self) -> Ints:
        return self.stages[-1]

    def among(self, free: Bools) -> "Narrowing":
        """The same look-up, less the sides that are no longer free."""
        stages = tuple(left[free[left]] for left in self.stages)
        return self._replace(free=int(np.count_nonzero(free)), stages=stages)

    def examples(self, count: int, mate: int) -> list[tuple[int, int]]:
        """The mate and other candidates, each with the number of teeth that it passed.

        They fail at as many different teeth as can be, the latest first.
        """
        ranked, later = [], [mate]
        for passed, left in reversed(list(enumerate(self.stages))):
            dropped = left[~np.isin(left, later)][:count].tolist()
            ranked += [(rank, -passed, side) for rank, side in enumerate(dropped)]
            later = left.tolist()
        others = [(side, -passed) for _, passed, side in sorted(ranked)]
        return [(mate, len(self.stages) - 1), *others][:count]


class Funnel:
    """Sides, (sides, teeth), filed under their edge indices."""

    def __init__(self, teeth: Ints) -> None:
        self._teeth = teeth
        self._edge_indices = teeth @ np.ones(teeth.shape[1], np.int8)
        self._facing = np.ascontiguousarray(-teeth.T[::-1])  # by tooth: what each side would fit there
        self.toothed: Bools = np.asarray(self._facing.any(axis=0))
        self._filed: dict[int, Ints] = {}

    def look_up(self, side: int, free: Bools) -> Narrowing:
        """Narrow the free sides down to those that fit this one. No flat side is ever free."""
        edge_index = int(self._edge_indices[side])
        left = self._with_index(-edge_index)
        stages = [left := left[free[left]]]
        for facing, tooth in zip(self._facing, self._teeth[side].tolist(), strict=True):
            stages.append(left := left[facing[left] == tooth])
        return Narrowing(side, edge_index, int(np.count_nonzero(free)), tuple(stages))

    def _with_index(self, edge_index: int) -> Ints:
        if edge_index not in self._filed:
            self._filed[edge_index] = np.flatnonzero(self._edge_indices == edge_index)
        return self._filed[edge_index]


def grow_distinct(profiles: Ints, groups: Ints, joined: Bools, first: int) -> Iterator[Narrowing | None]:
    """Grow the group of piece `first`, breadth first, where no side has a rival for its mate.

    `profiles` is (pieces, columns, teeth), and `joined` marks the sides that meet within `groups`. The one
    side that each look-up leaves is the mate, and its group arrives whole. None is a pause.
    """
    columns, teeth = profiles.shape[1], profiles.reshape(-1, profiles.shape[2])
    funnel, mated = Funnel(teeth), -teeth[:, ::-1]
    free, alone = funnel.toothed & ~joined, np.bincount(groups)[groups] == 1
    rim: dict[bytes, int] = {}  # the group's open sides, by their teeth
    queue: deque[bytes] = deque()

    def enter(piece: int) -> Iterator[None]:
        pieces = np.array([piece]) if alone[piece] else np.flatnonzero(groups == groups[piece])
        sides = (pieces[:, None] * columns + np.arange(columns)).ravel()
        sides = sides[free[sides]]
        free[sides] = False
        for side in sides.tolist():
            # A piece closes every side that it comes to lie against, and those need no look-up.
            if rim.pop(mated[side].tobytes(), None) is None:
                rim[key := teeth[side].tobytes()] = side
                queue.append(key)
        if not alone[piece]:
            yield None

    yield None
    yield from enter(first)
    while queue:
        if (side := rim.get(queue.popleft())) is not None:
            narrowing = funnel.look_up(side, free)
            if len(narrowing.fitting):
                yield narrowing
                yield from enter(int(narrowing.fitting[0]) // columns)
