"""Telling loose pieces from whatever else a picture holds: clouds, letters, coins, windows."""

from math import log

import numpy as np

from solver.photo.segment.raster import bounds, label
from solver.photo.segment.shapes import Shape, cover
from solver.photo.segment.survey import Survey

TINY = 26  # pixels along a piece below which its knobs blur away
_SMALLEST = 14
_PLAINLY_KNOBBED = 7  # hollows


def is_piece(shape: Shape, usual: float) -> bool:
    """Whether a shape is solid, of the usual size, and as indented as it takes to interlock."""
    return (
        shape.hollows > 3.2
        and shape.spindliness < 13 + 2.9 * shape.hollows
        and shape.flaws < 1.1
        and shape.exposure > 0.6
        and abs(log(shape.area / usual)) < 0.9
    )


def shows_pieces(survey: Survey) -> bool:
    """Whether a survey found pieces, and little else among them."""
    whole = [shape for shape in survey.pieces if not shape.is_cut(survey.usual)] or survey.pieces
    pieces = [shape for shape in whole if is_piece(shape, survey.usual)]
    if 2 * len(pieces) <= len(whole) or survey.usual < _SMALLEST**2:
        return False
    hollows, sharpness = np.median([(shape.hollows, shape.sharpness) for shape in pieces], axis=0).tolist()
    # Shapes that are only a little indented must make up for it by being several of one size, or crisp.
    alike = len(pieces) > 3 and _spread(survey) < 0.25
    least = 4 if alike else 5.3 if sharpness > 4 else _PLAINLY_KNOBBED
    return hollows > least and _explained(survey) > (0.4 if alike else 0.65)


def shows_specks(survey: Survey) -> bool:
    """Whether a survey found many like things that are too small to judge."""
    return (
        survey.usual < TINY**2
        and len(survey.pieces) >= 12
        and _spread(survey) < 0.35
        and _explained(survey) > 0.25
    )


def _spread(survey: Survey) -> float:
    """How much the pieces differ in area, as a logarithm."""
    sizes = np.log([shape.area for shape in survey.pieces])
    return float(np.median(np.abs(sizes - np.median(sizes))))


def _explained(survey: Survey) -> float:
    """The share of what stands out from the surface that is pieces, ignoring clutter round several."""
    marked = survey.evidence.strength > 5
    if len(survey.pieces) > 3:
        left, top, right, bottom = bounds(np.vstack([s.outline for s in survey.pieces]), marked.shape[::-1])
        total = np.count_nonzero(marked[top:bottom, left:right])
    elif all(shape.hollows > _PLAINLY_KNOBBED for shape in survey.pieces):
        # What reaches in from the frame is the table's edge, a hand or a cut piece.
        regions = label(np.pad(marked, 1, constant_values=True))[1:-1, 1:-1]
        marked &= regions > 1
        total = np.count_nonzero(marked)
    else:
        total = np.count_nonzero(marked)
    return np.count_nonzero(marked & cover(survey.pieces, survey.evidence)) / (total + 1)
