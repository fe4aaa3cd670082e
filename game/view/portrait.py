"""Still pictures of the finished puzzle."""

import math

import numpy as np
import pygame
from PIL import Image

from game.table.puzzle import Puzzle
from game.view.canvas import Arrangement, Canvas
from game.view.sprites import Sprites
from game.view.surfaces import blank, pixel, to_image
from game.view.texture import Texture
from game.view.theme import BACKDROP
from solver.geometry import Box, spin
from solver.work import Progress, Work, portion

LARGEST_ZOOM = 600


def portrait(puzzle: Puzzle, texture: Texture, box: Box, pixels: float, turn: float = 0) -> Work[Image.Image]:
    """A box of the table with every piece in its place, in about this many pixels, turned by quarters."""
    box = Box.around(np.array(box) * spin(turn))
    zoom = min(LARGEST_ZOOM, max(2, round(math.sqrt(pixels / (box.size.real * box.size.imag)))))
    count, art = puzzle.count, puzzle.art
    looks = np.zeros(count, np.intp), np.zeros(count, bool), np.ones(count, bool)
    arrangement = Arrangement(np.arange(count), art.homes * spin(turn), art.upright + turn, *looks)
    surface = blank(pixel(box.size * zoom))
    canvas = Canvas(arrangement, Sprites(puzzle, texture, zoom), surface, _backdrop)
    canvas.rect.topleft = pixel(box.low * zoom)
    canvas.mark(canvas.rect, canvas.wrong)
    tiles = len(canvas.wrong)
    while not canvas.clean:
        canvas.step()
        yield Progress(1 - len(canvas.wrong) / tiles, "Drawing the picture")
    return to_image(surface)


def reference_of(puzzle: Puzzle, texture: Texture) -> Work[tuple[Texture, Box]]:
    """The picture on the box's lid, and the part of it that the board covers."""
    art, board = puzzle.art, puzzle.board
    if art.seamless:
        centre = complex(art.anchors[0] - art.homes[0] * art.unit)
        return texture, Box(centre + board.low * art.unit, centre + board.high * art.unit)
    picture = yield from portion(portrait(puzzle, texture, board, 1_000_000), 0, 0.9)
    drawn = yield from portion(Texture.of(picture), 0.9, 1)
    return drawn, drawn.whole


def _backdrop(tile: pygame.Surface, rect: pygame.Rect, zoom: int) -> None:
    tile.fill(BACKDROP)
