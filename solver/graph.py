"""Connected components, and the numbering of groups. A *label* is any integer that names a group."""

import numpy as np

from solver.arrays import Complexes, Ints


def components(nodes: int, first: Ints, second: Ints) -> Ints:
    """Label each node with the lowest node connected to it. Edges run from `first` to `second`.

    Hooking and pointer jumping, after Shiloach and Vishkin (1982), on all the edges at once.
    """
    roots = np.arange(nodes)
    while len(first):
        np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(roots, above := roots[roots]):
            roots = above
        first, second = roots[first], roots[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return roots


def numbered(labels: Ints) -> Ints:
    """The same groups, numbered 0, 1, 2... in the order of their labels, which must not be negative."""
    numbers: Ints = np.cumsum(np.bincount(labels) > 0) - 1
    return numbers[labels]


def ranked(labels: Ints) -> Ints:
    """The same groups, numbered from the largest down. Ties keep the order of their labels."""
    sizes = np.bincount(labels)
    ranks = np.empty(len(sizes), np.intp)
    ranks[np.argsort(-sizes, kind="stable")] = np.arange(len(sizes))
    return ranks[labels]


def posed_components(
    nodes: int, first: Ints, second: Ints, spins: Complexes, shifts: Complexes
) -> tuple[Ints, Complexes, Complexes]:
    """`components`, carrying motions: each node's component, and its spin and shift within it.

    Each edge maps a point z of `second` to spin * z + shift in the frame of `first`. Every node hooks onto a
    lower neighbour, and the trees that result are the next round's nodes.
    """
    parents = np.arange(nodes)
    own_spins, own_shifts = np.ones(nodes, spins.dtype), np.zeros(nodes, spins.dtype)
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
    groups, spins, shifts = posed_components(int(roots[-1]), trees[first], trees[second], spins, shifts)
    spin = spins[trees]
    return groups[trees], spin * own_spins, spin * own_shifts + shifts[trees]
