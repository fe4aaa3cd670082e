"""Which method to use when sides are worn or unknown. It stands beside `strategy`, for `solve` to drive."""

import math
from bisect import insort
from collections.abc import Generator
from itertools import count, cycle

import numpy as np

from solver.arrays import Ints
from solver.square import following, lay_out, mates_of, piece_of
from solver.teeth.seams import NATS, Seams
from solver.teeth.search.closest import Closest
from solver.teeth.search.nearest import sure_joins
from solver.teeth.search.strategy import Found, Search
from solver.work import Pausing

_SMALL = 12  # pieces; so few are searched with nothing taken on trust
# In steps of the search:
_PATIENCE, _PATIENCE_PER_GROUP, _PATIENCE_GROWTH = 300, 3, 1.2  # before a restart
_POLISH, _POLISH_OF_SMALL = 100, 5000  # spent on closer fits once there are enough solutions
_FEW_GUESSES = 50  # pieces for each group; with so many, the first solution needs no repair
_REPAIRS = (0.05, 0.2, 0.4, 0.1)  # the share of the pieces to take up, each time
_TRUSTED, _BOLD = 100, 0.5  # the odds that a greedy move needs, for a result and for a draft
_STRIDE = 7919  # a prime, to spread the restarts over the pieces


class InexactSearch:
    """Looks for the layouts with the fewest teeth that differ. `exact` serves if no tooth is unknown."""

    def __init__(self, seams: Seams, exact: Search | None) -> None:
        self._seams, self._exact = seams, exact
        self.pieces, self.most_joins = seams.pieces, max(int((~seams.flat).sum()) / 2, 1)
        self.is_closed_by, self.misfits = seams.is_closed_by, seams.misfits
        self.best: Ints = np.empty((0, 2), np.intp)  # the most joins that fitted at one time
        self._trusted: Ints = self.best
        self.gave_way = False  # the search ended early, on finding that `best` makes several puzzles
        self.all_forced = False  # never known here
        self._kept: list[tuple[int, Ints]] = []  # solutions and their costs, the closest first
        self._seen: set[bytes] = set()
        self._wanted = 0

    def closest(self) -> list[Ints]:
        return [joins for _, joins in self._kept]

    def collect(self, wanted: int) -> Pausing[None]:
        """Fill `closest` with so many solutions. If it ends with fewer, and did not give way, that is all."""
        self._wanted = wanted
        if self._exact and self._exact.index.balanced():  # no fit is closer than an exact one
            for joins in self._exact.every_solution():
                yield
                if joins is not None and self._keep(0, joins):
                    return
        if self.pieces > _SMALL:
            yield from self._by_likelihood()
            if self.gave_way or len(self._kept) == wanted:
                return
        trouble = 0
        for attempt in count():
            search = self._from(self.best[:0])
            first = trouble if attempt % 2 else attempt * _STRIDE % self.pieces  # a proof is short at a fault
            if (yield from self._follow(search, first, _PATIENCE_GROWTH**attempt)) or len(
                self._kept
            ) == wanted:
                return
            trouble = search.trouble

    def several(self, afresh: bool) -> Found:
        """Ways to make several whole puzzles from the trusted joins."""
        if self.gave_way:
            yield self.best
        elif afresh:
            yield from self._from(self._trusted).solutions(0, several=True)

    def partial(self) -> Found:
        """The joins that can be trusted though no whole puzzle was found."""
        yield (yield from self._from(self._trusted).greedy(_TRUSTED))

    def _by_likelihood(self) -> Pausing[None]:
        """Search on from the sure joins. If they left much to guess, take up the worst parts and retry."""
        seams = self._seams
        sure = yield from sure_joins(seams)
        fitted = seams.fit_together(sure)
        if len(fitted[1]) < len(sure):  # one false join puts a whole part out of place, but lies in no loop
            yield
            looped = seams.fit_together(self._in_loops(sure))
            fitted = looped if len(looped[1]) > len(fitted[1]) else fitted
        sure = fitted[1]
        self.best = self._trusted = sure
        yield
        search = Closest(seams, *fitted)
        self.gave_way = search.groups > 1 and bool(seams.flat[mates_of(sure, seams.sides) < 0].all())
        if self.gave_way:
            return
        yield from self._follow(search, search.largest_loose())
        if self._kept and search.groups * _FEW_GUESSES <= self.pieces:
            return
        last = len(_REPAIRS)
        for number, share in enumerate(cycle(_REPAIRS)):
            if number >= last:
                return
            draft = self._kept[0][1] if self._kept else (yield from self._from(self._trusted).greedy(_BOLD))
            self.best = max(self.best, draft, key=len)
            self._trusted = np.concatenate([sure, self._in_loops(draft)])
            borders = seams.border_odds[mates_of(draft, seams.sides) < 0]
            if not self._kept and (borders > 0).all() and lay_out(self.pieces, draft).groups.any():
                self.best, self.gave_way = draft, True
                return
            yield
            search = self._from(self._without_worst(self._trusted if number % 2 else draft, share))
            yield from self._follow(search, search.largest_loose())
            if self._kept and self._kept[0][1] is not draft:  # closer, so it is worth going on
                last = number + 1 + len(_REPAIRS)

    def _in_loops(self, joins: Ints) -> Ints:
        """The joins round each point where four pieces meet and fit too well for luck."""
        seams = self._seams
        mates, starts = mates_of(joins, seams.sides), joins.ravel()
        sides: Ints = starts
        evidence = np.zeros(len(starts))
        for _ in range(4):
            evidence += np.where(mates[sides] < 0, -np.inf, seams.evidence(mates[sides], sides))
            sides = following(mates[sides], -1)
        looped = (sides == starts) & (NATS * evidence > 4 * math.log(seams.sides))
        kept: Ints = joins[looped.reshape(-1, 2).any(axis=1)]
        return kept

    def _without_worst(self, joins: Ints, share: float) -> Ints:
        """The joins, less those of the pieces that lack a mate and of up to a share that fit worst."""
        seams = self._seams
        mates = mates_of(joins, seams.sides)
        differing = seams.compare(mates, np.arange(seams.sides))[0].reshape(-1, 4).sum(axis=1)
        lacking = np.zeros(self.pieces, np.bool_)
        lacking[piece_of(np.flatnonzero((mates < 0) & (seams.border_odds < 0)))] = True
        worst = np.argsort(differing, kind="stable")[-math.ceil(share * self.pieces) :]
        lacking[worst[differing[worst] > 0]] = True
        kept: Ints = joins[~lacking[piece_of(joins)].any(axis=1)]
        return kept

    def _from(self, joins: Ints) -> Closest:
        return Closest(self._seams, *self._seams.fit_together(joins))

    def _follow(self, search: Closest, first: int, patience: float = 1) -> Generator[None, None, bool]:
        """Keep the solutions that a search finds until patience runs out. Returns whether it ended."""
        steps = patience * (_PATIENCE + _PATIENCE_PER_GROUP * search.groups)
        polish = _POLISH if self.pieces > _SMALL else _POLISH_OF_SMALL
        yield
        for joins in search.solutions(first):
            if joins is not None and self._keep(search.cost, joins):
                if search.ceiling == math.inf:
                    steps = search.steps + polish
                search.ceiling = self._kept[-1][0]
            yield
            if search.steps > steps:
                return False
        return True

    def _keep(self, cost: int, joins: Ints) -> bool:
        """Returns whether there are now enough solutions."""
        if (key := mates_of(joins, self._seams.sides).tobytes()) not in self._seen:
            self._seen.add(key)
            insort(self._kept, (cost, joins), key=lambda kept: kept[0])
            del self._kept[self._wanted :]
        return len(self._kept) == self._wanted
