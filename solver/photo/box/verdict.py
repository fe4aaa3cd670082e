"""Weighing every group's places against each other, and against what its neighbours there would be."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import as_points
from solver.photo.box.align import matrix_of, moved, through, turns_of
from solver.photo.box.context import Spots, log_priors, meeting
from solver.photo.box.groups import Options
from solver.photo.box.matches import SURE, log_odds
from solver.photo.box.prints import Print
from solver.photo.model import GUESSES, Place, certainties
from solver.square import direction_of, piece_of, side_of
from solver.work import Pausing

_ROUNDS = 4  # in each of which the groups that have become sure speak for their neighbours
_SQUARE = 0.25  # sides by which a true corner may miss that of a square cell
_BATCH = 100  # groups between pauses


class Verdict(NamedTuple):
    """A row for each place of each piece."""

    pieces: Ints
    affines: Complexes  # (rows, 3) to the plane
    odds: Floats  # logarithms
    joins: Ints  # (joins, 2) sides of different groups that meet where both are sure

    @property
    def sure(self) -> Bools:
        return self.odds > SURE

    def places(self, prints: list[Print], to_plane: Floats) -> Pausing[list[Place]]:
        """The best few for each piece, the likeliest first."""
        on_box, places = through(np.linalg.inv(to_plane), self.affines), []
        offered: list[set[complex]] = [set() for _ in prints]
        for count, row in enumerate(np.argsort(-self.odds, kind="stable").tolist()):
            piece, affine, odds = int(self.pieces[row]), on_box[row], self.odds[row : row + 1]
            to_own, centre = prints[piece].to_own, complex(affine[2])
            if len(offered[piece]) < GUESSES and centre not in offered[piece]:
                offered[piece].add(centre)
                turn = float(np.angle(turns_of(affine) * to_own.rotation, deg=True) % 360)
                (certainty,) = certainties(odds - SURE, bool(odds[0] > SURE))
                transform = matrix_of(affine) @ to_own.matrix()
                places.append(Place(piece, transform, (centre.real, centre.imag), turn, certainty))
            if count % _BATCH == 0:
                yield
        return places


def judging(prints: list[Print], groups: list[Ints], options: list[Options]) -> Pausing[Verdict]:
    """Each of the groups lists its pieces."""
    counts = np.array([len(each.weights) for each in options], np.intp)
    starts, owners = np.cumsum(counts) - counts, np.repeat(np.arange(len(groups)), counts)
    choices = np.repeat(np.arange(len(owners)), np.array([len(own) for own in groups], np.intp)[owners])
    pieces = np.concatenate([np.tile(own, count) for own, count in zip(groups, counts, strict=True)])
    affines = np.concatenate([each.affines.reshape(-1, 3) for each in options])
    corners = moved(affines, np.array([own.corners for own in prints])[pieces])
    middles, indices = (corners + np.roll(corners, -1, axis=1)) / 2, np.array([own.indices for own in prints])
    spots = Spots(owners[choices], affines[:, 2], middles, indices[pieces])
    alone = np.concatenate([each.weights for each in options])
    weights, odds = alone, np.zeros(len(alone))
    for done in range(_ROUNDS + 1):
        for number, (start, count) in enumerate(zip(starts.tolist(), counts.tolist(), strict=True)):
            odds[start : start + count] = log_odds(weights[start : start + count])
            if number % _BATCH == 0:
                yield
        sure = odds[choices] > SURE
        pairs = meeting(spots, sure)
        if done < _ROUNDS:
            yield
            weights = alone + np.bincount(choices, log_priors(spots, sure, pairs), len(alone))
    sides = side_of(pieces[piece_of(pairs)], direction_of(pairs))
    # Wrong corners would set a piece askew in its group, though it be in the right place.
    askew = np.abs(as_points(corners - affines[:, 2:])) - 1 / 2
    square = sure & (np.abs(askew).max(axis=(1, 2)) < _SQUARE)
    joins = sides[square[piece_of(pairs)].all(axis=1) & (sides[:, 0] < sides[:, 1])]
    return Verdict(pieces, affines, odds[choices], joins)
