"""A picture in a part of the window. It zooms and pans, and tells of taps."""

import math
from collections.abc import Callable

import numpy as np
import pygame

from game.ui.screen import LEFT, Hands, Press, wheel_zoom
from game.ui.widgets import Kit
from game.view.camera import Camera, fitting_zoom
from game.view.surfaces import pixel
from solver.arrays import Complexes, Floats
from solver.geometry import Box, as_complex

UNITS = 12  # along the longer side of the whole; the camera's zoom is in pixels to one of these
MOST_ZOOM = 8  # times that of the whole
FILLED = 0.92  # of the stage, by a picture whose edge is in view
TAP_SLOP = 8  # layout pixels


class PictureView(Hands):
    """Its points are those of the full picture, of which a reduced copy may be shown."""

    def __init__(self, kit: Kit, tapped: Callable[[complex], None]) -> None:
        self._kit, self._tapped = kit, tapped
        self.camera = Camera()
        self.stage = pygame.Rect()  # in device pixels
        self._whole, self._unit = Box(0j, 0j), 1.0
        self._tap: complex | None = None

    @property
    def zoom(self) -> float:
        """Device pixels to a point."""
        return self.camera.zoom / self._unit

    @property
    def seen(self) -> Box:
        return Box(*(corner * self._unit for corner in self.camera.box_of(self.stage)))

    def to_screen(self, points: Complexes) -> Complexes:
        return np.asarray(points * self.zoom - self.camera.origin)

    def on_screen(self, outline: Floats) -> Complexes:
        return self.to_screen(as_complex(outline))

    def frame(self, whole: Box, stage: pygame.Rect, part: Box | None = None, within: bool = True) -> None:
        """Show a part, or else the whole, at once. The view stays `within` the whole as far as it can."""
        self.stage, self._whole = stage, whole
        self._unit = max(whole.size.real, whole.size.imag) / UNITS
        far, near = self._in_units(whole), self._in_units(part or whole)
        least = fitting_zoom(far, stage)
        first = max(fitting_zoom(near, stage), least * within)
        self.camera.limits = min(least, first), MOST_ZOOM * max(least, first // 2)
        shift, slack = near.centre - far.centre, (far.size - FILLED * complex(*stage.size) / first) / 2
        if within and part:
            across, down = max(0, slack.real), max(0, slack.imag)
            shift = complex(np.clip(shift.real, -across, across), np.clip(shift.imag, -down, down))
        self.camera.look_at(far.centre + shift, first, stage)
        self.camera.advance(math.inf)

    def advance(self, seconds: float) -> None:
        self.camera.advance(seconds)
        if self._whole.size:
            self.camera.confine(self._in_units(self._whole), self.stage)

    def press(self, press: Press) -> None:
        self._tap = press.point if press.button == LEFT else None

    def drag(self, point: complex, shift: complex) -> None:
        if self._strayed(point):
            self.camera.pan(shift)

    def release(self, point: complex | None) -> None:
        if point is not None and self._tap is not None:
            self._tapped(self._in_picture(point))

    def pinch(self, centre: complex, shift: complex, factor: float, degrees: float) -> None:
        self._tap = None
        self.camera.pan(shift)
        self.camera.pinch(factor, centre)

    def end_pinch(self, centre: complex | None) -> None:
        self.camera.end_pinch(complex(*self.stage.center) if centre is None else centre)

    def wheel(self, point: complex, notches: complex) -> None:
        self.camera.zoom_by(wheel_zoom(notches.imag), point)

    def swipe(self, shift: complex) -> None:
        self.camera.pan(shift)

    def draw_picture(self, picture: pygame.Surface, place: Box) -> None:
        """Draw as much as the stage shows of a picture that fills a box."""
        scale, seen = picture.width / place.size.real, self.seen
        source = pygame.Rect(pixel((seen.low - place.low) * scale), pixel(seen.size * scale)).inflate(4, 4)
        if source := source.clip(picture.get_rect()):
            size = pixel(complex(*source.size) / scale * self.zoom)
            corner = (place.low + complex(*source.topleft) / scale) * self.zoom - self.camera.origin
            self._kit.target.blit(
                pygame.transform.smoothscale(picture.subsurface(source), size), pixel(corner)
            )

    def _strayed(self, point: complex) -> bool:
        """Whether the press has moved too far to be a tap."""
        if self._tap is not None and abs(point - self._tap) > TAP_SLOP * self._kit.scale:
            self._tap = None
        return self._tap is None

    def _in_picture(self, point: complex) -> complex:
        return self.camera.to_table(point) * self._unit

    def _in_units(self, box: Box) -> Box:
        return Box(box.low / self._unit, box.high / self._unit)
