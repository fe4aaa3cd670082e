"""Saves an open game, or a photo review, whenever it has changed."""

from collections.abc import Callable

from game.host.base import StorageError
from game.jobs import Failure, Job
from game.storage.slot import Slot
from game.table.game import Game
from solver.work import Work

INTERVAL = 2.0  # seconds
CLOCK_INTERVAL = 5.0


class Saver:
    """When to save, and what to say if that fails. A subclass says what is saved."""

    def __init__(self, warn: Callable[[str], None], stored: bool) -> None:
        self.failing = False
        self._warn = warn
        self._job: Job | None = None
        self._due = 0.0
        self._saved = self._state() if stored else None

    @property
    def saving(self) -> bool:
        return self._job is not None

    @property
    def unsaved(self) -> bool:
        return self._wanted() and self._saved != self._state()

    @property
    def pending(self) -> bool:
        """Whether waiting would save more."""
        return self.saving or (self.unsaved and not self.failing)

    def hurry(self) -> None:
        self._due = 0.0

    def run(self, now: float, deadline: float) -> None:
        if self._job is None and now >= self._due and self.unsaved:
            self._job, self._due = Job(self._save(), self._failed), now + INTERVAL
        if self._job:
            self._job.run(deadline)
            self._job = None if self._job.done else self._job

    def _save(self) -> Work[None]:
        self._saved = self._state()
        yield from self._write()
        self.failing = False

    def _failed(self, error: Failure) -> None:
        if not self.failing:
            self._warn(f"{error}. Jagsaw will keep trying.")
        self.failing, self._saved = True, None

    def _state(self) -> object:
        """Something that changes whenever there is more to save."""
        raise NotImplementedError

    def _wanted(self) -> bool:
        raise NotImplementedError

    def _write(self) -> Work[None]:
        """Raises StorageError, with a message that says what is at stake."""
        raise NotImplementedError


class Autosave(Saver):
    def __init__(self, game: Game, slot: Slot, warn: Callable[[str], None]) -> None:
        self.game, self.slot, self._first_title = game, slot, game.title
        super().__init__(warn, stored=bool(slot.record))

    def hurry(self) -> None:
        """Save now, the last second of the clock and the view too."""
        self._due, self._saved = 0.0, None

    def _state(self) -> object:
        game = self.game
        clock = game.seconds // CLOCK_INTERVAL
        return (
            game.table.revision,
            game.hints,
            game.timed,
            dict(game.trays),
            game.title,
            game.title_from_file,
            game.review,
            clock,
        )

    def _wanted(self) -> bool:
        """A gallery puzzle that was only looked at is not worth a place on the shelf."""
        table, renamed = self.game.table, self.game.title != self._first_title
        return bool(
            table.history.begun or self.slot.keep or self.slot.record or renamed or not table.puzzle.code
        )

    def _write(self) -> Work[None]:
        try:
            yield from self.slot.save(self.game)
        except StorageError as error:
            safe = yield from self.slot.stands()
            raise StorageError(
                f"{error}. {'Your last save is safe' if safe else 'This game is not saved'}"
            ) from None
