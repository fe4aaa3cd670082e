"""Generated puzzles: the solver is told each side's teeth, and searches as the player watches."""

import math
from dataclasses import dataclass

import numpy as np

import solver
from game.sources.teeth_search import TeethSearch
from game.table.puzzle import FIT, Art, Puzzle, are_made
from game.table.steps import Sides
from solver import square
from solver.arrays import Bools, Complexes, Floats, Ints
from solver.make.edge_styles import piece_outlines
from solver.work import Progress, Work

OUTLINE_BATCH = 250  # pieces drawn between two frames


@dataclass(frozen=True, eq=False)
class Teeth:
    """A `Source`."""

    profiles: Ints
    cut: str
    fiendish: bool
    complete = True
    photos = None

    @property
    def groups(self) -> Ints:
        return np.zeros(len(self.profiles), np.intp)

    def seam_count(self, puzzle: Puzzle) -> int:
        return int(self.profiles.any(axis=2).sum()) // 2

    def open_share(self, puzzle: Puzzle) -> Floats:
        return np.asarray(1 - self.profiles.any(axis=2).mean(axis=1))

    def true_fits(self, puzzle: Puzzle) -> Work[Bools]:
        """Where false fits abound, the solver has to search for the true ones."""
        if not self.fiendish:
            return puzzle.certain
        solution = yield from solver.solving(self.profiles, seconds=math.inf)
        return are_made(puzzle.fits, solution.cells @ np.array([1j, 1]), solution.turns * 90.0)

    def search(self, puzzle: Puzzle) -> TeethSearch:
        spans = np.tile(_side_spans(puzzle.outlines), (puzzle.count, 1))
        return TeethSearch(puzzle, Sides(self.profiles, spans, self.cut), self.fiendish)


def toothed_puzzle(code: str, teeth: Teeth, art: Art, turn_step: int) -> Work[Puzzle]:
    """Draw the outlines, and ask the solver which sides fit."""
    drawn = []
    for start in range(0, len(teeth.profiles), OUTLINE_BATCH):
        batch = teeth.profiles[start : start + OUTLINE_BATCH]
        drawn.append(piece_outlines(batch, teeth.cut).view(np.complex64)[..., 0])
        yield Progress(start / len(teeth.profiles), "Cutting")
    outlines = np.concatenate(drawn)
    sides, mates = solver.matching_sides(teeth.profiles).T
    spans, facing = _side_spans(outlines), square.direction_of(sides)
    fits = np.zeros(len(sides), FIT)
    fits["piece"], fits["mate"], fits["certainty"] = square.piece_of(sides), square.piece_of(mates), 1
    fits["offset"], fits["turn"] = np.take(square.OUTWARD, facing), square.turns_to_meet(sides, mates) * 90
    fits["span"], fits["mate_span"] = spans[facing], spans[square.direction_of(mates)]
    return Puzzle(code, outlines, art, fits, teeth, turn_step)


def _side_spans(outlines: Complexes) -> Ints:
    """The span of the side that faces in each direction."""
    return (np.arange(4)[:, None] + np.arange(2)) % 4 * int(outlines.shape[1] // 4)
