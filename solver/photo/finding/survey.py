"""Rough outlines of the pieces on one surface, from a reduced copy of the photo.

No one threshold suits both pale print and deep shadow, so regions are read off the evidence at several,
and once more by the colours that those first pieces teach. Each piece gets the best of its outlines.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from solver.arrays import Bools, Floats
from solver.photo.finding.contacts import separate
from solver.photo.finding.evidence import Evidence, weigh
from solver.photo.finding.palette import print_odds
from solver.photo.finding.raster import blur, dilate, erode, fill_holes, paint
from solver.photo.finding.shapes import Shape, choose, judge, usual_area, weed
from solver.photo.finding.surface import Surface
from solver.photo.trace import area, trace
from solver.work import Progress, Work, portion

_LEVELS = ((6.0, 7.0), (3.5, 2.5), (13.0, 14.0), (30.0, 30.0))  # the least colour and edge evidence that count
_SMALLEST_AREA = 50


@dataclass(frozen=True, eq=False)
class Survey:
    """Lengths are in the pixels of the reduced copy."""

    evidence: Evidence
    candidates: list[Shape]
    usual: float  # the area of a piece; 0 if nothing looks like one
    worth: Floats  # (height, width) 1 for print, negative for surface
    pieces: list[Shape]


def glance(image: Image.Image, surface: Surface) -> Work[Survey]:
    """The pieces that thresholds alone find."""
    evidence = yield from portion(weigh(image, surface), 0, 0.4)
    shapes = []
    for number, (colour, edge) in enumerate(_LEVELS):
        start = 0.4 + 0.5 * number / len(_LEVELS)
        yield Progress(start)
        mask = _fenced(evidence.colour > colour, evidence.crest > edge)
        shapes += yield from portion(_shapes_in(mask, evidence), start, start)
    strength = evidence.colour
    if evidence.patch is not None:
        strength = np.maximum(strength, evidence.patch)
        shapes += yield from portion(_shapes_in(erode(evidence.patch > 4, 1), evidence), 0.9, 0.9)
    usual = usual_area(shapes)
    worth = np.clip(strength / 4 - 0.25, 0, 1)
    chosen = (yield from portion(choose(shapes, usual, worth), 0.9, 1)) if usual else []
    return Survey(evidence, shapes, usual, worth, weed(chosen, usual))


def study(first: Survey) -> Work[Survey]:
    """Improve on a glance that found pieces, by learning their colours and parting those that touch."""
    evidence, usual = first.evidence, first.usual
    yield Progress(0)
    odds = yield from _learn(evidence, _cover(first.pieces, evidence), usual**0.5)
    worth = np.clip(odds / 2 + 0.4, -0.6, 1)
    yield Progress(0.2)
    mask = _fenced(odds > 0, evidence.crest > _LEVELS[0][1])
    learnt = yield from portion(_shapes_in(mask, evidence), 0.3, 0.5)
    shapes = first.candidates + learnt
    singles = [shape for shape in shapes if 0.6 < shape.area / usual < 1.5]
    taken = _cover((yield from portion(choose(singles, usual, worth), 0.5, 0.6)), evidence)
    crowds = [s for s in first.candidates if 1.5 <= s.area / usual < 6] + [s for s in learnt if s.area >= 1.5 * usual]
    for crowd in crowds:
        parts = yield from portion(separate(crowd.outline, odds, taken, usual), 0.7, 0.7)
        shapes += yield from portion(judge(parts, evidence), 0.7, 0.7)
    chosen = yield from portion(choose(shapes, usual, worth), 0.9, 1)
    return Survey(evidence, shapes, usual, worth, weed(chosen, usual))


def _fenced(coloured: Bools, edges: Bools) -> Bools:
    """Coloured pixels, and those that edges fence in."""
    return coloured | erode(fill_holes(dilate(coloured | edges, 1), 0.03 * coloured.size), 2)


def _shapes_in(mask: Bools, evidence: Evidence) -> Work[list[Shape]]:
    yield Progress(0)
    outlines = [line for line in trace(dilate(erode(mask, 1), 1), 36) if area(line) > _SMALLEST_AREA]
    return (yield from judge(outlines, evidence))


def _cover(shapes: list[Shape], evidence: Evidence) -> Bools:
    return paint([shape.outline for shape in shapes], evidence.colour.shape[::-1])


def _learn(evidence: Evidence, taken: Bools, side: float) -> Work[Floats]:
    """The log odds that each pixel is print, going by what is inside and round the pieces found so far."""
    depth = max(2, round(side / 14))
    core = erode(taken, depth)
    ring = dilate(taken, 2 * depth) & ~taken
    yield Progress(0.1)
    codes = evidence.codes
    odds = print_odds(codes[core], codes[ring], codes[taken & ~core])[codes]
    yield Progress(0.1)
    if evidence.patch is None:
        return blur(odds)
    return blur(odds + np.clip(evidence.patch - 3.5, -1, 1), 2)
