"""One assembly of everything: a built part's tiles become pieces, with the loose ones in their gaps.

The picture, the guide and the game then need no second kind of piece.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import Pose, area, areas, as_complex, project
from solver.graph import ranked
from solver.photo.model import Assembly, Built, Piece, Place, Seam, Tile, edge_indices
from solver.photo.picture.frame import border
from solver.photo.picture.upright import turned
from solver.photo.segment.raster import bounds
from solver.square import OUTWARD, SPINS
from solver.work import Pausing

_CROP_MARGIN = 0.15  # piece widths
_PROBES = 96  # of an outline, to find where it meets another
_MEETING = 0.16  # piece widths; wide, as a guessed piece fits loosely


class Tiled(NamedTuple):
    pieces: list[Piece]  # the loose ones, and then the tiles
    assembly: Assembly
    parts: Ints  # for each piece its built part, from 1, or 0 if it is loose


def tiling(pieces: list[Piece], assembly: Assembly) -> Pausing[Tiled]:
    """Seams to a tile have no record of a search: their `possible` is 0."""
    tiles, parts, everything = [], [0] * len(pieces), list(pieces)
    for number, part in enumerate(assembly.built, 1):
        picture = part.picture
        for tile in part.tiles:
            everything.append(_as_piece(part, picture, tile))
            tiles.append(tile)
            parts.append(number)
            yield
    if not tiles:
        return Tiled(pieces, assembly, np.array(parts))
    board = _Board(everything, assembly, tiles, np.array(parts))
    waiting = [place for place in assembly.in_gaps if place.certain and assembly.cells is not None]
    seams = assembly.seams + (yield from board.seams(np.arange(len(pieces), len(everything)), 1))
    # A gap further in is reached once those before it are filled.
    while reached := [place for place in waiting if board.reaches(place)]:
        waiting = [place for place in waiting if place not in reached]
        for place in reached:
            seams += yield from board.seams(board.fill(place), place.certainty)
    guesses = assembly.guesses + (yield from board.guesses())
    guesses = sorted(filter(board.is_open, guesses), key=lambda guess: -guess.certainty)
    groups, cells = ranked(board.groups - board.groups.min()), board.rows_and_columns
    whole = replace(assembly, groups=groups, transforms=board.transforms, seams=seams, guesses=guesses)
    whole = turned(replace(whole, cells=None if assembly.cells is None else cells), board.upright(assembly))
    full = not groups.any() and (np.ptp(cells, axis=0) + 1).prod() == len(everything)
    complete = bool(full and (yield from border(everything, whole)))
    return Tiled(everything, replace(whole, complete=complete), board.parts)


def facing(piece: Piece, transform: Floats, span: tuple[int, int]) -> int:
    """The direction in which a stretch of a piece's outline faces, in its group's frame."""
    first, last = project(transform, as_complex(piece.outline[[*span]]))
    return int(((last - first) * -1j * np.conj(OUTWARD)).real.argmax())  # as outlines run clockwise


def _as_piece(part: Built, picture: Image.Image, tile: Tile) -> Built:
    outline = (tile.outline - part.origin) * part.scale
    box = bounds(outline, picture.size, _CROP_MARGIN * abs(area(outline)) ** 0.5)
    x, y = np.divide(box[:2], part.scale) + part.origin
    return Built(part.photo, tile.outline, picture.crop(box), (x, y), part.scale)


class _Board:
    """Who lies in which cell. Built part n is group -n, and a cell is column + i * row."""

    def __init__(self, pieces: list[Piece], assembly: Assembly, tiles: list[Tile], parts: Ints) -> None:
        self._pieces, self._gaps, self.parts = pieces, assembly.gaps, parts
        loose = np.zeros((len(assembly.groups), 2)) if assembly.cells is None else assembly.cells
        self._cells: Complexes = np.vstack([loose, [tile.cell for tile in tiles]]) @ np.array([1j, 1])
        self.groups: Ints = np.concatenate([assembly.groups, -parts[parts > 0]])
        self.transforms: Floats = np.concatenate([assembly.transforms, [tile.transform for tile in tiles]])
        self._lying = {
            (self.groups[tile], self._cells[tile]): tile for tile in np.flatnonzero(parts).tolist()
        }
        self._places = {(place.piece, *self._spot(place)): place for place in assembly.in_gaps}

    @property
    def rows_and_columns(self) -> Ints:
        return np.column_stack([self._cells.imag, self._cells.real]).astype(np.intp)

    def reaches(self, place: Place) -> bool:
        return bool(self._around(*self._spot(place)))

    def fill(self, place: Place) -> Ints:
        """Move the piece's group into the part, unless it is there or would overlap. Returns those moved."""
        (group, cell), piece = self._spot(place), place.piece
        members = np.flatnonzero(self.groups == self.groups[piece])
        there = self._transform(place)
        spin = SPINS[_turns(self._probes(piece), self._probes(piece, there))]
        cells = cell + (self._cells[members] - self._cells[piece]) * spin
        if self.groups[piece] < 0 or any((group, each) in self._lying for each in cells):
            return members[:0]
        self.transforms[members] = there @ np.linalg.inv(self.transforms[piece]) @ self.transforms[members]
        self.groups[members], self._cells[members] = group, cells
        for member, each in zip(members.tolist(), cells, strict=True):
            self._lying[group, each] = member
            if own := self._places.get((member, group, each)):  # a better guide than a neighbour's
                self.transforms[member] = self._transform(own)
        return members

    def seams(self, laid: Ints, certainty: float) -> Pausing[list[Seam]]:
        """Those that these pieces, just laid, make with the part. A part's own tiles make theirs once."""
        seams, fresh = [], set(laid.tolist())
        for piece in laid.tolist():
            for mate in self._around(self.groups[piece], self._cells[piece]):
                if mate not in fresh or (self.parts[piece] and mate < piece):
                    seams.append(self._seam(mate, piece, self.transforms[piece], certainty))
            yield
        return seams

    def guesses(self) -> Pausing[list[Seam]]:
        """For each piece that is still loose and each of its gaps that is still open, one seam."""
        guesses = []
        for place in self._places.values():
            if self.groups[place.piece] >= 0 and self._spot(place) not in self._lying:
                for mate in self._around(*self._spot(place))[:1]:
                    certainty = min(place.certainty, 1 / 2)
                    guesses.append(self._seam(mate, place.piece, self._transform(place), certainty))
                yield
        return guesses

    def is_open(self, guess: Seam) -> bool:
        """Whether it would join two groups, by sides that have no neighbour yet."""
        for piece, span in (guess.piece, guess.span), (guess.mate, guess.mate_span):
            way = OUTWARD[facing(self._pieces[piece], self.transforms[piece], span)]
            if (self.groups[piece], self._cells[piece] + way) in self._lying:
                return False
        return bool(self.groups[guess.piece] != self.groups[guess.mate])

    def upright(self, assembly: Assembly) -> Ints:
        """Each piece's turns: a part stands as on the box, and a loose group as in its likeliest gap."""
        turns = {int(self.groups[place.piece]): 0 for place in assembly.on_box if place.certain}
        for number, part in enumerate(assembly.built, 1):
            turns[-number] = 0
            if part.tiles and part.on_box is not None:
                seen, frame = as_complex(part.tiles[0].outline), part.tiles[0].transform
                turns[-number] = _turns(project(frame, seen), project(part.on_box, seen))
        for place in self._places.values():
            (host, _), group = self._spot(place), int(self.groups[place.piece])
            if group not in turns and host in self.groups:
                there = self._probes(place.piece, self._transform(place))
                turns[group] = turns[host] + _turns(self._probes(place.piece), there)
        return np.array([turns.get(group, 0) for group in self.groups.tolist()])

    def _spot(self, place: Place) -> tuple[int, complex]:
        assert place.gap is not None
        gap = self._gaps[place.gap]
        return -1 - gap.part, complex(*gap.cell[::-1])

    def _around(self, group: int, cell: complex) -> list[int]:
        return [self._lying[spot] for step in OUTWARD if (spot := (group, cell + step)) in self._lying]

    def _transform(self, place: Place) -> Floats:
        """From the piece's photo to the part's frame, by way of the tile nearest to the gap."""
        group, cell = self._spot(place)
        tiles = np.flatnonzero(self.parts == -group)
        matrix: Floats = self.transforms[tiles[np.abs(self._cells[tiles] - cell).argmin()]] @ place.transform
        return matrix

    def _probes(self, piece: int, transform: Floats | None = None) -> Complexes:
        outline = self._pieces[piece].outline
        points = as_complex(outline[np.arange(_PROBES) * len(outline) // _PROBES])
        return project(self.transforms[piece] if transform is None else transform, points)

    def _seam(self, piece: int, mate: int, mate_transform: Floats, certainty: float) -> Seam:
        own, other = self._probes(piece), self._probes(mate, mate_transform)
        width = abs(areas(own)) ** 0.5
        apart = np.abs(own[:, None] - other) / width
        first, last = _meeting(apart.min(axis=1), np.abs(own[1] - own[0]) / width)
        stretch = own.take(first + np.arange((last - first) % _PROBES + 1), mode="wrap")
        spans = [
            (start * len(outline) // _PROBES, end * len(outline) // _PROBES)
            for (start, end), outline in (
                ((first, last), self._pieces[piece].outline),
                (apart[[last, first]].argmin(axis=1).tolist(), self._pieces[mate].outline),
            )
        ]
        index = float(edge_indices(stretch / width))
        return Seam(piece, spans[0], mate, spans[1], index, (mate,), 0, 0, certainty, 0, 0)


def _turns(points: Complexes, targets: Complexes) -> int:
    return round(float(np.angle(Pose.fit(points, targets).rotation)) / (np.pi / 2)) % len(SPINS)


def _meeting(apart: Floats, spacing: float) -> tuple[int, int]:
    """The first and last probe of the stretch that lies near the other piece, short of its corners."""
    near = np.flatnonzero(apart <= apart.min() + _MEETING)
    after_break = int(np.diff(near, prepend=near[-1] - len(apart)).argmax())
    beyond = min(int(_MEETING / spacing), (len(near) - 1) // 2)
    return int(near[after_break] + beyond) % len(apart), int(near[after_break - 1] - beyond) % len(apart)
