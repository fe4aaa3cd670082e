"""Second thoughts about corners: a piece that fits badly takes the corners that give it the best mates."""

import numpy as np

from solver.arrays import Ints
from solver.photo.grid.match import compare, pair_keys, shortlist
from solver.photo.grid.odds import Odds
from solver.photo.grid.sides import Cuttable, Tracing, describe, trace_sides
from solver.photo.pacing import Pausing
from solver.photo.ranking import ranks_within
from solver.photo.register.calibration import Calibration
from solver.photo.rows import stacked, taken
from solver.square import mates_of, piece_of, sides_of

_MOST_EXTRA_COST = 5  # over the likeliest corners; a good mate or two can make up for this much
_TRIALS, _FEWEST_CHOICES = 120, 5  # sets of corners: shared among the suspects, and the least that each gets
_SHORTLIST = 4
_IN_PLACE = 5.0  # log odds that a neighbour gains from its place in the layout
_NO_MATE, _BORDER = -4.0, -3.0  # log odds below which one candidate is as bad as another, and of a flat side


def recut(
    pieces: list[Cuttable],
    tracing: Tracing,
    calibration: Calibration,
    odds: Odds,
    unsettled: Ints,
    seams: Ints,
) -> Pausing[Tracing]:
    """The tracing, with the pieces of the `unsettled` sides cut at whichever of their corners match best.

    `seams`, (seams, 2), are the pairs of sides now thought to touch.
    """
    suspects = np.unique(piece_of(unsettled)).tolist()
    most = max(_FEWEST_CHOICES, _TRIALS // max(len(suspects), 1))
    options = []
    for piece in suspects:
        costs = pieces[piece].corners.costs[:most]
        if (close := int((costs < costs[0] + _MOST_EXTRA_COST).sum())) > 1:
            options += [(piece, choice) for choice in range(close)]
    if not options:
        return tracing
    owners = np.array([piece for piece, _ in options], np.intp)
    # The trial cuts stand in as extra pieces, after the real ones.
    both = stacked(
        [tracing, (yield from trace_sides([(pieces[piece], choice) for piece, choice in options]))]
    )
    real, first = np.concatenate([np.arange(len(pieces)), owners]), len(tracing.points)
    sides = yield from describe(both, real, calibration)
    seekers = sides.inner[sides.inner >= first]
    familiar = np.column_stack([seekers.repeat(4), mates_of(seams, first)[sides_of(real[piece_of(seekers)])]])
    familiar = familiar[familiar[:, 1] >= 0]
    pairs = np.vstack([familiar, (yield from shortlist(sides, seekers, unsettled, _SHORTLIST))])
    compared = yield from compare(sides, pairs[real[piece_of(pairs[:, 0])] != piece_of(pairs[:, 1])])
    best = np.where(sides.flat, _BORDER, _NO_MATE)
    in_place = np.isin(pair_keys(compared.pairs), pair_keys(familiar))
    np.maximum.at(best, compared.pairs[:, 1], odds.of(compared) + _IN_PLACE * in_place)
    merits = best[first:].reshape(-1, 4).sum(axis=1) - [pieces[p].corners.costs[k] for p, k in options]
    winners = np.flatnonzero(ranks_within(owners, merits) == 0)
    rows = np.arange(first)
    rows[sides_of(owners[winners])] = first + sides_of(winners)
    return taken(both, rows)
