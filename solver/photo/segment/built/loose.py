"""What the search for loose pieces tells about built parts, and whether it can be believed.

It may have taken islands for pieces, patches of print for pieces, or holes for blank ones.
"""

import numpy as np

import solver.photo.segment.parameters as p
from solver.arrays import Bools
from solver.geometry import as_complex, perimeter, resample
from solver.photo.segment.built.faces import is_face
from solver.photo.segment.built.knobs import SPREAD, Knobs, find_knobs
from solver.photo.segment.candidates import cover, is_piece
from solver.photo.segment.passes import Reduction, Segmentation
from solver.photo.segment.raster import blur, bounds, dilate, erode, label, opening, paint, planes
from solver.photo.segment.search import cells_under
from solver.work import Pausing

_SAMPLED = 6  # pieces whose knobs are counted
_CRISP = 0.45  # flaws that no patch of print stays under
_JAGGED = 8  # kinks that no piece reaches
_LEAST_FIT, _FIT_PER_FLAW = 0.3, 0.7  # the sum of the fits of a piece's knobs: alone, and among clutter
_SIDE = 60  # pixels to which a large outline is scaled down
_JOINED = 2.4  # pieces in a region that is more than a pair
_DOUBLE = 1.45  # times its neighbours' area, as the blur round each swells a pair less
_CUT_OUT = 0.8  # exposure, which a piece that was cut out of an island stays under
_FREE = 0.92  # exposure, which no piece of an island has
_WINDOW = 64  # pixels across a piece and what surrounds it, at which grain has evened out
_BUSIER, _ALIGNED = 1.3, 0.7  # times more detail round a hole than in it; all holes lie on one grid
_NEAR = 3.5  # sides within which other pieces come into view


def largest_share(mask: Bools) -> float:
    """The share of a mask's pixels that its largest patch has."""
    return float(np.bincount(label(mask).ravel())[1:].max(initial=0) / mask.size)


def largest_blob(seen: Segmentation) -> float:
    """The share of the photo in the largest patch that is neither table nor pieces."""
    return largest_share(opening(~(seen.background.bare | cells_under(seen, seen.pieces)), 1))


def is_joined(seen: Segmentation) -> bool:
    """Whether a small island may have been taken for a piece, or cut up into pieces."""
    inner = np.array(
        [r.centre for r in seen.pieces if r.exposure < _CUT_OUT and r.concavity < p.PLAINLY_KNOBBED]
    )
    together = (np.abs(inner - inner[:, None]) ** 2 < 2 * seen.usual).sum(axis=0).max(initial=0)
    return bool(together > 2 or any(region.area > _JOINED * seen.usual for region in seen.pieces))


def oversized(seen: Segmentation) -> list[complex]:
    """The middles of the pieces that are as large as two of their neighbours, whatever the slant."""
    centres, areas = np.array([r.centre for r in seen.pieces]), np.array([r.area for r in seen.pieces])
    neighbours = np.abs(centres - centres[:, None]).argsort(axis=1)[:, : 2 * _SAMPLED]
    return list(centres[areas > _DOUBLE * np.median(areas[neighbours], axis=1)])


def are_doubtful(seen: Segmentation, cluttered: bool) -> Pausing[bool]:
    """Whether the pieces lack knobs of their own size, or are jagged with smaller ones."""
    few = len(seen.pieces) < p.SPECKS
    flaws, kinks = np.median([(region.flaws, region.kinks) for region in seen.pieces], axis=0)
    if flaws < _CRISP:
        return False
    fit = (yield from _knobs(seen)).fit.sum() / min(len(seen.pieces), _SAMPLED)
    return bool(fit < (_FIT_PER_FLAW * flaws if cluttered else _LEAST_FIT) or (few and kinks > _JAGGED))


def are_holes(seen: Segmentation) -> Pausing[bool]:
    """Whether the pieces are blanker than what they lie on, which is a puzzle's face."""
    region = max(seen.pieces[:_SAMPLED], key=lambda region: region.concavity * (not region.framed))
    side, small = region.area**0.5, seen.source.small
    box, size = bounds(region.outline, small.size, side / 2), (_WINDOW, _WINDOW)
    near = [r for r in seen.pieces if abs(r.centre - region.centre) < _NEAR * side]
    scale = _WINDOW / np.subtract(box[2:], box[:2])
    own, taken = (
        paint([(r.outline[::3] - box[:2]) * scale for r in each], size) for each in ([region], near)
    )
    pixels = planes(small.resize(size, box=box))
    detail = np.abs(pixels - blur(pixels, 6)).sum(axis=0)
    inside, outside = detail[erode(own, 4)], detail[~dilate(taken, 4)]
    if not (inside.size and outside.size and outside.mean() > _BUSIER * inside.mean()):
        return False
    if (yield from _knobs(seen)).alignment < _ALIGNED:
        return False
    things = opening(seen.features.colour > p.PRINT, 2) | cover(near, seen.features)
    return (yield from is_face(small, ~things, region.centre, side))


def free_pieces(results: list[Segmentation], source: Reduction) -> Bools:
    """In a small copy of the photo, the pieces that have the table all round them."""
    outlines = []
    for seen in results:
        for region in seen.pieces:
            single = region.area < p.SINGLE_AREA[1] * seen.usual and is_piece(region, seen.usual)
            if single and region.exposure > _FREE:
                outlines.append((region.outline[::2] * seen.source.step + seen.source.origin) / source.step)
    return dilate(paint(outlines, source.small.size), 2)


def _knobs(seen: Segmentation) -> Pausing[Knobs]:
    """Those of a few pieces, each scaled to one size."""
    side = min(seen.usual**0.5, _SIDE)
    some = seen.pieces[:: max(1, len(seen.pieces) // _SAMPLED)][:_SAMPLED]
    lines = [region.outline * side / region.area**0.5 for region in some]
    even = [as_complex(resample(line, round(perimeter(line)))) for line in lines]
    return find_knobs(even, side / SPREAD, side * SPREAD)
