"""Comparing sides: the edge index first, then a coarse pass, then a fine alignment of the few left."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Pose
from solver.photo.colour import CLASH_WEIGHTS, colour_clash
from solver.photo.grid.sides import PROBES, SAMPLES, Sides
from solver.photo.register.calibration import SeamGaps
from solver.photo.register.icp import Correspondences, icp
from solver.photo.rows import slices, stacked
from solver.square import following, piece_of
from solver.work import Pausing

NO_PAIRS: Ints = np.zeros((0, 2), np.intp)
_INDEX_TOLERANCE = 0.11  # by which the edge indices of mates may fail to cancel
_SIZE_COST = 0.3  # of a squared log ratio of sizes, beside the squared distance of shapes of unit size
_RIM_SAMPLES = np.arange(0, SAMPLES, 16)[:, None] + [2, 6, 9, 13]  # each row is summed for the coarse pass
_RIM_WEIGHTS = np.array([0.25, 0.5, 0.5], np.float32)  # luma counts less, as the light changes it
_COARSE_NOISE = 5e-4, 3000  # the squared distances of true mates, in shape and in rim colour
_TOLERANCE, _STEPS, _DAMPING = 0.028, 3, 1e-3  # of ICP, in piece widths; the corners give it a good start
# What tracing alone leaves of each clue, in piece widths. It is added, so that luck counts for little.
_CLEAN_NOISE = np.array([0.0007, 0.0005, 0.015, 0.02])
_KINK_NOISE = 0.04  # radians
_PARTIAL_NOISE = np.array([0.001, 0.0005, 0.01])
_BETTER_PART = len(PROBES) * 3 // 5  # probes; a bitten knob or a lost corner spoils fewer than the rest
_SEEKERS_AT_ONCE, PAIRS_AT_ONCE = 64, 400


class Comparisons(NamedTuple):
    """Pairs of sides that have been aligned, in the order of their keys. A clue is a logarithm."""

    pairs: Ints  # (pairs, 2) the lower side first
    shape_clues: Floats  # (pairs, 5) mean gap, its roughness, chords' difference, corners' gaps, kinks
    colour_clues: Floats  # (pairs, 11) from `colour_clash`
    partial_clues: Floats  # (pairs, 3) gap, roughness and corner in the better part of the seam
    twists: Floats  # (pairs,) the angle between their chords as aligned, 0 when exactly opposed
    reread: Floats  # (pairs,) log odds that a closer look at the print has added; see `rereading`

    @property
    def gaps(self) -> Floats:
        """The mean gap of each pair, in piece widths."""
        return np.exp(self.shape_clues[:, 0])


def indices_cancel(sides: Sides, own: Ints | int, others: Ints) -> Bools:
    """Whether the edge index lets these sides be mates."""
    return np.abs(sides.indices[own] + sides.indices[others]) <= _INDEX_TOLERANCE


def index_counts(sides: Sides) -> tuple[Ints, Ints]:
    """For each side, how many inner sides other pieces have, and how many of them the edge index leaves."""
    every, wanted = np.arange(len(sides.flat))[:, None], np.sort(-sides.indices[sides.inner])
    low, high = (np.searchsorted(wanted, sides.indices + way * _INDEX_TOLERANCE) for way in (-1, 1))
    own = following(every, np.arange(4))
    inner = ~sides.flat[own]
    return len(wanted) - inner.sum(axis=1), high - low - (inner & indices_cancel(sides, every, own)).sum(
        axis=1
    )


def shortlist(sides: Sides, seekers: Ints, offered: Ints, count: int) -> Pausing[Ints]:
    """(pairs, 2): each seeker with the `count` offered sides most like its mate, by shape and with colour."""
    ours, our_sizes = _normalised(sides.points[:, PROBES[::2]])
    theirs, their_sizes = _normalised(sides.points[:, SAMPLES - 1 - PROBES[::2]])
    yield
    rims = sum(sides.colours[:, samples, -1] for samples in _RIM_SAMPLES.T) * _RIM_WEIGHTS
    our_rims, their_rims = rims.reshape(len(rims), -1), rims[:, ::-1].reshape(len(rims), -1)
    power = (our_rims**2).sum(axis=1)
    seekers = seekers[np.argsort(sides.indices[seekers])]
    offered = offered[np.argsort(-sides.indices[offered])]
    wanted = -sides.indices[offered]
    found = [NO_PAIRS]
    for part in slices(len(seekers), _SEEKERS_AT_ONCE):
        yield
        rows = seekers[part]
        limits = sides.indices[rows[[0, -1]]] + (-_INDEX_TOLERANCE, _INDEX_TOLERANCE)
        columns = offered[slice(*np.searchsorted(wanted, limits))]
        unlike = _COARSE_NOISE[0] + 2 - 2 * np.abs(ours[rows] @ theirs[columns].conj().T)
        unlike += _SIZE_COST * (our_sizes[rows, None] - their_sizes[columns]) ** 2
        excluded = ~indices_cancel(sides, rows[:, None], columns)
        unlike[excluded | (piece_of(rows)[:, None] == piece_of(columns))] = np.inf
        clash = power[rows, None] + power[columns] - 2 * our_rims[rows] @ their_rims[columns].T
        for cost in (unlike, unlike * np.sqrt(clash + _COARSE_NOISE[1])) if len(columns) else ():
            best = np.argpartition(cost, min(count, len(columns)) - 1, axis=1)[:, :count]
            row, rank = np.nonzero(np.isfinite(np.take_along_axis(cost, best, axis=1)))
            found.append(np.column_stack([rows[row], columns[best[row, rank]]]))
    return np.concatenate(found)


def compare(sides: Sides, pairs: Ints) -> Pausing[Comparisons]:
    """Align and measure each of (pairs, 2) once."""
    pairs = np.sort(pairs[np.unique(pair_keys(pairs), return_index=True)[1]], axis=1)
    widths = len(_CLEAN_NOISE) + 1, len(CLASH_WEIGHTS), len(_PARTIAL_NOISE)
    parts = [Comparisons._make([NO_PAIRS, *(np.zeros((0, width)) for width in widths), *np.zeros((2, 0))])]
    for part in slices(len(pairs), PAIRS_AT_ONCE):
        yield
        parts.append(_measure(sides, pairs[part]))
    return stacked(parts)


def compare_turned_over(sides: Sides, pairs: Ints) -> Pausing[tuple[Comparisons, Ints]]:
    """As `compare`, with the first side of each pair mirrored. Also gives the rows that the index left."""
    rows = np.flatnonzero(np.abs(sides.indices[pairs].sum(axis=1)) <= _INDEX_TOLERANCE)
    used, count = pairs[rows].T.ravel(), len(rows)
    points, colours, arms = sides.points[used], sides.colours[used], sides.arms[used]
    arms[:count] = -arms[:count, ::-1].conj()
    points[:count], colours[:count] = -points[:count, ::-1].conj(), colours[:count, ::-1]
    copies = sides._replace(
        points=points, tangents=sides.tangents[used], colours=colours, lengths=sides.lengths[used], arms=arms
    )
    return (yield from compare(copies, np.arange(2 * count).reshape(2, count).T)), rows


def align(sides: Sides, pairs: Ints) -> tuple[Pose, Correspondences]:
    """The (pairs, 1) poses that lay the first sides on the second, and how their (pairs, probes) then lie."""
    probes, first = sides.points[pairs[:, :1], PROBES], pairs[:, 1:] * SAMPLES
    samples, tangents = sides.points.ravel(), sides.tangents.ravel()
    spacing = np.abs(samples[first + SAMPLES // 2] - samples[first + SAMPLES // 2 - 1])
    opposite = first + SAMPLES - 1 - PROBES
    start, rows = Pose.fit(probes, samples[opposite]), np.arange(len(pairs))[:, None]

    def slide(motion: Pose, at: Ints) -> Correspondences:
        """Samples are evenly spaced, so the way along the tangent says how far to step to the nearest."""
        rotation, shift = np.array((motion @ start).take(rows), np.complex64)
        moved, at = rotation * probes + shift, at.reshape(probes.shape)
        steps = np.rint(((moved - samples.take(at)) * tangents.take(at).conj()).real / spacing)
        at = ((at - first + steps.astype(np.intp)).clip(0, SAMPLES - 1) + first).ravel()
        normals = tangents.take(at) * np.complex64(-1j)
        gaps = ((moved.ravel() - samples.take(at)) * normals.conj()).real
        return Correspondences(at, moved.ravel(), normals, gaps, np.ones_like(gaps))

    counts, found = np.full(len(pairs), len(PROBES)), slide(Pose(1, 0), opposite)
    motion, found = icp(found, counts, slide, [_TOLERANCE] * _STEPS, _DAMPING)
    return (motion @ start).take(rows), Correspondences._make(
        np.asarray(row).reshape(probes.shape) for row in found
    )


def seam_gaps(sides: Sides, seams: Ints) -> SeamGaps:
    """How (seams, 2) pairs of sides lie when they are aligned, in level points."""
    pose, found = align(sides, seams)
    ours, theirs = sides.poses.take(seams[:, :1]), sides.poses.take(seams[:, 1:])
    places, normals = theirs.apply(found.places), theirs.rotation * found.normals
    return SeamGaps(piece_of(seams), theirs @ pose @ ours.inverse(), places, normals, found.gaps)


def pair_keys(pairs: Ints) -> Ints:
    """One number for each of (pairs, 2), whichever way round it is."""
    first, second = pairs.astype(np.int64).T
    keys: Ints = np.minimum(first, second) << 32 | np.maximum(first, second)
    return keys


def look_up(keys: Ints, wanted: Ints) -> Ints:
    """Where each wanted key stands among sorted keys, or -1."""
    at = np.searchsorted(keys, wanted)
    return np.where(np.append(keys, -1)[at] == wanted, at, -1)


def _normalised(points: Complexes) -> tuple[Complexes, Floats]:
    """Rows of points, centred and of unit size, and the logarithms of their sizes."""
    centred = points - points.mean(axis=1, keepdims=True)
    sizes = np.linalg.norm(centred, axis=1) + np.finfo(np.float32).eps
    return centred / sizes[:, None], np.log(sizes)


def _measure(sides: Sides, pairs: Ints) -> Comparisons:
    pose, found = align(sides, pairs)
    gaps, lengths = found.gaps, sides.lengths[pairs]
    ends = np.abs(pose.apply(lengths[:, :1] * [-0.5, 0.5]) - lengths[:, 1:] * [0.5, -0.5])
    shape = [np.abs(errors).mean(axis=1) for errors in (gaps, np.diff(gaps), np.diff(lengths))]
    partial = [np.sort(np.abs(errors))[:, :_BETTER_PART].mean(axis=1) for errors in (gaps, np.diff(gaps))]
    colours = sides.colours.reshape(-1, *sides.colours.shape[2:])
    clash = colour_clash(colours.take(pairs[:, :1] * SAMPLES + PROBES, 0), colours.take(found.nearest, 0))
    # The cuts that cross a seam at its ends run on smoothly from one piece to the other.
    kinks = np.angle(-pose.rotation * sides.arms[pairs[:, 0]] * sides.arms[pairs[:, 1], ::-1].conj())
    clean = np.log(np.column_stack([*shape, ends.sum(axis=1)]) + _CLEAN_NOISE)
    return Comparisons(
        pairs,
        np.column_stack([clean, np.log(np.abs(kinks) + _KINK_NOISE).sum(axis=1)]),
        sides.printed * clash,
        np.log(np.column_stack([*partial, ends.min(axis=1)]) + _PARTIAL_NOISE),
        np.angle(-pose.rotation[:, 0]),
        np.zeros(len(pairs)),
    )
