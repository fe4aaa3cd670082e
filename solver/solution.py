"""Solve a box of pieces: join what is forced, search for the rest, and say what was found."""

import time
from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeVar

from numpy.typing import ArrayLike

from solver.arrays import Ints
from solver.assembly import assemble
from solver.index import as_profiles, index_colours, index_teeth
from solver.layout import lay_out
from solver.salvage import salvage
from solver.search import Found, Search
from solver.work import InputError, Progress, Work, finish, portion

T = TypeVar("T")
Verdict = Literal["solved", "several", "impossible", "timeout"]

DEFAULT_SECONDS = 30.0
_SEARCH_SHARE = 0.8  # of the time limit; the rest is kept for salvage
_PAUSES_FOR_SEVERAL_PUZZLES = 300


@dataclass(frozen=True, eq=False)
class Solution:
    """Where each piece goes. Each group has its own frame, which starts at row 0 and column 0."""

    cells: Ints  # (pieces, 2), row and column
    turns: Ints  # (pieces,), clockwise quarter turns to apply
    groups: Ints  # (pieces,), 0 is the largest
    verdict: Verdict
    unique: bool | None = None  # None unless it was settled

    @property
    def complete(self) -> bool:
        """Whether all pieces form one group in which every toothed side has its mate."""
        return self.verdict == "solved"


def solve(profiles: ArrayLike, seconds: float = DEFAULT_SECONDS, prove_unique: bool = False) -> Solution:
    """Solve shuffled, turned pieces, (pieces, 4, teeth), searching for at most about `seconds`.

    With `prove_unique` the search goes on after the first solution, to look for a second.
    """
    return finish(solving(profiles, seconds, prove_unique))


def solving(
    profiles: ArrayLike, seconds: float = DEFAULT_SECONDS, prove_unique: bool = False
) -> Work[Solution]:
    """`solve` in slices. Only time spent inside the slices counts towards the limit."""
    index = yield from portion(index_teeth(as_profiles(profiles)), 0, 0.1)
    return (yield from portion(solving_index(Search(index), seconds, prove_unique), 0.1, 1))


def solving_colours(
    colours: Ints, seconds: float = DEFAULT_SECONDS, prove_unique: bool = False
) -> Work[Solution]:
    """`solving` for an edge-matching puzzle, (pieces, 4): equal colours fit, and 0 is the border."""
    return solving_index(Search(index_colours(colours), framed=True), seconds, prove_unique)


def solving_index(search: Search, seconds: float, prove_unique: bool) -> Work[Solution]:
    """`solving`, for sides that are already indexed."""
    index = search.index
    if not seconds > 0:
        raise InputError(f"The time limit must be more than 0 seconds, not {seconds:g}.")
    if not index.pieces:
        raise InputError("There are no pieces to solve.")
    clock = _Clock(seconds * _SEARCH_SHARE)
    if index.balanced() and (solution := (yield from _whole(search, clock, prove_unique))):
        return solution
    timed_out = clock.expired
    clock = _Clock(seconds * (1 - _SEARCH_SHARE) + max(clock.left, 0))
    several = islice(search.merge(max(2, index.pieces // 8)), _PAUSES_FOR_SEVERAL_PUZZLES)
    joins = yield from clock.limit(_next_solution(several))
    if joins is None:
        joins = yield from clock.limit(salvage(index))
    if joins is None or (timed_out and len(joins) < len(search.best)):
        joins = search.best
    layout = lay_out(index.pieces, joins)
    if 2 * len(joins) == index.toothed:
        return Solution(*layout, "several" if layout.groups.any() else "solved")
    return Solution(*layout, "timeout" if timed_out or clock.expired else "impossible")


def _whole(search: Search, clock: "_Clock", prove_unique: bool) -> Work[Solution | None]:
    """A result in which every toothed side has a mate, if there is one to be found in time."""
    index = search.index
    lone = index.lone_pairs()
    yield Progress(0, "Joining what is forced")
    if 2 * len(lone) == index.toothed and (rigid := assemble(index, lone)):
        layout = rigid[0]
        return Solution(*layout, "several") if layout.groups.any() else Solution(*layout, "solved", True)
    found = search.solutions()
    joins = yield from clock.limit(_next_solution(found))
    if joins is None:
        return None if search.several is None else Solution(*lay_out(index.pieces, search.several), "several")
    unique = None
    if search.was_forced(joins):
        unique = True
    elif len(index.twins()):
        unique = False
    elif prove_unique:
        other = yield from clock.limit(_next_solution(found))
        unique = None if clock.expired or search.several is not None else other is None
    return Solution(*lay_out(index.pieces, joins), "solved", unique)


class _Clock:
    def __init__(self, seconds: float) -> None:
        self.left = seconds

    @property
    def expired(self) -> bool:
        return self.left < 0

    def limit(self, work: Work[T]) -> Work[T | None]:
        """The work's result, or None if the time runs out first."""
        while not self.expired:
            start = time.perf_counter()
            try:
                progress = next(work)
            except StopIteration as stop:
                result: T = stop.value
                return result
            self.left -= time.perf_counter() - start
            yield progress
        return None


def _next_solution(found: Found) -> Work[Ints | None]:
    for item in found:
        if not isinstance(item, Progress):
            return item
        yield item
    return None
