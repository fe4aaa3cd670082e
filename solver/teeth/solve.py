"""Solve a box of pieces: join what is forced, search for the rest, and say what was found."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solver.arrays import Ints
from solver.square import lay_out
from solver.teeth.index import UNKNOWN, as_profiles, index_colours, index_teeth
from solver.teeth.seams import MAX_INEXACT, Seams
from solver.teeth.search.groups import fit_together
from solver.teeth.search.inexact import InexactSearch
from solver.teeth.search.strategy import Search
from solver.work import InputError, Pausing, Progress, T, Work, blocking, relay, reporting

DEFAULT_SECONDS = 30.0
MAX_LISTED = 10_000
_MOST_LISTED_PIECES = 4_000_000  # in all the solutions of a list; memory sets this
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
    misfits: Ints = field(default_factory=lambda: np.empty((0, 3), np.intp))  # see `Seams.misfits`

    @property
    def complete(self) -> bool:
        """Whether all pieces form one group in which every toothed side has its mate."""
        return self.verdict == "solved"


class Listing(NamedTuple):
    solutions: list[Solution]  # the closest fit first
    exhaustive: bool  # it is proved that there are no others
    best: Solution  # the first of them or, if there is none, what `solve` returns


def solving(
    profiles: ArrayLike, seconds: float = DEFAULT_SECONDS, prove_unique: bool = False, tolerance: int = 0
) -> Work[Solution]:
    """Solve shuffled, turned pieces, (pieces, 4, teeth), searching for at most about `seconds`.

    With `prove_unique` the search goes on after the first solution, to look for a second. Up to `tolerance`
    teeth may differ on each seam, and a tooth may be `UNKNOWN`.
    """
    search = yield from _search_teeth(profiles, tolerance, seconds)
    if isinstance(search, InexactSearch):
        return (yield from _reported(search, _list(search, seconds, 1, prove_unique))).best
    return (yield from _reported(search, _decide(search, seconds, prove_unique)))


def solving_colours(
    colours: ArrayLike, seconds: float = DEFAULT_SECONDS, prove_unique: bool = False
) -> Work[Solution]:
    """Solve an edge-matching puzzle, (pieces, 4): equal colours fit, and 0 is the border."""
    search = _search_colours(colours, seconds)
    return _reported(search, _decide(search, seconds, prove_unique))


def listing_solutions(
    profiles: ArrayLike, limit: int = 10, seconds: float = DEFAULT_SECONDS, tolerance: int = 0
) -> Work[Listing]:
    """Up to `limit` solutions that differ in their joins. The other arguments are those of `solve`."""
    search = yield from _search_teeth(profiles, tolerance, seconds)
    return (yield from _reported(search, _list(search, seconds, limit, look_further=True)))


def listing_colour_solutions(
    colours: ArrayLike, limit: int = 10, seconds: float = DEFAULT_SECONDS
) -> Work[Listing]:
    """`listing_solutions` for an edge-matching puzzle."""
    search = _search_colours(colours, seconds)
    return _reported(search, _list(search, seconds, limit, look_further=True))


solve = blocking(solving)
solve_colours = blocking(solving_colours)
list_solutions = blocking(listing_solutions)
list_colour_solutions = blocking(listing_colour_solutions)


def _search_teeth(profiles: ArrayLike, tolerance: int, seconds: float) -> Work[Search | InexactSearch]:
    teeth = as_profiles(profiles, allow_unknown=True)
    check_job(len(teeth), seconds)
    _check_number("The tolerance", tolerance, 0, teeth.shape[2], "the teeth on a side")
    unknown = teeth.max() == UNKNOWN
    if (tolerance or unknown) and len(teeth) > MAX_INEXACT:
        raise InputError(
            f"With a tolerance or unknown teeth, the limit is {MAX_INEXACT:,} pieces, not {len(teeth):,}."
        )
    if unknown:
        return InexactSearch(Seams(teeth, int(tolerance)), None)
    exact = Search((yield from reporting(index_teeth(teeth), Progress(0, "Indexing the sides"))))
    return InexactSearch(Seams(teeth, int(tolerance)), exact) if tolerance else exact


def _search_colours(colours: ArrayLike, seconds: float) -> Search:
    search = Search(index_colours(colours), rectangle_only=True)
    check_job(search.pieces, seconds)
    return search


def check_job(pieces: int, seconds: float) -> None:
    if not seconds > 0:
        raise InputError(f"The time limit must be more than 0 seconds, not {seconds:g}.")
    if not pieces:
        raise InputError("There are no pieces to solve.")


def _check_number(name: str, number: int, least: int, most: int, reason: str) -> None:
    if not isinstance(number, int | np.integer) or not least <= number <= most:
        raise InputError(
            f"{name} must be a whole number from {least} to {most:,} ({reason}), not {number!r}."
        )


def _reported(search: Search | InexactSearch, stages: Pausing[T]) -> Work[T]:
    return relay(stages, lambda _: Progress(min(len(search.best) / search.most_joins, 1), "Searching"))


def _decide(search: Search, seconds: float, prove_unique: bool) -> Pausing[Solution]:
    """Look for one whole puzzle among exact fits, by the quickest road."""
    index, clock = search.index, Clock(seconds * _SEARCH_SHARE)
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
    return (yield from _salvage(search, seconds, clock))


def _list(search: Search | InexactSearch, seconds: float, limit: int, look_further: bool) -> Pausing[Listing]:
    """With `look_further`, seek one more solution than `limit`, to learn whether the list is whole."""
    most = min(MAX_LISTED, max(1, _MOST_LISTED_PIECES // search.pieces))
    _check_number("The number of solutions", limit, 1, most, "the limit for so many pieces")
    clock, wanted = Clock(seconds * _SEARCH_SHARE), limit + look_further
    if isinstance(search, InexactSearch):
        yield from clock.first(search.collect(wanted))
        found = search.closest()
    else:
        found, solutions = [], search.every_solution() if search.index.balanced() else iter(())
        while len(found) < wanted and (joins := (yield from clock.first(solutions))) is not None:
            found.append(joins)
    exhaustive = len(found) < wanted and not clock.expired and (search.all_forced or not search.gave_way)
    unique = False if len(found) > 1 else True if exhaustive else None
    listed = []
    for joins in found[:limit]:
        listed.append(Solution(*lay_out(search.pieces, joins), "solved", unique, search.misfits(joins)))
        yield
    best = listed[0] if listed else (yield from _salvage(search, seconds, clock))
    return Listing(listed or [best] * best.complete, exhaustive, best)


def _salvage(search: Search | InexactSearch, seconds: float, clock: "Clock") -> Pausing[Solution]:
    """No whole puzzle was found: look for several, then for whatever can be trusted."""
    timed_out = clock.expired
    clock = Clock(seconds * (1 - _SEARCH_SHARE) + max(clock.left, 0))
    joins = yield from clock.first(islice(search.several(afresh=not timed_out), _PAUSES_FOR_SEVERAL))
    if joins is None:
        joins = yield from clock.first(search.partial())
    if joins is None or (timed_out and len(joins) < len(search.best)):
        joins = search.best
    layout, misfits = lay_out(search.pieces, joins), search.misfits(joins)
    if search.is_closed_by(joins):
        return Solution(*layout, "several" if layout.groups.any() else "solved", None, misfits)
    return Solution(*layout, "timeout" if timed_out or clock.expired else "impossible", None, misfits)


@dataclass
class Clock:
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
