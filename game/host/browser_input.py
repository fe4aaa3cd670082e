"""Turn the page's reports of mouse, touch and keyboard into the events that SDL gives on the desktop."""

from collections.abc import Sequence
from typing import Any

import pygame
from pygame.event import Event

MODIFIERS = (pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL, pygame.KMOD_LALT, pygame.KMOD_LGUI)
BUTTON_BITS = (1, 4, 2)  # left, middle and right in JavaScript's `buttons`
FINGER_EVENTS = {
    "pointerdown": pygame.FINGERDOWN,
    "pointermove": pygame.FINGERMOTION,
    "pointerup": pygame.FINGERUP,
    "pointercancel": pygame.FINGERUP,
}
NAMED_KEYS = {
    "Alt": pygame.K_LALT,
    "ArrowDown": pygame.K_DOWN,
    "ArrowLeft": pygame.K_LEFT,
    "ArrowRight": pygame.K_RIGHT,
    "ArrowUp": pygame.K_UP,
    "Backspace": pygame.K_BACKSPACE,
    "Control": pygame.K_LCTRL,
    "Delete": pygame.K_DELETE,
    "End": pygame.K_END,
    "Enter": pygame.K_RETURN,
    "Escape": pygame.K_ESCAPE,
    "F1": pygame.K_F1,
    "Home": pygame.K_HOME,
    "Meta": pygame.K_LGUI,
    "PageDown": pygame.K_PAGEDOWN,
    "PageUp": pygame.K_PAGEUP,
    "Shift": pygame.K_LSHIFT,
    "Tab": pygame.K_TAB,
}


class BrowserInput:
    """Remembers where the mouse and each finger were, since pygame's events say how far they moved."""

    def __init__(self) -> None:
        self._mouse = (0, 0)
        self._fingers: dict[int, tuple[float, float]] = {}

    def translate(self, kind: str, details: Sequence[Any], size: tuple[int, int]) -> list[Event]:
        """The events for one report from assets/web/page/input.js, on a screen of this size."""
        if kind in FINGER_EVENTS:
            finger, x, y = details
            return [self._finger(kind, finger, (x / size[0], y / size[1]))]
        *details, held = details
        pygame.key.set_mods(sum(flag for flag, down in zip(MODIFIERS, held, strict=True) if down))
        if kind == "wheel":
            x, y = details
            return [Event(pygame.MOUSEWHEEL, x=round(x), y=round(y), precise_x=x, precise_y=y, touch=False)]
        return _key(kind, *details) if kind.startswith("key") else [self._mouse_event(kind, *details)]

    def _mouse_event(self, kind: str, x: float, y: float, button: int, buttons: int) -> Event:
        before, self._mouse = self._mouse, (round(x), round(y))
        if kind == "mousemove":
            moved = self._mouse[0] - before[0], self._mouse[1] - before[1]
            pressed = tuple(int(bool(buttons & bit)) for bit in BUTTON_BITS)
            return Event(pygame.MOUSEMOTION, pos=self._mouse, rel=moved, buttons=pressed, touch=False)
        change = pygame.MOUSEBUTTONDOWN if kind == "mousedown" else pygame.MOUSEBUTTONUP
        # pygame keeps buttons 4 and 5 for the wheel.
        return Event(change, pos=self._mouse, button=button + (1 if button < 3 else 3), touch=False)

    def _finger(self, kind: str, finger: int, place: tuple[float, float]) -> Event:
        before = self._fingers.pop(finger, place)
        x, y = before if kind == "pointercancel" else place  # a cancelled touch has no place
        if FINGER_EVENTS[kind] != pygame.FINGERUP:
            self._fingers[finger] = place
        return Event(
            FINGER_EVENTS[kind], touch_id=1, finger_id=finger, x=x, y=y, dx=x - before[0], dy=y - before[1]
        )


def _key(kind: str, name: str, text: str) -> list[Event]:
    key = ord(name.lower()[0]) if len(name) == 1 else NAMED_KEYS.get(name, pygame.K_UNKNOWN)
    change = pygame.KEYDOWN if kind == "keydown" else pygame.KEYUP
    events = [Event(change, key=key, mod=pygame.key.get_mods(), unicode=text)]
    return [*events, Event(pygame.TEXTINPUT, text=text)] if text and kind == "keydown" else events
