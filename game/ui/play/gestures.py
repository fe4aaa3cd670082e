"""What presses, drags, pinches and the wheel mean on the table."""

from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.ui.screen import LEFT, RIGHT, Press
from game.ui.widgets import Kit
from game.view import theme
from solver.geometry import Box

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen

# Distances are in layout pixels.
MOUSE_SLOP, FINGER_SLOP = 3, 8
MOUSE_REACH, FINGER_REACH = 3, 16
LONG_PRESS = 0.55
EDGE, EDGE_SPEED, EDGE_DELAY = 18, 650, 0.2
WHEEL_ZOOM = 1.22


class Gestures:
    def __init__(self, play: "PlayScreen") -> None:
        self._play, self._handling, self._scene = play, play.handling, play.scene
        self.selecting = False  # the tool that makes a drag on the table draw a box
        self._mode = ""  # "pressed" until the press shows itself as "carry", "pan", "box" or "pinch"
        self._press = Press(0j)
        self._piece: int | None = None
        self._start = self._at = 0j  # on the table; on screen
        self._held_for = self._at_edge_for = self._twist = 0.0

    @property
    def active(self) -> bool:
        return bool(self._mode)

    def press(self, press: Press) -> None:
        scene, handling = self._scene, self._handling
        start = scene.camera.to_table(press.point)
        reach = (FINGER_REACH if press.touch else MOUSE_REACH) * self._play.app.kit.scale / scene.camera.zoom
        piece = None if self._play.replay else self._play.table.piece_at(start, scene.visible, reach)
        if press.button == RIGHT:
            self._begin_carry()
            if handling.holding or piece is not None:
                handling.turn(-1 if pygame.key.get_mods() & pygame.KMOD_SHIFT else 1, piece)
            return
        handling.drop()
        self._mode, self._press, self._start, self._at, self._held_for = (
            "pressed",
            press,
            start,
            press.point,
            0,
        )
        self._piece = piece if press.button == LEFT else None
        if self._piece is not None:
            self._play.stop_watching()

    def drag(self, point: complex, shift: complex) -> None:
        self._at = point
        slop = (FINGER_SLOP if self._press.touch else MOUSE_SLOP) * self._play.app.kit.scale
        if self._mode == "pressed" and abs(point - self._press.point) > slop and not self._begin_carry():
            boxing = self._press.button == LEFT and (
                self.selecting or pygame.key.get_mods() & pygame.KMOD_SHIFT
            )
            self._mode, shift = (
                "box" if boxing and not self._play.replay else "pan",
                point - self._press.point,
            )
        if self._mode == "pan":
            self._scene.camera.pan(shift)
        self._follow()

    def release(self, point: complex | None) -> None:
        mode, self._mode, handling = self._mode, "", self._handling
        if mode == "carry" and point is None:
            handling.put_back()
        elif mode == "carry" and point is not None:
            handling.move_hand(self._scene.camera.to_table(point))
            handling.drop(self._play.trays.tray_at(point))
        elif mode == "box" and point is not None:
            inside = self._box().grown(0.3).holds(self._play.table.position) & self._scene.visible
            handling.select_all_of(inside)
            self.selecting = False
        elif mode == "pressed" and point is not None and self._press.button == LEFT:
            self._tap()

    def pinch(self, centre: complex, shift: complex, factor: float, degrees: float) -> None:
        if self._mode != "carry":
            self._mode = "pinch"
            self._scene.camera.pan(shift)
            self._scene.camera.pinch(factor, centre)
        elif self._play.table.puzzle.turns_freely and self._scene.hand:
            self._twist += abs(degrees)
            self._scene.hand.goal_turn += degrees

    def end_pinch(self, centre: complex) -> None:
        self._scene.camera.end_pinch(centre)
        if self._mode == "pinch":
            self._mode = ""
        elif self._mode == "carry" and self._twist < 8:
            self._handling.turn(1)  # a tap with a second finger
        self._twist = 0

    def wheel(self, point: complex, notches: complex) -> None:
        if self._handling.holding and self._play.table.puzzle.turns_freely:
            self._handling.turn(-notches.imag / 3)
        elif abs(notches.real) > abs(notches.imag):
            self._scene.camera.pan(-40 * notches.real * self._play.app.kit.scale)
        else:
            self._scene.camera.zoom_by(WHEEL_ZOOM ** max(-4, min(4, notches.imag)), point)

    def advance(self, seconds: float) -> bool:
        """Notice long presses, and pan under a piece that waits at the window's edge."""
        self._held_for += seconds
        if (
            self._mode == "pressed"
            and self._press.touch
            and self._held_for > LONG_PRESS
            and not self._play.replay
        ):
            if self._piece is None:
                self._mode = "box"
            elif self._play.table.puzzle.has_false_fits:
                self._begin_carry(alone=True)
            return True
        if self._mode not in ("carry", "box"):
            return False
        scale, window = self._play.app.kit.scale, self._scene.window
        inner, x, y = window.inflate(-2 * EDGE * scale, -2 * EDGE * scale), self._at.real, self._at.imag
        outward = complex((x > inner.right) - (x < inner.left), (y > inner.bottom) - (y < inner.top))
        waiting = outward and self._play.trays.tray_at(self._at) is None
        self._at_edge_for = self._at_edge_for + seconds if waiting else 0
        if self._at_edge_for > EDGE_DELAY:
            self._scene.camera.pan(-outward * EDGE_SPEED * scale * min(seconds, 0.05))
        self._follow()
        return self._at_edge_for > EDGE_DELAY

    def draw(self, kit: Kit) -> None:
        if self._mode == "box":
            low, high = (kit.layout(self._scene.camera.to_screen(corner)) for corner in self._box())
            rect = FRect(low, (high[0] - low[0], high[1] - low[1])).inflate(8, 8)
            pygame.draw.rect(kit.target, theme.ACCENT, kit.device(rect), round(2 * kit.scale))

    def _begin_carry(self, alone: bool = False) -> bool:
        if self._mode != "pressed" or self._piece is None:
            return False
        alone |= bool(pygame.key.get_mods() & (pygame.KMOD_CTRL | pygame.KMOD_ALT))
        self._handling.lift(self._piece, self._start, alone)
        self._mode = "carry"
        return True

    def _follow(self) -> None:
        if self._mode == "carry":
            self._handling.move_hand(self._scene.camera.to_table(self._at))

    def _tap(self) -> None:
        handling, piece = self._handling, self._piece
        adding = self.selecting or bool(pygame.key.get_mods() & pygame.KMOD_SHIFT)
        turns = self._press.touch and piece is not None and not adding
        # A stray tap must not spin the half-built picture: a large group turns on the second one.
        if turns and piece is not None and self._play.table.sizes[piece] > 4:
            turns = bool(handling.chosen[piece])
        if not (turns and handling.several and handling.chosen[piece]):
            handling.select(piece, adding)
        if turns:
            handling.turn(1, piece)

    def _box(self) -> Box:
        start, end = self._start, self._scene.camera.to_table(self._at)
        (left, right), (top, bottom) = sorted((start.real, end.real)), sorted((start.imag, end.imag))
        return Box(complex(left, top), complex(right, bottom))
