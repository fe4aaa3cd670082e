"""Puzzles from the player's own puzzle files, of teeth, colours or polygons. The solver places them."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

import solver
from game.sources.cutting import PLAIN_COLOURS, art_of
from game.sources.generated import Teeth, toothed_puzzle
from game.sources.swatches import coloured_art
from game.sources.teeth_search import TeethSearch
from game.table.puzzle import FEWEST_PIECES, MOST_PIECES, Art, Puzzle, are_made
from solver.arrays import Bools, Ints
from solver.geometry import Box, areas, as_complex, spin
from solver.polygon import Polygons, centroids
from solver.square import SPINS
from solver.teeth.files import holds_polygons, read_puzzle
from solver.teeth.index import UNKNOWN, index_teeth
from solver.teeth.polygons.files import read_polygons
from solver.work import InputError, Progress, Work, portion, reporting

MOST_BYTES = 4_000_000  # several times what the most pieces with the most teeth take
MOST_ALIKE = 200  # sides; the table lists every pair that fits
LONGEST_REACH = 20  # from a polygon's centre, in widths of a usual piece
SECONDS, PROOF_SECONDS = 10, 1.5  # to find a solution, and to look for another
REFUSALS = {
    "impossible": "has no solution: no one puzzle uses all its pieces",
    "several": "holds more than one puzzle, and the table takes one at a time",
    "timeout": f"was not solved in {SECONDS} seconds, though it may have a solution",
}
CAVEATS = {
    True: "",
    False: "has more than one solution. Any of them ends the game, and Hint leads to one.",
    None: "has a solution. The solver had no time to rule out others.",
}


@dataclass(frozen=True, eq=False)
class Filed(Teeth):
    """A `Source`. With `colours`, (pieces, 4), the teeth only stand for them."""

    colours: Ints | None = field(default=None, kw_only=True)

    def true_fits(self, puzzle: Puzzle) -> Work[Bools]:
        """Those of the solution that was found when the file was opened."""
        yield from ()
        return are_made(puzzle.fits, puzzle.art.homes, puzzle.art.upright)

    def search(self, puzzle: Puzzle) -> TeethSearch:
        sides = super().search(puzzle).sides
        colours = None if self.colours is None else self.colours.ravel()
        return TeethSearch(puzzle, sides._replace(colours=colours), self.fiendish)


def read_pieces(path: Path, name: str) -> Work[Ints | Polygons]:
    """A file's teeth, colours or polygons, if the table can take them."""
    if path.stat().st_size > MOST_BYTES:
        raise _beyond_the_table(name, f"is over {MOST_BYTES // 10**6} MB, too large for the table")
    try:
        pieces = yield from (read_polygons(path) if holds_polygons(path) else read_puzzle(path))
    except InputError as error:  # a browser keeps the file under a name of its own
        raise InputError(str(error).replace(str(path), name, 1)) from None
    values = pieces.profiles if isinstance(pieces, Polygons) else pieces
    if not FEWEST_PIECES <= len(values) <= MOST_PIECES:
        limits = f"the table takes {FEWEST_PIECES} to {MOST_PIECES:,}"
        raise _beyond_the_table(name, f"holds {len(values):,} piece{'s' * (len(values) > 1)}, and {limits}")
    if values.ndim == 3 and (values == UNKNOWN).any():
        raise _beyond_the_table(name, "has unknown teeth, which the table cannot draw")
    return pieces


def open_puzzle(path: Path, name: str) -> Work[tuple[Puzzle, str]]:
    """The puzzle, and anything that the player should know of it."""
    pieces = yield from portion(read_pieces(path, name), 0, 0.1)
    if isinstance(pieces, Polygons):
        return (yield from portion(_polygon_puzzle(pieces, name), 0.1, 1)), ""
    colours = pieces if pieces.ndim == 2 else None
    profiles = pieces if colours is None else _teeth_for(colours)
    index = yield from reporting(index_teeth(profiles), Progress(0.1, "Indexing the sides"))
    if index.counts[1:].max(initial=0) > MOST_ALIKE:
        raise _beyond_the_table(name, f"has over {MOST_ALIKE} sides alike, too many for the table")
    solving = solver.solving if colours is None else solver.solving_colours
    solution = yield from portion(solving(pieces, SECONDS), 0.1, 0.7)
    if not solution.complete:
        raise _beyond_the_table(name, REFUSALS[solution.verdict])
    unique = solution.unique
    if unique is None:
        unique = (yield from portion(solving(pieces, PROOF_SECONDS, prove_unique=True), 0.7, 0.8)).unique
    art = yield from portion(coloured_art(solution, colours), 0.8, 0.9)
    source = Filed(profiles, "jagged", not index.is_closed_by(index.lone_pairs()), colours=colours)
    puzzle = yield from portion(filed_puzzle(source, art), 0.9, 1)
    return puzzle, CAVEATS[unique] and f"{name} {CAVEATS[unique]}"


def filed_puzzle(source: Filed, art: Art) -> Work[Puzzle]:
    """Coloured pieces are plain squares."""
    puzzle = yield from toothed_puzzle("", source, art, 90)
    if source.colours is None:
        return puzzle
    top = np.linspace(-0.5, 0.5, puzzle.outlines.shape[1] // 4, endpoint=False) - 0.5j
    return replace(
        puzzle, outlines=np.tile(np.outer(SPINS, top).astype(np.complex64).ravel(), (puzzle.count, 1))
    )


def _polygon_puzzle(pieces: Polygons, name: str) -> Work[Puzzle]:
    """In the table's units, and each piece a whole number of quarter turns from its place."""
    index = yield from reporting(index_teeth(pieces.profiles), Progress(0, "Indexing the sides"))
    if index.counts[1:].max(initial=0) > 1:
        raise _beyond_the_table(name, "has sides alike, which the table allows only on squares")
    corners = (pieces.corners - centroids(pieces.corners)[:, None]) / areas(pieces.corners).mean() ** 0.5
    if np.abs(corners).max() > LONGEST_REACH:
        raise _beyond_the_table(name, "has a piece too long for the table")
    pieces = pieces._replace(corners=corners)
    solution = yield from portion(solver.solving_polygons(pieces, SECONDS), 0, 0.7)
    if not solution.complete:
        raise _beyond_the_table(name, REFUSALS[solution.verdict])
    border = (pieces.chords * spin(solution.angles)[:, None])[~pieces.profiles.any(axis=2)]
    askew = np.angle((border**4).sum(), deg=True) / 4  # the fourth power makes right angles agree
    homes, numbers = as_complex(solution.positions) * spin(-askew), np.arange(len(corners))
    box, upright = Box.around(homes), numbers % 4 * 90.0
    pieces = pieces._replace(corners=corners * spin(solution.angles - askew - upright)[:, None])
    art = art_of(None, homes - box.centre, box.size, upright, numbers // 4 % len(PLAIN_COLOURS))
    teeth = Teeth(pieces.profiles, "jagged", False, pieces)
    return (yield from portion(toothed_puzzle("", teeth, art, 90), 0.7, 1))


def _teeth_for(colours: Ints) -> Ints:
    """A row of teeth for each colour that fits only itself. That of the border is flat."""
    ranks = np.searchsorted(np.union1d(colours, [0]), colours)
    powers = 3 ** np.arange(len(np.base_repr(ranks.max(), 3)))
    half = (ranks[..., None] // powers + 1) % 3 - 1
    return np.concatenate([half, -half[..., ::-1]], axis=2).astype(np.int8)


def _beyond_the_table(name: str, fault: str) -> InputError:
    return InputError(f"{name} {fault}. The command “jagsaw solve” can say more.")
