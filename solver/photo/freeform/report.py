"""From a layout to an `Assembly`: groups set square, and seams told in the pieces' own outline points."""

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_complex, as_points
from solver.photo import trace
from solver.photo.freeform.contact import Pairs, feel
from solver.photo.freeform.layout import Layout
from solver.photo.freeform.matches import SECTOR
from solver.photo.freeform.shapes import STEP
from solver.photo.freeform.survey import Survey
from solver.photo.model import Seam
from solver.photo.poses import pose_matrix
from solver.work import Progress, Work


def ranked_groups(groups: Ints) -> Ints:
    """The groups numbered from the largest down."""
    _, numbers, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[numbers]


def square_transforms(layout: Layout, survey: Survey) -> Work[Floats]:
    """From photo points to frames in which each group has its smallest box, at the origin, lying down.

    The unit is a pixel of a typical photo.
    """
    shapes = layout.judge.shapes
    zoom = np.median(survey.camera.lenses.widths)
    turns, shifts = layout.turns.copy(), layout.shifts.copy()
    for group in np.unique(layout.groups):
        members = layout.groups == group
        places = layout.places(shapes.spread(np.flatnonzero(members), 1)[0])
        turn = _squaring_turn(places[:: len(places) // 4000 + 1])
        corner = complex(*as_points(turn * places).min(axis=0))
        turns[members] *= turn * zoom
        shifts[members] = (turn * shifts[members] - corner) * zoom
        yield Progress(1, "Setting the groups square")
    return pose_matrix(turns, shifts) @ survey.camera.matrices()


def describe_seams(survey: Survey, pairs: Pairs, certainties: Floats) -> Work[list[Seam]]:
    """A `Seam` for each pair that touches."""
    shapes, claims = survey.judge.shapes, survey.matches.claims
    outlines = []
    for outline in survey.camera.corrected():
        outlines.append(as_complex(outline))
        yield Progress(0, "Describing the seams")
    order = np.argsort(claims.sectors)
    sectors, claimants = claims.sectors[order], shapes.owners[claims.mate_points[order]]
    seams = []
    for row, (piece, mate) in enumerate(zip(pairs.pieces.tolist(), pairs.mates.tolist(), strict=True)):
        contact = feel(shapes, pairs.take(slice(row, row + 1)), stride=1)
        seam = contact.take(contact.touching(2 * survey.judge.noise))
        if len(seam.points) < 2:
            continue
        start = np.diff(seam.points, prepend=seam.points[-1] - shapes.counts[piece]).argmax()
        points, mate_points = np.roll(seam.points, -start), np.roll(seam.mate_points, -start)
        middle, curve = points[len(points) // 2], shapes.points[points]
        low, high = np.searchsorted(sectors, [middle // SECTOR - 1, middle // SECTOR + 2])
        seams.append(
            Seam(
                piece=piece,
                span=_span(outlines[piece], curve),
                mate=mate,
                mate_span=_span(outlines[mate], shapes.points[mate_points[::-1]]),
                edge_index=trace.area(as_points(curve)) / max(float(abs(curve[-1] - curve[0])), STEP) ** 2,
                candidates=tuple(sorted({mate, *claimants[low:high].tolist()} - {piece})),
                compared=int(survey.proposals.compared[middle]),
                possible=survey.proposals.possible,
                certainty=float(certainties[row]),
            )
        )
        yield Progress(row / len(certainties), "Describing the seams")
    return seams


def _span(outline: Complexes, curve: Complexes) -> tuple[int, int]:
    first, last = np.abs(outline - curve[[0, -1], None]).argmin(axis=1).tolist()
    return first, last


def _squaring_turn(places: Complexes) -> complex:
    angle = 0.0
    for reach in (np.pi / 4, np.pi / 90):
        angles = angle + np.linspace(-reach, reach, 46)
        turned = np.exp(1j * angles)[:, None] * places
        widths, heights = np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)
        best = (widths * heights).argmin()
        angle = angles[best]
    return complex(np.exp(1j * angle) * (1j if heights[best] > widths[best] else 1))
