"""Matching the loose pieces while learning the tolerances from them, so that there is nothing to set."""

from dataclasses import dataclass, replace

import numpy as np

from solver.arrays import Floats
from solver.photo.freeform.camera import Camera
from solver.photo.freeform.contact import Pairs, feel, press
from solver.photo.freeform.evidence import Judge
from solver.photo.freeform.matches import Matches, match, match_rivals
from solver.photo.freeform.shapes import measure_shapes
from solver.photo.freeform.stretches import Proposals, propose
from solver.photo.freeform.zoom import photo_zooms
from solver.work import Work, portion

FIRST_NOISE = 0.012
LEAST_NOISE, MOST_NOISE = 0.003, 0.02
MOST_TRUSTED = 400
CALIBRATIONS = 3
SMALL_SAMPLE = 12  # a few false matches understate what a fluke can score, by this over their number
LEAST_TURNING = 2.5  # of a seam that can tell about the tolerances; straight edges fit anything


@dataclass(frozen=True, eq=False)
class Survey:
    """All that is known about the pieces while they are loose."""

    camera: Camera
    judge: Judge
    proposals: Proposals
    matches: Matches
    chance: float  # what the best false match of a stretch typically scores
    fluke: float  # what a false match hardly ever reaches


def first_survey(camera: Camera, rims: list[Floats]) -> Work[Survey]:
    """Match with wide tolerances, and narrow them by the clearest matches."""
    shapes = yield from portion(measure_shapes(camera.corrected(), rims), 0, 0.05)
    if camera.lenses.photos.any():
        camera = camera.zoomed((yield from portion(photo_zooms(shapes, camera.lenses.photos), 0.05, 0.1)))
        shapes = yield from portion(measure_shapes(camera.corrected(), rims), 0.1, 0.15)
    survey = yield from portion(_survey(camera, Judge(shapes, FIRST_NOISE), depth=1), 0.15, 0.4)
    judge, matches = survey.judge, survey.matches
    for _ in range(CALIBRATIONS - 1):
        camera, judge = yield from portion(
            _calibrate(camera, judge, rims, _clearest(judge, matches)), 0.4, 0.4
        )
        matches = yield from portion(match(judge, matches.pairs), 0.4, 0.4)
    survey = replace(survey, camera=camera, judge=judge)
    return (yield from portion(resurvey(survey, rims, _clearest(judge, matches)), 0.6, 1))


def resurvey(survey: Survey, rims: list[Floats], trusted: Pairs) -> Work[Survey]:
    """Match again, with outlines and tolerances corrected by seams that are trusted."""
    camera, judge = yield from portion(_calibrate(survey.camera, survey.judge, rims, trusted), 0, 0.1)
    return (yield from portion(_survey(camera, judge, depth=3), 0.1, 1))


def _survey(camera: Camera, judge: Judge, depth: int) -> Work[Survey]:
    shapes = judge.shapes
    everywhere, loose = np.ones(len(shapes.points), bool), np.arange(len(shapes.counts))
    proposals = yield from portion(propose(shapes, everywhere, loose, depth), 0, 0.3)
    # Nearly all proposals are false, so they show how well colours agree by chance.
    sample = proposals.pairs.take(slice(None, None, len(proposals.pairs.pieces) // 500 + 1))
    odds, lengths = judge.colour_odds(feel(shapes, sample), len(sample.pieces))
    if lengths.any():
        judge = replace(judge, colour_par=float(np.quantile(odds[lengths > 0], 0.75)))
    matches = yield from portion(match(judge, proposals.pairs), 0.3, 1)
    rivals = match_rivals(judge, matches)
    beaten = rivals[matches.scores > rivals]
    chance, fluke = np.quantile(beaten, [0.5, 0.95]).tolist() if len(beaten) else (0, 0)
    fluke += SMALL_SAMPLE / max(len(beaten), 1)
    return Survey(camera, judge, proposals, matches, max(chance, 1.5), max(fluke, 3))


def _clearest(judge: Judge, matches: Matches) -> Pairs:
    """The winding matches that lead their rivals by most: about one for every two pieces."""
    leads = matches.scores - match_rivals(judge, matches)
    wanted = len(judge.shapes.counts) // 2 + 2
    pairs = matches.pairs.take(np.argsort(-leads)[: min(2 * wanted, 2 * MOST_TRUSTED)])
    contact = feel(judge.shapes, pairs)
    turning = np.bincount(contact.rows, judge.shared_turning(contact) * contact.touching(judge.noise))
    return pairs.take(np.flatnonzero(turning > LEAST_TURNING)[:wanted])


def _calibrate(
    camera: Camera, judge: Judge, rims: list[Floats], trusted: Pairs
) -> Work[tuple[Camera, Judge]]:
    """Correct the outlines by the gaps in trusted seams, and measure the noise that is left."""
    trusted = trusted.take(slice(None, None, len(trusted.pieces) // MOST_TRUSTED + 1))
    contact, trusted = press(judge.shapes, trusted, judge.noise)
    camera = yield from portion(camera.refined(judge.shapes, trusted, contact, judge.noise), 0, 0.2)
    judge = replace(judge, shapes=(yield from portion(measure_shapes(camera.corrected(), rims), 0.2, 1)))
    contact, _ = press(judge.shapes, trusted, judge.noise)
    seam = contact.take(contact.touching(2 * judge.noise))
    if len(seam.gaps):
        weights = judge.shared_turning(seam) + 0.01
        noise = 1.2 * np.quantile(np.abs(seam.gaps), 0.68, weights=weights, method="inverted_cdf")
        judge = replace(judge, noise=float(np.clip(noise, LEAST_NOISE, MOST_NOISE)))
    return camera, judge
