"""The grid's stages, in rounds: match, weigh, then learn from what is sure and match again.

No join passes from one round to the next, so later evidence can take any of them back.
"""

import numpy as np

from solver.photo.grid.corners import Corners
from solver.photo.grid.match import NO_PAIRS, PAIRS_AT_ONCE, compare, pair_keys, seam_gaps, shortlist
from solver.photo.grid.odds import first_odds, learn_odds
from solver.photo.grid.place import place
from solver.photo.grid.propagate import propagate
from solver.photo.grid.report import report
from solver.photo.grid.sides import describe, trace_sides
from solver.photo.grid.verify import Round, certain_joins
from solver.photo.model import Assembly, Piece
from solver.photo.register.calibration import Calibration
from solver.photo.rows import slices, stacked
from solver.work import Pausing

_MOST_ROUNDS = 10  # most puzzles take two
_LEAST_GAIN = 1.01  # the factor by which two rounds must raise the number of sure seams
_SHORTLIST, _OPEN_SHORTLIST = 14, 24  # candidates for each side: among all, and among those still open
_LIKELY, _UNLIKELY = 2, -5  # log odds: enough to learn from, and too little to compare again
# The share of inner sides with no mate. Kept low even for a heap of strays, or no first loop would ever form.
_FIRST_UNMATED, _UNMATED = 0.15, (0.05, 0.3)


def assemble_on_grid(pieces: list[Piece], corners: list[Corners]) -> Pausing[Assembly]:
    """Put together as much as is certain of pieces that have four corners each."""
    traced = []
    for piece, own in zip(pieces, corners, strict=True):
        yield
        traced.append(trace_sides(piece, own.places))
    tracing = stacked(traced)
    calibration, odds, unmated = Calibration.guess(pieces), None, _FIRST_UNMATED
    sure = carried = NO_PAIRS  # likely pairs that close a loop; pairs to compare, shortlisted or not
    counts: list[int] = []
    while True:
        sides = yield from describe(tracing, calibration)
        pairs = [carried, (yield from shortlist(sides, sides.inner, sides.inner, _SHORTLIST))]
        if odds:
            unsure = np.setdiff1d(sides.inner, sure)
            pairs.append((yield from shortlist(sides, unsure, unsure, _OPEN_SHORTLIST)))
        compared = yield from compare(sides, np.vstack(pairs))
        odds = odds or first_odds(compared)
        if (mated := np.isin(pair_keys(compared.pairs), pair_keys(sure))).any():
            odds = yield from learn_odds(compared, mated, odds)
        log_odds, looped, implied = yield from propagate(
            sides, compared, odds.of(compared), unmated, odds.hopeless
        )
        believed = np.flatnonzero(log_odds > 0)
        layout, seams = yield from place(
            len(pieces), compared.pairs[believed[np.argsort(-log_odds[believed])]]
        )
        sure = compared.pairs[(log_odds > _LIKELY) & (looped > 1 / 2)]
        counts.append(len(sure))
        if _settled(counts, len(sides.inner) // 2):
            break
        carried = np.vstack([compared.pairs[log_odds > _UNLIKELY], implied, seams])
        unmated = float(np.clip(1 - 2 * len(sure) / sides.choices, *_UNMATED))
        if len(likely := compared.pairs[log_odds > _LIKELY]):
            batches = (seam_gaps(sides, likely[part]) for part in slices(len(likely), PAIRS_AT_ONCE // 2))
            calibration = yield from calibration.refined(batches)
    last = Round(sides, compared, odds, log_odds)
    layout, seams = yield from place(len(pieces), (yield from certain_joins(last, layout, seams)))
    return (yield from report(last, layout, seams, calibration, tracing.spans))


def _settled(counts: list[int], possible: int) -> bool:
    """Whether another round is pointless, given how many seams each round so far was sure of."""
    done = len(counts) > 1 and counts[-1] >= possible
    stalled = len(counts) > 2 and counts[-1] <= _LEAST_GAIN * max(counts[:-2])
    return done or stalled or len(counts) == _MOST_ROUNDS
