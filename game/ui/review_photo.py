"""One photo of a review, with its pieces and built parts outlined. A drag may draw on it."""

from collections.abc import Callable

import numpy as np
import pygame
from pygame import FRect

from game.sources.review import Review, Shot
from game.storage.jpegs import from_jpeg
from game.storage.shots import KEPT_SIDE
from game.ui.picture_view import PictureView
from game.ui.screen import LEFT, Press
from game.ui.widgets import Kit
from game.view import marks, theme
from game.view.surfaces import to_surface
from solver.arrays import Complexes
from solver.geometry import Box, as_points

NUMBERED = 28  # layout pixels across a piece that its number does not hide
LINE, PEN, SMALLEST_NUMBER, LARGEST_NUMBER = 2, 3, 7, 13


class PhotoView(PictureView):
    def __init__(
        self, kit: Kit, tapped: Callable[[complex], None], drawn: Callable[[Complexes], None]
    ) -> None:
        """Both get points of the full photo."""
        super().__init__(kit, tapped)
        self._drawn = drawn
        self.drawing = False  # whether a drag draws, instead of panning
        self._stroke: list[complex] = []
        self._jpeg, self._picture = b"", pygame.Surface((0, 0))

    def press(self, press: Press) -> None:
        super().press(press)
        self._stroke = [self._in_picture(press.point)] if self.drawing and press.button == LEFT else []

    def drag(self, point: complex, shift: complex) -> None:
        if not self._stroke:
            super().drag(point, shift)
        elif self._strayed(point):
            self._stroke.append(self._in_picture(point))

    def release(self, point: complex | None) -> None:
        stroke, self._stroke = self._stroke, []
        if not self.drawing:
            super().release(point)
        elif point is not None and len(stroke) > 1:
            self._drawn(np.array(stroke))

    def pinch(self, centre: complex, shift: complex, factor: float, degrees: float) -> None:
        self._stroke = []
        super().pinch(centre, shift, factor, degrees)

    def draw(self, shot: Shot, stage: FRect, review: Review) -> None:
        kit, whole = self._kit, Box(0j, complex(*shot.size))
        if self._jpeg is not shot.jpeg or self.stage != kit.device(stage):
            self._jpeg, self._picture = shot.jpeg, to_surface(from_jpeg(shot.jpeg, KEPT_SIDE))
            self.frame(whole, kit.device(stage))
        kit.target.set_clip(self.stage)
        self.draw_picture(self._picture, whole)
        if shot.place is not None:
            marks.stroke(kit.target, self.on_screen(shot.place), theme.TEXT, kit.scale, closed=True)
        for outline in review.lost(shot):
            marks.stroke(kit.target, self.on_screen(outline), theme.WARNING, LINE * kit.scale, closed=True)
        for part in shot.built:
            colour = theme.FAINT if part in shot.dropped else theme.BUILT
            for outline in (part.outline, *part.holes):
                marks.stroke(kit.target, self.on_screen(outline), colour, LINE * kit.scale, closed=True)
        self._draw_pieces(shot, review)
        if len(self._stroke) > 1:
            marks.stroke(
                kit.target, self.on_screen(as_points(np.array(self._stroke))), theme.TEXT, PEN * kit.scale
            )
        kit.target.set_clip(None)

    def _draw_pieces(self, shot: Shot, review: Review) -> None:
        kit, numbers, repeats = self._kit, review.numbers, review.repeats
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
