"""Rough outlines of the pieces on one surface, from a reduced copy of the photo.

No one threshold suits both pale print and deep shadow, so regions are read off the evidence at several,
and again by the colours that those first pieces teach. Each piece gets the best of its outlines.
"""

from dataclasses import dataclass
from math import log

import numpy as np
from PIL import Image

from solver.arrays import Bools, Floats
from solver.photo.segment.choice import choose, select, usual_area
from solver.photo.segment.contacts import separate
from solver.photo.segment.evidence import SURE, Evidence, weigh
from solver.photo.segment.palette import print_odds
from solver.photo.segment.raster import blur, dilate, erode, fill_holes
from solver.photo.segment.rivals import settle
from solver.photo.segment.scraps import gather
from solver.photo.segment.shapes import Shape, cover, judge, shapes_in
from solver.photo.segment.surface import Surface
from solver.photo.trace import area, contains
from solver.work import Progress, Work, portion

# The least colour and edge evidence that count, and half the widest gap in a fence of edges.
LEVELS = ((6.0, 7.0, 1), (13.0, 20.0, 1), (3.5, 2.5, 1), (4.5, 5.0, 2))
_PLAIN_CONTACT, _ANY_CONTACT = 0.9, 0.2
_RAGGED = 0.45  # flaws


@dataclass(frozen=True, eq=False)
class Survey:
    """Lengths are in the pixels of the reduced copy."""

    evidence: Evidence
    candidates: list[Shape]
    usual: float  # the area of a piece; 0 if nothing looks like one
    worth: Floats  # (height, width) the gain in taking a pixel into a piece; negative for surface
    pieces: list[Shape]


def glance(image: Image.Image, surface: Surface, levels: int = len(LEVELS)) -> Work[Survey]:
    """The pieces that thresholds alone find."""
    evidence = yield from portion(weigh(image, surface), 0, 0.4)
    shapes = []
    for number, (colour, edge, reach) in enumerate(LEVELS[:levels]):
        done = 0.4 + 0.5 * number / levels
        yield Progress(done)
        mask = _fenced(evidence.colour > colour, evidence.crest > edge, reach)
        shapes += yield from portion(shapes_in(mask, evidence), done, done)
    if mask.mean() > 0.6:
        # Lines on the surface, as on a cutting mat, have fenced it all in.
        shapes += yield from portion(shapes_in(dilate(erode(evidence.colour > 4, 3), 3), evidence), 0.9, 0.9)
    if evidence.patch is not None:
        shapes += yield from portion(shapes_in(erode(evidence.patch > 4, 1), evidence), 0.9, 0.9)
    usual = usual_area(shapes)
    worth = np.clip(evidence.strength / 4 - 0.25, 0, 1)
    chosen = (yield from portion(select(shapes, usual, worth), 0.9, 1)) if usual else []
    usual = yield from portion(_single_area(chosen, usual, worth, evidence.crest), 1, 1)
    return Survey(evidence, shapes, usual, worth, chosen)


