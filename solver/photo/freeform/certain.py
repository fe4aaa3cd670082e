"""Which of the joins that bold growth made are certain."""

from collections import defaultdict

import numpy as np

from solver.arrays import Bools, Floats, Ints
from solver.photo.freeform.layout import Layout
from solver.photo.freeform.matches import pair_rivals
from solver.photo.freeform.survey import Survey
from solver.work import Progress, Work

MARGIN = 1.8  # over a fluke
LONE_MARGIN = 3.0  # the same for a seam that nothing else supports
LEAD = 2.5  # over every rival
LOOP_LEAD = 1.0  # for a seam in a loop
UNPICKED = 0.55  # what a false seam that was not searched for can score, as a share of chance


def certain_groups(layout: Layout, survey: Survey) -> Work[Ints]:
    """The groups that are left when every join that chance could explain is undone.

    The search picks a join from many, so each join must score more than a fluke does. Further seams that
    the same join closes, or the last seam of a loop, were not picked: they help pay if they are any good.
    """
    scores, lengths = yield from layout.review()
    ends = np.stack([layout.seams.pieces, layout.seams.mates], axis=1)
    rivals = pair_rivals(survey.judge, survey.matches, layout.seams)
    yield Progress(1, "Checking the joins")
    full_length = np.median(lengths) if len(scores) else 1
    unpicked = UNPICKED * survey.chance
    support = scores - unpicked * (lengths / full_length).clip(max=1)
    price = survey.fluke + MARGIN - unpicked
    lone_bar = _lone_bar(scores, survey.fluke)
    groups = np.arange(len(layout.groups))
    while True:
        between: dict[tuple[int, int], list[int]] = defaultdict(list)
        for row in np.flatnonzero(groups[ends[:, 0]] != groups[ends[:, 1]]).tolist():
            first, second = sorted(groups[ends[row]].tolist())
            between[first, second].append(row)
        totals, sure = {}, []
        for link, rows in between.items():
            total, lead = float(support[rows].sum()), layout.leads[rows].sum()
            if lead > LOOP_LEAD:
                totals[link] = total
            aided = np.count_nonzero(support[rows] > 1) > 1
            lead = min(lead, scores[rows].sum() - rivals[rows].max())
            if total > price and lead > LEAD and (aided or scores[rows].sum() > lone_bar):
                sure.append(link)
        yield Progress(1, "Checking the joins")
        sure = sure or _in_loops(totals, price)
        if not sure:
            return groups
        for first, second in sure:
            groups[groups == groups[second]] = groups[first]


def beats_chance(layout: Layout, survey: Survey, members: Bools) -> Work[bool]:
    """Whether a group as a whole scores more than the best false joins of as many pieces would."""
    scores = (yield from layout.review())[0][members[layout.seams.pieces]]
    joins = np.count_nonzero(members) - 1
    closed = np.sort(scores)[: max(len(scores) - joins, 0)].clip(0, UNPICKED * survey.chance)
    return bool(scores.sum() - closed.sum() > 1.1 * survey.chance * joins)


def _lone_bar(scores: Floats, fluke: float) -> float:
    """Dies repeat their knobs, so a seam by itself must be more like the true seams than like a fluke."""
    margins = scores[scores > fluke + LONE_MARGIN] - fluke
    return fluke + max(LONE_MARGIN, float(np.median(margins)) / 2 if len(margins) else 0)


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
