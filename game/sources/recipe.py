"""The choices that make a generated puzzle, and the short code that carries them."""

import datetime
import math
import re
from dataclasses import dataclass

from game.table.puzzle import FEWEST_PIECES, MOST_PIECES
from solver import outline_cells
from solver.arrays import Ints
from solver.work import InputError

PLAIN = "plain"  # stands in for a gallery picture in a puzzle of shapes alone
MOST_SEEDS = 2**63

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
_CUTS = {letter: name for name, letter in _CUT_LETTERS.items()}
_OUTLINES = {letter: name for name, letter in _OUTLINE_LETTERS.items()}
_CODE = re.compile(
    rf"([a-z]+(?:-[a-z]+)*)-(\d{{1,9}})-([{''.join(_CUTS)}])([{''.join(_OUTLINES)}])([tu])(f?)-(\d{{1,19}})"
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

    def __post_init__(self) -> None:
        if not FEWEST_PIECES <= self.pieces <= MOST_PIECES:
            raise InputError(f"A game has {FEWEST_PIECES} to {MOST_PIECES:,} pieces, not {self.pieces:,}.")
        if not 0 <= self.seed < MOST_SEEDS:
            raise InputError(f"A seed is a whole number from 0 to {MOST_SEEDS - 1}.")

    @property
    def code(self) -> str:
        if not self.gallery:
            return ""
        style = (
            _CUT_LETTERS[self.cut] + _OUTLINE_LETTERS[self.outline] + "ut"[self.turned] + "f" * self.fiendish
        )
        return f"{self.gallery}-{self.pieces}-{style}-{self.seed}"

    @classmethod
    def from_code(cls, text: str) -> "Recipe":
        """Read a code, alone or at the end of a link."""
        match = _CODE.fullmatch(text.rpartition("=")[2].strip().lower()[:100])
        if match is None:
            raise InputError(f"{text[:60]!r} is not a puzzle code. One looks like fig-96-jrt-12345.")
        gallery, pieces, cut, outline, turned, fiendish, seed = match.groups()
        return cls(
            gallery, int(pieces), _CUTS[cut], _OUTLINES[outline], turned == "t", bool(fiendish), int(seed)
        )

    @classmethod
    def daily(cls, day: datetime.date, aspects: dict[str, float]) -> "Recipe":
        """The puzzle of a day, from the gallery's names and proportions. It grows through the week."""
        number, names = day.toordinal(), sorted(aspects)
        name = names[number * 3 % len(names)]
        outline = ("rectangle", "disc", "rectangle", "heart", "ragged")[number % 5]
        pieces = whole_count(40 + 20 * day.weekday(), aspects[name], outline)
        return cls(name, pieces, ("jagged", "jagged", "classic")[number % 3], outline, seed=number)


def whole_count(pieces: int, aspect: float, outline: str = "rectangle") -> int:
    """A count near this one that suits the outline, as 1,008 fills a rectangle better than 1,000."""
    if outline == "rectangle":
        return _rectangle_count(pieces, aspect)
    near = (pieces + step * sign for step in range(4) for sign in (1, -1))
    allowed = (count for count in near if FEWEST_PIECES <= count <= MOST_PIECES)
    return next(
        (count for count in allowed if _is_symmetric(outline_cells(count, outline, 0, aspect))), pieces
    )


def _is_symmetric(cells: Ints) -> bool:
    return bool(2 * cells[:, 1].sum() == cells[:, 1].max() * len(cells))


def _rectangle_count(pieces: int, aspect: float) -> int:
    ideal, slack = math.sqrt(pieces / aspect), max(3, pieces // 5)
    grids = [
        (rows, columns)
        for rows in (1, *range(max(2, int(ideal) - 1), int(ideal) + 3))
        for columns in range(max(1, pieces // rows - 1), pieces // rows + 3)
        if max(FEWEST_PIECES, pieces - slack) <= rows * columns <= min(MOST_PIECES, pieces + slack)
    ]

    def fault(grid: tuple[int, int]) -> float:
        rows, columns = grid
        return abs(math.log(columns / rows / aspect)) + 4 * abs(math.log(rows * columns / pieces))

    return math.prod(min(grids, key=fault))
