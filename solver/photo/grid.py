"""Assembling four-cornered pieces, in rounds: match, weigh, then learn from what is sure and match again."""

import numpy as np

from solver.arrays import Ints
from solver.photo.beliefs import believe
from solver.photo.certain import Evidence, certain_layout
from solver.photo.colour import rim_colours
from solver.photo.corners import Corners
from solver.photo.layout import lay_out
from solver.photo.lens import Lenses
from solver.photo.match import LABEL, NO_MATCHES, compare, look_up, pair_keys, shortlist
from solver.photo.model import Assembly, Piece
from solver.photo.odds import first_odds, learn_odds
from solver.photo.record import record
from solver.photo.sides import describe, trace_pieces
from solver.photo.recut import recut
from solver.work import Progress, Work, portion

_MOST_ROUNDS = 10
_SHORTLIST = 14
_OPEN_SHORTLIST = 24


def assemble_grid(pieces: list[Piece], corners: list[Corners]) -> Work[Assembly]:
    """Put together as much as is certain of pieces that have four corners each."""
    tracing = yield from portion(trace_pieces(pieces, [c.places[0] for c in corners]), 0, 0.1)
    lenses = Lenses.guess(pieces)
    everyone = np.arange(len(pieces))
    sure = leads = NO_MATCHES.pairs
    odds, unmated, history = None, 0.15, []
    for done in range(_MOST_ROUNDS):
        start, end = 1 - 0.9 * 0.6**done, 1 - 0.9 * 0.6 ** (done + 1)
        middle = (start + end) / 2
        sides = yield from portion(describe(tracing, everyone, lenses.correct), start, start)
        inner = np.flatnonzero(~sides.flat)
        unsure = np.setdiff1d(inner, sure)
        likely = yield from portion(shortlist(sides, inner, inner, _SHORTLIST), start, start)
        more = yield from portion(shortlist(sides, unsure, unsure, _OPEN_SHORTLIST if done else 1), start, start)
        matches = yield from portion(compare(sides, np.vstack([leads, likely, more])), start, middle)
        odds = odds or first_odds(matches, len(sides))
        if len(sure):
            odds = learn_odds(matches, np.isin(pair_keys(matches.pairs), pair_keys(sure)), odds)
        beliefs = yield from portion(believe(sides, matches, odds.of(matches), unmated, 12), middle, end)
        evidence = Evidence(sides, matches, odds.of(matches), beliefs)
        order = np.argsort(-beliefs.log_odds)
        layout = lay_out(len(pieces), matches.pairs[order[beliefs.log_odds[order] > 0]])
        sure = matches.pairs[(beliefs.log_odds > 2) & (beliefs.looped > 0.5)]
        leads = np.vstack([matches.pairs[beliefs.log_odds > -5], beliefs.implied, layout.seams])
        unmated = float(np.clip(1 - 2 * len(sure) / max(len(inner), 1), 0.05, 0.3))
        history.append(len(sure))
        if done and (2 * len(sure) >= len(inner) or (done > 1 and history[-1] <= history[-3])):
            break
        if len(sure):
            lenses = yield from portion(lenses.refined(tracing.points, sides, sure), end, end)
        good = matches.pairs[(beliefs.log_odds > 2) & (evidence.alone > -5)]
        tracing = yield from portion(recut(pieces, corners, tracing, lenses, odds, np.setdiff1d(inner, good), sure), end, end)
    global LAST
    LAST = evidence, layout, history, odds, tracing.spans
    layout = yield from portion(certain_layout(evidence, layout), end, end)
    return (yield from portion(record(evidence, layout, lenses, tracing.spans), end, 1))
