"""A picture before it has pixels: a display list of polygons, and a coarse map of the light on them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from game.painting.colour import Colour, ramp
from game.painting.dice import Dice
from game.painting.shapes import Shape, box, steps

WIDTH, HEIGHT = 1500, 1000  # in canvas units; one of 500 pieces is 55 across
MIDDLE = complex(WIDTH, HEIGHT) / 2
WHOLE = box(0, WIDTH, HEIGHT)
# Clockwise, each as its start, its direction and its length. Inward is a quarter turn clockwise.
SIDES = ((0j, 1, WIDTH), (complex(WIDTH), 1j, HEIGHT), (2 * MIDDLE, -1, WIDTH), (1j * HEIGHT, -1j, HEIGHT))
LIGHT_SIZE = (500, 334)
_LIGHT_SCALE = LIGHT_SIZE[0] / WIDTH
_GRAIN_TILE = 83  # light cells; too fine and faint for the eye to see it repeat

Steps: TypeAlias = Iterator[None]


class Batch(NamedTuple):
    """Polygons that were added in one call."""

    points: Shape  # of all of them, in a row
    corners: Any  # how many points each has
    shape: tuple[int, ...]  # what their colours broadcast to
    colour: Colour
    opacity: Any
    depth: Any  # greater is drawn later; ties keep their order
    field: Image.Image | None = None  # stretched over the polygon's box, in place of a colour


class Canvas:
    def __init__(self) -> None:
        self.batches: list[Batch] = []
        # By channel, row and column. -1 is black, 0 changes nothing and 1 is white (a hard-light blend).
        self.light = np.zeros((3, *LIGHT_SIZE[::-1]), np.float32)
        self.mirrored = False  # left to right, once all is painted
        self.subjects: list[slice] = []  # of the batches
        self._depth = 0
        self._figures = 0

    def fill(self, shapes: Shape, colour: Colour, opacity: Any = 1.0) -> None:
        """Polygons, with colours and opacities that broadcast to them."""
        shape = shapes.shape[:-1]
        depth: Any = self._depth
        if self._figures:
            depth = depth + np.arange(self._figures).reshape(-1, *[1] * (len(shape) - 1))
        self.batches.append(Batch(shapes.ravel(), shapes.shape[-1], shape, colour, opacity, depth))

    def fill_uneven(self, points: Shape, corners: Any, colours: Colour, opacity: Any) -> None:
        """Polygons that differ in their number of corners."""
        self.batches.append(Batch(points, corners, corners.shape, colours, opacity, self._depth))

    def fill_field(self, shape: Shape, colours: Colour) -> None:
        """One polygon in smoothly changing colours, by row and column of its box. It costs four fills."""
        field = Image.fromarray(np.clip(colours, 0, 255).astype(np.uint8))
        self.batches.append(Batch(shape, len(shape), (), 0, 1.0, self._depth, field))

    def fade(self, shape: Shape, stops: Colour) -> None:
        """One polygon, graded from its top to its bottom."""
        self.fill_field(shape, ramp(stops, steps(256))[:, None])

    @contextmanager
    def figures(self, count: int) -> Iterator[None]:
        """Within this, the first axis of each fill counts figures, and each figure covers those before it."""
        self._figures = count
        yield
        self._figures = 0
        self._depth += count

    @contextmanager
    def subject(self) -> Iterator[None]:
        """What is added within this is a thing to name. A narrower picture has all of it or none."""
        first = len(self.batches)
        yield
        self.subjects.append(slice(first, len(self.batches)))

    def glow(self, at: complex, radius: float, colour: Colour, strength: float) -> None:
        """Soft light, over all that is or will be painted there."""
        spans, falls = [], []
        for middle, cells in ((at.imag, LIGHT_SIZE[1]), (at.real, LIGHT_SIZE[0])):
            middle, reach = middle * _LIGHT_SCALE, radius * _LIGHT_SCALE
            start, end = (min(max(int(middle + side * 2.2 * reach), 0), cells) for side in (-1, 1))
            spans.append(slice(start, end))
            falls.append(np.exp(-(((np.arange(start, end, dtype=np.float32) + 0.5 - middle) / reach) ** 2)))
        tint = (colour * strength / 255).astype(np.float32)
        self.light[:, spans[0], spans[1]] += tint[:, None, None] * (falls[0][:, None] * falls[1])

    def soft_light(self, shapes: Shape, blur: float, strength: float) -> None:
        """Blurred polygons of light, or of shadow for a negative strength."""
        mask = Image.new("L", (2 * LIGHT_SIZE[0], 2 * LIGHT_SIZE[1]))
        draw = ImageDraw.Draw(mask)
        for outline in (shapes.reshape(-1, shapes.shape[-1]) * 2 * _LIGHT_SCALE).astype(complex).view(float):
            draw.polygon(outline.tolist(), 255)
        blurred = mask.reduce(2).filter(ImageFilter.GaussianBlur(blur * _LIGHT_SCALE))
        self.light += np.asarray(blurred) * np.float32(strength / 255)

    def finish(self, dice: Dice, mottle: float = 0.05, vignette: float = 0.14) -> None:
        """The unevenness of paint on paper, and darker corners."""
        columns, rows = LIGHT_SIZE
        grain = np.tile(dice.uniform(-0.4, 0.4, _GRAIN_TILE, _GRAIN_TILE).astype(np.float32), (5, 7))
        blotches = 0.6 * dice.noise(24, 16, LIGHT_SIZE) + 0.5 * dice.noise(110, 74, LIGHT_SIZE)
        x, y = ((2 * steps(count).astype(np.float32) - 1) ** 2 for count in LIGHT_SIZE)
        self.light += mottle * (blotches + grain[:rows, :columns])
        self.light -= (
            vignette * ((x + y[:, None]) / 2) ** 2 * np.array([1, 0.95, 0.55], np.float32)[:, None, None]
        )
