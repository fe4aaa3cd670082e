"""Small square pictures of single groups, each filling its square whatever the table's zoom."""

import time
from itertools import islice
from typing import TypeAlias

import numpy as np
import pygame

from game.table.table import Table
from game.view.canvas import Arrangement, Canvas
from game.view.sprites import Sprites
from game.view.surfaces import Colour, blank, pixel
from game.view.texture import Texture
from solver.arrays import Ints
from solver.geometry import Box

FILL = 0.94  # of a square, for the widest piece
MOST_KEPT = 200

Key: TypeAlias = tuple[bytes, float, bool, int]  # the pieces, their angle, whether selected, and the side


class Cells:
    def __init__(self, table: Table, texture: Texture, ground: Colour) -> None:
        self._table, self._texture, self._ground = table, texture, ground
        self._canvases: dict[Key, Canvas] = {}
        self._unpainted: list[Canvas] = []
        self._single: Sprites | None = None  # loose pieces all have one zoom

    @property
    def busy(self) -> bool:
        return bool(self._unpainted)

    def get(self, anchor: int, selected: bool, side: int) -> pygame.Surface | None:
        """None until `paint` has had the time."""
        pieces = np.flatnonzero(self._table.group == anchor)
        key = pieces.tobytes(), float(self._table.angle[anchor]), selected, side
        canvas = self._canvases.pop(key) if key in self._canvases else self._begin(pieces, selected, side)
        self._canvases[key] = canvas
        for oldest in list(islice(self._canvases, max(0, len(self._canvases) - MOST_KEPT))):
            del self._canvases[oldest]
        if not canvas.clean and canvas not in self._unpainted:
            self._unpainted.append(canvas)
        return canvas.surface if canvas.clean else None

    def paint(self, deadline: float) -> bool:
        """Finish one picture or, with time, more. Returns whether any was wanted."""
        wanted, self._unpainted = self._unpainted, []
        for canvas in wanted:
            while not canvas.clean:
                canvas.step()
            if time.perf_counter() > deadline:
                break
        return bool(wanted)

    def _begin(self, pieces: Ints, selected: bool, side: int) -> Canvas:
        table, count = self._table, len(pieces)
        box = Box.around(table.position[pieces], table.puzzle.reach)
        zoom = max(1, int(FILL * side / max(box.size.real, box.size.imag) + 1e-3))
        sprites = (
            self._single
            if self._single and self._single.zoom == zoom
            else Sprites(table.puzzle, self._texture, zoom)
        )
        self._single = sprites if count == 1 else self._single
        looks = np.zeros(count, np.intp), np.full(count, selected), np.ones(count, bool)
        arrangement = Arrangement(pieces, table.position[pieces] - box.centre, table.angle[pieces], *looks)
        canvas = Canvas(arrangement, sprites, blank((side, side)), self._backdrop)
        canvas.rect.topleft = pixel(-(1 + 1j) * side / 2)
        canvas.mark(canvas.rect, canvas.wrong)
        return canvas

    def _backdrop(self, tile: pygame.Surface, rect: pygame.Rect, zoom: int) -> None:
        tile.fill(self._ground)
