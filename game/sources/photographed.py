"""Photographed puzzles: the solver ran at import, and kept a record of its joins and guesses."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from game.table.puzzle import Finding, Photos, Puzzle, Records, Step
from solver.arrays import Bools, Complexes, Floats, Ints
from solver.work import Work

# How the photo solver came by a fit.
FINDING = np.dtype([("edge_index", "<f4"), ("candidates", "<i4"), ("compared", "<i4"), ("possible", "<i4")])


@dataclass(frozen=True, eq=False)
class Photographed:
    """A `Source`."""

    photos: Photos
    groups: Ints
    findings: Records  # FINDING, one for each fit
    candidates: Ints  # the pieces that the index left, for one finding after another
    complete: bool
    fiendish = False

    def seam_count(self, puzzle: Puzzle) -> int:
        return int(puzzle.certain.sum()) // 2

    def open_share(self, puzzle: Puzzle) -> Floats:
        count, points = puzzle.outlines.shape
        first, last = puzzle.fits["span"].T
        changes = np.zeros((count, 2 * points), np.int32)
        np.add.at(changes, (puzzle.fits["piece"], first), 1)
        np.add.at(changes, (puzzle.fits["piece"], first + (last - first) % points), -1)
        covered = changes.cumsum(axis=1, dtype=np.int32).reshape(count, 2, points).any(axis=1)
        return np.asarray(1 - covered.mean(axis=1))

    def true_fits(self, puzzle: Puzzle) -> Work[Bools]:
        yield from ()
        return puzzle.certain

    def steps(self, puzzle: Puzzle, group: Ints, position: Complexes, angle: Floats) -> Iterator[Step]:
        ends = self.findings["candidates"].cumsum()
        for fit in np.flatnonzero(~puzzle.found_fits["guess"]).tolist():
            edge_index, count, compared, possible = self.findings[fit].item()
            candidates = self.candidates[ends[fit] - count : ends[fit]]
            yield Finding(fit, edge_index, candidates, None, compared, possible)
