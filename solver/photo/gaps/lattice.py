"""The grid of a built part: one homography, fitted to all the sides that its borders show.

Each chain of sides lies on the grid up to a shift, and each flat stretch on some line of it. Those shifts are
fitted as real numbers, and then rounded one at a time, the surest first (integer bootstrapping). So holes
that lie far apart pool what they show of the pitch before the cells between them are counted.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Pose, areas, as_complex, as_points, project
from solver.photo.gaps.borders import Chain, Flat, cut_loop, usual_chord
from solver.photo.model import Built
from solver.work import Pausing

# For each cut of the borders, as the grid becomes known: its slack, and the plain knobs that a chain needs.
_CUTS = (0.25, 2), (0.13, 2), (0.09, 1)
_NOISE, _OUTLIER = 0.05, 0.2  # cells by which a corner lies off the grid, and from which it hardly counts
# Prior deviations of the log pitches across and down, the turn, the shear, and the perspective for a cell.
_SPREADS = np.array([0.5, 0.5, 0.5, 0.06, 0.015, 0.015])
_STEPS, _NUDGE = 3, 1e-5  # of Gauss-Newton, and of its finite differences
_FLAT_SAMPLES = slice(None, None, 20)  # about one a cell
_OFF_GRID, _DEVIATIONS = 0.25, 3  # cells, and standard errors, beyond both of which a shift is not believed
_BOW = 0.05  # cells by which a whole chain lies off the grid, as lenses and loose joints bend it
_ANYWHERE = 10  # cells: the prior deviation of the grid's origin
_FEWEST_SIDES, _TELLING_HOLES = 2, 16  # that make a grid; that are enough for all but the last cut
_MOST_DEPTH, _MOST_CELLS = 4, 8000  # of a part: its furthest point's distance over its nearest's; its area
_EDGE = 3  # pixels from the picture's edge, within which a border is where the photo ends


class Lattice(NamedTuple):
    """Cell (row, column) lies between the nodes column + i * row and that plus 1 + i."""

    to_cells: Floats  # (3, 3) from photo points
    to_level: Floats  # (3, 3) the same to piece widths, as the sides alone show it, with no cells counted
    width: float  # of a piece in the photo
    chains: list[Chain]  # with their true nodes
    flats: list[tuple[Flat, int]]  # each with the row or column line that it runs along


class _Marks(NamedTuple):
    """Photo points of which one grid coordinate is known, but for a shift."""

    points: Complexes
    axes: Complexes  # 1 for the column and i for the row
    values: Floats
    shifts: Ints


def find_lattice(part: Built, size: tuple[int, int]) -> Pausing[Lattice | None]:
    """The grid of a part whose picture has this size; None if its borders show too few sides."""
    loops = [part.outline, *part.holes]
    some = loops[:1] + loops[1 :: len(loops) // _TELLING_HOLES + 1]
    if (chord := (yield from usual_chord(some))) is None:
        return None
    base = Pose(chord, as_complex(part.outline).mean()).inverse()
    terms: Floats = np.zeros(len(_SPREADS))
    for (slack, fewest), used in zip(_CUTS, (some, some, loops), strict=True):
        chains: list[Chain] = []
        flats: list[Flat] = []
        for number, loop in enumerate(used):
            own, straight = yield from cut_loop(number, loop, _matrix(terms) @ base.matrix(), slack)
            chains += [chain for chain in own if chain.knobs >= fewest]
            flats += [flat for flat in straight if not at_edge(part, size, flat.points).all()]
        if sum(len(chain.nodes) - 1 for chain in chains) < _FEWEST_SIDES:
            return None
        marks = _marks(chains, flats)
        terms, shifts, covariance = yield from _fit(marks._replace(points=base.apply(marks.points)), terms)
        if not _plausible(_matrix(terms) @ base.matrix(), part.outline):
            return None
    level = np.concatenate([[terms[:2].mean()] * 2, terms[2:]])  # a cell keeps the proportions that it shows
    values = np.concatenate([terms, (0, 0), shifts])
    values, believed = yield from _rounded(values, covariance, len(values) - len(shifts))
    terms, origin, shifts = np.split(values, [len(terms), -len(shifts)])
    to_cells = Pose(1, complex(*origin)).matrix() @ _matrix(terms) @ base.matrix()
    if not _plausible(to_cells, part.outline):
        return None
    moves = as_complex(shifts[: 2 * len(chains)].reshape(-1, 2))
    return Lattice(
        to_cells,
        _matrix(level) @ base.matrix(),
        abs(chord) * float(np.exp(-level[0])),
        [chain._replace(nodes=chain.nodes + move) for chain, move in zip(chains, moves, strict=True)],
        [(flat, int(shifts[at])) for at, flat in enumerate(flats, 2 * len(chains)) if believed[at]],
    )


def at_edge(part: Built, size: tuple[int, int], points: Complexes) -> Bools:
    """Which photo points lie on the edge of a part's picture, or beyond it."""
    own = (points - complex(*part.origin)) * part.scale
    return np.asarray(np.minimum.reduce([own.real, own.imag, size[0] - own.real, size[1] - own.imag]) < _EDGE)


