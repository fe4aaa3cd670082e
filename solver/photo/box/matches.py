"""A print's best few places, and how far each stands out from chance.

The best scores that chance gives fall off exponentially. A print's own runners-up show how fast, so a score
divided by that *spread* is a log likelihood ratio, whether the print is grass, a cartoon or sky.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import unit
from solver.photo.box.align import COARSE, FINE, aligned, likeness, sides_of, template_of, turns_of
from solver.photo.box.prints import Print
from solver.photo.box.pyramid import Pyramid
from solver.photo.rows import stacked, taken
from solver.work import Pausing

_KEPT = 20  # places that are aligned finely
_STEPS = 2, 3  # of each alignment
_SAME_PLACE, _SAME_TURN = 0.4, 0.7  # sides; radians
_RUNNERS_UP = 10  # that show what chance does
_USUAL_SPREAD, _LEAST_SPREAD = 0.07, 0.045
_HELD = 4  # runners-up that the usual spread counts for
_ABSENT = 1.0  # log odds that the true place is none of these, against the best that chance usually gives
SURE = 5.5  # log odds


class Matches(NamedTuple):
    """Places for one print, the most alike first."""

    affines: Complexes  # (places, 3) from the print's frame to the box picture
    scores: Floats  # as `likeness` gives them
    colours: Floats  # (places, 3) the box's, on average

    @classmethod
    def none(cls) -> "Matches":
        return cls(np.zeros((0, 3), complex), np.zeros(0), np.zeros((0, 3)))

    def merged(self, other: "Matches") -> "Matches":
        both = stacked([self, other])
        return taken(both, _distinct(both.affines, both.scores)[: 2 * _KEPT])

    @property
    def evidence(self) -> Floats:
        """The log likelihood ratio of each place, up to a constant."""
        tail = self.scores[1 : _RUNNERS_UP + 2]
        spread = ((tail - tail[-1:]).sum() + _HELD * _USUAL_SPREAD) / (len(tail[1:]) + _HELD)
        return np.asarray(self.scores / max(spread, _LEAST_SPREAD))


def matching(
    box: Pyramid, own: Print, affines: Complexes, priors: Callable[[Matches], Floats] | None = None
) -> Pausing[Matches]:
    """The best of some rough places, (places, 3), once the print is aligned with each."""
    for pixels, steps in zip((COARSE, FINE), _STEPS, strict=True):
        yield
        template = template_of(own, pixels)
        affines = aligned(box, template, affines, steps)
        found = Matches(affines, *likeness(box, template, affines))
        ranking = found.scores + (_USUAL_SPREAD * priors(found) if priors and pixels < FINE else 0)
        found = taken(found, _distinct(affines, ranking)[:_KEPT])
        affines = found.affines
    return found


def against_chance(weights: Floats) -> Floats:
    """The log weights of a print's places, relative to that of its true place being none of them."""
    tail = np.sort(weights)[::-1][1 : _RUNNERS_UP + 1]
    # The n-th best that chance gives lies about log n below its best.
    chance = np.median(tail + np.log(np.arange(len(tail)) + 1)) if len(tail) else weights.max()
    return np.asarray(weights - chance - _ABSENT)


def log_odds(weights: Floats) -> Floats:
    """Of each place against all the others, and against none, whose log weight is 0."""
    others = np.where(np.eye(len(weights), dtype=bool), 0, weights)
    return np.asarray(weights - np.logaddexp.reduce(others, axis=1))


def _distinct(affines: Complexes, scores: Floats) -> Ints:
    """The rows that repeat no better one, the best first."""
    order = np.argsort(-scores)
    centres, turns = affines[order, 2], unit(turns_of(affines[order]))
    same = np.abs(centres - centres[:, None]) < _SAME_PLACE * sides_of(affines[order])
    same &= np.abs(turns - turns[:, None]) < _SAME_TURN
    return order.compress(~np.tril(same, -1).any(axis=1))
