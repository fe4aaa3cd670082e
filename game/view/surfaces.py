"""Between Pillow and pygame, in the ways that are fast in a browser too."""

import math
import weakref

import pygame
from PIL import Image

Colour = tuple[int, int, int]
LARGE_PIXELS = 500_000

_spares: list[pygame.Surface] = []


def to_surface(image: Image.Image) -> pygame.Surface:
    """An RGB or RGBA image in the screen's own pixel format."""
    if image.mode == "RGBA":
        return pygame.image.frombuffer(image.tobytes(), image.size, "RGBA").convert_alpha()
    return pygame.image.frombuffer(image.tobytes("raw", "RGBX"), image.size, "RGBX").convert()


def to_image(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def tinted(mask: Image.Image, colour: Colour) -> pygame.Surface:
    image = Image.new("RGBA", mask.size, colour)
    image.putalpha(mask)
    return to_surface(image)


def blank(size: tuple[int, int], transparent: bool = False) -> pygame.Surface:
    if transparent:
        return pygame.Surface(size, pygame.SRCALPHA, pygame.Surface((1, 1)).convert_alpha())
    return pygame.Surface(size, 0, pygame.Surface((1, 1)).convert())


def borrowed(size: tuple[int, int], most: tuple[int, int]) -> pygame.Surface:
    """A clear surface. A large one reuses memory, because fresh memory takes longer than a frame."""
    if size[0] * size[1] < LARGE_PIXELS:
        return blank(size, transparent=True)
    _spares[:] = [spare for spare in _spares if spare.size == most][:3]
    whole = _spares.pop() if _spares else blank(most, transparent=True)
    part = whole.subsurface((0, 0), size)
    part.fill((0, 0, 0, 0))
    weakref.finalize(part, _spares.append, whole)
    return part


def pixel(point: complex) -> tuple[int, int]:
    return math.floor(point.real + 0.5), math.floor(point.imag + 0.5)
