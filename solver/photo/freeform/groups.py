"""Groups of posed pieces: trying two groups together, joining them, and refitting all poses at once."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Pose
from solver.photo.freeform.contact import (
    NEAR,
    NO_PAIRS,
    STRIDE,
    Contact,
    Pairs,
    depths,
    find_contact,
    register,
    settle,
    sums,
)
from solver.photo.freeform.outlines import STEP
from solver.photo.freeform.score import Scorer
from solver.photo.register.pose_graph import Ties, optimise_poses
from solver.photo.rows import slices, stacked
from solver.work import Pausing

TELLING = 1  # the score from which a seam says anything; it is also held against one that was taken back
_SHORTEST_SEAM, _AT_CORNER = (
    3,
    0.3,
)  # pieces with fewer touching points, all this sharp, only meet at a corner
_CLASH = 0.25  # an overlap so deep that ICP is not worth trying
_COVERING = 0.3  # the facing of a neighbour that leaves no room for another
_LEAST_SHARE = 0.1  # the score by which even a bad seam shares in its join's lead
_TIE_SPREAD = np.sqrt(3 / 2) * np.arange(-1, 2)  # three points with the mean and variance of all of a seam's
_BATCH = 150  # seams


class Trial(NamedTuple):
    """Joins of one group to another, registered."""

    scores: Floats  # (joins,)
    doubts: Floats  # (joins,)
    pairs: Pairs  # the pieces that come near each other
    joins: Ints  # (pairs,)
    contact: Contact


class PosedGroups:
    """Every piece's group and its pose in that group's frame."""

    def __init__(self, scorer: Scorer) -> None:
        count = len(scorer.outlines.counts)
        self.scorer, self.outlines = scorer, scorer.outlines
        self.groups: Ints = np.arange(count)
        self.poses = Pose.identity(count)
        self.free = np.ones(len(self.outlines.points), bool)  # points that no neighbour covers
        self.doubts = np.zeros((count, count), np.uint8)
        self.seams = NO_PAIRS  # each registered by itself, oldest first
        self.leads: Floats = np.zeros(0)  # (seams,) each one's share of its join's lead over all rivals
        self._ties: Complexes = np.zeros(
            (0, len(_TIE_SPREAD)), complex
        )  # points of the piece along each seam

    def largest(self) -> Bools:
        """Which pieces are in the largest group."""
        members: Bools = self.groups == np.bincount(self.groups).argmax()
        return members

    def places(self, points: Ints) -> Complexes:
        """Outline points in their groups' frames."""
        return np.asarray(self.poses.take(self.outlines.owners[points]).apply(self.outlines.points[points]))

    def motions(self, anchors: Pairs) -> Pairs:
        """For pairs of pieces in different groups, how the piece's group would lie in the mate's."""
        motions = self.poses.take(anchors.mates) @ anchors.poses @ self.poses.take(anchors.pieces).inverse()
        return Pairs(self.groups[anchors.pieces], self.groups[anchors.mates], *motions)

    def smaller_first(self, anchors: Pairs) -> Pairs:
        """The same pairs, each with its piece in the smaller group, which is the one to move."""
        sizes = np.bincount(self.groups)[self.groups]
        return anchors.swapped(sizes[anchors.pieces] > sizes[anchors.mates])

    def attempt(self, anchors: Pairs, movers: Ints, stayers: Ints) -> Trial:
        """Try the join that each anchor implies, heeding the (joins, any) pieces given. -1 is no piece."""
        radii, count = self.outlines.radii, len(movers)
        moved = self.motions(anchors).poses.take(np.arange(count)[:, None]) @ self.poses.take(movers)
        apart = np.abs(moved.shift[:, :, None] - self.poses.shift[stayers][:, None])
        near = apart < radii[movers][:, :, None] + radii[stayers][:, None]
        joins, mover, stayer = np.nonzero(near & (movers >= 0)[:, :, None] & (stayers >= 0)[:, None])
        mates = stayers[joins, stayer]
        poses = self.poses.take(mates).inverse() @ Pose(
            moved.rotation[joins, mover], moved.shift[joins, mover]
        )
        pairs = Pairs(movers[joins, mover], mates, *poses)
        deep = depths(self.outlines, pairs)
        kept = (deep > -NEAR) & (np.bincount(joins[deep > _CLASH], minlength=count) == 0)[joins]
        pairs, joins = pairs.take(kept), joins[kept]
        contact, pairs = register(
            self.outlines, pairs, self.scorer.noise, (joins, self.poses.take(pairs.mates))
        )
        contact, scores = self._weigh(pairs, contact)
        doubts = np.where(scores > TELLING, self.doubts[pairs.pieces, pairs.mates], 0.0)
        return Trial(sums(joins, scores, count), sums(joins, doubts, count), pairs, joins, contact)

    def join(self, pairs: Pairs, lead: float) -> None:
        """Join two groups, given the pairs of a trial, and record the seams."""
        motion = self.motions(pairs.take(slice(1)))
        movers = self.groups == motion.pieces
        self.groups[movers] = motion.mates
        self.poses.rotation[movers], self.poses.shift[movers] = motion.poses @ self.poses.take(movers)
        contact, pairs = register(self.outlines, pairs, self.scorer.noise)
        seam, sharpness = contact.take(contact.touching(self.scorer.noise)), self.outlines.sharpness
        at_corners = np.minimum(sharpness[seam.points], sharpness[seam.mate_points]) > _AT_CORNER
        rows = np.flatnonzero(np.bincount(seam.rows[~at_corners]) >= _SHORTEST_SEAM)
        for row in rows:
            points = self.outlines.points[seam.points[seam.rows == row]]
            axis = np.sqrt(np.mean((points - points.mean()) ** 2))
            self._ties = np.vstack([self._ties, points.mean() + axis * _TIE_SPREAD])
        self.seams = stacked([self.seams, pairs.take(rows)])
        shares = self.scorer.scores(contact, len(pairs.pieces))[rows].clip(_LEAST_SHARE)
        self.leads = np.append(self.leads, lead * shares / shares.sum())
        self.free[self._covered(pairs.take(rows), self.scorer.parted)] = False

    def split(self, groups: Ints) -> Pausing[int]:
        """Part the pieces into smaller groups, and count the seams undone. Their rivals get a turn next."""
        kept = groups[self.seams.pieces] == groups[self.seams.mates]
        undone = self.seams.take(~kept)
        self.doubts[np.r_[undone.pieces, undone.mates], np.r_[undone.mates, undone.pieces]] += TELLING
        self.groups, self.seams = groups, self.seams.take(kept)
        self.leads, self._ties = self.leads[kept], self._ties[kept]
        self.free = yield from self.bare(self.scorer.parted)
        return len(undone.pieces)

    def bare(self, width: float) -> Pausing[Bools]:
        """Which points have no neighbour facing them within some width."""
        bare = np.ones(len(self.free), bool)
        for part in slices(len(self.leads), _BATCH):
            yield
            bare[self._covered(self.seams.take(part), width)] = False
        return bare

    def review(self) -> Pausing[tuple[Floats, Floats]]:
        """The score and the length of every seam as the pieces now lie."""
        scores, lengths = np.zeros((2, len(self.leads)))
        for part in slices(len(scores), _BATCH):
            yield
            pieces, mates = self.seams.pieces[part], self.seams.mates[part]
            pairs = Pairs(pieces, mates, *self.poses.take(mates).inverse() @ self.poses.take(pieces))
            contact, scores[part] = self._weigh(pairs, find_contact(self.outlines, pairs))
            lengths[part] = sums(contact.rows, contact.facing.clip(0), len(pieces)) * STRIDE * STEP
        return scores, lengths

    def refit(self) -> Pausing[None]:
        """Share out the errors of all seams, which would otherwise add up along a chain of joins."""
        points = np.stack([self._ties, self.seams.poses.apply(self._ties.T).T], axis=1)
        ties = Ties(np.column_stack([self.seams.pieces, self.seams.mates]), points)
        self.poses = yield from optimise_poses(self.poses, ties, steps=1)

    def _weigh(self, pairs: Pairs, contact: Contact) -> tuple[Contact, Floats]:
        """No group is rigid to within the noise of one seam, so each seam may give a little, at a price."""
        contact, strains = settle(self.outlines, pairs, contact, self.scorer.noise)
        return contact, self.scorer.scores(contact, len(strains)) - strains

    def _covered(self, seams: Pairs, width: float) -> Ints:
        contact = find_contact(self.outlines, stacked([seams, seams.swapped()]), stride=1)
        return contact.points[(contact.gaps < width) & (contact.facing > _COVERING)]
