"""The solver's findings in one form. A *link* puts a piece onto another piece, a built part or the box.

Pieces and built parts are *things*, numbered in one list. A link's matrix takes the points of its piece's
photo to those of the other thing's, so it holds whatever is solved later.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from game.table.puzzle import Records
from solver.arrays import Complexes, Floats
from solver.geometry import Pose, as_complex, project
from solver.photo.model import Assembly, Piece, Place, Seam
from solver.work import Pausing

BOX = -1  # the box picture's number
LINK = np.dtype(
    [("piece", "<i4"), ("onto", "<i4"), ("matrix", "<f8", (3, 3)), ("certainty", "<f4"), ("sides", "u1")]
)
GAP = np.dtype([("part", "<i4"), ("corners", "<c16", 4), ("sides", "u1"), ("unfilled", "u1")])
CERTAIN = 1 / 2  # the solver vouches for a link with more certainty than this


class Link(NamedTuple):
    """One onto the piece itself begins a group: its matrix sets the piece upright."""

    piece: int
    onto: int
    matrix: Floats
    certainty: float = 1.0
    sides: int = 0  # along which it meets a built part

    @property
    def certain(self) -> bool:
        return self.certainty > CERTAIN

    @property
    def begins(self) -> bool:
        return self.piece == self.onto

    @classmethod
    def of(cls, row: Records) -> "Link":
        return cls(*row.item())

    def reversed(self) -> "Link":
        return self._replace(piece=self.onto, onto=self.piece, matrix=np.linalg.inv(self.matrix))


def records(links: Sequence[Link]) -> Records:
    return np.array(list(map(tuple, links)), LINK)


def box_links(places: list[Place], numbers: Sequence[int]) -> list[Link]:
    return [Link(numbers[place.piece], BOX, place.transform, place.certainty) for place in places]


def links_of(
    pieces: list[Piece], assembly: Assembly, numbers: Sequence[int], parts: Sequence[int]
) -> Pausing[tuple[Records, Records]]:
    """The links and the gaps. `numbers` and `parts` say which things its pieces and built parts are."""
    frames, back = assembly.transforms, np.linalg.inv(assembly.transforms)
    links = [Link(number, number, frame) for number, frame in zip(numbers, frames, strict=True)]
    links += box_links(assembly.on_box, numbers)
    found = zip(parts, assembly.built, strict=False)
    links += [Link(number, BOX, part.on_box) for number, part in found if part.on_box is not None]
    for place in assembly.in_gaps:
        gap = assembly.gaps[place.gap or 0]
        links.append(
            Link(numbers[place.piece], parts[gap.part], place.transform, place.certainty, len(gap.sides))
        )
    for index, seam in enumerate(assembly.seams + assembly.guesses):
        between = np.eye(3) if index < len(assembly.seams) else _end_to_end(seam, pieces, frames)
        matrix = back[seam.mate] @ between @ frames[seam.piece]
        link = Link(numbers[seam.piece], numbers[seam.mate], matrix, seam.certainty)
        links += [link, link.reversed()]
        yield
    gaps = [(parts[gap.part], as_complex(gap.corners), len(gap.sides), gap.unfilled) for gap in assembly.gaps]
    return records(links), np.array(gaps, GAP)


def _end_to_end(guess: Seam, pieces: list[Piece], frames: Floats) -> Floats:
    """From the frame of a guess's piece to its mate's. The solver gives a guess no pose."""

    def ends(piece: int, span: tuple[int, int]) -> Complexes:
        return project(frames[piece], as_complex(pieces[piece].outline.take(span, axis=0, mode="wrap")))

    return Pose.fit(ends(guess.piece, guess.span), ends(guess.mate, guess.mate_span)[::-1]).matrix()
