"""What never changes during a game: each piece's outline and picture, and which pieces fit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from game.table.steps import Search
from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Box, areas, shortest_turn, spin
from solver.work import Work

FEWEST_PIECES, MOST_PIECES = 4, 5000
BORDER_SHARE = 0.12  # of an outline: less than any one side, and more than the slack between measured spans
COARSE_STEP = 60  # degrees; steps so large cannot bring a piece from any angle to within a snap
MADE_DISTANCE, MADE_DEGREES = 0.05, 3  # far above the rounding of many joins, and far below a wrong place

# Two pieces and their relative pose. A span is the first and last outline point of the stretch that mates.
FIT = np.dtype(
    [
        ("piece", "<i4"),
        ("mate", "<i4"),
        ("offset", "<c8"),  # the mate's centre in the piece's frame
        ("turn", "<f4"),  # the mate's angle less the piece's
        ("span", "<i4", 2),
        ("mate_span", "<i4", 2),
        ("certainty", "<f4"),
        ("guess", "?"),  # the solver offers it but does not vouch for it
    ]
)
Records = NDArray[Any]


@dataclass(frozen=True, eq=False)
class Art:
    """Where each piece's picture comes from. It serves drawing and staging, never the rules or the solver."""

    picture: Image.Image
    unit: float  # picture pixels to one table unit
    anchors: Complexes  # each piece's centre in the picture
    upright: Floats  # the angle at which a piece lies as it does in the picture
    homes: Complexes  # each piece's centre when the finished puzzle lies in the middle of the table
    seamless: bool  # whether the picture is the finished puzzle, rather than a sheet of separate pieces
    turns: int = 0  # clockwise quarter turns that the player has given it


@dataclass(frozen=True, eq=False)
class Photos:
    """Where pieces lie on a real table."""

    jpegs: list[bytes]  # reduced copies; a large import would not fit in memory decoded
    photo: Ints  # which photo each piece is on
    outlines: Complexes  # in that reduced photo
    parts: Ints | None = None  # the built part that each piece lies in, from 1, or 0 for a loose piece


class Source(Protocol):
    """All that the rules need to know about where a puzzle came from. game/sources has the kinds."""

    @property
    def complete(self) -> bool:
        """Whether the pieces are known to make one whole puzzle."""

    @property
    def fiendish(self) -> bool:
        """Whether wrong pieces fit as well as right ones."""

    @property
    def groups(self) -> Ints:
        """Each piece's group once every certain join is made, numbered from 0."""

    @property
    def photos(self) -> Photos | None: ...

    def seam_count(self, puzzle: "Puzzle") -> int:
        """How many pairs of neighbours those groups have."""

    def open_share(self, puzzle: "Puzzle") -> Floats:
        """The part of each outline that fits nothing: a quarter on a border piece, a half on a corner."""

    def true_fits(self, puzzle: "Puzzle") -> Work[Bools]:
        """Which fits belong to the solution."""

    def search(self, puzzle: "Puzzle") -> Search:
        """The solver at work on this puzzle."""


@dataclass(frozen=True, eq=False)
class Puzzle:
    code: str  # recreates the puzzle anywhere; empty for the player's own pictures
    outlines: Complexes  # (pieces, points), clockwise round each piece's centre
    art: Art
    found_fits: Records  # FIT, each pair once
    source: Source
    turn_step: int  # degrees; 0 when pieces are dealt upright and never turn

    @property
    def count(self) -> int:
        return len(self.outlines)

    @cached_property
    def parts(self) -> Ints:
        """For each piece the part that is built from the start, from 1, or 0 if it is dealt loose."""
        photos = self.source.photos
        return photos.parts if photos and photos.parts is not None else np.zeros(self.count, np.intp)

    @property
    def turns_freely(self) -> bool:
        return 0 < self.turn_step < COARSE_STEP

    @cached_property
    def fits(self) -> Records:
        """The found fits, then the same again as seen from the mate."""
        found = self.found_fits
        both = np.tile(found.view(np.uint8), 2).view(FIT)  # as bytes, since records are slow to copy
        back = both[len(found) :]
        for one, other in (("piece", "mate"), ("span", "mate_span")):
            back[one], back[other] = found[other], found[one]
        back["turn"] = -found["turn"]
        back["offset"] = -found["offset"] * spin(-found["turn"])
        return both

    @cached_property
    def fit_ends(self) -> tuple[Ints, Ints]:
        """The piece and the mate of every fit, as arrays that index quickly."""
        return self.fits["piece"].astype(np.intp), self.fits["mate"].astype(np.intp)

    @cached_property
    def certain(self) -> Bools:
        """Which fits are no guesses."""
        return np.asarray(~self.fits["guess"])

    @cached_property
    def has_false_fits(self) -> bool:
        return self.source.fiendish or not self.certain.all()

    @cached_property
    def seam_count(self) -> int:
        return self.source.seam_count(self)

    @cached_property
    def open_share(self) -> Floats:
        return self.source.open_share(self)

    @property
    def on_border(self) -> Bools:
        return self.open_share > BORDER_SHARE

    @cached_property
    def radius(self) -> float:
        """How far from its centre any piece reaches."""
        return float(np.abs(self.outlines).max())

    @cached_property
    def reach(self) -> float:
        """Half the side of a square that holds any piece, however it may be turned."""
        if self.turn_step % 90:
            return self.radius
        return float(max(np.abs(self.outlines.real).max(), np.abs(self.outlines.imag).max()))

    @cached_property
    def board(self) -> Box:
        """Where the finished puzzle lies."""
        homes = self.art.homes
        outer = ~Box.around(homes, -self.radius).holds(homes)
        rims = homes[outer, None] + self.outlines[outer] * spin(self.art.upright[outer, None])
        return Box.around(rims.round(4))

    @cached_property
    def fills_its_box(self) -> bool:
        size = self.board.size
        return bool(
            size.real * size.imag - areas(self.outlines).sum(dtype=float) < 0.25
        )  # far less than a piece

    @property
    def suits_a_board(self) -> bool:
        """A board would give a Fiendish puzzle away, and part of a puzzle has no outline to show."""
        return self.source.complete and not self.has_false_fits

    def reverse(self, fit: int) -> int:
        """The same fit, as seen from its mate."""
        return (fit + len(self.found_fits)) % len(self.fits)

    def stretch(self, piece: int, span: Ints) -> Complexes:
        """The outline points of a span."""
        points = self.outlines.shape[1]
        first, last = span
        return np.asarray(self.outlines[piece, (first + np.arange((last - first) % points + 1)) % points])


def misfit(fits: Records, position: Complexes, angle: Floats) -> tuple[Floats, Floats]:
    """How far fits are from being made, given every piece's pose: in distance at the seam, and in degrees."""
    piece, mate = fits["piece"], fits["mate"]
    own, other = angle[piece], angle[mate] - fits["turn"]
    gap = position[piece] - position[mate] + fits["offset"] / 2 * (spin(own) + spin(other))
    return np.abs(gap), np.abs(shortest_turn(own - other))


def are_made(fits: Records, position: Complexes, angle: Floats) -> Bools:
    gap, twist = misfit(fits, position, angle)
    return (gap < MADE_DISTANCE) & (twist < MADE_DEGREES)
