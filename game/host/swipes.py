"""Tell a trackpad's two-finger swipe from a mouse wheel, which every platform reports by the same event."""

import math
import time

import pygame

from game.host.base import COMMAND

PAUSE = 0.25  # seconds without an event that end a swipe


class Swipes:
    """A wheel moves by whole notches, straight up or down. So may a swipe, by chance, once it is going."""

    def __init__(self) -> None:
        self._last = -math.inf

    def pan(self, shift: complex, notched: bool) -> complex | None:
        """`shift` if this event belongs to a swipe. A pinch arrives as scrolling with Ctrl held."""
        now = time.monotonic()
        if pygame.key.get_mods() & COMMAND or (notched and not shift.real and now - self._last > PAUSE):
            return None
        self._last = now
        return shift
