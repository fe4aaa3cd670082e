"""Connected components, and the numbering of groups. A *label* is any integer that names a group."""

import numpy as np

from solver.arrays import Ints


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
