"""The loose pieces and the open tiles of built parts, traced and brought to one scale.

The loose pieces come first, and then each tile that has an open side. So a tile is just one more piece to the
grid solver, and sides are numbered as they are there.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import Pose, areas, as_points, project
from solver.photo.gaps.parts import Part, ordered
from solver.photo.grid.corners import corners_of
from solver.photo.grid.sides import Tracing, trace_batch
from solver.photo.model import Assembly, Piece
from solver.photo.pixels import batches
from solver.photo.register.calibration import Calibration
from solver.photo.rows import stacked
from solver.square import DIRECTIONS, SPINS, Layout, side_of
from solver.work import Pausing

_ROUGHLY = slice(None, None, 8)  # the samples of a side that are enough to give a piece's size


class Views(NamedTuple):
    corners: Complexes  # (loose pieces, 4) in their photos
    layout: Layout  # of their certain groups
    width: float  # of a piece, in the groups' frames
    tiles: list[tuple[int, complex]]  # the part and the cell of each
    open_sides: Ints
    frames: Floats  # (pieces, 3, 3) from photo points to those of `tracing`
    tracing: Tracing
    calibration: Calibration  # of what the frames leave


def find_views(pieces: list[Piece], assembly: Assembly, parts: list[Part]) -> Pausing[Views]:
    traced = []
    for batch in batches(pieces):
        found = corners_of([piece.outline for piece in pieces[batch]])
        traced.append(trace_batch(pieces[batch], np.array([own.places for own in found])))
        yield
    corners = np.concatenate([own.points[:, 0] for own in traced]).reshape(len(pieces), -1)
    placed = project(assembly.transforms[:, None], corners)
    width = float(np.median(np.abs(areas(placed)))) ** 0.5
    # The assembly has undone the photos' slants. Each piece goes back to where it lay in its own.
    frames, views = [*(Pose.fit(placed, corners).matrix() @ assembly.transforms)], list(pieces)
    tiles, open_sides, places = [], [], []
    for number, part in enumerate(parts):
        cells = ordered({tile for tile, _ in part.sides})
        frames += [Pose(width, 0).matrix() @ part.lattice.to_level] * len(cells)
        for cell, own in zip(cells, (yield from part.corners(cells)), strict=True):
            cutting = part.cutting(cell, own)
            open_sides += [side_of(len(views), way) for way in DIRECTIONS if (cell, way) in part.sides]
            views.append(replace(part.lifted(cutting.outline), photo=-1 - number))  # calibrated by itself
            tiles.append((number, cell))
            places.append(cutting.places)
            yield
    for batch in batches(lifted := views[len(pieces) :]):
        traced.append(trace_batch(lifted[batch], np.array(places[batch])))
        yield
    tracing = stacked(traced)
    for number, own in enumerate(tracing.points.reshape(len(views), -1)):
        own[:] = project(frames[number], own)
        views[number] = replace(views[number], outline=as_points(own[_ROUGHLY]))
        yield
    calibration = Calibration.guess(views, areas(tracing.points[:, 0].reshape(len(views), -1)))
    layout = _layout(assembly, placed)
    return Views(corners, layout, width, tiles, np.array(open_sides), np.array(frames), tracing, calibration)


def turns_of(corners: Complexes) -> Ints:
    """The turns that pieces have been given, from where their (pieces, 4) corners lie."""
    headings = (np.roll(corners, -1, axis=1) - corners) @ np.conj(SPINS)
    return np.rint(np.angle(headings) / (np.pi / 2)).astype(np.intp) & 3


def _layout(assembly: Assembly, corners: Complexes) -> Layout:
    """The groups on their grids, given the corners in their frames. With no grid, every piece is loose."""
    count = len(corners)
    if assembly.cells is None:
        return Layout(np.zeros((count, 2), np.intp), np.zeros(count, np.intp), np.arange(count))
    return Layout(assembly.cells, turns_of(corners), assembly.groups)
