"""Find groups that close a ring round a hole. Chance seldom does that, so their joins are good guesses."""

import math
import random

import numpy as np

from solver.arrays import Buckets, Ints, expand_ranges
from solver.square import Join
from solver.teeth.search.groups import Domains
from solver.work import Pausing

Ring = tuple[Join, ...]

_USUAL_CHAINS, _MOST_CHAINS = 10_000, 50_000  # followed in one look: the second while no ring is found
_CHAINS_PER_STEP = 200  # what a step costs however few chains it has
_CHAINS_PER_WORK = 10  # so many cost as much as trying one piece
_SHUNNED_SHARE = 0.06  # of the sides: enough to break a false ring within a few restarts


class Rings:
    """The rings that are worth closing next."""

    def __init__(self, domains: Domains) -> None:
        self._domains, self._mates = domains, domains.groups.mate
        self._waiting: list[Ring] = []  # the likeliest is last
        self._shunned: set[int] = set()
        self._reach = 1  # multiplies the chains followed
        self._random = random.Random(0).random

    def vary(self, attempt: int) -> None:
        """One false ring can spoil every attempt, so each restart does without those through some sides."""
        self._waiting = []
        self._shunned = {side for side in self._domains.candidates if self._random() < _SHUNNED_SHARE}
        self._reach = 4 if attempt % 3 == 2 else 1  # now and then, as the true ring may be a long one

    def next_join(self) -> Join | None:
        return next(join for join in self._waiting[-1] if self._mates[join[0]] < 0) if self._waiting else None

    def update(self, look: bool) -> Pausing[bool]:
        """Drop spent rings and, with none left, `look` for more. False if one is needed and there is none."""
        while self._waiting and (
            all(self._mates[side] >= 0 for side, _ in self._waiting[-1])
            or not self._closes(self._waiting[-1])
        ):
            self._waiting.pop()
            if self._domains.pause_is_due():
                yield
        return bool(self._waiting) or not look or (yield from self._look())

    def _look(self) -> Pausing[bool]:
        domains, chains = self._domains, _Chains(self._domains)
        if not chains.needed:
            return True
        rings: list[Ring] = []
        shunned: list[Ring] = []
        followed = -2 * len(domains.candidates)  # a large puzzle gets its first steps free
        while chains and followed + len(chains) < self._reach * (_USUAL_CHAINS if rings else _MOST_CHAINS):
            followed += len(chains) + _CHAINS_PER_STEP
            domains.work += len(chains) // _CHAINS_PER_WORK
            for ring in chains.lengthen():
                if self._closes(ring):
                    welcome = self._shunned.isdisjoint(side for join in ring for side in join)
                    (rings if welcome else shunned).append(ring)
                if domains.pause_is_due():
                    yield
            if domains.pause_is_due():
                yield
        if not rings and not chains:
            self._waiting = shunned
            return bool(shunned)
        # Closing only the likeliest two fifths shortens the other true rings, and rules out many false ones.
        self._waiting = sorted(rings, key=self._rivals, reverse=True)[len(rings) * 3 // 5 :]
        return True

    def _rivals(self, ring: Ring) -> float:
        blur = self._random() * self._random() if self._shunned else 1  # so that restarts differ
        return blur * math.prod(len(self._domains.candidates[side]) for join in ring for side in join)

    def _closes(self, ring: Ring) -> bool:
        groups, made = self._domains.groups, []
        for side, mate in ring:
            if joins := self._domains.fit(side, mate):
                groups.join(joins)
                made.append(joins)
        closed = all(self._mates[side] == mate for side, mate in ring)
        for joins in reversed(made):
            groups.unjoin(joins)
        return closed


class _Chains:
    """Chains of smaller groups set out from every group, breadth first. One that comes home again is a ring.

    Only the ends of a chain are followed, so the groups in a ring may overlap.
    """

    def __init__(self, domains: Domains) -> None:
        groups = domains.groups
        sides = [side for side in domains.candidates if groups.mate[side] < 0]
        sides.sort(key=lambda side: (groups.size(side), groups.group_of(side)))
        number = {side: place for place, side in enumerate(sides)}  # arrays hold these numbers
        self._sides = np.array(sides)
        self._middles, self._outward = np.array([groups.locate(side) for side in sides], np.complex64).T
        mates = np.array([number[mate] for side in sides for mate in domains.candidates[side]], np.intp)
        seekers = np.repeat(np.arange(len(sides)), [len(domains.candidates[side]) for side in sides])
        self._candidates = Buckets(mates, seekers, len(sides))
        labels = np.array([groups.group_of(side) for side in sides])
        self._groups = np.cumsum(np.diff(labels, prepend=labels[0]) != 0)  # numbered by size
        self._exits = Buckets(np.arange(len(sides)), self._groups)
        # Whether there are more open sides than a tree of these groups could use.
        self.needed = len(sides) // 2 >= len(self._exits.counts)

        self._ends: Ints = np.flatnonzero(self._exits.counts[self._groups] > 1)
        self._homes = self._groups[self._ends]
        self._at, self._facing = self._middles[self._ends], self._outward[self._ends]
        self._links: list[tuple[Ints, Ints, Ints]] = []  # each chain's shorter chain, and its last join

    def __len__(self) -> int:
        return len(self._ends)

    def lengthen(self) -> list[Ring]:
        """Add a group to each chain in every way, and return the chains that come home instead."""
        chains, mates = self._candidates.look_up(self._ends)
        groups, homes = self._groups[mates], self._homes[chains]
        back = np.flatnonzero(groups == homes)
        back = back[self._at[chains[back]] == self._middles[mates[back]]]
        rings = self._rings(chains[back], mates[back])

        onward = np.flatnonzero((groups < homes) & (self._exits.counts[groups] > 1))
        chains, mates, groups = chains[onward], mates[onward], groups[onward]
        earlier, new = chains, np.ones(len(chains), np.bool_)
        for shorter, _, entered in reversed(self._links):
            new &= self._groups[entered[earlier]] != groups
            earlier = shorter[earlier]
        owners, exits = expand_ranges(self._exits.starts[groups], (self._exits.counts[groups] - 1) * new)
        chains, mates = chains[owners], mates[owners]
        exits += exits >= mates
        spins = -self._facing[chains] * self._outward[mates].conj()
        self._links.append((chains, self._ends[chains], mates))
        self._at = self._at[chains] + spins * (self._middles[exits] - self._middles[mates])
        self._ends, self._homes, self._facing = exits, self._homes[chains], spins * self._outward[exits]
        return rings

    def _rings(self, chains: Ints, mates: Ints) -> list[Ring]:
        joins = [(self._ends[chains], mates)]
        for shorter, left, entered in reversed(self._links):
            joins.append((left[chains], entered[chains]))
            chains = shorter[chains]
        numbers = np.array(joins[::-1]).transpose(2, 0, 1)
        numbers = numbers[numbers[:, 0, 0] < numbers[:, -1, 1]]  # each ring is found in both directions
        return [tuple(map(tuple, ring)) for ring in self._sides[numbers].tolist()]
