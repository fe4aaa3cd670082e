"""Lines and dots drawn over the table, to point at pieces and sides."""

from functools import lru_cache

import numpy as np
import pygame
from PIL import Image, ImageDraw

from game.host.blending import BLEND
from game.view.surfaces import Colour, blank, pixel, tinted
from solver.arrays import Complexes
from solver.geometry import Box

CASING = (14, 15, 18)
OVERSAMPLING = 2
SMOOTHED_PIXELS = 50_000  # on a larger line, smoothing costs more and shows less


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
    low, high = Box.around(points, width / 2 + 3)
    rect = pygame.Rect(pixel(low), pixel(high - low))
    if not rect.colliderect(target.get_rect()):
        return
    if rect.width * rect.height > SMOOTHED_PIXELS:
        _draw_line(target, points, colour, width, 1.2 * cased)
    else:
        local = ((points - low) * OVERSAMPLING).round(1).astype(np.complex64)
        target.blit(_smooth_line(local.tobytes(), rect.size, colour, width, cased), rect, special_flags=BLEND)


def dots(target: pygame.Surface, points: Complexes, colour: Colour, radius: float) -> None:
    dot = _dot(max(1, round(radius)), colour)
    x, y = points.real - dot.width / 2, points.imag - dot.height / 2
    seen = (x > -dot.width) & (x < target.width) & (y > -dot.height) & (y < target.height)
    corners = zip(x[seen].astype(np.intp).tolist(), y[seen].astype(np.intp).tolist(), strict=True)
    target.fblits([(dot, corner) for corner in corners], BLEND)


def dotted_line(target: pygame.Surface, start: complex, end: complex, colour: Colour, scale: float) -> None:
    count = min(400, int(abs(end - start) / (11 * scale)) + 2)
    dots(target, np.linspace(start, end, count), colour, 2.2 * scale)


@lru_cache(512)
def _smooth_line(
    points: bytes, size: tuple[int, int], colour: Colour, width: float, cased: bool
) -> pygame.Surface:
    large = blank((size[0] * OVERSAMPLING, size[1] * OVERSAMPLING), transparent=True)
    large.fill((*(CASING if cased else colour), 0))
    _draw_line(
        large, np.frombuffer(points, np.complex64), colour, width * OVERSAMPLING, 0.9 * OVERSAMPLING * cased
    )
    return pygame.transform.smoothscale(large, size)


def _draw_line(
    target: pygame.Surface, points: Complexes, colour: Colour, width: float, casing: float
) -> None:
    travelled = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
    keep = np.diff(travelled // 3, prepend=-1) > 0
    keep[-1] = True
    path = np.stack([points.real, points.imag], axis=1)[keep].round().tolist()
    for ink, thickness in [(CASING, width + 2 * casing)] * bool(casing) + [(colour, width)]:
        radius = int(thickness / 2)
        pygame.draw.lines(target, ink, False, [path[0], *path], 2 * radius + 1)
        for joint in path if radius > 1 else ():
            pygame.draw.circle(target, ink, joint, radius)


@lru_cache(32)
def _dot(radius: int, colour: Colour) -> pygame.Surface:
    side = 2 * radius + 2
    outer, inner = (Image.new("L", (4 * side, 4 * side)) for _ in range(2))
    ImageDraw.Draw(outer).ellipse((0, 0, 4 * side - 1, 4 * side - 1), 170)
    ImageDraw.Draw(inner).ellipse((4, 4, 4 * side - 5, 4 * side - 5), 255)
    dot = tinted(outer.reduce(4), CASING)
    dot.blit(tinted(inner.reduce(4), colour), (0, 0))
    return dot
