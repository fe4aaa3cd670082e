"""A cached picture of some pieces at one zoom, repainted a tile at a time where it is out of date.

Rectangles here are in zoomed pixels: a table point p lies at p * zoom.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pygame

from game.host.blending import BLEND
from game.view.sprites import Sprites
from game.view.surfaces import blank
from solver.arrays import Bools, Complexes, Floats, Ints

BLIT_PIXELS = 200_000
MOST_BLITS = 160

Underpaint = Callable[[pygame.Surface, pygame.Rect, int], None]
Tiles = dict[tuple[int, int], pygame.Rect]


@dataclass(eq=False)
class Arrangement:
    """The pieces that a canvas shows."""

    pieces: Ints
    position: Complexes
    angle: Floats
    layer: Ints  # higher lies on top; one group is one layer, so that it casts no shadow on itself
    selected: Bools
    shown: Bools


class Canvas:
    def __init__(
        self, arrangement: Arrangement, sprites: Sprites, surface: pygame.Surface, backdrop: Underpaint | None
    ) -> None:
        """With no backdrop the canvas is transparent."""
        self.arrangement, self.sprites, self.surface = arrangement, sprites, surface
        self.zoom = sprites.zoom
        self.rect = surface.get_rect()
        self.wrong: Tiles = {}  # shows something that is no longer so
        self.blurred: Tiles = {}  # shows the right things, stretched from another zoom
        self._backdrop = backdrop
        self._tile = 128 if self.zoom < 32 else 256
        self._job: Iterator[None] | None = None
        self._job_rect: pygame.Rect | None = None

    @property
    def clean(self) -> bool:
        return not (self.wrong or self.blurred or self._job)

    def is_right_in(self, rect: pygame.Rect) -> bool:
        busy = self._job_rect is not None and self._job_rect.colliderect(rect)
        return not busy and rect.collidelist(list(self.wrong.values())) < 0

    def mark(self, rect: pygame.Rect, tiles: Tiles) -> None:
        """Note in `wrong` or `blurred` that a rectangle needs painting."""
        rect, size = rect.clip(self.rect), self._tile
        if not rect:
            return
        for row in range(rect.top // size, (rect.bottom - 1) // size + 1):
            for column in range(rect.left // size, (rect.right - 1) // size + 1):
                part = rect.clip(column * size, row * size, size, size)
                tiles[column, row] = part.union(tiles.get((column, row), part))

    def mark_pieces(self, positions: Complexes) -> None:
        if len(positions) > 12:
            # One mark for each square of a coarse grid keeps this quick for thousands of pieces.
            step = self._tile / self.zoom
            corners = (np.floor(positions.real / step) + 1j * np.floor(positions.imag / step)) * self._tile
            corners = corners[self._near(corners, self.rect, self._tile + self.sprites.margin)]
        else:
            step, corners = 0, positions * self.zoom
        margin = self.sprites.margin + 1
        side = round(step * self.zoom) + 2 * margin
        for corner in set(corners.tolist()):
            self.mark(pygame.Rect(corner.real - margin, corner.imag - margin, side, side), self.wrong)

    def move_to(self, left: int, top: int) -> list[pygame.Rect]:
        """Scroll, and return the strips that came into view with nothing painted on them."""
        old, self.rect = self.rect, pygame.Rect((left, top), self.rect.size)
        new, kept = self.rect, self.rect.clip(old)
        if new == old:
            return []
        if not kept:
            return [new.copy()]
        self.surface.scroll(old.left - left, old.top - top)
        beside = pygame.Rect(
            kept.right if left > old.left else left, kept.top, new.width - kept.width, kept.height
        )
        across = pygame.Rect(left, kept.bottom if top > old.top else top, new.width, new.height - kept.height)
        return [strip for strip in (beside, across) if strip]

    def local(self, rect: pygame.Rect) -> pygame.Rect:
        return rect.move(-self.rect.left, -self.rect.top)

    def step(self) -> None:
        """Do a little painting: what is wrong first, then what is blurred, from the middle outward."""
        if self._job is None:
            if self.wrong:
                self._job_rect = self.wrong.pop(next(iter(self.wrong)))
            else:
                x, y = (value / self._tile - 0.5 for value in self.rect.center)
                self._job_rect = self.blurred.pop(
                    min(self.blurred, key=lambda at: math.hypot(at[0] - x, at[1] - y))
                )
            self._job = self._paint(self._job_rect.clip(self.rect))
        if next(self._job, True):
            self._job = self._job_rect = None

    def stretch_onto(self, target: pygame.Surface, area: pygame.Rect, zoom: float, origin: complex) -> None:
        """Draw, quickly and roughly, the part of an area of the target that this canvas holds."""
        ratio = zoom / self.zoom
        shift = complex(*self.rect.topleft) * ratio - origin
        area = area.clip(self.seen_at(zoom, origin)).clip(target.get_rect())
        low, high = (complex(*area.topleft) - shift) / ratio, (complex(*area.bottomright) - shift) / ratio
        left, top = round(low.real), round(low.imag)
        source = pygame.Rect(left, top, max(1, round(high.real) - left), max(1, round(high.imag) - top))
        source = source.clip(self.surface.get_rect())
        if area and source:
            pygame.transform.scale(self.surface.subsurface(source), area.size, target.subsurface(area))

    def seen_at(self, zoom: float, origin: complex) -> pygame.Rect:
        """Where this canvas appears to a camera."""
        ratio = zoom / self.zoom
        corner = complex(*self.rect.topleft) * ratio - origin
        return pygame.Rect(
            round(corner.real), round(corner.imag), self.rect.width * ratio, self.rect.height * ratio
        )

    def _paint(self, rect: pygame.Rect) -> Iterator[None]:
        if not rect:
            return
        shown = self.arrangement
        inside = np.flatnonzero(
            shown.shown & self._near(shown.position * self.zoom, rect, self.sprites.margin)
        )
        # Every piece comes twice: a layer's shadows, then its faces.
        order = np.argsort(
            np.concatenate([2 * shown.layer[inside], 2 * shown.layer[inside] + 1]), kind="stable"
        )
        is_face, inside = (order >= len(inside)).tolist(), np.tile(inside, 2)[order]
        pieces, angles, selected = shown.pieces[inside], shown.angle[inside], shown.selected[inside]
        # The odd bias keeps a group's pieces from rounding apart when they lie on a half pixel.
        centres = np.floor((shown.position[inside] * self.zoom).view(float) + 0.513).astype(np.intp)
        points = (centres.reshape(-1, 2) - rect.topleft).tolist()

        tile = blank(rect.size, transparent=self._backdrop is None)
        if self._backdrop:
            self._backdrop(tile, rect, self.zoom)
        batch = min(MOST_BLITS, max(4, BLIT_PIXELS // min(2 * self.sprites.margin, self._tile) ** 2))
        for start in range(0, len(inside), batch):
            part = slice(start, start + batch)
            sprites = yield from self.sprites.get(pieces[part], angles[part], selected[part])
            blits = [
                (face, (x - half, y - half)) if on_top else (under, (x - half + drop, y - half + drop))
                for (face, under, half, drop), (x, y), on_top in zip(
                    sprites, points[part], is_face[part], strict=True
                )
            ]
            tile.fblits(blits, BLEND)
            if len(inside) > batch / 4:
                yield
        if self._backdrop is None:
            self.surface.fill((0, 0, 0, 0), self.local(rect.clip(self.rect)))
        self.surface.blit(
            tile, self.local(rect), special_flags=0 if self._backdrop else pygame.BLEND_RGBA_MAX
        )

    @staticmethod
    def _near(points: Complexes, rect: pygame.Rect, margin: float) -> Bools:
        away = points - complex(*rect.center)
        across: Bools = np.abs(away.real) < rect.width / 2 + margin
        down: Bools = np.abs(away.imag) < rect.height / 2 + margin
        return across & down
