"""What the stages of photo import hand to each other.

Photo points are (x, y) in the upright, full-size photo, whose first pixel covers 0 <= x, y < 1.
"""

import io
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import NamedTuple, TypeVar

import numpy as np
from PIL import Image

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import areas, as_complex, encloses
from solver.photo.ranking import logistic

GUESSES = 3  # that are offered for each open side or loose group
_CAUTION = 3  # log odds are divided by this, as the stages count some evidence more than once
_LEAST_CHANCE = 1e-12  # keeps log odds finite
_SHORTEST_CHORD = 1e-3  # piece widths


class Sighting(NamedTuple):
    """Where else a piece shows."""

    photo: int
    outline: Floats


@dataclass(frozen=True, eq=False)
class Piece:
    """A loose piece lifted off a photo."""

    photo: int
    outline: Floats  # (points, 2) photo points, evenly spaced, clockwise on screen, the first not repeated
    crop: Image.Image | bytes  # the photo round the piece; as a JPEG it takes a fifteenth of the memory
    origin: tuple[float, float]
    scale: float  # a photo point p lies at (p - origin) * scale in the picture
    sightings: tuple[Sighting, ...] = ()  # in other photos

    @property
    def picture(self) -> Image.Image:
        """The crop in RGB. Each use decodes it anew."""
        return (
            Image.open(io.BytesIO(self.crop), formats=["JPEG"]) if isinstance(self.crop, bytes) else self.crop
        )


class Tile(NamedTuple):
    """One piece of a built part. Its open sides are traced; those inside the part follow the grid."""

    cell: tuple[int, int]  # row and column within the part
    outline: Floats  # as a piece's
    transform: Floats  # (3, 3) from photo points to the part's frame: square, and at the groups' scale


@dataclass(frozen=True, eq=False)
class Built(Piece):
    """Pieces that are already joined on the real table: a frame, an island, or all that surrounds a hole.

    Where the photo's edge cuts the part, the outline runs straight along that edge.
    """

    holes: tuple[Floats, ...] = ()  # as the outline, but anticlockwise: the part is always on the right
    tiles: tuple[Tile, ...] = ()  # once its grid is known
    on_box: Floats | None = None  # (3, 3) from photo points to the box picture's, once found there

    def covers(self, point: complex) -> bool:
        """Whether a photo point lies on the part, and in none of its holes."""
        return sum(encloses(as_complex(line), point) for line in (self.outline, *self.holes)) == 1


_AnyPiece = TypeVar("_AnyPiece", bound=Piece)


class Fault(Enum):
    """Why a photo will not do, and what to do about it, in words for a player."""

    DARK = "It is too dark: add light."
    SMALL = "The pieces are too small in it: move closer, and take several photos."
    BLURRED = "It is blurred: hold still, and tap the pieces to focus."
    GLARE = "Glare washes out some pieces: turn off the flash, or move the lamp aside."
    CAMOUFLAGE = "The pieces are too like the table: use a surface of another colour."
    TOUCHING = "Many pieces touch or are joined: spread them apart."
    SLANT = "It was taken at too steep a slant: shoot from straight above."
    NO_TABLE = "No plain surface shows in it: lay the pieces on one, with gaps between them."


@dataclass(frozen=True)
class Found:
    """What one photo holds."""

    pieces: list[Piece]  # in reading order
    cut_off: list[Floats]  # outlines of pieces that the photo's frame cuts
    faults: list[Fault] = field(default_factory=list)
    built: list[Built] = field(default_factory=list)

    def enlarged(self, factor: float) -> "Found":
        """The same, in the pixels of a photo of which only a copy `factor` times smaller was searched."""
        built = [
            replace(_enlarged(part, factor), holes=tuple(hole * factor for hole in part.holes))
            for part in self.built
        ]
        pieces = [_enlarged(piece, factor) for piece in self.pieces]
        return Found(pieces, [outline * factor for outline in self.cut_off], self.faults, built)


