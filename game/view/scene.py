"""The table on screen. It watches the table, and whatever moved there flies to its new place here."""

import math
import time

import numpy as np
import pygame

from game.table.table import Table
from game.view.backdrop import Backdrop
from game.view.camera import LEAST_ZOOM, Camera, fitting_zoom
from game.view.canvas import Arrangement, Canvas
from game.view.floater import Floater
from game.view.resting import Resting
from game.view.surfaces import pixel
from game.view.texture import Texture
from solver.arrays import Bools, Complexes, Ints
from solver.geometry import Box, shortest_turn, spin

MOST_FLIGHTS = 8
FLIGHT_SECONDS = 0.4


class Scene:
    def __init__(self, table: Table, texture: Texture, backdrop: Backdrop) -> None:
        count = table.puzzle.count
        self.table, self.camera = table, Camera()
        self.doorway = 0j  # the screen point from which pieces fly out of trays
        self.border_only = False
        self.selected: Bools = np.zeros(count, bool)
        self.eased = True
        self.closest_zoom = 280
        self.flight_seconds = FLIGHT_SECONDS
        self.window = pygame.Rect(0, 0, 1, 1)
        self.area = self.window  # the part of the window that no bar covers
        self.hand: Floater | None = None
        self.pivot = 0j  # where on the table the hand took hold
        self._floaters: list[Floater] = []
        self._group, self._put_away = table.group.copy(), table.tray > 0
        self._laid = Arrangement(
            table.everything,
            table.position.copy(),
            table.angle.copy(),
            table.layers,
            self.selected.copy(),
            self.visible,
        )
        self._visible = self.visible
        self._seen: tuple[object, ...] = ()
        self.resting = Resting(table.puzzle, texture, self._laid, backdrop)

    @property
    def visible(self) -> Bools:
        here: Bools = self.table.tray == 0
        return here & (self.table.puzzle.on_border | ~self.table.loose) if self.border_only else here

    @property
    def settled(self) -> bool:
        """Whether the window shows the table as it is, with nothing moving."""
        moving = any(
            not (each.held and each.still and each.lifted) or each.unfinished for each in self._floaters
        )
        return not self.camera.gliding and not moving and self.resting.sharp.clean

    @property
    def bounds(self) -> Box:
        """The pieces on the table, and the board if it is in use or there are none."""
        table, visible = self.table, self._visible
        corners = [*table.bounds(visible)] if visible.any() else []
        corners += table.puzzle.board if table.has_board or not corners else []
        return Box.around(np.array(corners), 0.15)

    def fit(self, box: Box | None = None) -> None:
        self.sync()
        box = box or self.bounds
        self.camera.look_at(box.centre, min(fitting_zoom(box, self.area), self.area.height // 2.2), self.area)

    def reveal(self, box: Box, least_zoom: float = 0, area: pygame.Rect | None = None) -> None:
        """Move the camera, if need be, so that a box can be seen well in an area of the window."""
        area = area or self.area
        camera, seen = self.camera, self.camera.box_of(area)
        zoom = min(max(camera.zoom, least_zoom), fitting_zoom(box.grown(0.4), area))
        if zoom > camera.zoom * 1.2 or not (seen.holds(box.low) and seen.holds(box.high)):
            camera.look_at(box.centre, zoom, area)

    def on_screen(self, piece: int, points: Complexes) -> Complexes:
        """Points of a piece's own frame, where the player sees them."""
        placed = self.table.placed(piece, points)
        if (hand := self.hand) and piece in hand.arrangement.pieces:
            placed = hand.at + (placed - self.pivot) * spin(hand.turn)
        return placed * self.camera.zoom - self.camera.origin

    def grab(self, pieces: Bools, at: complex) -> None:
        """Lift pieces into the hand, by a point of the table. The caller then moves `hand`."""
        self.sync()
        self.hand = self._lift(np.flatnonzero(pieces), at)
        self.hand.held, self.pivot = True, at

    def release(self) -> None:
        """Let the hand's pieces fly to wherever the table now has them."""
        if hand := self.hand:
            self.hand = None
            self._send(hand, 0.09)

    def sync(self) -> None:
        """Catch up with the table, the selection and the filter."""
        table, laid = self.table, self._laid
        state = (table.revision, self.border_only, self.selected.tobytes())
        if state == self._seen:
            return
        visible, layers = self.visible, table.layers
        moved = (np.abs(table.position - laid.position) > 1e-3) | (table.angle != laid.angle)
        was_shown = laid.shown.copy()
        brought_out = self._put_away & visible
        for floater in self._floaters:  # the hand has already brought these
            brought_out[floater.arrangement.pieces] = False
        laid.position[brought_out] += (
            self.camera.to_table(self.doorway) - laid.position[self._group[brought_out]]
        )
        self._launch(brought_out | (moved & visible & self._visible))
        self._put_away = table.tray > 0
        changed = (
            moved | (visible != self._visible) | (self.selected != laid.selected) | (layers != laid.layer)
        )
        before = laid.position[changed & was_shown]
        laid.position[:], laid.angle[:], laid.layer[:] = table.position, table.angle, layers
        laid.selected[:], self._visible, self._group, self._seen = (
            self.selected,
            visible,
            table.group.copy(),
            state,
        )
        self._refresh_shown()
        self.resting.mark_pieces(np.concatenate([before, laid.position[changed & laid.shown]]))

    def advance(self, seconds: float, deadline: float) -> bool:
        """Animate, then paint until the deadline. Returns whether there is anything new to draw."""
        self.sync()
        camera, resting, was_settled = self.camera, self.resting, self.settled
        seconds = seconds if self.eased else math.inf
        camera.advance(seconds)
        bounds = self.bounds
        camera.confine(Box.around(np.array([*bounds, *self.table.puzzle.board])), self.area)
        fitting = fitting_zoom(bounds, self.area)
        camera.limits = max(LEAST_ZOOM, min(fitting // 2, 24)), max(fitting, self.closest_zoom)
        resting.cover(bounds, self.area)
        resting.follow(camera, self.window.size)
        was_settled &= resting.sharp.clean
        for floater in list(self._floaters):
            floater.advance(seconds)
            self._tend(floater)
        while canvas := self._most_urgent():
            canvas.step()
            if canvas.clean or not canvas.wrong:
                for floater in list(self._floaters):
                    self._tend(floater)
            if time.perf_counter() > deadline:
                break
        while resting.looking_ahead and time.perf_counter() < deadline:
            resting.look_ahead()
        return not was_settled

    @property
    def unpainted(self) -> bool:
        return self._most_urgent() is not None or self.resting.looking_ahead

    @property
    def has_work(self) -> bool:
        return not (self.settled and self.resting.overview.clean)

    def draw(self, target: pygame.Surface) -> None:
        self.resting.draw(target, self.camera)
        for floater in self._floaters:
            if floater is not self.hand:
                floater.draw(target, self.camera, smooth=len(self._floaters) <= 3)

    def draw_hand(self, target: pygame.Surface) -> None:
        """Apart from the rest, so that it can pass over the bars."""
        if self.hand:
            self.hand.draw(target, self.camera, smooth=True)

    def _most_urgent(self) -> Canvas | None:
        sharp, overview = self.resting.sharp, self.resting.overview
        lifting = (each.unfinished for each in reversed(self._floaters) if not each.ready or not sharp.wrong)
        sharp_matters = sharp.zoom == self.camera.zoom or sharp.wrong
        in_order = (*lifting, sharp if sharp_matters else None, overview)
        return next((canvas for canvas in in_order if canvas and not canvas.clean), None)

    def _tend(self, floater: Floater) -> None:
        """Hand pieces over between a floater and the table, each time only once the other shows them."""
        zoom = self.resting.sharp.zoom
        floater.prepare(self.camera, self.window, lambda: self.resting.sprites(zoom))
        if floater.ready and not floater.lifted:
            floater.lifted = True
            self._hand_over(floater)
        elif floater.landed:
            box = floater.box().grown(self.table.puzzle.radius)
            if self.resting.sharp.is_right_in(pygame.Rect(pixel(box.low * zoom), pixel(box.size * zoom))):
                self._floaters.remove(floater)
        elif floater.lifted and floater.still and not floater.held:
            floater.landed = True
            self._hand_over(floater)

    def _hand_over(self, floater: Floater) -> None:
        self._refresh_shown()
        self.resting.mark_pieces(self._laid.position[floater.arrangement.pieces])

    def _refresh_shown(self) -> None:
        self._laid.shown[:] = self._visible
        for floater in self._floaters:
            if not floater.landed and (floater.lifted or not floater.held):
                self._laid.shown[floater.arrangement.pieces] = False

    def _launch(self, moved: Bools) -> None:
        """Start a flight for each part that moved as one, unless there are too many to follow."""
        for floater in [each for each in self._floaters if moved[each.arrangement.pieces].any()]:
            if self._moves_as_one(floater):
                moved[floater.arrangement.pieces] = False
                if not floater.held and self._goal(floater) != (floater.goal_at, floater.goal_turn):
                    self._send(floater, self.flight_seconds)
            else:
                self._ground(floater)
        pieces = np.flatnonzero(moved)
        parts = self._group[pieces] * len(moved) + self.table.group[pieces]
        distinct = sorted(set(parts.tolist()))
        if not self.eased or len(distinct) > MOST_FLIGHTS:
            return
        for part in distinct[: max(0, MOST_FLIGHTS - len(self._floaters))]:
            members = pieces[parts == part]
            self._send(self._lift(members, complex(self._laid.position[members].mean())), self.flight_seconds)

    def _lift(self, pieces: Ints, at: complex) -> Floater:
        laid = self._laid
        for floater in [each for each in self._floaters if np.isin(each.arrangement.pieces, pieces).any()]:
            self._ground(floater)
        position, angle = laid.position[pieces] - at, laid.angle[pieces]
        looks = laid.layer[pieces], laid.selected[pieces], np.ones(len(pieces), bool)
        self._floaters.append(Floater(Arrangement(pieces, position, angle, *looks), at))
        return self._floaters[-1]

    def _ground(self, floater: Floater) -> None:
        self._floaters.remove(floater)
        self.hand = None if floater is self.hand else self.hand
        self._hand_over(floater)

    def _send(self, floater: Floater, seconds: float) -> None:
        if not (self._moves_as_one(floater) and self.visible[floater.arrangement.pieces].all()):
            self._ground(floater)
            return
        at, turn = self._goal(floater)
        near = abs(at - floater.at) < 1
        was_landed = floater.landed
        floater.fly(at, turn, min(seconds, 0.16) if near else seconds)
        if was_landed:
            self._hand_over(floater)

    def _goal(self, floater: Floater) -> tuple[complex, float]:
        """The floater's pose that puts its first piece where the table has it."""
        carried, piece = floater.arrangement, floater.arrangement.pieces[0]
        turn = floater.goal_turn + shortest_turn(
            self.table.angle[piece] - carried.angle[0] - floater.goal_turn
        )
        return complex(self.table.position[piece] - carried.position[0] * spin(turn)), round(float(turn), 3)

    def _moves_as_one(self, floater: Floater) -> bool:
        (at, turn), carried = self._goal(floater), floater.arrangement
        return bool(
            np.abs(at + carried.position * spin(turn) - self.table.position[carried.pieces]).max() < 0.01
        )
