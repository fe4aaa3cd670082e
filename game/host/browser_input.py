"""Turn the page's reports of mouse, touch and keyboard into the events that SDL gives on the desktop."""

from typing import Any

import pygame
from pygame.event import Event

from game.host.base import FINGERCANCEL
from game.host.swipes import Swipes

MODIFIERS = (pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL, pygame.KMOD_LALT, pygame.KMOD_LGUI)
KINDS = {
    "keydown": pygame.KEYDOWN,
    "keyup": pygame.KEYUP,
    "mousedown": pygame.MOUSEBUTTONDOWN,
    "mousemove": pygame.MOUSEMOTION,
    "mouseup": pygame.MOUSEBUTTONUP,
    "pointerdown": pygame.FINGERDOWN,
    "pointermove": pygame.FINGERMOTION,
    "pointerup": pygame.FINGERUP,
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


def input_event(report: list[Any], size: tuple[int, int], swipes: Swipes) -> Event:
    """The event for one report from assets/web/page/input.js, on a screen of this size."""
    kind, *details, held = report
    pygame.key.set_mods(sum(flag for flag, down in zip(MODIFIERS, held, strict=True) if down))
    if kind == "pointercancel":
        return Event(FINGERCANCEL, finger_id=details[0])
    if kind.startswith("pointer"):
        finger, x, y = details
        return Event(KINDS[kind], finger_id=finger, x=x / size[0], y=y / size[1])
    if kind.startswith("mouse"):
        x, y, button = details
        return Event(KINDS[kind], pos=(round(x), round(y)), button=button + 1)
    if kind == "wheel":
        x, y, *shift, notched = details
        return Event(pygame.MOUSEWHEEL, precise_x=x, precise_y=y, pan=swipes.pan(complex(*shift), notched))
    name, text = details
    key = ord(name.lower()[0]) if len(name) == 1 else NAMED_KEYS.get(name, pygame.K_UNKNOWN)
    return Event(KINDS[kind], key=key, mod=pygame.key.get_mods(), unicode=text)
