"""What the box picture says of each piece's cell, where it shows the built part too."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats
from solver.geometry import project
from solver.photo.box.matches import SURE
from solver.photo.gaps.parts import MIDDLE, Part
from solver.photo.gaps.spots import APART, NO_SPOTS, Spots
from solver.photo.gaps.views import Views, turns_of
from solver.photo.grid.match import look_up
from solver.photo.model import Place, log_odds_of
from solver.photo.ranking import logistic
from solver.photo.rows import stacked, taken

_SUREST = 13  # log odds; the part itself may be misplaced on the box
_MISLED = 0.02  # the least chance that a piece lies in none of the box's places for it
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
    for number, part in enumerate(parts):
        if part.built.on_box is not None:
            corners = project(part.lattice.to_cells @ np.linalg.inv(part.built.on_box), on_box)
            cells = np.rint(centres := corners.mean(axis=1) - MIDDLE)
            near = part.room(cells).min(axis=1) >= 0
            found.append(Spots(pieces[near], cells[near] + APART * number, turns_of(corners[near])))
            gains = np.append(gains, (log_odds - prior - np.abs((centres - cells) / _ASTRAY) ** 2 / 2)[near])
            elsewhere[:, number] = np.log((1 - np.bincount(pieces, logistic(log_odds), count)).clip(_MISLED))
    spots = stacked(found)
    order = np.argsort(spots.keys, kind="stable")
    return Boxed(taken(spots, order), gains[order].clip(0), elsewhere)
