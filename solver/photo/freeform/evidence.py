"""How much a contact says for or against a join. The unit is a radian of turning that both outlines share."""

from dataclasses import dataclass

import numpy as np

from solver.arrays import Floats
from solver.photo.colour import CLASH_WEIGHTS, colour_clash
from solver.photo.freeform.contact import NEAR, STRIDE, Contact, sums
from solver.photo.freeform.shapes import STEP, Shapes

LENGTH_WORTH = 2.0  # of one size of touching outline
CORNER_WORTH = 2.0  # of a seam's end at which both pieces have a corner
WINDING_WORTH = 3  # the most that a seam can score for each radian that it turns
IDLE_WINDING = 0.6  # what noise and the corners give a straight seam
OVERLAP_COST = 10  # of one size of outline that lies clearly inside the mate
WORST = -8  # so that good seams can outweigh one badly traced stretch
POCKET_COST = 3  # of one size of outline round a pocket
WIDEST_POCKET = 1.6  # a longer break in a seam may be the place of a small piece
COLOUR_WORTH = 1.2  # of one unit of log odds, along a seam at least a size long
COLOUR_SAMPLES = 24


@dataclass(frozen=True, eq=False)
class Judge:
    """The pieces, and the standards by which their contacts are weighed."""

    shapes: Shapes
    noise: float  # the typical gap in a true seam, in sizes
    colour_par: float | None = None  # colour odds that say nothing either way; None ignores colour

    def scores(self, contact: Contact, count: int) -> Floats:
        """The evidence for each of `count` pairs."""
        rows = contact.rows
        corners, pockets = self._ends(contact, count)
        support = sums(rows, self._fit(contact), count) + CORNER_WORTH * corners
        odds, lengths = self.colour_odds(contact, count)
        if self.colour_par is not None:
            support += COLOUR_WORTH * (odds - self.colour_par).clip(-3, 6) * lengths.clip(max=1)
        # Any two borders fit, and often share a colour too, so a seam can only say as much as it winds.
        winding = sums(rows, self.shared_turning(contact) * contact.touching(self.noise), count)
        most = WINDING_WORTH * (winding - IDLE_WINDING).clip(0) - LENGTH_WORTH * (lengths - 0.5).clip(0)
        support = np.minimum(support, most)
        costs = OVERLAP_COST * sums(rows, self._overlap(contact), count) + POCKET_COST * pockets
        scores: Floats = (support - costs).clip(WORST)
        return scores

    def colour_odds(self, contact: Contact, count: int) -> tuple[Floats, Floats]:
        """How well the print carries on across each pair's seam, and the seam's length."""
        seam = contact.take(contact.touching(self.noise))
        counts = np.bincount(seam.rows, minlength=count)
        rows = np.flatnonzero(counts)
        odds = np.zeros(count)
        if len(rows):
            places = counts[rows, None] * np.arange(COLOUR_SAMPLES) // COLOUR_SAMPLES
            samples = np.searchsorted(seam.rows, rows)[:, None] + places
            ours, theirs = self.shapes.colours[np.stack([seam.points[samples], seam.mate_points[samples]])]
            odds[rows] = colour_clash(ours, theirs) @ CLASH_WEIGHTS
        return odds, counts * STRIDE * STEP

    def shared_turning(self, contact: Contact) -> Floats:
        """The angle through which both outlines turn together at each point, less what noise would do."""
        ours, theirs = self.shapes.bends[contact.points], -self.shapes.bends[contact.mate_points]
        turning: Floats = STRIDE * (np.abs(ours + theirs) / 2 - np.abs(ours - theirs) / 4 - 0.005).clip(
            0, 0.25
        )
        return turning

    def _fit(self, contact: Contact) -> Floats:
        """Touching counts for a pair, the more where both bend. A sliver of a gap counts against it."""
        worth = LENGTH_WORTH * STRIDE * STEP + self.shared_turning(contact)
        closeness = (1 - 0.8 * np.log1p((contact.gaps / (1.5 * self.noise)) ** 2)).clip(-1)
        sliver = (1.5 - 1.5 * contact.gaps / NEAR).clip(0, 1)
        fit: Floats = worth * closeness * sliver * (2 * contact.facing - 1).clip(0)
        return fit

    def _overlap(self, contact: Contact) -> Floats:
        depth = ((-contact.gaps - 3 * self.noise) / (2 * self.noise + 0.01)).clip(0, 4)
        stacked = (contact.gaps < 3 * self.noise) & (contact.facing < -0.5)
        overlap: Floats = STRIDE * STEP * (depth + stacked)
        return overlap

    def _ends(self, contact: Contact, count: int) -> tuple[Floats, Floats]:
        """What happens where each pair parts.

        Returns how many of the seam's ends are a corner of both pieces, and the length over which they
        part only to meet again, as a socket does that faces a socket.
        """
        shapes = self.shapes
        close = contact.take((contact.gaps < 0.03 + 3 * self.noise) & (contact.facing > 0.6))
        following = np.arange(1, len(close.rows) + 1)
        following[np.diff(close.rows, append=-1) != 0] = np.flatnonzero(np.diff(close.rows, prepend=-1))
        breaks = (
            (close.points[following] - close.points - 1) % shapes.counts[shapes.owners[close.points]] * STEP
        )
        pockets = sums(close.rows, (breaks - 0.2).clip(0) * (breaks < WIDEST_POCKET), count)
        lasts = np.flatnonzero(breaks >= WIDEST_POCKET)
        corners = np.zeros(count)
        for ends, onward in ((close.take(lasts), 1), (close.take(following[lasts]), -1)):
            ours = shapes.sharpness[shapes.along(ends.points, onward)]
            theirs = shapes.sharpness[shapes.along(ends.mate_points, -onward)]
            corners += sums(ends.rows, np.minimum(ours, theirs), count)
        return corners.clip(max=2), pockets
