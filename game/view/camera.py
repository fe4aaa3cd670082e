"""What part of the table the window shows: a table point p appears at p * zoom - origin."""

import math

import pygame

from solver.geometry import Box

LEAST_ZOOM = 3
GLIDE_RATE = 16  # per second
KEPT_SHARE = 0.25  # of the view: how much of it the pieces fill when panning stops


class Camera:
    """At rest the zoom and origin are whole numbers, so that pieces on a grid meet without a gap."""

    def __init__(self) -> None:
        self.zoom, self.origin = 1.0, 0j
        self.limits = (LEAST_ZOOM, 300)
        self.fixed = False  # whether the player may not move it
        self.pinching = False
        self._goal: tuple[int, complex] | None = None

    @property
    def at_rest(self) -> bool:
        return self._goal is None and not self.pinching

    @property
    def gliding(self) -> bool:
        return self._goal is not None

    @property
    def goal(self) -> tuple[int, complex] | None:
        """The zoom and origin to which it glides."""
        return self._goal

    def to_screen(self, point: complex) -> complex:
        return point * self.zoom - self.origin

    def to_table(self, point: complex) -> complex:
        return (point + self.origin) / self.zoom

    def box_of(self, area: pygame.Rect) -> Box:
        return Box(self.to_table(complex(*area.topleft)), self.to_table(complex(*area.bottomright)))

    def pan(self, shift: complex) -> None:
        shift = 0j if self.fixed else _whole(shift)
        self.origin -= shift
        if self._goal:
            self._goal = self._goal[0], self._goal[1] - shift

    def zoom_by(self, factor: float, about: complex) -> None:
        """Glide to a nearer or further view, keeping the table still under one screen point."""
        start = self._goal[0] if self._goal else self.zoom
        zoom = self._allowed(math.ceil(start * factor) if factor > 1 else math.floor(start * factor))
        self._goal = round(zoom), _whole(self.to_table(about) * zoom - about)

    def pinch(self, factor: float, about: complex) -> None:
        """Follow the fingers at once."""
        point = self.to_table(about)
        self.zoom = self._allowed(self.zoom * factor)
        self.origin, self._goal, self.pinching = point * self.zoom - about, None, True

    def end_pinch(self, about: complex) -> None:
        if self.pinching:
            self.pinching = False
            self.zoom_by(1, about)

    def confine(self, box: Box, area: pygame.Rect) -> None:
        """Pan back, if need be, until a box reaches well into an area."""
        if self.gliding:
            return
        (low, high), kept = map(self.to_screen, box), KEPT_SHARE * min(area.size)

        def pull(start: float, end: float, first: int, last: int) -> float:
            reach = min(kept, end - start)
            return max(0, first + reach - end) + min(0, last - reach - start)

        across, down = (
            pull(low.real, high.real, area.left, area.right),
            pull(low.imag, high.imag, area.top, area.bottom),
        )
        self.pan(complex(across, down))

    def fit(self, box: Box, area: pygame.Rect) -> None:
        self.look_at(box.centre, fitting_zoom(box, area), area)

    def look_at(self, point: complex, zoom: float, area: pygame.Rect) -> None:
        whole = max(LEAST_ZOOM, round(zoom))
        self._goal = whole, _whole(point * whole - complex(*area.center))

    def advance(self, seconds: float) -> None:
        """Glide on; an infinite time arrives at once."""
        if self._goal is None:
            return
        zoom, origin = self._goal
        share = 1 - math.exp(-GLIDE_RATE * seconds)
        self.zoom += (zoom - self.zoom) * share
        self.origin += (origin - self.origin) * share
        if abs(zoom - self.zoom) < 0.004 * zoom and abs(origin - self.origin) < 2 + 0.004 * abs(origin):
            self.zoom, self.origin, self._goal = zoom, origin, None

    def _allowed(self, zoom: float) -> float:
        least, most = (self.zoom, self.zoom) if self.fixed else self.limits
        return min(max(zoom, min(least, self.zoom)), max(most, self.zoom))


def fitting_zoom(box: Box, area: pygame.Rect) -> int:
    return max(LEAST_ZOOM, int(min(area.width / box.size.real, area.height / box.size.imag)))


def _whole(point: complex) -> complex:
    return complex(round(point.real), round(point.imag))
