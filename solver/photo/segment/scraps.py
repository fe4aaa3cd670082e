"""Pieces of which only scraps show, such as white ones on white. Their outlines are partly a guess."""

import numpy as np

from solver.photo.segment.evidence import SURE, Evidence
from solver.photo.segment.raster import dilate, erode
from solver.photo.segment.shapes import Shape, cover, shapes_in
from solver.work import Progress, Work

_FEWEST_PIXELS = 40  # along a piece, for scraps to be told from noise


def gather(evidence: Evidence, pieces: list[Shape], usual: float) -> Work[list[Shape]]:
    """Shapes round scraps that lie outside the known pieces and together fill one piece's room."""
    side = usual**0.5
    taken = cover(pieces, evidence)
    core = erode(taken, round(side / 14))
    # Unless some print is seen to have the surface's colour, scraps are more likely crumbs.
    if side < _FEWEST_PIXELS or np.count_nonzero(core & (evidence.colour < 2.5)) < 0.002 * np.count_nonzero(
        core
    ):
        return []
    yield Progress(0)
    free = ~dilate(taken, round(side / 10))
    marks = (evidence.colour > 5) | (evidence.distance > 12) & (evidence.crest > 5)
    scraps = dilate(erode(marks, 1), 1) & free
    vivid = scraps & (evidence.colour > SURE)
    gathered = []
    for share in (0.12, 0.25, 0.4):
        if np.count_nonzero(vivid & free) < 0.01 * usual:
            break
        reach = round(side * share)
        yield Progress(0)
        swollen = dilate(np.pad(scraps & free, reach + 1), reach)
        yield Progress(0)
        closed = erode(swollen, reach)[reach + 1 : -reach - 1, reach + 1 : -reach - 1]
        for shape in (yield from shapes_in(closed & free, evidence)):
            if (
                0.55 < shape.area / usual < 1.5
                and shape.spindliness < 45
                and shape.slenderness < 2.5
                and shape.exposure > 0.8
                and not shape.framed
            ):
                yield Progress(0)
                inside = cover([shape], evidence)
                # What is vivid all over was seen whole already, and found to be no piece.
                if 0.01 < np.count_nonzero(vivid & inside) / shape.area < 0.7:
                    gathered.append(shape)
                    free &= ~inside
    return gathered
