"""Turns mouse and finger events into presses, drags and pinches, for a control or else for the screen."""

import cmath
import math

import pygame

from game.host.base import FINGERCANCEL
from game.ui.screen import LEFT, RIGHT, Press, Screen, wheel_zoom
from game.ui.widgets import Control, Kit

SCROLL_SLOP = 10  # layout pixels that a press on a button may stray before it becomes a scroll
DOUBLE_SECONDS, DOUBLE_SLOP = 0.4, 24  # a second press this soon and this near is half of a double click


class Pointer:
    def __init__(self, kit: Kit, screen: Screen) -> None:
        self._kit, self._hands = kit, screen.hands
        self._press: Press | None = None
        self._control: Control | None = None
        self._fingers: dict[int, complex] = {}
        self._clicked = "", 0j, -math.inf  # the last control that acted, where and when

    def aim_at(self, screen: Screen, waiting: bool) -> None:
        """A press ends with its screen, or when a menu opens or a wait begins."""
        if screen.hands is not self._hands or (waiting and not self._control):
            self.cancel()
        self._hands = screen.hands

    def handle(self, event: pygame.Event, now: float) -> bool:
        """Returns whether anything on screen may have changed."""
        kit = self._kit
        if event.type == pygame.MOUSEMOTION:
            hover = kit.hover
            self._move(complex(*event.pos))
            control = None if self._press else kit.control_at(kit.layout(kit.pointer))
            kit.hover = control.name if control else ""
            return self._press is not None or hover != kit.hover
        if event.type == pygame.MOUSEBUTTONDOWN and event.button <= RIGHT:
            self._down(Press(complex(*event.pos), event.button), now)
        elif event.type == pygame.MOUSEBUTTONUP and self._press and event.button == self._press.button:
            self._up(complex(*event.pos), now)
        elif event.type == pygame.MOUSEWHEEL:
            self._wheel(event)
        elif event.type == FINGERCANCEL and event.finger_id in self._fingers:
            self.cancel()
        elif event.type in (pygame.FINGERDOWN, pygame.FINGERMOTION, pygame.FINGERUP):
            self._finger(event, complex(event.x * kit.target.width, event.y * kit.target.height), now)
        else:
            return False
        return True

    def cancel(self) -> None:
        if self._fingers:
            self._hands.end_pinch(None)
        if self._press and not self._control:
            self._hands.release(None)
        self._press = self._control = None
        self._fingers = {}

    def _wheel(self, event: pygame.Event) -> None:
        kit = self._kit
        point = kit.layout(kit.pointer)
        control = kit.control_at(point)
        if control and control.zoom and control.drag and event.pan is not None:
            control.drag(point, kit.layout(event.pan))
        elif control and control.zoom:
            control.zoom(point, wheel_zoom(event.precise_y))
        elif event.pan is not None:
            self._hands.swipe(event.pan)
        else:
            self._hands.wheel(kit.pointer, complex(event.precise_x, event.precise_y))

    def _down(self, press: Press, now: float) -> None:
        kit = self._kit
        kit.pointer, kit.touch, kit.focus, kit.tipped = press.point, press.touch, "", kit.hover
        if self._press and not self._control:
            if press.button == RIGHT:
                self._hands.press(press)
                return
            self._hands.release(None)
        point = kit.layout(press.point)
        self._control = kit.control_at(point)
        name, where, when = self._clicked
        doubled = now - when < DOUBLE_SECONDS and abs(press.point - where) < DOUBLE_SLOP * kit.scale
        remains = (before := kit.named(name)) and before.rect.collidepoint(kit.layout(where))
        if doubled and (name in self._hands.pressed_once or not remains):
            self._control = Control("", kit.window)  # the first click did all that was meant
        self._press = press if press.button == LEFT or not (self._control or press.button == RIGHT) else None
        if self._control is None:
            self._hands.press(press)
        elif self._control.drag and self._press:
            self._control.drag(point, (0, 0))

    def _move(self, point: complex) -> None:
        kit = self._kit
        shift, kit.pointer = point - kit.pointer, point
        if self._press is None:
            return
        if self._control is None:
            self._hands.drag(point, shift)
        elif self._control.drag:
            if shift:  # no shift at all marks the start of a drag
                self._control.drag(kit.layout(point), kit.layout(shift))
        elif self._hands.scrolls and abs(point - self._press.point) > SCROLL_SLOP * kit.scale:
            self._control = None
            self._hands.press(self._press)

    def _up(self, point: complex, now: float) -> None:
        press, control = self._press, self._control
        self._press = self._control = None
        if press and control is None:
            self._hands.release(point)
        elif press and control and control.action and control.rect.collidepoint(self._kit.layout(point)):
            self._clicked = control.name or "Outside", point, now
            control.action()

    def _finger(self, event: pygame.Event, point: complex, now: float) -> None:
        if event.type == pygame.FINGERDOWN and self._fingers:
            if (yields := self._hands.yields_to_a_new_finger) is False:
                return
            if yields:
                self.cancel()
        fingers, finger = self._fingers, event.finger_id
        if event.type == pygame.FINGERDOWN and len(fingers) < 2:
            fingers[finger], self._kit.hover = point, ""
            if len(fingers) == 1:
                self._down(Press(point, touch=True), now)
            elif not self._control:
                self._hands.pinch(sum(fingers.values()) / 2, 0j, 1, 0)
        elif finger not in fingers:
            return
        elif event.type == pygame.FINGERMOTION:
            before, fingers[finger] = list(fingers.values()), point
            first, second = (*fingers.values(), point)[:2]
            spans = before[-1] - before[0], second - first
            if len(fingers) == 2 and min(map(abs, spans)) > 1:
                centre = (first + second) / 2
                self._pinch(centre, centre - sum(before) / 2, spans[1] / spans[0])
                self._kit.pointer = first
            elif finger == next(iter(fingers)):
                self._move(point)
        elif event.type == pygame.FINGERUP:
            if len(fingers) == 2:
                self._hands.end_pinch(sum(fingers.values()) / 2)
            if finger == next(iter(fingers)):
                self._up(point, now)
            del fingers[finger]

    def _pinch(self, centre: complex, shift: complex, change: complex) -> None:
        if self._control is None:
            self._hands.pinch(centre, shift, abs(change), math.degrees(cmath.phase(change)))
        elif self._control.zoom:
            self._control.zoom(self._kit.layout(centre), abs(change))
