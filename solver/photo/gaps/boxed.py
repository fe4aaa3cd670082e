"""What the box picture says of each piece's cell, where it shows the built part too."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats
from solver.geometry import Pose, fit_homography, project
from solver.photo.box.matches import SURE
from solver.photo.gaps.parts import CORNERS, MIDDLE, Part
from solver.photo.gaps.spots import APART, NO_SPOTS, Spots
from solver.photo.gaps.views import Views, turns_of
from solver.photo.grid.match import look_up
from solver.photo.model import Place, log_odds_of
from solver.photo.ranking import logistic
from solver.photo.rows import stacked, taken
from solver.square import SPINS

_SUREST = 13  # log odds; the part itself may be misplaced on the box
_MISLED = 0.02  # the least chance that a piece lies in none of the box's places for it
_IN_STEP, _OUT_OF_STEP = 0.7, 2  # the share of sure places that must be near a middle; else their log odds
_REFITS, _FEWEST_PLACES = 8, 20  # rounds, each of which reaches further; and the places that they need
_ASTRAY = 0.15  # cells by which a place may miss the middle of its cell


class Boxed(NamedTuple):
    """Log odds that the box adds to a spot."""

    spots: Spots  # in the order of their keys
    gains: Floats  # (spots,)
    elsewhere: Floats  # (pieces, parts) for any other spot

    def of(self, spots: Spots) -> Floats:
        at = look_up(self.spots.keys, spots.keys)
        return np.where(at < 0, self.elsewhere[spots.pieces, spots.parts], np.append(self.gains, 0)[at])


def read_box(places: list[Place], views: Views, parts: list[Part], prior: float) -> Boxed:
    """The places that lie within or beside a part. `prior` are any spot's log odds before it is looked at."""
    pieces, count = np.array([place.piece for place in places], np.intp), len(views.corners)
    log_odds = (SURE + log_odds_of(np.array([place.certainty for place in places]))).clip(max=_SUREST)
    on_box = project(np.reshape([place.transform for place in places], (-1, 1, 3, 3)), views.corners[pieces])
    found, gains, elsewhere = [NO_SPOTS], np.zeros(0), np.zeros((count, len(parts)))
    grids = _grids(parts, on_box[log_odds > SURE].mean(axis=1))
    for number, (part, (to_cells, within)) in enumerate(zip(parts, grids, strict=True)):
        if to_cells is not None:
            corners = project(to_cells, on_box)
            cells = np.rint(centres := corners.mean(axis=1) - MIDDLE)
            near = np.isin(cells, part.gaps) if within else part.room(cells).min(axis=1) >= 0
            found.append(Spots(pieces[near], cells[near] + APART * number, turns_of(corners[near])))
            misses, sure = centres - cells, (near | within) & (log_odds > SURE)
            own = log_odds if _in_step(misses[sure]) else log_odds.clip(max=_OUT_OF_STEP)
            gains = np.append(gains, (own - prior - np.abs(misses / _ASTRAY) ** 2 / 2)[near])
            elsewhere[:, number] = np.log((1 - np.bincount(pieces, logistic(log_odds), count)).clip(_MISLED))
    spots = stacked(found)
    order = np.argsort(spots.keys, kind="stable")
    return Boxed(taken(spots, order), gains[order].clip(0), elsewhere)


def _in_step(misses: Complexes) -> bool:
    """Whether sure places keep to the middles of cells. If not, the grid drifts across the box."""
    return bool(np.sum(np.abs(misses) < 2 * _ASTRAY) >= _IN_STEP * len(misses))


def _refitted(part: Part, sure: Complexes) -> Floats | None:
    """From the box to a part's cells. Sure places on the box correct it where the part has no tiles."""
    if part.built.on_box is None:
        return None
    to_cells = part.lattice.to_cells @ np.linalg.inv(part.built.on_box)
    sure = sure[part.room(np.rint(project(to_cells, sure) - MIDDLE)).min(axis=1) >= 0]
    for _ in range(_REFITS):
        cells = np.rint(centres := project(to_cells, sure) - MIDDLE)
        near = np.abs(centres - cells) < 2 * _ASTRAY
        if near.sum() < max(_FEWEST_PLACES, len(sure) / 2):
            break
        tiles = np.array(list(part.tiles)) + MIDDLE  # these hold it where no piece lies
        anchors = project(np.linalg.inv(to_cells), tiles)
        to_cells = fit_homography(np.append(sure[near], anchors), np.append(cells[near] + MIDDLE, tiles))
    return to_cells


def _grids(parts: list[Part], sure: Complexes) -> list[tuple[Floats | None, bool]]:
    """For each part the matrix from the box to its cells, and whether it lies within the largest one's reach.

    If so, as a loose stretch of a frame does, it takes that one's matrix: its own holds only near its middle.
    """
    own = [_refitted(part, sure) for part in parts]
    largest = max(range(len(parts)), key=lambda number: len(parts[number].tiles) * (own[number] is not None))
    grids, shared = [(matrix, False) for matrix in own], own[largest]
    for number, (part, matrix) in enumerate(zip(parts, own, strict=True)):
        if number != largest and matrix is not None and shared is not None:
            tiles = np.array(list(part.tiles)) + MIDDLE
            there = project(shared @ np.linalg.inv(matrix), tiles[:, None] - MIDDLE + CORNERS)
            spin, cells = SPINS[np.bincount(turns_of(there)).argmax()], np.rint(there.mean(axis=1) - MIDDLE)
            if np.mean(parts[largest].room(cells).min(axis=1) >= 0) > 1 / 2:
                shifts, counts = np.unique(cells + MIDDLE - spin * tiles, return_counts=True)
                grids[number] = Pose(spin, shifts[counts.argmax()]).inverse().matrix() @ shared, True
    return grids
