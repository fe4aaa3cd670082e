"""The whole job, and the choice between assembling on a grid and free-form."""

from collections.abc import Iterable
from operator import length_hint
from typing import NamedTuple

import numpy as np
from PIL import Image

from solver.arrays import Floats
from solver.photo.corners import Corners, find_corners
from solver.photo.grid import assemble_grid
from solver.photo.model import Assembly, Piece, Seam
from solver.photo.segment import find_pieces
from solver.work import InputError, Progress, Work, portion

_NO_RECTANGLE = 7  # a cost of corners that few four-cornered pieces reach
_ODD_SHARE = 0.15
_OFF_GRID_SHARE = 0.25
_AT_CORNER = 0.05  # of the way round an outline
_SEVERAL = 4
_MOST_SHAPELESS, _MOST_WITH_LEFTOVERS, _MOST_UNEXPLAINED = 300, 120, 60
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
    count = len(pieces)
    odd = np.array([choices.costs[0] > _NO_RECTANGLE for choices in corners])
    shapeless = odd.sum() >= max(_ODD_SHARE * count, min(_SEVERAL, count / 2)) and count <= _MOST_SHAPELESS
    middle = 0.3 if shapeless else 0.9
    on_grid = yield from portion(assemble_grid(pieces, corners), 0.05, middle)
    # Free-form is some twenty times slower, so the more pieces there are, the better its reason must be.
    left = on_grid.groups > 0
    leftovers = (odd & left).sum() >= _SEVERAL and count <= _MOST_WITH_LEFTOVERS
    unexplained = left.sum() >= max(_SEVERAL, count / 10) and count <= _MOST_UNEXPLAINED
    if on_grid.complete or not (shapeless or leftovers or unexplained):
        return on_grid
    from solver.photo.freeform import assemble_freeform  # most puzzles never need it

    free = yield from portion(assemble_freeform(pieces), middle, 1)
    # Of seams that run from corner to corner the grid is the better judge, and it has refused these.
    off_grid = sum(not _is_side(seam, pieces, corners) for seam in free.seams)
    suits = off_grid > _OFF_GRID_SHARE * len(free.seams) and (shapeless or _joined(free) > 0.7 * count)
    better = (suits or (shapeless and np.mean(free.groups == 0) > 0.9)) and _joined(free) > _joined(on_grid)
    return free if free.complete or better else on_grid


def _is_side(seam: Seam, pieces: list[Piece], corners: list[Corners]) -> bool:
    """Whether a seam runs from corner to corner on both of its pieces."""
    for piece, span in ((seam.piece, seam.span), (seam.mate, seam.mate_span)):
        apart = np.array(span)[:, None] / len(pieces[piece].outline) - corners[piece].places[0]
        if np.abs(apart - np.rint(apart)).min(axis=1).max() > _AT_CORNER:
            return False
    return True


def _joined(assembly: Assembly) -> int:
    """How many joins it takes to make the groups."""
    return len(assembly.groups) - 1 - int(assembly.groups.max())
