"""The steps of a search that is watched."""

from typing import NamedTuple, TypeAlias

from solver.arrays import Ints
from solver.teeth.funnel import Narrowing


class Match(NamedTuple):
    """The group that holds `mate` is joined, as it is, to `side`."""

    side: int
    edge_index: int
    candidates: Ints  # the free sides with the opposite edge index
    compared: int  # those, and the sides tried against gaps since the last match
    possible: int  # free sides that a solver with no index would have had to consider
    mate: int
    options: int  # more than one makes this step a guess
    narrowing: Narrowing  # the look-up that offered the mate
    tried: int = 0  # earlier guesses at this gap, which all failed
    settled: bool = False  # the choice among the sides that fit was made earlier, by `solve` or the player

    @classmethod
    def of(cls, narrowing: Narrowing, mate: int) -> "Match":
        side, edge_index, free, (candidates, *_) = narrowing
        return cls(side, edge_index, candidates, len(candidates), free, mate, 1, narrowing)


class DeadEnd(NamedTuple):
    """No free piece fits the cell next to `side`."""

    side: int
    around: tuple[Narrowing, ...]  # the look-up for each side that faces the cell


class Retreat(NamedTuple):
    """These pieces are taken off again, each to lie loose on its own."""

    pieces: tuple[int, ...]


class Thinking(NamedTuple):
    """Nothing to show: the solver only gives its driver a chance to draw a frame."""


Step: TypeAlias = Match | DeadEnd | Retreat | Thinking
