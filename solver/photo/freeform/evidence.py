"""How much a contact says for or against a join. The unit is a radian of turning that both outlines share."""

from dataclasses import dataclass

import numpy as np

from solver.arrays import Floats
from solver.photo.colour import CLASH_WEIGHTS, colour_clash
from solver.photo.freeform.contact import NEAR, STRIDE, Contact
from solver.photo.freeform.shapes import STEP, Shapes

LENGTH_WORTH = 1.5  # of one size of touching outline
OVERLAP_COST = 10  # of one size of outline that lies clearly inside the mate
POCKET_COST = 3  # of one size of outline round a pocket
WIDEST_POCKET = 1.6  # a longer break in a seam may be the place of a small piece
COLOUR_WORTH = 0.7  # of one unit of log odds, along a seam at least a size long
COLOUR_SAMPLES = 24


@dataclass(frozen=True, eq=False)
class Judge:
    """The pieces, and the standards by which their contacts are weighed."""

    shapes: Shapes
    noise: float  # the typical gap in a true seam, in sizes
    colour_par: float | None = None  # colour odds that say nothing either way; None ignores colour

    def scores(self, contact: Contact, count: int) -> Floats:
        """The evidence for each of `count` pairs."""
        scores = np.bincount(contact.rows, self._shape_evidence(contact), count).astype(float)
        scores -= POCKET_COST * self._pockets(contact, count)
        if self.colour_par is not None:
            odds, lengths = self.colour_odds(contact, count)
            scores += COLOUR_WORTH * (odds - self.colour_par).clip(-5, 5) * lengths.clip(max=1)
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
        """The angle through which both outlines turn together at each point."""
        bends = self.shapes.bends[contact.points] - self.shapes.bends[contact.mate_points]
        turning: Floats = STRIDE * np.abs(bends / 2).clip(max=0.25)
        return turning

    def _pockets(self, contact: Contact, count: int) -> Floats:
        """The length of outline over which each pair parts and meets again, as socket does with socket."""
        close = contact.take((contact.gaps < 0.03 + 3 * self.noise) & (contact.facing > 0.7))
        following = np.arange(1, len(close.rows) + 1)
        following[np.diff(close.rows, append=-1) != 0] = np.flatnonzero(np.diff(close.rows, prepend=-1))
        counts = self.shapes.counts[self.shapes.owners[close.points]]
        breaks = (close.points[following] - close.points) % counts * STEP
        return np.bincount(close.rows, (breaks - 0.2).clip(0) * (breaks < WIDEST_POCKET), count).astype(float)

    def _shape_evidence(self, contact: Contact) -> Floats:
        """Touching counts for a pair, the more so where both outlines bend.

        Overlap counts against it, and so does a sliver of a gap, which no third piece could fill.
        """
        gaps, noise = contact.gaps, self.noise
        worth = LENGTH_WORTH * STRIDE * STEP + self.shared_turning(contact)
        closeness = (1 - 0.8 * np.log1p((gaps / (1.5 * noise)) ** 2)).clip(-1)
        sliver = (1.5 - 1.5 * gaps / NEAR).clip(0, 1)
        facing = (2 * contact.facing - 1).clip(0)
        overlap = ((-gaps - 3 * noise) / (2 * noise + 0.01)).clip(0, 4)
        stacked = (gaps < 3 * noise) & (contact.facing < -0.5)
        cost = OVERLAP_COST * STRIDE * STEP * (overlap + stacked)
        evidence: Floats = worth * closeness * sliver * facing - cost
        return evidence
