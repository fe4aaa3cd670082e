"""Which of the joins that bold growth made are certain.

The search picks each join from many, so a join must score more than a fluke does. Further seams that it
closes, or the last seam of a loop, were not picked: they help to pay if they beat an unpicked false seam.

    support(seam) = score - unpicked, with less taken from a short seam
    price         = fluke + margin - unpicked

Two groups join if the seams between them lead every rival and their support exceeds the price, or if they lie
in a loop of three or four groups whose support pays for all its joins but one. A whole puzzle is accepted as
one, if it scores more than as many joins would by chance. No join of an impostor is ever certain.
"""

from collections import defaultdict

import numpy as np

from solver.arrays import Floats, Ints
from solver.graph import components
from solver.photo.freeform.calibrate import Matching
from solver.photo.freeform.groups import TELLING, PosedGroups
from solver.photo.freeform.impostors import impostors
from solver.photo.freeform.match import pair_rivals
from solver.work import Pausing

_MARGIN, _LONE_MARGIN = 1.8, 5.0  # scores over a fluke: for a join, and for a seam that nothing else supports
_LEAD, _LOOP_LEAD = 2.5, 1.0  # scores over every rival: for a join, and for one in a loop
_UNPICKED = 0.55  # what a false seam that was not searched for can score, as a share of chance
_WHOLE_MARGIN, _WHOLE_LUCK = 1.1, 1.5  # times chance, for each join of a whole puzzle, and once for luck


def certain_groups(posed: PosedGroups, matching: Matching, closed: bool) -> Pausing[tuple[Ints, bool]]:
    """The groups that are left when every join that chance could explain is undone.

    `closed` says that the largest group looks like a whole puzzle. Also returns whether it is one.
    """
    yield
    scores, lengths = yield from posed.review()
    ends = np.column_stack([posed.seams.pieces, posed.seams.mates])
    rivals = pair_rivals(matching.scorer, matching.matches, posed.seams)
    unpicked = _UNPICKED * matching.chance
    support = scores - unpicked * (lengths / (np.median(lengths) if len(scores) else 1)).clip(max=1)
    price, lone_bar = matching.fluke + _MARGIN - unpicked, _lone_bar(scores, matching.fluke)
    largest = posed.largest()
    own, joins = np.sort(scores[largest[ends[:, 0]]]), np.count_nonzero(largest) - 1
    picked = own.sum() - own[: max(len(own) - joins, 0)].clip(0, unpicked).sum()
    whole = bool(
        closed and largest.mean() > 1 / 2 and picked > matching.chance * (_WHOLE_MARGIN * joins + _WHOLE_LUCK)
    )
    suspects = yield from impostors(posed, scores, lengths, matching.chance)
    usable = ~suspects[ends].any(axis=1)
    groups = components(len(largest), *ends[usable & largest[ends[:, 0]] & whole].T)
    whole &= not suspects[largest].any()
    while True:
        yield
        between: dict[tuple[int, int], list[int]] = defaultdict(list)
        for row, (first, second) in enumerate(np.sort(groups[ends]).tolist()):
            if first != second and usable[row]:
                between[first, second].append(row)
        totals, sure = {}, []
        for link, rows in between.items():
            total, lead = float(support[rows].sum()), posed.leads[rows].sum()
            if lead > _LOOP_LEAD:
                totals[link] = total
            aided = np.count_nonzero(support[rows] > TELLING) > 1
            lead = min(lead, scores[rows].sum() - rivals[rows].max())
            if total > price and lead > _LEAD and (aided or scores[rows].sum() > lone_bar):
                sure.append(link)
        if not (sure := sure or _in_loops(totals, price)):
            return groups, whole
        groups = components(len(groups), *np.array(sure).T)[groups]


def _lone_bar(scores: Floats, fluke: float) -> float:
    """Dies repeat their knobs, so a seam by itself must be more like the true seams than like a fluke."""
    margins = scores[scores > fluke + _LONE_MARGIN] - fluke
    return fluke + max(_LONE_MARGIN, float(np.median(margins)) / 2 if len(margins) else 0)


def _in_loops(support: dict[tuple[int, int], float], price: float) -> list[tuple[int, int]]:
    """The links in loops of three or four that pay for all their joins but the last."""
    profits: dict[int, dict[int, float]] = defaultdict(dict)
    for (first, second), total in support.items():
        if total > 0:
            profits[first][second] = profits[second][first] = total - price

    def best_way_round(first: int, second: int) -> float:
        ways = [-np.inf]
        for third, profit in profits[first].items():
            if third != second:
                onward = [(third, 0.0), *profits[third].items()]
                closing = profits[second]
                ways += [
                    profit + more + closing[last]
                    for last, more in onward
                    if last != first and last in closing
                ]
        return max(ways)

    return [link for link, total in support.items() if total > 0 and total + best_way_round(*link) > 0]
