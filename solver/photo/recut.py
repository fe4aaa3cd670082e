"""Second thoughts about corners: a piece that fits badly takes the corners that give it the best mates."""

import numpy as np

from solver.arrays import Ints
from solver.photo.lens import Lenses
from solver.photo.match import compare, pair_keys, shortlist
from solver.photo.odds import Odds
from solver.photo.rows import stacked, taken
from solver.photo.sides import Cuttable, Tracing, describe, sides_of, trace_sides
from solver.work import Work

_MOST_EXTRA_COST = 5
_TRIALS = 120  # shared among the suspects
_FEWEST_CHOICES = 5
_SHORTLIST = 4
_IN_PLACE = 5.0  # what a neighbour's place in the layout adds to its log odds
_NO_MATE = -4.0  # log odds below which one candidate is as bad as another


def recut(
    pieces: list[Cuttable], tracing: Tracing, lenses: Lenses, odds: Odds, unsettled: Ints, seams: Ints
) -> Work[Tracing]:
    """The tracing, with the pieces of the `unsettled` sides cut at whichever of their corners match best.

    `seams`, (seams, 2), are the pairs of sides now thought to touch.
    """
    suspects = np.unique(unsettled // 4).tolist()
    most = max(_FEWEST_CHOICES, _TRIALS // max(len(suspects), 1))
    options = []
    for piece in suspects:
        costs = pieces[piece].corners.costs[:most]
        if (close := int((costs < costs[0] + _MOST_EXTRA_COST).sum())) > 1:
            options += [(piece, choice) for choice in range(close)]
    if not options:
        return tracing
    owners = np.array([piece for piece, _ in options], np.intp)
    trials = yield from trace_sides([(pieces[piece], choice) for piece, choice in options])
    # The trial cuts stand in as extra pieces, after the real ones.
    both = stacked([tracing, trials])
    real, first = np.concatenate([np.arange(len(pieces)), owners]), 4 * len(pieces)
    sides = yield from describe(both, real, lenses.correct)
    seekers = first + np.flatnonzero(~sides.flat[first:])
    mates = np.full(first, -1, np.intp)
    mates[seams] = seams[:, ::-1]
    familiar = np.column_stack([np.repeat(seekers, 4), mates[sides_of(real[seekers // 4])]])
    familiar = familiar[familiar[:, 1] >= 0]
    pairs = np.vstack([familiar, (yield from shortlist(sides, seekers, unsettled, _SHORTLIST))])
    matches = yield from compare(sides, pairs[real[pairs[:, 0] // 4] != pairs[:, 1] // 4])
    best = np.where(sides.flat, _NO_MATE + 1, _NO_MATE)
    in_place = np.isin(pair_keys(matches.pairs), pair_keys(familiar))
    np.maximum.at(best, matches.pairs[:, 1], odds.of(matches) + _IN_PLACE * in_place)
    merits = best[first:].reshape(-1, 4).sum(axis=1) - [pieces[p].corners.costs[k] for p, k in options]
    order = np.lexsort((-merits, owners))
    winners = order[np.unique(owners[order], return_index=True)[1]]
    rows = np.arange(first)
    rows[sides_of(owners[winners])] = first + sides_of(winners)
    return taken(both, rows)
