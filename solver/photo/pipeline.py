"""The whole job, and the choice between assembling on a grid and free-form."""

from collections.abc import Iterable
from operator import length_hint
from typing import NamedTuple

from PIL import Image

from solver.arrays import Floats
from solver.photo.corners import find_corners
from solver.photo.grid import assemble_grid
from solver.photo.model import Assembly, Piece
from solver.photo.segment import find_pieces
from solver.work import InputError, Progress, Work, portion

NO_PIECES = (
    "No pieces found. Spread them so that they do not touch, on a plain surface of another colour, "
    "and photograph them from straight above in even light."
)


class Scan(NamedTuple):
    pieces: list[Piece]
    assembly: Assembly
    cut_off: list[list[Floats]]  # for each photo, the outlines of the pieces that its frame cuts


def scan(photos: Iterable[Image.Image], count: int = 0) -> Work[Scan]:
    """Find the pieces in upright RGB photos and assemble them.

    Given a generator, only one photo is in memory at a time; their `count` then makes the progress even.
    """
    count = max(count, length_hint(photos), 1)
    pieces: list[Piece] = []
    cut_off: list[list[Floats]] = []
    for photo in photos:
        number = len(cut_off)
        start, end = (0.7 * min(done / count, 1) for done in (number, number + 1))
        found = yield from portion(find_pieces(photo, number), start, end)
        del photo  # or it would outlive the decoding of the next
        pieces += found.pieces
        cut_off.append(found.cut_off)
    assembly = yield from portion(assemble(pieces), 0.7, 1)
    return Scan(pieces, assembly, cut_off)


def assemble(pieces: list[Piece]) -> Work[Assembly]:
    """Put together as much as is certain."""
    if not pieces:
        raise InputError(NO_PIECES)
    corners = []
    for piece in pieces:
        corners.append(find_corners(piece.outline))
        yield Progress(0.05 * len(corners) / len(pieces), "Finding corners")
    return (yield from portion(assemble_grid(pieces, corners), 0.05, 1))
