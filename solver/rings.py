"""Find groups that close a ring round a hole. Chance seldom does that, so their joins are good guesses."""

from collections.abc import Mapping

import numpy as np

from solver.arrays import Ints
from solver.assembly import Assembly, Join
from solver.index import spread

Ring = tuple[Join, ...]


class Chains:
    """Chains of smaller groups set out from every group. One that comes home again is a ring.

    Only the ends of a chain are followed, so the groups in a ring may overlap.
    """

    def __init__(self, assembly: Assembly, options: Mapping[int, list[int]]) -> None:
        sides = [side for side in options if assembly.mate[side] < 0]
        sides.sort(key=lambda side: (assembly.size(side), assembly.group[side >> 2]))
        number = {side: place for place, side in enumerate(sides)}  # arrays hold these numbers
        self._sides = np.array(sides)
        self._middles, self._outward = np.array([assembly.seam(side) for side in sides], np.complex64).T
        self._mates = np.array([number[mate] for side in sides for mate in options[side]], np.intp)
        self._mate_counts = np.array([len(options[side]) for side in sides])
        self._mate_starts = np.cumsum(self._mate_counts) - self._mate_counts
        labels = np.array([assembly.group[side >> 2] for side in sides])
        self._groups = np.cumsum(np.diff(labels, prepend=labels[0]) != 0)  # numbered by size
        self._exit_counts = np.bincount(self._groups)
        self._exit_starts = np.cumsum(self._exit_counts) - self._exit_counts
        # Whether there are more open sides than a tree of these groups could use.
        self.needed = len(sides) // 2 >= len(self._exit_counts)

        self._ends: Ints = np.flatnonzero(self._exit_counts[self._groups] > 1)
        self._homes = self._groups[self._ends]
        self._at, self._facing = self._middles[self._ends], self._outward[self._ends]
        self._links: list[tuple[Ints, Ints, Ints]] = []  # each chain's shorter chain, and its last join

    def __len__(self) -> int:
        return len(self._ends)

    def lengthen(self) -> list[Ring]:
        """Add a group to each chain in every way, and return the chains that come home instead."""
        chains, places = spread(self._mate_starts[self._ends], self._mate_counts[self._ends])
        mates = self._mates[places]
        groups, homes = self._groups[mates], self._homes[chains]
        back = np.flatnonzero(groups == homes)
        back = back[self._at[chains[back]] == self._middles[mates[back]]]
        rings = self._rings(chains[back], mates[back])

        onward = np.flatnonzero((groups < homes) & (self._exit_counts[groups] > 1))
        chains, mates, groups = chains[onward], mates[onward], groups[onward]
        earlier, new = chains, np.ones(len(chains), np.bool_)
        for shorter, _, entered in reversed(self._links):
            new &= self._groups[entered[earlier]] != groups
            earlier = shorter[earlier]
        owners, exits = spread(self._exit_starts[groups], (self._exit_counts[groups] - 1) * new)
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
