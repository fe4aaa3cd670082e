"""Holes with a backing of any colour, at any size: calm patches whose colour ends in a piece's outline.

The surroundings of each calm spot are scaled to a *tile* of one size, so that a row is traced at once.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Complexes, Floats
from solver.geometry import spin
from solver.photo.segment.built.borders import find_borders
from solver.photo.segment.raster import erode, fill_holes, label, nearest, opening, planes
from solver.work import Pausing

_LEVELS = 1, 3, 8  # times smaller copies, as a backing's grain is calm only from afar
_CALM = 12, 28  # levels of change across two pixels, in both directions and all bands together
_CORE, _SPECK = 3, 25  # pixels worn off a calm patch, to part it from others; pixels in a mere speck
_LIGHTNESS, _SHADE = 0.35, (0.5, 1.5)  # of a tint's weight, as the pieces shade a hole; times as bright
_RING = spin(np.arange(0, 360, 15)) * np.resize([1.3, 1.8], 24)  # in widths of a calm patch
_UNLIKE, _SURROUNDED = 7, 0.6  # levels from the backing; the share of that ring that must be so far
_MOST_SPOTS, _ROW = 80, 8  # to look at, which bounds the time; between pauses
_SAME_WIDTH = 1.5  # times wider, within which two spots in one place are one
_REACH, _TILE = 2.4, 160  # widths round a spot, and the pixels across them
_SIDES, _BEHIND = (20, 80), 5  # a tile's pixels along a piece, and from a hole's edge to the print
_TOLERANCES = 5, 11, 19, 28  # levels within which a colour is the backing's
_FIT, _KNOBBED, _ALIGNED = 0.8, 0.2, 0.8  # of a hole's knobs: in all, per length, and their alignment
_CONTRAST = 0.85  # of its border that has another colour behind it; a piece of sky has less
_SINGLE = 0.5, 1.5  # pieces, going by the knobs, in a hole for one


class Hole(NamedTuple):
    line: Complexes  # clockwise
    side: float  # of a piece
    fit: float  # the sum over its knobs

    def scaled(self, factor: float, origin: complex = 0) -> "Hole":
        return Hole(self.line * factor + origin, self.side * factor, self.fit)


class _Spot(NamedTuple):
    width: float
    centre: complex
    colour: Floats


def find_holes(image: Image.Image) -> Pausing[list[Hole]]:
    """In the image's pixels, the plainest first."""
    yield
    image = image.convert("YCbCr")
    spots: list[_Spot] = []
    for level in _LEVELS:
        if min(image.size) > p.SHORTEST * level:
            spots += yield from _calm_spots(image.reduce(level), level)
    chosen: list[_Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.width):
        near = (other for other in chosen if abs(spot.centre - other.centre) < spot.width)
        if len(chosen) < _MOST_SPOTS and all(other.width > _SAME_WIDTH * spot.width for other in near):
            chosen.append(spot)
    found, holes = [], list[Hole]()
    for start in range(0, len(chosen), _ROW):
        found += yield from _holes_round(image, chosen[start : start + _ROW])
    for hole in sorted(found, key=lambda hole: -hole.fit):
        yield
        centre = hole.line.mean()
        if all(abs(centre - other.line.mean()) > other.side / 2 for other in holes):
            holes.append(hole)
    return holes


def _distance(colours: Floats, backing: Floats) -> Floats:
    """Between (3, ...) colours in YCbCr. Shade dims a tint along with the light."""
    shade = ((colours[0] + p.BLACK) / (backing[0] + p.BLACK)).clip(*_SHADE)
    blue, red = (colours[band] - 128 - (backing[band] - 128) * shade for band in (1, 2))
    return np.asarray(np.sqrt(blue**2 + red**2 + (_LIGHTNESS * (colours[0] - backing[0])) ** 2))


def _calm_spots(image: Image.Image, level: int) -> Pausing[list[_Spot]]:
    """The calm patches that other colours surround, in a copy that is `level` times smaller."""
    bands, spots = [np.asarray(band) for band in image.split()], []
    change = np.zeros(image.size[::-1], np.int16)
    for band in bands:
        yield
        plane = band.astype(np.int16)
        change[1:-1] += np.abs(plane[2:] - plane[:-2])
        change[:, 1:-1] += np.abs(plane[:, 2:] - plane[:, :-2])
    for limit in _CALM:
        yield
        cores = erode(fill_holes(change < limit, _SPECK), _CORE)[::2, ::2]
        yield
        patches, (rows, columns) = label(cores)[cores], 2 * np.array(np.nonzero(cores))
        sizes = np.bincount(patches, minlength=1)
        large = np.flatnonzero(4 * sizes > _SPECK)
        yield
        x, y, *colour = (
            np.bincount(patches, values, 1)[large] / sizes[large]
            for values in (columns, rows, *(band[rows, columns] for band in bands))
        )
        widths, colours = 2 * np.sqrt(sizes[large]) + 3 * _CORE, np.array(colour, np.float32)
        ring = np.array([nearest(band, x + 1j * y + widths * _RING[:, None]) for band in bands], np.float32)
        for spot in np.flatnonzero((_distance(ring, colours) > _UNLIKE).mean(axis=0) > _SURROUNDED):
            spots.append(_Spot(widths[spot] * level, complex(x[spot], y[spot]) * level, colours[:, spot]))
    return spots


def _holes_round(image: Image.Image, spots: list[_Spot]) -> Pausing[list[Hole]]:
    tiles, poses, holes = list[Floats](), [], []
    for width, centre, colour in spots:
        yield
        reach = round(_REACH * width)
        x, y, scale = round(centre.real) - reach, round(centre.imag) - reach, 2 * reach / _TILE
        poses.append((scale, complex(x - len(tiles) * 2 * reach, y)))
        tile = image.crop((x, y, x + 2 * reach, y + 2 * reach))
        tiles.append(_distance(planes(tile.resize((_TILE, _TILE), Image.Resampling.BILINEAR)), colour))
    distances, from_middle = (
        np.hstack(tiles),
        np.abs(np.indices((_TILE, _TILE)) - (_TILE - 1) / 2).max(axis=0),
    )
    middles, rims = (
        np.tile(where, len(tiles)) for where in (from_middle < 2 * _BEHIND, from_middle > _TILE / 2 - 1)
    )
    for tolerance in _TOLERANCES:
        yield
        patches = label(opening(fill_holes(distances < tolerance, _SPECK), 2))
        kept = np.zeros(patches.max() + 1, bool)
        kept[patches[middles]] = True
        kept[patches[rims]] = kept[0] = False
        borders = yield from find_borders(kept[patches], *_SIDES)
        contrast = borders.total(distances.take(borders.beside(_BEHIND)) > max(_UNLIKE, tolerance))
        plain = (contrast > _CONTRAST * borders.lengths) & (
            borders.total(borders.knobbed) > _KNOBBED * borders.lengths
        )
        for loop in np.flatnonzero(plain):
            knobs, line = borders.knobs.take(borders.loops[borders.knobs.place] == loop), borders.lines[loop]
            side, fit = np.exp(np.average(np.log(knobs.side), weights=knobs.fit)), knobs.fit.sum()
            pieces = borders.areas[loop] / side**2
            if fit > _FIT and knobs.alignment > _ALIGNED and pieces > _SINGLE[0]:
                side *= pieces**0.5 if pieces < _SINGLE[1] else 1  # an area tells more than knobs do
                holes.append(Hole(line, float(side), float(fit)).scaled(*poses[int(line[0].real // _TILE)]))
    return holes
