"""From posed groups to an `Assembly`: groups set square, and seams told in the pieces' own outline points."""

import numpy as np

from solver.arrays import Complexes, Floats
from solver.geometry import Box, Pose
from solver.graph import ranked
from solver.photo.freeform.calibrate import Matching
from solver.photo.freeform.contact import Pairs, find_contact
from solver.photo.freeform.groups import PosedGroups
from solver.photo.freeform.grow import OpenJoins
from solver.photo.freeform.match import SECTOR
from solver.photo.model import GUESSES, Assembly, Seam, certainties, edge_indices
from solver.work import Pausing

_SQUARING_POINTS = 4000  # enough to find a group's box
_SQUARING_ANGLES = 45  # tried in a quarter turn, and again within the best one's step


def report(matching: Matching, posed: PosedGroups, whole: bool, least: float) -> Pausing[Assembly]:
    """The assembly, at about the photos' own scale. A guess must score `least`."""
    yield from posed.refit()
    seams = yield from _records(matching, posed.seams, posed.leads.clip(0), certain=True)
    ranking, groups = (yield from OpenJoins(posed, matching.matches).rank()), ranked(posed.groups)
    leads = np.minimum(ranking.leads, ranking.scores - matching.fluke)
    best = np.argsort(-leads)
    best = best[ranking.scores[best] > least][: 0 if whole else GUESSES * groups.max()]
    guesses = yield from _records(
        matching, matching.matches.pairs.take(ranking.rows[best]), leads[best], certain=False
    )
    outlines, squarings = posed.outlines, []
    for group in range(groups.max() + 1):
        yield
        squarings.append(_squaring(posed.places(outlines.sample(np.flatnonzero(groups == group), 1)[0])))
    poses = Pose(*np.array(squarings)[groups].T) @ posed.poses @ Pose(1, -outlines.centres)
    transforms = (Pose(outlines.calibration.width, 0) @ poses).matrix() @ outlines.calibration.matrices
    return Assembly(groups, transforms, None, seams, guesses, whole and not groups.any())


def _records(matching: Matching, pairs: Pairs, leads: Floats, certain: bool) -> Pausing[list[Seam]]:
    """A `Seam` for each pair that touches."""
    outlines, claims, records = matching.scorer.outlines, matching.matches.claims, []
    for row, certainty in enumerate(certainties(leads, certain)):
        yield
        piece, mate = int(pairs.pieces[row]), int(pairs.mates[row])
        contact = find_contact(outlines, pairs.take(slice(row, row + 1)), stride=1)
        seam = contact.take(contact.touching(2 * matching.scorer.noise))
        if len(seam.points) < 2:
            continue
        start = np.diff(seam.points, prepend=seam.points[-1] - outlines.counts[piece]).argmax()
        points, mate_points = np.roll(seam.points, -start), np.roll(seam.mate_points, -start)
        middle = int(points[len(points) // 2])
        candidates = outlines.owners[claims.mate_points[np.abs(claims.sectors - middle // SECTOR) <= 1]]
        records.append(
            Seam(
                piece=piece,
                span=tuple(outlines.sources[points[[0, -1]]].tolist()),
                mate=mate,
                mate_span=tuple(outlines.sources[mate_points[[-1, 0]]].tolist()),
                edge_index=float(edge_indices(outlines.points[points])),
                candidates=tuple(sorted({mate, *candidates.tolist()} - {piece})),
                compared=int(matching.proposals.compared[middle]),
                possible=matching.proposals.possible,
                certainty=certainty,
                searched=matching.proposals.possible,
                indexed=int(matching.proposals.compared[middle]),
            )
        )
    return records


def _squaring(places: Complexes) -> Pose:
    """The pose that gives points their smallest box, lying down, with its corner at the origin."""
    rotation, few = 1 + 0j, places[:: len(places) // _SQUARING_POINTS + 1]
    for reach in (np.pi / 4, np.pi / 2 / _SQUARING_ANGLES):
        rotations = rotation * np.exp(1j * np.linspace(-reach, reach, _SQUARING_ANGLES + 1))
        turned = rotations[:, None] * few
        widths, heights = np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)
        best = (widths * heights).argmin()
        rotation = rotations[best]
    rotation *= 1j if heights[best] > widths[best] else 1
    return Pose(rotation, -Box.around(rotation * places).low)
