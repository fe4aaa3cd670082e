"""The search as steps to watch, going on from a table as it lies."""

from collections.abc import Generator, Iterator
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from solver.arrays import Ints
from solver.growth import Closed, Growth, Lifted, Placed, Stuck, facing, seeds
from solver.index import FLAT, Index, as_profiles, index_teeth
from solver.layout import Layout, contacts
from solver.search import Search
from solver.solution import DEFAULT_SECONDS, solving_index
from solver.steps import DeadEnd, Match, Retreat, Step, Thinking
from solver.work import T, Work

_QUIET_EVENTS_PER_PAUSE = 60


class Table(Protocol):
    """Pieces as they lie: any labels for the groups, and each group in a frame of its own."""

    @property
    def cells(self) -> Ints: ...
    @property
    def turns(self) -> Ints: ...
    @property
    def groups(self) -> Ints: ...


def steps(profiles: ArrayLike, start: Table | None = None, first: int | None = None) -> Iterator[Step]:
    """What the solver does as it grows one group: that of piece `first`, or else the largest.

    The groups in `start` are taken to be right. If guessing drags on, or the box has no whole solution,
    the solver works out the rest in its head and then shows the joins that it found.
    """
    teeth = as_profiles(profiles)
    index = yield from _quietly(index_teeth(teeth))
    yield Thinking()
    groups = np.arange(index.pieces) if start is None else _labels(start.groups)
    bonds = {} if start is None else _bonds(index, Layout(start.cells, start.turns, groups))
    yield Thinking()
    sizes = np.bincount(groups)
    if first is not None or sizes.max() > 1:
        seed, in_corner = 4 * (int(np.argmax(sizes[groups])) if first is None else first), False
    else:
        poses, in_corner = seeds(index)
        seed = poses[0]
    yield Thinking()
    show = _Show(index, teeth, groups)
    yield Thinking()
    if index.balanced() and (yield from show.guess(bonds, seed, in_corner)):
        return
    solution = yield from _quietly(solving_index(Search(index), DEFAULT_SECONDS, False))
    yield from show.follow(_bonds(index, Layout(solution.cells, solution.turns, solution.groups)), seed >> 2)


class _Show:
    """Tells the search's events as steps, and remembers what the viewer has seen joined."""

    def __init__(self, index: Index, teeth: Ints, groups: Ints) -> None:
        self.index = index
        self.group: list[int] = groups.tolist()
        self.size: list[int] = np.bincount(groups).tolist()  # 1 once a group has been taken apart
        self.edge_indices = teeth.reshape(-1, teeth.shape[2]) @ np.ones(teeth.shape[2], np.int8)
        self.toothed: list[int] = (index.kinds != FLAT).reshape(-1, 4).sum(axis=1).tolist()
        self.candidates: dict[int, Ints] = {}

    def guess(self, bonds: dict[int, int], seed: int, in_corner: bool) -> Generator[Step, None, bool]:
        """Show the search itself. Returns whether it finished the puzzle."""
        growth = Growth(self.index, bonds)
        patience = 4 * self.index.pieces + 200
        possible = self.index.toothed - len(bonds)
        shown: dict[int, int] = {}  # piece -> its open sides when it was loose
        arriving: list[int] = []  # a group is shown only once all of it has been found to fit
        match, compared = None, 0
        for number, event in enumerate(growth.search(seed, in_corner)):
            step: Step | None = None
            if isinstance(event, Placed):
                piece = event.pose >> 2
                if not arriving and shown:
                    side, direction = growth.side_towards(event.cell)
                    match = self._match(side, facing(event.pose, direction), possible, event.options)
                arriving.append(piece)
                if len(arriving) == self.size[self.group[piece]]:
                    for piece in arriving:
                        shown[piece] = self.toothed[piece]
                    possible -= self._open_sides(arriving, bonds)
                    step = match and match._replace(compared=growth.compared - compared)
                    arriving, compared = [], growth.compared
            elif isinstance(event, Stuck) and not arriving:
                step = DeadEnd(growth.side_towards(event.cell)[0])
            elif isinstance(event, Lifted):
                arriving = []
                if lifted := tuple(piece for piece in event.pieces if shown.pop(piece, None) is not None):
                    for piece in lifted:
                        self.size[self.group[piece]] = 1
                    possible += self._open_sides(list(lifted), bonds)
                    step = Retreat(lifted)
            elif isinstance(event, Closed) and len(shown) == self.index.pieces:
                return True
            if step is not None:
                yield step
                patience -= 1
                if patience < 0:
                    break
            elif event is None or number % _QUIET_EVENTS_PER_PAUSE == 0:
                yield Thinking()
        lifted = tuple(piece for piece in shown if self.group[piece] != self.group[seed >> 2])
        for piece in lifted:
            self.size[self.group[piece]] = 1
        if lifted:
            yield Retreat(lifted)
        return False

    def follow(self, mates: dict[int, int], first: int) -> Iterator[Step]:
        """Show the joins of a solution, one group after another, breadth first."""
        members: dict[int, list[int]] = {}
        for piece, group in enumerate(self.group):
            members.setdefault(group if self.size[group] > 1 else ~piece, []).append(piece)
        with_it = {piece: pieces for pieces in members.values() for piece in pieces}
        joined: set[int] = set()
        possible = self.index.toothed
        for root in [first, *range(self.index.pieces)]:
            queue = [] if root in joined else list(with_it[root])
            joined.update(queue)
            possible -= sum(self.toothed[piece] for piece in queue)
            for number, piece in enumerate(queue):
                for side in range(4 * piece, 4 * piece + 4):
                    if side in mates and mates[side] >> 2 not in joined:
                        yield self._match(side, mates[side], possible, 1)
                        arrived = with_it[mates[side] >> 2]
                        joined.update(arrived)
                        queue += arrived
                        possible -= sum(self.toothed[piece] for piece in arrived)
                if number % 500 == 499:
                    yield Thinking()

    def _open_sides(self, pieces: list[int], bonds: dict[int, int]) -> int:
        sides = (side for piece in pieces for side in range(4 * piece, 4 * piece + 4))
        return sum(self.toothed[piece] for piece in pieces) - sum(side in bonds for side in sides)

    def _match(self, side: int, mate: int, possible: int, options: int) -> Match:
        edge_index = int(self.edge_indices[side])
        if edge_index not in self.candidates:
            opposite = (self.edge_indices == -edge_index) & (self.index.kinds != FLAT)
            self.candidates[edge_index] = np.flatnonzero(opposite)
        return Match(side, edge_index, self.candidates[edge_index], 1, max(possible, 1), mate, options)


def _labels(groups: Ints) -> Ints:
    """The same groups, numbered from 0."""
    order = np.argsort(groups)
    labels = np.empty(len(groups), np.intp)
    labels[order] = np.cumsum(np.diff(groups[order], prepend=groups[order[0]]) != 0)
    return labels


def _bonds(index: Index, layout: Layout) -> dict[int, int]:
    cells = layout.cells - layout.cells.min(axis=0)
    touching = contacts(layout._replace(cells=cells))[0]
    first, second = touching[index.kinds[touching[:, 0]] != FLAT].T.tolist()
    return dict(zip(first + second, second + first, strict=True))


def _quietly(work: Work[T]) -> Generator[Step, None, T]:
    while True:
        try:
            next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
        yield Thinking()
