"""How well worn or partly unknown sides fit, and the rule that they obey.

Two sides may meet if at most `tolerance` known teeth differ and the seam can have a tooth: one side shows
it, or neither is known there. A side may lie on the border if it shows at most `tolerance` teeth.
"""

import math

import numpy as np

from solver.arrays import Bools, Floats, Ints
from solver.square import Layout, lay_out, mates_of, piece_of
from solver.teeth.index import UNKNOWN

MAX_INEXACT = 20_000  # pieces; each cell of the search is compared with every side
BORDER = -1  # stands for the other side where there is no piece

# *Evidence* is the log of how much likelier two rows of teeth are as mates than as strangers. A tooth
# agrees by chance one time in three, and is taken to differ from its mate's one time in twenty-five.
NATS = 0.55  # in a unit of evidence
_AGREES, _DIFFERS = 2, -5
NO_FIT = -1000
_ON_BORDER, MATE_LOST = 0.1, 1e-4  # the odds of each, before a side's teeth are seen


class Seams:
    """Each side as three words, with a bit for each tooth: its bumps, its cavities and its unknown teeth."""

    def __init__(self, profiles: Ints, tolerance: int) -> None:
        self.pieces, _, self.teeth = profiles.shape
        self.sides, self.tolerance = 4 * self.pieces, tolerance
        rows = np.pad(profiles.reshape(-1, self.teeth), ((0, 1), (0, 0)))  # a flat last row is the BORDER
        self.own, self.wanted = _words(rows, 1), _words(rows[:, ::-1], -1)
        self.flat: Bools = np.bitwise_or.reduce(self.own[:, :BORDER]) == 0
        self.blank: Bools = np.bitwise_count(self.own[2, :BORDER]) == self.teeth  # wholly unknown
        self.border_odds = self._border_odds()

    def _border_odds(self) -> Floats:
        """The log odds that each side is on the border. Sides with one tooth show how often that chips."""
        shown, evidence = self.compare(np.array(BORDER), np.arange(self.sides))
        chips = (np.count_nonzero(shown == 1) + 1) / (np.count_nonzero(self.flat) * self.teeth + 1)
        rarer = min(math.log(1.5 * chips) - NATS * _DIFFERS, 0)  # a chip is one of 2 values, a stranger of 3
        return np.where(evidence == NO_FIT, -np.inf, math.log(_ON_BORDER) + NATS * evidence + rarer * shown)

    def compare(self, sides: Ints, others: Ints) -> tuple[Ints, Ints]:
        """The teeth that differ, and the evidence or NO_FIT. Arrays broadcast; `sides` may hold BORDER."""
        bumps, cavities, unknown = self.wanted.take(sides, axis=1)
        other_bumps, other_cavities, other_unknown = self.own.take(others, axis=1)
        known = ~(unknown | other_unknown)
        differing = np.bitwise_count((bumps ^ other_bumps | cavities ^ other_cavities) & known)
        agreeing = np.bitwise_count(known).astype(np.int16) - (32 - self.teeth) - differing
        toothed = (
            bumps | cavities | (sides == BORDER) | other_bumps | other_cavities | unknown & other_unknown
        )
        fits = (differing <= self.tolerance) & (toothed != 0)
        return differing, np.where(fits, _AGREES * agreeing + np.int16(_DIFFERS) * differing, NO_FIT)

    def evidence(self, sides: Ints, others: Ints) -> Ints:
        return self.compare(sides, others)[1]

    def fit_together(self, joins: Ints) -> tuple[Layout, Ints]:
        """The groups that these joins make, less the pieces that break the rule, and all joins in them."""
        while True:
            layout = lay_out(self.pieces, joins)
            touching, stacked = layout.contacts()
            clashing = piece_of(touching[self.evidence(*touching.T) == NO_FIT])
            if not len(stacked) and not len(clashing):
                return layout, touching
            joins = joins[~np.isin(piece_of(joins), np.append(stacked, clashing)).any(axis=1)]

    def is_closed_by(self, joins: Ints) -> bool:
        """Whether every side that these joins leave open may lie on the border."""
        return bool(np.isfinite(self.border_odds[mates_of(joins, self.sides) < 0]).all())

    def misfits(self, joins: Ints) -> Ints:
        """Rows of side, mate and teeth that differ. In whole puzzles, also sides that meet the BORDER."""
        mates = mates_of(joins, self.sides)
        sides = np.arange(self.sides)
        differing = self.compare(mates, sides)[0]
        listed = (mates > sides) | (mates == BORDER) & self.is_closed_by(joins)
        rows: Ints = np.stack([sides, mates, differing], axis=1)[listed & (differing > 0)]
        return rows


def _words(rows: Ints, bump: int) -> Ints:
    bits = np.uint32(1) << np.arange(rows.shape[1], dtype=np.uint32)
    return np.stack([(rows == value) @ bits for value in (bump, -bump, UNKNOWN)])
