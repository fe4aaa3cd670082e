"""Photographed puzzles: the solver ran at import, and kept a record of its joins and guesses."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from game.table.puzzle import Photos, Puzzle, Records
from game.table.steps import Finding, Lie, Shortlist, Step
from solver.arrays import Bools, Floats, Ints
from solver.work import Work

# How the photo solver came by a fit.
FINDING = np.dtype([("edge_index", "<f4"), ("candidates", "<i4"), ("compared", "<i4"), ("possible", "<i4")])


@dataclass(frozen=True, eq=False)
class Photographed:
    """A `Source`."""

    photos: Photos
    groups: Ints
    findings: Records  # FINDING, one for each fit
    candidates: Ints  # the pieces that were shortlisted, for one finding after another
    complete: bool
    indexed: Ints | None = None  # (fits, 2): `Seam.searched` and `Seam.indexed`, which format 1 lacks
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

    def search(self, puzzle: Puzzle) -> "RecordedSearch":
        return RecordedSearch(puzzle, self)


class RecordedSearch:
    """A `Search` that tells what the photo solver did at import, when every piece was loose."""

    def __init__(self, puzzle: Puzzle, source: Photographed) -> None:
        self._puzzle, self._source = puzzle, source
        self._ends = source.findings["candidates"].cumsum()

    def steps(self, lie: Lie) -> Iterator[Step]:
        return map(self._finding, np.flatnonzero(~self._puzzle.found_fits["guess"]).tolist())

    def find(self, lie: Lie, fit: int) -> Finding:
        """The counts are those of the end from which the solver found the seam."""
        return self._finding(fit % len(self._ends))._replace(fit=fit)

    def _finding(self, fit: int) -> Finding:
        source, end = self._source, self._ends[fit]
        _, count, compared, possible = source.findings[fit].item()
        pieces = source.candidates[end - count : end]
        if self._puzzle.turns_freely:
            return Finding(fit, Shortlist("stretch", possible, compared, None, pieces))
        searched, indexed = (possible, None) if source.indexed is None else source.indexed[fit].tolist()
        return Finding(fit, Shortlist("side", searched, indexed, compared, pieces))
