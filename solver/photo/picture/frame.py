"""A rectangular puzzle's border, and the warp that makes it square.

Seams say nothing of a slant that all the pieces share, and small errors add up to a bow. The border does.
"""

from dataclasses import replace

import numpy as np

from solver.arrays import Complexes, Floats
from solver.geometry import Box, area, as_complex, as_points, fit_homography, project, resample, unit
from solver.photo.model import Assembly, Piece
from solver.photo.picture.faces import placed_outline
from solver.photo.rows import slices
from solver.work import Pausing

_OUTWARD = (-1j, 1, 1j, -1)  # top, right, bottom and left
_POINTS, _WARP_POINTS = 128, 16
_FACING, _OUTERMOST = 0.95, 0.2  # a cosine, and piece widths, within which a point belongs to an outer side
_SHORTEST, _STRAIGHT = 0.5, 0.012  # piece widths: a flat side's length, and its mean distance from a line
_MOSTLY = 0.7  # of the cells along each edge, that must have a flat side
_MOST_BENDS, _PIECES_PER_BEND = 6, 2  # the degree of an edge's curve
_FITS_AT_ONCE = 200


def border(pieces: list[Piece], assembly: Assembly) -> Pausing[list[Complexes] | None]:
    """Points along the largest group's four edges, each turned to face right. None without such a border."""
    if assembly.cells is None:
        return None
    members = np.flatnonzero(assembly.groups == 0)
    cells, edges = assembly.cells[members] @ np.array([1j, 1]), []
    for outward in _OUTWARD:
        turned, flats = cells / outward, []
        for index in members[turned.real == turned.real.max()].tolist():
            flats.append(_flat_side(placed_outline(pieces[index], assembly.transforms[index]), outward))
            yield
        if sum(len(flat) > 0 for flat in flats) < max(2, _MOSTLY * (np.ptp(turned.imag) + 1)):
            return None
        edges.append(np.concatenate(flats))
    return edges


def box_of(edges: list[Complexes]) -> Box:
    """The rectangle that a border comes nearest to."""
    top, right, bottom, left = (float(edge.real.mean()) for edge in edges)
    return Box(complex(-left, -top), complex(right, bottom))


def squared(pieces: list[Piece], assembly: Assembly) -> Pausing[Assembly]:
    """The same assembly, with any rectangular border straight and level."""
    if not (edges := (yield from border(pieces, assembly))):
        return assembly
    members = np.flatnonzero(assembly.groups == 0)
    outlines = [pieces[index].outline for index in members.tolist()]
    seen = as_complex(
        np.array([line[np.arange(_WARP_POINTS) * len(line) // _WARP_POINTS] for line in outlines])
    )
    assert assembly.cells is not None
    counts = (np.ptp(assembly.cells[members], axis=0) + 1).tolist()
    targets = _coons(project(assembly.transforms[members, None], seen), edges, counts[::-1] * 2)
    transforms = assembly.transforms.copy()
    for part in slices(len(members), _FITS_AT_ONCE):
        yield
        transforms[members[part]] = fit_homography(seen[part], targets[part])
    return replace(assembly, transforms=transforms)


def _flat_side(outline: Floats, outward: complex) -> Complexes:
    """The points of the side that faces this way, turned to face right; none if it is not flat."""
    points, width = as_complex(resample(outline, _POINTS)) / outward, abs(area(outline)) ** 0.5
    facing = unit(np.roll(points, -1) - np.roll(points, 1)).imag > _FACING
    side: Complexes = points[facing & (points.real > points.real.max() - _OUTERMOST * width)]
    if len(side) * np.abs(np.diff(points)).mean() < _SHORTEST * width:
        return side[:0]
    across, along = as_points(side - side.mean()).T
    misses = across - along * (along @ across) / (along @ along)
    return side if np.abs(misses).mean() < _STRAIGHT * width else side[:0]


def _coons(points: Complexes, edges: list[Complexes], counts: list[int]) -> Complexes:
    """Points moved so that each edge, of so many pieces, is straight. Between edges the moves are blended."""
    depths = []
    for edge, count, outward in zip(edges, counts, _OUTWARD, strict=True):
        turned, ends = points / outward, (edge.imag.min(), edge.imag.max())
        known, wanted = (np.interp(each.imag, ends, (-1, 1)) for each in (edge, turned))
        curve = np.polyfit(known, edge.real, min(_MOST_BENDS, count // _PIECES_PER_BEND + 1))
        depths.append(np.polyval(curve, wanted) - turned.real)
    (top, right, bottom, left), box = depths, box_of(edges)
    return np.asarray(
        box.low + box.size.real * left / (left + right) + 1j * box.size.imag * top / (top + bottom)
    )
