"""From a layout on the grid to an `Assembly`: every piece's pose, and the record of each seam."""

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.photo.certain import Evidence, is_closed
from solver.photo.layout import Layout, turned
from solver.photo.lens import Lenses
from solver.photo.match import lay_together, look_up, pair_keys
from solver.photo.model import Assembly, Seam
from solver.photo.odds import ranked
from solver.photo.poses import Links, fit_poses, pose_matrix, unit
from solver.photo.rows import slices
from solver.photo.sides import PROBES, Sides
from solver.work import Progress, Work

_GUESSES_PER_SIDE = 3
_CAUTION = 3  # belief propagation counts some evidence more than once
_LINKED = slice(1, None, 5)  # the probes that tie two poses together


def record(evidence: Evidence, layout: Layout, lenses: Lenses, spans: Ints) -> Work[Assembly]:
    """The assembly, at about the photos' own scale. `spans` (sides, 2) places the sides on their outlines."""
    layout = turned(layout, _likely_upright(evidence.sides, layout))
    turns, shifts = yield from _poses(evidence.sides, layout)
    width = np.median(lenses.widths[lenses.photos])
    transforms = pose_matrix(turns * width, shifts * width) @ lenses.matrices()
    seams = yield from _seams(evidence, layout.seams, spans, 0.5)
    guesses = yield from _seams(evidence, _guesses(evidence, layout), spans, 0)
    complete = not layout.groups.any() and is_closed(evidence.sides, layout, 0)
    return Assembly(layout.groups, transforms, layout.cells, seams, guesses, complete)


def _likely_upright(sides: Sides, layout: Layout) -> Ints:
    """The quarter turns that leave each group lying on its long side, with its lighter, bluer half on top."""
    sky = sides.colours[:, ::8, -1, :2].reshape(len(layout.groups), -1).mean(axis=1)
    sky -= (np.bincount(layout.groups, sky) / np.bincount(layout.groups))[layout.groups]
    down, right = (np.bincount(layout.groups, sky * along) for along in layout.cells.T)
    extents = np.zeros((len(down), 2), np.intp)
    np.maximum.at(extents, layout.groups, layout.cells)
    tall = np.sign(extents[:, :1] - extents[:, 1:]) * np.array([1, -1, 1, -1])
    turns: Ints = np.where(tall > 0, -np.inf, np.column_stack([-down, -right, down, right])).argmax(axis=1)
    return turns


def _poses(sides: Sides, layout: Layout) -> Work[tuple[Complexes, Complexes]]:
    """Each piece starts square in its cell; then all are fitted together and each group is squared up."""
    directions = 1j ** ((np.arange(4) + layout.turns[:, None]) % 4)
    squaring = (directions * sides.headings.reshape(-1, 4).conj()).sum(axis=1)
    turns, centres = unit(squaring), sides.middles.reshape(-1, 4).mean(axis=1)
    shifts = layout.cells @ np.array([1j, 1]) + (0.5 + 0.5j) - turns * centres
    parts = []
    for part in slices(len(layout.seams), 400):
        parts.append(_links(sides, layout.seams[part]))
        yield Progress(0, "Fitting the pieces together")
    if parts:
        piece, points, mate, mate_points, gaps = map(np.concatenate, zip(*parts, strict=True))
        trust = 1 / (1 + (gaps / (2 * np.median(gaps) + 1e-6)) ** 4) + 1e-4  # a spoilt side must not pull
        turns, shifts = yield from fit_poses(
            turns, shifts, Links(piece, points, mate, mate_points), trust=trust
        )
    askew = np.zeros(layout.groups.max() + 1, complex)
    np.add.at(askew, layout.groups, squaring * turns.conj())
    upright = unit(askew)[layout.groups]
    return turns * upright, shifts * upright


def _links(sides: Sides, seams: Ints) -> tuple[Ints, Complexes, Ints, Complexes, Floats]:
    """The fields of `Links`, and the mean gap of each link's seam."""
    fit = lay_together(sides, seams)
    ours, theirs = seams[:, :1], seams[:, 1:]
    points = sides.curves.points[ours, PROBES[_LINKED]] * sides.headings[ours] + sides.middles[ours]
    mate_points = fit.moved[:, _LINKED] * sides.headings[theirs] + sides.middles[theirs]
    piece, mate = np.repeat(seams // 4, points.shape[1], axis=0).T
    gaps = np.repeat(np.abs(fit.gaps).mean(axis=1), points.shape[1])
    return piece, points.ravel(), mate, mate_points.ravel(), gaps


def _guesses(evidence: Evidence, layout: Layout) -> Ints:
    """The best few pairs, (guesses, 2), for each side left open, the likeliest first."""
    pairs, log_odds = evidence.matches.pairs, evidence.beliefs.log_odds
    groups = layout.groups[pairs // 4]
    taken = np.isin(pairs, layout.seams) | evidence.sides.flat[pairs]
    rows = np.flatnonzero(~taken.any(axis=1) & (groups[:, 0] != groups[:, 1]))
    order, ranks = ranked(pairs[rows].T.ravel(), np.tile(log_odds[rows], 2))
    best = np.unique(np.tile(rows, 2)[order[ranks < _GUESSES_PER_SIDE]])
    return pairs[best[np.argsort(-log_odds[best])]]


def _seams(evidence: Evidence, pairs: Ints, spans: Ints, least: float) -> Work[list[Seam]]:
    """Records whose certainties lie within a half above `least`, so that any join outranks any guess."""
    sides, matches = evidence.sides, evidence.matches
    tails, heads = matches.pairs.T.ravel(), matches.pairs[:, ::-1].T.ravel()
    order = np.argsort(tails)
    starts, rivals = np.searchsorted(tails[order], np.arange(len(sides) + 1)), heads[order] // 4
    log_odds = np.append(evidence.beliefs.log_odds, 0)[look_up(pair_keys(matches.pairs), pairs)]
    certainties = least + 0.5 / (1 + np.exp(-log_odds / _CAUTION))
    seams = []
    for (side, mate), certainty in zip(pairs.tolist(), certainties.tolist(), strict=True):
        compared = rivals[starts[side] : starts[side + 1]].tolist()
        seams.append(
            Seam(
                piece=side // 4,
                span=tuple(spans[side].tolist()),
                mate=mate // 4,
                mate_span=tuple(spans[mate].tolist()),
                edge_index=float(sides.indices[side]),
                candidates=tuple(sorted({*compared, mate // 4})),
                compared=len(compared),
                possible=len(sides) - 4,
                certainty=certainty,
            )
        )
        if len(seams) % 200 == 0:
            yield Progress(1, "Fitting the pieces together")
    return seams
