"""The whole job, its progress, and the choice between assembling on a grid and free-form."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import replace
from operator import length_hint
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PIL import Image

from solver.arrays import Floats
from solver.photo.grid.corners import NO_RECTANGLE, Corners, corners_of
from solver.photo.grid.rounds import assemble_on_grid
from solver.photo.model import Assembly, Built, Found, Piece, Seam
from solver.photo.pacing import paced
from solver.photo.picture.frame import squared
from solver.photo.picture.upright import upright
from solver.photo.pixels import PIECES_AT_ONCE
from solver.photo.rows import slices
from solver.photo.segment import find_pieces
from solver.photo.sightings import COMPARING, take_census
from solver.work import InputError, Progress, Work, blocking, portion, reporting

if TYPE_CHECKING:
    from solver.photo.box import BoxPicture

MOST_PIECES = 6000
_MOST_VIEWS = 2 * MOST_PIECES  # as every photo may be taken twice
NO_PIECES = (
    "No pieces found. Spread them so that they do not touch, on a plain surface of another colour, "
    "and photograph them from straight above in even light."
)
TOO_MANY = f"There are more than {MOST_PIECES:,} pieces, which is the most that Jagsaw can assemble at once."
_ODD_SHARE, _LEFT_SHARE = 0.15, 0.1  # of pieces with no corners, or left over, that bad tracing explains
# A fifth of a grid's pieces may be odd if its corners are far from square, but few of them plainly so.
_MANY_ODD, _PLAINLY_NONE, _PLAINLY_ODD_SHARE = 0.3, 10, 0.12
_SEVERAL = 4  # pieces; fewer may be strays
# Free-form is some twenty times slower, so the more pieces there are, the better its reason must be.
_MOST_SHAPELESS, _MOST_WITH_LEFTOVERS, _MOST_UNEXPLAINED = 300, 120, 60
_AT_CORNER = 0.05  # of the way round an outline
_OFF_GRID_SHARE = 0.25  # of seams that end at no corner, which shows a cut with no grid
_MOSTLY, _NEARLY_ALL = 0.7, 0.9  # shares of the pieces that chance does not join
# Fractions of progress: after finding the pieces; and within assembly, after corners and after the grid.
_FOUND, _CORNERED, _GRID_HOPELESS, _GRID_TRIED = 0.7, 0.05, 0.3, 0.9
_JOINED = 0.95  # of assembly; the rest sets the picture straight
_BEFORE_GAPS, _BEFORE_BOX = 0.6, 0.4  # of assembly, where something is built, and where there is a box
_HALFWAY = 50, 1  # the grid's pauses: so many, and so many more for each piece


class Scan(NamedTuple):
    pieces: list[Piece]  # each once, in its best view
    assembly: Assembly
    cut_off: list[list[Floats]]  # for each photo, the pieces that its frame cuts and no other shows whole


def scanning_photos(
    photos: Iterable[Image.Image], count: int = 0, box: "BoxPicture | None" = None
) -> Work[Scan]:
    """Find the pieces in upright RGB photos and assemble them.

    Given a generator, only one photo is in memory at a time; their `count` then makes the progress even.
    """
    # Unlike a loop's variable, `map` lets a photo go before the next is decoded.
    searches = map(find_pieces, photos, itertools.count())
    return scanning_searches(searches, max(count, length_hint(photos)), box)


def scanning_searches(
    searches: Iterable[Work[Found]], count: int, box: "BoxPicture | None" = None
) -> Work[Scan]:
    """Assemble what the search of each of `count` photos finds."""
    pieces: list[Piece] = []
    found: list[Found] = []
    for number, search in enumerate(searches):
        start, end = (_FOUND * min(done / max(count, 1), 1) for done in (number, number + 1))
        found.append((yield from portion(search, start, end)))
        pieces += found[-1].pieces
        if len(found[-1].pieces) > MOST_PIECES or len(pieces) > _MOST_VIEWS:
            raise InputError(TOO_MANY)
    faults = [each.faults for each in found]
    if not pieces and any(faults) and not any(each.built for each in found):
        reasons = dict.fromkeys(fault.value for each in faults for fault in each)
        raise InputError(
            f"No pieces found in {'these photos' if found[1:] else 'this photo'}. {' '.join(reasons)}"
        )
    cut_off = [each.cut_off for each in found]
    census = yield from reporting(take_census(pieces, cut_off), Progress(_FOUND, COMPARING))
    pieces, built = census.pieces(pieces), [part for each in found for part in each.built]
    assembly = yield from portion(assembling_pieces(pieces, built, box), _FOUND, 1)
    # If nothing is missing, then other photos show what was cut off, though perhaps in another place.
    nothing_lost = assembly.complete and len(cut_off) > 1
    return Scan(pieces, assembly, [[] for _ in cut_off] if nothing_lost else census.cut_off)


def assembling_pieces(
    pieces: list[Piece], built: Sequence[Built] = (), box: "BoxPicture | None" = None
) -> Work[Assembly]:
    """Put together as much as is certain, and find what fits the gaps of what is already built."""
    if not built:
        return (yield from _assembling_loose(pieces, [], box))
    from solver.photo.gaps import filling_gaps  # most scans never need it

    assembly = yield from portion(_assembling_loose(pieces, list(built), box), 0, _BEFORE_GAPS)
    return (yield from portion(filling_gaps(pieces, assembly), _BEFORE_GAPS, 1))


def _assembling_loose(pieces: list[Piece], built: list[Built], box: "BoxPicture | None") -> Work[Assembly]:
    """Join the pieces, set them square, and turn them up as the box shows, or else by a guess."""
    assembly = Assembly(np.zeros(0, np.intp), np.zeros((0, 3, 3)), np.zeros((0, 2), np.intp), [], [], False)
    if pieces or not built:
        assembly = yield from portion(_joining(pieces), 0, _BEFORE_BOX if box else _JOINED)
    assembly = replace(assembly, built=built)
    if box:
        from solver.photo.box import using_box

        assembly = yield from portion(using_box(pieces, assembly, box), _BEFORE_BOX, _JOINED)
    placed = any(place.certain and not assembly.groups[place.piece] for place in assembly.on_box)
    for stage in ((squared,) if placed else (squared, upright)) if pieces else ():
        assembly = yield from reporting(stage(pieces, assembly), Progress(_JOINED, "Setting it straight"))
    return assembly


def _joining(pieces: list[Piece]) -> Work[Assembly]:
    count, corners = len(pieces), []
    if not 0 < count <= MOST_PIECES:
        raise InputError(TOO_MANY if pieces else NO_PIECES)
    for part in slices(count, PIECES_AT_ONCE):
        corners += corners_of([piece.outline for piece in pieces[part]])
        yield Progress(_CORNERED * len(corners) / count, "Finding corners")
    costs = np.array([own.cost for own in corners])
    odd, few = costs > NO_RECTANGLE, count <= _MOST_UNEXPLAINED
    shapeless = odd.sum() >= max(_ODD_SHARE * count, min(_SEVERAL, count / 2)) and count <= _MOST_SHAPELESS
    shapeless &= few or odd.mean() >= _MANY_ODD or np.mean(costs > _PLAINLY_NONE) >= _PLAINLY_ODD_SHARE
    middle, halfway = _GRID_HOPELESS if shapeless else _GRID_TRIED, _HALFWAY[0] + _HALFWAY[1] * count
    on_grid = yield from portion(
        paced(assemble_on_grid(pieces, corners), "Matching sides", halfway), _CORNERED, middle
    )
    left = on_grid.groups > 0
    leftovers = (odd & left).sum() >= _SEVERAL and count <= _MOST_WITH_LEFTOVERS
    leftovers &= few or 2 * (left & ~odd).sum() < (~odd).sum()  # in part of a puzzle, any piece may be left
    unexplained = left.sum() >= max(_SEVERAL, _LEFT_SHARE * count) and few
    if on_grid.complete or not (shapeless or leftovers or unexplained):
        return on_grid
    from solver.photo.freeform import solving_freeform  # most puzzles never need it

    free = yield from portion(solving_freeform(pieces), middle, 1)
    # Of seams that run from corner to corner the grid is the better judge, and it has refused these.
    off_grid = sum(not _is_side(seam, pieces, corners) for seam in free.seams)
    suits = off_grid > _OFF_GRID_SHARE * len(free.seams) and (shapeless or _joined(free) > _MOSTLY * count)
    suits |= shapeless and np.mean(free.groups == 0) > _NEARLY_ALL
    return free if free.complete or (suits and _joined(free) > _joined(on_grid)) else on_grid


scan_photos, assemble_pieces = blocking(scanning_photos), blocking(assembling_pieces)
scan, assemble = scanning_photos, assembling_pieces


def _is_side(seam: Seam, pieces: list[Piece], corners: list[Corners]) -> bool:
    """Whether a seam runs from corner to corner on both of its pieces."""
    for piece, span in ((seam.piece, seam.span), (seam.mate, seam.mate_span)):
        apart = np.array(span)[:, None] / len(pieces[piece].outline) - corners[piece].places
        if np.abs(apart - np.rint(apart)).min(axis=1).max() > _AT_CORNER:
            return False
    return True


def _joined(assembly: Assembly) -> int:
    """How many joins it takes to make the groups."""
    return len(assembly.groups) - 1 - int(assembly.groups.max())
