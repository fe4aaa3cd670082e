"""What every screen may use: the host, the kit, settings, notices, long work and the other screens."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, Protocol

import pygame
from PIL import Image

from game.host.base import Host, UserFile
from game.jobs import Failure, Job
from game.storage.autosave import Autosave, Saver
from game.storage.slot import Slot
from game.table.game import Game
from game.ui.notices import Notice
from game.ui.settings import Settings
from game.ui.widgets import Kit
from game.view import sounds
from solver.work import Progress, Work

if TYPE_CHECKING:  # these load the photo solver, which most games never need
    from game.sources.review import Review
    from game.storage.reviews import ReviewSaver


class Field(NamedTuple):
    """A line of text that the host is to edit."""

    text: str
    rect: pygame.Rect
    change: Callable[[str], None]


class Screens(Protocol):
    """Screens ask for the next one here, so that none imports another."""

    def home(self) -> Work[None]: ...

    def set_up(
        self, name: str, picture: Image.Image | None = None, file: UserFile | None = None
    ) -> Work[None]:
        """Choose how to cut a gallery picture, or the player's own picture from a file."""

    def review(
        self, files: list[UserFile], first: Image.Image | None = None, direct: bool = False, keep: bool = True
    ) -> Work[None]:
        """`first` is the first file's picture, if it is already read. `direct` goes on to the table.

        Without `keep`, the review is saved only once it is changed or played.
        """

    def reopen_review(self, record: str, game: Game | None = None) -> Work[None]:
        """Show a saved review, or that of the game on the table."""

    def lead(self, review: "Review") -> Work[None]:
        """Begin Lead me, or go on with it."""

    def reopen_lead(self, record: str) -> Work[None]: ...

    def discard(self, review: "Review") -> Work[None]: ...

    def children(self) -> None: ...

    def real_puzzle(self) -> None: ...

    def results(self) -> Work[None]: ...

    def credits(self) -> None: ...

    def play(self, game: Game, slot: Slot, with_picture: bool = False) -> Work[None]: ...

    def back(self) -> None:
        """Return to the start screen or the table that was last shown."""


class Shell:
    screens: Screens

    def __init__(self, host: Host) -> None:
        self.host, self.kit, self.settings = host, Kit(host.draw_text), Settings()
        self.autosaves: list[Autosave] = []  # the last game opened, and any earlier one not yet saved
        self.reviews: list[ReviewSaver] = []  # likewise
        self.last_code = ""  # of the last game opened
        self.field: Field | None = None  # set afresh by whatever draws one
        self.notice: Notice | None = None
        self.now = 0.0  # seconds
        self.stale = True  # whether the window must be drawn again
        self.player_present = True
        self.wait_began = 0.0
        self._waited: Job | None = None
        self._background: list[Job] = []

    @property
    def waiting(self) -> bool:
        return self._waited is not None

    @property
    def savers(self) -> list[Saver]:
        return [*self.autosaves, *self.reviews]

    def is_unsaved(self, review: "Review") -> bool:
        """Whether saving it has failed."""
        return any(saver.failing and saver.review is review for saver in self.reviews)

    def wait_for(self, work: Work[None]) -> None:
        """Run work behind a progress bar. If it fails or is cancelled, the screen stays as it was."""
        self._waited, self.wait_began = Job(work, self._wait_failed), self.now
        self.kit.modal(None, veiled=False)

    def start(self, work: Work[None]) -> Job:
        """Run work while the player goes on."""
        self._background.append(Job(work, self._warn_of))
        return self._background[-1]

    def saves_written(self) -> Work[None]:
        for saver in self.savers:
            saver.hurry()
        yield Progress(0, "Saving", waiting=True)
        while any(saver.pending for saver in self.savers):
            yield Progress(0, "Saving", waiting=True)

    def say(self, text: str, warning: bool = False) -> None:
        self.notice, self.stale = Notice(text, warning, self.now), True

    def warn(self, text: str) -> None:
        self.say(text, warning=True)

    def sound(self, name: str) -> None:
        if self.settings.sound:
            sounds.play(name)

    def prefer(self, **choices: object) -> None:
        vars(self.settings).update(choices)
        self.start(self.settings.save(self.host.store))

    def _wait_failed(self, error: Failure) -> None:
        self._warn_of(error)

    def _warn_of(self, error: Failure) -> None:
        self.warn(str(error).rstrip(".") + ".")
