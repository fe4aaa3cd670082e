"""What the search for loose pieces tells about built parts, and whether it can be believed.

It may have taken an island for one piece, patches of print for several, or holes for blank ones.
"""

import numpy as np

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Complexes
from solver.geometry import as_complex, perimeter, resample
from solver.photo.segment.built.faces import is_face
from solver.photo.segment.built.knobs import SPREAD, find_knobs
from solver.photo.segment.candidates import Region, cover, is_piece
from solver.photo.segment.passes import Segmentation
from solver.photo.segment.raster import blur, bounds, dilate, erode, paint
from solver.work import Pausing

_SAMPLED, _GENUINE = 6, 0.3  # pieces whose knobs are counted, and the mean sum of their fits
_SIDE = 100  # pixels to which a large outline is scaled down
_WINDING, _SMALL = (
    12,
    0.72,
)  # radians of concavity that a pair has; its knobs' size, in that of a piece as large
_FREE = 0.85  # exposure, which no piece of an island has
_ALIKE = 3
_NEAR, _BUSIER = 3.5, 1.3


def is_island(seen: Segmentation) -> Pausing[bool]:
    """Whether one of a few pieces is too large for its knobs."""
    for region in seen.pieces if len(seen.pieces) < _ALIKE else []:
        if region.concavity > _WINDING:
            side = min(region.area**0.5, _SIDE)
            knobs = yield from find_knobs([_line(region, side)], side / 4, side * SPREAD)
            small = knobs.side < _SMALL * side
            if knobs.fit[small].sum() > max(knobs.fit[~small].sum(), 1):
                return True
    return False


def has_knobs(seen: Segmentation) -> Pausing[bool]:
    """Whether the pieces have knobs of their own size."""
    if len(seen.pieces) >= _ALIKE and all(r.exposure > _FREE for r in seen.pieces):
        return True
    side = min(seen.usual**0.5, _SIDE)
    lines = [_line(region, side) for region in seen.pieces[:: len(seen.pieces) // _SAMPLED + 1]]
    knobs = yield from find_knobs(lines, side / SPREAD, side * SPREAD)
    return bool(knobs.fit.sum() > _GENUINE * len(lines))


def are_holes(seen: Segmentation) -> Pausing[bool]:
    """Whether the pieces are blanker than what they lie on, which is a puzzle's face."""
    region = max(seen.pieces[:_SAMPLED], key=lambda region: region.exposure * (not region.framed))
    side, small = region.area**0.5, seen.source.small
    box = bounds(region.outline, small.size, side / 2)
    near = [r for r in seen.pieces if abs(r.centre - region.centre) < _NEAR * side]
    own, taken = (
        paint([r.outline[::2] - box[:2] for r in each], (box[2] - box[0], box[3] - box[1]))
        for each in ([region], near)
    )
    grey = np.asarray(small.crop(box).convert("L"), np.float32)
    detail, rim = np.abs(grey - blur(grey)), round(side / 10)
    inside, outside = (
        np.mean(detail[where]) if where.any() else 0 for where in (erode(own, rim), ~dilate(taken, rim))
    )
    if seen.background.patterned or outside <= _BUSIER * inside:
        return False
    return (yield from is_face(small, ~cover(near, seen.features), region.centre, side))


def free_pieces(results: list[Segmentation]) -> Bools:
    """In the first result's pixels, the pieces that have the table all round them."""
    first, outlines = results[0].source, []
    for seen in results:
        free = [r for r in seen.pieces if r.exposure > _FREE and r.area < p.SINGLE_AREA[1] * seen.usual]
        outlines += [
            r.outline * seen.source.step + seen.source.origin for r in free if is_piece(r, seen.usual)
        ]
    return dilate(paint([outline[::2] / first.step for outline in outlines], first.small.size), 2)


def _line(region: Region, side: float) -> Complexes:
    """A region's outline at a given size, its points a unit apart."""
    line = region.outline * side / region.area**0.5
    return as_complex(resample(line, round(perimeter(line))))
