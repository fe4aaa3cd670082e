"""Assembling four-cornered pieces, in rounds: match, weigh, then learn from what is sure and match again."""

from dataclasses import dataclass, field

import numpy as np

from solver.arrays import Ints
from solver.photo.beliefs import believe
from solver.photo.certain import Evidence, certain_layout
from solver.photo.colour import rim_colours
from solver.photo.corners import Corners
from solver.photo.layout import Layout, lay_out
from solver.photo.lens import Lenses
from solver.photo.match import NO_MATCHES, compare, pair_keys, shortlist
from solver.photo.model import Assembly, Piece
from solver.photo.odds import Odds, first_odds, learn_odds
from solver.photo.record import record
from solver.photo.recut import recut
from solver.photo.sides import Cuttable, Tracing, describe, trace_sides
from solver.work import Progress, Work, portion

_MOST_ROUNDS = 10
_SHORTLIST = 14
_OPEN_SHORTLIST = 24  # a second list, drawn only from the sides that are still open
_LIKELY, _UNLIKELY = 2, -5  # log odds


@dataclass
class _Knowledge:
    """What one round hands to the next. No join is among it: each round decides them all afresh."""

    tracing: Tracing
    lenses: Lenses
    odds: Odds | None = None
    unmated: float = 0.15  # the share of inner sides that have no mate
    sure: Ints = field(default_factory=lambda: NO_MATCHES.pairs)  # likely pairs that close a loop
    leads: Ints = field(default_factory=lambda: NO_MATCHES.pairs)  # pairs to compare, shortlisted or not


def assemble_grid(pieces: list[Piece], corners: list[Corners]) -> Work[Assembly]:
    """Put together as much as is certain of pieces that have four corners each."""
    cuttables = []
    for piece, choices in zip(pieces, corners, strict=True):
        cuttables.append(Cuttable(piece.outline, rim_colours(piece), choices))
        yield Progress(0.05 * len(cuttables) / len(pieces), "Reading the print")
    tracing = yield from portion(trace_sides([(cuttable, 0) for cuttable in cuttables]), 0.05, 0.1)
    known = _Knowledge(tracing, Lenses.guess(pieces))
    counts: list[int] = []
    end = 0.1
    while True:
        # Most puzzles take two rounds, and nobody knows beforehand: each gets half of the bar that is left.
        start, end = end, (end + 0.95) / 2
        evidence, layout = yield from portion(_round(known), start, end)
        counts.append(len(known.sure))
        if _settled(counts, int((~evidence.sides.flat).sum()) // 2):
            break
        yield from portion(_reconsider(known, evidence, layout, cuttables), end, end)
    layout = yield from portion(certain_layout(evidence, layout), end, 0.95)
    return (yield from portion(record(evidence, layout, known.lenses, known.tracing.spans), 0.95, 1))


def _round(known: _Knowledge) -> Work[tuple[Evidence, Layout]]:
    """Match and weigh all the sides, lay out the likely joins, and update what is known."""
    everyone = np.arange(len(known.lenses.photos))
    sides = yield from portion(describe(known.tracing, everyone, known.lenses.correct), 0, 0.05)
    inner = np.flatnonzero(~sides.flat)
    pairs = [known.leads, (yield from portion(shortlist(sides, inner, inner, _SHORTLIST), 0.05, 0.15))]
    if known.odds:
        unsure = np.setdiff1d(inner, known.sure)
        pairs.append((yield from portion(shortlist(sides, unsure, unsure, _OPEN_SHORTLIST), 0.15, 0.2)))
    matches = yield from portion(compare(sides, np.vstack(pairs)), 0.2, 0.7)
    odds = known.odds or first_odds(matches)
    if (mated := np.isin(pair_keys(matches.pairs), pair_keys(known.sure))).any():
        odds = yield from portion(learn_odds(matches, mated, odds), 0.7, 0.75)
    alone = odds.of(matches)
    beliefs = yield from portion(believe(sides, matches, alone, known.unmated, odds.hopeless), 0.75, 1)
    likely = np.flatnonzero(beliefs.log_odds > 0)
    layout = lay_out(len(everyone), matches.pairs[likely[np.argsort(-beliefs.log_odds[likely])]])
    known.odds = odds
    known.sure = matches.pairs[(beliefs.log_odds > _LIKELY) & (beliefs.looped > 0.5)]
    known.leads = np.vstack([matches.pairs[beliefs.log_odds > _UNLIKELY], beliefs.implied, layout.seams])
    # Kept low even for a heap of strays: pessimism would stop the first loops from ever forming.
    known.unmated = float(np.clip(1 - 2 * len(known.sure) / max(len(inner), 1), 0.05, 0.3))
    return Evidence(sides, matches, alone, odds, beliefs), layout


def _settled(counts: list[int], possible: int) -> bool:
    """Whether another round is pointless, given how many seams each round so far was sure of."""
    done = len(counts) > 1 and counts[-1] >= possible
    stalled = len(counts) > 2 and counts[-1] <= 1.01 * max(counts[:-2])
    return done or stalled or len(counts) == _MOST_ROUNDS


def _reconsider(
    known: _Knowledge, evidence: Evidence, layout: Layout, cuttables: list[Cuttable]
) -> Work[None]:
    """Correct the photos' distortions by the likely seams, and the corners of the pieces that fit badly."""
    sides, pairs, likely = evidence.sides, evidence.matches.pairs, evidence.beliefs.log_odds > _LIKELY
    if likely.any():
        known.lenses = yield from known.lenses.refined(known.tracing.points, sides, pairs[likely])
    unsettled = np.setdiff1d(
        np.flatnonzero(~sides.flat), pairs[likely & (evidence.odds.if_clean(evidence.matches) > _UNLIKELY)]
    )
    known.tracing = yield from recut(
        cuttables, known.tracing, known.lenses, evidence.odds, unsettled, layout.seams
    )
