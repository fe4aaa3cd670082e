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
from solver.photo.grid.match import look_up, pair_keys
from solver.photo.model import GUESSES, Place, certainties
from solver.square import direction_of, piece_of, side_of
from solver.work import Pausing

_ROUNDS = 4  # in each of which the groups that have become sure speak for their neighbours
_SQUARE = 0.25  # sides by which a true corner may miss that of a square cell
_BATCH = 100  # groups between pauses


class Hunches(NamedTuple):
    """Pairs of sides that the shapes favour."""

    keys: Ints = np.zeros(0, np.int64)  # sorted, from `pair_keys`
    weights: Floats = np.zeros(0)  # logarithms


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
        order, counts = np.argsort(-self.odds, kind="stable"), np.zeros(len(prints), np.intp)
        on_box, places = through(np.linalg.inv(to_plane), self.affines), []
        for row, piece in zip(order.tolist(), self.pieces[order].tolist(), strict=True):
            counts[piece] += 1
            if counts[piece] <= GUESSES:
                to_own, affine, odds = prints[piece].to_own, on_box[row], self.odds[row : row + 1]
                turn = float(np.angle(turns_of(affine) * to_own.rotation, deg=True) % 360)
                at, (certainty,) = (
                    (affine[2].real, affine[2].imag),
                    certainties(odds - SURE, bool(odds[0] > SURE)),
                )
                places.append(
                    Place(
                        piece,
                        matrix_of(affine) @ to_own.matrix(),
                        (float(at[0]), float(at[1])),
                        turn,
                        certainty,
                    )
                )
            if row % _BATCH == 0:
                yield
        return places


def judging(
    prints: list[Print], groups: list[Ints], options: list[Options], hunches: Hunches
) -> Pausing[Verdict]:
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
        sides = side_of(pieces[piece_of(pairs)], direction_of(pairs))
        if done < _ROUNDS:
            yield
            favour = np.append(hunches.weights, 0)[look_up(hunches.keys, pair_keys(sides))]
            priors = log_priors(spots, sure, pairs) + np.bincount(piece_of(pairs[:, 0]), favour, len(pieces))
            weights = alone + np.bincount(choices, priors, len(alone))
    # Wrong corners would set a piece askew in its group, though it be in the right place.
    askew = np.abs(as_points(corners - affines[:, 2:])) - 1 / 2
    square = sure & (np.abs(askew).max(axis=(1, 2)) < _SQUARE)
    joins = sides[square[piece_of(pairs)].all(axis=1) & (sides[:, 0] < sides[:, 1])]
    return Verdict(pieces, affines, odds[choices], joins)
