"""What sure pieces say of the others' places: cells are taken, knobs need sockets, and borders are flat."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints, expand_ranges
from solver.square import OUTWARD, piece_of, sides_of

SAME_CELL, _SAME_SIDE = 0.5, 0.28  # sides between centres, and between the middles of two sides
_CANCEL = 0.11  # by which the edge indices of mates may fail to cancel
_BEYOND, _FEW = 0.3, 2  # sides past a border; pieces that may lie there in error
# Log odds. None is a veto, as one piece may be shown twice, or badly traced.
TAKEN, _MISFIT, _FIT, _ON_BORDER = -4, -3, 0.6, 1.5


class Spots(NamedTuple):
    """Places on the plane, of any pieces."""

    groups: Ints
    centres: Complexes
    middles: Complexes  # (spots, 4) of the sides' chords
    indices: Floats  # (spots, 4) their edge indices: 0 if flat, and nan if the piece has no corners


def near_pairs(points: Complexes, others: Complexes, reach: float) -> tuple[Ints, Ints]:
    """The rows of points and of others that lie within reach of each other."""
    order = np.argsort(others.real)
    first, last = np.searchsorted(others.real[order], [points.real - reach, points.real + reach])
    ours, theirs = expand_ranges(first, last - first)
    close = np.abs(points[ours] - others[order[theirs]]) < reach
    return ours[close], order[theirs[close]]


def meeting(spots: Spots, sure: Bools) -> Ints:
    """(pairs, 2) sides of spots, numbered as pieces' are: any, and the sure neighbour's that it meets."""
    offered = sides_of(np.flatnonzero(sure))
    ours, theirs = near_pairs(spots.middles.ravel(), spots.middles.ravel()[offered], _SAME_SIDE)
    pairs = np.column_stack([ours, offered[theirs]])
    first, second = piece_of(pairs).T
    apart = np.abs(spots.centres[first] - spots.centres[second]) > SAME_CELL
    return pairs.compress(apart & (spots.groups[first] != spots.groups[second]), axis=0)


def log_priors(spots: Spots, sure: Bools, pairs: Ints) -> Floats:
    """For each spot, given those that are sure and the pairs of sides that meet."""
    ours, theirs = near_pairs(spots.centres, spots.centres[sure], SAME_CELL)
    priors = np.zeros(len(sure))
    priors[ours[spots.groups[ours] != spots.groups[sure][theirs]]] = TAKEN
    indices = spots.indices.ravel()[pairs]
    known = ~np.isnan(indices).any(axis=1)
    fits = (np.abs(indices.sum(axis=1)) < _CANCEL) & indices.all(axis=1)
    priors += np.bincount(piece_of(pairs[:, 0]), np.where(fits, _FIT, _MISFIT) * known, len(sure))
    for outward in OUTWARD if sure.sum() > _FEW else ():
        depths = (spots.middles / outward).real
        facing = np.arange(len(sure)), depths.argmax(axis=1)
        depth, flat = depths[facing], spots.indices[facing] == 0
        furthest = np.sort((spots.centres[sure] / outward).real)[-_FEW - 1]
        priors += _MISFIT * (flat & (depth < furthest))
        if (border := sure & flat & (depth > furthest)).sum() >= _FEW:
            past = depth - np.median(depth[border])
            priors += np.where(flat & (np.abs(past) < _BEYOND), _ON_BORDER, 0)
            priors += _MISFIT * np.where(np.abs(spots.indices[facing]) > 0, past > -_BEYOND, past > SAME_CELL)
    return priors