def _plausible(to_cells: Floats, outline: Floats) -> bool:
    """Whether a part could lie on this grid, which a ragged border may have suggested."""
    depths = outline @ to_cells[2, :2] + to_cells[2, 2]
    return bool(
        depths.max() < _MOST_DEPTH * depths.min()
        and areas(project(to_cells, as_complex(outline))) < _MOST_CELLS
    )


def _matrix(terms: Floats) -> Floats:
    across, down, turn, shear, *tilt = terms
    stretch = np.array([[1, shear, 0], [shear, 1, 0], [0, 0, 1]]) * np.exp([[across], [down], [0]])
    tilted = np.array([[1, 0, 0], [0, 1, 0], [*tilt, 1]])
    return np.asarray(stretch @ Pose(np.exp(1j * turn), 0).matrix() @ tilted)


def _marks(chains: list[Chain], flats: list[Flat]) -> _Marks:
    rows = [(chain.points, axis, (chain.nodes / axis).real) for chain in chains for axis in (1, 1j)]
    for flat in flats:
        points = flat.points[_FLAT_SAMPLES]
        rows.append((points, 1j if flat.heading.real else 1, np.zeros(len(points))))
    points, axes, values = zip(*rows, strict=True)
    shifts = np.repeat(np.arange(len(rows)), [len(own) for own in points])
    return _Marks(np.concatenate(points), np.array(axes)[shifts], np.concatenate(values), shifts)


def _fit(marks: _Marks, terms: Floats) -> Pausing[tuple[Floats, Floats, Floats]]:
    """The terms and the shifts that fit best, and the covariance of the terms, the origin and the shifts."""

    def misses(terms: Floats) -> Floats:
        return np.asarray((project(_matrix(terms), marks.points) / marks.axes).real - marks.values)

    count, weights = len(terms), np.full(len(marks.points), _NOISE**-2)
    for _ in range(_STEPS):
        yield
        errors, totals = misses(terms), np.bincount(marks.shifts, weights)
        slopes = [(misses(terms + nudge) - errors) / _NUDGE for nudge in _NUDGE * np.eye(count)]
        # Taking each shift's mean away eliminates it.
        columns = np.array([*slopes, errors])
        means = np.array([np.bincount(marks.shifts, weights * column) for column in columns]) / totals
        columns -= means[:, marks.shifts]
        products = (columns * weights) @ columns.T
        covariance = np.linalg.inv(products[:-1, :-1] + np.diag(_SPREADS**-2))
        step = np.append(-covariance @ (products[:-1, -1] + terms / _SPREADS**2), 1)
        terms, weights = terms + step[:-1], _NOISE**-2 / (1 + (step @ columns / _OUTLIER) ** 2)
    effects = np.hstack([np.eye(count), np.zeros((count, 2)), means[:-1]])
    axes = marks.axes[np.searchsorted(marks.shifts, np.arange(len(totals)))]
    origin = _ANYWHERE * as_points(np.concatenate([np.zeros(count), (1, 1j), axes]))
    own = np.diag(np.append(np.zeros(count + 2), 1 / totals))
    return terms, step @ means, effects.T @ covariance @ effects + origin @ origin.T + own


def _rounded(values: Floats, covariance: Floats, first: int) -> Pausing[tuple[Floats, Bools]]:
    """Gaussian values, once those from `first` on are whole; and which of those are believed."""
    left, believed = np.arange(first, len(values)), np.zeros(len(values), bool)
    while len(left):
        at = left[covariance[left, left].argmin()]
        left, whole, variance = left[left != at], np.rint(values[at]), covariance[at, at]
        believed[at] = abs(whole - values[at]) < max(_OFF_GRID, _DEVIATIONS * variance**0.5)
        gains = covariance[at] / (variance + _BOW**2) * believed[at]
        values = values + gains * (whole - values[at])
        covariance = covariance - np.outer(gains, covariance[at])
        yield
    return np.append(values[:first], np.rint(values[first:])), believed[first:]
