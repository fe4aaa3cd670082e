"""A built part on its grid: which cells are built, what faces the empty ones, and where the puzzle ends.

A cell is column + i * row.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Bools, Complexes, Floats
from solver.geometry import Box, Pose, as_complex, as_points, project, resample
from solver.photo.gaps.lattice import Lattice, at_edge, find_lattice
from solver.photo.model import Built, Piece
from solver.photo.rows import slices
from solver.photo.segment.raster import bounds
from solver.square import DIRECTIONS, OUTWARD, SPINS, opposite
from solver.work import Pausing

CORNERS = np.array([0, 1, 1 + 1j, 1j])  # of a cell; its side in direction d starts at corner d
MIDDLE = 0.5 + 0.5j
_SUBCELLS = 6  # pixels along a cell, in the mask that shows how much of it is built
_TILE_POINTS = 256
_NEAR, _FADING = 0.02, 1e-3  # squared cells, within which a mark is at a node; the weight of the plain grid
_NODES_AT_ONCE = 200


class Cutting(NamedTuple):
    """A tile's outline, and how far round it its corners lie."""

    outline: Floats
    places: Floats


@dataclass(frozen=True, eq=False)
class Part:
    built: Built  # with its picture decoded
    lattice: Lattice
    tiles: set[complex]
    sides: dict[tuple[complex, int], Complexes]  # open ones, in the photo, by their tile and direction
    reach: Floats  # (4,) how far cells that are known to exist lie in each direction
    bordered: Bools  # (4,) whether the puzzle ends there
    elsewhere: frozenset[complex] = frozenset()  # empty cells that a later photo shows

    def nodes(self, nodes: Complexes) -> Complexes:
        """Where nodes lie in the photo: on the grid, but drawn to the corners and flat sides near them."""
        lattice, moves = self.lattice, np.zeros(nodes.shape, complex)
        for axis in (1, 1j):
            marks = [(chain.points, (chain.nodes / axis).real) for chain in lattice.chains]
            marks += [
                (points := flat.points[::_SUBCELLS], np.full(len(points), line))
                for flat, line in lattice.flats
                if (flat.heading / axis).imag
            ]
            seen, values = (np.concatenate(column) for column in zip(*marks, strict=True))
            seen = project(lattice.to_cells, seen)
            misses = (seen / axis).real - values
            weights = (np.abs(nodes[..., None] - (seen - axis * misses)) ** 2 + _NEAR) ** -2
            moves += axis * (weights @ misses) / (weights.sum(axis=-1) + _FADING)
        return project(np.linalg.inv(lattice.to_cells), nodes + moves)

    def corners(self, cells: list[complex]) -> Pausing[Complexes]:
        """The (cells, 4) corners of cells in the photo."""
        nodes, which = np.unique(np.array(cells, complex)[:, None] + CORNERS, return_inverse=True)
        seen = np.zeros(len(nodes), complex)
        for batch in slices(len(nodes), _NODES_AT_ONCE):
            seen[batch] = self.nodes(nodes[batch])
            yield
        return seen[which.reshape(-1, len(CORNERS))]

    def facing(self, cell: complex) -> dict[int, Complexes]:
        """The open sides round an empty cell, by their direction from it."""
        keys = {way: (cell + OUTWARD[way], opposite(way)) for way in DIRECTIONS}
        return {way: self.sides[key] for way, key in keys.items() if key in self.sides}

    def room(self, cells: Complexes) -> Floats:
        """(..., 4): how many cells are known to lie beyond each, in each direction."""
        return np.asarray(self.reach - (cells[..., None] / np.array(OUTWARD)).real)

    @cached_property
    def origin(self) -> complex:
        """The cell at the top left."""
        return Box.around(np.array(list(self.tiles))).low

    @cached_property
    def gaps(self) -> list[complex]:
        """The empty cells that touch the part, within the puzzle and within the photo."""
        cells = np.array(
            ordered({tile + step for tile in self.tiles for step in OUTWARD} - self.tiles - self.elsewhere),
            complex,
        )
        corners = project(np.linalg.inv(self.lattice.to_cells), cells[:, None] + (CORNERS + MIDDLE) / 2)
        seen = ~at_edge(self.built, self.built.picture.size, corners).any(axis=1)
        inside: Bools = (self.room(cells).min(axis=1) >= 0) & np.asarray(seen)
        return [cell for cell, own in zip(cells.tolist(), inside, strict=True) if own or self.facing(cell)]

    def cutting(self, tile: complex, corners: Complexes) -> Cutting:
        """A tile's outline, given its (4,) corners."""
        sides = [self.sides.get((tile, way)) for way in DIRECTIONS]
        starts = [
            own[0] if own is not None else corner if before is None else before[-1]
            for before, own, corner in zip(sides[-1:] + sides[:-1], sides, corners, strict=True)
        ]
        lines = [np.array([start]) if own is None else own for start, own in zip(starts, sides, strict=True)]
        line = np.concatenate(lines)
        along = np.append(0, np.cumsum(np.abs(np.diff(line, append=line[0]))))
        firsts = np.cumsum([0, *map(len, lines[:-1])])
        return Cutting(resample(as_points(line), _TILE_POINTS), along[firsts] / along[-1])

    def lifted(self, outline: Floats) -> Piece:
        """A tile as a piece with a picture of its own."""
        built = self.built
        box = bounds((outline - built.origin) * built.scale, built.picture.size, 1)
        x, y = np.array(box[:2]) / built.scale + built.origin
        return Piece(built.photo, outline, built.picture.crop(box), (x, y), built.scale)


