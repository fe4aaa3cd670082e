"""What the solver tells the table: each fit that it finds, and how it came by it."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol, TypeAlias

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.teeth.events import Retreat, Thinking
from solver.teeth.funnel import Narrowing


class Sides(NamedTuple):
    """A puzzle's sides as the solver numbers them: side n of a piece is `columns * piece + n`."""

    profiles: Ints  # (pieces, columns, teeth)
    spans: Ints  # (sides, 2), each side's first and last outline point
    cut: str  # how the teeth are drawn; only "jagged" shows them as they are
    colours: Ints | None = None  # (sides,), where the teeth only stand for an edge-matching puzzle's colours

    def teeth(self, side: int) -> list[int]:
        teeth: list[int] = self.profiles[divmod(side, self.profiles.shape[1])].tolist()
        return teeth

    def locate(self, sides: Ints) -> tuple[Ints, Ints]:
        """The pieces and the spans of these sides."""
        return sides // self.profiles.shape[1], self.spans[sides]


class LookUp(NamedTuple):
    """How the edge index and the teeth narrowed down the free sides."""

    narrowing: Narrowing
    sides: Sides
    mate: int = -1  # the side that was chosen, if any was

    @property
    def sought(self) -> tuple[int, Ints]:
        """The piece and the span of the side that was looked up."""
        return self.narrowing.side // self.sides.profiles.shape[1], self.sides.spans[self.narrowing.side]

    @property
    def possible(self) -> int:
        return self.narrowing.free

    @property
    def compared(self) -> int:
        return len(self.narrowing.candidates)


class Shortlist(NamedTuple):
    """How the photo solver narrowed down one seam. A count is None if it was not recorded."""

    noun: str  # what was counted: a side, or with no grid a stretch of outline
    possible: int
    indexed: int | None  # left by the edge index
    aligned: int | None  # laid closely against this one
    pieces: Ints  # those that stayed in the running

    @property
    def compared(self) -> int:
        return self.possible if self.indexed is None else self.indexed


class Finding(NamedTuple):
    """The solver found a fit. The last three fields are those of a `solver.Match`."""

    fit: int
    reason: LookUp | Shortlist
    options: int = 1
    tried: int = 0
    settled: bool = False


class Stuck(NamedTuple):
    """No free piece fits a gap."""

    around: tuple[LookUp, ...]  # for each side that faces it


Step: TypeAlias = Finding | Stuck | Retreat | Thinking


class Lie(Protocol):
    """How the pieces lie: all that the solver may know of a table."""

    group: Ints
    position: Complexes
    angle: Floats

    def made_fits(self) -> Bools: ...


class Search(Protocol):
    def steps(self, lie: Lie) -> Iterator[Step]:
        """What the solver does, going on from here."""

    def find(self, lie: Lie, fit: int) -> Finding:
        """Look up the mate of the side at which a fit starts. Of several that fit, that fit's is taken."""