def study(first: Survey) -> Work[Survey]:
    """Improve on a glance that found pieces, by learning their colours and parting those that touch."""
    evidence, usual = first.evidence, first.usual
    known = yield from portion(settle(first.pieces, first.candidates, usual), 0, 0)
    odds, camouflaged = yield from portion(_learn(evidence, known, usual**0.5), 0, 0.2)
    worth = np.clip(odds / 2 + 0.4, -0.6, 1)
    yield Progress(0.2)
    learnt = yield from portion(shapes_in(_fenced(odds > 0, evidence.crest > 7, 1), evidence), 0.2, 0.35)
    learnt += yield from portion(shapes_in(odds > 0.5, evidence), 0.35, 0.5)
    shapes = first.candidates + learnt
    crowds = [shape for shape in learnt if shape.area >= 1.4 * usual]
    crowds += [shape for shape in first.candidates if 1.4 <= shape.area / usual < 6]
    if crowds:
        singles = [s for s in shapes if 0.6 < s.area / usual < 1.3 and s.flaws < 0.9 and s.exposure > 0.85]
        taken = cover((yield from portion(choose(singles, usual, worth), 0.5, 0.6)), evidence)
        # A rare print colour may have been learnt as shadow; it is no gap between pieces for all that.
        odds[(evidence.colour > 6) & (odds < 0)] = 0
        parts = []
        for crowd in crowds:
            parts += yield from portion(
                separate(crowd.outline, odds, evidence.crest, taken, usual, _ANY_CONTACT), 0.7, 0.7
            )
        shapes += yield from portion(judge(parts, evidence), 0.7, 0.8)
        usual = float(np.clip(usual_area([s for s in shapes if s.area < 1.3 * usual]), 0.75 * usual, usual))
    chosen = yield from portion(select(shapes, usual, worth), 0.8, 0.9)
    if np.median([shape.flaws for shape in known]) > _RAGGED:
        # Blur and JPEG spread a strong colour, whose edge lies where it is well on the way to full strength.
        bold = evidence.distance > 0.35 * np.median(evidence.distance[cover(known, evidence)])
        shapes += yield from portion(shapes_in(_fenced(bold, evidence.crest > 20, 1), evidence), 0.9, 0.9)
    chosen = yield from portion(settle(chosen, shapes, usual), 0.9, 0.9)
    whole = [shape for shape in chosen if shape.area > 0.55 * usual or shape.framed]
    gathered = yield from portion(gather(evidence, whole, usual), 0.9, 1)
    chosen = [s for s in chosen if s in whole or not any(contains(g.outline, s.centre) for g in gathered)]
    yield Progress(1)
    # Worth takes in some shadow, so it has a say in the final outline only where colour has little.
    worth *= 1 if camouflaged else 0.25
    worth[erode(cover(gathered, evidence), 2)] = 3
    return Survey(evidence, shapes + gathered, usual, worth, chosen + gathered)


def _fenced(coloured: Bools, edges: Bools, reach: int) -> Bools:
    """Coloured pixels, and those that edges fence in."""
    return coloured | erode(fill_holes(dilate(coloured | edges, reach), 0.03 * coloured.size), reach + 1)


def _single_area(shapes: list[Shape], usual: float, worth: Floats, crest: Floats) -> Work[float]:
    """The area of one piece, which is less than the usual shape's if most pieces touch another."""
    trials = sorted(shapes, key=lambda shape: abs(log(shape.area / usual) - 0.3))[:5]
    nothing = np.zeros(worth.shape, bool)
    odds = worth - 0.25
    areas = []
    for shape in trials:
        parts = yield from separate(shape.outline, odds, crest, nothing, shape.area / 2.3, _PLAIN_CONTACT)
        if len(parts) > 1:
            areas.append(float(np.median([area(part) for part in parts])))
    return min(usual, float(np.median(areas))) if 2 * len(areas) > len(trials) else usual


def _learn(evidence: Evidence, pieces: list[Shape], side: float) -> Work[tuple[Floats, bool]]:
    """The log odds that each pixel is print, going by what is inside and round the pieces found so far.

    Also whether some print has the colours of a grainy surface, so that grain had to be counted too.
    """
    yield Progress(0)
    taken = cover(pieces, evidence)
    depth = max(2, round(side / 14))
    core = erode(taken, depth)
    ring = dilate(taken, 2 * depth) & ~taken & (evidence.colour < SURE)
    yield Progress(0.3)
    codes = evidence.codes
    odds = print_odds(codes[core], codes[ring], codes[taken & ~core]).take(codes)
    odds[evidence.colour > 2 * SURE] = 2
    yield Progress(0.7)
    if evidence.patch is None or np.count_nonzero(core & (evidence.colour < 3)) < 0.015 * np.count_nonzero(
        core
    ):
        return blur(odds), False
    return blur(odds + np.clip(1.3 * (evidence.patch - 3.2), -1, 3.5), 2), True
