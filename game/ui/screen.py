"""What every screen answers to. Points are complex numbers, in device pixels."""

from typing import NamedTuple

import pygame
from pygame import FRect

from game.host.base import UserFile
from game.ui.shell import Shell
from game.ui.widgets import Kit
from game.view import theme

LEFT, MIDDLE, RIGHT = 1, 2, 3
BAR_HEIGHT = 72  # of the headers and rows of buttons that most screens have


class Press(NamedTuple):
    point: complex
    button: int = LEFT
    touch: bool = False


class Hands:
    """What the pointer does where no control is."""

    scrolls = False

    def press(self, press: Press) -> None: ...

    def drag(self, point: complex, shift: complex) -> None: ...

    def release(self, point: complex | None) -> None:
        """The press ended or, with no point, was called off."""

    def pinch(self, centre: complex, shift: complex, factor: float, degrees: float) -> None:
        """Two fingers moved."""

    def end_pinch(self, centre: complex | None) -> None:
        """The second finger lifted or, with no point, was called off."""

    def wheel(self, point: complex, notches: complex) -> None: ...

    def swipe(self, shift: complex) -> None:
        """Two fingers moved on a trackpad."""


class Screen(Hands):
    def __init__(self, shell: Shell) -> None:
        self.shell = shell

    @property
    def hands(self) -> Hands:
        """A screen may leave the pointer to one of its parts."""
        return self

    @property
    def busy(self) -> bool:
        """Whether it needs frames even with no input."""
        return False

    @property
    def behind(self) -> bool:
        """Whether it has more work than one frame could take."""
        return False

    def draw(self, kit: Kit) -> None:
        raise NotImplementedError

    def advance(self, seconds: float, deadline: float) -> bool:
        """Let time pass, work until the deadline, and return whether to redraw."""
        return False

    def notice_room(self, kit: Kit) -> tuple[FRect, list[FRect]]:
        """Where a notice may lie, and what it must not cover there."""
        return kit.window.inflate(0, -2 * BAR_HEIGHT), []

    def take_files(self, files: list[UserFile]) -> bool:
        """Return True to keep picked or dropped files from starting something new."""
        return False

    def key(self, event: pygame.Event) -> None: ...

    def paste(self, text: str) -> None: ...


class Blank(Screen):
    def draw(self, kit: Kit) -> None:
        kit.fill(kit.window, theme.BACKDROP)


class ScrollingScreen(Screen):
    """A screen with one column that may be taller than the window."""

    scrolls = True

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.scroll = 0.0
        self._most_scroll = 0.0
        self._coasting = 0.0  # layout pixels a second
        self._dragged: float | None = None  # in this frame
        self._last_focus = ""

    @property
    def busy(self) -> bool:
        return abs(self._coasting) > 20

    def scrolled(self, kit: Kit, view: FRect, height: float) -> None:
        """Call after drawing a column of this height in a view: sets the limit, and follows the keyboard."""
        self._most_scroll, before = max(0, height - view.height), self.scroll
        if kit.focus != self._last_focus and (control := kit.named(kit.focus)):
            self.scroll += max(0, control.rect.bottom + 12 - view.bottom) - max(
                0, view.top + 12 - control.rect.top
            )
        self._last_focus = kit.focus
        self._scroll_by(0)
        self.shell.stale |= self.scroll != before
        if self._most_scroll:
            top, length = (view.height * part / height for part in (self.scroll, view.height))
            kit.panel(FRect(view.right - 6, view.top + top, 4, length), theme.FAINT, 2)

    def advance(self, seconds: float, deadline: float) -> bool:
        if self._dragged is not None:
            self._coasting += (self._dragged / max(seconds, 0.008) - self._coasting) / 2
            self._dragged = 0.0
        elif abs(self._coasting) > 20:
            self._scroll_by(self._coasting * seconds)
            self._coasting *= 0.02**seconds
            return True
        return False

    def press(self, press: Press) -> None:
        self._dragged = self._coasting = 0.0

    def drag(self, point: complex, shift: complex) -> None:
        self._dragged = (self._dragged or 0) - shift.imag / self.shell.kit.scale
        self._scroll_by(-shift.imag / self.shell.kit.scale)

    def release(self, point: complex | None) -> None:
        self._dragged = None

    def wheel(self, point: complex, notches: complex) -> None:
        self._scroll_by(-70 * notches.imag)

    def swipe(self, shift: complex) -> None:
        self._scroll_by(-shift.imag / self.shell.kit.scale)

    def _scroll_by(self, distance: float) -> None:
        self.scroll = min(max(0, self.scroll + distance), self._most_scroll)
