"""A built part that was photographed again. The loose pieces that go in both photos tie them together."""

import numpy as np

from game.lead.laid import PROBES, Laid
from game.lead.lead import Lead
from game.lead.links import BOX, CERTAIN, Link
from game.table.puzzle import Records
from solver.geometry import fit_homography, project

AGREEING = 3  # guesses that show two parts to be one, as does a single piece that is certain in both
SLACK = 1.0  # piece widths by which one piece's poses may mispredict another's
MOST_TRIED = 30  # pieces
SMALLER = 0.8  # of an earlier photo's pieces, below which the later one is only a close-up


def ties(lead: Lead, new: list[int]) -> list[Link]:
    """For each of the new parts that an earlier photo shows too, a link onto it there."""
    laid = Laid(lead)
    older = [part for part in np.flatnonzero(~laid.loose[:BOX]).tolist() if part not in new]
    found = ([tie for old in reversed(older) if (tie := _tie(laid, lead.links, part, old))] for part in new)
    return [own[0] for own in found if own]


def redundant(lead: Lead, laid: Laid, shown: list[int]) -> set[int]:
    """The parts to leave out of a solve, in which a gap that shows twice would be its own rival."""
    links, parts = lead.links, set()
    tied = links[~laid.loose[links["piece"]] & np.isin(links["piece"], shown) & np.isin(links["onto"], shown)]
    for new, old, matrix, *_ in map(Link.of, tied):
        width = laid.spots(np.array([new]), matrix)[1][0]
        parts.add(old if width**2 > SMALLER * laid.widths[old] ** 2 else new)
    return parts


def _tie(laid: Laid, links: Records, new: int, old: int) -> Link | None:
    ours, theirs = _best(laid, links, new), _best(laid, links, old)
    pieces, here, there = np.intersect1d(ours["piece"], theirs["piece"], return_indices=True)
    if not len(pieces):
        return None
    ours, theirs = ours[here], theirs[there]
    certainty = np.minimum(ours["certainty"], theirs["certainty"])
    probes = laid.middles[pieces, None] + laid.widths[pieces, None] * np.append(PROBES, -PROBES[1:])
    points, targets = (project(rows["matrix"][:, None], probes) for rows in (ours, theirs))
    tried, widths = np.argsort(-certainty)[:MOST_TRIED], laid.spots(pieces, theirs["matrix"])[1]
    matrices = theirs["matrix"][tried] @ np.linalg.inv(ours["matrix"][tried])
    agree = np.abs(project(matrices[:, None, None], points) - targets).max(axis=2) < SLACK * widths
    support = agree @ np.where(certainty > CERTAIN, AGREEING, 1)
    if support.max() < AGREEING:
        return None
    best = int(support.argmax())
    if agree[best].sum() < 2 * AGREEING:  # too few to fix a perspective
        return Link(new, old, matrices[best])
    return Link(new, old, fit_homography(points[agree[best]].ravel(), targets[agree[best]].ravel()))


def _best(laid: Laid, links: Records, part: int) -> Records:
    """Each piece's likeliest link onto a part."""
    rows = links[(links["onto"] == part) & laid.loose[links["piece"]]]
    rows = rows[np.argsort(-rows["certainty"], kind="stable")]
    best: Records = rows[np.unique(rows["piece"], return_index=True)[1]]
    return best
