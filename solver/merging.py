"""Backtracking search over joins, for when most are forced and each open side has few mates left.

Unlike growth from one seed, it sees at once when a loose group has nowhere left to go.
"""

import math
import random
from collections.abc import Generator, Iterator
from itertools import count

from solver.arrays import Ints
from solver.assembly import Assembly, Join
from solver.rings import Chains, Ring

_USUAL_CHAINS = 10_000  # followed in a look for rings, or up to the next figure while none is found
_MOST_CHAINS = 50_000
_SHUNNED_SHARE = 0.06
_MOST_SIDES_TO_RECHECK = 4000
_WORK_PER_PAUSE = 1500  # pieces tried against a group


class Merging:
    """Closes every open side of an assembly, using only the given pairs (in both directions)."""

    def __init__(self, assembly: Assembly, pairs: Ints, smallest: int) -> None:
        """No group may close with fewer than `smallest` pieces."""
        self.assembly, self.smallest = assembly, smallest
        self.best = assembly.joins()
        self._options: dict[int, list[int]] = {side: [] for side in assembly.open_sides()}
        for side, mate in pairs.tolist():
            if side in self._options and mate in self._options:
                self._options[side].append(mate)
        self._failures = dict.fromkeys(self._options, 0)
        self._last_mate: dict[int, int] = {}
        self._trail: list[Join | None] = []  # a pair ruled out, or None for a merge
        self._changed: list[int] = []
        self._shunned: set[int] = set()
        self._reach = 1  # multiplies the chains followed
        self._random = random.Random(0).random
        self._work = self._merged = self._most_merged = 0

    def solutions(self) -> Iterator[Ints | None]:
        """Each solution's joins, once, with None for a pause."""
        settled = -1
        for attempt in count():
            while settled < len(self._trail):  # what is ruled out before any guess stays out
                settled = len(self._trail)
                self._changed = list(self._options)
                if (yield from self._propagate()) is not None:
                    return
            # Starting again puts the sides that failed most at the top of the search tree. One false
            # ring can spoil every attempt, so each new one does without the rings through some sides.
            if attempt:
                self._reach = 4 if attempt % 3 == 2 else 1  # the true ring may be a long one
                self._shunned = {side for side in self._options if self._random() < _SHUNNED_SHARE}
            if (yield from self._search(12 * 1.1**attempt)):
                return

    def _search(self, patience: float) -> Generator[Ints | None, None, bool]:
        """Returns whether the whole tree was searched before `patience` dead ends were met."""
        mates = self.assembly.mate
        order = sorted((side for side in self._options if mates[side] < 0), key=self._urgency)
        guesses: list[tuple[int, int, int, Join]] = []  # trail length, `place`, `rest` and the join
        rings: list[Ring] | None = []
        place = 0  # the sides before this one in `order` are joined
        rest = 0  # guesses to make before looking for rings again
        trouble = None
        while True:
            failed = yield from self._propagate()
            while place < len(order) and mates[order[place]] >= 0:
                place += 1
            if failed is not None:
                trouble = failed
                self._failures[failed] += 1
            elif place == len(order):
                patience = math.inf  # starting again would find this solution twice
                yield self.assembly.joins()
            elif (rings := (yield from self._rings(rings or [], refill=not rest))) is not None:
                if rings:
                    guess = next((side, mate) for side, mate in rings[-1] if mates[side] < 0)
                else:
                    guess = self._guess(order[place] if trouble is None or mates[trouble] >= 0 else trouble)
                    rest = rest - 1 if rest else 1 + len(order) // 32
                guesses.append((len(self._trail), place, rest, guess))
                if self._join(*guess):
                    continue
            if self._merged > self._most_merged * 1.05:
                self._most_merged, self.best = self._merged, self.assembly.joins()
            if not guesses:
                return True
            patience -= 1
            if patience < 0:
                self._rewind(guesses[0][0])
                return False
            length, place, rest, guess = guesses.pop()
            self._rewind(length)
            self._rule_out(*guess)

    def _urgency(self, side: int) -> tuple[int, bool, int]:
        """After the sides that failed most come those of large groups, and last the loose ends."""
        return -self._failures[side], self.assembly.openings(side) == 1, -self.assembly.size(side)

    def _guess(self, side: int) -> Join:
        def promise(mate: int) -> tuple[int, bool, int]:
            return (
                len(self._fit(side, mate) or ()),
                self._last_mate.get(side) == mate,
                self.assembly.size(mate),
            )

        return side, max(self._options[side], key=promise)

    def _rings(self, rings: list[Ring], refill: bool) -> Generator[None, None, list[Ring] | None]:
        """The rings still to try, the last of which is open and can close. None means a dead end."""
        while rings and (
            all(self.assembly.mate[side] >= 0 for side, _ in rings[-1]) or not self._closes(rings[-1])
        ):
            rings.pop()
            if self._tired():
                yield None
        return rings if rings or not refill else (yield from self._new_rings())

    def _new_rings(self) -> Generator[None, None, list[Ring] | None]:
        chains = Chains(self.assembly, self._options)
        if not chains.needed:
            return []
        rings: list[Ring] = []
        shunned: list[Ring] = []
        followed = -2 * len(self._options)
        while chains and followed + len(chains) < self._reach * (_USUAL_CHAINS if rings else _MOST_CHAINS):
            followed += len(chains) + 200  # a step has a cost, however few the chains
            self._work += len(chains) // 10
            for ring in chains.lengthen():
                if self._closes(ring):
                    welcome = self._shunned.isdisjoint(side for join in ring for side in join)
                    (rings if welcome else shunned).append(ring)
                if self._tired():
                    yield None
            if self._tired():
                yield None
        if not rings and not chains:
            return shunned or None
        # Closing only the likelier rings shortens the other true ones, and rules out many false ones.
        return sorted(rings, key=self._rivals, reverse=True)[len(rings) * 3 // 5 :]

    def _rivals(self, ring: Ring) -> float:
        blur = self._random() * self._random() if self._shunned else 1
        return blur * math.prod(len(self._options[side]) for join in ring for side in join)

    def _closes(self, ring: Ring) -> bool:
        merged = 0
        for side, mate in ring:
            if joins := self._fit(side, mate):
                self.assembly.merge(joins)
                merged += 1
        closed = all(self.assembly.mate[side] == mate for side, mate in ring)
        for _ in range(merged):
            self.assembly.undo()
        return closed

    def _propagate(self) -> Generator[None, None, int | None]:
        """Drop the mates that clash and make the joins that are forced. Returns a side left with none."""
        while self._changed:
            side = self._changed.pop()
            if self.assembly.mate[side] >= 0:
                continue
            options = self._options[side]
            for mate in [mate for mate in options if not self._fit(side, mate)]:
                self._rule_out(side, mate)
            if not options or (len(options) == 1 and not self._join(side, options[0])):
                return side
            if self._tired():
                yield None
        return None

    def _tired(self) -> bool:
        if self._work < _WORK_PER_PAUSE:
            return False
        self._work = 0
        return True

    def _fit(self, side: int, mate: int) -> list[Join] | None:
        assembly = self.assembly
        self._work += 3 + min(assembly.size(side), assembly.size(mate))
        joins = assembly.fit(side, mate)
        if not joins or any(second not in self._options[first] for first, second in joins):
            return None
        closes = assembly.openings(side) + assembly.openings(mate) == 2 * len(joins)
        return None if closes and assembly.size(side) + assembly.size(mate) < self.smallest else joins

    def _join(self, side: int, mate: int) -> bool:
        joins = self._fit(side, mate)
        if joins is None:
            return False
        for piece in self.assembly.merge(joins):
            self._changed += [own for own in range(4 * piece, 4 * piece + 4) if own in self._options]
        if len(joins) > 1 and len(self._options) < _MOST_SIDES_TO_RECHECK:  # a closed ring walls sides in
            group = self.assembly.group
            self._changed += [own for own in self._options if group[own >> 2] == group[side >> 2]]
        self._trail.append(None)
        self._merged += 1
        for join in joins:
            for own, met in (join, join[::-1]):
                self._last_mate[own] = met
                for rival in [rival for rival in self._options[own] if rival != met]:
                    self._rule_out(own, rival)
        return True

    def _rule_out(self, side: int, mate: int) -> None:
        self._options[side].remove(mate)
        self._options[mate].remove(side)
        self._trail.append((side, mate))
        self._changed += (side, mate)

    def _rewind(self, length: int) -> None:
        self._changed.clear()
        while len(self._trail) > length:
            pair = self._trail.pop()
            if pair is None:
                self.assembly.undo()
                self._merged -= 1
            else:
                self._options[pair[0]].append(pair[1])
                self._options[pair[1]].append(pair[0])
