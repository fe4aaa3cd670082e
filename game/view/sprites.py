"""Pieces as pictures: cut out, bevelled and shadowed, for one zoom, a batch at a time."""

import math
from collections.abc import Generator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pygame
from PIL import Image

from game.table.puzzle import Puzzle
from game.view.cardboard import Cardboard
from game.view.raster import fill_outlines
from game.view.surfaces import to_surface
from game.view.texture import Texture
from solver.arrays import Bools, Floats, Ints
from solver.geometry import Box, spin

BATCH_PIXELS = 24_000
BATCH_PIECES = 20
TILE_OVERLAP = 2.5  # pixels
CACHED_PIXELS = 12_000_000


class Sprite(NamedTuple):
    """Squares of one even size, with the piece's centre in the middle."""

    face: pygame.Surface
    under: pygame.Surface  # its core and shadow or, for a selected piece, a halo
    half: int
    drop: int  # how far down and right `under` lies


class Sprites:
    """Light falls from the top left however a piece is turned, so each angle has its own sprite."""

    def __init__(self, puzzle: Puzzle, texture: Texture, zoom: int) -> None:
        self.zoom = zoom
        self._puzzle, self._texture = puzzle, texture
        self._cardboard = Cardboard(zoom)
        self.margin = math.ceil(puzzle.radius * zoom) + self._cardboard.rim + self._cardboard.drop + 1
        self._cache: dict[int, Sprite] = {}
        self._capacity = max(40, CACHED_PIXELS // (2 * self.margin) ** 2 * 3 // 2)
        self._batch = min(BATCH_PIECES, max(1, BATCH_PIXELS // (2 * math.ceil(puzzle.reach * zoom)) ** 2))

    def get(self, pieces: Ints, angles: Floats, selected: Bools) -> Generator[None, None, list[Sprite]]:
        """Sprites for these pieces, yielding while it makes the missing ones."""
        tenths = np.rint(angles * 10).astype(np.intp) % 3600
        keys = ((pieces * 3600 + tenths) * 2 + selected).tolist()
        found = {key: self._cache.get(key) for key in keys}
        missing = [key for key, sprite in found.items() if sprite is None]
        for start in range(0, len(missing), self._batch):
            batch = missing[start : start + self._batch]
            made = dict(zip(batch, (yield from self._make(np.array(batch, np.intp))), strict=True))
            found |= made
            self._cache |= made
            for oldest in list(islice(self._cache, max(0, len(self._cache) - self._capacity))):
                del self._cache[oldest]
            yield
        return [sprite for key in keys if (sprite := found[key])]

    def _make(self, keys: Ints) -> Generator[None, None, list[Sprite]]:
        pieces, angles, selected = keys // 7200, keys // 2 % 3600 / 10, (keys % 2).tolist()
        outlines = self._puzzle.outlines[pieces]
        turned = outlines * (spin(angles) * self.zoom).astype(np.complex64)[:, None]
        # A built part's photo shows its real seams, so its tiles overlap, and are not pressed.
        built = np.flatnonzero(self._puzzle.parts[pieces])
        turned[built] *= 1 + TILE_OVERLAP / self.zoom
        reach = max(
            np.abs(turned.view(np.float32)).max(), np.abs(outlines.view(np.float32)).max() * self.zoom
        )
        half = math.ceil(reach) + self._cardboard.rim
        side, drop = 2 * half, self._cardboard.drop

        mask = fill_outlines(turned + half * (1 + 1j), side)
        yield
        height = self._cardboard.soften(mask)
        faces = yield from self._pictures(pieces, angles, side)
        level = height.copy() if len(built) else height
        for index in built.tolist():
            level.paste(255, (0, index * side, side, (index + 1) * side))
        yield from self._cardboard.press(faces, level)
        faces.putalpha(mask)
        sheet = to_surface(faces)
        yield
        unders = {
            chosen: to_surface(self._cardboard.underlay(mask, height, chosen)) for chosen in set(selected)
        }
        squares = [(0, index * side, side, side) for index in range(len(keys))]
        return [
            Sprite(sheet.subsurface(square), unders[chosen].subsurface(square), half, 0 if chosen else drop)
            for square, chosen in zip(squares, selected, strict=True)
        ]

    def _pictures(self, pieces: Ints, angles: Floats, side: int) -> Generator[None, None, Image.Image]:
        art = self._puzzle.art
        sheet = Image.new("RGB", (side, side * len(pieces)))
        corner = (1 + 1j) * side / 2 * art.unit / self.zoom
        turns = ((art.upright[pieces] - angles) % 360).tolist()
        for index, (anchor, turn) in enumerate(zip(art.anchors[pieces].tolist(), turns, strict=True)):
            square = self._texture.part(Box(anchor - corner, anchor + corner), (side, side))
            sheet.paste(square.rotate(turn, Image.Resampling.BILINEAR) if turn else square, (0, index * side))
        yield
        return sheet
