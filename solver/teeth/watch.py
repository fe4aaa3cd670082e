"""The search as steps to watch, going on from a table as it lies."""

from collections.abc import Callable, Generator, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solver.arrays import Bools, Ints
from solver.square import DIRECTIONS, UP, Layout, following, opposite, piece_of, side_of, sides_of
from solver.teeth.events import DeadEnd, Match, Retreat, Step, Thinking
from solver.teeth.funnel import Funnel, Narrowing, grow_distinct
from solver.teeth.index import FLAT, Index, as_profiles, index_teeth
from solver.teeth.search.groups import fit_together
from solver.teeth.search.grow import Closed, Growth, Lifted, Placed, Start, Stuck, inner_starts, starts
from solver.teeth.solve import Solution, solving
from solver.work import T, relay

_EVENTS_PER_PAUSE, _PIECES_PER_PAUSE = 20, 500
_REMEMBERED = 512  # look-ups; where edges repeat, the same few are wanted again and again
_FREE_RETREATS = 25  # a viewer sees this many pieces taken back, and one more for each that stays
_EVENTS_PER_PIECE, _EXTRA_EVENTS = 100, 5000  # then growth gives way to `solve`
_CROWDED = 0.3  # crowding squared over toothed sides; above it, only a corner gives growth a start


class _Arrival(NamedTuple):
    """The search put `mate`'s piece against `side`."""

    side: int
    mate: int
    placed: Placed = Placed(0, 0, 1)  # by default, no guess
    tried: int = 0
    settled: bool = True


class _FunnelledGrowth(Growth):
    """Growth that learns which sides fit from the funnel alone."""

    def __init__(self, index: Index, settled: dict[int, int], teeth: Ints) -> None:
        super().__init__(index, settled)
        funnel = Funnel(teeth.reshape(-1, teeth.shape[2]))
        first_of_kind = index.order[index.starts[:-1].clip(max=len(index.order) - 1)]
        self._narrowed = lru_cache(_REMEMBERED)(
            lambda kind: funnel.look_up(int(first_of_kind[kind]), funnel.toothed)
        )

    def look_up(self, side: int) -> Narrowing:
        """Among all toothed sides: the search then strikes out those of the pieces that it has placed."""
        return self._narrowed(self.kinds[side])._replace(side=side)

    def sides_around(self, cell: int) -> list[int]:
        beside = ((self.grid.get(cell + move), direction) for direction, move in self._moves)
        return [following(top, opposite(direction)) for top, direction in beside if top is not None]

    def _mates_of(self, side: int) -> Ints:
        return self.look_up(side).fitting


class _Viewer:
    """The growing group as shown. A player's group arrives whole, unless a retreat has broken it up."""

    def __init__(self, growth: _FunnelledGrowth, groups: Ints, joined: Bools) -> None:
        self.pieces: set[int] = set()
        self._arrivals: list[_Arrival] = []
        self.wasted = 0  # arrivals that were taken back
        self.compared = 0  # sides tried against gaps since the last match shown
        self.brought: list[list[int]] = []  # the pieces that came with each arrival
        self._growth, self._groups = growth, groups
        self._toothed: Bools = growth.index.kinds != FLAT
        self._free = self._toothed & ~joined
        self._in_group: Bools = np.asarray(joined.reshape(-1, 4).any(axis=1))

    def look_up(self, side: int) -> Narrowing:
        return self._growth.look_up(side).among(self._free)

    def enter(self, piece: int) -> list[int]:
        """Show a piece with all that is joined to it, and return those pieces."""
        pieces = [piece]
        if self._in_group[piece]:
            pieces = np.flatnonzero(self._groups == self._groups[piece]).tolist()
        self.pieces.update(pieces)
        self._free.reshape(-1, 4)[pieces] = False
        return pieces

    def show(self, arrival: _Arrival) -> Iterator[Match]:
        """The match that brings the piece on, unless it is there already."""
        if piece_of(arrival.mate) in self.pieces:
            return
        match = Match.of(self.look_up(arrival.side), arrival.mate)
        compared, self.compared = match.compared + self.compared, 0
        # After running ahead unseen, the viewer may already hold a piece that was an option at the time.
        options = min(arrival.placed.options, len(match.narrowing.fitting))
        self._arrivals.append(arrival)
        self.brought.append(self.enter(piece_of(arrival.mate)))
        yield match._replace(compared=compared, options=options, tried=arrival.tried, settled=arrival.settled)

    def take_back(self, doubted: set[int], stands: Callable[[_Arrival], bool]) -> Iterator[Retreat]:
        """Undo the doubted pieces' arrivals that no longer stand, and all that hang on those."""
        start, left = len(self._arrivals), doubted & self.pieces
        while left and start:
            start -= 1
            left.difference_update(self.brought[start])
        recent = list(zip(self._arrivals[start:], self.brought[start:], strict=True))
        del self._arrivals[start:], self.brought[start:]
        lifted: list[int] = []
        for arrival, pieces in recent:
            if piece_of(arrival.side) in self.pieces and stands(arrival):
                self._arrivals.append(arrival)
                self.brought.append(pieces)
            else:
                self.pieces.difference_update(pieces)
                self.wasted += 1
                lifted += pieces
        if lifted:
            self._in_group[lifted] = False
            sides = sides_of(np.array(lifted))
            self._free[sides] = self._toothed[sides]
            yield Retreat(tuple(lifted))


