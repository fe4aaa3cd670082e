"""Even light: for each piece the gain and the offset with which its print carries on across its seams.

This is a panorama's gain compensation (Brown and Lowe, 2007). The offset takes away glare.
"""

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import area, as_complex, project, unit
from solver.photo.model import Assembly, Built, Piece, Seam
from solver.photo.pixels import colours_at
from solver.photo.rows import slices
from solver.work import Pausing

_PROBES, _CORNERS = 16, 0.08  # along a seam; the share at each end that is left out
_DEPTH = 0.055  # piece widths from the seam: past the rim
_PIXELS_PER_WIDTH = 40  # coarse enough to average the print's raster away
_MIDDLE = 128  # the level about which a gain acts
_TOLERANCES = (30, 12, 6)  # levels, for each reweighting: a wider step is in the print, and not in the light
# How hard the offset and the gain hold to no change, in probes. It stops errors adding up across a puzzle.
_PRIOR = np.diag([0.15, 0.15])
_SWEEPS, _DAMPING = 25, 0.8  # of Jacobi's method, which on a grid would swing for ever undamped
_SEAMS_AT_ONCE = 64


def even_light(pieces: list[Piece], assembly: Assembly) -> Pausing[Ints]:
    """For each piece what becomes of each level of red, green and blue: (pieces, 3, 256)."""
    terms: Floats = np.zeros((len(pieces), 3, 2))
    if assembly.seams:
        ends = np.array([(seam.piece, seam.mate) for seam in assembly.seams]).T
        colours = yield from _facing_colours(pieces, assembly, ends)
        loose = np.array([not isinstance(piece, Built) for piece in pieces])  # a built part has one light
        for tolerance in _TOLERANCES:
            terms = yield from _balanced(terms, ends, colours, tolerance, loose)
    levels = np.arange(256, dtype=np.float32)
    changes = terms.reshape(-1, 2).astype(np.float32) @ _basis(levels).T
    return np.asarray((levels + changes).round().clip(0, 255).astype(np.uint8).reshape(len(pieces), 3, -1))


def span_of(outline: Floats, seam: Seam) -> Floats:
    """The points of its first piece's outline that a seam runs along."""
    first, last = seam.span
    return outline.take(np.arange(first, first + (last - first) % len(outline) + 1), axis=0, mode="wrap")


def _basis(levels: Floats | Ints) -> Floats:
    return np.stack([np.ones_like(levels), levels / _MIDDLE - 1], axis=-1)


def _facing_colours(pieces: list[Piece], assembly: Assembly, ends: Ints) -> Pausing[Floats]:
    """The colours on either side of each seam: (2, seams, 3, probes)."""
    widths = np.array([abs(area(piece.outline)) ** 0.5 for piece in pieces])
    counts = np.array([len(piece.outline) for piece in pieces])
    spots: Complexes = np.zeros((*ends.shape, _PROBES), complex)
    along = np.linspace(_CORNERS, 1 - _CORNERS, _PROBES)[:, None] + [-0.01, 0, 0.01]
    for part in slices(len(assembly.seams), _SEAMS_AT_ONCE):
        (own, mate), (first, last) = ends[:, part], np.array([seam.span for seam in assembly.seams[part]]).T
        steps = (along.T[..., None] * ((last - first) % counts[own] + 1)).astype(np.intp)
        starts = np.cumsum(counts[own]) - counts[own]
        lines = np.concatenate([pieces[index].outline for index in own.tolist()])
        before, points, after = as_complex(lines[starts + (first + steps) % counts[own]])
        outward = unit(after - before) * -1j * _DEPTH * widths[own]
        across = np.linalg.inv(assembly.transforms[mate]) @ assembly.transforms[own]
        spots[:, part] = (points - outward).T, project(across, points + outward).T
        yield
    colours = np.zeros((*spots.shape, 3), np.float32)
    for index in np.unique(ends).tolist():
        sides = np.nonzero(ends == index)
        colours[sides] = colours_at(pieces[index], spots[sides], widths[index] / _PIXELS_PER_WIDTH)
        yield
    return colours.swapaxes(2, 3)


def _balanced(terms: Floats, ends: Ints, colours: Floats, tolerance: float, loose: Bools) -> Pausing[Floats]:
    """One round of reweighted least squares on (pieces, 3, 2) offsets and gains."""
    # Both gains act on the two sides' mean, or fading every piece to grey would seem to help.
    basis, steps = _basis(colours.mean(axis=0)), colours[1] - colours[0]
    misses = steps - (basis @ (terms[ends[0]] - terms[ends[1]])[..., None])[..., 0]
    weights = 1 / (1 + (misses**2).mean(axis=1, keepdims=True) / tolerance**2)
    yield
    weighed = (basis * weights[..., None]).swapaxes(2, 3)
    springs, pulls = weighed @ basis, (weighed @ steps[..., None])[..., 0]
    pulls = np.stack([pulls, -pulls])
    stiffness = np.zeros((*terms.shape, 2)) + _PRIOR
    np.add.at(stiffness, ends, springs)
    compliance = np.linalg.inv(stiffness) * loose[:, None, None, None]
    slots = (ends[..., None] * terms[0].size + np.arange(terms[0].size)).ravel()
    for _ in range(_SWEEPS):
        yield
        forces = _times(springs, terms[ends[::-1]]) + pulls
        totals = np.bincount(slots, forces.ravel(), terms.size).astype(float).reshape(terms.shape)
        terms = terms + _DAMPING * (_times(compliance, totals) - terms)
    return terms


def _times(matrices: Floats, vectors: Floats) -> Floats:
    """(..., 2, 2) times (..., 2), which `matmul` is slow at."""
    return matrices[..., 0] * vectors[..., :1] + matrices[..., 1] * vectors[..., 1:]
