"""From a layout on the grid to an `Assembly`: every piece's pose, and the record of each seam."""

import numpy as np

from solver.arrays import Ints
from solver.geometry import Pose, unit
from solver.photo.grid.match import PAIRS_AT_ONCE, index_counts, look_up, pair_keys, seam_gaps
from solver.photo.grid.sides import Sides
from solver.photo.grid.verify import Round, is_closed
from solver.photo.model import GUESSES, Assembly, Seam, certainties
from solver.photo.ranking import best_ranks
from solver.photo.register.calibration import Calibration
from solver.photo.register.pose_graph import Ties, optimise_poses
from solver.square import DIRECTIONS, SPINS, Layout, direction_of, piece_of
from solver.work import Pausing

_TIED = slice(1, None, 5)  # the probes that tie two poses together; more add only time
_SPOILT, _LEAST_TRUST = (
    2,
    1e-4,
)  # times the median gap, from which a seam hardly pulls; and what it still does
_STEPS = 3  # of Gauss-Newton, from square cells


def report(
    last: Round, layout: Layout, seams: Ints, calibration: Calibration, spans: Ints
) -> Pausing[Assembly]:
    """The assembly, at about the photos' own scale. `spans`, (sides, 2), are the sides' outline points."""
    yield
    poses = Pose(calibration.width, 0) @ (yield from _poses(last.sides, layout, seams))
    joins = yield from _records(last, seams, spans, certain=True)
    guesses = yield from _records(last, _guesses(last, layout, seams), spans, certain=False)
    complete = not layout.groups.any() and is_closed(last.sides, layout, seams, 0)
    return Assembly(
        layout.groups, poses.matrix() @ calibration.matrices, layout.cells, joins, guesses, complete
    )


def _poses(sides: Sides, layout: Layout, seams: Ints) -> Pausing[Pose]:
    """Each piece starts square in its cell; then all are fitted together and each group is squared up."""
    headings = np.take(SPINS, direction_of(np.array(DIRECTIONS), layout.turns[:, None]))
    squaring = (headings * sides.poses.rotation.reshape(-1, 4).conj()).sum(axis=1)
    centres = sides.poses.shift.reshape(-1, 4).mean(axis=1)
    poses = Pose(unit(squaring), (layout.cells + 0.5) @ np.array([1j, 1])) @ Pose(1, -centres)
    parts = []
    for batch in np.array_split(seams, len(seams) // PAIRS_AT_ONCE + 1):
        yield
        _, to_mate, places, _, gaps = seam_gaps(sides, batch)
        tied = np.stack([to_mate.inverse().apply(places[:, _TIED]), places[:, _TIED]], axis=1)
        parts.append((tied, np.abs(gaps).mean(axis=1, keepdims=True)))
    if len(seams):
        tied, gaps = map(np.concatenate, zip(*parts, strict=True))
        usual = (_SPOILT * np.median(gaps)) ** 4 + np.finfo(np.float32).tiny
        trust = usual / (usual + gaps**4) + _LEAST_TRUST
        poses = yield from optimise_poses(poses, Ties(piece_of(seams), tied), _STEPS, trust)
    askew = np.zeros(layout.groups.max() + 1, complex)
    np.add.at(askew, layout.groups, squaring * poses.rotation.conj())
    return Pose(unit(askew)[layout.groups], 0) @ poses


def _guesses(last: Round, layout: Layout, seams: Ints) -> Ints:
    """The best few pairs, (guesses, 2), for each side left open, the likeliest first."""
    pairs = last.compared.pairs
    groups, taken = layout.groups[piece_of(pairs)], np.isin(pairs, seams) | last.sides.flat[pairs]
    rows = np.flatnonzero(~taken.any(axis=1) & (groups[:, 0] != groups[:, 1]))
    best: Ints = rows[best_ranks(pairs[rows], last.beliefs[rows]) < GUESSES]
    return pairs[best[np.argsort(-last.beliefs[best])]]


def _records(last: Round, pairs: Ints, spans: Ints, certain: bool) -> Pausing[list[Seam]]:
    compared = last.compared.pairs
    tails, heads = compared.T.ravel(), compared[:, ::-1].T.ravel()
    order = np.argsort(tails)
    starts, others = np.searchsorted(tails[order], np.arange(len(spans) + 1)), piece_of(heads[order])
    log_odds = np.append(last.beliefs, 0)[look_up(pair_keys(compared), pair_keys(pairs))]
    records, searched, indexed = [], *(counts.tolist() for counts in index_counts(last.sides))
    for (side, mate), certainty in zip(pairs.tolist(), certainties(log_odds, certain), strict=True):
        candidates = others[starts[side] : starts[side + 1]].tolist()
        records.append(
            Seam(
                piece=piece_of(side),
                span=tuple(spans[side].tolist()),
                mate=piece_of(mate),
                mate_span=tuple(spans[mate].tolist()),
                edge_index=float(last.sides.indices[side]),
                candidates=tuple(sorted({*candidates, piece_of(mate)})),
                compared=len(candidates),
                possible=len(spans) - len(DIRECTIONS),
                certainty=certainty,
                searched=searched[side],
                indexed=indexed[side],
            )
        )
        if len(records) % PAIRS_AT_ONCE == 0:
            yield
    return records
