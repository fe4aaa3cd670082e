"""What presses, drags, pinches and the wheel mean on the table."""

import math

import numpy as np
import pygame
from pygame import FRect

from game.table.play import Play
from game.table.replay import Replay
from game.ui.play.framing import Framing
from game.ui.play.handling import Handling
from game.ui.play.hinting import Hinting
from game.ui.play.loupe import draw_loupe
from game.ui.play.sorting import Sorting
from game.ui.play.tabs import Tabs
from game.ui.screen import LEFT, RIGHT, Hands, Press, wheel_zoom
from game.ui.scrolling import NOTCH
from game.ui.widgets import Kit
from game.view import marks, theme
from solver.geometry import Box

# Distances are in layout pixels, and times in seconds.
MOUSE_SLOP, FINGER_SLOP = 3, 8  # how far a press may stray and still be a tap
MOUSE_REACH, FINGER_REACH = 3, 16  # how far it may miss a piece
LONG_PRESS = 0.55
EDGE, EDGE_SPEED, EDGE_DELAY = 18, 650, 0.2  # a piece that waits at the window's edge pans the table
NOTCHES_A_STEP = 3  # of the wheel, to turn a held piece
OUTWARD_SLOPE = 0.6  # a finger that moves across the strip more steeply than this takes a piece out
# With a piece held, a second finger taps or twists to turn it. Fingers that do more than this meant to pinch.
TWIST_DEGREES, PINCH_SPREAD, PINCH_TRAVEL = 8, 0.14, 22
MOST_TURNED_BY_ONE_TAP = 4  # pieces; a stray tap must not spin the half-built picture
BOX_SLACK = 0.3  # of a piece


