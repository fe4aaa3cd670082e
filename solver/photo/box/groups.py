"""Places for a rigid group of prints, from those of its members. One that is plain goes with the others."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import Pose, unit
from solver.photo.box.align import through, turns_of
from solver.photo.box.prints import SQUARE
from solver.photo.box.sought import Sought
from solver.photo.model import GUESSES
from solver.photo.ranking import ranks_within

_FAINT = -1.0  # the log weight of a match that says nothing for a place
_UNLIKELY = 12  # log weight below the best, at which a place is dropped
_MOST_PLACES, _MOST_SEEDS = 8, 16
_SLACK, _DRIFT = 0.35, 0.07  # sides by which a member may miss, and more for each side from the nearest known
_SAME_TURN = 0.4  # radians
_ROUNDS = 3  # of gathering the members that agree


class Options(NamedTuple):
    """A group's places on the plane."""

    affines: Complexes  # (places, members, 3)
    weights: Floats  # (places,) logarithms, against its true place being none of them


def frames_of(members: list[Sought]) -> Complexes:
    """The affines, (members, 3), from each print to its photo."""
    poses = [each.print.to_own.inverse() for each in members]
    return np.array([(turn, turn * 1j, centre) for turn, centre in poses]).reshape(-1, 3)


def options_of(members: list[Sought], frames: Complexes, to_plane: Floats) -> Options:
    """`frames`, (members, 3), are the affines from each print to the group's frame."""
    found = [
        (number, each.matches.affines, each.weights)
        for number, each in enumerate(members)
        if len(each.weights)
    ]
    if not found:
        return Options(np.zeros((0, len(members), 3), complex), np.zeros(0))
    owners = np.concatenate([np.full(len(weights), number) for number, _, weights in found])
    affines = through(to_plane, np.concatenate([affines for _, affines, _ in found]))
    weights = np.concatenate([weights for _, _, weights in found])
    if len(members) == 1:
        return _best(Options(affines[:, None], weights))
    order = np.argsort(-weights)[: max(_MOST_PLACES, int((weights > _FAINT).sum()))]
    owners, affines, gains = owners[order], affines[order], (weights[order] - _FAINT).clip(0)
    places: list[Complexes] = []
    totals, unused = [], np.ones(len(order), bool)
    while unused.any() and len(places) < _MOST_SEEDS:
        agreeing = np.array([seed := unused.argmax()])
        for _ in range(_ROUNDS):
            expected = _carried(frames, owners[agreeing], affines[agreeing])[owners]
            reach = np.abs(expected[:, 2:] - affines[agreeing, 2]).min(axis=1)
            close = np.abs(expected[:, 2] - affines[:, 2]) < _SLACK + _DRIFT * reach
            close &= np.abs(np.angle(turns_of(expected) / turns_of(affines))) < _SAME_TURN
            close[seed] = True
            agreeing = np.flatnonzero(close)[ranks_within(owners[close], gains[close]) == 0]
        if unused[agreeing].all():
            places.append(_carried(frames, owners[agreeing], affines[agreeing]))
            # The more members there are, the more of them chance will favour.
            totals.append(gains[agreeing].sum() + _FAINT - np.log(len(found)) * len(agreeing) ** 0.5)
        unused[close] = False
    options = _best(Options(np.array(places), np.array(totals)))
    for number, each in enumerate(members):
        if each.sure:  # then it knows best, should its group be wrongly joined
            options.affines[:, number] = through(to_plane, each.matches.affines[each.best])
    return options


def _carried(frames: Complexes, known: Ints, affines: Complexes) -> Complexes:
    """Every member's affine, given some: one motion, and what it misses by at the nearest of those."""
    ours, theirs = (each[:, 2:] + turns_of(each)[:, None] * SQUARE for each in (frames[known], affines))
    turn = unit(Pose.fit(ours.ravel(), theirs.ravel()).rotation) / np.abs(turns_of(frames)).mean()
    carried: Complexes = frames * turn
    pulls = (np.abs(carried[:, 2:] - carried[known, 2]) ** 2 + _SLACK**2) ** -2
    carried[:, 2] += pulls @ (affines[:, 2] - carried[known, 2]) / pulls.sum(axis=1)
    carried[known] = affines
    return carried


def _best(options: Options) -> Options:
    order = np.argsort(-options.weights)[:_MOST_PLACES]
    # Even the surest has runners-up to offer, but only where they cost little.
    kept = options.weights[order] > options.weights[order[0]] - _UNLIKELY
    kept[: GUESSES if options.affines.shape[1] == 1 else 1] = True
    return Options(options.affines[order[kept]], options.weights[order[kept]])
