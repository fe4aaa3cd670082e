"""The rule that every group obeys, and the state of a search over joins.

Wherever two pieces touch, their sides are toothed and fit. So nothing lies against a flat side.
"""

import numpy as np

from solver.arrays import Ints
from solver.square import OUTWARD, SPINS, Groups, Join, Layout, direction_of, lay_out, mates_of, piece_of
from solver.teeth.index import FLAT, Index
from solver.work import Pausing

_WORK_PER_PAUSE = 1500  # in pieces tried against a group
_WORK_PER_TRY = 3  # the fixed cost of one try, in the same unit
_MOST_SIDES_TO_RECHECK = 4000  # beyond this, looking over a whole group costs more than it saves


def fit_together(index: Index, joins: Ints) -> tuple[Layout, Ints] | None:
    """The groups that these joins make and all the joins within them, or None if they break the rule."""
    layout = lay_out(index.pieces, joins)
    touching, stacked = layout.contacts()
    first, second = index.kinds[touching.T]
    if len(stacked) or (first == FLAT).any() or (index.mates[first] != second).any():
        return None
    honoured = (mates_of(touching, len(index.kinds))[joins[:, 0]] == joins[:, 1]).all()
    return (layout, touching) if honoured else None


class FittedGroups(Groups):
    """Groups that merge only where they keep the rule. A toothed side with no mate yet is *open*."""

    def __init__(self, index: Index, layout: Layout, joins: Ints) -> None:
        super().__init__(layout)
        mates = mates_of(joins, len(index.kinds))
        owners = layout.groups[piece_of(np.flatnonzero((mates < 0) & (index.kinds != FLAT)))]
        self.mate: list[int] = mates.tolist()  # -1 for a side with none
        self.open_count: list[int] = np.bincount(owners, minlength=len(self.members)).tolist()
        self._kinds: list[int] = index.kinds.tolist()
        self._wants: list[int] = np.where(index.kinds == FLAT, -1, index.mates[index.kinds]).tolist()

    def fit(self, side: int, mate: int) -> list[Join] | None:
        """All the joins that bringing two open sides together would make, or None if anything clashes."""
        if self.mate[side] >= 0 or self.mate[mate] >= 0:
            return None
        stays, moves, turn, shift = self.motion(side, mate)
        if stays == moves:
            return None
        there, spin, joins = self.members[stays], SPINS[turn], []
        kinds, turns = self._kinds, self.turns
        for cell, piece in self.members[moves].items():
            cell = cell * spin + shift
            if cell in there:
                return None
            for own in range(4 * piece, 4 * piece + 4):
                if self.mate[own] >= 0:
                    continue
                direction = own + turns[piece] + turn & 3
                ahead = cell + OUTWARD[direction]
                if ahead in there:
                    met = 4 * there[ahead] + (direction + 2 - turns[there[ahead]] & 3)
                    if self._wants[own] != kinds[met]:
                        return None
                    joins.append((own, met))
                    continue
                # The sides round an empty cell must agree on whether a piece belongs there.
                for onward in (direction - 1, direction, direction - 3):
                    other = there.get(ahead + OUTWARD[onward])
                    if other is not None:
                        met = 4 * other + (onward + 2 - turns[other] & 3)
                        if (kinds[met] == FLAT) != (kinds[own] == FLAT):
                            return None
        return joins

    def join(self, joins: list[Join]) -> int:
        """Make the joins that `fit` returned. Returns the group that moved."""
        stays, moves = self.merge(*joins[0])
        for side, mate in joins:
            self.mate[side], self.mate[mate] = mate, side
        self.open_count[stays] += self.open_count[moves] - 2 * len(joins)
        return moves

    def unjoin(self, joins: list[Join]) -> None:
        """Take back the latest `join`."""
        stays, moves = self.undo()
        for side, mate in joins:
            self.mate[side] = self.mate[mate] = -1
        self.open_count[stays] -= self.open_count[moves] - 2 * len(joins)

    def openings(self, side: int) -> int:
        """The number of open sides in the side's group."""
        return self.open_count[self.group[side >> 2]]

    def open_sides(self) -> list[int]:
        return [side for side, mate in enumerate(self.mate) if mate < 0 and self._kinds[side] != FLAT]

    def locate(self, side: int) -> tuple[complex, complex]:
        """The middle of a side on its group's grid, and the step outward from it."""
        outward = OUTWARD[direction_of(side, self.turns[piece_of(side)])]
        return self.cell[piece_of(side)] + outward / 2, outward

    def joins(self) -> Ints:
        mates = np.array(self.mate)
        first = np.flatnonzero(mates > np.arange(len(mates)))
        return np.stack([first, mates[first]], axis=1)


