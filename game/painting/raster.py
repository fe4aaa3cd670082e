"""A canvas as pixels. Pillow fills its polygons in supersampled bands, which are then reduced and lit."""

from collections.abc import Generator
from math import ceil, prod
from typing import Any

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageOps

from game.painting.canvas import HEIGHT, WIDTH, Canvas, Steps
from solver.work import Progress, Work

SUPERSAMPLING = 3  # each way; with 2, slanted edges show slight steps when magnified
_LARGE, _LARGE_SUPERSAMPLING = 3200, 2  # so wide a picture is seldom magnified; 2 takes a third less time
_FEWEST_SAMPLES = 3800  # across; Pillow widens a polygon by a sample, which must not show in a thumbnail
_BAND_SAMPLES = 2_000_000  # 8 MB, and a few ms to reduce and light
_FINEST_LIGHT = 2000  # pixels across; the light is too soft to need more, and smoothing it is slow
_POLYGONS_A_STEP = 300
_BATCHES_A_STEP = 1000


def rasterising(canvas: Canvas, whole: int, left: float = 0, shown: float = WIDTH) -> Work[Image.Image]:
    """The canvas is `whole` pixels wide, and the picture shows `shown` units of it from `left`."""
    height, width = max(1, round(whole * HEIGHT / WIDTH)), min(whole, ceil(whole * shown / WIDTH))
    first = min(round(whole * left / WIDTH), whole - width)
    samples = max(
        SUPERSAMPLING if whole < _LARGE else _LARGE_SUPERSAMPLING, -(-_FEWEST_SAMPLES // max(whole, 60))
    )
    polygons = _Polygons()
    for _ in polygons.gather(canvas, whole * samples, height * samples, first * samples):
        yield Progress(0, "Painting")
    levels = np.clip(canvas.light * 127 + 128, 0, 255).astype(np.uint8)
    light = Image.merge("RGB", [Image.fromarray(channel) for channel in levels])
    picture = Image.new("RGB", (width, height), None)
    rows = max(1, _BAND_SAMPLES // (width * samples**2))
    band = Image.new("RGB", (width * samples, rows * samples))
    start, end = (column * light.width / whole for column in (first, first + width))
    for top in range(0, height, rows):
        progress, bottom = Progress(top / height, "Painting"), min(top + rows, height)
        yield progress
        for _ in polygons.draw(band, top * samples):
            yield progress
        part = band.reduce(samples, (0, 0, band.width, (bottom - top) * samples))
        source = (start, top * light.height / height, end, bottom * light.height / height)
        coarse = (min(width, _FINEST_LIGHT), -(-part.height * min(width, _FINEST_LIGHT) // width))
        smooth = light.resize(coarse, Image.Resampling.BILINEAR, source)
        lit = ImageChops.hard_light(part, smooth.resize(part.size, Image.Resampling.NEAREST))
        picture.paste(ImageOps.mirror(lit) if canvas.mirrored else lit, (0, top))
    return picture


def sketching(canvas: Canvas, width: int) -> Generator[None, None, Any]:
    """A rough, unlit view of the larger shapes so far, as (row, column, channel), for reflections."""
    sketch = Image.new("RGB", (width, width * HEIGHT // WIDTH))
    polygons = _Polygons()
    yield from polygons.gather(canvas, *sketch.size)
    yield from polygons.draw(sketch, 0, smallest=3)
    return np.asarray(sketch)


class _Polygons:
    """A display list in whole samples, so that no seam shows between bands."""

    def gather(self, canvas: Canvas, width: int, height: int, left: int = 0) -> Steps:
        counts = [prod(batch.shape) for batch in canvas.batches]
        total, first = sum(counts), 0
        corners, depths, inks = np.empty(total, np.intp), np.empty(total, np.intp), np.empty((total, 4))
        self._fields: dict[int, Image.Image] = {}
        for index, (batch, count) in enumerate(zip(canvas.batches, counts, strict=True)):
            part = slice(first, first + count)
            corners[part] = batch.corners
            depths[part].reshape(batch.shape)[...] = batch.depth
            ink = inks[part].reshape(*batch.shape, 4)
            ink[..., :3], ink[..., 3] = batch.colour, batch.opacity * 255
            if batch.field:
                self._fields[first] = batch.field
            first += count
            if index % _BATCHES_A_STEP == 0:
                yield
        points = np.concatenate([batch.points for batch in canvas.batches], dtype=np.complex64)
        self._xy = points.view(np.float32)
        self._xy[::2] *= width / WIDTH
        self._xy[1::2] *= height / HEIGHT
        np.floor(self._xy, out=self._xy)
        self._xy[::2] -= left
        yield
        ends = np.cumsum(corners)
        starts = ends - corners
        x, y = self._xy[::2], self._xy[1::2]
        self._boxes = np.array([end.reduceat(z, starts) for end in (np.minimum, np.maximum) for z in (x, y)])
        yield
        channels = np.clip(inks + 0.5, 0, 255).astype(np.uint8)
        self._rows = np.c_[np.arange(total), 2 * starts, 2 * ends, channels]
        order = np.argsort(depths, kind="stable")
        order = order[(self._boxes[2, order] >= 0) & (self._boxes[0, order] < width)]
        self._rows, self._boxes, self._top = self._rows[order], self._boxes[:, order], 0

    def draw(self, band: Image.Image, top: int, smallest: int = 0) -> Steps:
        """Draw what falls in a band whose first row is `top`."""
        self._xy[1::2] -= top - self._top
        self._top = top
        left, upper, right, lower = self._boxes
        seen = (lower >= top) & (upper < top + band.height) & (right - left + lower - upper >= smallest)
        rows, xy = self._rows[seen], self._xy.data  # Pillow reads a buffer of float32 pairs as a path
        opaque, translucent = ImageDraw.Draw(band).polygon, ImageDraw.Draw(band, "RGBA").polygon
        for first in range(0, len(rows), _POLYGONS_A_STEP):
            for index, start, end, red, green, blue, alpha in rows[first : first + _POLYGONS_A_STEP].tolist():
                if index in self._fields:
                    _fill_field(band, self._xy[start:end].reshape(-1, 2), self._fields[index])
                else:
                    (opaque if alpha == 255 else translucent)(xy[start:end], (red, green, blue, alpha))
            yield


def _fill_field(band: Image.Image, points: Any, field: Image.Image) -> None:
    low, high = points.min(0).astype(float), points.max(0).astype(float) + 1
    start, end = np.maximum(low, 0), np.minimum(high, band.size)
    size, corner = tuple((end - start).astype(int).tolist()), tuple(start.astype(int).tolist())
    source = (np.array([start - low, end - low]) / (high - low) * field.size).ravel()
    colours = field.resize(size, Image.Resampling.NEAREST, tuple(source))
    mask = None
    if len(points) != 4 or not ((points == low) | (points == high - 1)).all():  # an upright box needs none
        mask = Image.new("1", size)
        ImageDraw.Draw(mask).polygon((points - start).ravel().tolist(), 1)
    band.paste(colours, corner, mask)
