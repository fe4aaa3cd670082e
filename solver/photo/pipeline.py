"""The whole job, and the choice between assembling on a grid and free-form."""

from collections.abc import Iterable
from operator import length_hint
from typing import NamedTuple

import numpy as np
from PIL import Image

from solver.arrays import Floats
from solver.photo.corners import find_corners
from solver.photo.grid import assemble_grid
from solver.photo.model import Assembly, Piece
from solver.photo.segment import find_pieces
from solver.work import InputError, Progress, Work, portion

_NO_RECTANGLE = 7  # a cost of corners that few four-cornered pieces reach
_ODD_SHARE = 0.15
_FEW = 30
_MOST_FREE_FORM = 300
MOST_PIECES = 6000
NO_PIECES = (
    "No pieces found. Spread them so that they do not touch, on a plain surface of another colour, "
    "and photograph them from straight above in even light."
)
TOO_MANY = f"There are more than {MOST_PIECES:,} pieces, which is the most that Jagsaw can assemble at once."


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
        if len(pieces) > MOST_PIECES:
            break
        cut_off.append(found.cut_off)
    assembly = yield from portion(assemble(pieces), 0.7, 1)
    return Scan(pieces, assembly, cut_off)


def assemble(pieces: list[Piece]) -> Work[Assembly]:
    """Put together as much as is certain."""
    if not pieces:
        raise InputError(NO_PIECES)
    if len(pieces) > MOST_PIECES:
        raise InputError(TOO_MANY)
    corners = []
    for piece in pieces:
        corners.append(find_corners(piece.outline))
        yield Progress(0.05 * len(corners) / len(pieces), "Finding corners")
    odd = np.mean([choices.costs[0] > _NO_RECTANGLE for choices in corners]) > _ODD_SHARE
    middle = 0.3 if odd else 0.9
    on_grid = yield from portion(assemble_grid(pieces, corners), 0.05, middle)
    if on_grid.complete or not _worth_free_form(on_grid, bool(odd)):
        return on_grid
    from solver.photo.freeform import assemble_freeform  # most puzzles never need it

    free = yield from portion(assemble_freeform(pieces), middle, 1)
    # Between near equals, the method that suits the pieces' shapes is the more trustworthy.
    to_beat = _joined(on_grid) - 1 if odd else 1.2 * _joined(on_grid) + 1
    return free if free.complete or _joined(free) > to_beat else on_grid


def _worth_free_form(on_grid: Assembly, odd: bool) -> bool:
    """Free-form is some twenty times slower, so the more pieces there are, the better its reason must be."""
    count = len(on_grid.groups)
    unexplained = _joined(on_grid) < count / 2
    return count > 1 and (count <= _FEW or (count <= _MOST_FREE_FORM and (odd or unexplained)))


def _joined(assembly: Assembly) -> int:
    """How many joins it takes to make the groups."""
    return len(assembly.groups) - 1 - int(assembly.groups.max())