def _enlarged(piece: _AnyPiece, factor: float) -> _AnyPiece:
    x, y = piece.origin
    return replace(
        piece, outline=piece.outline * factor, origin=(x * factor, y * factor), scale=piece.scale / factor
    )


@dataclass(frozen=True)
class Seam:
    """The record of a match, certain or guessed, on a grid or not: two stretches of outline that mate.

    A span is (first, last) point, clockwise, and may wrap round.
    """

    piece: int
    span: tuple[int, int]
    mate: int
    mate_span: tuple[int, int]
    edge_index: float  # signed area between the stretch and its chord, over the chord's length squared
    candidates: tuple[int, ...]  # pieces that were shortlisted for this stretch
    compared: int  # sides that were aligned with this one or, with no grid, stretches that were compared
    possible: int  # stretches that there were to choose from
    certainty: float  # above 0.5 if certain, and below for a guess; it ranks them, and is no probability
    searched: int  # of the possible, those that could mate at all: no flat side can
    indexed: int  # of those, the ones that the edge index left


@dataclass(frozen=True, eq=False)
class Gap:
    """Room for one piece, beside or within a built part. Points are those of the part's photo."""

    part: int  # in `Assembly.built`
    cell: tuple[int, int]  # on the grid of the part's tiles
    corners: Floats  # (4, 2) clockwise
    sides: tuple[Floats, ...]  # the open sides that face it; none if it lies further from the part
    unfilled: bool = False  # it is a hole, and none of the pieces shown fits it


@dataclass(frozen=True, eq=False)
class Place:
    """Where a loose piece goes: on the box picture, or in a gap."""

    piece: int
    transform: Floats  # (3, 3) from its photo's points to those of the box picture, or of the gap's photo
    at: tuple[float, float]  # the centre of its cell there
    turn: float  # degrees clockwise, from how it lies in its photo
    certainty: float  # as a seam's
    gap: int | None = None  # in `Assembly.gaps`

    @property
    def certain(self) -> bool:
        return self.certainty > 1 / 2


@dataclass(frozen=True, eq=False)
class Assembly:
    """Pieces put together as far as is certain. All groups share one scale."""

    groups: Ints  # (pieces,) 0 is the largest; a loose piece is a group of its own
    transforms: Floats  # (pieces, 3, 3) from photo points (x, y, 1) to the group's frame; never a mirror
    cells: Ints | None  # (pieces, 2) row and column within the group; None without a grid
    seams: list[Seam]  # every pair of neighbours within a group, in the order in which they were joined
    guesses: list[Seam]  # the best candidates for stretches left open, likeliest first
    complete: bool
    on_box: list[Place] = field(default_factory=list)  # the best few for each piece, likeliest first
    built: list[Built] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    in_gaps: list[Place] = field(default_factory=list)  # the best few for each piece and gap, likeliest first

    def photo_of(self, place: Place) -> int:
        """The photo that shows a place's gap."""
        assert place.gap is not None
        return self.built[self.gaps[place.gap].part].photo


def edge_indices(stretches: Complexes) -> Floats:
    """`Seam.edge_index` for (..., points) stretches in piece widths. A knob's is positive."""
    indices: Floats = (
        areas(stretches) / np.abs(stretches[..., -1] - stretches[..., 0]).clip(_SHORTEST_CHORD) ** 2
    )
    return indices


def certainties(log_odds: Floats, certain: bool) -> list[float]:
    """`Seam.certainty` for some matches."""
    return [(certain + chance) / 2 for chance in logistic(log_odds / _CAUTION).tolist()]


def log_odds_of(certainty: Floats) -> Floats:
    """The inverse of `certainties`."""
    chances = (2 * certainty - (certainty > 1 / 2)).clip(_LEAST_CHANCE, 1 - _LEAST_CHANCE)
    return np.asarray(_CAUTION * np.log(chances / (1 - chances)))
