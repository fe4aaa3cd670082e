"""How well sides fit: those of loose pieces on the open sides of built parts, and on each other.

The loose pieces come first, and then each tile that has an open side, so sides are numbered as in the grid
solver, whose measures these are. A seam's *support* is the log odds by which it fits better than any two do.
"""

from dataclasses import replace

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import Pose, areas, as_points, project
from solver.photo.gaps.parts import Part, ordered
from solver.photo.grid.corners import find_corners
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
from solver.photo.grid.sides import Sides, describe, trace_sides
from solver.photo.model import Assembly, Piece
from solver.photo.register.calibration import Calibration
from solver.photo.rows import slices, stacked
from solver.square import DIRECTIONS, SPINS, Layout, side_of
from solver.work import Pausing

MISFIT = -4.5  # the support of sides that cannot mate; a corner may have been misjudged
_SHORTLISTED, _SHORTLIST = 3000, (6, 30)  # candidates for all the seekers together, and for each
_CORNER_NOISE = np.log(
    [0.04, 0.06, 0.05]
)  # added to the clues from corners, which along a border are guessed
_FEWEST_LESSONS = 10  # seams; to learn from fewer would make whatever fits best look true
_MOST_LESSONS = 400  # more add only time


class Seams:
    """The sides, and all that has been measured of them since they were last calibrated."""

    layout: Layout  # of the loose pieces' certain groups
    tiles: list[tuple[int, complex]]  # the part and the cell of each piece after the loose ones
    levels: Floats  # (loose pieces + parts, 3, 3) from photo points to piece widths
    sides: Sides
    listed: Ints  # (pairs, 2) that are worth a look

    def tracing(self, pieces: list[Piece], assembly: Assembly, parts: list[Part]) -> Pausing[None]:
        """Trace the sides, and bring those of all the photos to one scale."""
        self.count, traced = len(pieces), []
        for piece in pieces:
            traced.append(trace_sides(piece, find_corners(piece.outline).places))
            yield
        self.corners = corners = np.array([own.points[:, 0] for own in traced])
        placed = project(assembly.transforms[:, None], corners)
        self.layout = _layout(assembly, placed)
        self.width = float(np.median(np.abs(areas(placed)))) ** 0.5
        # The assembly has undone the photos' slants. Each piece goes back to where it lay in its own.
        levels = [*(Pose.fit(placed, corners).matrix() @ assembly.transforms)]
        oblong = float(np.median(np.abs(np.log(np.abs(np.diff(placed[:, :3])) + 1) @ (1, -1))))
        self.tiles, views, opened = [], list(pieces), []
        for number, part in enumerate(parts):
            cells = ordered({tile for tile, _ in part.sides})
            levels.append(_levelled(part, self.width, oblong))
            for cell, own in zip(cells, (yield from part.corners(cells)), strict=True):
                outline, places = part.cutting(cell, own)
                opened += [side_of(len(views), way) for way in DIRECTIONS if (cell, way) in part.sides]
                views.append(replace(part.lifted(outline), photo=-1 - number))
                traced.append(trace_sides(views[-1], places))
                self.tiles.append((number, cell))
                yield
        self.open = np.array(opened)
        self._owners = np.array([*range(self.count), *(self.count + number for number, _ in self.tiles)])
        self._levels = np.array(levels)[self._owners]
        tracing = stacked(traced)
        points = project(self._levels[:, None, None], tracing.points.reshape(len(views), len(DIRECTIONS), -1))
        self._tracing = tracing._replace(points=points.reshape(tracing.points.shape))
        views = [
            replace(view, outline=as_points(own[:, ::8].ravel()))
            for view, own in zip(views, points, strict=True)
        ]
        self._calibration = Calibration.guess(views, areas(points[..., 0]))
        self.joined = self.layout.contacts()[0]
        self._odds: list[Odds | None] = [None, None]

    def matching(self, clear: Ints) -> Pausing[None]:
        """Start afresh, having learnt from the (seams, 2) that are clear."""
        lessons = [clear[:_MOST_LESSONS], self.joined[:: len(self.joined) // _MOST_LESSONS + 1]]
        if len(clear):
            both = np.vstack(lessons)
            batches = (seam_gaps(self.sides, both[part]) for part in slices(len(both), PAIRS_AT_ONCE // 2))
            self._calibration = yield from self._calibration.refined(batches)
        self.sides = sides = yield from describe(self._tracing, self._calibration)
        self.levels = (self._calibration.matrices @ self._levels)[
            np.unique(self._owners, return_index=True)[1]
        ]
        inner = sides.inner[sides.inner < side_of(self.count, 0)]
        free = np.setdiff1d(inner, self.joined)
        self._choices = max(len(free), len(self.open), 2), max(len(free), 2)
        self._keys, self._supports, listed = np.zeros(0, np.int64), np.zeros(0), []
        for kind, searches in enumerate([[(self.open, free), (free, self.open)], [(free, free)]]):
            found = [NO_PAIRS]
            for seekers, offered in searches:
                length = int(np.clip(_SHORTLISTED // max(len(seekers), 1), *_SHORTLIST))
                found.append((yield from shortlist(sides, seekers, offered, length)))
            compared = yield from self._compare(np.vstack([*found, lessons[kind]]))
            odds = self._odds[kind] or first_odds(compared)
            if len(lessons[kind]) >= _FEWEST_LESSONS:
                mated = np.isin(pair_keys(compared.pairs), pair_keys(lessons[kind]))
                self._odds[kind] = odds = yield from learn_odds(compared, mated, odds)
            listed.append((compared, odds))
        self._in_use = [odds for _, odds in listed]
        self.listed = np.vstack([compared.pairs for compared, _ in listed])
        for compared, _ in listed:
            self._remember(compared)

    def supports(self, pairs: Ints) -> Pausing[Floats]:
        """The support of each of (pairs, 2)."""
        keys = pair_keys(pairs)
        possible = indices_cancel(self.sides, pairs[:, 0], pairs[:, 1]) & ~self.sides.flat[pairs].any(axis=1)
        self._remember((yield from self._compare(pairs[possible & (look_up(self._keys, keys) < 0)])))
        return np.asarray(np.append(self._supports, MISFIT)[look_up(self._keys, keys)])

    def _compare(self, pairs: Ints) -> Pausing[Comparisons]:
        compared = yield from compare(self.sides, pairs)
        clues, opened = compared.shape_clues[:, -len(_CORNER_NOISE) :], self._kinds(compared) == 0
        clues[opened] = np.logaddexp(clues[opened], _CORNER_NOISE)
        return compared

    def _kinds(self, compared: Comparisons) -> Ints:
        """0 for a pair with an open side, and 1 for two loose pieces."""
        return (compared.pairs[:, 1] < side_of(self.count, 0)).astype(np.intp)

    def _remember(self, compared: Comparisons) -> None:
        supports = [
            np.logaddexp(odds.of(compared) + np.log(choices), np.log(odds.hopeless))
            for odds, choices in zip(self._in_use, self._choices, strict=True)
        ]
        self._keys, first = np.unique(np.append(self._keys, pair_keys(compared.pairs)), return_index=True)
        self._supports = np.append(self._supports, np.choose(self._kinds(compared), supports))[first]


def _layout(assembly: Assembly, corners: Complexes) -> Layout:
    """The groups on their grids, given each piece's corners in its group's frame; with no grid, all loose."""
    count = len(corners)
    if assembly.cells is None:
        return Layout(np.zeros((count, 2), np.intp), np.zeros(count, np.intp), np.arange(count))
    return Layout(assembly.cells, turns_of(corners), assembly.groups)


def turns_of(corners: Complexes) -> Ints:
    """The turns that pieces have been given, from where their (pieces, 4) corners lie."""
    headings = (np.roll(corners, -1, axis=1) - corners) @ np.conj(SPINS)
    return np.rint(np.angle(headings) / (np.pi / 2)).astype(np.intp) & 3


def _levelled(part: Part, width: float, oblong: float) -> Floats:
    """From a part's photo to cells of this width, whose proportions are those of the pieces: a log ratio."""
    pitch = part.lattice.pitch
    stretch = np.exp(np.log(pitch.real / pitch.imag) / 2)
    return np.asarray(np.diag([width * stretch, width / stretch, 1]) @ part.lattice.to_cells)
