"""What the game needs from the desktop or the browser."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import pygame
from PIL import Image

from solver.work import T, Work

FILES = pygame.event.custom_type()  # .files: list[UserFile], picked or dropped together
NOTICE = pygame.event.custom_type()  # .text: something to tell the player
PASTE = pygame.event.custom_type()  # .text: what the player pasted
TEXT = pygame.event.custom_type()  # .text: the whole new content of the field that `edit_text` began
FINGERCANCEL = pygame.event.custom_type()  # .finger_id: a touch that the system took over, and so no tap
BACK, FORWARD = pygame.event.custom_type(), pygame.event.custom_type()  # the browser's own
UNKEPT = pygame.event.custom_type()  # .way: "install", "home screen" or "file", which would keep saved games
COMMAND = pygame.KMOD_CTRL | pygame.KMOD_META
LONGEST_IDLE = 0.25  # seconds


@dataclass(frozen=True)
class UserFile:
    """A file that the player brought. It stays readable while the game runs."""

    name: str
    path: Path

    @classmethod
    def at(cls, path: Path) -> "UserFile":
        return cls(path.name, path)


class StorageError(Exception):
    """The store failed. The message names the cause for a player."""


class Store(Protocol):
    """Named records that outlive the process. A write happens whole or not at all."""

    def names(self) -> Work[list[str]]: ...

    def read(self, name: str) -> Work[bytes]:
        """Raises StorageError if there is no such record."""

    def write(self, name: str, data: bytes) -> Work[None]: ...

    def remove(self, name: str) -> Work[None]:
        """Remove a record, if it is there."""


class Host(Protocol):
    """A window, its input, and the player's files."""

    store: Store
    screen: pygame.Surface  # in device pixels; another surface, or another size, after a resize
    scale: float  # device pixels per layout pixel
    touch_first: bool  # whether the main pointer is a finger
    has_camera: bool
    can_fill_screen: bool
    catch_up_seconds: float  # how long work that is behind may go on between two displayed frames

    def events(self) -> list[pygame.event.Event]:
        """Input since the last call.

        Mouse positions are in `screen` pixels. A touch arrives as FINGER events alone. Losing and gaining
        the player's attention arrive as WINDOWFOCUSLOST and WINDOWFOCUSGAINED.
        MOUSEWHEEL has `pan`: for a two-finger swipe on a trackpad, the complex shift in `screen` pixels by
        which the content should move; None for a wheel or a pinch, which zoom by `precise_y`.
        A browser gives positions but no deltas, and of pygame's polled state only `key.get_mods`.
        """

    def present(self) -> None:
        """Show the whole of `screen`."""

    async def next_frame(self, idle: bool, behind: bool = False) -> None:
        """Wait for the next frame. When idle, sleep until there is input, for a quarter second at most.

        When work is behind, wait no longer than the platform must.
        """

    def choose_files(self, camera: bool = False) -> None:
        """Ask for pictures or a saved game. They arrive later, as a FILES event."""

    def offer_file(self, name: str, data: bytes) -> None:
        """Put a file among the player's downloads. A NOTICE event tells them how that went."""

    def edit_text(self, text: str | None, rect: pygame.Rect | pygame.FRect | None = None) -> None:
        """Begin or go on with a one-line field that holds `text`, or end it with None. Any frame may call.

        Every change arrives as a TEXT event, and of the keys only Enter, Escape and Tab arrive as KEYDOWN.
        A browser covers `rect`, in `screen` pixels, with a real input, which brings up a phone's keyboard.
        """

    def toggle_full_screen(self) -> None:
        """A browser allows it only just after a press."""

    def guard_leaving(self, on: bool) -> None:
        """While on, a browser asks before the page is left."""

    def offer_back(self, possible: bool) -> None:
        """While possible, a browser's Back arrives as BACK. Say it again after each BACK or FORWARD."""

    def keep_awake(self, on: bool) -> None:
        """While on, the display does not go to sleep."""

    def show_title(self, title: str) -> None: ...

    def announce(self, text: str) -> None:
        """Have a screen reader say this."""

    def ask_to_keep(self) -> None:
        """Ask that the store never be cleared. A refusal arrives later, as an UNKEPT event."""

    def install(self) -> None:
        """Take up the way that UNKEPT calls "install". A browser allows it only just after a press."""

    def draw_text(self, text: str, size: int, bold: bool, colour: tuple[int, int, int]) -> pygame.Surface:
        """A line that the game's font lacks letters for, in `fonts.line_box`."""

    def copy_text(self, text: str) -> bool:
        """Returns whether the text reached the clipboard. A browser allows it only just after a press."""

    def forget_link(self) -> None:
        """Take the shared puzzle out of the page's address. Until then, a reload opens it again."""

    def link_to(self, code: str) -> str:
        """What a player sends to a friend to share the puzzle with this code."""

    def read_picture(self, file: UserFile, longest: int) -> Work[Image.Image]:
        """Decode to upright sRGB with no metadata and no side over `longest`, or raise InputError."""

    def work_on_pictures(
        self, files: list[UserFile], longest: int, work: Callable[[Image.Image], Work[T]], label: str
    ) -> Generator[Work[T], None, None]:
        """For each file in turn, `read_picture` and then `work`, which must be a module's function.

        Other cores may run ahead, until this is closed.
        """

    def asset_file(self, name: str) -> Work[UserFile]:
        """A large asset, such as "gallery/fig.jpg", which a browser fetches only now."""
