"""The table at rest: a sharp canvas of what the window shows, and a small one of everything.

The small one stands in, stretched, wherever the sharp one has nothing yet.
"""

from collections.abc import Iterator

import numpy as np
import pygame

from game.table.puzzle import Puzzle
from game.view.backdrop import Backdrop
from game.view.camera import Camera, fitting_zoom
from game.view.canvas import Arrangement, Canvas
from game.view.sprites import Sprites
from game.view.surfaces import blank, pixel
from game.view.texture import Texture
from solver.arrays import Complexes
from solver.geometry import Box

AHEAD_BATCH = 200
OVERVIEW_ZOOM = 64  # at most; more would only cost time


class Resting:
    def __init__(
        self, puzzle: Puzzle, texture: Texture, arrangement: Arrangement, backdrop: Backdrop
    ) -> None:
        self.backdrop = backdrop
        self._puzzle, self._texture, self._arrangement = puzzle, texture, arrangement
        self._sprites = Sprites(puzzle, texture, 1)
        self.sharp = self.overview = Canvas(arrangement, self._sprites, blank((0, 0)), self._paint_backdrop)
        self._spare = blank((0, 0))
        self._ahead: Iterator[object] | None = None
        self._goal: tuple[int, complex] | None = None

    def sprites(self, zoom: int) -> Sprites:
        if zoom == self.overview.zoom:
            return self.overview.sprites
        if zoom != self._sprites.zoom:
            self._sprites = Sprites(self._puzzle, self._texture, zoom)
        return self._sprites

    def mark_pieces(self, positions: Complexes) -> None:
        for canvas in (self.sharp, self.overview):
            canvas.mark_pieces(positions)

    def lay_on(self, backdrop: Backdrop) -> None:
        if backdrop != self.backdrop:
            self.backdrop = backdrop
            self.mark_all()

    def mark_all(self) -> None:
        for canvas in (self.sharp, self.overview):
            canvas.mark(canvas.rect, canvas.wrong)

    def cover(self, bounds: Box, area: pygame.Rect) -> None:
        """See that the overview holds this part of the table."""
        old = self.overview
        held = Box(complex(*old.rect.topleft) / old.zoom, complex(*old.rect.bottomright) / old.zoom)
        if held.holds(bounds.low) and held.holds(bounds.high):
            return
        zoom = min(OVERVIEW_ZOOM, fitting_zoom(bounds, area))
        roomy = bounds.grown(0.06 * abs(bounds.size))
        rect = pygame.Rect(pixel(roomy.low * zoom), pixel(roomy.size * zoom))
        rect = rect.clip(pygame.Rect(rect.center, (0, 0)).inflate(3 * area.width, 3 * area.height))
        if (zoom, rect) != (old.zoom, old.rect):
            self.overview = self._successor(blank(rect.size), zoom, complex(*rect.topleft), [old])

    def follow(self, camera: Camera, size: tuple[int, int]) -> None:
        """Keep the sharp canvas under the window, unless the zoom is still changing."""
        sharp = self.sharp
        if camera.goal != self._goal:
            self._goal = camera.goal
            self._ahead = (
                self._cut_ahead(*camera.goal, size) if camera.goal and camera.goal[0] != sharp.zoom else None
            )
        if camera.zoom == sharp.zoom and size == sharp.rect.size:
            for strip in sharp.move_to(*pixel(camera.origin)):
                sharp.surface.fill(self.backdrop.colour, sharp.local(strip))
                self.overview.stretch_onto(sharp.surface, sharp.local(strip), sharp.zoom, camera.origin)
                sharp.mark(strip, sharp.blurred)
        elif camera.at_rest:
            surface = self._spare if self._spare.size == size else blank(size)
            self.sharp = self._successor(surface, round(camera.zoom), camera.origin, [self.overview, sharp])
            self._spare = sharp.surface

    @property
    def looking_ahead(self) -> bool:
        return self._ahead is not None

    def look_ahead(self) -> None:
        """Use a moment of a glide to cut the sprites that will be wanted at its end."""
        if self._ahead and next(self._ahead, True):
            self._ahead = None

    def draw(self, target: pygame.Surface, camera: Camera) -> None:
        if camera.zoom == self.sharp.zoom and target.size == self.sharp.rect.size:
            target.blit(self.sharp.surface, (0, 0))
        else:
            self._stretch(target, camera.zoom, camera.origin, [self.overview, self.sharp])

    def _cut_ahead(self, zoom: int, origin: complex, size: tuple[int, int]) -> Iterator[None]:
        laid, seen = self._arrangement, Box(origin / zoom, (origin + complex(*size)) / zoom)
        pieces = np.flatnonzero(laid.shown & seen.grown(self._puzzle.radius).holds(laid.position))
        pieces = pieces[np.argsort(np.abs(laid.position[pieces] - seen.centre))]
        for start in range(0, len(pieces), AHEAD_BATCH):
            batch = pieces[start : start + AHEAD_BATCH]
            yield from self.sprites(zoom).get(batch, laid.angle[batch], laid.selected[batch])

    def _successor(
        self, surface: pygame.Surface, zoom: int, origin: complex, sources: list[Canvas]
    ) -> Canvas:
        canvas = Canvas(self._arrangement, self.sprites(zoom), surface, self._paint_backdrop)
        canvas.rect.topleft = pixel(origin)
        self._stretch(surface, zoom, origin, sources)
        canvas.mark(canvas.rect, canvas.blurred)
        return canvas

    def _stretch(self, target: pygame.Surface, zoom: float, origin: complex, sources: list[Canvas]) -> None:
        """Fill the target from the last canvas, then from earlier ones where that leaves gaps."""
        gaps = [target.get_rect()]
        for canvas in reversed(sources):
            for gap in gaps:
                canvas.stretch_onto(target, gap, zoom, origin)
            gaps = [rest for gap in gaps for rest in _outside(gap, canvas.seen_at(zoom, origin))]
        for gap in gaps:
            target.fill(self.backdrop.colour, gap)

    def _paint_backdrop(self, tile: pygame.Surface, rect: pygame.Rect, zoom: int) -> None:
        self.backdrop.paint(tile, rect, zoom)


def _outside(area: pygame.Rect, hole: pygame.Rect) -> list[pygame.Rect]:
    if not (hole := hole.clip(area)):
        return [area]
    parts = [
        pygame.Rect(area.left, area.top, area.width, hole.top - area.top),
        pygame.Rect(area.left, hole.bottom, area.width, area.bottom - hole.bottom),
        pygame.Rect(area.left, hole.top, hole.left - area.left, hole.height),
        pygame.Rect(hole.right, hole.top, area.right - hole.right, hole.height),
    ]
    return [part for part in parts if part]
