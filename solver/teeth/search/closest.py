"""Backtracking among inexact fits: decide the surest cell next, and try its closest fit first.

A cell beside the placed pieces takes a loose group, known by the *top* of the piece that lands in the cell,
or else stays empty. With no joins to start from, every group is one piece and the search is complete.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.square import OUTWARD, SPINS, Groups, Join, Layout, following, mates_of, opposite, piece_of
from solver.teeth.seams import BORDER, MATE_LOST, NATS, NO_FIT, Seams
from solver.work import Pausing

_EMPTY = -1  # in place of a top
_FORCED = 1e9  # a rank above any log odds
_TIE_BREAK = 0.01  # log odds for each known side: a piece that would fit anywhere can wait
_WORK_PER_PAUSE, _WORK_PER_CALL = 100_000, 2500  # in sides compared


class _Move(NamedTuple):
    group: int  # or _EMPTY
    cells: list[complex]
    beside: list[complex]  # the cells that it added a neighbour to
    joins: list[Join]
    cost: int  # of all moves so far


class Closest:
    """The *cost* of a layout counts the teeth that differ and then the sides taken for flat that are not."""

    def __init__(self, seams: Seams, layout: Layout, joins: Ints) -> None:
        self._seams, self._joins, self._groups = seams, joins, Groups(layout)
        self._open = np.flatnonzero(mates_of(joins, seams.sides) < 0)
        self._group_of: Ints = np.repeat(layout.groups, 4)  # by side
        self._open_of: list[list[int]] = [[] for _ in self._groups.members]
        for side in self._open.tolist():
            self._open_of[self._groups.group[side >> 2]].append(side)
        self._flat: list[bool] = [*seams.flat.tolist(), True]  # the last is the BORDER
        self._fussy = _TIE_BREAK * (~seams.blank).reshape(-1, 4).sum(axis=1)
        self._loose = np.ones(len(self._open_of), np.bool_)
        self.groups = self._left = len(self._open_of)
        self._moves: list[_Move] = []
        self._taken: set[complex] = set()
        self._around: dict[complex, list[tuple[int, int]]] = defaultdict(list)  # direction, side met there
        self._offers: dict[complex, tuple[int, Ints, Ints]] = {}  # neighbours seen, tops, their evidence
        self._ranks: dict[complex, float] = {}
        self._quiet: dict[complex, None] = {}  # cells that only flat sides face
        self._stale: set[complex] = set()
        self._watching: dict[int, set[complex]] = defaultdict(set)  # group -> cells whose rank rests on it
        self._per_tooth = seams.sides + 1  # more than all the sides taken for flat can cost
        self._first_cost = int(seams.compare(*joins.T)[0].sum()) * self._per_tooth
        self._work = 0
        self.ceiling = math.inf  # only solutions that cost less are wanted
        self.steps = 0  # moves tried
        self.trouble = 0  # a piece beside the first dead end

    @property
    def cost(self) -> int:
        return self._moves[-1].cost if self._moves else self._first_cost

    def joins(self) -> Ints:
        made = np.array([join for move in self._moves for join in move.joins], np.intp).reshape(-1, 2)
        return np.concatenate([self._joins, made])

    def solutions(self, first: int, several: bool = False) -> Iterator[Ints | None]:
        """Every way to close one puzzle round piece `first`, or else `several`. None is a pause."""
        guesses: list[tuple[int, complex, int]] = []  # moves before it, cell, options tried
        conflict = None  # a cell that nothing fitted: trying it first finds the guess that was to blame
        alive = self._start(first)
        while True:
            tried = 0
            cell = (yield from self._surest(certain_first=True)) if alive else None
            if alive and conflict in self._ranks and cell not in self._stale:
                cell = conflict
            if cell is None and alive and self._left:
                cell = next(iter(self._quiet), None)  # perhaps a side there has worn flat
                if cell is None and several:
                    self._start(self.largest_loose())
                    continue
            if cell is None:
                if alive and not self._left:
                    yield self.joins()
                if not guesses:
                    return
                depth, cell, tried = guesses.pop()
                while len(self._moves) > depth:
                    self._undo()
                    yield from self._pause()
            tops, odds = self._options(cell)
            if not len(tops) and not self.trouble:
                self.trouble = piece_of(max(side for _, side in self._around[cell]))
            depth, alive, fresh = len(self._moves), False, not tried
            for top in tops[np.argsort(-odds, kind="stable")[tried:]].tolist():
                tried, self.steps = tried + 1, self.steps + 1
                alive = self._move(cell, top)
                yield from self._pause()
                if alive:
                    break
            if alive and cell == conflict:
                conflict = None
            elif fresh and not alive and conflict is None:
                conflict = cell
            if tried < len(tops):
                guesses.append((depth, cell, tried))

    def greedy(self, least_odds: float) -> Pausing[Ints]:
        """Grow each group in turn by the moves with such odds, taking none back, and return the joins."""
        least = math.log(least_odds)
        while self._left:
            self._ranks.clear()
            self._offers.clear()
            self._watching.clear()
            self._start(self.largest_loose())
            while (cell := (yield from self._surest(False))) is not None and self._ranks.pop(cell) > least:
                tops, odds = self._options(cell)
                if len(tops):
                    self._move(cell, int(tops[odds.argmax()]))
            yield from self._pause()
        return self.joins()

    def largest_loose(self) -> int:
        """A piece of the largest loose group."""
        return next(iter(self._groups.members[int(self._loose.argmax())].values()))

    def _start(self, piece: int) -> bool:
        """Put a group down out of reach of all the others."""
        return self._move(complex(2 * (self._seams.pieces + 2) * self._left), 4 * piece)

    def _surest(self, certain_first: bool) -> Pausing[complex | None]:
        """The cell whose best option has the best odds, or with `certain_first` one that leaves no choice."""
        while self._stale:
            cell = self._stale.pop()
            self._ranks.pop(cell, None)
            self._quiet.pop(cell, None)
            sides = [side for _, side in self._around[cell] if side != BORDER]
            if cell in self._taken or not sides:
                continue
            if all(self._flat[side] for side in sides):
                if self._seams.tolerance:
                    self._quiet[cell] = None
                continue
            tops, odds = self._options(cell)
            if not len(tops):
                if certain_first:
                    self._stale.add(cell)
                    return cell
                continue
            best = odds.argmax()
            lead, odds[best] = odds[best], math.log(MATE_LOST)
            rival = odds.argmax()
            rank = float(lead - odds[rival] - math.log(np.exp(odds - odds[rival]).sum()))
            self._ranks[cell] = rank + _FORCED * (certain_first and len(tops) == 1)
            for top in (tops[best], tops[rival]):
                self._watching[self._groups.group[top >> 2]].add(cell)
            yield from self._pause()
        return max(self._ranks, key=self._ranks.__getitem__, default=None)

    def _options(self, cell: complex) -> tuple[Ints, Floats]:
        """The tops that fit the cell's neighbours, perhaps with _EMPTY, and the log odds of each."""
        seams, around = self._seams, self._around[cell]
        seen, tops, evidence = self._offers.get(cell) or (0, following(self._open, -around[0][0]), None)
        for direction, side in around[seen:]:
            more = seams.evidence(np.array(side), following(tops, direction))
            self._work += len(tops) + _WORK_PER_CALL
            fits = more != NO_FIT
            tops, evidence = tops[fits], (more if evidence is None else evidence + more)[fits]
        assert evidence is not None
        self._offers[cell] = len(around), tops, evidence
        self._work += len(tops) + _WORK_PER_CALL
        loose = self._loose[self._group_of[tops]]
        tops, odds = tops[loose], NATS * evidence[loose] - math.log(4 * self._left + 1)
        odds += self._fussy[piece_of(tops)]
        empty = sum(seams.border_odds[side] for _, side in around if side != BORDER)
        return (tops, odds) if empty == -math.inf else (np.append(tops, _EMPTY), np.append(odds, empty))

    def _move(self, cell: complex, top: int) -> bool:
        """Fill the cell or leave it empty, unless that breaks the rule or reaches the ceiling."""
        groups, group = self._groups, _EMPTY
        if top == _EMPTY:
            cells = [cell]
            met = [(BORDER, side) for _, side in self._around[cell] if side != BORDER]
            shown = [(cell, direction, BORDER) for direction in range(4)]
        else:
            group, turn = groups.group[top >> 2], -top - groups.turns[top >> 2] & 3
            spin = SPINS[turn]
            shift = cell - groups.cell[top >> 2] * spin
            cells = [own * spin + shift for own in groups.members[group]]
            self._work += _WORK_PER_CALL + 20 * len(cells)
            if not self._taken.isdisjoint(cells):
                return False
            met = [
                (side, 4 * piece + (direction - groups.turns[piece] - turn & 3))
                for own, piece in zip(cells, groups.members[group].values(), strict=True)
                for direction, side in self._around.get(own, ())
            ]
            shown = [
                (groups.cell[side >> 2] * spin + shift, side + groups.turns[side >> 2] + turn & 3, side)
                for side in self._open_of[group]
            ]
        differing, evidence = self._seams.compare(*np.array(met, np.intp).reshape(-1, 2).T)
        doubtful = sum(side == BORDER and not self._flat[own] for side, own in met)
        cost = self.cost + int(differing.sum()) * self._per_tooth + doubtful
        if cost >= self.ceiling or NO_FIT in evidence:
            return False
        self._taken.update(cells)
        beside = []
        for own, direction, side in shown:
            if (ahead := own + OUTWARD[direction]) not in self._taken:
                self._around[ahead].append((opposite(direction), side))
                beside.append(ahead)
        self._moves.append(_Move(group, cells, beside, [join for join in met if join[0] != BORDER], cost))
        self._changed(self._moves[-1], loose=False)
        return True

    def _undo(self) -> None:
        move = self._moves.pop()
        self._taken.difference_update(move.cells)
        for cell in move.beside:
            self._around[cell].pop()
            self._offers.pop(cell, None)
        self._changed(move, loose=True)
        self._work += _WORK_PER_CALL // 10

    def _changed(self, move: _Move, loose: bool) -> None:
        decided = [cell for cell in move.cells if cell in self._around]
        self._stale.update(decided, move.beside, self._watching.pop(move.group, ()))
        for cell in decided:
            self._offers.pop(cell, None)
        if move.group != _EMPTY:
            self._loose[move.group] = loose
            self._left += 1 if loose else -1

    def _pause(self) -> Pausing[None]:
        if self._work >= _WORK_PER_PAUSE:
            self._work = 0
            yield
