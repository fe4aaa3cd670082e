"""A review's box picture as the solver holds it, with all that it has learnt."""

import io
from functools import cached_property
from typing import TYPE_CHECKING

from PIL import Image

from solver.photo.model import Piece
from solver.work import Work

if TYPE_CHECKING:
    from solver.photo.box import BoxPicture


class KeptBox:
    def __init__(self, jpeg: bytes) -> None:
        self.jpeg = jpeg
        self._taken = False

    def take(self) -> "BoxPicture":
        """For a search that the player waits for, which ends the warming."""
        self._taken = True
        return self._picture

    def warming(self, pieces: list[Piece]) -> Work[None]:
        """After a reload, learn the scale and the slant again, so that the next piece is found quickly."""
        if not self._taken:
            for progress in self._picture.placing(pieces):
                yield progress
                if self._taken:
                    return
            self._taken = True

    @cached_property
    def _picture(self) -> "BoxPicture":
        from solver.photo.box import BoxPicture  # most reviews never need it

        return BoxPicture(Image.open(io.BytesIO(self.jpeg), formats=["JPEG"]).convert("RGB"))
