"""The holes of parts that show no grid, matched as whole outlines, as two views of a piece are."""

from dataclasses import replace
from heapq import merge

import numpy as np

from solver.geometry import area, as_complex
from solver.photo.gaps.report import place_in
from solver.photo.grid.corners import find_corners
from solver.photo.model import GUESSES, Assembly, Gap, Piece, Place
from solver.photo.ranking import best_ranks, sum_of_others
from solver.photo.sightings.shapes import USUAL_MISFIT, alike, photo_maps, whitened
from solver.work import Pausing

_ONE_PIECE = 2  # times the area of a part's smallest hole; a larger hole is for several pieces
_SHARPNESS, _CERTAIN = 10, 2  # log odds for a unit of the log misfit, and those that leave no doubt
_CHANCE_MISFIT = 1.5 * USUAL_MISFIT  # at which a hole's piece is as likely as a stranger


def with_holes(pieces: list[Piece], assembly: Assembly, numbers: list[int]) -> Pausing[Assembly]:
    """The assembly with gaps for the holes of the parts that have these numbers, and places in them."""
    holes = [
        (number, hole[::-1])
        for number in numbers
        for hole in assembly.built[number].holes
        if area(hole) > _ONE_PIECE * max(map(area, assembly.built[number].holes))
    ]
    gaps, places = list(assembly.gaps), []
    for number, hole in holes:
        corners = hole[(find_corners(hole).places * len(hole)).astype(np.intp)]
        gaps.append(Gap(number, (0, len(gaps)), corners, (hole[::-1],), unfilled=True))
        yield
    if holes and pieces:
        views = [replace(piece, photo=0) for piece in pieces]
        shapes = yield from whitened(views + [replace(views[0], photo=1, outline=hole) for _, hole in holes])
        found = yield from alike(shapes)
        alone, maps = _SHARPNESS * np.log(_CHANCE_MISFIT / found.misfits), photo_maps(shapes, found)
        log_odds = alone - np.log1p(sum(sum_of_others(ends, np.exp(alone)) for ends in found.pairs.T))
        for row in np.flatnonzero(best_ranks(found.pairs, log_odds) < GUESSES):
            (piece, view), odds = found.pairs[row].tolist(), log_odds[row]
            gap, points = len(assembly.gaps) + view - len(pieces), as_complex(pieces[piece].outline)
            gaps[gap] = replace(gaps[gap], unfilled=False)
            places.append(place_in(gap, gaps[gap], piece, points, maps[row], odds, odds > _CERTAIN))
    in_gaps = list(merge(assembly.in_gaps, sorted(places, key=_doubt), key=_doubt))
    return replace(assembly, gaps=gaps, in_gaps=in_gaps)


def _doubt(place: Place) -> float:
    return -place.certainty
