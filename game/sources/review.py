"""Photos of loose pieces as the player checks them, and the puzzle that they make."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from PIL import Image

from game.sources.lifting import lift_puzzle
from game.table.puzzle import MOST_PIECES, Puzzle
from solver.arrays import Floats
from solver.geometry import as_complex, encloses
from solver.photo import Piece, assembling_pieces
from solver.work import InputError, Work, portion

MOST_PHOTOS = 200
ADVICE = (
    "Lay the pieces apart on a plain surface that contrasts with them, in even light, "
    "and photograph them from straight above."
)
CROP_MARGIN = 0.1  # of a piece's extent


@dataclass(eq=False)
class Shot:
    """One photo, and what was found on it. Points are pixels of the full photo."""

    name: str
    size: tuple[int, int]
    jpeg: bytes  # a reduced copy
    reduction: float
    pieces: list[Piece]
    cut_off: list[Floats] = field(default_factory=list)
    dropped: set[Piece] = field(default_factory=set)
    path: Path | None = None  # of the full photo, until the game is closed
    record: str = ""  # where it is stored with these very pieces

    @property
    def kept(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece not in self.dropped]

    def pieces_at(self, point: complex) -> list[Piece]:
        return [piece for piece in self.pieces if encloses(as_complex(piece.outline), point)]

    def add(self, piece: Piece) -> None:
        """Take in a missed piece, in place of any that was found wrongly there."""
        self.dropped.update(self.pieces_at(as_complex(piece.outline).mean()))
        self.pieces, self.record = [*self.pieces, piece], ""


@dataclass(eq=False)
class Review:
    record: str
    shots: list[Shot] = field(default_factory=list)
    played: bool = False  # a game was made of it as it now is
    edits: int = 0  # since it was opened

    @property
    def count(self) -> int:
        return sum(len(shot.kept) for shot in self.shots)

    def edited(self) -> None:
        self.played, self.edits = False, self.edits + 1

    def solving(self) -> Work[tuple[Puzzle, Floats]]:
        """The puzzle, and the angle at which each piece lay."""
        shots = self.shots
        pieces = [replace(piece, photo=number) for number, shot in enumerate(shots) for piece in shot.kept]
        if not pieces:
            raise InputError(f"No pieces were found. {ADVICE}")
        if len(pieces) > MOST_PIECES:
            raise InputError(f"A game has at most {MOST_PIECES:,} pieces; these photos show {len(pieces):,}.")
        assembly = yield from portion(assembling_pieces(pieces), 0, 0.9)
        jpegs, reductions = [shot.jpeg for shot in shots], [shot.reduction for shot in shots]
        return (yield from portion(lift_puzzle(pieces, assembly, jpegs, reductions), 0.9, 1))


def piece_from(photo: Image.Image, outline: Floats) -> Piece:
    """A piece whose outline is already known."""
    margin = math.ceil(CROP_MARGIN * np.ptp(outline, axis=0).max())
    left, top = np.clip(outline.min(axis=0) - margin, 0, photo.size).astype(int).tolist()
    right, bottom = np.clip(outline.max(axis=0) + margin, 0, photo.size).astype(int).tolist()
    return Piece(0, outline, photo.crop((left, top, right + 1, bottom + 1)), (left, top), 1.0)
