"""Holes for one piece, matched as whole outlines, as two views of a piece are. This needs no grid."""

from dataclasses import replace
from heapq import merge

import numpy as np

from solver.geometry import area, as_complex, project
from solver.photo.gaps.parts import MIDDLE, Part
from solver.photo.gaps.report import place_in
from solver.photo.grid.corners import find_corners
from solver.photo.model import GUESSES, Assembly, Gap, Piece, Place
from solver.photo.ranking import best_ranks, sum_of_others
from solver.photo.rows import taken
from solver.photo.sightings.shapes import USUAL_MISFIT, alike, photo_maps, whitened
from solver.work import Pausing

_ONE_PIECE = 2  # times the area of a part's smallest hole; a larger hole is for several pieces
_CHANCE_MISFIT = 1.5 * USUAL_MISFIT  # at which a hole's own piece is as likely as a stranger
_READ = 0.7  # the share of a hole's outline that its cell's sides cover, even if one is spoilt
_WELL_READ = 0.95  # of the holes' outlines: with so much in sides, the grid is not in doubt
_SHARPNESS, _CERTAIN = 10, 2  # log odds for a unit of the log misfit, and those that leave no doubt


def with_holes(pieces: list[Piece], assembly: Assembly, parts: list[int]) -> Pausing[Assembly]:
    """The assembly with gaps for the holes of the parts that have these numbers, and places in them."""
    holes = [
        (number, hole[::-1])
        for number in parts
        for hole in assembly.built[number].holes
        if area(hole) > _ONE_PIECE * max(map(area, assembly.built[number].holes))
    ]
    if not holes:
        return assembly
    views = [replace(piece, photo=-1) for piece in pieces]
    shapes = yield from whitened(
        views + [replace(assembly.built[part], outline=hole) for part, hole in holes]
    )
    gaps, numbers, places = list(assembly.gaps), {}, []
    found = (yield from alike(shapes)) if np.ptp(shapes.photos) else None
    retaken = found.pairs[found.misfits < _CHANCE_MISFIT, 0].tolist() if found else []
    for view, (part, hole) in enumerate(holes, len(pieces)):
        if view not in retaken:
            corners, numbers[view] = hole[(find_corners(hole).places * len(hole)).astype(np.intp)], len(gaps)
            gaps.append(Gap(part, (0, len(gaps)), corners, (hole[::-1],), unfilled=True))
            yield
    if found:
        found = taken(
            found, np.flatnonzero((found.pairs[:, 0] < len(pieces)) & np.isin(found.pairs[:, 1], [*numbers]))
        )
        alone, maps = _SHARPNESS * np.log(_CHANCE_MISFIT / found.misfits), photo_maps(shapes, found)
        log_odds = alone - np.log1p(sum(sum_of_others(ends, np.exp(alone)) for ends in found.pairs.T))
        for row in np.flatnonzero(best_ranks(found.pairs, log_odds) < GUESSES):
            (piece, view), odds = found.pairs[row].tolist(), log_odds[row]
            gap, points = numbers[view], as_complex(pieces[piece].outline)
            gaps[gap] = replace(gaps[gap], unfilled=False)
            places.append(place_in(gap, gaps[gap], piece, points, maps[row], odds, odds > _CERTAIN))
    return replace(
        assembly, gaps=gaps, in_gaps=list(merge(assembly.in_gaps, sorted(places, key=_doubt), key=_doubt))
    )


def is_misread(part: Part, pieces: list[Piece], assembly: Assembly) -> Pausing[bool]:
    """Whether a grid misses most of the holes that have a piece's shape, as it does with a random cut."""
    if sum(map(len, part.sides.values())) > _WELL_READ * sum(map(len, part.built.holes)):
        return False
    balance = 0
    for gap in (yield from with_holes(pieces, replace(assembly, built=[part.built]), [0])).gaps:
        if not gap.unfilled:
            cell = np.rint(project(part.lattice.to_cells, as_complex(gap.sides[0]).mean()) - MIDDLE)
            balance += (
                1 if sum(map(len, part.facing(complex(cell)).values())) > _READ * len(gap.sides[0]) else -1
            )
    return balance < 0


def _doubt(place: Place) -> float:
    return -place.certainty
