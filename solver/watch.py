"""The search as steps to watch, going on from a table as it lies."""

from collections.abc import Generator, Iterator
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from solver.arrays import Ints
from solver.corners import crowding
from solver.growth import Closed, Growth, Lifted, Placed, Seed, Stuck, facing, inner_seeds, seeds
from solver.index import FLAT, Index, as_profiles, index_teeth
from solver.layout import Layout, contacts
from solver.search import Search
from solver.solution import DEFAULT_SECONDS, solving_index
from solver.stage import Arrival, Stage
from solver.steps import DeadEnd, Step, Thinking
from solver.work import T, Work, relay

_EVENTS_PER_PAUSE = 40
_FREE_RETREATS = 25  # a viewer sees this many pieces taken back, and one more for each that stays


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

    The groups in `start` are taken to be right. Where guessing drags on, the search runs ahead unseen
    and then shows where it got to. If growth cannot finish, the joins that `solve` finds are shown.
    """
    teeth = as_profiles(profiles)
    index = yield from _quietly(index_teeth(teeth))
    if not index.pieces:
        return
    yield Thinking()
    groups = np.arange(index.pieces) if start is None else _labels(start.groups)
    bonds = {} if start is None else (yield from _bonds(index, Layout(start.cells, start.turns, groups)))
    yield Thinking()
    sizes = np.bincount(groups)[groups]
    if first is None and not bonds:
        crowded = crowding(index) ** 2 > 0.3 * index.toothed  # then only a corner gives growth a start
        seed = next(seed for seed in (seeds if crowded else inner_seeds)(index) if seed.complete)
    else:
        seed = Seed(4 * int(np.argmax(sizes) if first is None else first))
    yield Thinking()
    stage = Stage(index, teeth, groups, list(bonds))
    yield Thinking()
    stage.enter(seed.pose >> 2)
    if index.balanced() and (yield from _show_search(stage, Growth(index, bonds), seed, sizes.tolist())):
        return
    solution = yield from _quietly(solving_index(Search(index), DEFAULT_SECONDS, prove_unique=False))
    mates = yield from _bonds(index, Layout(solution.cells, solution.turns, solution.groups))
    yield from stage.take_back(set(stage.pieces), lambda arrival: mates.get(arrival.side) == arrival.mate)
    yield from _show_joins(stage, mates, index.pieces)


def _show_search(stage: Stage, growth: Growth, seed: Seed, sizes: list[int]) -> Generator[Step, None, bool]:
    """Returns whether the search finished the puzzle. `sizes` gives the size of each piece's group."""
    path: list[Arrival] = []  # the search's pieces after the seed
    shown = 0  # how much of the path is on the stage
    lifted: set[int] = set()  # pieces that the search took off since the stage last caught up
    awaited = 0  # pieces still to come of a group, which is shown only once all of it fits
    record = compared = 0
    for number, event in enumerate(growth.search(seed)):
        if isinstance(event, Placed):
            awaited = (awaited or sizes[event.pose >> 2]) - 1
            if len(growth.grid) > 1:
                side, direction = growth.side_towards(event.cell)
                path.append(Arrival(side, facing(event.pose, direction), event.options, event[:2]))
        elif isinstance(event, Lifted):
            del path[len(growth.grid) - 1 :]
            shown, awaited = min(shown, len(path)), 0
            lifted.update(event.pieces)
        finished = isinstance(event, Closed) and len(growth.grid) == len(sizes)
        overdrawn = stage.wasted - _FREE_RETREATS - record
        if finished or (not awaited and (overdrawn <= 0 or len(path) > record + overdrawn)):
            stage.compared += growth.compared - compared
            for retreat in stage.take_back(
                lifted, lambda arrival: growth.grid.get(arrival.spot[0]) == arrival.spot[1]
            ):
                yield retreat
                if not lifted.issuperset(
                    retreat.pieces
                ):  # some came off only with the piece that they hung on
                    shown = 0
            for arrival in path[shown:]:
                yield from stage.show(arrival)
            if isinstance(event, Stuck):
                yield DeadEnd(growth.side_towards(event.cell)[0])
            shown, lifted, compared, record = len(path), set(), growth.compared, max(record, len(path))
        if finished:
            return True
        if number > 100 * len(sizes) + 5000:
            break
        if event is None or number % _EVENTS_PER_PAUSE == _EVENTS_PER_PAUSE - 1:
            yield Thinking()
    return False


def _show_joins(stage: Stage, mates: dict[int, int], pieces: int) -> Iterator[Step]:
    """Grow the group on the stage breadth first, then each other group."""
    for root in [None, *range(pieces)]:
        if root in stage.pieces:
            continue
        queue = sorted(stage.pieces) if root is None else list(stage.enter(root))
        for number, piece in enumerate(queue):
            for side in range(4 * piece, 4 * piece + 4):
                if side in mates and mates[side] >> 2 not in stage.pieces:
                    yield from stage.show(Arrival(side, mates[side]))
                    queue += stage.brought[-1]
            if number % 500 == 499:
                yield Thinking()


def _labels(groups: Ints) -> Ints:
    """The same groups, numbered from 0."""
    order = np.argsort(groups)
    labels = np.empty(len(groups), np.intp)
    labels[order] = np.cumsum(np.diff(groups[order], prepend=groups[order[0]]) != 0)
    return labels


def _bonds(index: Index, layout: Layout) -> Generator[Step, None, dict[int, int]]:
    """Each joined side's mate."""
    touching = contacts(layout._replace(cells=layout.cells - layout.cells.min(axis=0)))[0]
    yield Thinking()
    first, second = touching[index.kinds[touching[:, 0]] != FLAT].T.tolist()
    bonds = dict(zip(first, second, strict=True))
    yield Thinking()
    bonds.update(zip(second, first, strict=True))
    return bonds


def _quietly(work: Work[T]) -> Generator[Step, None, T]:
    return relay(work, lambda _: Thinking())
