"""Which joins are certain, and whether the puzzle is whole."""

from collections import defaultdict

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Bools, Floats, Ints
from solver.photo import trace
from solver.photo.freeform.layout import Layout
from solver.photo.freeform.shapes import STEP
from solver.photo.freeform.survey import Survey
from solver.photo.poses import as_complex, as_points
from solver.work import Progress, Work

MARGIN = 1.0  # over a fluke; twice this for a seam that nothing else supports
LEAD = 2.5  # over every rival
UNPICKED = 0.6  # what a false seam that was not searched for can score, as a share of chance
CRACK = 0.12  # the widest gap between pieces that is no hole
SMALLEST_HOLE = 0.3  # as a share of the smallest piece
OPEN_LENGTH = 2.5  # of the outline that a missing border piece lays bare


def certain_groups(layout: Layout, survey: Survey, rivals: Floats) -> Work[Ints]:
    """The groups that are left when every join that chance could explain is undone.

    The search picks a join from many, so each join must score more than a fluke does. Further seams that
    the same join closes, or the last seam of a loop, were not picked: they help pay if they are any good.
    """
    scores, ends = layout.scores, np.stack([layout.seams.pieces, layout.seams.mates], axis=1)
    unpicked = UNPICKED * survey.chance
    support = (scores - unpicked).clip(0) + scores.clip(max=0)
    price = survey.fluke + MARGIN - unpicked
    groups = np.arange(len(layout.groups))
    while True:
        between: dict[tuple[int, int], list[int]] = defaultdict(list)
        for row in np.flatnonzero(groups[ends[:, 0]] != groups[ends[:, 1]]).tolist():
            first, second = sorted(groups[ends[row]].tolist())
            between[first, second].append(row)
        totals, sure = {}, []
        for link, rows in between.items():
            totals[link] = float(support[rows].sum())
            unaided = np.count_nonzero(scores[rows] > 1) < 2
            if totals[link] > price + MARGIN * unaided and scores[rows].sum() > rivals[rows].max() + LEAD:
                sure.append(link)
        yield Progress(1, "Checking the joins")
        sure = sure or _in_loops(totals, price)
        if not sure:
            return groups
        for first, second in sure:
            groups[groups == groups[second]] = groups[first]


def is_whole(layout: Layout, members: Bools) -> bool:
    """Whether a group has no hole, and no stretch of border that winds as its seams do."""
    shapes = layout.judge.shapes
    inside = members[shapes.owners]
    if layout.free[inside].all():
        return False
    border, *holes = sorted(_silhouette(layout, members), key=trace.area, reverse=True)
    rings = np.split(as_points(shapes.points), shapes.starts[1:])
    smallest = min(trace.area(rings[piece]) for piece in np.flatnonzero(members))
    if any(-trace.area(hole) > SMALLEST_HOLE * smallest for hole in holes):
        return False
    return openness(layout, members, border) < 0.7


def openness(layout, members, border):
    shapes = layout.judge.shapes
    inside = members[shapes.owners]
    # Convex corners are found on borders too, so only hollows tell a seam from a border.
    hollows = (-shapes.bends - 0.01).clip(0)
    border = trace.resample(border, int(trace.perimeter(border) / STEP))
    points = np.flatnonzero(inside & layout.free)
    places = layout.places(points)
    nearest = [np.abs(as_complex(border) - place).argmin() for place in places]
    winding = np.bincount(nearest, hollows[points], len(border))
    window = min(int(OPEN_LENGTH / STEP), len(border))
    sums = np.convolve(np.append(winding, winding[:window]), np.ones(window) / window, "valid")
    return sums.max() / max(hollows[inside & ~layout.free].mean(), 1e-6)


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


def _silhouette(layout: Layout, members: Bools) -> list[Floats]:
    """The boundaries of a group with its cracks filled, in sizes."""
    shapes = layout.judge.shapes
    places = as_points(layout.places(np.arange(len(shapes.points))))
    own = places[members[shapes.owners]]
    pitch = CRACK / 3
    corner = own.min(axis=0) - CRACK
    mask = Image.new("1", tuple((np.ptp(own, axis=0) / pitch + 7).astype(int).tolist()))
    draw = ImageDraw.Draw(mask)
    rings = np.split((places - corner) / pitch, shapes.starts[1:])
    for piece in np.flatnonzero(members):
        draw.polygon(rings[piece].ravel().tolist(), fill=1)
        draw.line(rings[piece].ravel().tolist(), fill=1, width=3)
    return [outline * pitch + corner for outline in trace.trace(np.asarray(mask))]
