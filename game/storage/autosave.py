"""Saves an open game whenever it has changed."""

from collections.abc import Callable

from game.jobs import Failure, Job
from game.storage.library import Slot
from game.table.game import Game
from solver.work import Work

INTERVAL = 2.0  # seconds
CLOCK_INTERVAL = 5.0


class Autosave:
    def __init__(self, game: Game, slot: Slot, warn: Callable[[str], None]) -> None:
        self.game, self.slot = game, slot
        self.failing = False
        self._warn = warn
        self._job: Job | None = None
        self._due = 0.0
        self._saved = self._state() if slot.record else None

    @property
    def saving(self) -> bool:
        return self._job is not None

    @property
    def unsaved(self) -> bool:
        """A puzzle that was only looked at is not worth a place on the shelf; an import is."""
        table = self.game.table
        begun = table.history.begun or self.slot.record or table.puzzle.source.photos
        return bool(begun) and self._saved != self._state()

    def hurry(self) -> None:
        """Save now, the last second of the clock and the view too."""
        self._due, self._saved = 0.0, None

    def run(self, now: float, deadline: float) -> None:
        if self._job is None and now >= self._due and self.unsaved:
            self._job, self._due = Job(self._save(), self._failed), now + INTERVAL
        if self._job:
            self._job.run(deadline)
            self._job = None if self._job.done else self._job

    def _save(self) -> Work[None]:
        self._saved = self._state()
        yield from self.slot.save(self.game)
        self.failing = False

    def _failed(self, error: Failure) -> None:
        if not self.failing:
            self._warn(f"{error}. Your last save is safe, and Jagsaw will keep trying.")
        self.failing, self._saved = True, None

    def _state(self) -> tuple[object, ...]:
        game = self.game
        return game.table.revision, game.hints, game.trays, game.title, game.seconds // CLOCK_INTERVAL
