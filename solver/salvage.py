"""The groups that can be trusted when a box has no whole solution: pieces missing, strays, two puzzles."""

import numpy as np

from solver.arrays import Floats, Ints
from solver.assembly import Assembly
from solver.corners import Walks, find_walks
from solver.index import Index
from solver.layout import lay_out
from solver.search import assemble
from solver.work import Progress, Work

_ROUNDS = 30
_CHANCE = 0.02  # the weight of a join with no loop at one of its ends, and of a side having no mate
_WORK_PER_PAUSE = 1000


def salvage(index: Index) -> Work[Ints]:
    """Joins, (joins, 2), that loops of four pieces vouch for, and those that have no rival left."""
    lone = index.lone_pairs()
    counts = index.counts.astype(np.int64)
    if counts[1:] @ counts[index.mates[1:]] == 2 * len(lone) and (rigid := assemble(index, lone)):
        return rigid[1]
    walks = yield from find_walks(index)
    if walks is None:
        return lone[:0]
    trust = yield from _trust(walks, len(index.kinds))
    loops = walks.loops[(trust[walks.loops] > 0.9).all(axis=1)]
    loops = loops[np.argsort(-trust[loops].prod(axis=1), kind="stable")]
    vouched = walks.pairs[loops.ravel()]
    rigid = assemble(index, vouched)
    assembly = Assembly(index, *(rigid or (lay_out(index.pieces, lone[:0]), lone[:0])))
    for number, (side, mate) in enumerate([] if rigid else vouched.tolist()):
        if assembly.mate[side] < 0 and assembly.mate[mate] < 0 and (joins := assembly.fit(side, mate)):
            assembly.merge(joins)
        if number % _WORK_PER_PAUSE == 0:
            yield Progress(number / len(vouched), "Joining what is certain")
    yield from _join_unrivalled(assembly, walks.pairs)
    return assembly.joins()


def _trust(walks: Walks, sides: int) -> Work[Floats]:
    """For each pair, its share of its sides' belief, after loops have reinforced each other."""
    first, second = walks.pairs.T
    loops = walks.loops
    trust = 1 / np.bincount(first)[first]
    for number in range(_ROUNDS):
        shares = trust[loops]
        others = shares.prod(axis=1, keepdims=True) / shares
        support = _CHANCE**2 + np.bincount(loops.ravel(), others.ravel(), len(first))
        weight = support * support[walks.reverse]
        total = np.bincount(first, weight, sides) + _CHANCE**3
        trust = weight / np.sqrt(total[first] * total[second])
        yield Progress(number / _ROUNDS, "Weighing the loops")
    return trust


def _join_unrivalled(assembly: Assembly, pairs: Ints) -> Work[None]:
    """Merge groups that meet along several sides, then those that fit each other and nothing else."""
    mates = np.array(assembly.mate)
    left = pairs[(pairs[:, 0] < pairs[:, 1]) & (mates[pairs] < 0).all(axis=1)].tolist()
    while True:
        fits = []
        best: dict[int, list[int]] = {}  # side -> the contacts of each mate that fits it
        for number, (side, mate) in enumerate(left):
            if assembly.mate[side] < 0 and assembly.mate[mate] < 0 and (joins := assembly.fit(side, mate)):
                fits.append((len(joins), side, mate))
                best.setdefault(side, []).append(len(joins))
                best.setdefault(mate, []).append(len(joins))
            if number % _WORK_PER_PAUSE == 0:
                yield Progress(number / len(left), "Joining what is certain")
        left = [(side, mate) for _, side, mate in fits]
        clear = [
            (contacts, side, mate)
            for contacts, side, mate in fits
            if all(sum(rival >= contacts for rival in best[own]) == 1 for own in (side, mate))
        ]
        if not clear:
            return
        clear.sort(reverse=True)
        for contacts, side, mate in clear:
            if contacts == 1 < clear[0][0]:
                break
            if assembly.mate[side] < 0 and assembly.mate[mate] < 0 and (joins := assembly.fit(side, mate)):
                assembly.merge(joins)
