"""What a player has achieved: best times, daily puzzles and pictures. It outlives the games themselves.

Each result is an empty record whose name says it all. So one listing reads them, two windows cannot overwrite
each other's, and there is no content to be damaged.
"""

import datetime
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from game.host.base import Store
from solver.work import Work

RESULT = ".result"
TIME, DAY, PICTURE = "time", "day", "picture"
ONE_DAY = datetime.timedelta(1)


class Contest(NamedTuple):
    """Puzzles whose times can be compared."""

    pieces: int
    turned: bool
    fiendish: bool


class Results:
    def __init__(self, names: Iterable[str] = ()) -> None:
        """From the names in a store. One that makes no sense is passed over."""
        self.days: set[datetime.date] = set()
        self.pictures: set[str] = set()
        self._times: dict[Contest, list[int]] = {}
        for name in names:
            if name.endswith(RESULT):
                with suppress(ValueError):
                    self._take(*name.removesuffix(RESULT).partition(".")[::2])

    @property
    def best(self) -> dict[Contest, int]:
        """Whole seconds, from the smallest puzzle up."""
        return {contest: min(times) for contest, times in sorted(self._times.items())}

    def streak(self, today: datetime.date) -> int:
        """The days in a row up to today or, while today's puzzle waits, up to yesterday."""
        last, length = today if today in self.days else today - ONE_DAY, 0
        while last - length * ONE_DAY in self.days:
            length += 1
        return length

    def _take(self, kind: str, fact: str) -> None:
        if kind == DAY:
            self.days.add(datetime.date.fromisoformat(fact))
        elif kind == PICTURE:
            self.pictures.add(fact)
        elif kind == TIME:
            pieces, turned, fiendish, seconds = map(int, fact.split("-"))
            self._times.setdefault(Contest(pieces, bool(turned), bool(fiendish)), []).append(seconds)


def read_results(store: Store) -> Work[Results]:
    return Results((yield from store.names()))


def note_day(store: Store, day: datetime.date) -> Work[None]:
    return _note(store, DAY, day.isoformat())


def note_picture(store: Store, name: str) -> Work[None]:
    return _note(store, PICTURE, name)


def note_time(store: Store, contest: Contest, seconds: int) -> Work[None]:
    return _note(store, TIME, "-".join(f"{number:d}" for number in (*contest, seconds)))


def _note(store: Store, kind: str, fact: str) -> Work[None]:
    return store.write(f"{kind}.{fact}{RESULT}", b"")
