"""Backtracking search over joins, for when most are forced and each open side has few mates left.

Unlike growth from one seed, it sees at once when a loose group has nowhere left to go.
"""

from collections.abc import Generator, Iterator
from itertools import count

from solver.arrays import Ints
from solver.assembly import Assembly

_WORK_PER_PAUSE = 1500  # pieces moved or tried


class Merging:
    """Closes every open side of an assembly, using only the given pairs (in both directions)."""

    def __init__(self, assembly: Assembly, pairs: Ints, smallest: int) -> None:
        """No group may close with fewer than `smallest` pieces."""
        self.assembly, self.smallest = assembly, smallest
        self.best = assembly.joins()
        self._options: dict[int, list[int]] = {}
        for side, mate in pairs.tolist():
            if assembly.mate[side] < 0 and assembly.mate[mate] < 0:
                self._options.setdefault(side, []).append(mate)
        self._failures = dict.fromkeys(self._options, 0)
        self._last_mate: dict[int, int] = {}
        self._trail: list[tuple[int, int] | None] = []  # a pair ruled out, or None for a merge
        self._changed: list[int] = []
        self._work = self._merged = self._most_merged = 0

    def solutions(self) -> Iterator[Ints | None]:
        """Each solution's joins, once, with None for a pause."""
        stranded = sum(self.assembly.open_count[group] for group in set(self.assembly.group))
        if stranded > len(self._options):
            return
        settled = -1
        while settled < len(self._trail):  # what is ruled out before any guess stays out
            settled = len(self._trail)
            self._changed = list(self._options)
            if (yield from self._propagate()) is not None:
                return
        for attempt in count(1):
            # Starting again puts the sides that failed most at the top of the search tree.
            if (yield from self._search(patience=int(10 * 1.1**attempt))):
                return
            self._rewind(settled)

    def _search(self, patience: float) -> Generator[Ints | None, None, bool]:
        """Returns whether the whole tree was searched before `patience` dead ends were met."""
        options, mates = self._options, self.assembly.mate
        order = sorted(options, key=lambda side: (-self._failures[side], len(options[side])))
        guesses: list[tuple[int, int, int, int]] = []  # trail length, place in `order`, side, mate
        place, trouble = 0, None
        while True:
            failed = yield from self._propagate()
            if failed is None:
                while place < len(order) and mates[order[place]] >= 0:
                    place += 1
                if place < len(order):
                    side = trouble if trouble is not None and mates[trouble] < 0 else order[place]
                    last = self._last_mate.get(side, -1)
                    mate = last if last in options[side] else options[side][0]
                    guesses.append((len(self._trail), place, side, mate))
                    if not self._join(side, mate):
                        guesses.pop()
                        self._rule_out(side, mate)
                    continue
                patience = float("inf")  # starting again would find this solution twice
                yield self.assembly.joins()
            else:
                trouble = failed
                self._failures[failed] += 1
                if self._merged > self._most_merged * 1.05:
                    self._most_merged, self.best = self._merged, self.assembly.joins()
            patience -= 1
            if not guesses or patience < 0:
                return not guesses
            length, place, side, mate = guesses.pop()
            self._rewind(length)
            self._rule_out(side, mate)

    def _propagate(self) -> Generator[None, None, int | None]:
        """Drop the mates that clash and make the joins that are forced. Returns a side left with none."""
        while self._changed:
            side = self._changed.pop()
            if self.assembly.mate[side] >= 0:
                continue
            options = self._options[side]
            for mate in list(options):
                self._work += 2 + min(self.assembly.size(side), self.assembly.size(mate))
                if self.assembly.fit(side, mate) is None:
                    self._rule_out(side, mate)
            if not options or (len(options) == 1 and not self._join(side, options[0])):
                return side
            if self._work > _WORK_PER_PAUSE:
                self._work = 0
                yield None
        return None

    def _join(self, side: int, mate: int) -> bool:
        assembly = self.assembly
        joins = assembly.fit(side, mate)
        if joins is None or any(second not in self._options[first] for first, second in joins):
            return False
        moved = assembly.members[assembly.group[joins[0][0] >> 2]].values()
        pieces = list(moved)
        group = assembly.merge(joins)
        if not assembly.open_count[group] and len(assembly.members[group]) < self.smallest:
            assembly.undo()
            return False
        self._trail.append(None)
        self._merged += 1
        self._changed += [
            own for piece in pieces for own in range(4 * piece, 4 * piece + 4) if own in self._options
        ]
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