def ordered(cells: set[complex]) -> list[complex]:
    """Row by row."""
    return sorted(cells, key=lambda cell: (cell.imag, cell.real))


def find_part(built: Built) -> Pausing[Part | None]:
    """A built part on its grid; None if no grid is found."""
    built = replace(built, crop=built.picture)
    if not (lattice := (yield from find_lattice(built, built.picture.size))):
        return None
    loops, sides = [as_complex(loop) for loop in (built.outline, *built.holes)], {}
    for chain in lattice.chains:
        loop, ends = loops[chain.loop], np.rint(chain.ends * len(loops[chain.loop])).astype(np.intp)
        for node, step, first, last in zip(chain.nodes, np.diff(chain.nodes), ends, ends[1:], strict=False):
            way = SPINS.index(step)
            sides[complex(node - CORNERS[way]), way] = loop.take(np.arange(first, last + 1), mode="wrap")
    yield
    votes = Counter(tile for tile, _ in sides)
    votes.subtract(tile + OUTWARD[way] for tile, way in sides)
    tiles = {cell for cell in _covered(lattice, loops) if votes[cell] >= 0} | set(+votes)
    if not tiles:
        return None
    reach = (np.array(list(tiles))[:, None] / np.array(OUTWARD)).real.max(axis=0)
    beyond = Counter(way for tile, way in sides if (tile / OUTWARD[way]).real == reach[way])
    flat_lengths = np.zeros(len(DIRECTIONS))
    for flat, line in lattice.flats:
        way = SPINS.index(flat.heading)
        if ((line * (1 + 1j) - MIDDLE) / OUTWARD[way]).real == reach[way] + 1 / 2:
            flat_lengths[way] += np.ptp((project(lattice.to_cells, flat.points) / flat.heading).real)
    bordered = flat_lengths > [beyond[way] for way in DIRECTIONS]
    reach += ~bordered & [way in beyond for way in DIRECTIONS]
    sides = {
        (tile, way): side
        for (tile, way), side in sides.items()
        if tile in tiles and tile + OUTWARD[way] not in tiles and (tile / OUTWARD[way]).real < reach[way]
    }
    return Part(built, lattice, tiles, sides, reach, bordered) if sides else None


def _covered(lattice: Lattice, loops: list[Complexes]) -> list[complex]:
    """The cells of which the part covers the most."""
    loops = [project(lattice.to_cells, loop) for loop in loops]
    box = Box.around(loops[0])
    low = complex(np.floor(box.low.real), np.floor(box.low.imag))
    size = int((box.high - low).real) + 1, int((box.high - low).imag) + 1
    mask = Image.new("L", (_SUBCELLS * size[0], _SUBCELLS * size[1]))
    for number, loop in enumerate(loops):
        points = as_points(Pose(_SUBCELLS, -_SUBCELLS * low).apply(loop))
        ImageDraw.Draw(mask).polygon(points.ravel().tolist(), 0 if number else 255)
    rows, columns = np.nonzero(np.asarray(mask.reduce(_SUBCELLS)) > 255 / 2)
    cells: list[complex] = (low + columns + 1j * rows).tolist()
    return cells