class Domains:
    """The candidates left for each open side, kept in step with the groups by forward checking."""

    def __init__(self, groups: FittedGroups, pairs: Ints, smallest: int) -> None:
        """`pairs` holds both directions. No group may close with fewer than `smallest` pieces."""
        self.groups, self._smallest = groups, smallest
        self.candidates: dict[int, list[int]] = {side: [] for side in groups.open_sides()}
        for side, mate in pairs.tolist():
            if side in self.candidates and mate in self.candidates:
                self.candidates[side].append(mate)
        self.trail: list[Join | list[Join]] = []  # for `rewind`: a pair ruled out, or the joins of a merge
        self.unchecked: list[int] = []  # sides whose candidates may no longer fit
        self.last_mate: dict[int, int] = {}  # kept through a rewind
        self.merges = self.work = 0

    def propagate(self) -> Pausing[int | None]:
        """Drop candidates that clash and make the joins that are forced. Returns a side left with none."""
        while self.unchecked:
            side = self.unchecked.pop()
            if self.groups.mate[side] >= 0:
                continue
            candidates = self.candidates[side]
            for mate in [mate for mate in candidates if not self.fit(side, mate)]:
                self.rule_out(side, mate)
            if not candidates or (len(candidates) == 1 and not self.join(side, candidates[0])):
                return side
            if self.pause_is_due():
                yield
        return None

    def fit(self, side: int, mate: int) -> list[Join] | None:
        """`FittedGroups.fit`, if every join that it makes is still a candidate."""
        groups = self.groups
        sizes = groups.size(side), groups.size(mate)
        self.work += _WORK_PER_TRY + min(sizes)
        joins = groups.fit(side, mate)
        if not joins or any(second not in self.candidates[first] for first, second in joins):
            return None
        closes = groups.openings(side) + groups.openings(mate) == 2 * len(joins)
        return None if closes and sum(sizes) < self._smallest else joins

    def join(self, side: int, mate: int) -> bool:
        """Make the join if it fits, and rule out the rivals of every side that it closes."""
        joins, groups = self.fit(side, mate), self.groups
        if joins is None:
            return False
        for piece in groups.members[groups.join(joins)].values():
            self.unchecked += [own for own in range(4 * piece, 4 * piece + 4) if own in self.candidates]
        if len(joins) > 1 and len(self.candidates) < _MOST_SIDES_TO_RECHECK:  # a closed ring walls sides in
            group = groups.group_of(side)
            self.unchecked += [own for own in self.candidates if groups.group[own >> 2] == group]
        self.trail.append(joins)
        self.merges += 1
        for join in joins:
            for own, met in (join, join[::-1]):
                self.last_mate[own] = met
                for rival in [rival for rival in self.candidates[own] if rival != met]:
                    self.rule_out(own, rival)
        return True

    def rule_out(self, side: int, mate: int) -> None:
        self.candidates[side].remove(mate)
        self.candidates[mate].remove(side)
        self.trail.append((side, mate))
        self.unchecked += (side, mate)

    def rewind(self, length: int) -> None:
        """Go back to when the trail was this long."""
        self.unchecked.clear()
        while len(self.trail) > length:
            change = self.trail.pop()
            if isinstance(change, list):
                self.groups.unjoin(change)
                self.merges -= 1
            else:
                self.candidates[change[0]].append(change[1])
                self.candidates[change[1]].append(change[0])

    def pause_is_due(self) -> bool:
        if due := self.work >= _WORK_PER_PAUSE:
            self.work = 0
        return due
