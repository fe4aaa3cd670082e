"""What every screen answers to. Points are complex numbers, in device pixels."""

import math
from typing import NamedTuple

import pygame
from pygame import FRect

from game.host.base import UserFile
from game.ui.scrolling import NOTCH, Scroller
from game.ui.shell import Shell
from game.ui.widgets import Kit
from game.view import theme
from solver.work import Work

LEFT, MIDDLE, RIGHT = 1, 2, 3
WHEEL_ZOOM, MOST_NOTCHES = 1.22, 4  # for each notch; of one event, as some wheels spin freely
BAR_HEIGHT = 72  # of the headers and rows of buttons that most screens have


def wheel_zoom(notches: float) -> float:
    return math.pow(WHEEL_ZOOM, max(-MOST_NOTCHES, min(MOST_NOTCHES, notches)))


class Press(NamedTuple):
    point: complex
    button: int = LEFT
    touch: bool = False


class Hands:
    """What the pointer does where no control is."""

    scrolls = False
    pressed_once: tuple[str, ...] = ()  # controls on which a double click counts as one

    @property
    def yields_to_a_new_finger(self) -> bool | None:
        """None if a second finger pinches. Otherwise one finger acts: the new one, or still the old."""
        return None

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
    keeps_awake = False  # for a screen that is read while both hands are busy

    def __init__(self, shell: Shell) -> None:
        self.shell = shell

    @property
    def hands(self) -> Hands:
        """A screen may leave the pointer to one of its parts."""
        return self

    @property
    def led_review(self) -> str:
        """The record of the review, if this is its Lead me."""
        return ""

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

    def resuming(self) -> Work[None] | None:
        """What going back to it takes, if it cannot be shown just as it was left."""
        return None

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
        self.scroller = Scroller()
        self._last_focus = ""

    @property
    def scroll(self) -> float:
        return self.scroller.offset

    @property
    def busy(self) -> bool:
        return self.scroller.coasting

    def scrolled(self, kit: Kit, view: FRect, height: float) -> None:
        """Call after drawing a column of this height in a view: sets the limit, and follows the keyboard."""
        before = self.scroll
        self.scroller.limit(height - view.height)
        if kit.focus != self._last_focus and (control := kit.named(kit.focus)):
            rect = control.rect.inflate(0, 24)
            self.scroller.move(max(0, rect.bottom - view.bottom) - max(0, view.top - rect.top))
        self._last_focus = kit.focus
        self.shell.stale |= self.scroll != before
        if height > view.height:
            top, length = (view.height * part / height for part in (self.scroll, view.height))
            kit.panel(FRect(view.right - 6, view.top + top, 4, length), theme.FAINT, 2)

    def advance(self, seconds: float, deadline: float) -> bool:
        return self.scroller.advance(seconds)

    def press(self, press: Press) -> None:
        self.scroller.hold()

    def drag(self, point: complex, shift: complex) -> None:
        self.scroller.drag(-shift.imag / self.shell.kit.scale)

    def release(self, point: complex | None) -> None:
        self.scroller.let_go()

    def wheel(self, point: complex, notches: complex) -> None:
        self.scroller.move(-NOTCH * notches.imag)

    def swipe(self, shift: complex) -> None:
        self.scroller.move(-shift.imag / self.shell.kit.scale)
