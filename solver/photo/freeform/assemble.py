"""The whole free-form job: survey, grow, take back what is not certain, and try again."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats
from solver.photo.colour import rim_colours
from solver.photo.freeform.camera import Camera
from solver.photo.freeform.certain import beats_chance, certain_groups
from solver.photo.freeform.contact import Pairs
from solver.photo.freeform.grow import grow
from solver.photo.freeform.layout import Layout
from solver.photo.freeform.options import Options
from solver.photo.freeform.report import describe_seams, ranked_groups, square_transforms
from solver.photo.freeform.survey import Survey, first_survey, resurvey
from solver.photo.freeform.whole import is_whole
from solver.photo.model import Assembly, Piece
from solver.work import Progress, Work, portion

SURVEYS = 3
MOST_GROWTHS = 8  # for one survey
PATIENCE = 2  # growths in a row that may gain nothing
BUDGET = 3000  # pieces times growths, over all surveys, which bounds the time for large inputs
BOLDNESS = 0.7  # growth makes joins that score this share of what chance does
LAST_FEW, LAST_RESORT = 3, 2.0  # with so few groups left, it tries joins that score this


class _Attempt(NamedTuple):
    survey: Survey
    layout: Layout
    whole: bool  # the largest group is a finished puzzle, whatever strays there are
    trusted: Pairs  # the seams to correct the outlines by in another attempt

    def merit(self) -> tuple[bool, int]:
        return self.whole, len(self.layout.leads)


def assemble_freeform(pieces: list[Piece]) -> Work[Assembly]:
    """Put one or more pieces of any shape together as far as is certain."""
    rims = []
    for piece in pieces:
        rims.append(rim_colours(piece))
        yield Progress(0.03 * len(rims) / len(pieces), "Reading the print")
    camera = yield from portion(Camera.guess(pieces), 0.03, 0.04)
    survey = yield from portion(first_survey(camera, rims), 0.04, 0.5)
    growths = int(np.clip(BUDGET // (SURVEYS * len(pieces)), 1, MOST_GROWTHS))
    best = yield from portion(_attempt(survey, growths), 0.5, 0.8)
    for _ in range(min(SURVEYS, BUDGET // len(pieces)) - 1):
        if best.whole or np.ptp(best.layout.groups) == 0 or not len(best.trusted.pieces):
            break
        survey = yield from portion(resurvey(best.survey, rims, best.trusted), 0.8, 0.8)
        again = yield from portion(_attempt(survey, growths), 0.8, 0.8)
        if again.merit() <= best.merit():
            break
        best = again
    return (yield from portion(_report(best.survey, best.layout, best.whole), 0.95, 0.95))


def _attempt(survey: Survey, growths: int) -> Work[_Attempt]:
    """Grow boldly and keep what is certain. What was taken back is doubted in the next growth."""
    layout = Layout(survey.judge)
    kept: list[int] = []
    for _ in range(growths):
        yield from portion(grow(layout, survey.matches, BOLDNESS * survey.chance), 1 if kept else 0, 1)
        closed = yield from is_whole(layout, layout.largest())
        if not closed and 1 < len(np.unique(layout.groups)) <= LAST_FEW:
            # Small pieces and gentle seams score little, but the last few have hardly any rivals.
            yield from portion(grow(layout, survey.matches, LAST_RESORT), 1, 1)
            closed = yield from is_whole(layout, layout.largest())
        largest, bold = layout.largest(), layout.seams
        whole = closed and largest.mean() > 0.5 and (yield from beats_chance(layout, survey, largest))
        groups = yield from certain_groups(layout, survey)
        if whole:
            groups[largest] = largest.argmax()
        undone = layout.seams.take(groups[layout.seams.pieces] != groups[layout.seams.mates])
        layout.doubt(undone)
        yield from layout.split(groups)
        kept.append(len(layout.leads))
        if whole or not len(undone.pieces) or len(kept) - 1 - np.argmax(kept) >= PATIENCE:
            break
    return _Attempt(survey, layout, bool(whole), bold if closed else layout.seams)


def _report(survey: Survey, layout: Layout, whole: bool) -> Work[Assembly]:
    yield from layout.refit()
    # A seam's place in a certain group is worth as much as a clear lead.
    seams = yield from describe_seams(survey, layout.seams, _likelihood(layout.leads.clip(0) + 3))
    ranking = yield from Options(layout, survey.matches).rank()
    leads = np.minimum(ranking.leads, ranking.scores - survey.fluke)
    groups = ranked_groups(layout.groups)
    rows = np.argsort(-leads)
    rows = rows[ranking.scores[rows] > BOLDNESS * survey.chance][: 0 if whole else 3 * groups.max()]
    guesses = yield from describe_seams(survey, ranking.anchors.take(rows), 0.9 * _likelihood(leads[rows]))
    transforms = yield from square_transforms(layout, survey)
    return Assembly(groups, transforms, None, seams, guesses, whole and not groups.any())


def _likelihood(leads: Floats) -> Floats:
    likelihood: Floats = (1 + np.tanh(leads / 2)) / 2
    return likelihood
