"""Solve polygons. The edge index finds the mates, as for squares, and the corners say where they lie."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from solver.arrays import Bools, Floats, Ints
from solver.geometry import Pose, as_complex, as_points, spin
from solver.polygon import MAX_POLYGONS, Polygons, near_pairs, overlap, place
from solver.teeth.index import Index, index_teeth
from solver.teeth.polygons.search import Search
from solver.teeth.solve import DEFAULT_SECONDS, Clock, check_job
from solver.work import InputError, Pausing, Progress, Work, blocking, reporting

_PAIRS_PER_PAUSE = 1000


@dataclass(frozen=True, eq=False)
class PolygonSolution:
    """Each piece is turned clockwise about its origin, and then moved. Each group has a frame of its own."""

    positions: Floats  # (pieces, 2), x and y
    angles: Floats  # (pieces,), degrees
    groups: Ints  # (pieces,), 0 is the largest
    verdict: Literal["solved", "several", "impossible", "timeout"]
    unique: bool | None = None  # None unless it was settled

    @property
    def complete(self) -> bool:
        return self.verdict == "solved"

    @property
    def poses(self) -> Pose:
        """As columns, to apply to (pieces, points)."""
        return Pose(spin(self.angles)[:, None], as_complex(self.positions)[:, None])


def solving_polygons(
    pieces: Polygons, seconds: float = DEFAULT_SECONDS, prove_unique: bool = False
) -> Work[PolygonSolution]:
    """`solving`, for pieces with any number of sides that are shuffled and turned by any angle."""
    check_job(len(pieces.corners), seconds)
    if len(pieces.corners) > MAX_POLYGONS:
        raise InputError(f"A puzzle has at most {MAX_POLYGONS:,} polygons, not {len(pieces.corners):,}.")
    index = yield from reporting(index_teeth(pieces.profiles), Progress(0, "Indexing the sides"))
    return (
        yield from reporting(_decide(pieces, index, Clock(seconds), prove_unique), Progress(0.5, "Searching"))
    )


solve_polygons = blocking(solving_polygons)


def _decide(pieces: Polygons, index: Index, clock: Clock, prove_unique: bool) -> Pausing[PolygonSolution]:
    """Sides that fit only each other settle most puzzles. Where sides repeat, search."""
    forced = index.lone_pairs()
    if index.balanced() and not index.is_closed_by(forced):
        found = Search(pieces, index).solutions()
        if (joins := (yield from clock.first(found))) is not None:
            second = (yield from clock.first(found)) if prove_unique else None
            unique = second is None if prove_unique and not clock.expired else None
            return PolygonSolution(*_laid(pieces, joins), "solved", unique)
    while (unsound := (yield from _unsound(pieces, forced))).any():
        forced = forced[~unsound[forced // pieces.columns].any(axis=1)]
    laid = _laid(pieces, forced)
    if index.is_closed_by(forced):
        return PolygonSolution(*laid, "several") if laid[2].any() else PolygonSolution(*laid, "solved", True)
    return PolygonSolution(*laid, "timeout" if clock.expired else "impossible")


def _unsound(pieces: Polygons, joins: Ints) -> Pausing[Bools]:
    """The pieces that, once placed by these joins, miss a mate's corners or overlap another piece."""
    placed = place(pieces, joins)
    corners, slack = placed.corners(pieces), pieces.slack
    yield
    starts, ends = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
    unsound = np.zeros(len(corners), bool)
    unsound[joins[(np.abs(starts[joins] - ends[joins[:, ::-1]]) > slack).any(axis=1)] // pieces.columns] = (
        True
    )
    # Where joined pieces overlap, the edge of the overlap is a side that is joined to nothing.
    is_open = starts != ends
    is_open[joins] = False
    outer = np.flatnonzero(is_open.reshape(corners.shape).any(axis=1))
    own, others = near_pairs(corners, placed.groups, outer)
    for first in range(0, len(own), _PAIRS_PER_PAUSE):
        yield
        part = slice(first, first + _PAIRS_PER_PAUSE)
        unsound[own[part][overlap(corners[own[part]], corners[others[part]], slack)]] = True
    return unsound


def _laid(pieces: Polygons, joins: Ints) -> tuple[Floats, Floats, Ints]:
    (rotations, shifts), groups = place(pieces, joins)
    return as_points(shifts), np.angle(rotations, deg=True) % 360, groups