class Gestures(Hands):
    def __init__(
        self,
        kit: Kit,
        play: Play,
        framing: Framing,
        handling: Handling,
        sorting: Sorting,
        tabs: Tabs,
        hinting: Hinting,
    ) -> None:
        self._kit, self._play, self._handling, self._sorting, self._tabs = kit, play, handling, sorting, tabs
        self._scene, self._strip, self._hinting = framing.scene, framing.strip, hinting
        self._gesture = ""  # "pressed" until it shows itself as "carry", "pan", "scroll", "box" or "pinch"
        self._in_strip = False  # whether the press began there
        self._press = Press(0j)
        self._piece: int | None = None
        self._start = self._at = 0j  # on the table; on screen
        self._held_for = self._at_edge_for = 0.0
        self._twist, self._spread, self._travel = 0.0, 0.0, 0j  # of two fingers that hold a piece

    @property
    def active(self) -> bool:
        return bool(self._gesture)

    @property
    def yields_to_a_new_finger(self) -> bool | None:
        """A child rests fingers anywhere, so the one that has a loose piece is the one that counts."""
        if not self._play.game.for_child:
            return None
        return self._piece is None or bool(self._play.table.locked[self._piece])

    def press(self, press: Press) -> None:
        scene, handling = self._scene, self._handling
        start = scene.camera.to_table(press.point)
        reach = (FINGER_REACH if press.touch else MOUSE_REACH) * self._kit.scale / scene.camera.zoom
        piece = self._play.table.piece_at(start, scene.visible, reach) if self._live else None
        if in_strip := self._strip.holds(press.point):
            piece = self._strip.piece_at(press.point)
        if press.button == RIGHT:
            self._begin_carry()
            if handling.holding or piece is not None:
                handling.turn(-1 if _held(pygame.KMOD_SHIFT) else 1, piece)
            return
        handling.drop()
        self._gesture, self._press, self._piece = "pressed", press, piece if press.button == LEFT else None
        self._start, self._at, self._held_for = start, press.point, 0
        self._in_strip = in_strip
        if in_strip:
            self._piece = None if self._strip.scroller.coasting else self._piece  # the press only stops it
            self._strip.scroller.hold()
        if self._piece is not None:
            self._play.begin_action()

    def drag(self, point: complex, shift: complex) -> None:
        self._at = point
        slop = (FINGER_SLOP if self._press.touch else MOUSE_SLOP) * self._kit.scale
        if self._gesture == "pressed" and abs(point - self._press.point) > slop:
            shift = point - self._press.point
            self._gesture = self._meant_by(shift)
        if self._gesture == "pan":
            self._scene.camera.pan(shift)
        elif self._gesture == "scroll" and self._piece is not None and not self._strip.holds(point):
            self._gesture = "pressed"  # it left the strip after all, and takes its piece along
            self._begin_carry()
        elif self._gesture == "scroll":
            self._strip.scroller.drag(-self._strip.along(shift).real)
        self._follow()

    def release(self, point: complex | None) -> None:
        gesture, self._gesture, handling = self._gesture, "", self._handling
        self._strip.scroller.let_go(coast=gesture == "scroll")
        if point is None:
            if gesture == "carry":
                handling.put_back()
        elif gesture == "carry":
            self._drop(point)
        elif gesture == "box":
            handling.select_all_of(self._box().grown(BOX_SLACK).holds(self._play.table.position))
            handling.selecting = False
        elif gesture == "pressed" and self._press.button == LEFT:
            self._tap()

    def pinch(self, centre: complex, shift: complex, factor: float, degrees: float) -> None:
        hand, camera = self._scene.hand, self._scene.camera
        if self._gesture == "carry" and hand:
            self._spread, self._travel = self._spread + math.log(factor), self._travel + shift
            if self._play.table.puzzle.turns_freely:
                self._twist += abs(degrees)
                hand.goal_turn += degrees
            moved = abs(self._spread) > PINCH_SPREAD or abs(self._travel) > PINCH_TRAVEL * self._kit.scale
            if self._twist >= TWIST_DEGREES or not moved:
                return
            self._handling.put_back()
            shift, factor = self._travel, math.exp(self._spread)
        if self._in_strip and self._gesture == "scroll":
            return
        self._gesture = "pinch"
        camera.pan(shift)
        camera.pinch(factor, centre)

    def end_pinch(self, centre: complex | None) -> None:
        self._scene.camera.end_pinch(self._at if centre is None else centre)
        if self._gesture == "pinch":
            self._gesture = ""
        elif self._gesture == "carry" and centre is not None and self._twist < TWIST_DEGREES:
            self._handling.turn(1)  # a tap with a second finger
        self._twist, self._spread, self._travel = 0.0, 0.0, 0j

    def wheel(self, point: complex, notches: complex) -> None:
        if self._handling.holding and self._play.table.puzzle.turns_freely:
            self._handling.turn(-notches.imag / NOTCHES_A_STEP)
        elif abs(notches.real) > abs(notches.imag) or self._strip.holds(point):
            self.swipe(-NOTCH * self._kit.scale * notches.conjugate())
        else:
            self._scene.camera.zoom_by(wheel_zoom(notches.imag), point)

    def swipe(self, shift: complex) -> None:
        if self._strip.holds(self._kit.pointer):
            self._strip.scroller.move(-(shift.real + shift.imag) / self._kit.scale)
        else:
            self._scene.camera.pan(shift)

    def advance(self, seconds: float) -> bool:
        """Notice long presses, and pan under a piece that waits at the window's edge."""
        self._held_for += seconds
        if self._gesture == "pressed" and self._press.touch and self._held_for > LONG_PRESS and self._live:
            if self._in_strip:
                self._begin_carry()
            elif (self._piece is None or self._adding) and not self._play.game.for_child:
                self._gesture = "box"
            elif self._play.table.puzzle.has_false_fits:
                self._begin_carry(alone=True)
            return True
        if self._gesture not in ("carry", "box"):
            return False
        scale = self._kit.scale
        beyond = self._at - _nearest(self._inside(self._scene.window), self._at)
        waiting = beyond and self._tabs.tray_at(self._at) is None and self._may_pan_toward(beyond)
        self._at_edge_for = self._at_edge_for + seconds if waiting else 0
        if self._at_edge_for > EDGE_DELAY:
            outward = complex(np.sign(beyond.real), np.sign(beyond.imag))
            self._scene.camera.pan(-outward * EDGE_SPEED * scale * min(seconds, 0.05))
        self._follow()
        return self._at_edge_for > EDGE_DELAY

    def draw(self, kit: Kit) -> None:
        if self._sorting.gap is not None:
            ring = self._sorting.gap + 0.3 * np.exp(2j * np.pi * np.arange(24) / 24)
            marks.stroke(
                kit.target,
                ring * self._scene.camera.zoom - self._scene.camera.origin,
                theme.ACCENT,
                2 * kit.scale,
                closed=True,
            )
        if self._gesture == "box":
            low, high = (kit.layout(self._scene.camera.to_screen(corner)) for corner in self._box())
            rect = FRect(low, (high[0] - low[0], high[1] - low[1])).inflate(8, 8)
            pygame.draw.rect(kit.target, theme.ACCENT, kit.device(rect), round(2 * kit.scale))

    def draw_hand(self, kit: Kit) -> None:
        self._scene.draw_hand(kit.target)
        if self._gesture == "carry" and self._press.touch and self._tabs.tray_at(self._at) is None:
            draw_loupe(kit, self._at, self._scene.camera.zoom)

    @property
    def _live(self) -> bool:
        return not isinstance(self._play.mode, Replay)

    @property
    def _adding(self) -> bool:
        return self._handling.selecting or _held(pygame.KMOD_SHIFT)

    def _meant_by(self, shift: complex) -> str:
        """The gesture of a press that has begun to move."""
        if self._in_strip:
            way = self._strip.along(shift)
            outward = not self._press.touch or abs(way.imag) > OUTWARD_SLOPE * abs(way.real)
            return "carry" if outward and self._begin_carry() else "scroll"
        if self._press.button == LEFT and self._adding and self._live:
            return "box"
        return "carry" if self._begin_carry() else "pan"

    def _drop(self, point: complex) -> None:
        area, tray, strip = self._scene.area, self._tabs.tray_at(point), self._strip
        seen = area.collidepoint(point.real, point.imag)  # or it would lie behind a bar
        self._handling.move_hand(
            self._scene.camera.to_table(point if seen else _nearest(self._inside(area), point))
        )
        self._handling.drop(tray or 0, None if strip.unlike is not None else strip.piece_at(point))

    def _may_pan_toward(self, way: complex) -> bool:
        """A finger often strays to the edge, so it pans only toward pieces that are out of view."""
        seen, (low, high) = self._scene.camera.box_of(self._scene.area), self._scene.bounds
        corner = complex((high if way.real > 0 else low).real, (high if way.imag > 0 else low).imag)
        ahead = complex(
            (corner if way.real else seen.centre).real, (corner if way.imag else seen.centre).imag
        )
        return not (self._press.touch and seen.holds(ahead))

    def _inside(self, rect: pygame.Rect) -> pygame.Rect:
        return rect.inflate(-2 * EDGE * self._kit.scale, -2 * EDGE * self._kit.scale)

    def _begin_carry(self, alone: bool = False) -> bool:
        if self._gesture != "pressed" or self._piece is None or self._play.table.locked[self._piece]:
            return False
        self._handling.lift(self._piece, self._start, alone or _held(pygame.KMOD_CTRL | pygame.KMOD_ALT))
        self._gesture = "carry"
        return True

    def _follow(self) -> None:
        if self._gesture == "carry":
            self._handling.move_hand(self._scene.camera.to_table(self._at))

    def _tap(self) -> None:
        handling, piece = self._handling, self._piece
        if (piece is not None or not self._in_strip) and self._sorting.tapped(piece, self._start):
            handling.select(piece)
            return
        if piece is None and self._live and not (self._in_strip or self._adding):
            self._hinting.tapped(self._start)
        if piece is None or self._adding or not self._press.touch:
            handling.select(piece, self._adding)
            return
        chosen = bool(handling.chosen[piece])
        if not (chosen and handling.several):
            handling.select(piece)
        if chosen or self._play.table.sizes[piece] <= MOST_TURNED_BY_ONE_TAP:
            handling.turn(1, piece)

    def _box(self) -> Box:
        return Box.around(np.array([self._start, self._scene.camera.to_table(self._at)]))


def _held(modifiers: int) -> bool:
    return bool(pygame.key.get_mods() & modifiers)


def _nearest(rect: pygame.Rect, point: complex) -> complex:
    return complex(min(max(point.real, rect.left), rect.right), min(max(point.imag, rect.top), rect.bottom))
