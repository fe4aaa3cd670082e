"""Whether a group is a finished puzzle, when its border may have any shape."""

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Bools, Complexes, Floats
from solver.geometry import area, as_complex, as_points, normals, perimeter, resample, smooth
from solver.photo.freeform.groups import PosedGroups
from solver.photo.freeform.outlines import STEP
from solver.photo.freeform.score import BEND_NOISE
from solver.photo.rows import slices
from solver.photo.trace import trace
from solver.work import Pausing

_CRACK = 0.12  # the widest gap between pieces that is no hole
_PITCH = _CRACK / 3  # of the silhouette's pixels
_SMALLEST_HOLE = 0.3  # as a share of the smallest piece
_OPEN_LENGTH = 2.5  # of the outline that a missing border piece lays bare
_OPEN_WINDING = 0.5  # as a share of how much the seams wind
_BAY_TURNING, _BAY_STRIDE = 2.5, 10  # radians, which scallops in a border do not turn; steps between trials
_SOCKET_DEPTH = 0.35  # filling the cracks may close a socket, which still belongs to the border
_BATCH = 200  # points


def is_whole(posed: PosedGroups, members: Bools) -> Pausing[bool]:
    """Whether a group has no hole, no deep bay and no stretch of border that winds as its seams do."""
    outlines = posed.outlines
    inside = members[outlines.owners]
    if posed.free[inside].all():
        return False
    rings = np.split(as_points(posed.places(np.arange(len(inside)))), outlines.starts[1:])
    rings = [rings[piece] for piece in np.flatnonzero(members)]
    border, *holes = sorted((yield from _silhouette(rings)), key=area, reverse=True)
    smallest = min(area(ring) for ring in rings)
    if any(-area(hole) > _SMALLEST_HOLE * smallest for hole in holes):
        return False
    # Borders have convex corners too, so only hollows tell a seam from a border.
    hollows = (-outlines.bends - BEND_NOISE - 2 * posed.scorer.noise).clip(0)
    hollows /= max(hollows[inside & ~posed.free].mean(), BEND_NOISE**2)
    path = as_complex(resample(border, int(perimeter(smooth(border, 1)) / STEP)))
    if _deepest_bay(path) > _BAY_TURNING:
        return False
    bare = np.flatnonzero(inside & (hollows > 0) & (yield from posed.bare(_CRACK)))
    winding = np.zeros(len(path))
    for some in (bare[part] for part in slices(len(bare), _BATCH)):
        apart = np.abs(posed.places(some)[:, None] - path)
        np.add.at(winding, apart.argmin(axis=1), hollows[some] * (apart.min(axis=1) < _SOCKET_DEPTH))
        yield
    window = min(int(_OPEN_LENGTH / STEP), len(path) // 3)
    totals = np.cumsum(np.append(winding, winding[:window]))
    return bool((totals[window:] - totals[:-window]).max() < _OPEN_WINDING * window)


def _deepest_bay(path: Complexes) -> float:
    """The most that a border turns inward within the length that a missing piece would lay bare."""
    outward = as_complex(normals(smooth(as_points(path), _CRACK / STEP)))
    headings = np.unwrap(np.angle(np.tile(outward, 2)))
    lengths = range(_BAY_STRIDE, min(int(_OPEN_LENGTH / STEP), len(path)), _BAY_STRIDE)
    return max((float((headings[:-length] - headings[length:]).max()) for length in lengths), default=0)


def _silhouette(rings: list[Floats]) -> Pausing[list[Floats]]:
    """The boundaries of some outlines together, with the cracks between them filled."""
    points = np.vstack(rings)
    corner = points.min(axis=0) - _CRACK
    width, height = ((points.max(axis=0) + _CRACK - corner) / _PITCH + 1).astype(int).tolist()
    mask = Image.new("1", (width, height))
    draw = ImageDraw.Draw(mask)
    for ring in rings:
        pixels = ((ring - corner) / _PITCH).ravel().tolist()
        draw.polygon(pixels, fill=1)
        draw.line(pixels, fill=1, width=round(_CRACK / _PITCH))
        yield
    return [outline * _PITCH + corner for outline in trace(np.asarray(mask))]
