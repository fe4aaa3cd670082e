"""Backtracking over joins, with restarts, for when most are forced and each open side has few candidates.

Unlike growth from one piece, it sees at once when a loose group has nowhere left to go.
"""

import math
from collections import Counter
from collections.abc import Generator, Iterator
from itertools import count
from typing import NamedTuple

from solver.arrays import Ints
from solver.square import Join
from solver.teeth.search.groups import Domains
from solver.teeth.search.rings import Rings

_FIRST_PATIENCE, _PATIENCE_GROWTH = 12, 1.1  # dead ends before a restart; it grows, so the search is complete
_SIDES_PER_PLAIN_GUESS = 32  # looking for rings is slow: having found none, guess this share without
_WORTH_KEEPING = 1.05  # times the merges of the best so far; listing joins is slow


class _Guess(NamedTuple):
    """A join, and the state to go back to if it fails."""

    join: Join
    trail: int
    joined: int
    plain_guesses: int


class Merging:
    """Closes every open side."""

    def __init__(self, domains: Domains) -> None:
        self._domains, self._groups, self._rings = domains, domains.groups, Rings(domains)
        self._failures: Counter[int] = Counter()  # how often each side was left with no candidate
        self._best, self._best_merges = self._groups.joins(), 0

    def best(self) -> Ints:
        return self._best

    def solutions(self) -> Iterator[Ints | None]:
        """Each solution's joins, once, with None for a pause."""
        domains, checked = self._domains, -1
        for attempt in count():
            while checked < len(domains.trail):  # what is ruled out before any guess stays out
                checked, domains.unchecked = len(domains.trail), list(domains.candidates)
                if (yield from domains.propagate()) is not None:
                    return
            if attempt:
                self._rings.vary(attempt)
            if (yield from self._attempt(_FIRST_PATIENCE * _PATIENCE_GROWTH**attempt)):
                return

    def _attempt(self, patience: float) -> Generator[Ints | None, None, bool]:
        """Returns whether the whole tree was searched before `patience` dead ends were met."""
        domains, mates = self._domains, self._groups.mate
        agenda = sorted((side for side in domains.candidates if mates[side] < 0), key=self._urgency)
        guesses: list[_Guess] = []
        joined = 0  # so many sides at the head of the agenda have mates
        plain_guesses = 0  # to make before looking for rings again
        last_failed = None
        while True:
            # Forward: make what is forced, then guess.
            failed = yield from domains.propagate()
            while joined < len(agenda) and mates[agenda[joined]] >= 0:
                joined += 1
            if failed is not None:
                last_failed = failed
                self._failures[failed] += 1
            elif joined == len(agenda):
                patience = math.inf  # a restart would find this solution again
                yield self._groups.joins()
            elif (yield from self._rings.update(look=not plain_guesses)):
                if not (join := self._rings.next_join()):
                    side = agenda[joined] if last_failed is None or mates[last_failed] >= 0 else last_failed
                    join = self._likeliest_join(side)
                    plain_guesses = (plain_guesses or 2 + len(agenda) // _SIDES_PER_PLAIN_GUESS) - 1
                guesses.append(_Guess(join, len(domains.trail), joined, plain_guesses))
                if domains.join(*join):
                    continue

            # Back, from a dead end or a solution: undo the latest guess and rule it out.
            if domains.merges > self._best_merges * _WORTH_KEEPING:
                self._best, self._best_merges = self._groups.joins(), domains.merges
            if not guesses:
                return True
            patience -= 1
            if patience < 0:
                domains.rewind(guesses[0].trail)
                return False
            join, trail, joined, plain_guesses = guesses.pop()
            domains.rewind(trail)
            domains.rule_out(*join)

    def _urgency(self, side: int) -> tuple[int, bool, int]:
        """Fail first: the sides that failed most, then those of large groups, and last the loose ends."""
        return -self._failures[side], self._groups.openings(side) == 1, -self._groups.size(side)

    def _likeliest_join(self, side: int) -> Join:
        """With the candidate that makes the most joins, then the one that it last had, then the largest."""

        def promise(mate: int) -> tuple[int, bool, int]:
            joins = self._domains.fit(side, mate) or ()
            return len(joins), self._domains.last_mate.get(side) == mate, self._groups.size(mate)

        return side, max(self._domains.candidates[side], key=promise)
