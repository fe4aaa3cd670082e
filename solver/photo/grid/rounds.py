"""The grid's stages, in rounds: match, weigh, then learn from what is sure and match again.

No join passes from one round to the next, so later evidence can take any of them back.
"""

import numpy as np

from solver.arrays import Ints
from solver.geometry import areas
from solver.photo.grid.corners import Corners
from solver.photo.grid.match import NO_PAIRS, PAIRS_AT_ONCE, compare, pair_keys, seam_gaps, shortlist
from solver.photo.grid.odds import first_odds, learn_odds
from solver.photo.grid.place import place
from solver.photo.grid.propagate import propagate
from solver.photo.grid.recut import corner_moves
from solver.photo.grid.report import report
from solver.photo.grid.rereading import Reader
from solver.photo.grid.sides import Tracing, describe, trace_batch, trace_sides
from solver.photo.grid.standing import margins
from solver.photo.grid.verify import Round, certain_joins
from solver.photo.model import Assembly, Piece
from solver.photo.pixels import batches
from solver.photo.ranking import best_ranks
from solver.photo.register.calibration import Calibration
from solver.photo.rows import slices, stacked
from solver.square import piece_of, sides_of
from solver.work import Pausing

_MOST_ROUNDS = 12  # most puzzles take two
_LEAST_GAIN = 0.03  # that two rounds must make sure: a share of the sure seams or, if fewer, of the open ones
_SHORTLISTED, _SHORTLIST = 20_000, (6, 20)  # candidates for all the open sides together, and for each
_RIVALS = 1 / 2  # of a first shortlist: the best, which are always compared again to show what chance can do
_CLEAR_LEAD, _LOOP_LEAD = 3, 0  # log odds over its rivals, of a seam to learn from: by itself, and in a loop
_FEW_SEAMS = 12  # to learn from only some of so few would cast doubt on the other true ones
_VOUCHED = 10  # log odds, which outweigh bad tracing but not a knob against a knob
_MOSTLY_SURE = 0.5  # the share of inner sides from which every loop is trusted
_ON_COURSE = 0.6, 0.9  # the share that is sure after one round, and after more; below it the print is reread
_MATED_SIDES = 0.4  # a share of all sides that have a mate, even in a small puzzle or in half of one
_LIKELY, _UNLIKELY = 2, -5  # log odds: enough to learn from, and too little to compare again
# The share of inner sides with no mate. Kept low even for a heap of strays, or no first loop would ever form.
_FIRST_UNMATED, _UNMATED = 0.15, (0.05, 0.3)


