"""What has been believed of each spot, and which of those beliefs are worth telling."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.photo.gaps.board import Moves
from solver.photo.gaps.parts import Part
from solver.photo.gaps.spots import APART, NO_SPOTS, Spots, cell_keys
from solver.photo.model import GUESSES
from solver.photo.ranking import ranks_within
from solver.photo.rows import stacked, taken

_UNLIKELY, _ILL_FITTING = -3, 7  # log odds, and the mean shortfall, at which a piece does not fit a gap
_SIGHT = 0.5  # of a part's width: how far beyond it its grid shows where a cell lies in the photo


class Verdict(NamedTuple):
    """A row for each time that a spot was judged."""

    pieces: Ints = NO_SPOTS.pieces
    cells: Complexes = NO_SPOTS.cells
    turns: Ints = NO_SPOTS.turns
    log_odds: Floats = np.zeros(0)
    certain: Bools = np.zeros(0, bool)
    fitting: Bools = np.zeros(0, bool)

    @property
    def spots(self) -> Spots:
        return Spots(self.pieces, self.cells, self.turns)

    def updated(self, moves: Moves, beliefs: Floats, certain: Bools) -> "Verdict":
        """With these moves judged. Only the last word on a spot counts."""
        fitting, own = certain | (beliefs > _UNLIKELY) & (moves.shortfalls < _ILL_FITTING), moves.owners
        both = stacked([Verdict(*moves.spots, beliefs[own], certain[own], fitting[own]), self])
        return taken(both, np.unique(both.spots.keys, return_index=True)[1])

    def best(self, parts: list[Part]) -> "Verdict":
        """The best few for each piece and for each gap, the likeliest first."""
        beside = np.isin(self.cells, touching(parts))
        sighted = beside.copy()
        for number, part in enumerate(parts):
            beyond = -part.room(self.cells - APART * number).min(axis=1)
            sighted |= beyond < _SIGHT * len(part.tiles) ** 0.5
        # A piece that certainly lies out of sight belongs in none of the gaps that can be named.
        sighted &= ~np.isin(
            self.pieces, np.setdiff1d(self.pieces[self.certain], self.pieces[self.certain & sighted])
        )
        order = np.lexsort((-self.log_odds, ~(beside & self.certain), ~self.certain))
        order = order[sighted[order]]
        rows, beside = taken(self, order), beside[order]
        # A gap away from the part is named only for a piece that is likely to go there, and nowhere better.
        inward = rows.cells[(rows.log_odds > 0) & (_ranks(rows.pieces) == 0)]
        best_turn = _ranks(cell_keys(rows.cells) * APART + rows.pieces) == 0
        rows = taken(rows, np.flatnonzero(best_turn & (beside | np.isin(rows.cells, inward))))
        ranks = np.minimum(_ranks(rows.pieces), _ranks(cell_keys(rows.cells)))
        return taken(rows, np.flatnonzero(ranks < GUESSES))


def touching(parts: list[Part]) -> list[complex]:
    """The gaps that touch any part."""
    return [APART * number + cell for number, part in enumerate(parts) for cell in part.gaps]


def _ranks(owners: Ints) -> Ints:
    """How many earlier rows have the same owner."""
    return ranks_within(owners, -np.arange(len(owners), dtype=float))
