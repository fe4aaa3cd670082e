"""Photos of loose pieces as the player checks them, and the puzzle that they make."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from PIL import Image

from game.lead.lead import Lead
from game.sources.box import KeptBox
from game.sources.lifting import lift_puzzle
from game.table.puzzle import MOST_PIECES, Puzzle
from solver.arrays import Complexes, Floats
from solver.geometry import area, as_complex, as_points, encloses
from solver.photo import Piece, assembling_pieces
from solver.photo.model import Assembly, Built, Fault
from solver.photo.segment import extracting_pieces, splitting_piece
from solver.photo.sightings import COMPARING, take_census
from solver.work import InputError, Progress, Work, portion, reporting

MOST_PHOTOS = 200
ADVICE = (
    "Lay the pieces apart on a plain surface that contrasts with them, in even light, "
    "and photograph them from straight above."
)
CROP_MARGIN = 0.1  # of a piece's extent
RIGHT_SIZE = 0.5, 1.6  # times the usual area
ROOMY_HOLE = 3  # pieces; in a smaller hole, a loose one cannot lie clear of the sides
SAME_PLACE = 0.7  # widths between two middles, within which there is no room for two pieces

_View = TypeVar("_View", bound=Piece)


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
    faults: list[Fault] = field(default_factory=list)
    place: Floats | None = None  # the outline that the player drew round the place to look
    built: list[Built] = field(default_factory=list)

    @property
    def kept(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece not in self.dropped]

    @property
    def kept_built(self) -> list[Built]:
        return [part for part in self.built if part not in self.dropped]

    @property
    def views(self) -> list[Piece]:
        """All that was found, dropped or not."""
        return [*self.pieces, *self.built]

    def built_at(self, point: complex) -> list[Built]:
        return [part for part in self.built if part.covers(point)]

    def pieces_at(self, point: complex) -> list[Piece]:
        return [piece for piece in self.pieces if encloses(as_complex(piece.outline), point)]

    def in_hole(self, point: complex) -> bool:
        return any(encloses(as_complex(hole), point) for part in self.kept_built for hole in part.holes)

    def lies_loose(self, piece: Piece) -> bool:
        """Whether what was found in a hole is a piece, and not the hole itself, a stain or a shadow."""
        size, points = area(piece.outline), as_complex(piece.outline)
        if self.kept:
            least, most = np.multiply(RIGHT_SIZE, np.median([area(each.outline) for each in self.kept]))
        else:
            least, most = sum(area(part.outline) for part in self.kept_built) / MOST_PIECES, math.inf
        holes = (hole for part in self.kept_built for hole in part.holes if -area(hole) > ROOMY_HOLE * size)
        return least < size < most and any(
            all(encloses(as_complex(hole), point) for point in points) for hole in holes
        )

    def add(self, piece: Piece) -> None:
        """Take in a missed piece, in place of any that was found wrongly there."""
        self.dropped.update(self.pieces_at(_middle(piece)))
        self.pieces, self.record = [*self.pieces, piece], ""

    def splitting(self, stroke: Complexes) -> Work["Shot"]:
        """A copy in which the piece that a stroke crosses is two."""
        crossed = Counter(piece for point in stroke for piece in self.pieces_at(point))
        for piece, _ in crossed.most_common(1):
            if halves := (yield from splitting_piece(piece, as_points(stroke))):
                at = self.pieces.index(piece)
                return self._revised(self.pieces[:at] + halves + self.pieces[at + 1 :])
        raise InputError("Draw right across the piece to split, or all the way round the place to look.")

    def searching(self, photo: Image.Image, place: Floats | None) -> Work["Shot"]:
        """A copy with only the pieces within an outline. Known ones of the right size stay as they are."""
        found = yield from extracting_pieces(photo, 0, place)
        known = [each for each in self.pieces if place is None or encloses(as_complex(place), _middle(each))]
        if found.pieces:
            usual = np.median([area(piece.outline) for piece in found.pieces])
            known = [each for each in known if RIGHT_SIZE[0] < area(each.outline) / usual < RIGHT_SIZE[1]]
        elif not (known or found.built):
            reasons = " ".join(fault.value for fault in found.faults)
            raise InputError(f"No pieces stand out there. {reasons or ADVICE}")
        middles = np.array([_middle(piece) for piece in known], complex)
        new = [
            piece
            for piece in found.pieces
            if not (np.abs(middles - _middle(piece)) < SAME_PLACE * area(piece.outline) ** 0.5).any()
        ]
        faults = found.faults if found.pieces else self.faults
        return self._revised(
            known + new, cut_off=found.cut_off, faults=faults, place=place, built=self.built or found.built
        )

    def _revised(self, pieces: list[Piece], **changes: Any) -> "Shot":
        shot = replace(self, pieces=pieces, record="", **changes)
        shot.dropped = self.dropped & {*shot.views}
        return shot


@dataclass(eq=False)
class Review:
    record: str
    shots: list[Shot] = field(default_factory=list)
    played: bool = False  # a game was made of it as it now is
    edits: int = 0  # since it was opened
    box: Shot | None = None  # the picture on the box, at its full size
    lead: Lead | None = None
    saved_at: float = 0  # by this window, or before it opened the review
    _best: dict[Piece, Piece] = field(default_factory=dict)  # for each view, the best one of its piece
    _kept_box: KeptBox | None = None
    _copies: dict[Piece, Piece] = field(default_factory=dict)
    _lost: dict[Shot, list[Floats]] = field(default_factory=dict)

    @property
    def pages(self) -> list[Shot]:
        return self.shots + ([self.box] if self.box else [])

    @property
    def kept_built(self) -> list[Built]:
        return [part for shot in self.shots for part in shot.kept_built]

    @property
    def compared(self) -> bool:
        """Whether `comparing` has seen these very photos and pieces."""
        views = [piece for shot in self.shots for piece in shot.pieces]
        return [*self._lost] == self.shots and [*self._best] == views

    @property
    def numbers(self) -> dict[Piece, int]:
        """Each kept view's piece, from 1, as in the guide."""
        numbers = {view: number for number, view in enumerate(self._used(), 1)}
        by_best = {self._best.get(view, view): number for view, number in numbers.items()}
        return {view: by_best[self._best.get(view, view)] for shot in self.shots for view in shot.kept}

    @property
    def count(self) -> int:
        return len(self._used())

    @property
    def best_views(self) -> list[Piece]:
        return [*self._used()]

    @property
    def repeats(self) -> set[Piece]:
        """The kept views of pieces that another photo shows better."""
        return {view for shot in self.shots for view in shot.kept}.difference(self._used())

    def lost(self, shot: Shot) -> list[Floats]:
        """The pieces that this photo's edge cuts off, and that no other shows whole."""
        return self._lost.get(shot, shot.cut_off)

    def comparing(self, *coming: Shot) -> Work[None]:
        """Find the pieces that show in several photos, of these and of any that are about to be added."""
        if self.compared and not coming:
            return
        shots = [*self.shots, *coming]
        views = [piece for shot in shots for piece in shot.pieces]
        found = [replace(piece, photo=number) for number, shot in enumerate(shots) for piece in shot.pieces]
        best, lost = yield from reporting(
            take_census(found, [shot.cut_off for shot in shots]), Progress(0, COMPARING)
        )
        self._best = {view: views[index] for view, index in zip(views, best.tolist(), strict=True)}
        self._lost = dict(zip(shots, lost, strict=True))

    def _used(self) -> dict[Piece, int]:
        """One view of each piece, with its photo: the best, unless the player dropped that."""
        kept = {view: number for number, shot in enumerate(self.shots) for view in shot.kept}
        chosen: dict[Piece, Piece] = {}
        for view in kept:
            best = self._best.get(view, view)
            chosen.setdefault(best, best if best in kept else view)
        return {view: photo for view, photo in kept.items() if chosen[self._best.get(view, view)] is view}

    def edited(self) -> None:
        self.played, self.edits = False, self.edits + 1

    def renew(self, record: str) -> None:
        """Become a review that has never been stored."""
        self.record = record
        for shot in self.pages:
            shot.record = ""
        if self.lead:
            self.lead.record = ""

    def in_photo(self, view: _View) -> _View:
        """A view with its photo's number; one past the last if that was removed.

        It is the same object each time, by which the box picture remembers it.
        """
        photos = (number for number, shot in enumerate(self.shots) if view in shot.views)
        photo, copy = next(photos, len(self.shots)), self._copies.get(view)
        if copy is None or copy.photo != photo:
            self._copies[view] = replace(view, photo=photo)
        return cast(_View, self._copies[view])

    @property
    def kept_box(self) -> KeptBox | None:
        if not (self.box and self._kept_box and self._kept_box.jpeg is self.box.jpeg):
            self._kept_box = KeptBox(self.box.jpeg) if self.box else None
        return self._kept_box

    def assembling(self, pieces: list[Piece], built: list[Built]) -> Work[Assembly]:
        return assembling_pieces(pieces, built, box.take() if (box := self.kept_box) else None)

    def solving(self) -> Work[tuple[Puzzle, Floats]]:
        """The puzzle, and the angle at which each piece lay."""
        yield from self.comparing()
        shots, pieces = self.shots, [*map(self.in_photo, self._used())]
        if not pieces:
            raise InputError(f"No pieces were found. {ADVICE}")
        if len(pieces) > MOST_PIECES:
            raise InputError(f"A game has at most {MOST_PIECES:,} pieces; these photos show {len(pieces):,}.")
        built = [self.in_photo(part) for part in self.kept_built]
        assembly = yield from portion(self.assembling(pieces, built), 0, 0.9)
        jpegs, reductions = [shot.jpeg for shot in shots], [shot.reduction for shot in shots]
        return (yield from portion(lift_puzzle(pieces, assembly, jpegs, reductions), 0.9, 1))


def _middle(piece: Piece) -> complex:
    return complex(as_complex(piece.outline).mean())


def piece_from(photo: Image.Image, outline: Floats) -> Piece:
    """A piece whose outline is already known."""
    margin = math.ceil(CROP_MARGIN * np.ptp(outline, axis=0).max())
    left, top = np.clip(outline.min(axis=0) - margin, 0, photo.size).astype(int).tolist()
    right, bottom = np.clip(outline.max(axis=0) + margin, 0, photo.size).astype(int).tolist()
    return Piece(0, outline, photo.crop((left, top, right + 1, bottom + 1)), (left, top), 1.0)
