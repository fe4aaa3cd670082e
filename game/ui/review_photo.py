"""One photo of a review, with its pieces outlined. It zooms and pans, and tells of taps and strokes."""

import math
from collections.abc import Callable

import numpy as np
import pygame
from pygame import FRect

from game.sources.review import Review, Shot
from game.storage.jpegs import from_jpeg
from game.ui.screen import LEFT, Hands, Press
from game.ui.widgets import Kit
from game.view import marks, theme
from game.view.camera import Camera, fitting_zoom
from game.view.surfaces import pixel, to_surface
from solver.arrays import Complexes, Floats
from solver.geometry import Box, as_complex, as_points

UNITS = 12  # along a photo's longer side; the camera's zoom is in pixels to one of these
MOST_ZOOM, WHEEL_ZOOM = 8, 1.2
NUMBERED = 28  # layout pixels across a piece that its number does not hide
TAP_SLOP = 8  # layout pixels
LINE, PEN, SMALLEST_NUMBER, LARGEST_NUMBER = 2, 3, 7, 13


class PhotoView(Hands):
    def __init__(
        self, kit: Kit, tapped: Callable[[complex], None], drawn: Callable[[Complexes], None]
    ) -> None:
        """Both get points of the full photo."""
        self._kit, self._tapped, self._drawn = kit, tapped, drawn
        self.drawing = False  # whether a drag draws, instead of panning
        self._stroke: list[complex] = []
        self.camera = Camera()
        self._shown: tuple[bytes, pygame.Rect] | None = None
        self._picture = pygame.Surface((0, 0))
        self._unit = 1.0  # pixels of the full photo
        self._tap: complex | None = None

    def on_screen(self, outline: Floats) -> Complexes:
        return np.asarray(as_complex(outline) / self._unit * self.camera.zoom - self.camera.origin)

    def press(self, press: Press) -> None:
        self._tap = press.point if press.button == LEFT else None
        self._stroke = [self._in_photo(press.point)] if self.drawing and press.button == LEFT else []

    def drag(self, point: complex, shift: complex) -> None:
        if self._tap is None or abs(point - self._tap) > TAP_SLOP * self._kit.scale:
            self._tap = None
            if self._stroke:
                self._stroke.append(self._in_photo(point))
            else:
                self.camera.pan(shift)

    def release(self, point: complex | None) -> None:
        stroke, self._stroke = self._stroke, []
        if point is not None and self._tap is not None and not self.drawing:
            self._tapped(self._in_photo(point))
        elif point is not None and len(stroke) > 1 and self.drawing:
            self._drawn(np.array(stroke))

    def pinch(self, centre: complex, shift: complex, factor: float, degrees: float) -> None:
        self._tap, self._stroke = None, []
        self.camera.pan(shift)
        self.camera.pinch(factor, centre)

    def end_pinch(self, centre: complex | None) -> None:
        self.camera.end_pinch(complex(*self._kit.target.get_rect().center) if centre is None else centre)

    def wheel(self, point: complex, notches: complex) -> None:
        self.camera.zoom_by(WHEEL_ZOOM**notches.imag, point)

    def swipe(self, shift: complex) -> None:
        self.camera.pan(shift)

    def draw(self, shot: Shot, stage: FRect, review: Review) -> None:
        kit, numbers, repeats = self._kit, review.numbers, review.repeats
        if not self._shown or self._shown[0] is not shot.jpeg or self._shown[1] != kit.device(stage):
            self._show(shot, kit.device(stage))
        self._draw_picture(self._unit * shot.reduction)
        if shot.place is not None:
            marks.stroke(kit.target, self.on_screen(shot.place), theme.TEXT, kit.scale, closed=True)
        for outline in review.lost(shot):
            marks.stroke(kit.target, self.on_screen(outline), theme.WARNING, LINE * kit.scale, closed=True)
        for piece in shot.pieces:
            points, used = self.on_screen(piece.outline), piece in numbers and piece not in repeats
            size, centre = float(np.ptp(points.real)) / kit.scale, kit.layout(points.mean())
            if kit.window.inflate(size, size).collidepoint(centre):
                line, height = min(LINE, size / 30), min(LARGEST_NUMBER, max(SMALLEST_NUMBER, size // 4))
                marks.stroke(
                    kit.target, points, theme.ACCENT if used else theme.FAINT, line * kit.scale, closed=True
                )
                if size > NUMBERED or piece not in numbers:
                    colour = theme.ACCENT if used else theme.MUTED
                    kit.badge(str(numbers.get(piece, "×")), centre, colour, height)
        if len(self._stroke) > 1:
            marks.stroke(
                kit.target, self.on_screen(as_points(np.array(self._stroke))), theme.TEXT, PEN * kit.scale
            )

    def _in_photo(self, point: complex) -> complex:
        return self.camera.to_table(point) * self._unit

    def _show(self, shot: Shot, stage: pygame.Rect) -> None:
        self._shown, self._unit = (shot.jpeg, stage), max(shot.size) / UNITS
        self._picture, whole = to_surface(from_jpeg(shot.jpeg)), Box(0j, complex(*shot.size) / self._unit)
        self.camera.limits = fitting_zoom(whole, stage), MOST_ZOOM * fitting_zoom(whole, stage)
        self.camera.fit(whole, stage)
        self.camera.advance(math.inf)

    def _draw_picture(self, unit: float) -> None:
        """`unit` is in pixels of the reduced copy."""
        camera, target = self.camera, self._kit.target
        seen = camera.box_of(target.get_rect())
        source = pygame.Rect(pixel(seen.low * unit), pixel(seen.size * unit)).inflate(4, 4)
        if source := source.clip(self._picture.get_rect()):
            size = pixel(complex(*source.size) / unit * camera.zoom)
            part = pygame.transform.smoothscale(self._picture.subsurface(source), size)
            target.blit(part, pixel(camera.to_screen(complex(*source.topleft) / unit)))
