"""Lines and dots drawn over the table, to point at pieces and sides."""

from functools import lru_cache
from itertools import pairwise

import numpy as np
import pygame
from PIL import Image, ImageDraw

from game.view.surfaces import BLEND, Colour, tinted
from solver.arrays import Complexes

CASING = (14, 15, 18)


def stroke(
    target: pygame.Surface,
    points: Complexes,
    colour: Colour,
    width: float,
    closed: bool = False,
    cased: bool = True,
) -> None:
    """A smooth line through screen points, with a dark casing so that it shows on any picture."""
    if closed:
        points = np.append(points, points[0])
    travelled = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
    keep = np.diff(travelled // 2.5, prepend=-1) > 0
    keep[-1] = True
    path = np.stack([points.real, points.imag], axis=1)[keep].tolist()
    if len(path) < 2:
        return
    if cased:
        pygame.draw.lines(target, CASING, False, path, round(width) + 3)
    pygame.draw.lines(target, colour, False, path, max(1, round(width) - 1))
    for start, end in pairwise(path):
        pygame.draw.aaline(target, colour, start, end, max(1, round(width)))


def dots(target: pygame.Surface, points: Complexes, colour: Colour, radius: float) -> None:
    dot = _dot(max(1, round(radius)), colour)
    x, y = points.real - dot.width / 2, points.imag - dot.height / 2
    seen = (x > -dot.width) & (x < target.width) & (y > -dot.height) & (y < target.height)
    corners = zip(x[seen].astype(np.intp).tolist(), y[seen].astype(np.intp).tolist(), strict=True)
    target.fblits([(dot, corner) for corner in corners], BLEND)


def dotted_line(target: pygame.Surface, start: complex, end: complex, colour: Colour, scale: float) -> None:
    count = min(400, int(abs(end - start) / (11 * scale)) + 2)
    dots(target, np.linspace(start, end, count), colour, 2.2 * scale)


@lru_cache(32)
def _dot(radius: int, colour: Colour) -> pygame.Surface:
    side = 2 * radius + 2
    outer, inner = (Image.new("L", (4 * side, 4 * side)) for _ in range(2))
    ImageDraw.Draw(outer).ellipse((0, 0, 4 * side - 1, 4 * side - 1), 170)
    ImageDraw.Draw(inner).ellipse((4, 4, 4 * side - 5, 4 * side - 5), 255)
    dot = tinted(outer.reduce(4), CASING)
    dot.blit(tinted(inner.reduce(4), colour), (0, 0))
    return dot
