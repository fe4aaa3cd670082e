"""Which method of search to use when, and what each has proved.

Fiendish share codes depend on the order of the methods and on how often each pauses (see make/fiendish.py).
"""

from collections.abc import Generator, Iterator
from itertools import count, cycle, islice
from typing import TypeAlias

import numpy as np

from solver.arrays import Ints
from solver.square import Layout, following, lay_out, mates_of
from solver.teeth.index import FLAT, Index
from solver.teeth.search.consistency import Walks, arc_consistent_pairs, find_walks
from solver.teeth.search.groups import Domains, FittedGroups, fit_together
from solver.teeth.search.grow import Closed, Growth, Start, Stuck, starts
from solver.teeth.search.merge import Merging
from solver.teeth.search.partial import trusted_joins
from solver.teeth.search.rectangle import Backtracker, BatchBacktracker, Rectangle, rectangles
from solver.work import Pausing

Found: TypeAlias = Iterator[Ints | None]  # joins, (joins, 2), with None for a pause

# In candidates per toothed side:
_CROWDED = 3  # up to this, arc consistency leaves too little for a rectangle's table to pay
_VERY_CROWDED = 7  # beyond this, a compact puzzle falls to growth sooner than its loops can be listed
_FEW_LEFT = 5  # below this, after arc consistency, merging needs no help

_COMPACT = 8  # flat sides / sqrt(pieces): twice a square's
_PAUSES_BEFORE_BATCHES = 3  # batches are several times faster, but slower to start
_PAUSES_PER_BEST = 16  # listing a method's best joins costs about as much as a pause
_EVENTS_PER_PAUSE = 200
_FIRST_TRY, _RESTART = 15, 20  # events per piece; growth that goes well needs only a few
_PATIENCE_GROWTH = 1.5  # for each round of up to four starts, so that the search is complete
_SMALLEST_SHARE = 8  # in a mixed box, a group under an eighth of the pieces has probably closed by chance


