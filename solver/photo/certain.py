"""Keeping only the joins that are certain."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats
from solver.photo.beliefs import Beliefs
from solver.photo.layout import Layout, lay_out
from solver.photo.match import Matches, look_up, pair_keys
from solver.photo.sides import Sides


class Evidence(NamedTuple):
    sides: Sides
    matches: Matches
    alone: Floats  # (pairs,) log odds of each match judged by itself
    beliefs: Beliefs


def certain_layout(evidence: Evidence, layout: Layout) -> Layout:
    at = look_up(pair_keys(evidence.matches.pairs), layout.seams)
    b = evidence.beliefs
    keep = (at >= 0) & (b.log_odds[at] > 5) & (b.looped[at] > 0.5)
    return lay_out(len(layout.groups), layout.seams[keep])


def is_whole(sides: Sides, layout: Layout) -> bool:
    """Whether all the pieces form one group with a border all round it."""
    if layout.groups.any() or not len(layout.seams):
        return False
    outer = np.setdiff1d(np.arange(len(sides)), layout.seams)
    if sides.flat[outer].all():
        return True
    # In a full rectangle, the odd border side may be badly traced.
    facing = (outer + layout.turns[outer // 4]) % 4
    full = (layout.cells.max(axis=0) + 1).prod() == len(layout.cells)
    return bool(full and all(sides.flat[outer[facing == way]].mean() > 0.6 for way in range(4)))
