"""Solve a box of pieces: join what is forced, search for the rest, and say what was found."""

import time
from dataclasses import dataclass
from itertools import islice
from typing import Literal, TypeVar

from numpy.typing import ArrayLike

from solver.arrays import Ints
from solver.index import as_profiles, index_teeth
from solver.layout import lay_out
from solver.salvage import salvage
from solver.search import Found, Search, assemble
from solver.work import InputError, Progress, Work, finish, portion

T = TypeVar("T")
Verdict = Literal["solved", "impossible", "timeout"]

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


def solving_index(search: Search, seconds: float, prove_unique: bool) -> Work[Solution]:
    if not seconds > 0:
        raise InputError(f"The time limit must be more than 0 seconds, not {seconds}.")
    index = search.index
    if not index.pieces:
        raise InputError("There are no pieces to solve.")
    verdict: Verdict = "impossible"
    clock = _Clock(seconds * _SEARCH_SHARE)
    if index.balanced():
        lone = index.lone_pairs()
        if 2 * len(lone) == index.toothed:
            yield Progress(0.5, "Joining what is forced")
            if rigid := assemble(index, lone):
                layout = rigid[0]
                return (
                    Solution(*layout, "impossible")
                    if layout.groups.any()
                    else Solution(*layout, "solved", True)
                )
        found = search.solutions()
        joins = yield from clock.limit(_next_solution(found))
        if joins is not None:
            unique = True if search.was_forced(joins) else False if len(index.twins()) else None
            if unique is None and prove_unique:
                other = yield from clock.limit(_next_solution(found))
                unique = None if clock.expired else other is None
            return Solution(*lay_out(index.pieces, joins), "solved", unique)
        if clock.expired:
            verdict = "timeout"
        else:
            several = islice(search.merge(max(2, index.pieces // 8)), _PAUSES_FOR_SEVERAL_PUZZLES)
            joins = yield from clock.limit(_next_solution(several))
            if joins is not None:
                return Solution(*lay_out(index.pieces, joins), verdict)
    clock.left += seconds * (1 - _SEARCH_SHARE)
    joins = yield from clock.limit(salvage(index))
    if joins is None or (verdict == "timeout" and len(joins) < len(search.best)):
        joins, verdict = search.best, "timeout"
    layout = lay_out(index.pieces, joins)
    whole = 2 * len(joins) == index.toothed and not layout.groups.any()
    return Solution(*layout, "solved" if whole else verdict)


class _Clock:
    def __init__(self, seconds: float) -> None:
        self.left = seconds
        self.expired = False

    def limit(self, work: Work[T]) -> Work[T | None]:
        """The work's result, or None if the time runs out first."""
        while True:
            start = time.perf_counter()
            try:
                progress = next(work)
            except StopIteration as stop:
                result: T = stop.value
                return result
            self.left -= time.perf_counter() - start
            if self.left < 0:
                self.left, self.expired = 0, True
                return None
            yield progress


def _next_solution(found: Found) -> Work[Ints | None]:
    for item in found:
        if not isinstance(item, Progress):
            return item
        yield item
    return None
