"""A guess at which way up a picture goes, and turning an assembly."""

from dataclasses import replace

import numpy as np
from PIL import Image

from solver.arrays import Floats, Ints
from solver.geometry import Box, Pose, areas, as_complex, as_points, project
from solver.photo.model import Assembly, Piece
from solver.photo.picture.faces import bleed, cores
from solver.work import Pausing

_SIDE = 48  # pixels of the square in which the cues are measured
_PIECE_PIXELS = 12  # at least, while it is drawn
_POINTS = 48  # of an outline, that show its extent
_FEWEST, _MOST_OF_IT = 4, 0.5  # pieces, and their share of all, that show enough of a picture
_NOISE = 3, 0.2  # levels of colour, and their root for busyness: a blank picture varies as much
_SQUARISH = 0.05  # the logarithm of an aspect that is neither wide nor tall
# Log odds for: wide; a lighter, a bluer and a calmer top; left like right; horizontal layers. They are
# rounded from a logistic regression on the gallery and on the pictures of real puzzles.
_WEIGHTS = np.array([0.5, 3, 0.5, 2, 1, 1.5])


def upright(pieces: list[Piece], assembly: Assembly) -> Pausing[Assembly]:
    """The assembly, turned so that its largest group is likeliest to stand the right way up."""
    members = np.flatnonzero(assembly.groups == 0).tolist()
    if len(members) < max(_FEWEST, _MOST_OF_IT * len(pieces)):
        return assembly
    group, transforms = [pieces[index] for index in members], assembly.transforms[members]
    yield
    few = [piece.outline[np.arange(_POINTS) * len(piece.outline) // _POINTS] for piece in group]
    placed = project(transforms[:, None], as_complex(np.array(few)))
    box = Box.around(placed)
    extent = as_points(np.array(box.size))
    scale = max(_PIECE_PIXELS / np.median(np.abs(areas(placed))) ** 0.5, 2 * _SIDE / extent.min())
    sketch = Image.new("RGB", tuple(np.ceil(extent * scale).astype(int).tolist()))
    known = Image.new("1", sketch.size)
    for face, mask, corner in cores(group, Pose(scale, -scale * box.low).matrix() @ transforms):
        sketch.paste(face, corner, mask)
        known.paste(255, corner, mask)
        yield
    return turned(assembly, likeliest_turn(bleed(sketch, known)))


def likeliest_turn(picture: Image.Image) -> int:
    """The clockwise quarter turns that an RGB picture probably needs."""
    pixels = np.asarray(picture.resize((_SIDE, _SIDE), Image.Resampling.BOX), float)
    aspect = np.log(picture.width / picture.height)
    wide = np.sign(aspect) * (abs(aspect) > _SQUARISH)
    cues = [[wide * (-1) ** turns, *_cues(np.rot90(pixels, -turns))] for turns in range(4)]
    return int(np.argmax(cues @ _WEIGHTS))


def turned(assembly: Assembly, turns: int | Ints) -> Assembly:
    """The groups after clockwise quarter turns, of all or of each piece, with cells numbered anew."""
    cells, rotation = assembly.cells, 1j ** (turns % 4)
    if cells is not None:
        places = cells @ np.array([1j, 1]) * rotation
        cells = np.column_stack([places.imag, places.real]).round().astype(np.intp)
        low = np.full((assembly.groups.max() + 1, 2), cells.max())
        np.minimum.at(low, assembly.groups, cells)
        cells -= low[assembly.groups]
    return replace(assembly, transforms=Pose(rotation, 0).matrix() @ assembly.transforms, cells=cells)


def _cues(pixels: Floats) -> list[float]:
    light, height = pixels.mean(axis=2), np.linspace(1, -1, _SIDE)[:, None]
    busy, colours = np.hypot(*np.gradient(light)) ** 0.5, pixels - pixels.mean(axis=(0, 1))
    variance = np.mean(colours**2) + _NOISE[0] ** 2

    def rises(values: Floats, noise: float) -> float:
        return float(np.mean(values * height) / np.hypot(values.std(), noise) / height.std())

    return [
        rises(light, _NOISE[0]),
        rises(pixels[..., 2] - pixels[..., 0], _NOISE[0]),
        rises(-busy, _NOISE[1]),
        np.mean(colours * colours[:, ::-1]) / variance,
        np.mean(colours.mean(axis=1) ** 2) / variance,
    ]
