"""Between Pillow and pygame, in the ways that are fast in a browser too."""

import math

import numpy as np
import pygame
from PIL import Image

Colour = tuple[int, int, int]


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
    if not transparent:
        return pygame.Surface(size, 0, pygame.Surface((1, 1)).convert())
    # numpy's zeros cost nothing until they are touched, where SDL would stall a frame to clear them.
    red_first = pygame.Surface((1, 1)).convert_alpha().get_masks()[0] == 255
    return pygame.image.frombuffer(
        np.zeros(4 * size[0] * size[1], np.uint8).data, size, "RGBA" if red_first else "BGRA"
    )


def pixel(point: complex) -> tuple[int, int]:
    return math.floor(point.real + 0.5), math.floor(point.imag + 0.5)
