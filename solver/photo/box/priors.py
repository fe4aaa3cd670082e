"""Where a print may be expected, by what the anchors have taught and by what is already built."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Box, Pose, project
from solver.photo.box.align import through
from solver.photo.box.context import TAKEN
from solver.photo.box.matches import Matches, against_chance
from solver.photo.box.plane import Lattice, fit_plane
from solver.photo.box.prints import mask_of
from solver.photo.box.pyramid import Pyramid
from solver.photo.box.sought import Sought
from solver.photo.box.sweep import Sweep
from solver.photo.box.tint import Tint
from solver.photo.model import Built
from solver.photo.rows import slices
from solver.photo.segment.raster import erode, nearest
from solver.work import Pausing

_MARGIN, _FURTHEST = 3, 60  # sides round the anchors: what is near them, and what is searched at all
_SPAN = 18  # sides, about half a large puzzle
_FORESHORTENED = 2  # times larger or smaller than at the anchors, beyond which no lid reaches
_HOPELESS = -1.5  # a log prior, below which a first search does not look
_COVER = 600  # pixels along the mask of what is built
_USUAL_SCORE, _SHORTFALL = 1.0, 5  # of a true match, before any is known; log odds that a score of 0 loses
_MOST_HELP = 3  # log odds that priors may add to the print's own, as glare upsets them


class Ground(NamedTuple):
    """A sweep, and the positions in it that are worth trying."""

    sweep: Sweep
    positions: Ints
    colours: Floats  # (3, positions) the box's
    priors: Floats  # (positions,) logarithms, for any print
    remoteness: Floats  # (positions,) log odds against the puzzle reaching so far from the anchors


class Priors:
    def __init__(self, box: Pyramid) -> None:
        self.box, self.anchors = box, 0
        self.to_plane: Floats = np.eye(3)
        self.tint = Tint.fit(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0, np.intp))
        self._lattice: Lattice | None = None
        self._usual_score = _USUAL_SCORE
        self._known = Box(0, 0)  # round the anchors, on the plane
        self._covered: Bools = np.zeros((1, 1), bool)
        self._grounds: dict[tuple[int, bool, bool], Ground] = {}

    def learn(self, anchors: list[Sought]) -> None:
        best = Matches(
            *map(np.array, zip(*([row[each.best] for row in each.matches] for each in anchors), strict=True))
        )
        cornered = np.array([each.print.cornered for each in anchors])
        self.to_plane, self.anchors = fit_plane(best.affines, cornered), len(anchors)
        level, corners = (
            through(self.to_plane, best.affines),
            np.array([each.print.corners for each in anchors]),
        )
        self._lattice, self._known = Lattice.fit(level[cornered], corners[cornered]), Box.around(level[:, 2])
        colours, photos = (
            np.array([each.colour for each in anchors]),
            np.array([each.photo for each in anchors]),
        )
        self.tint, self._usual_score = Tint.fit(colours, best.colours, photos), float(np.median(best.scores))
        self._grounds.clear()

    def cover(self, parts: list[Built]) -> bool:
        """Take note of what is built, where no loose piece can go. Returns whether that is news."""
        scale, before = _COVER / self.box.longest, self._covered
        size = int(self.box.size.real * scale) + 1, int(self.box.size.imag * scale) + 1
        self._covered = np.zeros(size[::-1], bool)
        for part in parts:
            if part.on_box is not None:
                self._covered |= erode(mask_of(part, Pose(scale, 0).matrix() @ part.on_box, size), 1)
        if changed := bool((before != self._covered).any()):
            self._grounds.clear()
        return changed

    def of(self, sought: Sought, matches: Matches) -> Floats:
        """The log prior of each match."""
        centres = matches.affines[:, 2]
        priors = self.tint.log_prior(sought.colour, sought.photo, matches.colours.T) + self._if_free(centres)
        return priors + self._lattice.log_prior(project(self.to_plane, centres)) if self._lattice else priors

    def weights(self, sought: Sought) -> Floats:
        """`Sought.weights` for its matches."""
        evidence = sought.matches.evidence
        weights = against_chance(evidence + self.of(sought, sought.matches))
        weights -= max(0, weights.max() - against_chance(evidence).max() - _MOST_HELP)
        # A poor likeness may well be the best of a list that lacks the true place.
        return np.asarray(weights - _SHORTFALL * max(0, 1 - sought.matches.scores.max() / self._usual_score))

    def ground(self, pixels: int, near: bool, likely: bool) -> Pausing[Ground]:
        """The whole picture or what is `near` the anchors; all of that, or only the `likely` positions."""
        if (key := (pixels, near, likely)) not in self._grounds:
            to_box = np.linalg.inv(self.to_plane)
            low, high = self._in_picture(self._known.grown(_MARGIN if near else _FURTHEST), to_box)
            sweep = yield from Sweep.of(self.box, to_box @ Pose(1, low).matrix(), high - low, pixels)
            down, across = (np.arange(count) / pixels for count in sweep.shape)
            parts = [(np.zeros(1, np.intp), np.full(1, TAKEN, np.float32))]  # so that there is always one
            for rows in slices(len(down), 2 * pixels):
                yield
                x, y = across + low.real, down[rows] + low.imag
                points = project(to_box, x + 1j * y[:, None])
                priors = self._if_free(points) + (self._lattice.log_priors(x, y) if self._lattice else 0)
                kept = np.flatnonzero(self.box.holds(points) & (priors > (_HOPELESS if likely else -np.inf)))
                parts.append((kept + rows.start * len(x), priors.take(kept).astype(np.float32)))
            positions, priors = map(np.concatenate, zip(*parts, strict=True))
            row, column = np.divmod(positions, len(across))
            away = np.abs(low + across[column] + 1j * down[row] - self._known.centre).astype(np.float32)
            self._grounds[key] = Ground(
                sweep, positions, sweep.colours(positions), priors, (away / _SPAN) ** 2
            )
        return self._grounds[key]

    def _in_picture(self, bounds: Box, to_box: Floats) -> Box:
        """As much of a rectangle on the plane as the picture shows."""
        x, y = np.arange(bounds.low.real, bounds.high.real), np.arange(bounds.low.imag, bounds.high.imag)
        depths = (to_box[2, 0] * x + to_box[2, 1] * y[:, None]) / to_box[2, 2] + 1
        cells = (x + 1j * y[:, None])[(depths > 1 / _FORESHORTENED) & (depths < _FORESHORTENED)]
        return Box.around(np.append(cells[self.box.holds(project(to_box, cells))], 0), 1)

    def _if_free(self, points: Complexes) -> Floats:
        return np.where(nearest(self._covered, points * (_COVER / self.box.longest)), float(TAKEN), 0)
