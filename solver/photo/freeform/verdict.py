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

LEAD = 2.0  # over every rival, for a seam that nothing else supports
CRACK = 0.12  # the widest gap between pieces that is no hole
SMALLEST_HOLE = 0.3  # as a share of the smallest piece
OPEN_LENGTH = 2.5  # of the outline that a missing border piece lays bare


def certain_groups(layout: Layout, survey: Survey, rivals: Floats) -> Ints:
    """The groups that are left when every join that chance could explain is undone.

    A seam stands by itself if it is far better than its rivals and than any fluke. Fair seams stand
    together if they close a loop, and weak ones if they add up to what a single seam would need.
    """
    seams, scores = layout.seams, layout.scores
    groups = np.arange(len(layout.groups))
    alone = (scores > survey.fluke + LEAD / 2) & (scores > rivals + LEAD)
    while True:
        between: dict[tuple[int, int], list[int]] = defaultdict(list)
        for row, (first, second) in enumerate(np.sort(groups[np.stack(seams[:2], axis=1)]).tolist()):
            if first != second:
                between[first, second].append(row)
        totals = {ends: scores[rows].sum() for ends, rows in between.items()}
        sure = [
            ends
            for ends, rows in between.items()
            if alone[rows].any() or (len(rows) > 1 and totals[ends] > survey.fluke + LEAD)
        ]
        sure = sure or _in_loops([ends for ends, total in totals.items() if total > 0.8 * survey.chance])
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


def _in_loops(links: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The links that are part of a loop of three or four."""
    neighbours: dict[int, set[int]] = defaultdict(set)
    for first, second in links:
        neighbours[first].add(second)
        neighbours[second].add(first)
    return [
        (first, second)
        for first, second in links
        if any(
            (neighbours[third] | {third}) & (neighbours[second] - {first})
            for third in neighbours[first] - {second}
        )
    ]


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