class Search:
    """Looks for ways to give every toothed side a mate, with nothing against a flat side."""

    def __init__(self, index: Index, rectangle_only: bool = False) -> None:
        """`rectangle_only` rules out other outlines, if the flat sides add up to a full rectangle."""
        self.index, self._rectangle_only = index, rectangle_only
        self.pieces, self.most_joins = index.pieces, max(index.toothed / 2, 1)
        self.is_closed_by = index.is_closed_by
        self.best: Ints = np.empty((0, 2), np.intp)  # the most joins that fitted at one time
        self.all_forced = False  # no join needed a guess, so there is no other way
        self.gave_way = False  # the search ended early, on finding that `best` makes several puzzles
        self._walks: Walks | None = None
        self._forced: tuple[Layout, Ints, Ints] | None = None  # its joins, and the pairs still possible

    def solutions(self) -> Found:
        """Each way to make one whole puzzle. Of those that differ only by twins, some may be left out."""
        seen = set()  # when one method hands over to the next, that may find the same solution
        for joins in self._by_every_method():
            if joins is None:
                yield None
            elif (key := mates_of(joins, len(self.index.kinds)).tobytes()) not in seen:
                seen.add(key)
                yield joins

    def every_solution(self) -> Found:
        """`solutions`, each followed by those that swapping or turning twins makes of it."""
        sides, seen = len(self.index.kinds), set()
        lowest = self.index.lookalikes()
        copies = np.flatnonzero(lowest != np.arange(sides))
        for found in self.solutions():
            yield None
            waiting = [] if found is None else [iter([found])]
            while waiting:
                if (joins := next(waiting[-1], None)) is None:
                    waiting.pop()
                elif (key := mates_of(joins, sides).tobytes()) not in seen:
                    seen.add(key)
                    yield joins
                    waiting.append(_swapped(joins, sides, copies, lowest))
                yield None

    def several(self, afresh: bool) -> Found:
        """Ways to make several whole puzzles. Unless `afresh` is set, only from joins already forced."""
        if self.gave_way:
            yield self.best
        elif afresh and not self._walks and self.index.balanced():
            yield from self._force()
        yield from self._merge(max(2, self.index.pieces // _SMALLEST_SHARE))

    def partial(self) -> Found:
        """The joins that can be trusted though some sides have no mate."""
        index, lone = self.index, self.index.lone_pairs()
        if index.fitting_count() == 2 * len(lone) and (fitted := fit_together(index, lone)):
            yield fitted[1]
        elif walks := self._walks or (yield from find_walks(index)):
            yield (yield from trusted_joins(index, walks))
        else:
            yield lone[:0]

    def misfits(self, joins: Ints) -> Ints:
        """None, as every fit is exact."""
        return np.empty((0, 3), joins.dtype)

    def _by_every_method(self) -> Found:
        index, crowding = self.index, self.index.crowding()
        suggested = rectangles(index) if self._rectangle_only or crowding > _CROWDED else []
        for rectangle in suggested:
            yield from self._fill(rectangle)
        if suggested and (self._rectangle_only or suggested[0].is_certain()):
            return
        if crowding > _VERY_CROWDED and int(index.counts[FLAT]) ** 2 < _COMPACT**2 * index.pieces:
            for start in starts(index):
                if (yield from self._grow(start, {}, _patience(index, _FIRST_TRY))):
                    return
                if not start.in_corner:
                    break
        settled = yield from self._force()
        if not self._walks:
            yield from self._grow_with_restarts({})
        elif self._forced and self.all_forced:
            yield from self._if_one_puzzle(self.best)
        elif self._forced and len(self._forced[2]) < _FEW_LEFT * index.toothed:
            yield from self._merge(index.pieces)
        elif self._forced:
            # Too much is left open for the rules alone, but the likeliest loops often give everything.
            likely = yield from trusted_joins(index, self._walks)
            self._keep(likely)
            if index.is_closed_by(likely):
                yield from self._if_one_puzzle(likely)
            if not self.gave_way:
                yield from _race(self._grow_with_restarts(settled), self._merge(index.pieces))

    def _force(self) -> Pausing[dict[int, int]]:
        """Make the joins that arc consistency leaves no rival to, and return each such side's mate.

        `_walks` stays None if there are too many to list, and `_forced` if the sides cannot all have mates.
        """
        index = self.index
        self._walks = yield from find_walks(index)
        if not self._walks:
            return {}
        pairs = yield from arc_consistent_pairs(self._walks, len(index.kinds))
        candidates = np.bincount(pairs[:, 0], minlength=len(index.kinds))
        if not candidates[index.kinds != FLAT].all():
            return {}
        settled = pairs[candidates[pairs[:, 0]] == 1]
        yield
        if fitted := fit_together(index, settled[settled[:, 0] < settled[:, 1]]):
            self._forced, self.best = (*fitted, pairs), fitted[1]
            self.all_forced = index.is_closed_by(self.best)
        return dict(settled.tolist())

    def _if_one_puzzle(self, joins: Ints) -> Found:
        if lay_out(self.index.pieces, joins).groups.any():
            self.best, self.gave_way = joins, True
        else:
            yield joins

    def _merge(self, smallest: int) -> Found:
        """Go on from the forced joins. No group may close with fewer than `smallest` pieces."""
        if self._forced:
            layout, joins, pairs = self._forced
            groups = FittedGroups(self.index, layout, joins)
            if smallest < self.index.pieces or all(groups.open_count):
                yield None
                yield from self._follow(Merging(Domains(groups, pairs, smallest)))

    def _fill(self, rectangle: Rectangle) -> Found:
        if BatchBacktracker.suits(self.index):
            yield from islice(self._follow(Backtracker(self.index, rectangle)), _PAUSES_BEFORE_BATCHES)
            yield from self._follow(BatchBacktracker(self.index, rectangle))
        else:
            yield from self._follow(Backtracker(self.index, rectangle))

    def _follow(self, method: Backtracker | BatchBacktracker | Merging) -> Found:
        for pauses, joins in enumerate(method.solutions()):
            if pauses % _PAUSES_PER_BEST == 0:
                self._keep(method.best())
            yield joins

    def _grow_with_restarts(self, settled: dict[int, int]) -> Found:
        """An early wrong guess can cost more than all the rest, so start again, with more patience."""
        choices = starts(self.index)
        for attempt, start in zip(count(), cycle(choices)):
            patience = _patience(self.index, _RESTART) * _PATIENCE_GROWTH ** (attempt / min(len(choices), 4))
            if (yield from self._grow(start, settled, int(patience))):
                return

    def _grow(
        self, start: Start, settled: dict[int, int], patience: int
    ) -> Generator[Ints | None, None, bool]:
        """Returns whether every solution was found within `patience` events."""
        growth, most = Growth(self.index, settled), 0
        for number, event in enumerate(growth.search(start)):
            if isinstance(event, Closed) and len(growth.grid) == self.index.pieces:
                patience = max(patience, 4 * number)  # the rest of a tree that has a solution is worth seeing
                yield growth.joins()
            elif isinstance(event, Stuck | Closed) and len(growth.grid) > most * 1.1:  # seldom, as it is slow
                most = len(growth.grid)
                self._keep(growth.joins())
            if number % _EVENTS_PER_PAUSE == 0 or event is None:
                yield None
                if number > patience:
                    return False
        return start.complete

    def _keep(self, joins: Ints) -> None:
        self.best = max(self.best, joins, key=len)


def _swapped(joins: Ints, sides: int, copies: Ints, lowest: Ints) -> Iterator[Ints]:
    """The joins with each copy's piece in the place of its lowest lookalike."""
    for copy in copies:
        renamed = np.arange(sides)
        ours, theirs = following(np.array([[copy], [lowest[copy]]]), np.arange(4))
        renamed[ours], renamed[theirs] = theirs, ours
        yield renamed[joins]


def _patience(index: Index, events_per_piece: int) -> int:
    """Events of growth before a restart, with enough extra for a small puzzle to be searched out."""
    return events_per_piece * index.pieces + 2000


def _race(*searches: Found) -> Found:
    """Take turns until one search finds a solution or ends, then follow that one alone."""
    for search in cycle(searches):
        found = list(islice(search, 1))
        yield from found
        if not found or found[0] is not None:
            yield from search
            return
