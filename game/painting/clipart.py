"""Clip art as cubic Bézier outlines, which stay sharp at any size. assets/clipart/make.py writes the file."""

import json
import zlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from game.painting.canvas import Canvas
from game.painting.colour import Colour
from game.painting.shapes import Shape, spokes

FILE = Path(__file__).parents[2] / "assets" / "clipart" / "noto.bin"
_STRAY = 0.12  # canvas units by which a polygon may miss its curve
_SHADOW_PART = 0.15  # parts narrower than this share of a figure add nothing to its shadow


class Figure(NamedTuple):
    """Centred on 0, with a longer side of 1. Most face left."""

    points: Shape
    corners: Any  # of each polygon
    colours: Colour
    opacity: Any
    extents: Any  # the diagonal of each polygon's box
    width: float
    height: float


@cache
def _outlines() -> dict[str, tuple[Any, Any]]:
    """By name: a row of (curves, red, green, blue, alpha) for each outline, and the steps between points."""
    header, _, body = zlib.decompress(FILE.read_bytes()).partition(b"\n")
    index = json.loads(header)
    low, high = np.frombuffer(body, np.uint8).reshape(2, -1).astype(np.int32)
    zigzag = low | high << 8
    numbers = (zigzag >> 1) ^ -(zigzag & 1)
    parts = np.split(numbers, np.cumsum(list(index.values()))[:-1])
    return {
        name: (parts[2 * place].reshape(-1, 5), parts[2 * place + 1].reshape(-1, 2))
        for place, name in enumerate(index)
    }


def figure(name: str, size: float) -> Figure:
    """With curves fine enough to be drawn `size` units long."""
    return _flattened(name, 64 if size < 64 else 160 if size < 160 else 400)


@cache
def _flattened(name: str, size: int) -> Figure:
    outlines, moves = _outlines()[name]
    nodes = np.cumsum(moves[:, 0] + 1j * moves[:, 1]).reshape(-1, 3)  # each curve: start and two controls
    ends = np.cumsum(outlines[:, 0])
    starts = ends - outlines[:, 0]
    following = np.arange(1, len(nodes) + 1)
    following[ends - 1] = starts
    a, b, c, d = *nodes.T, nodes[following, 0]
    bend = np.maximum(np.abs(a - 2 * b + c), np.abs(b - 2 * c + d)) / max(np.ptp(a.real), np.ptp(a.imag))
    straight = (a == b) & (b == c)
    cuts = np.where(straight, 1, np.sqrt(0.6 * bend * size / _STRAY) + 1).astype(np.intp)
    owner = np.repeat(np.arange(len(cuts)), cuts)
    t = (np.arange(len(owner)) - (np.cumsum(cuts) - cuts)[owner]) / cuts[owner]
    s = 1 - t
    points = s * s * (s * a[owner] + 3 * t * b[owner]) + t * t * (3 * s * c[owner] + t * d[owner])
    width, height = np.ptp(points.real), np.ptp(points.imag)
    longer = max(width, height)
    points = (points - complex(points.real.min() + width / 2, points.imag.min() + height / 2)) / longer
    corners = np.add.reduceat(cuts, starts)
    firsts = np.cumsum(corners) - corners
    spans = [
        np.maximum.reduceat(z, firsts) - np.minimum.reduceat(z, firsts) for z in (points.real, points.imag)
    ]
    colours, opacity = outlines[:, 1:4].astype(float), outlines[:, 4] / 255
    return Figure(points, corners, colours, opacity, np.hypot(*spans), width / longer, height / longer)


def stamp(canvas: Canvas, name: str, at: complex, size: complex, flip: bool = False) -> None:
    """A figure by its middle. A complex size also turns it."""
    art = figure(name, abs(size))
    points = at + size * (-art.points.conj() if flip else art.points)
    canvas.fill_uneven(points, art.corners, art.colours, art.opacity)


def silhouette(canvas: Canvas, name: str, at: complex, size: complex, flip: bool, colour: Colour) -> None:
    art = figure(name, abs(size))
    large = (art.extents > _SHADOW_PART) & (art.opacity == 1)
    points = art.points[np.repeat(large, art.corners)]
    canvas.fill_uneven(at + size * (-points.conj() if flip else points), art.corners[large], colour, 1.0)


def engrave(
    canvas: Canvas, name: str, at: complex, size: complex, flip: bool, colours: Colour, line: Colour
) -> None:
    """A figure in other colours, with a fine line round each of its parts."""
    art = figure(name, abs(size))
    points = at + size * (-art.points.conj() if flip else art.points)
    for part, colour, opacity in zip(
        np.split(points, np.cumsum(art.corners)[:-1]), colours, art.opacity, strict=True
    ):
        if opacity == 1:
            canvas.fill(part + 1.35 * spokes(5)[:, None], line)
            canvas.fill(part, colour)


def stand(canvas: Canvas, name: str, foot: complex, size: float, flip: bool = False) -> None:
    """A figure by the middle of its base."""
    stamp(canvas, name, foot - 0.5j * size * figure(name, size).height, size, flip)
