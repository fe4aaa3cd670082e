"""Generated puzzles: the solver is told each side's teeth, and searches as the player watches."""

import math
from dataclasses import dataclass

import numpy as np

import solver
from game.sources.teeth_search import TeethSearch
from game.table.puzzle import FIT, Art, Puzzle, are_made
from game.table.steps import Sides
from solver.arrays import Bools, Floats, Ints
from solver.make.shapes import shaping, side_spans, square_bodies
from solver.polygon import Polygons
from solver.teeth.index import index_teeth
from solver.work import Progress, Work, reporting


@dataclass(frozen=True, eq=False)
class Teeth:
    """A `Source`."""

    profiles: Ints
    cut: str
    fiendish: bool
    bodies: Polygons | None = None  # with the same profiles; None for unit squares
    complete = True
    photos = None

    @property
    def pieces(self) -> Polygons:
        return self.bodies or square_bodies(self.profiles)

    @property
    def groups(self) -> Ints:
        return np.zeros(len(self.profiles), np.intp)

    def seam_count(self, puzzle: Puzzle) -> int:
        return int(self.profiles.any(axis=2).sum()) // 2

    def open_share(self, puzzle: Puzzle) -> Floats:
        """A quarter for each flat side, whatever the tiling, so that corners and borders sort alike."""
        flat = (self.pieces.chords != 0) & ~self.profiles.any(axis=2)
        return np.asarray(np.minimum(flat.sum(axis=1) / 4, 1))

    def true_fits(self, puzzle: Puzzle) -> Work[Bools]:
        """Where false fits abound, the solver has to search for the true ones."""
        if not self.fiendish:
            return puzzle.certain
        solution = yield from solver.solving(self.profiles, seconds=math.inf)
        return are_made(puzzle.fits, solution.cells @ np.array([1j, 1]), solution.turns * 90.0)

    def search(self, puzzle: Puzzle) -> TeethSearch:
        spans = side_spans(self.pieces, puzzle.outlines.shape[1])
        return TeethSearch(puzzle, Sides(self.profiles, spans, self.cut), self.fiendish)


def toothed_puzzle(code: str, teeth: Teeth, art: Art, turn_step: int) -> Work[Puzzle]:
    """Draw the outlines, and ask the solver which sides fit."""
    pieces = teeth.pieces
    index = yield from reporting(index_teeth(pieces.profiles), Progress(0, "Cutting"))
    outlines = yield from reporting(shaping(pieces, index.lone_pairs(), teeth.cut), Progress(0.5, "Cutting"))
    pairs = index.fitting_pairs(pieces.columns)
    sides, mates = pairs[pairs[:, 0] < pairs[:, 1]].T
    yield Progress(0.9, "Cutting")
    rotations, offsets = pieces.meeting(sides, mates)
    fits = np.zeros(len(sides), FIT)
    fits["piece"], fits["mate"], fits["certainty"] = sides // pieces.columns, mates // pieces.columns, 1
    fits["offset"], fits["turn"] = offsets, np.angle(rotations, deg=True).round(3) % 360
    spans = side_spans(pieces, outlines.shape[1])
    fits["span"], fits["mate_span"] = spans[sides], spans[mates]
    return Puzzle(code, outlines, art, fits, teeth, turn_step)
