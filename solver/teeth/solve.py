"""Solve a box of pieces: join what is forced, search for the rest, and say what was found."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from numpy.typing import ArrayLike

from solver.arrays import Ints
from solver.square import lay_out
from solver.teeth.index import as_profiles, index_colours, index_teeth
from solver.teeth.search.groups import fit_together
from solver.teeth.search.strategy import Search
from solver.work import InputError, Pausing, Progress, Work, blocking, relay, reporting

DEFAULT_SECONDS = 30.0
_SEARCH_SHARE = 0.8  # of the time limit; the rest is kept for finding a partial result
_PAUSES_FOR_SEVERAL = 300  # a mixed box comes apart quickly or not at all


@dataclass(frozen=True, eq=False)
class Solution:
    """Where each piece goes, as in a `Layout`, and what was proved."""

    cells: Ints
    turns: Ints
    groups: Ints
    verdict: Literal["solved", "several", "impossible", "timeout"]
    unique: bool | None = None  # None unless it was settled

    @property
    def complete(self) -> bool:
        """Whether all pieces form one group in which every toothed side has its mate."""
        return self.verdict == "solved"


def solving(
    profiles: ArrayLike, seconds: float = DEFAULT_SECONDS, prove_unique: bool = False
) -> Work[Solution]:
    """Solve shuffled, turned pieces, (pieces, 4, teeth), searching for at most about `seconds`.

    With `prove_unique` the search goes on after the first solution, to look for a second.
    """
    index = yield from reporting(index_teeth(as_profiles(profiles)), Progress(0, "Indexing the sides"))
    return (yield from _solving(Search(index), seconds, prove_unique))


def solving_colours(
    colours: ArrayLike, seconds: float = DEFAULT_SECONDS, prove_unique: bool = False
) -> Work[Solution]:
    """Solve an edge-matching puzzle, (pieces, 4): equal colours fit, and 0 is the border."""
    return _solving(Search(index_colours(colours), rectangle_only=True), seconds, prove_unique)


solve = blocking(solving)
solve_colours = blocking(solving_colours)


def _solving(search: Search, seconds: float, prove_unique: bool) -> Work[Solution]:
    if not seconds > 0:
        raise InputError(f"The time limit must be more than 0 seconds, not {seconds:g}.")
    if not search.index.pieces:
        raise InputError("There are no pieces to solve.")
    joins = max(search.index.toothed / 2, 1)
    stages = _decide(search, seconds, prove_unique)
    return relay(stages, lambda _: Progress(len(search.best) / joins, "Searching"))


def _decide(search: Search, seconds: float, prove_unique: bool) -> Pausing[Solution]:
    """Look for one whole puzzle, then for several, then for whatever can be trusted."""
    index, clock = search.index, _Clock(seconds * _SEARCH_SHARE)
    if index.balanced():
        lone = index.lone_pairs()
        yield
        if index.is_closed_by(lone) and (fitted := fit_together(index, lone)):
            layout = fitted[0]
            return Solution(*layout, "several") if layout.groups.any() else Solution(*layout, "solved", True)
        found = search.solutions()
        if (joins := (yield from clock.first(found))) is not None:
            unique = True if search.all_forced else False if len(index.twins()) else None
            if unique is None and prove_unique:
                second = yield from clock.first(found)
                unique = None if clock.expired or search.gave_way else second is None
            return Solution(*lay_out(index.pieces, joins), "solved", unique)

    timed_out = clock.expired
    clock = _Clock(seconds * (1 - _SEARCH_SHARE) + max(clock.left, 0))
    joins = yield from clock.first(islice(search.several(afresh=not timed_out), _PAUSES_FOR_SEVERAL))
    if joins is None:
        joins = yield from clock.first(search.partial())
    if joins is None or (timed_out and len(joins) < len(search.best)):
        joins = search.best
    layout = lay_out(index.pieces, joins)
    if index.is_closed_by(joins):
        return Solution(*layout, "several" if layout.groups.any() else "solved")
    return Solution(*layout, "timeout" if timed_out or clock.expired else "impossible")


@dataclass
class _Clock:
    """Only time spent between pauses counts, so a slow frame loop does not shorten the search."""

    left: float

    @property
    def expired(self) -> bool:
        return self.left < 0

    def first(self, found: Iterator[Ints | None]) -> Pausing[Ints | None]:
        """The next joins found, or None if the search or the time ends first."""
        start = time.perf_counter()
        for joins in found if not self.expired else ():
            if joins is not None:
                return joins
            self.left -= time.perf_counter() - start
            yield
            if self.expired:
                break
            start = time.perf_counter()
        return None
