"""Moving a wrongly chosen corner to where a piece's neighbours show that it must be."""

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.grid.match import Comparisons, look_up, pair_keys
from solver.photo.grid.sides import Sides
from solver.square import DIRECTIONS, following, mates_of, piece_of

_MISFIT = 3  # times the median gap
_LEAST_MOVE = 0.08  # piece widths along the outline; worn tips explain less
_LEAST_LEFT = 0.5  # of either side that a move must leave


def corner_moves(sides: Sides, compared: Comparisons, seams: Ints, costs: Floats) -> Floats:
    """How far round its outline each of (pieces, 4) corners should go, given (pieces,) costs of corners.

    A wrong corner spoils the seams on both sides of it, and makes one as much too long as the other is short.
    """
    every, at = np.arange(len(sides.flat)), look_up(pair_keys(compared.pairs), pair_keys(seams))
    if not (at >= 0).any():
        return np.zeros((len(costs), len(DIRECTIONS)))
    fitting = (at >= 0) & (compared.gaps[at] < _MISFIT * np.median(compared.gaps[at[at >= 0]]))
    mates, fits, before = mates_of(seams, len(every)), np.isin(every, seams[fitting]), following(every, -1)
    arcs = np.abs(np.diff(sides.points)).sum(axis=1)
    blamed = (mates >= 0) & ~fits & (costs[piece_of(every)] > costs[piece_of(mates)])
    excess = (arcs - arcs[mates]) * blamed
    moves = (excess - excess[before]) / (1 + (blamed & blamed[before]))
    wrong = ~fits & ~fits[before] & (excess * excess[before] <= 0) & (np.abs(moves) > _LEAST_MOVE)
    wrong &= fits[following(every)] | fits[following(before, -1)]  # or the piece may not belong here at all
    wrong &= np.abs(moves) < (1 - _LEAST_LEFT) * np.where(moves > 0, arcs, arcs[before])
    moves, arcs = (each.reshape(len(costs), -1) for each in (moves * wrong, arcs))
    surest = np.abs(moves) == np.abs(moves).max(axis=1, keepdims=True)
    return np.asarray(moves * surest / arcs.sum(axis=1, keepdims=True))
