"""The whole free-form job: survey, grow, take back what is not certain, and try again."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats
from solver.photo.colour import rim_colours
from solver.photo.freeform.camera import Camera
from solver.photo.freeform.grow import grow
from solver.photo.freeform.options import Options
from solver.photo.freeform.layout import Layout
from solver.photo.freeform.matches import pair_rivals
from solver.photo.freeform.report import describe_seams, ranked_groups, square_transforms
from solver.photo.freeform.survey import Survey, first_survey, resurvey
from solver.photo.freeform.verdict import certain_groups, is_whole
from solver.photo.model import Assembly, Piece
from solver.work import Progress, Work, portion

SURVEYS = 3
REPAIRS = 5
DOUBT = 2  # counted against a seam each time that it is taken back


class _Attempt(NamedTuple):
    survey: Survey
    layout: Layout
    complete: bool

    def merit(self) -> tuple[bool, int]:
        return self.complete, int(np.count_nonzero(self.layout.scores > 0))


def assemble_freeform(pieces: list[Piece]) -> Work[Assembly]:
    """Put one or more pieces of any shape together as far as is certain."""
    rims = []
    for piece in pieces:
        rims.append(rim_colours(piece))
        yield Progress(0.03 * len(rims) / len(pieces), "Reading the print")
    camera = yield from portion(Camera.guess(pieces), 0.03, 0.04)
    survey = yield from portion(first_survey(camera, rims), 0.04, 0.5)
    best = yield from portion(_attempt(survey), 0.5, 0.8)
    for _ in range(SURVEYS - 1):
        if best.complete:
            break
        survey = yield from portion(resurvey(best.survey, rims, best.layout.seams), 0.8, 0.8)
        again = yield from portion(_attempt(survey), 0.8, 0.8)
        if again.merit() <= best.merit():
            break
        best = again
    return (yield from portion(_report(*best), 0.95, 1))


def _attempt(survey: Survey) -> Work[_Attempt]:
    """Grow boldly and keep what is certain. What was taken back is doubted in the next growth."""
    layout = Layout(survey.judge)
    for _ in range(REPAIRS):
        yield from grow(layout, survey.matches, 0.7 * survey.chance)
        if len(np.unique(layout.groups)) == 1 and is_whole(layout, layout.groups >= 0):
            return _Attempt(survey, layout, True)
        groups = yield from certain_groups(
            layout, survey, pair_rivals(survey.judge, survey.matches, layout.seams)
        )
        undone = layout.seams.take(groups[layout.seams.pieces] != groups[layout.seams.mates])
        if not len(undone.pieces):
            break
        layout.doubt(undone, DOUBT)
        layout.split(groups)
    return _Attempt(survey, layout, False)


def _report(survey: Survey, layout: Layout, complete: bool) -> Work[Assembly]:
    yield from layout.refit()
    seams = yield from describe_seams(survey, layout.seams, _likelihood(layout.scores.clip(0) + 3))
    layout.doubts[:] = 0
    options = yield from Options(layout, survey.matches).rank()
    leads = options.scores - np.maximum(options.rivals, survey.fluke)
    order = np.argsort(-leads)
    order = order[options.scores[order] > 0.7 * survey.chance][: 2 * len(np.unique(layout.groups))]
    guesses = yield from describe_seams(survey, options.anchors.take(order), 0.9 * _likelihood(leads[order]))
    transforms = yield from square_transforms(layout, survey)
    return Assembly(ranked_groups(layout.groups), transforms, None, seams, guesses, complete)


def _likelihood(leads: Floats) -> Floats:
    return (1 + np.tanh(leads / 2)) / 2
