"""What lies beneath the pieces: the table's colour, the board, its slots and the ghost picture."""

from dataclasses import dataclass

import numpy as np
import pygame

from game.table.puzzle import Puzzle
from game.view.marks import stroke
from game.view.surfaces import Colour, pixel, to_surface
from game.view.texture import Texture
from game.view.theme import is_dark
from solver.geometry import Box, as_points, spin

GHOST_ALPHA = 70
BOARD_CONTRAST, SLOT_CONTRAST = 0.1, 0.5  # shares of the way to white, or on a light table to black
INNER_OVERLAP = 1.3  # covers the gaps between thinned outlines
SLOT_WIDTH = 0.016  # of a piece


@dataclass(frozen=True)
class Backdrop:
    puzzle: Puzzle
    colour: Colour
    board: bool = False
    slots: bool = False
    ghost: tuple[Texture, Box] | None = None  # a picture, and its part that covers the board

    def paint(self, tile: pygame.Surface, rect: pygame.Rect, zoom: int) -> None:
        tile.fill(self.colour)
        whole = pygame.Rect(pixel(self.puzzle.board.low * zoom), pixel(self.puzzle.board.size * zoom))
        if not whole.inflate(zoom, zoom).colliderect(rect):
            return
        if self.board and self.puzzle.fills_its_box:
            tile.fill(self._tone(BOARD_CONTRAST), whole.clip(rect).move(-rect.left, -rect.top))
        elif self.board:
            for outline in self._outlines(rect, zoom, INNER_OVERLAP):
                pygame.draw.polygon(tile, self._tone(BOARD_CONTRAST), outline)
        if self.ghost and (seen := whole.clip(rect)):
            texture, part = self.ghost
            scale = part.size.real / whole.width
            low = part.low + complex(seen.left - whole.left, seen.top - whole.top) * scale
            ghost = to_surface(texture.part(Box(low, low + complex(*seen.size) * scale), seen.size))
            ghost.set_alpha(GHOST_ALPHA)
            tile.blit(ghost, (seen.left - rect.left, seen.top - rect.top))
        for outline in self._outlines(rect, zoom) if self.slots else ():
            points = np.array(outline) @ np.array([1, 1j])
            stroke(
                tile, points, self._tone(SLOT_CONTRAST), max(1.5, SLOT_WIDTH * zoom), closed=True, cased=False
            )

    def _tone(self, contrast: float) -> Colour:
        red, green, blue, _ = pygame.Color(self.colour).lerp(
            "white" if is_dark(self.colour) else "black", contrast
        )
        return red, green, blue

    def _outlines(self, rect: pygame.Rect, zoom: int, inner: float = 1) -> list[list[list[float]]]:
        """Those of the pieces that belong in a tile, in its pixels, the inner ones scaled."""
        art, corner = self.puzzle.art, complex(*rect.topleft)
        near = (
            Box(corner / zoom, complex(*rect.bottomright) / zoom).grown(self.puzzle.radius).holds(art.homes)
        )
        scales = np.where(self.puzzle.on_border[near], 1, inner)
        stride = max(1, self.puzzle.outlines.shape[1] // (2 * zoom))
        outlines = (
            self.puzzle.outlines[near, ::stride] * (scales * spin(art.upright[near]))[:, None]
            + art.homes[near, None]
        )
        listed: list[list[list[float]]] = as_points(outlines * zoom - corner).tolist()
        return listed
