"""Groups of posed pieces: trying two groups together, joining them, and refitting all poses at once."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.photo.freeform.contact import (
    NEAR,
    STRIDE,
    Bodies,
    Contact,
    Pairs,
    depths,
    ease,
    feel,
    press,
    stack,
    sums,
)
from solver.photo.freeform.evidence import Judge
from solver.photo.freeform.shapes import STEP
from solver.photo.poses import Links, fit_poses
from solver.work import Progress, Work

SHORTEST_SEAM = 3  # touching points; pieces that share fewer only meet at a corner
DOUBT = 1  # held against a seam each time that it is taken back
BATCH = 150
CLASH = 0.25  # an overlap so deep that pressing is not worth trying


class Trial(NamedTuple):
    """Joins of one group to another, pressed home."""

    scores: Floats  # (joins,)
    doubts: Floats  # (joins,)
    pairs: Pairs  # the pieces that come near each other
    joins: Ints  # (pairs,)
    contact: Contact


class Layout:
    """Every piece's group and its pose in that group's frame."""

    def __init__(self, judge: Judge) -> None:
        count = len(judge.shapes.counts)
        self.judge = judge
        self._seam_width = 0.03 + 3 * judge.noise
        self.groups: Ints = np.arange(count)
        self.turns: Complexes = np.ones(count, complex)
        self.shifts: Complexes = np.zeros(count, complex)
        self.free = np.ones(len(judge.shapes.points), bool)  # points that no neighbour covers
        self.doubts = np.zeros((count, count), np.uint8)
        self.seams = self.pairs(self.groups[:0], self.groups[:0])  # each pressed by itself, oldest first
        self.leads: Floats = np.zeros(0)  # (seams,) each one's share of its join's lead over all rivals
        self.ties: Complexes = np.zeros((0, 3), complex)  # (seams, 3) points of the piece along the seam

    def doubt(self, pairs: Pairs) -> None:
        """Hold something against these neighbours from now on, so that their rivals get a turn."""
        self.doubts[pairs.pieces, pairs.mates] += DOUBT
        self.doubts[pairs.mates, pairs.pieces] += DOUBT

    def largest(self) -> Bools:
        """Which pieces are in the largest group."""
        members: Bools = self.groups == np.bincount(self.groups).argmax()
        return members

    def pairs(self, pieces: Ints, mates: Ints) -> Pairs:
        """Pieces of one group, as they lie."""
        back = self.turns[mates].conj()
        return Pairs(
            pieces, mates, self.turns[pieces] * back, (self.shifts[pieces] - self.shifts[mates]) * back
        )

    def places(self, points: Ints) -> Complexes:
        """Outline points in their groups' frames."""
        owners = self.judge.shapes.owners[points]
        places: Complexes = self.turns[owners] * self.judge.shapes.points[points] + self.shifts[owners]
        return places

    def motions(self, anchors: Pairs) -> Pairs:
        """For pairs of pieces in different groups, how the piece's group would lie in the mate's."""
        pieces, mates = anchors.pieces, anchors.mates
        turns = self.turns[mates] * anchors.turns * self.turns[pieces].conj()
        shifts = self.turns[mates] * anchors.shifts + self.shifts[mates] - turns * self.shifts[pieces]
        return Pairs(self.groups[pieces], self.groups[mates], turns, shifts)

    def smaller_first(self, anchors: Pairs) -> Pairs:
        """The same pairs, each with its piece in the smaller group, which is the one to move."""
        sizes = np.bincount(self.groups)[self.groups]
        return anchors.swapped(sizes[anchors.pieces] > sizes[anchors.mates])

    def attempt(self, anchors: Pairs, movers: Ints, stayers: Ints) -> Trial:
        """Try the join that each anchor implies, heeding the (joins, any) pieces given. -1 is no piece."""
        shapes = self.judge.shapes
        motions = self.motions(anchors)
        centres = motions.turns[:, None] * self.shifts[movers] + motions.shifts[:, None]
        apart = np.abs(centres[:, :, None] - self.shifts[stayers][:, None])
        near = apart < shapes.radii[movers][:, :, None] + shapes.radii[stayers][:, None]
        joins, mover, stayer = np.nonzero(near & (movers >= 0)[:, :, None] & (stayers >= 0)[:, None])
        pieces, mates = movers[joins, mover], stayers[joins, stayer]
        back = self.turns[mates].conj()
        turns = motions.turns[joins] * self.turns[pieces] * back
        pairs = Pairs(pieces, mates, turns, (centres[joins, mover] - self.shifts[mates]) * back)
        deep = depths(shapes, pairs)
        clashing = np.bincount(joins[deep > CLASH], minlength=len(movers)) > 0
        kept = (deep > -NEAR) & ~clashing[joins]
        pairs, joins = pairs.take(kept), joins[kept]
        bodies = Bodies(joins, self.turns[pairs.mates], self.shifts[pairs.mates])
        contact, pairs = press(shapes, pairs, self.judge.noise, bodies)
        contact, scores = self._weigh(pairs, contact)
        doubts = np.where(scores > 1, self.doubts[pairs.pieces, pairs.mates], 0.0)
        count = len(movers)
        return Trial(sums(joins, scores, count), sums(joins, doubts, count), pairs, joins, contact)

    def attempt_whole(self, anchor: Pairs) -> Trial:
        """Try one join, heeding every piece of both groups."""
        movers, stayers = (np.flatnonzero(self.groups == self.groups[end])[None] for end in anchor[:2])
        return self.attempt(anchor, movers, stayers)

    def join(self, pairs: Pairs, lead: float) -> None:
        """Join two groups, given the pairs of a trial."""
        motion = self.motions(pairs.take(slice(1)))
        movers = self.groups == motion.pieces[0]
        self.groups[movers] = motion.mates[0]
        self.turns[movers] *= motion.turns[0]
        self.shifts[movers] = motion.turns[0] * self.shifts[movers] + motion.shifts[0]
        self._sew(pairs, lead)

    def split(self, groups: Ints) -> Work[None]:
        """Part the pieces into smaller groups, each numbered after one of its pieces."""
        kept = groups[self.seams.pieces] == groups[self.seams.mates]
        self.groups = groups
        self.seams, self.ties = self.seams.take(kept), self.ties[kept]
        self.leads = self.leads[kept]
        self.free = yield from self.bare(self._seam_width)

    def bare(self, width: float) -> Work[Bools]:
        """Which points have no neighbour facing them within some width."""
        bare = np.ones(len(self.free), bool)
        for first in range(0, len(self.leads), BATCH):
            bare[self._covered(self.seams.take(slice(first, first + BATCH)), width)] = False
            yield Progress(1, "Checking the joins")
        return bare

    def review(self) -> Work[tuple[Floats, Floats]]:
        """The score and the length of every seam as the pieces now lie."""
        scores, lengths = np.zeros((2, len(self.leads)))
        for first in range(0, len(scores), BATCH):
            rows = slice(first, first + BATCH)
            pairs = self.pairs(self.seams.pieces[rows], self.seams.mates[rows])
            contact, scores[rows] = self._weigh(pairs, feel(self.judge.shapes, pairs))
            lengths[rows] = sums(contact.rows, contact.facing.clip(0), len(pairs.pieces)) * STRIDE * STEP
            yield Progress(1, "Checking the joins")
        return scores, lengths

    def refit(self) -> Work[None]:
        """Share out the errors of all seams, which would otherwise add up along a chain of joins."""
        seams = self.seams
        there = seams.turns[:, None] * self.ties + seams.shifts[:, None]
        links = Links(seams.pieces.repeat(3), self.ties.ravel(), seams.mates.repeat(3), there.ravel())
        self.turns, self.shifts = yield from fit_poses(self.turns, self.shifts, links, rounds=1)

    def _weigh(self, pairs: Pairs, contact: Contact) -> tuple[Contact, Floats]:
        """No group is rigid to within the noise of one seam, so each seam may give a little, at a price."""
        judge = self.judge
        contact, strains = ease(judge.shapes, pairs, contact, judge.noise)
        return contact, judge.scores(contact, len(strains)) - (strains / (0.01 + judge.noise)) ** 2

    def _sew(self, pairs: Pairs, lead: float) -> None:
        judge = self.judge
        contact, pressed = press(judge.shapes, pairs, judge.noise)
        seam = contact.take(contact.touching(judge.noise))
        sharpness = judge.shapes.sharpness
        at_corners = np.minimum(sharpness[seam.points], sharpness[seam.mate_points]) > 0.3
        rows = np.flatnonzero(np.bincount(seam.rows[~at_corners]) >= SHORTEST_SEAM)
        # Three points along a seam's axis, as spread out as it is, hold it as firmly as all of them.
        ties = np.zeros((len(rows), 3), complex)
        for tie, row in zip(ties, rows, strict=True):
            points = judge.shapes.points[seam.points[seam.rows == row]]
            offsets = points - points.mean()
            tie[:] = points.mean() + np.sqrt(1.5 * np.mean(offsets**2)) * np.arange(-1, 2)
        self.seams = stack([self.seams, pressed.take(rows)])
        shares = judge.scores(contact, len(pairs.pieces))[rows].clip(0.1)
        self.leads = np.append(self.leads, lead * shares / shares.sum())
        self.ties = np.vstack([self.ties, ties])
        self.free[self._covered(pressed.take(rows), self._seam_width)] = False

    def _covered(self, seams: Pairs, width: float) -> Ints:
        contact = feel(self.judge.shapes, stack([seams, seams.swapped()]), stride=1)
        return contact.points[(contact.gaps < width) & (contact.facing > 0.3)]