def assemble_on_grid(
    pieces: list[Piece], corners: list[Corners], vouched: Ints = NO_PAIRS
) -> Pausing[Assembly]:
    """Put together as much as is certain of pieces that have four corners each.

    The (pairs, 2) sides that are `vouched` for, as by the box picture, are joined unless their shapes object.
    """
    traced = []
    for part in batches(pieces):
        yield
        traced.append(trace_batch(pieces[part], np.array([own.places for own in corners[part]])))
    tracing = stacked(traced)
    traced.clear()
    calibration = yield from _first_calibration(pieces, tracing)
    odds, unmated = None, _FIRST_UNMATED
    # Pairs: likely ones that close a loop; to compare again; to learn from.
    sure, carried, clear = NO_PAIRS, vouched, NO_PAIRS
    counts: list[int] = []
    reader = Reader(pieces, tracing.points)
    costs, recut = np.array([own.cost for own in corners]), False
    while True:
        sides = yield from describe(tracing, calibration)
        unsure = np.setdiff1d(sides.inner, sure)
        listed = yield from shortlist(sides, unsure, unsure, _shortlist_length(len(unsure)))
        compared = yield from compare(sides, np.vstack([carried, listed]))
        odds = odds or first_odds(compared)
        if (mated := np.isin(pair_keys(compared.pairs), pair_keys(clear))).any():
            odds = yield from learn_odds(compared, mated, odds)
        if counts and 2 * counts[-1] < _ON_COURSE[len(counts) > 1] * sides.choices:
            compared = yield from reader.reread(sides, compared, odds.of(compared))
        alone = odds.of(compared) + _VOUCHED * np.isin(pair_keys(compared.pairs), pair_keys(vouched))
        log_odds, looped, implied = yield from propagate(sides, compared, alone, unmated, odds.hopeless)
        believed = np.flatnonzero(log_odds > 0)
        layout, seams = yield from place(
            len(pieces), compared.pairs[believed[np.argsort(-log_odds[believed])]]
        )
        sure = compared.pairs[(log_odds > _LIKELY) & (looped > 1 / 2)]
        # In part of a puzzle many loops are false, and to learn from them would make more look true.
        lead = _LOOP_LEAD if 2 * len(sure) < _MOSTLY_SURE * sides.choices else -np.inf
        leading = margins(compared, alone) > np.where(looped > 1 / 2, lead, _CLEAR_LEAD)
        clear = compared.pairs[(log_odds > _LIKELY) & leading]
        if 2 * len(seams) == sides.choices > 2 * len(sure) and len(seams) <= _FEW_SEAMS:
            clear = seams  # they use up every inner side, which chance hardly does
        counts.append(len(sure))
        if _settled(counts, len(sides.inner) // 2):
            last = Round(sides, compared, odds, log_odds)
            granted = seams[np.isin(pair_keys(seams), pair_keys(vouched))]
            joins = yield from certain_joins(last, layout, seams)
            joins = np.vstack([joins, granted[~np.isin(pair_keys(granted), pair_keys(joins))]])
            moves = corner_moves(sides, compared, seams, costs)
            moved = np.setdiff1d(np.flatnonzero(moves.any(axis=1)), piece_of(joins))
            if not len(moved) or recut or 2 * len(joins) < _MOSTLY_SURE * sides.choices:
                break
            recut = True
            for number in moved.tolist():
                yield
                again = trace_sides(pieces[number], corners[number].places + moves[number])
                for column, rows in zip(tracing, again, strict=True):
                    column[sides_of(np.array([number]))] = rows
        kept = (log_odds > _UNLIKELY) | (
            best_ranks(compared.pairs, alone) < _RIVALS * _shortlist_length(sides.choices)
        )
        carried = np.vstack([compared.pairs[kept], implied, seams])
        unmated = float(np.clip(1 - 2 * len(sure) / sides.choices, *_UNMATED))
        if len(clear):
            gaps = (seam_gaps(sides, clear[part]) for part in slices(len(clear), PAIRS_AT_ONCE // 2))
            calibration = yield from calibration.refined(gaps)
    layout, seams = yield from place(len(pieces), joins)
    return (yield from report(last, layout, seams, calibration, tracing.spans))


def _first_calibration(pieces: list[Piece], tracing: Tracing) -> Pausing[Calibration]:
    """Lone pieces may share a scanner's scale, or differ as a hand-held camera's do. The best fits tell."""
    cells = areas(tracing.points[:, 0].reshape(len(pieces), -1))
    guesses = [Calibration.guess(pieces, cells, scanned) for scanned in (True, False)]
    if np.array_equal(guesses[0].widths, guesses[1].widths):
        return guesses[0]
    gaps = []
    for guess in guesses:
        sides = yield from describe(tracing, guess)
        compared = yield from compare(
            sides, (yield from shortlist(sides, sides.inner, sides.inner, _SHORTLIST[0]))
        )
        least = np.ones(len(sides.flat))
        np.minimum.at(least, compared.pairs, compared.gaps[:, None])
        gaps.append(np.quantile(least, _MATED_SIDES))
    return guesses[int(np.argmin(gaps))]


def _shortlist_length(seekers: int) -> int:
    return int(np.clip(_SHORTLISTED // max(seekers, 1), *_SHORTLIST))


def _settled(counts: list[int], possible: int) -> bool:
    """Whether another round is pointless, given how many seams each round so far was sure of."""
    done = len(counts) > 1 and counts[-1] >= possible
    before = max(counts[:-2], default=0)
    stalled = len(counts) > 2 and counts[-1] - before <= _LEAST_GAIN * min(before, possible - before)
    return done or stalled or len(counts) >= _MOST_ROUNDS
