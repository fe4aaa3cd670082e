"""Matching the loose pieces while learning the calibration and the tolerances from them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solver.geometry import Pose
from solver.photo.freeform.contact import Pairs, find_contact, register
from solver.photo.freeform.match import Matches, match, match_rivals
from solver.photo.freeform.outlines import Photographed, measure_outlines
from solver.photo.freeform.propose import Proposals, propose
from solver.photo.freeform.scales import photo_zooms
from solver.photo.freeform.score import Scorer
from solver.photo.model import Piece
from solver.photo.register.calibration import Calibration, SeamGaps
from solver.work import Pausing

_FIRST_NOISE, _NOISE_RANGE = 0.012, (0.003, 0.02)  # a phone's photo; from a scan to a blurred one
_ONE_SIGMA, _UNSEEN_NOISE = (
    0.68,
    1.2,
)  # the quantile of gaps taken for noise; the clearest seams understate it
_STRAIGHT_WEIGHT = 0.01  # radians that a point's gap counts for even where nothing turns
_CALIBRATIONS = 2  # on the first, shallow matching
_SHALLOW, _DEEP, _KEPT = 1, 3, 4  # proposals for each stretch, at first and later; matches for each sector
_MOST_TRUSTED, _COLOUR_SAMPLE, _SEAM_POINTS = 400, 500, 32  # pairs, pairs and points; more add only time
_LEAST_WINDING = 2.5  # radians, of a seam that can tell about the tolerances; straight edges fit anything
_CLOSE, _CLOSE_FACING = 0.02, 0.8  # the gap, beyond four times the noise, and the facing of a telling point
_PAR_QUANTILE, _FLUKE_QUANTILE = 0.75, 0.95  # of false matches' colour odds, and of their scores
_SMALL_SAMPLE = 12  # a few false matches understate what a fluke can score, by this over their number
_LEAST_CHANCE, _LEAST_FLUKE = 1.5, 3  # what any two corners can score


class Matching(NamedTuple):
    """All that is known about the pieces while they are loose."""

    scorer: Scorer
    proposals: Proposals
    matches: Matches
    chance: float  # what the best false match of a stretch typically scores
    fluke: float  # what a false match hardly ever reaches


def first_matching(pieces: list[Piece]) -> Pausing[Matching]:
    """Match with wide tolerances, and narrow them by the clearest matches."""
    calibration, photographed = Calibration.guess(pieces), []
    for piece, photo in zip(pieces, calibration.photos, strict=True):
        yield
        photographed.append(Photographed.of(piece, calibration.widths[photo]))
    outlines = yield from measure_outlines(photographed, calibration)
    if calibration.photos.any():
        calibration = replace(calibration, widths=calibration.widths / (yield from photo_zooms(outlines)))
        outlines = yield from measure_outlines(photographed, calibration)
    scorer, _, matches, *_ = yield from _matching(Scorer(outlines, _FIRST_NOISE), _SHALLOW)
    for _ in range(_CALIBRATIONS):
        scorer = yield from _calibrate(scorer, _clearest(scorer, matches))
        matches = yield from match(scorer, matches.pairs, _KEPT)
    return (yield from match_again(scorer, _clearest(scorer, matches)))


def match_again(scorer: Scorer, trusted: Pairs) -> Pausing[Matching]:
    """Match afresh, with outlines and tolerances corrected by seams that are trusted."""
    return (yield from _matching((yield from _calibrate(scorer, trusted)), _DEEP))


def _matching(scorer: Scorer, depth: int) -> Pausing[Matching]:
    outlines = scorer.outlines
    proposals = yield from propose(
        outlines, np.ones(len(outlines.points), bool), np.arange(len(outlines.counts)), depth
    )
    # Nearly all proposals are false, so they show how well colours agree by chance.
    sample = _at_most(_COLOUR_SAMPLE, proposals.pairs)
    odds, lengths = scorer.colour_odds(find_contact(outlines, sample), len(sample.pieces))
    if lengths.any():
        scorer = replace(scorer, colour_par=float(np.quantile(odds[lengths > 0], _PAR_QUANTILE)))
    matches = yield from match(scorer, proposals.pairs, _KEPT)
    rivals = match_rivals(scorer, matches)
    beaten = rivals[matches.scores > rivals]
    chance, fluke = np.quantile(beaten, [1 / 2, _FLUKE_QUANTILE]).tolist() if len(beaten) else (0, 0)
    fluke += _SMALL_SAMPLE / max(len(beaten), 1)
    return Matching(scorer, proposals, matches, max(chance, _LEAST_CHANCE), max(fluke, _LEAST_FLUKE))


def _clearest(scorer: Scorer, matches: Matches) -> Pairs:
    """The winding matches that lead their rivals by most: about one for every two pieces."""
    leads = matches.scores - match_rivals(scorer, matches)
    wanted = min(len(scorer.outlines.counts) // 2 + 2, _MOST_TRUSTED)
    pairs = matches.pairs.take(np.argsort(-leads)[: 2 * wanted])
    winding = scorer.winding(find_contact(scorer.outlines, pairs), len(pairs.pieces))
    return pairs.take(np.flatnonzero(winding > _LEAST_WINDING)[:wanted])


def _calibrate(scorer: Scorer, trusted: Pairs) -> Pausing[Scorer]:
    """Correct the outlines by the gaps in trusted seams, and measure the noise that is left."""
    outlines, noise = scorer.outlines, scorer.noise
    contact, trusted = register(outlines, _at_most(_MOST_TRUSTED, trusted), noise)
    close = contact.take((contact.facing > _CLOSE_FACING) & (np.abs(contact.gaps) < _CLOSE + 4 * noise))
    if not len(close.rows):
        return scorer
    yield
    close = close.evenly(_SEAM_POINTS)
    pairs = trusted.take(close.rows[:, :1])
    ours, theirs = Pose(1, outlines.centres[pairs.pieces]), Pose(1, outlines.centres[pairs.mates])
    poses, places = theirs @ pairs.poses, outlines.points[close.points]
    ends, normals = np.hstack([pairs.pieces, pairs.mates]), outlines.normals[close.mate_points]
    gaps = SeamGaps(ends, poses @ ours.inverse(), poses.apply(places), normals, close.gaps)
    outlines = yield from measure_outlines(
        outlines.photographed, (yield from outlines.calibration.refined([gaps]))
    )
    contact, scorer = register(outlines, trusted, noise)[0], replace(scorer, outlines=outlines)
    seam = contact.take(contact.touching(2 * noise))
    if len(seam.gaps):
        weights = scorer.shared_turning(seam) + _STRAIGHT_WEIGHT
        noise = _UNSEEN_NOISE * np.quantile(
            np.abs(seam.gaps), _ONE_SIGMA, weights=weights, method="inverted_cdf"
        )
    return replace(scorer, noise=float(np.clip(noise, *_NOISE_RANGE)))


def _at_most(count: int, pairs: Pairs) -> Pairs:
    return pairs.take(slice(None, None, (len(pairs.pieces) - 1) // count + 1 or 1))
