"""Placing pieces on a grid, join by join, refusing any join that contradicts the better ones before it."""

import numpy as np

from solver.arrays import Ints
from solver.photo.rows import slices
from solver.square import Groups, Join, Layout, lay_out
from solver.work import Pausing

_BATCH = 200  # joins


def place(count: int, joins: Ints) -> Pausing[tuple[Layout, Ints]]:
    """The layout of so many pieces, and its (seams, 2) pairs of sides in the order in which they met.

    One of (joins, 2) is made if no pieces overlap, and half of the seams that it closes are joins too.
    """
    groups, wanted = Groups(lay_out(count)), set(map(frozenset, joins.tolist()))
    seams: list[Join] = []
    for part in slices(len(joins), _BATCH):
        yield
        for side, mate in joins[part].tolist():
            touching = groups.touching(side, mate) if groups.group_of(side) != groups.group_of(mate) else []
            if touching and 2 * sum(frozenset(seam) in wanted for seam in touching) >= len(touching):
                seams += sorted(touching, key=lambda seam: side not in seam)
                groups.merge(side, mate)
    return groups.layout(), np.array(seams, np.intp).reshape(-1, 2)
