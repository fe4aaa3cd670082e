"""Whole outlines: a piece's body, with its sides drawn in an edge style."""

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import along_arc, areas, as_points
from solver.make.edge_styles import Room, side_curves
from solver.polygon import Polygons, centroids
from solver.work import Pausing, finish

_SQUARE = np.array([-0.5 - 0.5j, 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j])
_SIDES_PER_PAUSE = 800
_DETAIL = ((60, 6), (300, 4), (np.inf, 3))  # up to so many pieces, the points to each bend of a knob


def square_bodies(profiles: Ints) -> Polygons:
    """Unit squares centred on the origin."""
    return Polygons(np.tile(_SQUARE, (len(profiles), 1)), profiles, np.zeros(profiles.shape[:2]))


def piece_outlines(profiles: Ints, cut: str = "jagged", plain: bool = False) -> Floats:
    """The outlines, (pieces, points, 2), of square pieces. Each side takes a quarter of the points."""
    return as_points(finish(shaping(square_bodies(profiles), np.empty((0, 2), np.intp), cut, plain)))


def shaping(pieces: Polygons, joins: Ints, cut: str, plain: bool = False) -> Pausing[Complexes]:
    """Clockwise outlines, (pieces, points), in which some points are repeated.

    Each of `joins` is drawn once, for both its pieces. Other sides assume a mate like themselves.
    `plain` jagged teeth are all alike, so that sides that nearly fit look so.
    """
    count, columns, teeth = pieces.profiles.shape
    profiles, chords, starts = (
        pieces.profiles.reshape(-1, teeth),
        pieces.chords.ravel(),
        pieces.corners.ravel(),
    )
    real = chords != 0
    inner = ((centroids(pieces.corners).repeat(columns) - starts) / np.where(real, chords, 1)).conj()
    outer = 1 - inner
    outer[joins[:, 0]] = 1 - inner[joins[:, 1]]
    lengths = np.abs(chords) / areas(pieces.corners).mean() ** 0.5
    toothed = np.asarray(profiles.any(axis=1))
    drawn = toothed.copy()
    drawn[joins[:, 1]] = False
    detail = 0 if plain else next(detail for most, detail in _DETAIL if count <= most)
    sides, batches = np.flatnonzero(drawn), []
    for first in range(0, len(sides), _SIDES_PER_PAUSE):
        yield
        part = sides[first : first + _SIDES_PER_PAUSE]
        batches.append(
            (part, side_curves(profiles[part], Room(lengths[part], inner[part], outer[part]), cut, detail))
        )

    width = max([2 + 10 * bool(pieces.bends.any()), *(curves.shape[1] for _, curves in batches)])
    curves = np.empty((len(chords), width), np.complex64)
    flat = np.flatnonzero(real & ~toothed)
    curves[flat] = along_arc(pieces.bends.ravel()[flat], np.linspace(0, 1, width)).conj()
    for part, batch in batches:
        curves[part] = batch[:, np.minimum(np.arange(width), batch.shape[1] - 1)]
    yield
    curves[joins[:, 1]] = 1 - curves[joins[:, 0], ::-1]
    # A piece with fewer sides spreads its points evenly over the same number.
    total, counts = columns * (width - 1), real.reshape(count, columns).sum(axis=1)
    outlines = np.empty((count, total), np.complex64)
    for first in range(0, count, _SIDES_PER_PAUSE):
        yield
        part = np.arange(first, min(first + _SIDES_PER_PAUSE, count))
        for number in np.flatnonzero(np.bincount(counts[part])):
            alike = part[counts[part] == number]
            own = (alike[:, None] * columns + np.arange(number))[..., None]
            points = starts[own] + chords[own] * curves[own[..., 0], :-1].conj()
            outlines[alike] = points.reshape(len(alike), -1)[:, np.arange(total) * number // columns]
    return outlines


def side_spans(pieces: Polygons, points: int) -> Ints:
    """Each side's first and last point, (sides, 2), in outlines of so many points."""
    counts = np.count_nonzero(pieces.chords, axis=1)
    firsts = -(-np.arange(pieces.columns + 1) * points // counts[:, None]) % points
    return np.stack([firsts[:, :-1], firsts[:, 1:]], axis=2).reshape(-1, 2)
