"""The order of the search. Each print that is sure becomes an *anchor*, and narrows it for the rest."""

from functools import partial

import numpy as np

from solver.arrays import Complexes
from solver.geometry import spin
from solver.photo.box.matches import log_odds, matching
from solver.photo.box.priors import Ground, Priors
from solver.photo.box.pyramid import Pyramid
from solver.photo.box.sought import Sought
from solver.photo.box.survey import ALL_ANGLES, ROUGH, surveying
from solver.photo.box.sweep import Stencils
from solver.photo.rows import slices
from solver.work import Pausing

_SURVEYED, _SURVEYS = 2, 4  # prints at a time, and times before the box is taken for a wrong one
_BLANK = 1.0  # the detail of bare card
_BATCH = 12  # prints that are swept together
_CLOSE = 10  # pixels to a side, where the corners are trusted
# The likeliest cells that each print adds to a sweep, and those times its variants: so one is soon answered.
_MOST_CELLS, _MOST_TRIES = 1200, 8000
_SHORTLIST = 70  # places from a sweep
_SCALED, _SETTLED = 4, 10  # anchors that show the plane all over the picture, and the puzzle's extent
_NEWS, _GREAT_NEWS = 1.2, 2  # times as many anchors: to learn from after a pass; to do so at once, and retry
_SWEEP_SPREAD = 0.017  # as in `Matches.evidence`, of the sweep's correlations
_SIZES = np.array([1, 0.86, 1.16], complex)
_ONE_WAY, _NEAR_WAYS = np.ones(1, complex), np.outer(_SIZES, spin(np.array([0, -10, 10]))).ravel()
# Kinds of search: at any scale; as the corners and lattice say; at other angles or sizes; far from anchors.
_SURVEY, _STRICT, _LOOSE, _FAR = "survey", "strict", "loose", "far"
_NEEDED = {_STRICT: 0, _LOOSE: 1, _FAR: _SETTLED}  # anchors


class Finder:
    def __init__(self, box: Pyramid) -> None:
        self.priors = Priors(box)
        self._anchors: dict[Sought, None] = {}  # a set, in order

    def seeking(self, sought: list[Sought], afresh: bool = False) -> Pausing[None]:
        """Give each its matches and their weights. `afresh` repeats the first search of the unsure."""
        sought = sorted(sought, key=lambda each: -each.detail)
        for each in sought if afresh else ():
            each.tried.pop(_STRICT, None)
        if not self._anchors:
            yield from self._surveying(sought)
        for kind in (_STRICT, _LOOSE, _FAR) * 2 if self.priors.anchors else ():
            known = self.priors.anchors
            waiting = [
                each for each in sought if not each.sure and _GREAT_NEWS * each.tried.get(kind, 0) <= known
            ]
            for cornered in (True, False):
                yield from self._searching(
                    [each for each in waiting if each.print.cornered == cornered], kind
                )
            self._learn(_NEWS)
            for each in sought:
                self._weigh(each)
                yield

    def _surveying(self, sought: list[Sought]) -> Pausing[None]:
        fresh = [each for each in sought if _SURVEY not in each.tried and each.detail > _BLANK]
        fresh.sort(key=lambda each: not each.print.cornered)
        for part in slices(min(len(fresh), _SURVEYED * _SURVEYS), _SURVEYED):
            found = yield from surveying(self.priors.box, [each.print for each in fresh[part]])
            for each, matches in zip(fresh[part], found, strict=True):
                each.matches = matches
                self._weigh(each)
            if self._anchors:
                break
        for each in fresh:
            each.tried[_SURVEY] = 0
        # In a picture that repeats itself, a print may be sure only once the scale is given.
        leads = {each: log_odds(each.weights).max() for each in fresh if len(each.weights)}
        if leads and max(leads.values()) > 0:
            self.priors.learn(list(self._anchors) or [max(leads, key=leads.__getitem__)])

    def _searching(self, waiting: list[Sought], kind: str) -> Pausing[None]:
        while waiting and (self.priors.anchors if self._anchors else 0) >= _NEEDED[kind]:
            count = min(_BATCH, _GREAT_NEWS * self.priors.anchors + 1)
            batch, waiting = waiting[:count], waiting[count:]
            near = self.priors.anchors >= _SETTLED and kind != _FAR
            strict = near and kind == _STRICT
            ground = yield from self.priors.ground(_CLOSE if strict else ROUGH, near, strict)
            yield from self._sweeping(batch, ground, self._variants(kind, batch[0].print.cornered))
            for each in batch:
                each.tried[kind] = self.priors.anchors
            self._learn(_GREAT_NEWS)

    def _variants(self, kind: str, cornered: bool) -> Complexes:
        if kind != _LOOSE:
            return _ONE_WAY
        if self.priors.anchors >= _SCALED:
            return _SIZES if cornered else ALL_ANGLES
        return _NEAR_WAYS if cornered else np.outer(_SIZES, ALL_ANGLES).ravel()

    def _sweeping(self, batch: list[Sought], ground: Ground, variants: Complexes) -> Pausing[None]:
        sweep, stencils, priors = ground.sweep, [], []
        for each in batch:
            yield
            stencils.append(Stencils.of(each.print, sweep.pixels, variants))
            priors.append(ground.priors + self.priors.tint.log_prior(each.colour, each.photo, ground.colours))
        cells = min(_MOST_CELLS, _MOST_TRIES // len(variants)) * len(batch)
        kept, most = np.arange(len(ground.positions)), cells * sweep.pixels**2
        if len(kept) > most:
            kept = np.sort(np.argpartition(-np.max(priors, axis=0) + ground.remoteness, most)[:most])
        positions = ground.positions[kept]
        scores = yield from sweep.correlating(stencils, positions)
        for each, fits, own, prior in zip(batch, scores, stencils, priors, strict=True):
            rough = sweep.peaks(positions, fits + _SWEEP_SPREAD * prior[kept], own, variants, _SHORTLIST)
            found = yield from matching(self.priors.box, each.print, rough, partial(self.priors.of, each))
            each.matches = each.matches.merged(found)
            self._weigh(each)

    def _weigh(self, sought: Sought) -> None:
        if len(sought.matches.scores) and sought not in self._anchors:
            sought.weights = self.priors.weights(sought)
            if sought.sure:
                self._anchors[sought] = None

    def _learn(self, growth: float) -> None:
        if self._anchors and len(self._anchors) >= growth * self.priors.anchors:
            self.priors.learn(list(self._anchors))
