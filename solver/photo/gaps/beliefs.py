"""How likely each move is, given the others: loopy belief propagation on the cells.

A cell takes one piece. A group has one place on each part, and a side one mate on any. And a move is likelier
if the likely pieces of the next gap fit it, which closes a loop through the part and two loose pieces.
"""

import numpy as np

from solver.arrays import Floats
from solver.photo.gaps.board import NONE, Moves, cell_keys, parts_of
from solver.photo.gaps.seams import Seams
from solver.photo.grid.match import look_up
from solver.photo.ranking import ranks_within, sum_of_others
from solver.square import DIRECTIONS, OUTWARD, opposite
from solver.work import Pausing

_SWEEPS = 8
_MOST_LOG_ODDS = 200  # keeps odds finite
_NEIGHBOURS, _FAINTEST = (
    6,
    -9,
)  # candidates for a gap that are tried against the next gap's; their least log odds


def believe(moves: Moves, seams: Seams, prior: float) -> Pausing[Floats]:
    """The log odds of each move, given those of any move before it is looked at."""
    spots, owners, alone = moves.spots, moves.moves, moves.gains + prior
    known, cells = np.unique(cell_keys(spots.cells), return_inverse=True)
    groups = seams.layout.groups[spots.pieces] * (parts_of(spots.cells).max() + 1) + parts_of(spots.cells)
    firsts, (spot, way) = np.unique(owners, return_index=True)[1], np.nonzero(moves.hosts != NONE)
    claims = [
        (owners, cells),
        (
            owners[np.append(firsts, spot)],
            np.append(groups[firsts], groups.max() + 1 + spots.sides[spot, way]),
        ),
    ]
    # Each likely spot with an unjoined side, and the likely spots beyond that side: (askers, _NEIGHBOURS).
    ranks = ranks_within(cells, alone[owners])
    likely = np.flatnonzero((ranks < _NEIGHBOURS) & (alone[owners] > _FAINTEST))
    table = np.full((len(known) + 1, _NEIGHBOURS), NONE)
    table[cells[likely], ranks[likely]] = likely
    spot, way = np.nonzero(~np.isin(spots.sides[likely], seams.joined))
    spot = likely[spot]
    others = table[look_up(known, cell_keys(spots.cells[spot] + np.take(OUTWARD, way)))]
    there = others != NONE
    pairs = np.stack(
        np.broadcast_arrays(spots.sides[spot, way, None], spots.sides[others, opposite(way)[:, None]]),
        axis=-1,
    )
    fits = np.zeros(others.shape)
    # Two true mates could as well lie together elsewhere, so at best one is as likely as the other.
    fits[there] = np.exp((yield from seams.supports(pairs[there])).clip(max=-prior))
    heard, lost = np.zeros((len(owners), len(DIRECTIONS))), np.zeros((2, len(alone)))
    for _ in range(_SWEEPS):
        yield
        own = alone + np.bincount(owners, heard.sum(axis=1), len(alone))
        for kind, (claimants, wanted) in enumerate(claims):
            rivals, worst = (
                sum_of_others(wanted, _odds(own - lost[1 - kind])[claimants]),
                np.zeros(len(alone)),
            )
            np.maximum.at(worst, claimants, np.log1p(rivals))
            lost[kind] = (lost[kind] + worst) / 2
        offers = there * _odds((own - lost[1])[owners[others]] - heard[others, opposite(way)[:, None]])
        news = np.log((1 + (offers * fits).sum(axis=1)) / (1 + offers.sum(axis=1)))
        heard[spot, way] = (heard[spot, way] + news) / 2
    own = alone + np.bincount(owners, heard.sum(axis=1), len(alone))
    beliefs: Floats = own.copy()
    for kind, (claimants, wanted) in enumerate(claims):
        rivals, worst = sum_of_others(wanted, _odds(own - lost[1 - kind])[claimants]), np.zeros(len(alone))
        np.maximum.at(worst, claimants, np.log1p(rivals))
        beliefs -= worst
    return beliefs


def _odds(log_odds: Floats) -> Floats:
    return np.asarray(np.exp(log_odds.clip(-_MOST_LOG_ODDS, _MOST_LOG_ODDS)))
