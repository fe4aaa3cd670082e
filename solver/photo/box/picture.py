"""The box picture, with all that has been learnt of it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from solver.arrays import Floats, Ints
from solver.photo.box.align import through
from solver.photo.box.finder import Finder
from solver.photo.box.groups import frames_of, options_of
from solver.photo.box.parts import locating
from solver.photo.box.prints import print_of, usual_sides
from solver.photo.box.pyramid import Pyramid
from solver.photo.box.sought import Sought
from solver.photo.box.verdict import Verdict, judging
from solver.photo.model import Built, Piece, Place
from solver.photo.pacing import paced
from solver.work import Pausing, T, Work, finish

LOOKING = "Looking on the box"
_SAMPLE = 40  # members of a group that are sought; the others go with them
_HALFWAY = 300, 8  # pauses: so many, and so many more for each piece


class BoxPicture:
    """An upright RGB picture of the puzzle, artwork or a photo of the lid, that remembers pieces' places."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self._sought: WeakKeyDictionary[Piece, Sought] = WeakKeyDictionary()
        self._views: WeakKeyDictionary[Built, Floats | None] = WeakKeyDictionary()

    @cached_property
    def finder(self) -> Finder:
        return Finder(Pyramid(self.image))

    def placing(self, pieces: list[Piece]) -> Work[list[Place]]:
        """The best few places for each piece, the likeliest first, without matching their shapes."""
        return looking(self._placing(pieces), len(pieces))

    def place(self, pieces: list[Piece]) -> list[Place]:
        return finish(self.placing(pieces))

    def reading(self, pieces: Sequence[Piece]) -> Pausing[list[Sought]]:
        """The pieces' prints, with what is known of each."""
        sides = usual_sides(list({*pieces, *self._sought}))
        for piece in pieces:
            if piece not in self._sought:
                yield
                self._sought[piece] = Sought.of(print_of(piece, sides[piece.photo]), piece.photo)
        return [self._sought[piece] for piece in pieces]

    def seeking(self, sought: list[Sought], groups: list[Ints], afresh: bool = False) -> Pausing[None]:
        """Search for enough members of each group to place it."""
        wanted = []
        for members in groups:
            ranked = sorted(members.tolist(), key=lambda number: -sought[number].detail)
            wanted += ranked[: max(_SAMPLE, len(ranked) // 2) : max(1, len(ranked) // (2 * _SAMPLE))]
        return self.finder.seeking([sought[number] for number in wanted], afresh)

    def locating(self, parts: list[Built], sides: dict[int, float]) -> Pausing[list[Built]]:
        """The parts, with `on_box`. `sides` gives a piece's side in the photos that have loose ones."""
        for photo in sorted({part.photo for part in parts}):
            if own := [part for part in parts if part.photo == photo and part not in self._views]:
                views = yield from locating(own, self.finder, sides.get(photo))
                self._views.update(zip(own, views, strict=True))
        return [replace(part, on_box=self._views[part]) for part in parts]

    def judging(self, sought: list[Sought], groups: list[Ints], transforms: Floats) -> Pausing[Verdict]:
        """`transforms` take each piece's photo points to its group's frame."""
        options = []
        for members in groups:
            yield
            own = [sought[number] for number in members.tolist()]
            frames = through(transforms[members, None], frames_of(own))
            options.append(options_of(own, frames, self.finder.priors.to_plane))
        return (yield from judging([each.print for each in sought], groups, options))

    def _placing(self, pieces: list[Piece]) -> Pausing[list[Place]]:
        if not pieces:
            return []
        sought, alone = (yield from self.reading(pieces)), list(np.arange(len(pieces))[:, None])
        yield from self.seeking(sought, alone)
        verdict = yield from self.judging(sought, alone, np.tile(np.eye(3), (len(pieces), 1, 1)))
        return (yield from verdict.places([each.print for each in sought], self.finder.priors.to_plane))


def looking(stages: Pausing[T], pieces: int) -> Work[T]:
    return paced(stages, LOOKING, _HALFWAY[0] + _HALFWAY[1] * pieces)
