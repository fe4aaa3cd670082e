"""The choices that make a generated puzzle, and the short code that carries them."""

import math
import re
from dataclasses import dataclass
from urllib.parse import unquote

from game.table.puzzle import FEWEST_PIECES, MOST_PIECES
from solver.make.borders import SHAPES
from solver.make.lattice import cell_size
from solver.work import InputError

PLAIN = "plain"  # stands in for a gallery picture in a puzzle of shapes alone
MOST_SEEDS = 2**63
LONGEST_MESSAGE = 2000  # letters that are searched for a code
MOST_COUNT_CHANGE = 1.5  # the factor by which an offered count may differ from the wish
COUNT_WEIGHT = 0.5  # a count that is 2% off is as bad as 1% of the picture cut off

FIRST_SQUARES = "first squares"  # the tiling of codes that name none: square bodies, and the fewest teeth

_TILING_LETTERS = {"squares": "s", "hexagons": "h", "irregular": "i", FIRST_SQUARES: ""}
_CUT_LETTERS = {"jagged": "j", "classic": "c"}
_OUTLINE_LETTERS = {
    "rectangle": "r",
    "ragged": "g",
    "disc": "o",
    "heart": "h",
    "star": "s",
    "hexagon": "x",
    "diamond": "d",
    "lace": "l",
}
_TILINGS = {letter: name for name, letter in _TILING_LETTERS.items()}
_CUTS = {letter: name for name, letter in _CUT_LETTERS.items()}
_OUTLINES = {letter: name for name, letter in _OUTLINE_LETTERS.items()}
_CODE = re.compile(
    rf"(?<![a-z\d])([a-z]+(?:-[a-z]+)*)-(\d{{1,9}})"
    rf"-([{''.join(_TILINGS)}]?)([{''.join(_CUTS)}])([{''.join(_OUTLINES)}])([tu])(f?)"
    rf"-(\d{{1,19}})(?![a-z\d])"
)


@dataclass(frozen=True)
class Recipe:
    gallery: str = ""  # empty for the player's own picture
    pieces: int = 48
    cut: str = "jagged"
    outline: str = "rectangle"
    turned: bool = True
    fiendish: bool = False
    seed: int = 0
    tiling: str = "squares"

    def __post_init__(self) -> None:
        if not FEWEST_PIECES <= self.pieces <= MOST_PIECES:
            raise InputError(f"A game has {FEWEST_PIECES} to {MOST_PIECES:,} pieces, not {self.pieces:,}.")
        if not 0 <= self.seed < MOST_SEEDS:
            raise InputError(f"A seed is a whole number from 0 to {MOST_SEEDS - 1}.")
        if self.fiendish and self.tiling not in ("squares", FIRST_SQUARES):
            raise InputError(f"A Fiendish puzzle has square pieces, so its tiling cannot be {self.tiling}.")

    @property
    def has_square_bodies(self) -> bool:
        """Whether all pieces are alike but for their teeth. Wrong pieces fit only if they are."""
        on_the_grid = self.tiling == "squares" and self.cut == "jagged" and self.outline not in SHAPES
        return on_the_grid or self.fiendish or self.tiling == FIRST_SQUARES

    @property
    def code(self) -> str:
        if not self.gallery:
            return ""
        style = (
            _CUT_LETTERS[self.cut] + _OUTLINE_LETTERS[self.outline] + "ut"[self.turned] + "f" * self.fiendish
        )
        return f"{self.gallery}-{self.pieces}-{_TILING_LETTERS[self.tiling]}{style}-{self.seed}"

    @classmethod
    def from_code(cls, text: str) -> "Recipe":
        """Read a code, alone or anywhere in a link or a message."""
        match = _CODE.search(unquote(text[:LONGEST_MESSAGE]).lower())
        if match is None:
            raise InputError(f"{text[:60]!r} is not a puzzle code. One looks like fig-96-sjrt-12345.")
        gallery, pieces, tiling, cut, outline, turned, fiendish, seed = match.groups()
        return cls(
            gallery,
            int(pieces),
            _CUTS[cut],
            _OUTLINES[outline],
            turned == "t",
            bool(fiendish),
            int(seed),
            _TILINGS[tiling],
        )


def whole_count(pieces: int, aspect: float, outline: str = "rectangle", tiling: str = "squares") -> int:
    """A count near this one that suits the outline, as 9 pieces show more of a square than 12."""
    size = cell_size(tiling)
    return _rectangle_count(pieces, aspect * size.imag / size.real) if outline == "rectangle" else pieces


def _rectangle_count(pieces: int, aspect: float) -> int:
    fewest = max(FEWEST_PIECES, math.ceil(pieces / MOST_COUNT_CHANGE))
    most = min(MOST_PIECES, int(pieces * MOST_COUNT_CHANGE))
    ideal = min(pieces, int(math.sqrt(pieces / aspect)))
    grids = [
        (rows, columns)
        for rows in range(max(1, ideal - 2), ideal + 4)
        for columns in range(math.ceil(fewest / rows), most // rows + 1)
    ]

    def fault(grid: tuple[int, int]) -> float:
        rows, columns = grid
        return abs(math.log(columns / rows / aspect)) + COUNT_WEIGHT * abs(math.log(rows * columns / pieces))

    return math.prod(min(grids, key=fault))
