"""The exact search for whole puzzles: which method to use when, and what each has proved."""

from collections.abc import Callable, Generator, Iterator
from itertools import count, islice

import numpy as np

from solver.arrays import Ints
from solver.assembly import Assembly, assemble
from solver.corners import crowding, find_walks, possible_pairs
from solver.frames import Frame, Scan, frames
from solver.growth import Closed, Growth, Seed, Stuck, seeds
from solver.index import FLAT, Index
from solver.layout import Layout, lay_out, mates_of
from solver.merging import Merging
from solver.salvage import trusted_joins
from solver.sweep import MOST_PIECES, Sweep
from solver.work import Progress

Found = Iterator[Ints | Progress]

_EVENTS_PER_PAUSE = 200


class Search:
    """Looks for ways to give every toothed side a mate, with nothing against a flat side."""

    def __init__(self, index: Index, framed: bool = False) -> None:
        """`framed` rules out every outline but the full rectangle that the flat sides suggest, if any."""
        self.index, self.framed = index, framed
        self.best: Ints = np.empty((0, 2), np.intp)  # the most joins that were consistent at one time
        self.several: Ints | None = None  # set if the search ended on finding several whole puzzles
        self.forced: tuple[Layout, Ints, Ints] | None = None  # layout, its joins and the pairs still possible

    def solutions(self) -> Found:
        """The joins of each solution in one group, between reports of progress. Ends when none is left,
        or on finding that the pieces make `several` puzzles.

        Of solutions that differ only by swapping twin pieces, some may be left out.
        """
        seen = set()  # when one method hands over to the next, that may find the same solution
        for found in self._by_every_method():
            if isinstance(found, Progress):
                yield found
            elif (key := mates_of(found, len(self.index.kinds)).tobytes()) not in seen:
                seen.add(key)
                yield found

    def _by_every_method(self) -> Found:
        index = self.index
        rectangles = frames(index) if self.framed or crowding(index) > 3 else []
        for frame in rectangles:
            yield from self._fill(frame)
        if rectangles and (self.framed or rectangles[0].is_certain()):
            return
        # Among many rivals a compact puzzle falls to growth sooner than its loops can be listed.
        if crowding(index) > 7 and int(index.counts[FLAT]) ** 2 < 64 * index.pieces:
            for seed in seeds(index):
                if (yield from self._grow(seed, {}, 15 * index.pieces + 2000)):
                    return
                if not seed.in_corner:
                    break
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
            if layout.groups.any():
                self.several = self.best
            else:
                yield self.best
        elif len(pairs) < 5 * index.toothed:
            yield from self.merge(index.pieces)
        else:
            # Too much is left open for the rules alone, but the likeliest loops often give everything.
            likely = yield from trusted_joins(index, walks)
            self.best = max(self.best, likely, key=len)
            if 2 * len(likely) == index.toothed:
                if lay_out(index.pieces, likely).groups.any():
                    self.several = likely
                    return
                yield likely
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
        yield from self._reported(merging.solutions(), lambda: merging.best)

    def _fill(self, frame: Frame) -> Found:
        index = self.index
        scan = Scan(index, frame)
        found = scan.solutions()
        if index.pieces <= MOST_PIECES and len(index.mates) < 512 and len(index.twins()) < index.pieces / 4:
            # The sweep is several times faster than the scan, but slower to start.
            yield from self._reported(islice(found, 3), scan.best)
            sweep = Sweep(index, frame)
            yield from self._reported(sweep.solutions(), sweep.best)
        else:
            yield from self._reported(found, scan.best)

    def _reported(self, found: Iterator[Ints | None], best: Callable[[], Ints]) -> Found:
        """Turn a method's pauses into progress."""
        for pauses, joins in enumerate(found):
            if pauses % 16 == 0:
                self.best = max(self.best, best(), key=len)
            yield self._progress() if joins is None else joins

    def _grow_from_each_seed(self, bonds: dict[int, int]) -> Found:
        """An early wrong guess can cost more than all the rest, so start again, with more patience."""
        starts = seeds(self.index)
        for attempt in count():
            patience = int((20 * self.index.pieces + 2000) * 1.5 ** (attempt / min(len(starts), 4)))
            if (yield from self._grow(starts[attempt % len(starts)], bonds, patience)):
                return

    def _grow(
        self, seed: Seed, bonds: dict[int, int], patience: float
    ) -> Generator[Ints | Progress, None, bool]:
        """Returns whether every solution was found within `patience` events."""
        growth = Growth(self.index, bonds)
        most = 0
        for number, event in enumerate(growth.search(seed)):
            if isinstance(event, Closed) and len(growth.grid) == self.index.pieces:
                patience = max(patience, 4 * number)  # the rest of a tree that has a solution is worth seeing
                yield growth.joins()
            elif isinstance(event, Stuck | Closed) and len(growth.grid) > most * 1.1:
                most = len(growth.grid)
                self.best = max(self.best, growth.joins(), key=len)
            if number % _EVENTS_PER_PAUSE == 0 or event is None:
                yield self._progress()
                if number > patience:
                    return False
        return seed.complete

    def _progress(self) -> Progress:
        return Progress(2 * len(self.best) / max(self.index.toothed, 1), "Searching")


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
