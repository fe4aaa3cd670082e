"""The box picture, and all that has been learnt of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Box, Pose, as_points, project, spin
from solver.photo.box.align import COARSE, template_of, through
from solver.photo.box.context import TAKEN
from solver.photo.box.matches import SHORTLIST, SURE, Matches, against_chance, log_odds, matching
from solver.photo.box.plane import Lattice, fit_plane
from solver.photo.box.prints import Print, mask_of
from solver.photo.box.pyramid import Pyramid
from solver.photo.box.survey import ALL_ANGLES, ROUGH, surveying
from solver.photo.box.sweep import Sweep, stencils
from solver.photo.box.tint import Tint
from solver.photo.model import Built
from solver.photo.rows import slices
from solver.photo.segment.raster import blur, erode, nearest
from solver.work import Pausing

_SURVEYED, _SURVEYS = 3, 3  # prints at a time, and times before the box is taken for a wrong one
_BLANK = 0.8  # the detail of bare card
_BATCH = 12  # prints that are swept together
_CLOSE = 12  # pixels to a side
_SETTLED = 10  # anchors, from which the plane holds all over the picture
_MARGIN, _FURTHEST = 3, 60  # sides round the anchors: searched first, and at all
_FORESHORTENED = 2  # times larger or smaller than at the anchors, beyond which a lid is not looked for
_HOPELESS = -1.5  # the lattice's log prior, below which the first search does not look
_SWEEP_SPREAD = 0.022  # as in `Matches.evidence`, of the sweep's correlations
_COVER = 600  # pixels along the mask of built parts
_ONE_WAY = np.ones(1, complex)
_NEAR_WAYS = np.outer([1, 0.86, 1.16], spin(np.array([0, -10, 10]))).ravel()
_ANY_WAY = np.outer([1, 0.86, 1.16], ALL_ANGLES).ravel()


@dataclass(eq=False)
class Sought:
    """A print, and what the search for it has found."""

    print: Print
    photo: int
    colour: Floats
    detail: float
    matches: Matches | None = None
    weights: Floats = field(
        default_factory=lambda: np.zeros(0)
    )  # of the matches, as `against_chance` gives them
    tried: tuple[int, int] = (0, 0)  # how many anchors there were at the last close search, and wide one
    covers: int = 0
    surveyed: bool = False

    @classmethod
    def of(cls, own: Print, photo: int) -> "Sought":
        template = template_of(own, COARSE)
        return cls(own, photo, template.colour, template.detail)

    @property
    def sure(self) -> bool:
        return bool((log_odds(self.weights) > SURE).any())

    @property
    def best(self) -> int:
        return int(self.weights.argmax())


class Finder:
    """Searches the box for prints. Each that is sure makes the search for the next narrower and quicker."""

    def __init__(self, box: Pyramid) -> None:
        self.box = box
        self.to_plane: Floats = np.eye(3)
        self._anchors: dict[Sought, None] = {}
        self._covers = 0  # how often the built parts have changed
        self._learnt = 0  # from so many anchors
        self._lattice: Lattice | None = None
        self._tint = Tint.fit(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0, np.intp))
        self._known = Box(0, 0)  # round the anchors, on the plane
        self._covered: Bools = np.zeros((1, 1), bool)  # by built parts, over the whole picture
        self._sweeps: dict[tuple[bool, int], tuple[Sweep, Ints, Floats, Floats]] = {}

    def seeking(self, sought: list[Sought]) -> Pausing[None]:
        """Give each its matches and their weights."""
        sought = sorted(sought, key=lambda each: -each.detail)
        if not self._anchors:
            yield from self._surveying(sought)
        for each in sought:
            if each.covers != self._covers:
                each.covers, each.tried = self._covers, (0, each.tried[1])
        for wide in (False, True, False, True):
            # What was sought when far less was known is sought again.
            waiting = [each for each in sought if not each.sure and 2 * each.tried[wide] <= self._learnt]
            while waiting and self._learnt and (self._anchors or not wide):
                kind = waiting[0].print.cornered
                alike = [each for each in waiting if not wide or each.print.cornered == kind]
                batch = alike[: min(_BATCH, 2 * self._learnt + 1)]
                waiting = [each for each in waiting if each not in batch]
                yield from self._searching(batch, wide)
                if len(self._anchors) >= 2 * self._learnt:
                    self._learn(self._anchors)
            if len(self._anchors) > 1.2 * self._learnt:
                self._learn(self._anchors)
            for each in sought:
                yield
                self._weigh(each)

    def cover(self, parts: list[Built]) -> None:
        """Take note of the built parts that have been found, where no loose piece can go."""
        size, before = (
            as_points(np.array(self.box.size * _COVER / self.box.longest)).astype(int).tolist(),
            self._covered,
        )
        self._covered = np.zeros(size[::-1] if parts else (1, 1), bool)
        for part in parts:
            assert part.on_box is not None
            to_cover = Pose(_COVER / self.box.longest, 0).matrix() @ part.on_box
            self._covered |= erode(mask_of(part, to_cover, size), 1)
        if not np.array_equal(before, self._covered):
            self._sweeps.clear()
            self._covers += 1

    def _if_free(self, points: Complexes) -> Floats:
        """The log prior of box points, by whether a built part lies there."""
        return np.where(nearest(self._covered, points * (_COVER / self.box.longest)), float(TAKEN), 0)

    def _surveying(self, sought: list[Sought]) -> Pausing[None]:
        fresh = [each for each in sought if not each.surveyed and each.detail > _BLANK]
        fresh.sort(key=lambda each: not each.print.cornered)
        for part in slices(min(len(fresh), _SURVEYED * _SURVEYS), _SURVEYED):
            found = yield from surveying(self.box, [each.print for each in fresh[part]])
            for each, matches in zip(fresh[part], found, strict=True):
                each.matches = matches
                self._weigh(each)
            if self._anchors:
                break
        for each in fresh:
            each.surveyed = True
        if self._anchors:
            self._learn(self._anchors)

    def _learn(self, anchors: Iterable[Sought]) -> None:
        rows = [(each, each.matches, each.best) for each in anchors if each.matches]
        affines = np.array([matches.affines[best] for _, matches, best in rows])
        cornered = np.array([each.print.cornered for each, _, _ in rows])
        self.to_plane, self._learnt = fit_plane(affines, cornered), len(rows)
        level = through(self.to_plane, affines)
        corners = np.array([each.print.corners for each, _, _ in rows if each.print.cornered])
        self._lattice, self._known = Lattice.fit(level[cornered], corners), Box.around(level[:, 2])
        colours = np.array([(each.colour, matches.colours[best]) for each, matches, best in rows])
        self._tint = Tint.fit(colours[:, 0], colours[:, 1], np.array([each.photo for each, _, _ in rows]))
        self._sweeps.clear()

    def _log_priors(self, sought: Sought, matches: Matches) -> Floats:
        priors = self._tint.log_prior(sought.colour, sought.photo, matches.colours.T)
        priors += self._if_free(matches.affines[:, 2])
        if self._lattice:
            priors += self._lattice.log_prior(project(self.to_plane, matches.affines[:, 2]))
        return priors

    def _weigh(self, sought: Sought) -> None:
        if sought.matches and sought not in self._anchors:
            sought.weights = against_chance(
                sought.matches.evidence + self._log_priors(sought, sought.matches)
            )
            if sought.sure:
                self._anchors[sought] = None

    def _searching(self, batch: list[Sought], wide: bool) -> Pausing[None]:
        """A close search trusts the corners, the plane and the lattice. A wide one looks everywhere."""
        settled, variants = self._learnt >= _SETTLED, _ONE_WAY
        if wide and batch[0].print.cornered:
            variants = _NEAR_WAYS[::3] if settled else _NEAR_WAYS
        elif wide:
            variants = ALL_ANGLES if settled else _ANY_WAY
        key = settled and not wide, ROUGH if wide else _CLOSE
        if key not in self._sweeps:
            self._sweeps[key] = yield from self._sweeping(*key)
        (sweep, positions, colours, priors), own = self._sweeps[key], []
        for each in batch:
            yield
            own.append(stencils(each.print, sweep.pixels, variants))
        scores = yield from sweep.correlating(np.array(own), positions)
        for each, fits, its in zip(batch, scores, own, strict=True):
            fits += _SWEEP_SPREAD * (priors + self._tint.log_prior(each.colour, each.photo, colours))
            rough = sweep.peaks(positions, fits, its, variants, SHORTLIST)
            found = yield from matching(self.box, each.print, rough, partial(self._log_priors, each))
            each.matches = each.matches.merged(found) if each.matches else found
            each.tried = (each.tried[0], self._learnt) if wide else (self._learnt, each.tried[1])
            self._weigh(each)

    def _sweeping(self, narrow: bool, pixels: int) -> Pausing[tuple[Sweep, Ints, Floats, Floats]]:
        """A sweep, the positions to try, and at those the box's mean colours and the lattice's log prior."""
        to_box = np.linalg.inv(self.to_plane)
        bounds = self._known.grown(_MARGIN if narrow else _FURTHEST)
        x, y = np.arange(bounds.low.real, bounds.high.real), np.arange(bounds.low.imag, bounds.high.imag)
        cells = x + 1j * y[:, None]
        depths = to_box[2, 0] * x + to_box[2, 1] * y[:, None] + to_box[2, 2]
        seen = (depths > to_box[2, 2] / _FORESHORTENED) & (depths < to_box[2, 2] * _FORESHORTENED)
        low, high = Box.around(np.append(cells[seen][self.box.holds(project(to_box, cells[seen]))], 0), 1)
        sweep = yield from Sweep.of(self.box, to_box @ Pose(1, low).matrix(), high - low, pixels)
        down, across = (np.arange(count) / pixels for count in sweep.values.shape[1:])
        wanted, priors = [], []
        for rows in slices(len(down), pixels * 2):
            yield
            x, y = across + low.real, down[rows] + low.imag
            priors.append(self._lattice.log_priors(x, y) if self._lattice else np.zeros((len(y), len(x))))
            points = project(to_box, x + 1j * y[:, None])
            priors[-1] += self._if_free(points)
            wanted.append(self.box.holds(points) & (priors[-1] > (_HOPELESS if narrow else -np.inf)))
        positions = np.append(np.flatnonzero(np.vstack(wanted)), 0)
        colours = blur(sweep.values, pixels**2 // 6).reshape(3, -1)[:, positions]
        return sweep, positions, colours, np.vstack(priors).ravel()[positions].astype(np.float32)
