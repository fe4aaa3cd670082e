"""Comparing sides: the edge index first, then a coarse likeness, then a close alignment of the few left."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.photo.colour import CLASH_WEIGHTS, colour_clash
from solver.photo.poses import Alignment, align, regress, rigid_motions
from solver.photo.rows import slices, stacked, taken
from solver.photo.sides import PROBES, SAMPLES, Sides
from solver.work import Progress, Work

LABEL = "Matching sides"
# How the columns of `Matches.clues` bear on the log odds, until the puzzle itself has taught us better.
USUAL_WEIGHTS = np.concatenate([[-1.5, -2.5, -1.0, -0.7, -1.0], CLASH_WEIGHTS])
SHAPE_CLUES = 5
_INDEX_TOLERANCE = 0.11
_TOLERANCE = 0.02


class Matches(NamedTuple):
    """Pairs of sides that have been aligned, in the order of their keys."""

    pairs: Ints  # (pairs, 2) the lower side first
    clues: Floats  # (pairs, clues) logarithms of the ways in which the two differ
    partial_clues: Floats  # (pairs, 3) for the better part of the seam, in case the rest is badly traced
    twists: Floats  # (pairs,) the angle between their chords as aligned, 0 when exactly opposed


NO_MATCHES = Matches(
    np.zeros((0, 2), np.intp), np.zeros((0, len(USUAL_WEIGHTS))), np.zeros((0, 3)), np.zeros(0)
)


def shortlist(sides: Sides, seekers: Ints, offered: Ints, count: int) -> Work[Ints]:
    """(pairs, 2): each seeker with the `count` offered sides most like its mate, by shape and with colour."""
    shapes = sides.curves.points[:, PROBES[::2]], sides.curves.points[:, SAMPLES - 1 - PROBES[::2]]
    (ours, our_sizes), (theirs, their_sizes) = map(_normalised, shapes)
    yield Progress(0, LABEL)
    rims = sum(sides.colours[:, start::16, 1] for start in (2, 6, 9, 13)) * np.array(
        [0.25, 0.5, 0.5], np.float32
    )
    our_rims, their_rims = rims.reshape(len(sides), -1), rims[:, ::-1].reshape(len(sides), -1)
    power = (our_rims**2).sum(axis=1)
    seekers = seekers[np.argsort(sides.indices[seekers])]
    offered = offered[np.argsort(-sides.indices[offered])]
    wanted = -sides.indices[offered]
    found = [NO_MATCHES.pairs]
    for part in slices(len(seekers), 64):
        rows = seekers[part]
        limits = sides.indices[rows[[0, -1]]] + (-_INDEX_TOLERANCE, _INDEX_TOLERANCE)
        columns = offered[slice(*np.searchsorted(wanted, limits))]
        unlike = 2.0005 - 2 * np.abs(ours[rows] @ theirs[columns].conj().T)
        unlike += 0.3 * (our_sizes[rows, None] - their_sizes[columns]) ** 2
        excluded = np.abs(sides.indices[rows, None] + sides.indices[columns]) > _INDEX_TOLERANCE
        unlike[excluded | (rows[:, None] // 4 == columns // 4)] = np.inf
        clash = power[rows, None] + power[columns] - 2 * our_rims[rows] @ their_rims[columns].T
        for cost in (unlike, unlike * np.sqrt(np.abs(clash) + 3000)):
            if len(columns):
                best = np.argpartition(cost, min(count, len(columns)) - 1, axis=1)[:, :count]
                row, rank = np.nonzero(np.isfinite(np.take_along_axis(cost, best, axis=1)))
                found.append(np.column_stack([rows[row], columns[best[row, rank]]]))
        yield Progress(part.stop / len(seekers), LABEL)
    return np.concatenate(found)


def compare(sides: Sides, pairs: Ints, known: Matches = NO_MATCHES) -> Work[Matches]:
    """What is known, with those of (pairs, 2) that it lacks aligned and added."""
    keys = np.setdiff1d(pair_keys(pairs), pair_keys(known.pairs))
    fresh = np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.intp)
    parts = [known]
    for part in slices(len(fresh), 400):
        parts.append(_measure(sides, fresh[part]))
        yield Progress(part.stop / len(fresh), LABEL)
    merged = stacked(parts)
    return taken(merged, np.argsort(pair_keys(merged.pairs), kind="stable"))


def lay_together(sides: Sides, pairs: Ints) -> Alignment:
    """The probes of the first side of each of (pairs, 2), laid on the second side."""
    probes = sides.curves.points[pairs[:, :1], PROBES]
    return align(probes, sides.curves, pairs[:, 1], SAMPLES - 1 - PROBES, _TOLERANCE, rounds=3)


def pair_keys(pairs: Ints) -> Ints:
    """One number for each of (pairs, 2), whichever way round it is."""
    first, second = pairs.astype(np.int64).T
    keys: Ints = np.minimum(first, second) << 32 | np.maximum(first, second)
    return keys


def look_up(keys: Ints, pairs: Ints) -> Ints:
    """Where each of (pairs, 2) stands among sorted keys, or -1."""
    wanted = pair_keys(pairs)
    at = np.searchsorted(keys, wanted)
    return np.where(np.append(keys, -1)[at] == wanted, at, -1)


def _normalised(points: Complexes) -> tuple[Complexes, Floats]:
    """Rows of points, centred and of unit size, and the logarithms of their sizes."""
    centred = points - points.mean(axis=1, keepdims=True)
    sizes = np.linalg.norm(centred, axis=1) + 1e-6
    return centred / sizes[:, None], np.log(sizes)


def _measure(sides: Sides, pairs: Ints) -> Matches:
    first, second = pairs.T
    fit = lay_together(sides, pairs)
    # A piece's own margin and stretch differ a little from its photo's; what they cannot explain is shape.
    outward, mirrored = fit.moved * fit.normals.conj(), fit.moved * fit.normals
    slack = np.stack([np.ones_like(fit.gaps), outward.real, mirrored.real, mirrored.imag], axis=1)
    terms = np.concatenate([rigid_motions(fit.moved, fit.normals), slack], axis=1)
    factors = regress(terms, fit.gaps, 1 / (1 + (fit.gaps / _TOLERANCE) ** 2))
    rest = fit.gaps - (factors[:, None] @ terms)[:, 0]
    reach, mate_reach = fit.turn * sides.lengths[first] / 2, sides.lengths[second] / 2
    ends = np.abs(fit.shift - reach - mate_reach), np.abs(fit.shift + reach + mate_reach)
    shape = [
        np.abs(fit.gaps).mean(axis=1) + 0.001,
        np.abs(rest).mean(axis=1) + 0.0005,
        np.abs(np.diff(rest, axis=1)).mean(axis=1) + 0.0005,
        np.abs(sides.lengths[first] - sides.lengths[second]) + 0.015,
        ends[0] + ends[1] + 0.02,
    ]
    partial = [
        _better_half(fit.gaps) + 0.001,
        _better_half(np.diff(fit.gaps, axis=1)) + 0.0005,
        np.minimum(*ends) + 0.01,
    ]
    colours = sides.colours.reshape(-1, *sides.colours.shape[2:])
    ours = colours.take(first[:, None] * SAMPLES + PROBES, axis=0)
    theirs = colours.take(second[:, None] * SAMPLES + fit.nearest, axis=0)
    clues = np.column_stack([np.log(np.column_stack(shape)), colour_clash(ours, theirs)])
    return Matches(pairs, clues, np.log(np.column_stack(partial)), np.angle(-fit.turn))


def _better_half(errors: Floats) -> Floats:
    means: Floats = np.sort(np.abs(errors), axis=1)[:, : errors.shape[1] * 3 // 5].mean(axis=1)
    return means