def steps(
    profiles: ArrayLike, start: Layout | Solution | None = None, first: int | None = None
) -> Iterator[Step]:
    """What the solver does as it grows one group: that of piece `first`, or else the largest.

    The groups in `start` may have any labels, and are taken to be right. Where guessing drags on, the search
    runs ahead unseen and then shows where it got to. If growth cannot finish, `solve`'s joins are shown.
    """
    teeth = as_profiles(profiles)
    index = yield from _quietly(index_teeth(teeth))
    if not index.pieces:
        return
    yield Thinking()
    groups = np.arange(index.pieces) if start is None else np.unique(start.groups, return_inverse=True)[1]
    settled = {} if start is None else (yield from _mates(index, Layout(start.cells, start.turns, groups)))
    yield Thinking()
    sizes = np.bincount(groups)[groups]
    joined = np.zeros(len(index.kinds), bool)
    joined[list(settled)] = True
    if first is None and not settled:
        crowded = index.crowding() ** 2 > _CROWDED * index.toothed
        origin = next(origin for origin in (starts if crowded else inner_starts)(index) if origin.complete)
    else:
        origin = Start(side_of(int(np.argmax(sizes) if first is None else first), UP))
    yield Thinking()
    lone = index.lone_pairs()
    yield Thinking()
    if index.is_closed_by(lone) and (whole := fit_together(index, lone)) and not whole[0].groups.any():
        yield from distinct_steps(teeth, groups, joined, piece_of(origin.top))
        return
    growth = _FunnelledGrowth(index, settled, teeth)
    yield Thinking()
    viewer = _Viewer(growth, groups, joined)
    viewer.enter(piece_of(origin.top))
    if index.balanced() and (yield from _show_search(viewer, growth, origin, sizes.tolist())):
        return
    solution = yield from _quietly(solving(teeth))
    mates = yield from _mates(index, Layout(solution.cells, solution.turns, solution.groups))
    yield from viewer.take_back(set(viewer.pieces), lambda arrival: mates.get(arrival.side) == arrival.mate)
    yield from _show_joins(viewer, mates, index.pieces)


def distinct_steps(profiles: Ints, groups: Ints, joined: Bools, first: int) -> Iterator[Step]:
    """`steps` for pieces of any shape, (pieces, columns, teeth), whose edges all differ."""
    for narrowing in grow_distinct(profiles, groups, joined, first):
        yield Thinking() if narrowing is None else Match.of(narrowing, int(narrowing.fitting[0]))


def _show_search(
    viewer: _Viewer, growth: _FunnelledGrowth, origin: Start, sizes: list[int]
) -> Generator[Step, None, bool]:
    """Returns whether the search finished the puzzle. `sizes` gives the size of each piece's group."""
    path: list[_Arrival] = []  # the search's pieces after the origin
    seen = 0  # how much of the path has been shown
    lifted: set[int] = set()  # pieces that the search took off since the viewer last caught up
    awaited = 0  # pieces still to come of a group, which is shown only once all of it fits
    record = compared = tried = 0
    for number, event in enumerate(growth.search(origin)):
        if isinstance(event, Placed):
            awaited = (awaited or sizes[piece_of(event.top)]) - 1
            if len(growth.grid) > 1:
                side, direction = growth.side_towards(event.cell)
                path.append(
                    _Arrival(side, following(event.top, direction), event, tried, side in growth.settled)
                )
            tried = 0
        elif isinstance(event, Lifted):
            tried = path[len(growth.grid) - 1].tried + 1  # the next piece is another try at that guess
            del path[len(growth.grid) - 1 :]
            seen, awaited = min(seen, len(path)), 0
            lifted.update(event.pieces)
        finished = isinstance(event, Closed) and len(growth.grid) == len(sizes)
        overdrawn = viewer.wasted - _FREE_RETREATS - record
        if finished or (not awaited and (overdrawn <= 0 or len(path) > record + overdrawn)):
            viewer.compared += growth.compared - compared
            for retreat in viewer.take_back(lifted, lambda arrival: growth.holds(arrival.placed)):
                yield retreat
                if not lifted.issuperset(retreat.pieces):
                    seen = 0  # some came off only with the piece that they hung on
            for arrival in path[seen:]:
                yield from viewer.show(arrival)
            if isinstance(event, Stuck):
                around = growth.sides_around(event.cell)
                yield DeadEnd(around[0], tuple(map(viewer.look_up, around)))
            seen, lifted, compared, record = len(path), set(), growth.compared, max(record, len(path))
        if finished:
            return True
        if number > _EVENTS_PER_PIECE * len(sizes) + _EXTRA_EVENTS:
            break
        if event is None or (number + 1) % _EVENTS_PER_PAUSE == 0:
            yield Thinking()
    return False


def _show_joins(viewer: _Viewer, mates: dict[int, int], pieces: int) -> Iterator[Step]:
    """Grow the shown group breadth first, then each other group."""
    for root in [None, *range(pieces)]:
        if root in viewer.pieces:
            continue
        queue = sorted(viewer.pieces) if root is None else list(viewer.enter(root))
        for number, piece in enumerate(queue):
            for side in (side_of(piece, direction) for direction in DIRECTIONS):
                if side in mates and piece_of(mates[side]) not in viewer.pieces:
                    yield from viewer.show(_Arrival(side, mates[side]))
                    queue += viewer.brought[-1]
            if (number + 1) % _PIECES_PER_PAUSE == 0:
                yield Thinking()


def _mates(index: Index, layout: Layout) -> Generator[Step, None, dict[int, int]]:
    """Each joined side's mate."""
    touching = layout._replace(cells=layout.cells - layout.cells.min(axis=0)).contacts()[0]
    yield Thinking()
    first, second = touching[index.kinds[touching[:, 0]] != FLAT].T.tolist()
    settled = dict(zip(first, second, strict=True))
    yield Thinking()
    settled.update(zip(second, first, strict=True))
    return settled


def _quietly(work: Generator[object, None, T]) -> Generator[Step, None, T]:
    return relay(work, lambda _: Thinking())
