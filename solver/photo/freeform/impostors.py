"""Pieces that nearly fit a place that is not theirs: strays, look-alikes, and pieces on their other face."""

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Pose
from solver.photo.freeform.contact import SEAM_NOISES, Pairs, find_contact, sums
from solver.photo.freeform.groups import PosedGroups
from solver.photo.freeform.outlines import STEP, Outlines
from solver.photo.freeform.score import Scorer
from solver.photo.register.icp import Correspondences, icp
from solver.photo.rows import slices, stacked
from solver.work import Pausing

_STRAY_SHARE = 0.45  # of the usual score for their length, which a stray's seams miss by more than chance
_TELLING_PRINT, _PRINT_SHARE = 3, 0.1  # log odds of print that carries on; the share that a stranger gets
_AXES, _ASYMMETRY = 4, 0.1  # that a piece is turned over about; piece widths by which that may change it
_CLOSE, _FACING, _POINTS = 0.06, 0.6, 32  # which of a neighbour's points make a piece's place, and how many
_CAPTURES, _DAMPING = (0.06, 0.04), 0.1  # of ICP
_GAP_WEIGHT, _GAP_NOISE = 4, 0.001  # log odds for a unit of a seam's log gap, and what is added to the gap
_FACE_DOWN = 1  # log odds by which a piece must fit better turned over to be in doubt
_BATCH = 100  # seams


def impostors(posed: PosedGroups, scores: Floats, lengths: Floats, chance: float) -> Pausing[Bools]:
    """The pieces whose joins can only be guesses, given the score and length of each seam."""
    scorer, count, seams = posed.scorer, len(posed.groups), posed.seams
    if not len(scores):
        return np.zeros(count, bool)
    ends, prints, gains = np.append(seams.pieces, seams.mates), [], []
    for part in slices(len(scores), _BATCH):
        yield
        prints.append(
            scorer.colour_odds(find_contact(scorer.outlines, seams.take(part)), part.stop - part.start)
        )
    axes, hosted = _axes(scorer.outlines), stacked([seams.swapped(), seams])
    for part in slices(len(ends), _BATCH):
        yield
        gains.append(_gains_turned_over(scorer, hosted.take(part), axes))
    odds, touching = map(np.concatenate, zip(*prints, strict=True))
    odds -= scorer.colour_par or 0
    printed = sums(ends, np.tile(odds * touching, 2), count) / sums(ends, np.tile(touching, 2), count).clip(
        STEP
    )
    usual = np.median(odds)
    clashing = (usual > _TELLING_PRINT) & (printed < _PRINT_SHARE * usual)
    surplus = scores - _STRAY_SHARE * lengths * scores.sum() / max(lengths.sum(), STEP)
    turned = np.max([sums(ends, gain, count) for gain in np.hstack(gains)], axis=0) > _FACE_DOWN
    strays = sums(ends, np.tile(surplus, 2), count) < -chance
    return np.asarray(strays | clashing | turned & (printed < _TELLING_PRINT))


def _axes(outlines: Outlines) -> Complexes:
    """(axes, pieces) rotations that lay each piece's mirror image nearly on itself; 0 where there is none."""
    axes = np.zeros((_AXES, len(outlines.counts)), complex)
    for piece, ring in enumerate(np.split(outlines.points, outlines.starts[1:])):
        products = np.fft.ifft(np.fft.fft(ring) ** 2)  # with the mirror image, from each starting point
        errors = 2 * (np.vdot(ring, ring).real - np.abs(products)) / len(ring)
        least = (errors < _ASYMMETRY**2) & (errors <= np.roll(errors, 1)) & (errors < np.roll(errors, -1))
        best = np.flatnonzero(least)[np.argsort(errors[least])[:_AXES]]
        axes[: len(best), piece] = products[best] / np.abs(products[best])
    return axes


def _gains_turned_over(scorer: Scorer, pairs: Pairs, axes: Complexes) -> Floats:
    """(axes, pairs) log odds that each mate fits its piece better turned over."""
    contact = find_contact(scorer.outlines, pairs)
    close = contact.take((np.abs(contact.gaps) < _CLOSE) & (contact.facing > _FACING))
    gains = np.zeros((_AXES, len(pairs.mates)))
    if len(close.rows):
        close = close.evenly(_POINTS)
        rows = close.rows[:, 0]
        mates, places = (
            pairs.mates[rows],
            pairs.poses.take(close.rows).apply(scorer.outlines.points[close.points]),
        )
        held = _log_gaps(scorer, mates, places)
        # Mirroring the place comes to the same as mirroring the piece, and needs no new map.
        for gain, turns in zip(gains, axes[:, mates], strict=True):
            gain[rows] = (
                _GAP_WEIGHT * (held - _log_gaps(scorer, mates, turns[:, None] * places.conj())) * (turns != 0)
            )
    return gains


def _log_gaps(scorer: Scorer, pieces: Ints, places: Complexes) -> Floats:
    """How closely each row of places can be laid on the outline of one of the pieces."""
    rows = np.arange(len(pieces)).repeat(_POINTS)

    def correspond(motions: Pose, _: Ints) -> Correspondences:
        moved = motions.take(rows).apply(places.ravel())
        nearest, gaps = scorer.outlines.locate(pieces[rows], moved)
        return Correspondences(nearest, moved, scorer.outlines.normals[nearest], gaps, np.ones(len(rows)))

    start, tolerances = correspond(Pose.identity(len(pieces)), rows), [*_CAPTURES, SEAM_NOISES * scorer.noise]
    _, found = icp(start, np.full(len(pieces), _POINTS), correspond, tolerances, _DAMPING)
    return np.asarray(np.log(np.abs(found.gaps).reshape(places.shape).mean(axis=1) + _GAP_NOISE))
