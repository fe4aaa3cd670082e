"""Whether a group is a finished puzzle, when its border may have any shape."""

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Bools, Complexes, Floats
from solver.geometry import as_complex, as_points
from solver.photo import trace
from solver.photo.freeform.layout import Layout
from solver.photo.freeform.shapes import STEP
from solver.work import Progress, Work

CRACK = 0.12  # the widest gap between pieces that is no hole
PITCH = CRACK / 3
SMALLEST_HOLE = 0.3  # as a share of the smallest piece
OPEN_LENGTH = 2.5  # of the outline that a missing border piece lays bare
OPEN_WINDING = 0.5  # as a share of how much the seams wind
BAY_TURNING = 2.5  # radians; scallops in a border turn less
SOCKET_DEPTH = 0.35  # filling the cracks may close a socket, which still belongs to the border


def is_whole(layout: Layout, members: Bools) -> Work[bool]:
    """Whether a group has no hole, no deep bay and no stretch of border that winds as its seams do."""
    shapes = layout.judge.shapes
    inside = members[shapes.owners]
    if layout.free[inside].all():
        return False
    rings = np.split(as_points(layout.places(np.arange(len(inside)))), shapes.starts[1:])
    rings = [rings[piece] for piece in np.flatnonzero(members)]
    border, *holes = sorted((yield from _silhouette(rings)), key=trace.area, reverse=True)
    smallest = min(trace.area(ring) for ring in rings)
    if any(-trace.area(hole) > SMALLEST_HOLE * smallest for hole in holes):
        return False
    # Borders have convex corners too, so only hollows tell a seam from a border.
    hollows = (-shapes.bends - 0.005 - 2 * layout.judge.noise).clip(0)
    hollows /= max(hollows[inside & ~layout.free].mean(), 1e-6)
    path = as_complex(trace.resample(border, int(trace.perimeter(trace.smooth(border, 1)) / STEP)))
    if _deepest_bay(path) > BAY_TURNING:
        return False
    bare = np.flatnonzero(inside & (hollows > 0) & (yield from layout.bare(CRACK)))
    winding = np.zeros(len(path))
    for some in np.array_split(bare, len(bare) // 200 + 1):
        apart = np.abs(layout.places(some)[:, None] - path)
        np.add.at(winding, apart.argmin(axis=1), hollows[some] * (apart.min(axis=1) < SOCKET_DEPTH))
        yield Progress(1, "Checking the border")
    window = min(int(OPEN_LENGTH / STEP), len(path) // 3)
    totals = np.cumsum(np.append(winding, winding[:window]))
    return bool((totals[window:] - totals[:-window]).max() < OPEN_WINDING * window)


def _deepest_bay(path: Complexes) -> float:
    """The most that a border turns inward within the length that a missing piece would lay bare."""
    normals = as_complex(trace.normals(trace.smooth(as_points(path), CRACK / STEP)))
    headings = np.unwrap(np.angle(np.tile(normals, 2)))
    lengths = range(10, min(int(OPEN_LENGTH / STEP), len(path)), 10)
    return max((float((headings[:-length] - headings[length:]).max()) for length in lengths), default=0)


def _silhouette(rings: list[Floats]) -> Work[list[Floats]]:
    """The boundaries of some outlines together, with the cracks between them filled."""
    points = np.vstack(rings)
    corner = points.min(axis=0) - CRACK
    width, height = ((points.max(axis=0) + CRACK - corner) / PITCH + 1).astype(int).tolist()
    mask = Image.new("1", (width, height))
    draw = ImageDraw.Draw(mask)
    for ring in rings:
        pixels = ((ring - corner) / PITCH).ravel().tolist()
        draw.polygon(pixels, fill=1)
        draw.line(pixels, fill=1, width=round(CRACK / PITCH))
        yield Progress(1, "Checking the border")
    return [outline * PITCH + corner for outline in trace.trace(np.asarray(mask))]
