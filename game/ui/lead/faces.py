"""Pictures for the panes, kept while they are of use."""

import math
from functools import lru_cache

import numpy as np
import pygame

from game.storage.jpegs import from_jpeg
from game.storage.shots import KEPT_SIDE
from game.ui.widgets import Kit
from game.view.surfaces import to_surface
from solver.arrays import Floats
from solver.geometry import Box, Pose, area
from solver.photo.model import Piece
from solver.photo.picture.faces import cores, placed_outline

SMALLEST, LARGEST = 16, 256  # pixels along a piece
SCREENS = 8  # the faces that are kept fill so many windows at most: more than can show at once
RIM = 0.012  # piece widths that are left off, so that the seams show


@lru_cache(4)
def photo(jpeg: bytes) -> pygame.Surface:
    return to_surface(from_jpeg(jpeg, KEPT_SIDE))


@lru_cache(8)
def thumbnail(jpeg: bytes, side: int) -> pygame.Surface:
    return to_surface(from_jpeg(jpeg, side))


def crop(view: Piece) -> tuple[pygame.Surface, Box]:
    """The photo round a piece or a built part, sharper than the copy of the whole, and where that lies."""
    picture, corner = to_surface(view.picture), complex(*view.origin)
    return picture, Box(corner, corner + complex(*picture.size) / view.scale)


class Faces:
    """Pieces cut out of their photos, and warped into poses."""

    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._made: dict[tuple[Piece, bytes, int], tuple[pygame.Surface, Box]] = {}
        self._pixels = 0

    def has(self, piece: Piece, pose: Floats, pixels: float) -> bool:
        return _key(piece, pose, pixels) in self._made

    def of(self, piece: Piece, pose: Floats, pixels: float) -> tuple[pygame.Surface, Box]:
        """A face that is about so many pixels wide, and the box that it fills."""
        key = _key(piece, pose, pixels)
        if key not in self._made:
            outline = placed_outline(piece, pose)
            scale = key[-1] / abs(area(outline)) ** 0.5
            face, mask, (left, top) = next(cores([piece], Pose(scale, 0).matrix() @ pose[None], RIM))
            face.putalpha(mask)
            corner = complex(left, top)
            self._made[key] = to_surface(face), Box(corner / scale, (corner + complex(*face.size)) / scale)
            self._pixels += math.prod(face.size)
        self._made[key] = self._made.pop(key)  # so that the one least lately used is first
        while self._pixels > SCREENS * math.prod(self._kit.target.size):
            self._pixels -= math.prod(self._made.pop(next(iter(self._made)))[0].size)
        return self._made[key]


def _key(piece: Piece, pose: Floats, pixels: float) -> tuple[Piece, bytes, int]:
    return (
        piece,
        pose.astype(np.float32).tobytes(),
        2 ** round(math.log2(min(max(pixels, SMALLEST), LARGEST))),
    )
