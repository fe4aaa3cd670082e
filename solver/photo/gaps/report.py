"""From a verdict on spots to the assembly's tiles, gaps and places."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats
from solver.geometry import Pose, as_complex, as_points, project
from solver.photo.gaps.parts import CORNERS, Part, ordered
from solver.photo.gaps.spots import APART
from solver.photo.gaps.verdict import Verdict, touching
from solver.photo.gaps.views import Views
from solver.photo.model import Assembly, Gap, Place, Tile, certainties
from solver.photo.register.calibration import Calibration
from solver.work import Pausing

_HOLE = 3  # sides of a gap that are open or on the border


class Levels(NamedTuple):
    """Matrices from photo points to piece widths on a level table."""

    width: float  # of a piece in the groups' frames
    parts: list[Floats]
    pieces: Floats = np.zeros((0, 3, 3))
    corners: Complexes = np.zeros((0, 4), complex)  # of the pieces, in their photos

    @classmethod
    def of_grids(cls, parts: list[Part]) -> "Levels":
        return cls(
            max((part.lattice.width for part in parts), default=1), [part.lattice.to_level for part in parts]
        )

    @classmethod
    def calibrated(cls, parts: list[Part], views: Views, calibration: Calibration) -> "Levels":
        pieces, tiles = np.split(calibration.matrices @ views.frames, [len(views.corners)])
        own = {part: matrix for (part, _), matrix in zip(views.tiles, tiles, strict=True)}
        levels = [own.get(number, part.lattice.to_level) for number, part in enumerate(parts)]
        return cls(views.width, levels, pieces, views.corners)


def report(assembly: Assembly, parts: dict[int, Part], verdict: Verdict, levels: Levels) -> Pausing[Assembly]:
    """`parts` have their numbers in `assembly.built`."""
    cells = ordered({*touching(list(parts.values())), *verdict.cells.tolist()})
    built, fitted, gaps = list(assembly.built), set(verdict.cells[verdict.fitting].tolist()), {}
    for number, (index, part) in enumerate(parts.items()):
        built[index] = replace(
            built[index], tiles=(yield from _tiles(part, levels.parts[number], levels.width))
        )
        own = [cell - APART * number for cell in cells if round(cell.real / APART) == number]
        for cell, corners in zip(own, (yield from part.corners(own)), strict=True):
            sides, key = tuple(map(as_points, part.facing(cell).values())), APART * number + cell
            closed = len(sides) + int(np.sum(part.bordered & (part.room(np.array(cell)) == 0)))
            unfilled = closed >= _HOLE and key not in fitted
            gaps[key] = Gap(index, _cell(part, cell), as_points(corners), sides, unfilled)
            yield
    numbers, places = {cell: number for number, cell in enumerate(gaps)}, []
    for piece, cell, turns, log_odds, certain, _ in zip(
        *(column.tolist() for column in verdict), strict=True
    ):
        ours, theirs = levels.pieces[piece], levels.parts[round(cell.real / APART)]
        corners, target = np.roll(levels.corners[piece], turns), as_complex(gaps[cell].corners)
        pose = Pose.fit(project(ours, corners), project(theirs, target))
        transform = np.linalg.inv(theirs) @ pose.matrix() @ ours
        places.append(place_in(numbers[cell], gaps[cell], piece, corners, transform, log_odds, certain))
        yield
    return replace(assembly, built=built, gaps=list(gaps.values()), in_gaps=places)


def place_in(
    number: int, gap: Gap, piece: int, points: Complexes, transform: Floats, log_odds: float, certain: bool
) -> Place:
    """A piece's place in the gap that has this number, given some of the piece's photo points."""
    (x, y), turn = gap.corners.mean(axis=0).tolist(), Pose.fit(points, project(transform, points)).rotation
    (certainty,) = certainties(np.array([log_odds]), bool(certain))
    return Place(piece, transform, (x, y), float(np.angle(turn, deg=True) % 360), certainty, number)


def _tiles(part: Part, level: Floats, width: float) -> Pausing[tuple[Tile, ...]]:
    """A part's tiles, in a frame whose cells are about this wide, with the proportions that `level` shows."""
    cells, to_cells = ordered(part.tiles), part.lattice.to_cells
    middle = project(level @ np.linalg.inv(to_cells), np.mean(cells) + CORNERS)
    across, down = width * np.abs(np.diff(middle[:3]))
    frame = np.diag([across, down, 1]) @ Pose(1, -part.origin).matrix() @ to_cells
    tiles = []
    for cell, corners in zip(cells, (yield from part.corners(cells)), strict=True):
        tiles.append(Tile(_cell(part, cell), part.cutting(cell, corners).outline, frame))
        yield
    return tuple(tiles)


def _cell(part: Part, cell: complex) -> tuple[int, int]:
    """Row and column, from the part's top left."""
    return int((cell - part.origin).imag), int((cell - part.origin).real)
