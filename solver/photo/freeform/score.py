"""How much a contact says for or against a join. Worths and costs are scores."""

from dataclasses import dataclass

import numpy as np

from solver.arrays import Floats
from solver.photo.colour import CLASH_WEIGHTS, colour_clash
from solver.photo.freeform.contact import NEAR, SEAM_NOISES, STRIDE, Contact, sums
from solver.photo.freeform.outlines import STEP, Outlines
from solver.photo.register.icp import squarely

BEND_NOISE = 0.005  # radians that a straight outline seems to turn at each point
_SHARPEST_BEND = 0.25  # radians that count at one point, so that a corner alone makes no seam
_LENGTH_WORTH = 2.0  # of a piece width of touching outline
_CORNER_WORTH = 2.0  # of a seam's end at which both pieces have a corner
_WINDING_WORTH = 3  # the most that a seam can score for each radian that it turns
_IDLE_WINDING, _IDLE_LENGTH = 0.6, 0.5  # what noise and corners give a straight seam; the length that is free
_GAP_NOISES, _GAP_COST = 1.5, 0.8  # the width of the Cauchy likelihood of a gap, and its weight
_SLIVER_FADING = 1.5  # a gap counts fully up to a third of NEAR, and from there less: a third piece may fit
_OVERLAP_COST = 10  # of a piece width of outline that lies clearly inside the mate
_CLEAR_OVERLAP, _MOST_OVERLAP = 0.01, 4  # that depth, beyond twice the noise; and how many of it count
_STACKED = -0.5  # the facing of two outlines that lie on top of each other
_WORST = -8  # so that good seams can outweigh one badly traced stretch
_PARTED, _PARTED_FACING = 0.03, 0.6  # the gap, beyond noise, and the facing at which two pieces have parted
_POCKET_COST = 3  # of a piece width of outline round a pocket
_POCKET = 0.2, 1.6  # a shorter break in a seam is bad tracing, and a longer may be the place of a small piece
_COLOUR_WORTH = 0.9  # of one unit of log odds, along a seam at least a piece width long
_COLOUR_RANGE = -4, 8  # log odds; print may change just at a seam, so a clash says less than a likeness
_COLOUR_SAMPLES = 24


@dataclass(frozen=True, eq=False)
class Scorer:
    """The pieces, and the standards by which their contacts are weighed."""

    outlines: Outlines
    noise: float  # the typical gap in a true seam
    colour_par: float | None = None  # colour odds that say nothing either way; None ignores colour

    @property
    def parted(self) -> float:
        """The gap beyond which two pieces are no neighbours."""
        return _PARTED + SEAM_NOISES * self.noise

    def scores(self, contact: Contact, count: int) -> Floats:
        """The score of each of `count` pairs."""
        corners, pockets = self._ends(contact, count)
        support = sums(contact.rows, self._fit(contact), count) + _CORNER_WORTH * corners
        odds, lengths = self.colour_odds(contact, count)
        if self.colour_par is not None:
            support += _COLOUR_WORTH * (odds - self.colour_par).clip(*_COLOUR_RANGE) * lengths.clip(max=1)
        # Any two borders fit, and often share a colour too, so a seam can only say as much as it winds.
        most = _WINDING_WORTH * (self.winding(contact, count) - _IDLE_WINDING).clip(0)
        support = np.minimum(support, most - _LENGTH_WORTH * (lengths - _IDLE_LENGTH).clip(0))
        costs = _OVERLAP_COST * sums(contact.rows, self._overlap(contact), count) + _POCKET_COST * pockets
        scores: Floats = (support - costs).clip(_WORST)
        return scores

    def colour_odds(self, contact: Contact, count: int) -> tuple[Floats, Floats]:
        """How well the print carries on across each pair's seam, and the seam's length."""
        seam = contact.take(contact.touching(self.noise))
        counts, odds, colours = (
            np.bincount(seam.rows, minlength=count),
            np.zeros(count),
            self.outlines.colours,
        )
        if len(seam.rows):
            seam = seam.evenly(_COLOUR_SAMPLES)
            odds[counts > 0] = colour_clash(colours[seam.points], colours[seam.mate_points]) @ CLASH_WEIGHTS
        return odds, counts * STRIDE * STEP

    def winding(self, contact: Contact, count: int) -> Floats:
        """The radians through which each pair's seam turns."""
        return sums(contact.rows, self.shared_turning(contact) * contact.touching(self.noise), count)

    def shared_turning(self, contact: Contact) -> Floats:
        """The angle through which both outlines turn together at each point, less what noise would do."""
        ours, theirs = self.outlines.bends[contact.points], -self.outlines.bends[contact.mate_points]
        shared = np.abs(ours + theirs) / 2 - np.abs(ours - theirs) / 4
        return np.asarray(STRIDE * (shared - BEND_NOISE).clip(0, _SHARPEST_BEND))

    def _fit(self, contact: Contact) -> Floats:
        """Touching counts for a pair, the more where both bend. A sliver of a gap counts against it."""
        worth = _LENGTH_WORTH * STRIDE * STEP + self.shared_turning(contact)
        closeness = (1 - _GAP_COST * np.log1p((contact.gaps / (_GAP_NOISES * self.noise)) ** 2)).clip(-1)
        sliver = (_SLIVER_FADING * (1 - contact.gaps / NEAR)).clip(0, 1)
        fit: Floats = worth * closeness * sliver * squarely(contact.facing)
        return fit

    def _overlap(self, contact: Contact) -> Floats:
        depth = (-contact.gaps - SEAM_NOISES * self.noise) / (2 * self.noise + _CLEAR_OVERLAP)
        stacked = (contact.gaps < SEAM_NOISES * self.noise) & (contact.facing < _STACKED)
        overlap: Floats = STRIDE * STEP * (depth.clip(0, _MOST_OVERLAP) + stacked)
        return overlap

    def _ends(self, contact: Contact, count: int) -> tuple[Floats, Floats]:
        """What happens where each pair parts.

        Returns how many of the seam's ends are a corner of both pieces, and the length over which they
        part only to meet again, as a socket does that faces a socket.
        """
        outlines = self.outlines
        close = contact.take((contact.gaps < self.parted) & (contact.facing > _PARTED_FACING))
        after = np.arange(1, len(close.rows) + 1)
        after[np.diff(close.rows, append=-1) != 0] = np.flatnonzero(np.diff(close.rows, prepend=-1))
        breaks = (
            (close.points[after] - close.points - 1) % outlines.counts[outlines.owners[close.points]] * STEP
        )
        pockets = sums(close.rows, (breaks - _POCKET[0]).clip(0) * (breaks < _POCKET[1]), count)
        lasts = np.flatnonzero(breaks >= _POCKET[1])
        corners = np.zeros(count)
        for ends, onward in ((close.take(lasts), 1), (close.take(after[lasts]), -1)):
            ours = outlines.sharpness[outlines.along(ends.points, onward)]
            theirs = outlines.sharpness[outlines.along(ends.mate_points, -onward)]
            corners += sums(ends.rows, np.minimum(ours, theirs), count)
        return corners.clip(max=2), pockets
