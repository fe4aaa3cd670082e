"""Bands along outlines, unrolled into arrays of (points, pieces, offsets) with offsets running outward."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import as_complex
from solver.photo.poses import unit
from solver.photo.segment.raster import bounds, nearest, planes, sample
from solver.photo.segment.surface import Surface
from solver.photo.trace import resample, smooth
from solver.work import Progress, Work


class Ribbons(NamedTuple):
    pieces: Ints  # (pieces,)
    bases: Complexes  # (points, pieces) the smoothed outlines
    outward: Complexes  # (points, pieces)
    spots: Complexes  # (points, pieces, offsets)
    differences: Floats  # (3, points, pieces, offsets) from the surface, along its axes


class Unroller:
    """A photo, and what the survey made of it. Points are in the pixels of `image`."""

    def __init__(
        self,
        image: Image.Image,
        surface: Surface,
        rough: list[Floats],
        side: float,
        worth: Floats,
        scale: float,
    ) -> None:
        """`worth` is the survey's map of print, in which a point p lies at p * scale."""
        self.rough, self.side, self.size = rough, side, image.size
        self._image, self._surface, self._worth, self._scale = image, surface, worth, scale
        canvas = Image.new("I", (worth.shape[1], worth.shape[0]), -1)
        pen = ImageDraw.Draw(canvas)
        for piece, outline in enumerate(rough):
            pen.polygon((outline * scale).ravel().tolist(), fill=piece, outline=-1)
        self._owners = np.asarray(canvas)

    def unroll(self, outlines: dict[int, Floats], points: int, offsets: Floats) -> Work[Ribbons]:
        """Ribbons along some pieces' outlines, sampled at distances from them."""
        even = np.stack([resample(outline, points) for outline in outlines.values()], axis=1)
        rounded = smooth(even, 1.2)
        # Adding back what a second blur takes keeps the corners out.
        bases = as_complex(2 * rounded - smooth(rounded, 1.2)).astype(np.complex64)
        outward = -1j * unit(as_complex(np.roll(rounded, -1, axis=0) - np.roll(rounded, 1, axis=0))).astype(
            np.complex64
        )
        spots = bases[..., None] + outward[..., None] * offsets
        colours = np.empty((3, *spots.shape), np.float32)
        for column in range(len(outlines)):
            yield Progress(column / len(outlines))
            box = bounds(rounded[:, column], self.size, float(np.abs(offsets).max()) + 2)
            within = spots[:, column] - complex(*box[:2])
            colours[:, :, column] = sample(planes(self._image.crop(box)), within.real, within.imag)
        ground = self._surface.colour
        x, y = bases.real * ground.shape[2] / self.size[0], bases.imag * ground.shape[1] / self.size[1]
        colours -= sample(ground, x, y)[..., None]
        differences = (self._surface.axes @ colours.reshape(3, -1)).reshape(colours.shape)
        return Ribbons(np.array(list(outlines)), bases, outward, spots, differences)

    def claims(self, ribbons: Ribbons, weight: float) -> Floats:
        """The gain in taking each spot into its piece: its weighted worth, or a loss within a neighbour."""
        spots = ribbons.spots * self._scale
        owners = nearest(self._owners, spots)
        foreign = (owners >= 0) & (owners != ribbons.pieces[:, None])
        return np.where(foreign, np.float32(-2.5), weight * nearest(self._worth, spots))
