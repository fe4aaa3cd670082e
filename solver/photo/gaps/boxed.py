"""What the box picture says of each piece's cell, where it shows the built part too."""

import numpy as np

from solver.arrays import Floats
from solver.geometry import project
from solver.photo.gaps.board import APART, Spots
from solver.photo.gaps.parts import MIDDLE, Part
from solver.photo.gaps.seams import Seams, turns_of
from solver.photo.model import Assembly

_CERTAIN, _GUESS = 0.9998, 0.9  # the chance that a certain place is right, and the most for a guess
_MISPLACED = 0.02  # the chance that the box misleads, as when the part is misplaced on it


def box_odds(
    seams: Seams, assembly: Assembly, parts: list[Part], prior: float
) -> tuple[Spots, Floats, Floats]:
    """The spots that the box offers, their log odds, and (pieces, parts) those of any other spot."""
    places = assembly.on_box
    pieces = np.array([place.piece for place in places], np.intp)
    chances = np.array([_CERTAIN if place.certain else _GUESS * 2 * place.certainty for place in places])
    transforms = np.reshape([place.transform for place in places], (-1, 1, 3, 3))
    left = np.log((1 - np.bincount(pieces, chances, seams.count)).clip(_MISPLACED))
    spots, elsewhere = (
        [(pieces[:0], np.zeros(0, complex), turns_of(seams.corners[:0]), chances[:0])],
        np.zeros((seams.count, len(parts))),
    )
    for number, part in enumerate(parts):
        if part.built.on_box is not None:
            to_cells = part.lattice.to_cells @ np.linalg.inv(part.built.on_box)
            corners = project(to_cells @ transforms, seams.corners[pieces])
            cells = np.rint(corners.mean(axis=1) - MIDDLE)
            near = (part.room(cells) >= 0).all(axis=1)
            spots.append((pieces[near], cells[near] + APART * number, turns_of(corners[near]), chances[near]))
            elsewhere[:, number] = left
    pieces, cells, turns, chances = map(np.concatenate, zip(*spots, strict=True))
    return Spots(pieces, cells, turns), np.log(chances / (1 - chances) + np.exp(prior)) - prior, elsewhere
