"""Backtracking search that grows one group, cell by cell, and reports each thing that it does.

A piece turned one way is known by its *top*, the side that then faces up. A cell is one integer.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from solver.arrays import Ints
from solver.square import DIRECTIONS, DOWN, RIGHT, UP, following, opposite, piece_of, side_of
from solver.teeth.index import FLAT, Index
from solver.work import Pausing

_TOPS_PER_PAUSE, _LIFTS_PER_PAUSE, _CELLS_PER_PAUSE = 1500, 200, 100
_MANY = 12  # an offer of more tops than this is not worth sifting for a forced move
_MOST_STARTS = 8  # of each sort; with more corners than this, few are corners of the bounding box


class Start(NamedTuple):
    top: int
    in_corner: bool = False  # nothing may lie above its row or to the left of its column
    complete: bool = True  # every solution can be grown from it


class Placed(NamedTuple):
    cell: int
    top: int
    options: int  # untried tops for this cell, this one included


class Stuck(NamedTuple):
    cell: int


class Lifted(NamedTuple):
    pieces: list[int]


class Closed(NamedTuple):
    """The group has no toothed side left open. It is a solution if it holds every piece."""


Event: TypeAlias = Placed | Stuck | Lifted | Closed | None  # None is a pause in a long scan


class Growth:
    """The search from one start. `settled` maps sides to mates that are known, in both directions."""

    def __init__(self, index: Index, settled: Mapping[int, int]) -> None:
        self.index, self.settled = index, settled
        self.kinds: list[int] = index.kinds.tolist()
        self.grid: dict[int, int] = {}  # cell -> top, in the order of placing
        self.compared = 0  # sides tested against a cell so far
        self._stride = 2 * index.pieces + 3
        self._moves = tuple(enumerate((-self._stride, 1, self._stride, -1)))
        self._used: set[int] = set()
        self._wanted: dict[int, int] = {}  # empty cell -> toothed sides that face it
        self._void: dict[int, int] = {}  # empty cell -> flat sides that face it
        self._tight: dict[int, tuple[int, int, int]] = {}  # cell held on two sides -> its rank as a guess
        self._ranks_before: list[list[tuple[int, tuple[int, int, int] | None]]] = []
        self._offers: dict[tuple[int, int], set[int]] = {}
        self._changed: deque[int] = deque()

    def search(self, start: Start) -> Iterator[Event]:
        """Try every way to grow from the start."""
        if start.in_corner:
            for distance in range(self.index.pieces // 2 + 1):
                self._void[distance - self._stride] = self._void[distance * self._stride - 1] = 1
        guesses: list[tuple[int, int, list[int]]] = []  # pieces placed before it, cell, untried tops
        cell, tops = 0, [start.top]
        trouble = None
        while True:
            if tops:
                options = len(tops)
                if options > 1:
                    guesses.append((len(self.grid), cell, tops))
                top = tops.pop()
                self._place(cell, top)
                yield Placed(cell, top, options)
                if self._wanted:
                    cell, tops = self._next_forced() or (yield from self._best_guess(trouble))
                    if not tops:
                        trouble = cell
                        yield Stuck(cell)
                    continue
                yield Closed()
            if not guesses:
                return
            depth, cell, tops = guesses.pop()
            self._changed.clear()
            lifted = []
            while len(self.grid) > depth:
                lifted.append(self._lift())
                if len(lifted) % _LIFTS_PER_PAUSE == 0:
                    yield None
            yield Lifted(lifted)

    def holds(self, placed: Placed) -> bool:
        return self.grid.get(placed.cell) == placed.top

    def side_towards(self, cell: int) -> tuple[int, int]:
        """A placed side that faces the cell, and the direction in which it lies from the cell."""
        return next(
            (following(self.grid[cell + move], opposite(direction)), direction)
            for direction, move in self._moves
            if cell + move in self.grid
        )

    def joins(self) -> Ints:
        """The pairs of sides, (joins, 2), that meet in the group."""
        pairs = [
            (following(top, direction), following(self.grid[cell + move], opposite(direction)))
            for direction, move in (self._moves[RIGHT], self._moves[DOWN])
            for cell, top in self.grid.items()
            if cell + move in self.grid
        ]
        return np.array(pairs, np.intp).reshape(-1, 2)

    def _next_forced(self) -> tuple[int, list[int]] | None:
        """A cell that the latest pieces have left with one top or none."""
        while self._changed:
            cell = self._changed.popleft()
            if cell in self._wanted:
                tops, held = self._fitting(cell, hurry=True)
                if len(tops) < 2:
                    return cell, list(tops)
                if held > 1:
                    self._tight[cell] = (self._distance(cell), -len(self.grid), cell)
        return None

    def _best_guess(self, trouble: int | None) -> Pausing[tuple[int, list[int]]]:
        """The cell to guess at, and its tops, with the one to try first at the end."""
        if trouble in self._tight:  # settling the last dead end first saves redoing unrelated guesses
            cell = trouble
        elif self._tight:
            cell = min(self._tight.values())[2]
        else:
            ranks, pause = [], self.compared + _TOPS_PER_PAUSE
            for cell in self._wanted:
                count = len(self._fitting(cell)[0])
                # A guess with no open cell beside it could stay wrong, unnoticed, for a long time.
                beside = sum(cell + move in self._wanted for _, move in self._moves)
                ranks.append((min(count, 2), -beside, self._distance(cell), count, cell))
                if self.compared > pause or len(ranks) % _CELLS_PER_PAUSE == 0:
                    pause = self.compared + _TOPS_PER_PAUSE
                    yield None
            cell = min(ranks)[-1]
        distinct: dict[object, int] = {}  # of twins, it is enough to try one
        for top in sorted(self._fitting(cell)[0]):
            sides = [following(top, direction) for direction in DIRECTIONS]
            distinct.setdefault(tuple(~s if s in self.settled else self.kinds[s] for s in sides), top)
        return cell, list(distinct.values())[::-1]

    def _distance(self, cell: int) -> int:
        """Guessing near the start keeps the group square. A thin strip would test its guesses too little."""
        row, column = divmod(cell + self._stride // 2, self._stride)
        return max(abs(row), abs(column - self._stride // 2))

    def _fitting(self, cell: int, hurry: bool = False) -> tuple[set[int], int]:
        """The free tops that suit a cell, and how many pieces and known borders hold it.

        In a hurry, a cell held by one piece only gets all of that piece's offer, if it is a large one.
        """
        grid, kinds = self.grid, self.kinds
        offers, flat, toothed = [], [], []
        for direction, move in self._moves:
            beside = cell + move
            if beside in grid:
                side = grid[beside] & ~3 | (grid[beside] + direction + 2) & 3
                offers.append(self._offer(side, direction))
            elif beside in self._void:
                flat.append(direction)
            elif beside in self._wanted:
                toothed.append(direction)
        held, tops = len(offers) + len(flat), offers[0]
        if hurry and held == 1 and len(tops) > _MANY:
            return tops, held
        self.compared += len(tops)
        for offer in offers[1:]:
            tops = tops & offer
        tops = tops - self._used
        for direction in flat:
            tops = {top for top in tops if kinds[top & ~3 | (top + direction) & 3] == FLAT}
        for direction in toothed:
            tops = {top for top in tops if kinds[top & ~3 | (top + direction) & 3] != FLAT}
        return tops, held

    def _offer(self, side: int, direction: int) -> set[int]:
        """The tops that turn a mate of `side` in this direction, looked up in the index."""
        if side in self.settled:
            return {following(self.settled[side], -direction)}
        if (kind := self.kinds[side]) == FLAT:
            return set()
        offer = self._offers.get((kind, direction))
        if offer is None:
            mates = self._mates_of(side).tolist()
            offer = {following(mate, -direction) for mate in mates if mate not in self.settled}
            self._offers[kind, direction] = offer
        return offer

    def _mates_of(self, side: int) -> Ints:
        wanted = self.index.mates[self.kinds[side]]
        return self.index.order[self.index.starts[wanted] : self.index.starts[wanted + 1]]

    def _place(self, cell: int, top: int) -> None:
        first = top & ~3
        self._used.update((first, first + 1, first + 2, first + 3))
        self.grid[cell] = top
        self._wanted.pop(cell, None)
        ranks = [(cell, self._tight.pop(cell, None))]
        for direction, move in self._moves:
            beside = cell + move
            if beside in self.grid:
                continue
            side = first | (top + direction) & 3
            counts = self._void if self.kinds[side] == FLAT else self._wanted
            counts[beside] = counts.get(beside, 0) + 1
            ranks.append((beside, self._tight.get(beside)))
            if side in self.settled:  # so that a settled group goes down in one run
                self._changed.appendleft(beside)
            else:
                self._changed.append(beside)
        self._ranks_before.append(ranks)

    def _lift(self) -> int:
        """Undo the latest `_place`, and return its piece."""
        cell, top = self.grid.popitem()
        first = top & ~3
        self._used.difference_update((first, first + 1, first + 2, first + 3))
        for direction, move in self._moves:
            beside = cell + move
            if beside in self.grid:
                self._wanted[cell] = self._wanted.get(cell, 0) + 1
                continue
            counts = self._void if self.kinds[first | (top + direction) & 3] == FLAT else self._wanted
            counts[beside] -= 1
            if not counts[beside]:
                del counts[beside]
        for changed, rank in self._ranks_before.pop():
            if rank:
                self._tight[changed] = rank
            else:
                self._tight.pop(changed, None)
        return piece_of(top)


def starts(index: Index) -> list[Start]:
    """Where to start, the most promising first. Two straight borders make early guesses far safer.

    The outside of a group has four more corners than notches. So with only four corners in the box it
    is a rectangle, whatever holes it has, and with a few more, most corners still lead to a solution.
    """
    corners = index.corners()
    cornered = [Start(top, True, len(corners) == 4) for top in corners if len(corners) <= _MOST_STARTS]
    return cornered if len(corners) == 4 else cornered + inner_starts(index)


def inner_starts(index: Index) -> list[Start]:
    """Pieces with no flat side, if there are any, and with the fewest rivals for their mates."""
    rivals = np.where(index.kinds == FLAT, len(index.kinds), index.counts[index.mates[index.kinds]])
    rarest = np.argsort(rivals.reshape(-1, 4).sum(axis=1, dtype=np.int64), kind="stable")
    return [Start(side_of(piece, UP)) for piece in rarest[:_MOST_STARTS].tolist()]
