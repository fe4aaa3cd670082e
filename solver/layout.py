"""From joined sides to rigid groups of pieces, all at once."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Ints

# A pose maps z = column + i * row to spin * z + shift. Small integers are exact in complex64.
_SPINS = np.array([1, 1j, -1, -1j], np.complex64)
_OUTWARD = _SPINS * np.complex64(-1j)


class Layout(NamedTuple):
    """Where each piece lies. Each group has its own frame, which starts at row 0 and column 0."""

    cells: Ints  # (pieces, 2), row and column
    turns: Ints  # (pieces,), clockwise quarter turns
    groups: Ints  # (pieces,), 0 is the largest


def lay_out(pieces: int, joins: Ints) -> Layout:
    """Place pieces so that the pairs of sides in `joins`, (joins, 2), meet.

    Where joins contradict each other, some are not honoured; `broken` finds those.
    """
    first, second = joins.T
    spins = _SPINS[(first - second + 2) & 3]
    groups, spins, shifts = _contract(pieces, first >> 2, second >> 2, spins, _OUTWARD[first & 3])
    sizes = np.bincount(groups)
    ranks = np.empty(len(sizes), np.intp)
    ranks[np.argsort(-sizes, kind="stable")] = np.arange(len(sizes))
    cells = np.empty((pieces, 2), np.intp)
    for axis, values in enumerate([shifts.imag, shifts.real]):
        least = np.zeros(len(sizes), np.float32)  # each group has a piece at its origin
        np.minimum.at(least, groups, values)
        cells[:, axis] = values - least[groups]
    turns = (spins.imag + 2 * (spins.real < 0)).astype(np.intp) & 3
    return Layout(cells, turns, ranks[groups])


def contacts(layout: Layout) -> tuple[Ints, Ints]:
    """The pairs of sides that touch, (pairs, 2), and the pieces that share a cell with another."""
    rows, columns = layout.cells.astype(np.int64).T
    facing = 4 * np.arange(len(rows))[:, None] + (np.arange(4) - layout.turns[:, None] & 3)
    pairs = []
    for major, minor, direction in [(rows, columns, 1), (columns, rows, 2)]:
        keys = (layout.groups * (major.max(initial=0) + 1) + major) * (minor.max(initial=0) + 2) + minor
        order = np.argsort(keys)
        gaps = np.diff(keys[order])
        before = np.flatnonzero(gaps == 1)
        pairs.append(
            np.stack([facing[order[before], direction], facing[order[before + 1], direction ^ 2]], 1)
        )
    stacked = np.flatnonzero(gaps == 0)
    return np.concatenate(pairs), order[np.concatenate([stacked, stacked + 1])]


def mates_of(joins: Ints, sides: int) -> Ints:
    """For each side, the side that it is joined to, or -1."""
    mates = np.full(sides, -1, np.int32)
    mates[joins[:, 0]], mates[joins[:, 1]] = joins[:, 1], joins[:, 0]
    return mates


def _contract(
    nodes: int, first: Ints, second: Ints, spins: Complexes, shifts: Complexes
) -> tuple[Ints, Complexes, Complexes]:
    """Each node's component and pose in it, given poses of `second` in the frame of `first`.

    Every node hooks onto a lower neighbour, and the trees that result are the next round's nodes.
    """
    parents = np.arange(nodes)
    own_spins, own_shifts = np.ones(nodes, np.complex64), np.zeros(nodes, np.complex64)
    links = np.full(nodes, -1, np.intp)
    links[np.maximum(first, second)] = np.arange(len(first))
    hooked = np.flatnonzero((links >= 0) & (first[links] != second[links])) if len(first) else links[:0]
    if not len(hooked):
        return parents, own_spins, own_shifts
    links = links[hooked]
    backward = first[links] == hooked
    parents[hooked] = np.where(backward, second[links], first[links])
    spin, shift = spins[links], shifts[links]
    own_spins[hooked] = np.where(backward, spin.conj(), spin)
    own_shifts[hooked] = np.where(backward, -shift * spin.conj(), shift)
    while len(hooked := hooked[parents[parents[hooked]] != parents[hooked]]):
        above = parents[hooked]
        spin = own_spins[above]
        own_shifts[hooked] = spin * own_shifts[hooked] + own_shifts[above]
        own_spins[hooked] *= spin
        parents[hooked] = parents[above]

    roots = np.cumsum(parents == np.arange(nodes), dtype=np.int32)
    trees = roots[parents] - 1
    between = np.flatnonzero(trees[first] != trees[second])
    first, second = first[between], second[between]
    spin = own_spins[first]
    spins = spin * spins[between] * own_spins[second].conj()
    shifts = spin * shifts[between] + own_shifts[first] - spins * own_shifts[second]
    groups, spins, shifts = _contract(int(roots[-1]), trees[first], trees[second], spins, shifts)
    spin = spins[trees]
    return groups[trees], spin * own_spins, spin * own_shifts + shifts[trees]
