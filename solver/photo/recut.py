"""Second thoughts about corners: a piece that fits badly takes the corners that give it the best mates."""

import numpy as np

from solver.arrays import Ints
from solver.photo.corners import Corners
from solver.photo.lens import Lenses
from solver.photo.match import compare, pair_keys, shortlist
from solver.photo.model import Piece
from solver.photo.odds import Odds
from solver.photo.sides import Tracing, describe, sides_of, trace_pieces
from solver.work import Work

_MOST_EXTRA_COST = 5
_IN_PLACE = 5.0  # what a neighbour's place in the layout adds to its log odds
_NO_MATE = -3.0  # log odds below which one candidate is as bad as another


def recut(
    pieces: list[Piece], corners: list[Corners], tracing: Tracing, lenses: Lenses, odds: Odds, unsettled: Ints, seams: Ints
) -> Work[Tracing]:
    """The tracing, with the pieces of the `unsettled` sides cut at whichever of their corners match best.

    `seams`, (seams, 2), are the pairs of sides now thought to touch.
    """
    suspects = np.unique(unsettled // 4)
    options = [
        (piece, places, cost)
        for piece in suspects.tolist()
        for places, cost in zip(*corners[piece], strict=True)
        if cost < corners[piece].costs[0] + _MOST_EXTRA_COST
    ]
    if not options:
        return tracing
    owners = np.array([piece for piece, _, _ in options])
    trials = yield from trace_pieces([pieces[piece] for piece in owners], [places for _, places, _ in options])
    # The trial cuts stand in as extra pieces, after the real ones.
    both = Tracing(*map(np.concatenate, zip(tracing, trials, strict=True)))
    real = np.concatenate([np.arange(len(pieces)), owners])
    sides = yield from describe(both, real, lenses.correct)
    first = 4 * len(pieces)
    seekers = first + np.flatnonzero(~sides.flat[first:])
    seams = np.vstack([seams, seams[:, ::-1]])
    side, seam = np.nonzero(real[seekers // 4, None] == seams[:, 0] // 4)
    familiar = np.column_stack([seekers[side], seams[seam, 1]])
    pairs = np.vstack([familiar, (yield from shortlist(sides, seekers, unsettled, 4))])
    matches = yield from compare(sides, pairs[real[pairs[:, 0] // 4] != pairs[:, 1] // 4])
    best = np.where(sides.flat, _NO_MATE / 2, _NO_MATE)
    in_place = np.isin(pair_keys(matches.pairs), pair_keys(familiar))
    np.maximum.at(best, matches.pairs[:, 1], odds.of(matches) + _IN_PLACE * in_place)
    merits = best[first:].reshape(-1, 4).sum(axis=1) - np.array([cost for _, _, cost in options])
    order = np.lexsort((-merits, owners))
    winners = order[np.unique(owners[order], return_index=True)[1]]
    rows = np.arange(first)
    rows[sides_of(owners[winners])] = first + sides_of(winners)
    return Tracing(*(column[rows] for column in both))
