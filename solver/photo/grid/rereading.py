"""A closer look at the print across the promising seams, for when loops are too few to settle them."""

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import area, unit
from solver.photo.continuity import DEPTHS, POINTS, carries_on
from solver.photo.grid.match import Comparisons, look_up, pair_keys
from solver.photo.grid.sides import Sides
from solver.photo.model import Piece
from solver.photo.pixels import colours_at
from solver.photo.ranking import best_ranks
from solver.photo.rows import slices
from solver.square import DIRECTIONS
from solver.work import Pausing

_PRINTED = 0.5  # below this, the pieces are as good as blank
_PROMISING = 3  # candidates for each side
_UNREAD, _RANGE = -4, (-10, 12)  # the network's usual verdict on the others; and how far it is believed
_WEIGHT, _NEUTRAL = 0.45, -1  # of its log odds, since the other clues have seen the same print
_PIXELS_PER_WIDTH = 100
_REACH = 4  # samples either way, over which a side's heading is taken
_PAIRS_AT_ONCE = 24


class Reader:
    """Reads each piece's rims once, and each pair once."""

    def __init__(self, pieces: list[Piece], traced: Complexes) -> None:
        """`traced`, (sides, samples), are the sides' photo points."""
        self._pieces, self._traced = pieces, traced.reshape(len(pieces), len(DIRECTIONS), -1)
        self._rims = np.zeros((0, POINTS, len(DEPTHS), 3), np.uint8)
        self._keys = np.zeros(0, np.int64)
        self._verdicts: Floats = np.zeros(0)

    def reread(self, sides: Sides, compared: Comparisons, log_odds: Floats) -> Pausing[Comparisons]:
        """The comparisons, with a verdict on those that have the best (pairs,) log odds so far."""
        if sides.printed < _PRINTED:
            return compared
        if not len(self._rims):
            rims = []
            for piece, traced in zip(self._pieces, self._traced, strict=True):
                yield
                rims.append(rims_of(piece, traced))
            self._rims = np.concatenate(rims)
        keys = pair_keys(compared.pairs)
        new = (best_ranks(compared.pairs, log_odds) < _PROMISING) & (look_up(self._keys, keys) < 0)
        verdicts, pairs = [self._verdicts], compared.pairs[new]
        for part in slices(len(pairs), _PAIRS_AT_ONCE):
            yield
            verdicts.append(carries_on(self._rims[pairs[part, 0]], self._rims[pairs[part, 1], ::-1]))
        self._keys, order = np.unique(np.append(self._keys, keys[new]), return_index=True)
        self._verdicts = np.concatenate(verdicts)[order]
        read = np.append(self._verdicts, _UNREAD)[look_up(self._keys, keys)]
        return compared._replace(reread=sides.printed * _WEIGHT * (read.clip(*_RANGE) - _NEUTRAL))


def rims_of(piece: Piece, sides: Complexes) -> Ints:
    """The rims inside a piece's (sides, samples) photo points."""
    width, padded = abs(area(piece.outline)) ** 0.5, np.pad(sides, ((0, 0), (_REACH, _REACH)), "edge")
    inward = 1j * width * unit(padded[:, 2 * _REACH :] - padded[:, : -2 * _REACH])
    colours = colours_at(piece, sides[..., None] + inward[..., None] * DEPTHS, width / _PIXELS_PER_WIDTH)
    return np.asarray(colours.reshape(len(sides), POINTS, -1, len(DEPTHS), 3).mean(axis=2).astype(np.uint8))
