"""How well loose pieces fit the open sides and each other, by the grid solver's measures.

A seam's *support* is the log odds by which it fits better than any two of these sides do. Among a few sides
even a stranger's is high, so its *shortfall* says how much worse it fits than true seams usually do.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.gaps.views import Views
from solver.photo.grid.match import (
    NO_PAIRS,
    PAIRS_AT_ONCE,
    Comparisons,
    compare,
    indices_cancel,
    look_up,
    pair_keys,
    seam_gaps,
    shortlist,
)
from solver.photo.grid.odds import Odds, first_odds, learn_odds
from solver.photo.grid.sides import Sides, describe
from solver.photo.register.calibration import Calibration
from solver.photo.rows import slices
from solver.square import side_of
from solver.work import Pausing

MISFIT = -4.5  # the support of sides that cannot mate; a corner may have been misjudged
SPOILT = 9  # the most shortfall that one seam counts for, as it may be badly traced
_SHORTLISTED, _SHORTLIST = 3000, (6, 30)  # candidates for all the seekers together, and for each
_CORNER_NOISE = np.log([0.04, 0.06, 0.05])  # added to the clues from corners, which on a border are guessed
_PASSED_OVER = 0.75  # of a seam's support, between loose pieces that the grid solver would not join
_FEWEST_LESSONS, _MOST_LESSONS = 10, 400  # seams: fewer would make any fit look true; more add only time
_USUAL_FIT, _PRIOR_SEAMS = 31.5, 20  # a true seam's score in ten real puzzles, held as if so many were seen


class _Scale(NamedTuple):
    """What the clues mean for one kind of seam: to an open side, or between loose pieces."""

    odds: Odds
    choices: int
    usual: float
    trust: float

    def of(self, compared: Comparisons) -> Floats:
        """(pairs, 2) support and shortfall."""
        support = np.logaddexp(self.odds.of(compared) + np.log(self.choices), np.log(self.odds.hopeless))
        support = np.minimum(support, self.trust * support)
        return np.column_stack([support, (self.usual - Odds().if_clean(compared)).clip(max=SPOILT)])


class Seams:
    """All that has been measured under one calibration."""

    def __init__(self, views: Views, calibration: Calibration, sides: Sides) -> None:
        self.views, self.calibration, self.sides = views, calibration, sides
        self.joined = views.layout.contacts()[0]  # (seams, 2) within the certain groups
        self.loose = side_of(len(views.corners), 0)  # how many sides are the loose pieces'
        self.listed = NO_PAIRS  # those that are worth a look
        self._scales: list[_Scale] = []
        self._keys, self._fits = np.zeros(0, np.int64), np.zeros((0, 2))

    def fits(self, pairs: Ints) -> Pausing[Floats]:
        """The support and the shortfall, (pairs, 2), of (pairs, 2) sides."""
        keys = pair_keys(pairs)
        new = indices_cancel(self.sides, *pairs.T) & ~self.sides.flat[pairs].any(axis=1)
        new &= look_up(self._keys, keys) < 0
        for scale, own in zip(
            self._scales, np.arange(2)[:, None] == (pairs.max(axis=1) < self.loose), strict=True
        ):
            self._remember(scale, (yield from self._compare(pairs[new & own])))
        return np.vstack([self._fits, (MISFIT, SPOILT)])[look_up(self._keys, keys)]

    def relearnt(self, clear: Ints) -> Pausing["Seams"]:
        """The same afresh, having learnt from the (seams, 2) to open sides that are clear."""
        both = np.vstack([_some(clear), _some(self.joined)])
        batches = (seam_gaps(self.sides, both[part]) for part in slices(len(both), PAIRS_AT_ONCE // 2))
        calibration = yield from self.calibration.refined(batches)
        return (yield from Seams.measured(self.views, calibration, clear))

    @classmethod
    def measured(cls, views: Views, calibration: Calibration, clear: Ints = NO_PAIRS) -> Pausing["Seams"]:
        seams = cls(views, calibration, (yield from describe(views.tracing, calibration)))
        free = np.setdiff1d(seams.sides.inner[seams.sides.inner < seams.loose], seams.joined)
        yield from seams._search(
            [(views.open_sides, free), (free, views.open_sides)], _some(clear), opened=True
        )
        yield from seams._search([(free, free)], _some(seams.joined), opened=False)
        return seams

    def _search(self, searches: list[tuple[Ints, Ints]], lessons: Ints, opened: bool) -> Pausing[None]:
        """Compare each set of seekers with the likeliest sides on offer, and learn what the clues mean."""
        found = [lessons]
        for seekers, offered in searches:
            length = int(np.clip(_SHORTLISTED // max(len(seekers), 1), *_SHORTLIST))
            found.append((yield from shortlist(self.sides, seekers, offered, length)))
        compared = yield from self._compare(np.vstack(found))
        odds, mated = first_odds(compared), np.isin(pair_keys(compared.pairs), pair_keys(lessons))
        if opened and len(lessons) >= _FEWEST_LESSONS:  # the joined have no rivals here to learn against
            odds = yield from learn_odds(compared, mated, odds)
        usual = np.append(Odds().if_clean(compared)[mated], [_USUAL_FIT] * _PRIOR_SEAMS).mean()
        self._scales.append(
            _Scale(odds, max(2, *map(len, searches[0])), float(usual), 1 if opened else _PASSED_OVER)
        )
        self._remember(self._scales[-1], compared)
        self.listed = np.vstack([self.listed, compared.pairs])

    def _compare(self, pairs: Ints) -> Pausing[Comparisons]:
        compared = yield from compare(self.sides, pairs)
        clues, on_border = compared.shape_clues[:, -len(_CORNER_NOISE) :], compared.pairs[:, 1] >= self.loose
        clues[on_border] = np.logaddexp(clues[on_border], _CORNER_NOISE)
        return compared

    def _remember(self, scale: _Scale, compared: Comparisons) -> None:
        self._keys, first = np.unique(np.append(self._keys, pair_keys(compared.pairs)), return_index=True)
        self._fits = np.vstack([self._fits, scale.of(compared)])[first]


def _some(seams: Ints) -> Ints:
    return seams[:: len(seams) // _MOST_LESSONS + 1]
