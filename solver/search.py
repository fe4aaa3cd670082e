"""The exact search for whole puzzles: which method to use when, and what each has proved."""

from collections.abc import Generator, Iterator
from itertools import count, islice

import numpy as np

from solver.arrays import Ints
from solver.assembly import Assembly
from solver.corners import crowding, find_walks, possible_pairs
from solver.growth import Closed, Growth, Stuck, seeds
from solver.index import FLAT, Index
from solver.layout import Layout, contacts, lay_out
from solver.merging import Merging
from solver.work import Progress

Found = Iterator[Ints | Progress]

_EVENTS_PER_PAUSE = 200


class Search:
    """Looks for ways to give every toothed side a mate, with nothing against a flat side."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.best: Ints = np.empty((0, 2), np.intp)  # the most joins that were consistent at one time
        self.forced: tuple[Layout, Ints, Ints] | None = None  # layout, its joins and the pairs still possible

    def solutions(self) -> Found:
        """The joins of each solution in one group, between reports of progress. Ends when none is left.

        Of solutions that differ only by swapping twin pieces, some may be left out.
        """
        index = self.index
        # Among many rivals a compact puzzle falls to growth sooner than its loops can be listed.
        if crowding(index) > 7 and (yield from self._grow(seeds(index)[0][0], {}, 30 * index.pieces)):
            return
        walks = yield from find_walks(index)
        if walks is None:
            yield from self._grow_from_each_seed({})
            return
        pairs = yield from possible_pairs(walks, len(index.kinds))
        rivals = np.bincount(pairs[:, 0], minlength=len(index.kinds))
        if not rivals[index.kinds != FLAT].all():
            return
        certain = pairs[rivals[pairs[:, 0]] == 1]
        yield Progress(0, "Joining what is forced")
        rigid = assemble(index, certain[certain[:, 0] < certain[:, 1]])
        if rigid is None:
            return
        layout, self.best = rigid
        self.forced = layout, self.best, pairs
        if 2 * len(self.best) == index.toothed:
            if not layout.groups.any():
                yield self.best
        elif len(pairs) < 5 * index.toothed:
            yield from self.merge(index.pieces)
        else:
            growing = self._grow_from_each_seed(dict(certain.tolist()))
            yield from _race(growing, self.merge(index.pieces))

    def was_forced(self, joins: Ints) -> bool:
        """Whether this solution needed no guess, which makes it the only one."""
        return self.forced is not None and len(self.forced[1]) == len(joins)

    def merge(self, smallest: int) -> Found:
        """Go on from the forced joins, to solutions whose new groups have at least `smallest` pieces."""
        if self.forced is None:
            return
        layout, joins, pairs = self.forced
        assembly = Assembly(self.index, layout, joins)
        if smallest == self.index.pieces and not all(assembly.open_count):
            return
        yield self._progress()
        merging = Merging(assembly, pairs, smallest)
        for found in merging.solutions():
            self.best = max(self.best, merging.best, key=len)
            yield self._progress() if found is None else found

    def _grow_from_each_seed(self, bonds: dict[int, int]) -> Found:
        """An early wrong guess can cost more than all the rest, so start again, with more patience."""
        poses = seeds(self.index)[0]
        for attempt in count():
            patience = int((20 * self.index.pieces + 2000) * 1.3**attempt)
            if (yield from self._grow(poses[attempt % len(poses)], bonds, patience)):
                return

    def _grow(
        self, seed: int, bonds: dict[int, int], patience: float
    ) -> Generator[Ints | Progress, None, bool]:
        """Returns whether the whole tree was searched within `patience` events."""
        growth = Growth(self.index, bonds)
        most = 0
        for number, event in enumerate(growth.search(seed, seeds(self.index)[1])):
            if isinstance(event, Closed) and len(growth.grid) == self.index.pieces:
                patience = float("inf")  # starting again would find this solution twice
                yield growth.joins()
            elif isinstance(event, Stuck | Closed) and len(growth.grid) > most * 1.1:
                most = len(growth.grid)
                self.best = max(self.best, growth.joins(), key=len)
            if number % _EVENTS_PER_PAUSE == 0 or event is None:
                yield self._progress()
                if number > patience:
                    return False
        return True

    def _progress(self) -> Progress:
        return Progress(2 * len(self.best) / max(self.index.toothed, 1), "Searching")


def assemble(index: Index, joins: Ints) -> tuple[Layout, Ints] | None:
    """The groups that these joins make and all the joins within them, or None if anything clashes.

    Two flat sides may touch here, since these joins leave no choice about it.
    """
    layout = lay_out(index.pieces, joins)
    touching, stacked = contacts(layout)
    first, second = index.kinds[touching.T]
    if len(stacked) or (index.mates[first] != second).any():
        return None
    met = np.full(len(index.kinds), -1, np.int32)
    met[touching[:, 0]], met[touching[:, 1]] = touching[:, 1], touching[:, 0]
    if (met[joins[:, 0]] != joins[:, 1]).any():
        return None
    return layout, touching if first.all() else touching[first != FLAT]


def _race(*searches: Found) -> Found:
    """Take turns until one search finds a solution or ends, then follow that one alone."""
    while True:
        for search in searches:
            for found in islice(search, 1):
                yield found
                if not isinstance(found, Progress):
                    yield from search
                    return
                break
            else:
                return
