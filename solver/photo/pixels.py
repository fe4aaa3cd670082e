"""Reading pieces' pictures, no finer than is needed, and their outlines, many at a time."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from PIL import Image

from solver.arrays import Complexes, Ints
from solver.photo.model import Piece
from solver.photo.segment.raster import indices

PIECES_AT_ONCE = 16  # numpy's calls cost more than their work on one outline
_MOST_DRAFT = 8  # times smaller, at which a JPEG can be decoded


def batches(pieces: Sequence[Piece]) -> Iterator[slice]:
    """Short runs of pieces whose outlines have as many points, and so fit in one array."""
    start = 0
    for _, run in groupby(len(piece.outline) for piece in pieces):
        end = start + len(list(run))
        yield from (slice(at, min(at + PIECES_AT_ONCE, end)) for at in range(start, end, PIECES_AT_ONCE))
        start = end


def reduced_picture(piece: Piece, step: int) -> Image.Image:
    """A piece's picture, `step` times smaller. A JPEG's decoder does the halvings for nothing."""
    picture, halved = piece.picture, min(step & -step, _MOST_DRAFT)
    if isinstance(piece.crop, bytes) and halved > 1 and min(picture.size) >= halved**2:
        picture.draft(None, (picture.width // halved, picture.height // halved))
        step //= halved
    return picture.reduce(step) if step > 1 else picture


def colours_at(piece: Piece, spots: Complexes, pixel: float) -> Ints:
    """The colours, (..., 3), at photo points, each the mean of a square of about `pixel` photo pixels."""
    step = max(1, round(pixel * piece.scale))
    at = (spots - complex(*piece.origin)) * (piece.scale / step)
    return pixels_at(reduced_picture(piece, step), at)


def pixels_at(picture: Image.Image, points: Complexes) -> Ints:
    """The pixels, (..., 3), of an RGB picture under points. Edges continue outward."""
    pixels = np.frombuffer(picture.tobytes(), np.uint8).reshape(-1, 3)
    return pixels.take(indices(points.real, points.imag, *picture.size), axis=0)
