"""Turns mouse and finger events into presses, drags and pinches, for a control or else for the screen."""

import cmath
import math
from collections.abc import Callable

import pygame

from game.ui.screen import LEFT, RIGHT, Press, Screen
from game.ui.widgets import Control, Kit

SCROLL_SLOP = 10  # layout pixels that a press on a button may stray before it becomes a scroll


class Pointer:
    def __init__(self, kit: Kit, screen: Callable[[], Screen]) -> None:
        self.at = 0j
        self.touch = False
        self._kit, self._screen = kit, screen
        self._press: Press | None = None
        self._control: Control | None = None
        self._fingers: dict[int, complex] = {}

    def handle(self, event: pygame.Event) -> bool:
        """Returns whether anything on screen may have changed."""
        if event.type == pygame.MOUSEMOTION:
            hover = self._kit.hover
            self._move(complex(*event.pos))
            control = None if self._press else self._kit.control_at(self._kit.layout(self.at))
            self._kit.hover = control.name if control else ""
            return self._press is not None or hover != self._kit.hover
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= RIGHT:
            self._down(Press(complex(*event.pos), event.button))
        elif event.type == pygame.MOUSEBUTTONUP and self._press and event.button == self._press.button:
            self._up(complex(*event.pos))
        elif event.type == pygame.MOUSEWHEEL:
            self._screen().wheel(self.at, complex(event.precise_x, event.precise_y))
        elif event.type in (pygame.FINGERDOWN, pygame.FINGERMOTION, pygame.FINGERUP):
            self._finger(event, complex(event.x * self._kit.target.width, event.y * self._kit.target.height))
        else:
            return False
        return True

    def cancel(self) -> None:
        if len(self._fingers) == 2:
            self._screen().end_pinch(self.at)
        if self._press and not self._control:
            self._screen().release(None)
        self._press = self._control = None
        self._fingers = {}

    def _down(self, press: Press) -> None:
        self.at, self.touch = press.point, press.touch
        self._kit.focus, self._kit.tipped = "", self._kit.hover
        if self._press and press.button == RIGHT and not self._control:
            self._screen().press(press)
            return
        if self._press and not self._control:
            self._screen().release(None)
        point = self._kit.layout(press.point)
        self._control = self._kit.control_at(point)
        self._press = press if press.button == LEFT or not (self._control or press.button == RIGHT) else None
        if self._control is None:
            self._screen().press(press)
        elif self._control.drag and self._press:
            self._control.drag(point, (0, 0))

    def _move(self, point: complex) -> None:
        shift, self.at = point - self.at, point
        if self._press is None:
            return
        if self._control is None:
            self._screen().drag(point, shift)
        elif self._control.drag:
            self._control.drag(self._kit.layout(point), self._kit.layout(shift))
        elif self._screen().scrolls and abs(point - self._press.point) > SCROLL_SLOP * self._kit.scale:
            self._control = None
            self._screen().press(self._press)

    def _up(self, point: complex) -> None:
        press, control = self._press, self._control
        self._press = self._control = None
        if press and control is None:
            self._screen().release(point)
        elif press and control and control.action and control.rect.collidepoint(self._kit.layout(point)):
            control.action()

    def _finger(self, event: pygame.Event, point: complex) -> None:
        fingers, finger = self._fingers, event.finger_id
        if event.type == pygame.FINGERDOWN and len(fingers) < 2:
            fingers[finger], self._kit.hover = point, ""
            if len(fingers) == 1:
                self._down(Press(point, touch=True))
            elif not self._control:
                self._screen().pinch(sum(fingers.values()) / 2, 0j, 1, 0)
        elif finger not in fingers:
            return
        elif event.type == pygame.FINGERMOTION:
            before, fingers[finger] = list(fingers.values()), point
            first, second = (*fingers.values(), point)[:2]
            if (
                len(fingers) == 2
                and not self._control
                and min(abs(before[1] - before[0]), abs(second - first)) > 1
            ):
                change, centre = (second - first) / (before[1] - before[0]), (first + second) / 2
                self._screen().pinch(
                    centre, centre - sum(before) / 2, abs(change), math.degrees(cmath.phase(change))
                )
                self.at = first
            elif finger == next(iter(fingers)):
                self._move(point)
        elif event.type == pygame.FINGERUP:
            if len(fingers) == 2:
                self._screen().end_pinch(sum(fingers.values()) / 2)
            if finger == next(iter(fingers)):
                self._up(point)
            del fingers[finger]
