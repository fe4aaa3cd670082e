"""The game's own font, and the room that a host gets for a line that this font lacks letters for."""

from functools import lru_cache
from pathlib import Path

import pygame

from game.assets import BOLD_FONT, REGULAR_FONT

NO_LETTER = "\uffff"  # every font gives its box for this
TELLING_SIZE = 200  # so large that no letter has the measures of that box
HEADROOM = 0.25  # of the size, above and below a line, for the marks that Thai and Arabic stack there


def font_path(bold: bool) -> Path:
    return BOLD_FONT if bold else REGULAR_FONT


@lru_cache(64)
def own_font(size: int, bold: bool) -> pygame.Font:
    return pygame.Font(font_path(bold), size)


def is_own(text: str) -> bool:
    """Whether the game's font has every letter."""
    return text.isascii() or all(map(_has_own, text))


def line_box(size: int, bold: bool) -> tuple[int, int]:
    """A height, and the baseline in it. Centred where a line of the game's font is, it has that baseline."""
    font, spare = own_font(size, bold), round(HEADROOM * size)
    return font.size("x")[1] + 2 * spare, font.get_ascent() + spare


def has_letter(font: pygame.Font, letter: str) -> bool:
    box, measures = font.metrics(NO_LETTER + letter)[:2]
    return measures not in (box, None)


@lru_cache(4096)
def _has_own(letter: str) -> bool:
    return has_letter(own_font(TELLING_SIZE, False), letter)
