"""What the solver reports as it works. A side is numbered 4 * piece + (0 top, 1 right, 2 bottom, 3 left)."""

from typing import NamedTuple, TypeAlias

from solver.arrays import Ints


class Match(NamedTuple):
    """The group that holds `mate` is joined, as it is, to `side`."""

    side: int
    edge_index: int
    candidates: Ints  # the sides that the index left; may be a view, and may hold sides already joined
    compared: int  # sides whose teeth were compared for this step
    possible: int  # free sides that a solver with no index would have had to consider
    mate: int
    options: int = 1  # more than one makes this step a guess


class DeadEnd(NamedTuple):
    """No free piece fits the cell next to `side`."""

    side: int


class Retreat(NamedTuple):
    """These pieces are taken off again, each to lie loose on its own."""

    pieces: tuple[int, ...]


class Thinking(NamedTuple):
    """Nothing to show: the solver only gives its driver a chance to draw a frame."""


Step: TypeAlias = Match | DeadEnd | Retreat | Thinking
