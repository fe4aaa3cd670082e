"""Between Pillow and pygame, in the ways that are fast in a browser too."""

import math

import pygame
from PIL import Image

Colour = tuple[int, int, int]

# In WebAssembly, SDL's own alpha blit is eight times as fast as pygame's.
BLEND = pygame.BLEND_ALPHA_SDL2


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
    like = pygame.Surface((1, 1))
    like = like.convert_alpha() if transparent else like.convert()
    return pygame.Surface(size, pygame.SRCALPHA if transparent else 0, like)


def pixel(point: complex) -> tuple[int, int]:
    return math.floor(point.real + 0.5), math.floor(point.imag + 0.5)
