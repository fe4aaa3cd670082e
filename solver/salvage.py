"""The groups that can be trusted when a box has no whole solution: pieces missing, strays, two puzzles."""

import numpy as np

from solver.arrays import Ints
from solver.assembly import Assembly, assemble
from solver.belief import beliefs
from solver.corners import Walks, crowding, find_walks
from solver.index import Index
from solver.layout import lay_out
from solver.work import Progress, Work

_DOUBT = 0.1  # the share of single contacts that luck may explain
_WORK_PER_PAUSE = 1000


def salvage(index: Index) -> Work[Ints]:
    """Joins, (joins, 2), that loops of four pieces vouch for, and those that have no rival left."""
    lone = index.lone_pairs()
    counts = index.counts.astype(np.int64)
    if counts[1:] @ counts[index.mates[1:]] == 2 * len(lone) and (rigid := assemble(index, lone)):
        return rigid[1]
    walks = yield from find_walks(index)
    return lone[:0] if walks is None else (yield from trusted_joins(index, walks))


def trusted_joins(index: Index, walks: Walks) -> Work[Ints]:
    """`salvage`, for a caller that has listed the walks."""
    trust = yield from beliefs(walks, len(index.kinds))
    loops = walks.loops[(trust[walks.loops] > 0.9).all(axis=1)]
    loops = loops[np.argsort(-trust[loops].prod(axis=1), kind="stable")]
    vouched = walks.pairs[loops.ravel()]
    rigid = assemble(index, vouched)
    assembly = Assembly(index, *(rigid or (lay_out(index.pieces, vouched[:0]), vouched[:0])))
    for number, (side, mate) in enumerate([] if rigid else vouched.tolist()):
        if joins := assembly.fit(side, mate):
            assembly.merge(joins)
        if number % _WORK_PER_PAUSE == 0:
            yield Progress(number / len(vouched), "Joining what is certain")
    luck = max(crowding(index) - 1, 0) / max(index.toothed, 1)
    yield from _join_unrivalled(assembly, walks.pairs, luck)
    made = assembly.joins()
    # Where false loops far outnumber true ones, belief can settle on the false.
    return _beyond_luck(made, assembly, luck) if len(walks.loops) > 10 * index.pieces and luck else made


def _beyond_luck(joins: Ints, assembly: Assembly, luck: float) -> Ints:
    """The joins of those groups that a box of unrelated pieces would not be expected to hold."""
    groups = np.array(assembly.group)
    owners = groups[joins[:, 0] >> 2]
    log_choices = np.cumsum(np.log(4.0 * np.arange(len(groups), 0, -1)))  # of 1, 2, ... turned pieces
    expected = log_choices[np.bincount(groups)[owners] - 1] + np.bincount(owners)[owners] * np.log(luck)
    kept: Ints = joins[expected < 0]
    return kept


def _join_unrivalled(assembly: Assembly, pairs: Ints, luck: float) -> Work[None]:
    """Merge groups that meet along several sides, then those that fit each other and nothing else.

    `luck` is the chance that two unrelated sides fit.
    """
    mates = np.array(assembly.mate)
    left = pairs[(pairs[:, 0] < pairs[:, 1]) & (mates[pairs] < 0).all(axis=1)].tolist()
    while True:
        fits = []
        best: dict[int, list[int]] = {}  # side -> the contacts of each mate that fits it
        for number, (side, mate) in enumerate(left):
            if joins := assembly.fit(side, mate):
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
        # Sides whose mates are not in the box pair up by luck, and one contact cannot tell those apart.
        orphans = sum(side not in best and assembly.faces_open_ground(side) for side in assembly.open_sides())
        if any(contacts > 1 for contacts, _, _ in clear) or luck * orphans**2 / 2 > _DOUBT * len(clear):
            clear = [fit for fit in clear if fit[0] > 1]
        if not clear:
            return
        for _, side, mate in sorted(clear, reverse=True):
            if joins := assembly.fit(side, mate):
                assembly.merge(joins)
