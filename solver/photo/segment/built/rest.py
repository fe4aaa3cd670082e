"""The loose pieces of a photo that has built parts too."""

from itertools import compress

import numpy as np

import solver.photo.segment.parameters as p
from solver.arrays import Bools
from solver.geometry import area, as_points
from solver.photo.segment.built.loose import are_doubtful
from solver.photo.segment.built.survey import Survey
from solver.photo.segment.passes import Segmentation
from solver.photo.segment.raster import dilate, label, nearest, opening, paint
from solver.photo.segment.search import search
from solver.photo.segment.verdict import credit
from solver.photo.trace import trace
from solver.work import Pausing

_VOID = 4  # pieces in a hole that a loose one can lie in
_SIZE = 2  # times wider or narrower than those of the parts, beyond which a result holds no pieces
_MOSTLY = 0.8  # of the pieces that lie clear of the parts, if those did not mislead the search
_LEFT = 0.4, 3  # pieces in a patch of print that may be a loose one
_MARGIN = 2  # pixels


def loose_beside(survey: Survey, results: list[Segmentation]) -> Pausing[list[Segmentation]]:
    """The results without what is built. If that misled the search, it is made again round the parts."""
    size, piece = survey.source.small.size, survey.side**2
    yield
    built = np.zeros(size[::-1], bool)
    for outline, *holes in ([as_points(line[::2]) for line in part.lines] for part in survey.parts):
        yield
        built |= paint([outline], size) & ~paint(
            [hole for hole in holes if -area(hole) > _VOID * piece], size
        )
    kept = yield from _clear_of(built, survey, results)
    if sum(len(seen.pieces) for seen in kept) > _MOSTLY * sum(len(seen.pieces) for seen in results):
        return kept
    yield
    outside = ~dilate(built, _MARGIN)
    left = np.bincount(label(opening((survey.features.strength > p.PRINT) & outside, _MARGIN)).ravel())[1:]
    if not ((left > _LEFT[0] * piece) & (left < _LEFT[1] * piece)).any():
        return kept
    # One outline, which goes from a corner round each border in turn, holds the rest by the even-odd rule.
    place = np.vstack([np.vstack([[0, 0], line[::4], line[0]]) for line in trace(outside)])
    again = yield from _clear_of(
        built, survey, (yield from search(survey.source.image, place * survey.source.step))
    )
    return max(kept, again, key=lambda each: sum(map(credit, each)))


def _clear_of(built: Bools, survey: Survey, results: list[Segmentation]) -> Pausing[list[Segmentation]]:
    kept, step = [], survey.source.step
    for seen in results:
        centres = np.array([region.centre for region in seen.pieces], complex)
        clear = ~nearest(built, (centres * seen.source.step + complex(*seen.source.origin)) / step)
        if clear[: seen.wanted].any() and 1 / _SIZE < seen.side / step / survey.side < _SIZE:
            kept.append(seen._replace(pieces=list(compress(seen.pieces, clear))))
    # Print that the parts have lost, as it is like the table, breaks up into patches.
    return (
        [] if kept and len(kept[0].pieces) > p.SEVERAL and (yield from are_doubtful(kept[0], True)) else kept
    )
