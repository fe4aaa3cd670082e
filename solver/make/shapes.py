"""Whole outlines: a piece's body, with its sides drawn in an edge style."""

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import along_arc, areas, as_points
from solver.make.edge_styles import Room, side_curves
from solver.polygon import Polygons, centroids, preceding
from solver.work import Pausing, finish

_SQUARE = np.array([-0.5 - 0.5j, 0.5 - 0.5j, 0.5 + 0.5j, -0.5 + 0.5j])
_NOTCHED, _LOW_KITE = 0.6, 0.5 - 0.36j  # radians of a backward turn; the room that is then assumed
_AT_ONCE = 800  # sides or pieces between two pauses
_ARC_POINTS = 12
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
    count, columns = pieces.corners.shape
    detail = 0 if plain else next(detail for most, detail in _DETAIL if count <= most)
    curves = yield from _curves(pieces, joins, cut, detail)
    starts, chords, counts = pieces.corners.ravel(), pieces.chords.ravel(), pieces.side_counts
    # A piece with fewer sides spreads its points evenly over the same number.
    total = columns * (curves.shape[1] - 1)
    outlines = np.empty((count, total), np.complex64)
    for first in range(0, count, _AT_ONCE):
        yield
        part = np.arange(first, min(first + _AT_ONCE, count))
        for number in np.flatnonzero(np.bincount(counts[part])):
            alike = part[counts[part] == number]
            sides = alike[:, None] * columns + np.arange(number)
            points = starts[sides, None] + chords[sides, None] * curves[sides, :-1].conj()
            outlines[alike] = points.reshape(len(alike), -1)[:, np.arange(total) * number // columns]
    return outlines


def _curves(pieces: Polygons, joins: Ints, cut: str, detail: int) -> Pausing[Complexes]:
    """Every side as a curve from 0 to 1, (sides, points)."""
    profiles, room = pieces.profiles.reshape(pieces.corners.size, -1), _room(pieces, joins)
    yield
    toothed = np.asarray(profiles.any(axis=1))
    flat = np.flatnonzero(~toothed & (room.length > 0))
    toothed[joins[:, 1]] = False
    sides, batches = np.flatnonzero(toothed), []
    for first in range(0, len(sides), _AT_ONCE):
        yield
        part = sides[first : first + _AT_ONCE]
        batches.append((part, side_curves(profiles[part], room.take(part), cut, detail)))
    width = max([_ARC_POINTS if pieces.bends.any() else 2, *(batch.shape[1] for _, batch in batches)])
    curves = np.empty((len(profiles), width), np.complex64)
    curves[flat] = along_arc(pieces.bends.ravel()[flat], np.linspace(0, 1, width)).conj()
    for part, batch in batches:
        curves[part] = batch[:, np.minimum(np.arange(width), batch.shape[1] - 1)]
    yield
    curves[joins[:, 1]] = 1 - curves[joins[:, 0], ::-1]
    return curves


def _room(pieces: Polygons, joins: Ints) -> Room:
    corners, chords = pieces.corners, pieces.chords
    inner = ((centroids(corners)[:, None] - corners) / np.where(chords == 0, 1, chords)).conj()
    # A piece that a notch bites into has no centre from which all its sides can be seen.
    inner[((np.angle(chords * preceding(chords).conj()) < -_NOTCHED) & (chords != 0)).any(axis=1)] = _LOW_KITE
    inner = inner.ravel()
    outer = 1 - inner
    outer[joins[:, 0]] = 1 - inner[joins[:, 1]]
    return Room(np.abs(chords).ravel() / areas(corners).mean() ** 0.5, inner, outer)


def side_spans(pieces: Polygons, points: int) -> Ints:
    """Each side's first and last point, (sides, 2), in outlines of so many points."""
    firsts = -(-np.arange(pieces.columns + 1) * points // pieces.side_counts[:, None]) % points
    return np.stack([firsts[:, :-1], firsts[:, 1:]], axis=2).reshape(-1, 2)
