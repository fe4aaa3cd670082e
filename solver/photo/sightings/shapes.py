"""Pieces of different photos that have one shape, at any scale, turn and slant.

Each outline is *whitened*: mapped so that its area is 1 and is spread equally in all directions. Two views
of one piece then differ by a rotation alone, which their Fourier descriptors ignore.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_complex, as_points, centroid, project, resample, unit
from solver.photo.model import Piece
from solver.photo.rows import slices, stacked, taken
from solver.work import Pausing

POINTS = 128
USUAL_MISFIT = 0.006  # piece widths: two tracings of a piece differ by less, and two strangers seldom do
_HARMONICS = np.r_[-14:0, 1:15]  # higher ones hold more of the tracing's noise than of the shape
_SHORTLIST = 6  # for each piece: room for a few other views, and for a die's twins
_TURNS = 4  # in which a piece may nearly match itself
_ROUGH_MISFIT, _MISFIT = 0.07, 0.014  # piece widths: before and after ICP
_MOST_STRETCH = 0.15  # between two views, as when one is slanted by 40 degrees
_REACH, _STEPS = 3, 2  # of ICP: points searched either way, and iterations
_OUTLIER = 0.02  # piece widths: a gap this wide pulls half as hard
_RIDGE = 1e-3  # lets a circle's turn be solved for
_ROWS_AT_ONCE, _PAIRS_AT_ONCE = 32, 64


class Shapes(NamedTuple):
    photos: Ints  # (pieces,)
    frames: Floats  # (pieces, 3, 3) from whitened points to photo points
    outlines: Complexes  # (pieces, POINTS) whitened, evenly spaced


class Alike(NamedTuple):
    """Pairs of one shape. A symmetrical pair has a row for each turn."""

    pairs: Ints  # (rows, 2), the earlier photo first
    maps: Floats  # (rows, 3, 3) from the first's whitened points to the second's
    misfits: Floats  # (rows,) the mean gap between the outlines, in piece widths


def whitened(pieces: list[Piece]) -> Pausing[Shapes]:
    frames, outlines = np.zeros((len(pieces), 3, 3)), np.zeros((len(pieces), POINTS), np.complex64)
    for index, piece in enumerate(pieces):
        centre = centroid(piece.outline)
        points = resample(piece.outline, 2 * POINTS) - centre
        following = np.roll(points, -1, axis=0)
        fans = (points[:, 0] * following[:, 1] - points[:, 1] * following[:, 0]) / 2
        spread = sum((part.T * fans) @ part for part in (points, following, points + following))
        lengths, axes = np.linalg.eigh(spread)
        lengths = np.abs(lengths) ** 0.5
        frame = (axes * lengths) @ axes.T * abs(fans.sum() / lengths.prod()) ** 0.5
        frames[index] = np.vstack([np.column_stack([frame, centre]), (0, 0, 1)])
        outlines[index] = as_complex(resample(points @ np.linalg.inv(frame), POINTS))
        yield
    return Shapes(np.array([piece.photo for piece in pieces]), frames, outlines)


def alike(shapes: Shapes) -> Pausing[Alike]:
    """Only a few pairs for each piece are aligned."""
    spectra = np.fft.fft(shapes.outlines, norm="forward").astype(np.complex64)
    pairs, found = (yield from _shortlist(shapes.photos, np.abs(spectra[:, _HARMONICS]))), []
    for part in slices(len(pairs), _PAIRS_AT_ONCE):
        found.append(_aligned(shapes, *_turns(spectra, pairs[part])))
        yield
    return stacked(found)


def photo_maps(shapes: Shapes, found: Alike) -> Floats:
    """For each row, the affine map, (rows, 3, 3), from the first's photo to the second's."""
    first, second = found.pairs.T
    return np.asarray(shapes.frames[second] @ found.maps @ np.linalg.inv(shapes.frames[first]))


def _shortlist(photos: Ints, descriptors: Floats) -> Pausing[Ints]:
    """Each piece with its nearest in other photos. All pairs meet here, but only in one short product."""
    count, squares, keys = len(photos), (descriptors**2).sum(axis=1), []
    for part in slices(count, _ROWS_AT_ONCE):
        distances = squares - 2 * descriptors[part] @ descriptors.T
        distances[photos[part, None] == photos] = np.inf
        nearest = np.argpartition(distances, min(_SHORTLIST, count - 1), axis=1)[:, :_SHORTLIST]
        own = np.arange(count, dtype=np.int64)[part, None]
        earlier = photos[part, None] < photos[nearest]
        both = np.where(earlier, own * count + nearest, nearest.astype(np.int64) * count + own)
        keys.append(both[photos[part, None] != photos[nearest]])
        yield
    return np.column_stack(np.divmod(np.unique(np.concatenate(keys)), count)).astype(np.intp)


def _turns(spectra: Complexes, pairs: Ints) -> tuple[Ints, Ints, Complexes]:
    """The ways in which pairs roughly match: the pair, how many points the second is ahead, the rotation."""
    ours, theirs = spectra[pairs.T, 1:]
    products = np.pad(theirs * ours.conj(), ((0, 0), (1, 0)))
    correlations = np.fft.ifft(products, norm="forward")
    energy = (np.abs(ours) ** 2 + np.abs(theirs) ** 2).sum(axis=1, keepdims=True)
    errors = energy - 2 * np.abs(correlations)
    lowest = (errors < np.roll(errors, 1, axis=1)) & (errors <= np.roll(errors, -1, axis=1))
    errors = np.where(lowest, errors, np.inf)
    shifts = np.argsort(errors, axis=1)[:, :_TURNS]
    rows, ranks = np.nonzero(np.take_along_axis(errors, shifts, axis=1) < _ROUGH_MISFIT**2)
    return pairs[rows], shifts[rows, ranks], unit(correlations[rows, shifts[rows, ranks]])


def _aligned(shapes: Shapes, pairs: Ints, shifts: Ints, rotations: Complexes) -> Alike:
    """Affine point-to-plane ICP, with a term for the margin by which blur or shadow widens one outline."""
    ours, theirs = shapes.outlines[pairs[:, 0], ::2], shapes.outlines[pairs[:, 1]]
    normals = unit(np.roll(theirs, -1, axis=1) - np.roll(theirs, 1, axis=1)) * -1j
    rows, beside = np.arange(len(pairs))[:, None], np.arange(0, POINTS, 2) + shifts[:, None]
    maps = np.zeros((len(pairs), 3, 3))
    maps[:, :2, 0], maps[:, :2, 1], maps[:, 2, 2] = as_points(rotations), as_points(1j * rotations), 1
    for _ in range(_STEPS):
        moved = project(maps[:, None], ours).astype(np.complex64)
        window = (beside[..., None] + np.arange(-_REACH, _REACH + 1)) % POINTS
        nearest = np.abs(theirs[rows[..., None], window] - moved[..., None]).argmin(axis=2)
        beside = (beside + nearest - _REACH) % POINTS
        out = normals[rows, beside]
        gaps = ((theirs[rows, beside] - moved) * out.conj()).real
        columns = [axis * term for axis in (out.real, out.imag) for term in (ours.real, ours.imag, 1)]
        terms = np.stack([*columns, np.ones_like(gaps)], axis=1)
        weighed = terms / (1 + (gaps[:, None] / _OUTLIER) ** 2)
        square = weighed @ terms.transpose(0, 2, 1) + _RIDGE * np.eye(terms.shape[1])
        step = np.linalg.solve(square, weighed @ gaps[..., None])
        maps[:, :2] += step[:, :-1].reshape(-1, 2, 3)
    found = Alike(pairs, maps, np.abs(gaps - (step * terms).sum(axis=1)).mean(axis=1))
    across, down = as_complex(photo_maps(shapes, found)[:, :2, :2].transpose(2, 0, 1))
    unstretched = np.abs(across + 1j * down) < _MOST_STRETCH * np.abs(across - 1j * down)
    return taken(found, np.flatnonzero(unstretched & (found.misfits < _MISFIT)))
