"""Which of several outlines of one piece is the true one.

Merit tells where the pieces are, but favours an outline that takes in a shadow or a neighbour's knob.
Among rivals for one piece, the better judge is whether a die could have cut it.
"""

from math import log

import numpy as np

from solver.arrays import Floats
from solver.photo.segment.raster import paint
from solver.photo.segment.shapes import Shape
from solver.work import Progress, Work

_MOST_RIVALS = 10
_HEAD_START = 2  # for the shape with most merit, or a pale border would be dropped for the crisper print
_SHARED = 0.025  # of a piece's area that the blurred outlines of neighbours may both hold
_CLASH = 400  # the neatness that sharing a whole piece's area would cost


def settle(chosen: list[Shape], shapes: list[Shape], usual: float) -> Work[list[Shape]]:
    """For each chosen shape the neatest one in its place, such that no knob goes to two pieces."""
    whole = [shape for shape in shapes if not shape.framed]
    centres = np.array([complex(*shape.centre) for shape in whole])
    sizes = np.log([shape.area for shape in whole])
    scores = {shape: _neatness(shape, usual) for shape in shapes}
    fields = []
    for shape in chosen:
        yield Progress(0)
        near = np.abs(centres - complex(*shape.centre)) < 0.25 * shape.area**0.5
        rivals = [whole[index] for index in np.flatnonzero(near & (np.abs(sizes - log(shape.area)) < 0.45))]
        scores[shape] += _HEAD_START
        rivals.sort(key=lambda rival: -scores[rival])
        fields.append([shape] if shape.framed else rivals[:_MOST_RIVALS])
    best = [field[0] for field in fields]
    lows = np.array([shape.outline.min(axis=0) for shape in best])
    highs = np.array([shape.outline.max(axis=0) for shape in best])
    for first in range(len(best)):
        meets = ((lows[:first] < highs[first]) & (highs[:first] > lows[first])).all(axis=1)
        for second in np.flatnonzero(meets):
            yield Progress(first / len(best))
            if _clashes([best[first]], [best[second]], usual).any():
                ours, theirs = ([scores[s] for s in fields[piece]] for piece in (first, second))
                totals = np.add.outer(ours, theirs) - _clashes(fields[first], fields[second], usual)
                row, column = divmod(int(totals.argmax()), len(theirs))
                best[first], best[second] = fields[first][row], fields[second][column]
    return best


def _neatness(shape: Shape, usual: float) -> float:
    """Log odds among outlines of one piece: round knobs and cavities count for it, other detours against."""
    form = 2.8 * shape.hollows - 12 * log(shape.spindliness) - shape.kinks - 5 * abs(log(shape.area / usual))
    return form + 4.8 * log(1 + min(shape.sharpness, 7)) + 8 * shape.exposure - 9 * shape.flaws


def _clashes(ours: list[Shape], theirs: list[Shape], usual: float) -> Floats:
    """The cost of the overlap between each two shapes, (ours, theirs)."""
    points = np.vstack([shape.outline for shape in ours])
    corner, size = points.min(axis=0), (np.ptp(points, axis=0).astype(int) + 1).tolist()
    masks = np.array([paint([shape.outline - corner], size).ravel() for shape in ours + theirs], np.float32)
    return _CLASH * np.maximum(masks[: len(ours)] @ masks[len(ours) :].T / usual - _SHARED, 0)
