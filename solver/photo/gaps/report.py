"""From beliefs about moves to the assembly's tiles, gaps and places."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Pose, as_complex, as_points, project
from solver.photo.gaps.board import Moves
from solver.photo.gaps.parts import CORNERS, Part, ordered
from solver.photo.gaps.spots import APART, NO_SPOTS, Spots, cell_keys
from solver.photo.gaps.views import Views
from solver.photo.model import GUESSES, Assembly, Gap, Place, Tile, certainties
from solver.photo.ranking import ranks_within
from solver.photo.register.calibration import Calibration
from solver.photo.rows import stacked, taken
from solver.work import Pausing

_HOLE = 3  # sides of a gap that are open or on the border
_SIGHT = 0.5  # of a part's width: how far beyond it its grid shows where a cell lies in the photo
_UNLIKELY, _ILL_FITTING = -3, 7  # log odds, and the mean shortfall, at which a piece does not fit a gap


class _Rows(NamedTuple):
    pieces: Ints
    cells: Complexes
    turns: Ints
    log_odds: Floats
    certain: Bools
    fitting: Bools


class Verdict:
    """What has been believed of each spot, in the order in which it was judged."""

    def __init__(self, views: Views, calibration: Calibration) -> None:
        self.views, self.levels = views, calibration.matrices @ views.frames  # from photos to piece widths
        self._rows = _Rows(*NO_SPOTS, np.zeros(0), np.zeros(0, bool), np.zeros(0, bool))

    def note(self, moves: Moves, beliefs: Floats, certain: Bools) -> None:
        fitting = certain | (beliefs > _UNLIKELY) & (moves.shortfalls < _ILL_FITTING)
        own = moves.owners
        self._rows = stacked([self._rows, _Rows(*moves.spots, beliefs[own], certain[own], fitting[own])])

    def best(self, parts: list[Part]) -> _Rows:
        """The last word on each piece in each cell, for the best few of either, the likeliest first."""
        keys = Spots(*self._rows[:3]).keys
        rows = taken(self._rows, len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1])
        spots, sighted = Spots(*rows[:3]), np.zeros(len(rows.cells), bool)
        for number, part in enumerate(parts):
            own = spots.parts == number
            sighted[own] = (
                part.room(rows.cells[own] - APART * number).min(axis=1) > -_SIGHT * len(part.tiles) ** 0.5
            )
        beside = np.isin(rows.cells, _touching(parts))
        order = np.lexsort((-rows.log_odds, ~(beside & rows.certain), ~rows.certain))
        lost = np.setdiff1d(rows.pieces[rows.certain], rows.pieces[rows.certain & (sighted | beside)])
        order = order[((sighted | beside) & ~np.isin(rows.pieces, lost))[order]]
        rows, beside = taken(rows, order), beside[order]
        # A gap away from the part is named only for a piece that is likely to go there, and nowhere better.
        inward = rows.cells[(rows.log_odds > 0) & (_ranks(rows.pieces) == 0)]
        best_turn = _ranks(cell_keys(rows.cells) * APART + rows.pieces) == 0
        rows = taken(rows, np.flatnonzero(best_turn & (beside | np.isin(rows.cells, inward))))
        return taken(
            rows, np.flatnonzero(np.minimum(_ranks(rows.pieces), _ranks(cell_keys(rows.cells))) < GUESSES)
        )

    def level(self, part: int) -> Floats | None:
        """From a part's photo to piece widths, if it has an open side."""
        tiles = [number for number, (own, _) in enumerate(self.views.tiles) if own == part]
        return self.levels[len(self.views.corners) + tiles[0]] if tiles else None


def report(assembly: Assembly, parts: dict[int, Part], verdict: Verdict | None) -> Pausing[Assembly]:
    """`parts` have their numbers in `assembly.built`. There is no verdict without loose pieces."""
    touching, rows = _touching(list(parts.values())), verdict.best(list(parts.values())) if verdict else None
    named, fitted = (rows.cells.tolist(), set(rows.cells[rows.fitting].tolist())) if rows else ([], set())
    built, cells, levels = list(assembly.built), ordered({*touching, *named}), []
    gaps: dict[complex, Gap] = {}
    for number, (index, part) in enumerate(parts.items()):
        level = verdict.level(number) if verdict else None
        levels.append(part.lattice.to_level if level is None else level)
        width = verdict.views.width if verdict else next(iter(parts.values())).lattice.width
        built[index] = replace(built[index], tiles=(yield from _tiles(part, levels[-1], width)))
        own = [cell - APART * number for cell in cells if round(cell.real / APART) == number]
        for cell, corners in zip(own, (yield from part.corners(own)), strict=True):
            sides, key = tuple(map(as_points, part.facing(cell).values())), APART * number + cell
            hole = len(sides) + np.sum(part.bordered & (part.room(np.array(cell)) == 0)) >= _HOLE
            gaps[key] = Gap(
                index, _cell(part, cell), as_points(corners), sides, bool(hole) and key not in fitted
            )
            yield
    numbers, places = {cell: number for number, cell in enumerate(gaps)}, []
    for piece, cell, turns, log_odds, certain, _ in zip(*rows, strict=True) if rows else ():
        assert verdict
        ours, theirs = verdict.levels[piece], levels[round(cell.real / APART)]
        corners, target = np.roll(verdict.views.corners[piece], turns), as_complex(gaps[cell].corners)
        transform = (
            np.linalg.inv(theirs) @ Pose.fit(project(ours, corners), project(theirs, target)).matrix() @ ours
        )
        places.append(place_in(numbers[cell], gaps[cell], int(piece), corners, transform, log_odds, certain))
        yield
    return replace(assembly, built=built, gaps=list(gaps.values()), in_gaps=places)


def place_in(
    number: int, gap: Gap, piece: int, points: Complexes, transform: Floats, log_odds: float, certain: bool
) -> Place:
    """A piece's place in the gap that has this number, given some of the piece's photo points."""
    (x, y), turn = gap.corners.mean(axis=0).tolist(), Pose.fit(points, project(transform, points)).rotation
    (certainty,) = certainties(np.array([log_odds]), bool(certain))
    return Place(piece, transform, (x, y), float(np.angle(turn, deg=True) % 360), certainty, number)


def _touching(parts: list[Part]) -> list[complex]:
    return [APART * number + cell for number, part in enumerate(parts) for cell in part.gaps]


def _ranks(owners: Ints) -> Ints:
    """How many earlier rows have the same owner."""
    return ranks_within(owners, -np.arange(len(owners), dtype=float))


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
