"""Holes with a backing of any colour, at any size: calm patches whose colour ends in a piece's outline.

The surroundings of each calm spot are scaled to one size, so that a row of them can be traced at once.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from solver.arrays import Complexes, Floats
from solver.geometry import spin
from solver.photo.segment.built.borders import find_borders
from solver.photo.segment.raster import erode, fill_holes, label, nearest, opening, planes, reduce
from solver.work import Pausing

_CALM = 6, 14  # levels of change across two pixels
_CORE, _LEAST_CORE = 3, 25  # pixels: worn off a calm patch, to part it from others; and left of it
_LEVELS = 1, 3  # times smaller copies, as a backing's grain is calm only from afar
_LIGHTNESS = 0.35  # of a tint's weight, as the pieces shade a hole
_RING = spin(np.arange(0, 360, 15)) * np.resize([1.3, 1.8], 24)  # in widths of a calm patch
_UNLIKE, _SURROUNDED = 10, 0.6  # levels from the backing; the share of that ring that must be so far
_MOST_SPOTS, _ROW = 96, 8  # to look at, which bounds the time; between pauses
_REACH, _TILE = 2.4, 160  # widths round a spot, and the pixels across them
_TOLERANCES = 6, 12, 19, 28  # levels within which a colour is the backing's
_FIT, _KNOBBED, _ALIGNED, _CONTRAST = 0.8, 0.2, 0.8, 0.85
_SMALLEST = 0.5


class Hole(NamedTuple):
    line: Complexes  # clockwise
    side: float  # of a piece
    fit: float  # the sum over its knobs


def find_holes(image: Image.Image) -> Pausing[list[Hole]]:
    """In the image's pixels, the plainest first."""
    yield
    image = image.convert("YCbCr")
    spots: list[tuple[float, complex, Floats]] = []
    for level in _LEVELS:
        spots += yield from _calm_spots((yield from reduce(image, level)), level)
    chosen: list[tuple[float, complex, Floats]] = []
    for width, centre, colour in sorted(spots, key=lambda spot: -spot[0]):
        if len(chosen) < _MOST_SPOTS and all(
            abs(centre - at) > width or big > 1.5 * width for big, at, _ in chosen
        ):
            chosen.append((width, centre, colour))
    found = []
    for start in range(0, len(chosen), _ROW):
        found += yield from _holes_round(image, chosen[start : start + _ROW])
    holes: list[Hole] = []
    for hole in sorted(found, key=lambda hole: -hole.fit):
        if all(abs(hole.line.mean() - other.line.mean()) > other.side / 2 for other in holes):
            holes.append(hole)
    return holes


def _distance(colours: Floats, backing: Floats) -> Floats:
    """Between (3, ...) colours in YCbCr. Shade dims a tint along with the light."""
    shade = (colours[0] + 10) / (backing[0] + 10)
    tints = (colours[plane] - 128 - (backing[plane] - 128) * shade.clip(0.5, 1.5) for plane in (1, 2))
    return np.asarray(np.sqrt(sum(tint**2 for tint in tints) + (_LIGHTNESS * (colours[0] - backing[0])) ** 2))


def _calm_spots(image: Image.Image, level: int) -> Pausing[list[tuple[float, complex, Floats]]]:
    """The width, middle and colour of each calm patch that other colours surround."""
    bands, spots = [np.asarray(band) for band in image.split()], []
    change = np.zeros(image.size[::-1], np.int16)
    for band in bands:
        yield
        plane = band.astype(np.int16)
        change[1:-1] += np.abs(plane[2:] - plane[:-2])
        change[:, 1:-1] += np.abs(plane[:, 2:] - plane[:, :-2])
    for limit in _CALM:
        yield
        cores = erode(fill_holes(change < 2 * limit, _LEAST_CORE), _CORE)
        yield
        patches, (rows, columns) = label(cores)[::2, ::2][cores[::2, ::2]], np.nonzero(cores[::2, ::2])
        sizes = np.bincount(patches, minlength=1)
        large = np.flatnonzero(4 * sizes > _LEAST_CORE)
        x, y, *colour = (
            np.bincount(patches, values, 1)[large] / sizes[large]
            for values in (2 * columns, 2 * rows, *(band[2 * rows, 2 * columns] for band in bands))
        )
        widths, centres, colours = (
            2 * np.sqrt(sizes[large]) + 3 * _CORE,
            x + 1j * y,
            np.array(colour, np.float32),
        )
        ring = np.array([nearest(band, centres + widths * _RING[:, None]) for band in bands], np.float32)
        for spot in np.flatnonzero((_distance(ring, colours) > _UNLIKE).mean(axis=0) > _SURROUNDED):
            spots.append((widths[spot] * level, centres[spot] * level, colours[:, spot]))
    return spots


def _holes_round(image: Image.Image, spots: list[tuple[float, complex, Floats]]) -> Pausing[list[Hole]]:
    tiles, corners, scales = [], [], []
    for width, centre, colour in spots:
        yield
        reach = round(_REACH * width)
        x, y = round(centre.real) - reach, round(centre.imag) - reach
        tile = image.crop((x, y, x + 2 * reach, y + 2 * reach)).resize(
            (_TILE, _TILE), Image.Resampling.BILINEAR
        )
        tiles.append(_distance(planes(tile), colour))
        corners.append(complex(x, y))
        scales.append(2 * reach / _TILE)
    distances, holes = np.hstack(tiles), []
    rim = ~np.tile(np.pad(np.ones((_TILE - 2, _TILE - 2), bool), 1), len(tiles))
    for tolerance in _TOLERANCES:
        yield
        patches = label(opening(fill_holes(distances < tolerance, _LEAST_CORE), 2))
        kept = np.zeros(patches.max() + 1, bool)
        kept[
            patches[_TILE // 2 - 8 : _TILE // 2 + 9 : 8].reshape(3, -1, _TILE)[
                ..., _TILE // 2 - 8 : _TILE // 2 + 9 : 8
            ]
        ] = True
        kept[patches[rim]] = kept[0] = False
        borders = yield from find_borders(kept[patches], _TILE / 8, _TILE / 2)
        loops = borders.loops[borders.knobs.place]
        contrast = (
            borders.total(borders.beside(distances, _TILE / 32) > max(_UNLIKE, tolerance)) / borders.lengths
        )
        for loop in np.unique(loops).tolist():
            knobs, line, size = borders.knobs.take(loops == loop), borders.lines[loop], borders.areas[loop]
            side, fit = (
                float(np.exp(np.average(np.log(knobs.side), weights=knobs.fit))),
                float(knobs.fit.sum()),
            )
            knobbed = borders.total(borders.knobbed)[loop] / len(line)
            number = int(line[0].real // _TILE)
            line = (line - number * _TILE) * scales[number] + corners[number]
            plain = (
                fit > _FIT
                and knobbed > _KNOBBED
                and knobs.alignment > _ALIGNED
                and contrast[loop] > _CONTRAST
            )
            if plain and size > _SMALLEST * side**2:
                holes.append(Hole(line, (size**0.5 if size < 1.5 * side**2 else side) * scales[number], fit))
    return holes
