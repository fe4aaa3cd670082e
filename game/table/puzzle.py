"""What never changes during a game: each piece's outline and picture, and which pieces fit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Box, spin

FEWEST_PIECES, MOST_PIECES = 4, 5000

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
# How the photo solver came by a fit.
FINDING = np.dtype([("edge_index", "<f4"), ("candidates", "<i4"), ("compared", "<i4"), ("possible", "<i4")])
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


@dataclass(frozen=True, eq=False)
class Teeth:
    """What the solver is told about a generated puzzle."""

    profiles: Ints
    cut: str
    fiendish: bool


@dataclass(frozen=True, eq=False)
class Photos:
    """Where photographed pieces lay, and what the solver made of them."""

    jpegs: list[bytes]  # reduced copies; a large import would not fit in memory decoded
    photo: Ints  # which photo each piece is on
    outlines: Complexes  # in that reduced photo
    groups: Ints
    findings: Records  # FINDING, one for each fit
    candidates: Ints  # the pieces that the index left, for one finding after another
    complete: bool


@dataclass(frozen=True, eq=False)
class Puzzle:
    title: str
    code: str  # recreates the puzzle anywhere; empty for the player's own pictures
    outlines: Complexes  # (pieces, points), clockwise round each piece's centre
    art: Art
    found_fits: Records  # FIT, each pair once
    source: Teeth | Photos
    turn_step: int  # degrees; 0 when pieces are dealt upright and never turn

    @property
    def count(self) -> int:
        return len(self.outlines)

    @property
    def turns_freely(self) -> bool:
        return self.turn_step % 90 != 0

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
        return self.source.fiendish if isinstance(self.source, Teeth) else bool(self.fits["guess"].any())

    @cached_property
    def final_groups(self) -> int:
        return 1 if isinstance(self.source, Teeth) else int(self.source.groups.max()) + 1

    @cached_property
    def seam_count(self) -> int:
        """How many pairs of neighbours the finished puzzle has."""
        if isinstance(self.source, Teeth):
            return int(self.source.profiles.any(axis=2).sum()) // 2
        return int(np.count_nonzero(~self.found_fits["guess"]))

    @cached_property
    def open_share(self) -> Floats:
        """The part of each outline that fits nothing: a quarter on a border piece, a half on a corner."""
        if isinstance(self.source, Teeth):
            return np.asarray(1 - self.source.profiles.any(axis=2).mean(axis=1))
        points = self.outlines.shape[1]
        first, last = self.fits["span"].T
        changes = np.zeros((self.count, 2 * points), np.int32)
        np.add.at(changes, (self.fits["piece"], first), 1)
        np.add.at(changes, (self.fits["piece"], first + (last - first) % points), -1)
        covered = changes.cumsum(axis=1, dtype=np.int32).reshape(self.count, 2, points).any(axis=1)
        return np.asarray(1 - covered.mean(axis=1))

    @property
    def on_border(self) -> Bools:
        return self.open_share > 0.12

    @cached_property
    def radius(self) -> float:
        """How far from its centre any piece reaches."""
        return float(np.abs(self.outlines).max())

    @cached_property
    def reach(self) -> float:
        """Half the side of a square that holds any piece, however it may be turned."""
        if self.turns_freely:
            return self.radius
        return float(max(np.abs(self.outlines.real).max(), np.abs(self.outlines.imag).max()))

    @cached_property
    def board(self) -> Box:
        """Where the finished puzzle lies."""
        return Box.around(self.art.homes, 0.5 if isinstance(self.source, Teeth) else self.reach)

    def stretch(self, piece: int, span: Ints) -> Complexes:
        """The outline points of a span."""
        points = self.outlines.shape[1]
        first, last = span
        return np.asarray(self.outlines[piece, (first + np.arange((last - first) % points + 1)) % points])
