"""From beliefs about cells to the assembly's tiles, gaps and places."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Pose, as_points, project
from solver.photo.gaps.board import APART, cell_keys
from solver.photo.gaps.parts import Part, ordered
from solver.photo.gaps.seams import Seams
from solver.photo.model import GUESSES, Assembly, Gap, Place, Tile, certainties
from solver.photo.ranking import ranks_within
from solver.photo.rows import taken
from solver.work import Pausing

_HOLE = 3  # sides of a gap that are open or on the border
_NO_FIT = -3  # log odds


class Verdict(NamedTuple):
    """Pieces in cells, in the order in which they were judged."""

    pieces: Ints
    cells: Complexes
    turns: Ints
    log_odds: Floats
    certain: Bools


def report(
    assembly: Assembly, parts: dict[int, Part], seams: Seams | None, verdict: Verdict | None
) -> Pausing[Assembly]:
    """`parts` have their numbers in `assembly.built`. There are no `seams` without loose pieces."""
    built, places = list(assembly.built), []
    gaps: list[Gap] = []
    touching = [APART * number + cell for number, part in enumerate(parts.values()) for cell in part.gaps()]
    verdict = _best(verdict, np.array(touching)) if verdict else None
    cells = ordered({*touching, *(verdict.cells.tolist() if verdict else ())})
    widths = [abs(part.lattice.pitch.real * part.lattice.pitch.imag) ** 0.5 for part in parts.values()]
    numbers: dict[complex, int] = {}
    for number, (index, part) in enumerate(parts.items()):
        tiles, origin = ordered(part.tiles), complex(-part.reach[3], -part.reach[0])
        origin = complex(min(tile.real for tile in tiles), tiles[0].imag)
        pitch = part.lattice.pitch / widths[number] * (seams.width if seams else widths[0])
        frame = np.diag([pitch.real, pitch.imag, 1]) @ Pose(1, -origin).matrix() @ part.lattice.to_cells
        laid = []
        for tile, corners in zip(tiles, (yield from part.corners(tiles)), strict=True):
            laid.append(Tile(_row_and_column(tile - origin), part.cutting(tile, corners).outline, frame))
            yield
        built[index] = replace(built[index], tiles=tuple(laid))
        own = [cell - APART * number for cell in cells if round(cell.real / APART) == number]
        for cell, corners in zip(own, (yield from part.corners(own)), strict=True):
            sides = tuple(map(as_points, part.facing(cell).values()))
            hole = len(sides) + np.sum(part.bordered & (part.room(np.array(cell)) == 0)) >= _HOLE
            fits = verdict and (verdict.log_odds[verdict.cells == APART * number + cell] > _NO_FIT).any()
            numbers[APART * number + cell] = len(gaps)
            gaps.append(
                Gap(index, _row_and_column(cell - origin), as_points(corners), sides, bool(hole and not fits))
            )
            yield
    if seams and verdict:
        for piece, cell, turns, log_odds, certain in zip(
            *(column.tolist() for column in verdict), strict=True
        ):
            gap, ours = numbers[cell], seams.levels[piece]
            theirs, target = seams.levels[seams.count + round(cell.real / APART)], gaps[gap].corners @ (1, 1j)
            corners = np.roll(seams.corners[piece], turns)
            pose = Pose.fit(project(ours, corners), project(theirs, target))
            transform, centre = np.linalg.inv(theirs) @ pose.matrix() @ ours, target.mean()
            turn = np.angle(Pose.fit(corners, target).rotation, deg=True) % 360
            certainty = certainties(np.array([log_odds]), certain)[0]
            places.append(
                Place(piece, transform, (float(centre.real), float(centre.imag)), float(turn), certainty, gap)
            )
            yield
    return replace(assembly, built=built, gaps=gaps, in_gaps=places)


def _best(verdict: Verdict, touching: Complexes) -> Verdict:
    """The last word on each piece in each cell, for the best few of either, the likeliest first."""
    keys = cell_keys(verdict.cells) * APART + verdict.pieces
    latest = len(keys) - 1 - np.unique((4 * keys + verdict.turns)[::-1], return_index=True)[1]
    verdict = taken(verdict, latest[ranks_within(keys[latest], verdict.log_odds[latest]) == 0])
    beside = np.isin(verdict.cells, touching)
    scores = verdict.log_odds.clip(max=1e3) + 1e4 * verdict.certain * (1 + beside)
    # A gap away from the part is named only for a piece that is likely to go there, and nowhere better.
    inward = (verdict.log_odds > 0) & (ranks_within(verdict.pieces, scores) == 0)
    rows = np.flatnonzero(beside | np.isin(verdict.cells, verdict.cells[inward]))
    verdict, scores = taken(verdict, rows), scores[rows]
    ranks = np.minimum(ranks_within(verdict.pieces, scores), ranks_within(cell_keys(verdict.cells), scores))
    order = np.argsort(-scores, kind="stable")
    return taken(verdict, order[ranks[order] < GUESSES])


def _row_and_column(cell: complex) -> tuple[int, int]:
    return int(cell.imag), int(cell.real)
