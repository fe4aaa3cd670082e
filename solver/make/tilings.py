"""Divide an outline into the bodies of its pieces. Teeth, and how they are drawn, come later.

Numbers are rounded before any choice hangs on them, so that every platform makes the same choices.
"""

import math
from itertools import count
from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints, expand_ranges
from solver.geometry import Box
from solver.make.borders import SHAPES, Border
from solver.make.lattice import Mesh, cell_centres, cell_size, lattice
from solver.make.outlines import flood, outline_cells
from solver.make.relax import Limits, Relaxation
from solver.make.rng import Rng
from solver.work import Pausing

_LIMITS = {
    "squares": Limits(smallest=0.8, largest=1.25, shortest=0.66, flattest=0),
    "hexagons": Limits(smallest=0.8, largest=1.2, shortest=0.56, flattest=0.2),
    "irregular": Limits(smallest=0.78, largest=1.35, shortest=0.58, flattest=0.35),
}
_GOOD_ENOUGH = 0.4  # the fault that is accepted at once
_EASING = (10, 1000), (0.015, 0.12)  # pieces, and the fault added by each attempt: large ones take long
_NOTCH_REACHES = 1.6, 0.5  # the shorter suits a star of few pieces, whose points would be too large
_FOOTPRINT = 160  # squares across
_MOST_BEND = 70  # degrees
_SAME_PLACE = 1e-4


class Tiling(NamedTuple):
    """Pieces with an area of about 1, in their places."""

    mesh: Mesh
    bends: Floats  # (sides,), the degrees through which a side on the border curves
    cells: Ints  # (pieces, 2), row and column in the lattice
    box: Box


def tile(pieces: int, tiling: str, outline: str, seed: int, aspect: float, die_cut: bool) -> Pausing[Tiling]:
    """Lay the lattice over the outline in one way after another, until all its pieces are well formed."""
    best: tuple[float, Relaxation, Ints] | None = None
    for attempt in count():
        rng = Rng(seed, f"tiling {attempt}")
        cells, border, centre = _cells(pieces, tiling, outline, seed, aspect, rng)
        yield
        mesh = lattice(tiling, cells, rng, border is not None, die_cut)
        mesh = mesh._replace(points=mesh.points - centre)
        yield
        relaxation = Relaxation(mesh, border, _LIMITS[tiling], _NOTCH_REACHES[attempt % 2])
        yield from relaxation.run()
        fault = relaxation.fault()
        if best is None or fault < best[0]:
            best = fault, relaxation, cells
        if best[0] < _GOOD_ENOUGH + (attempt + 1) * np.interp(pieces, *_EASING):
            break
    assert best
    _, relaxation, cells = best
    mesh, bends = _finished(relaxation, pieces)
    return Tiling(
        mesh, bends, cells, Box.around(mesh.points[mesh.start] if border is None else border.points)
    )


def footprint(pieces: int, tiling: str, outline: str, seed: int, aspect: float) -> Ints:
    """What `tile` will cover, as small squares: (squares, 2), row and column."""
    cells, border, _ = _cells(pieces, tiling, outline, seed, aspect, Rng(seed, "footprint"))
    size = cell_size(tiling)
    box = Box.around(border.points) if border else Box.around(cell_centres(tiling, *cells.T), 0.5)
    step = math.sqrt(box.size.real * box.size.imag) / _FOOTPRINT
    down, across = np.indices((math.ceil(box.size.imag / step), math.ceil(box.size.real / step))) + 0.5
    points = box.low + step * (across + 1j * down)
    if border:
        return np.argwhere(border.size_to_reach(points) <= 1)
    rows = np.rint(points.imag / size.imag).astype(np.intp)
    columns = np.rint((points - cell_centres(tiling, rows, 0 * rows)).real / size.real).astype(np.intp)
    present = np.zeros(cells.max(axis=0) + 3, bool)
    present[cells[:, 0], cells[:, 1]] = True
    return np.argwhere(present[rows, columns])


def _cells(
    pieces: int, tiling: str, outline: str, seed: int, aspect: float, rng: Rng
) -> tuple[Ints, Border | None, complex]:
    """The cells, the border that they are to fill if there is one, and where its middle lies among them."""
    size = cell_size(tiling)
    if outline in SHAPES:
        border = Border.of(outline, pieces)
        reach = int(np.abs(border.points).max() / size.imag) + 3
        centres = cell_centres(tiling, *np.indices((2 * reach, 2 * reach)))
        across, down = rng.below(1000, 2) / 1000
        middle = centres[reach, reach] + complex(across, down)
        cells = flood(border.size_to_reach(centres - middle).round(6), pieces) - 1
        cells -= cells.min(axis=0) // 2 * 2  # rows keep their parity
    elif outline == "rectangle":
        rows = min(max(round(math.sqrt(pieces / aspect) / size.imag), 1), pieces)
        if tiling == "squares":
            rows = int(outline_cells(pieces, outline, seed, aspect)[-1, 0]) + 1
        row, column = np.indices((rows, pieces // rows + 1)).reshape(2, -1)
        leftmost = np.argsort(cell_centres(tiling, row, column).real, kind="stable")[:pieces]
        cells = np.stack([row, column], axis=1)[np.sort(leftmost)]
        border = Border.rectangle(pieces / rows * size.real, rows * size.imag)
    else:
        cells, border = outline_cells(pieces, outline, seed, aspect * size.imag / size.real), None
    centre = complex(cell_centres(tiling, *cells.T).mean())
    return cells, border, centre - (border.centre if border else 0)


def _finished(relaxed: Relaxation, pieces: int) -> tuple[Mesh, Floats]:
    """Drop the holes, or give each of the border's joints a corner, so that every side is one line or arc."""
    mesh, border, rim = relaxed.mesh, relaxed.border, relaxed.rim
    if border is None:
        real = mesh.piece < pieces
        return Mesh(relaxed.points, mesh.piece[real], mesh.start[real]), np.zeros(np.count_nonzero(real))
    parts = np.ones(len(mesh.piece), np.intp)
    lengths = relaxed.stretches()
    marks = (border.joints - relaxed.places[:, None]) % border.length
    # A lens needs a third corner, and a long curve one more for its polygon to be like it.
    halved = (np.bincount(mesh.piece)[mesh.piece[rim]] < 3) | (
        border.bend(relaxed.places, lengths) > _MOST_BEND
    )
    halved &= np.abs(marks / lengths[:, None] - 0.5).min(axis=1).round(6) > 0.25
    marks = np.sort(np.column_stack([0 * lengths, marks, np.where(halved, lengths / 2, np.inf)]), axis=1)
    kept = (marks > _SAME_PLACE) & (marks < lengths[:, None] - _SAME_PLACE)
    kept[:, 0] = True
    owner, offsets = np.nonzero(kept)[0], marks[kept]
    ends = np.where(np.diff(owner, append=-1) == 0, np.roll(offsets, -1), lengths[owner])
    places = relaxed.places[owner] + offsets
    parts[rim] = kept.sum(axis=1)
    source = np.repeat(np.arange(len(parts)), parts)
    on_rim = expand_ranges((np.cumsum(parts) - parts)[rim], parts[rim])[1]
    start, bends = mesh.start[source], np.zeros(len(source))
    start[on_rim[offsets > 0]] = len(relaxed.points) + np.arange(np.count_nonzero(offsets))
    bends[on_rim] = border.bend(places, ends - offsets)
    return Mesh(np.append(relaxed.points, border.at(places[offsets > 0])), mesh.piece[source], start), bends
