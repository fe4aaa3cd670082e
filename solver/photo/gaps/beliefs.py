"""How likely each move is, given the others: loopy belief propagation on the cells.

A cell takes one piece. A group has one place on each part, and a side one mate on any. And a move is likelier
if the likely pieces of the next gap fit it, which closes a loop through the part and two loose pieces.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.gaps.board import NONE, Moves
from solver.photo.gaps.seams import Seams
from solver.photo.gaps.spots import WAYS, cell_keys
from solver.photo.grid.match import look_up
from solver.photo.ranking import ranks_within, sum_of_others
from solver.square import OUTWARD, opposite
from solver.work import Pausing

_SWEEPS = 8
_MOST_LOG_ODDS = 600  # keeps odds finite
_NEIGHBOURS, _FAINTEST = 6, -9  # of a gap's pieces, those tried against the next gap's; their least log odds


class _Claims(NamedTuple):
    """Moves, and things that each needs for itself."""

    moves: Ints
    wanted: Ints

    def losses(self, log_odds: Floats) -> Floats:
        """What each move loses to its rivals. Only its worst contest counts, as large groups share many."""
        worst = np.zeros(len(log_odds))
        np.maximum.at(worst, self.moves, np.log1p(sum_of_others(self.wanted, _odds(log_odds)[self.moves])))
        return worst


def believe(moves: Moves, seams: Seams, prior: float) -> Pausing[Floats]:
    """The log odds of each move, given those of any move before it is looked at."""
    spots, owners, alone = moves.spots, moves.owners, moves.gains + prior
    known, cells = np.unique(cell_keys(spots.cells), return_inverse=True)
    groups = seams.loose + seams.views.layout.groups[spots.pieces] * (spots.parts.max() + 1) + spots.parts
    firsts, meeting = np.unique(owners, return_index=True)[1], np.nonzero(moves.hosts != NONE)
    on_cells = _Claims(owners, cells)
    on_pieces = _Claims(
        owners[np.append(firsts, meeting[0])], np.append(groups[firsts], spots.sides[meeting])
    )
    # Each unjoined side of a likely spot asks the likely spots beyond it: (askers, _NEIGHBOURS).
    ranks, table = ranks_within(cells, alone[owners]), np.full((len(known) + 1, _NEIGHBOURS), NONE)
    likely = np.flatnonzero((ranks < _NEIGHBOURS) & (alone[owners] > _FAINTEST))
    table[cells[likely], ranks[likely]] = likely
    askers, ways = np.nonzero(~np.isin(spots.sides[likely], seams.joined))
    askers, back = likely[askers], opposite(ways)[:, None]
    others = table[look_up(known, cell_keys(spots.cells[askers] + np.take(OUTWARD, ways)))]
    there, fits = others != NONE, np.zeros(others.shape)
    pairs = np.dstack(np.broadcast_arrays(spots.sides[askers, ways, None], spots.sides[others, back]))
    # Two true mates could as well lie together elsewhere, so at best one is as likely as the other.
    fits[there] = np.exp((yield from seams.fits(pairs[there]))[:, 0].clip(max=-prior))
    heard, own = np.zeros((len(owners), len(WAYS))), alone
    for_cells = for_pieces = np.zeros(len(alone))
    for _ in range(_SWEEPS):  # each message is damped, by taking the mean of the old and the new
        yield
        for_cells = (for_cells + on_cells.losses(own - for_pieces)) / 2
        for_pieces = (for_pieces + on_pieces.losses(own - for_cells)) / 2
        offers = there * _odds((own - for_pieces)[owners[others]] - heard[others, back])
        news = np.log1p((offers * fits).sum(axis=1)) - np.log1p(offers.sum(axis=1))
        heard[askers, ways] = (heard[askers, ways] + news) / 2
        own = alone + np.bincount(owners, heard.sum(axis=1), len(alone))
    return own - on_cells.losses(own - for_pieces) - on_pieces.losses(own - for_cells)


def _odds(log_odds: Floats) -> Floats:
    return np.asarray(np.exp(log_odds.clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS)))
