"""What pieces look like, for sorting and filtering. It uses only what the player can see on each piece."""

import numpy as np
from PIL import Image

from game.table.puzzle import Puzzle
from game.table.table import Table
from solver.arrays import Floats, Ints
from solver.geometry import areas, spin

SPOTS = 16  # colours read round each piece
INSET = 0.8  # how far out toward the outline they are read
GREY, HUES, RED_OVERLAP = 0.07, 12, 0.04  # the least chroma; bands of hue; how far red reaches into purple
RIM_DEPTH = 0.6  # in pieces: the rim of a gap is what lies this little further away than its nearest spot
ALIKE_SHARE, FEWEST_ALIKE = 0.2, 8


class Looks:
    def __init__(self, puzzle: Puzzle, picture: Image.Image) -> None:
        """`picture` is the puzzle's, reduced to a few pixels a piece so that each is an average."""
        art, self._puzzle = puzzle.art, puzzle
        self._spots = INSET * puzzle.outlines[:, np.arange(SPOTS) * puzzle.outlines.shape[1] // SPOTS]
        points = art.anchors[:, None] + self._spots * spin(art.upright)[:, None] * art.unit
        points *= picture.width / art.picture.width
        rows = points.imag.astype(np.intp).clip(0, picture.height - 1)
        columns = points.real.astype(np.intp).clip(0, picture.width - 1)
        self._colours = np.asarray(picture)[rows, columns].astype(np.float32)

    def colour_keys(self) -> Floats:
        """Keys that put greys first, then run round the hues, from dark to light within each."""
        means = Image.fromarray(self._colours.mean(axis=1).astype(np.uint8)[None])
        hue, saturation, value = np.asarray(means.convert("HSV"))[0].T / 256
        return np.asarray(
            np.where(saturation * value < GREY, -1, np.floor((hue + RED_OVERLAP) % 1 * HUES)) + value
        )

    def unlike_piece(self, piece: int) -> Floats:
        """How unlike this piece each one looks: the chamfer distance between their colours."""
        distances = self._distances(self._colours[piece])
        return np.asarray(distances.min(axis=1).mean(axis=1) + distances.min(axis=2).mean(axis=1))

    def unlike_rim(self, table: Table, gap: complex) -> Floats | None:
        """How far each piece is from having the colours round a gap, if any piece lies beside that point."""
        beside = np.flatnonzero((table.tray == 0) & (np.abs(table.position - gap) < 2 * self._puzzle.radius))
        if not len(beside):
            return None
        away = np.abs(
            table.position[beside, None] + self._spots[beside] * spin(table.angle[beside, None]) - gap
        )
        rim = self._colours[beside][away < away.min() + RIM_DEPTH]
        return np.asarray(self._distances(rim[:: 1 + len(rim) // SPOTS]).min(axis=1).mean(axis=1))

    def _distances(self, colours: Floats) -> Floats:
        """(pieces, spots, colours)."""
        own = self._colours.reshape(-1, 3)
        squares = (own**2).sum(axis=1)[:, None] + (colours**2).sum(axis=1) - 2 * own @ colours.T
        return np.asarray(np.sqrt(np.maximum(squares, 0)).reshape(-1, SPOTS, len(colours)))


def most_alike(pieces: Ints, unlike: Floats) -> Ints:
    """The best of these pieces, best first."""
    return pieces[np.argsort(unlike[pieces], kind="stable")][
        : max(FEWEST_ALIKE, int(ALIKE_SHARE * len(pieces)))
    ]


def shape_keys(puzzle: Puzzle) -> Floats:
    """Keys that put corners first, then borders, then the rest from most hollow to most knobbed."""
    return np.asarray(areas(puzzle.outlines) - 100 * np.round(4 * puzzle.open_share))
