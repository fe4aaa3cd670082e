"""Draw a line on the desktop with the system's fonts, wherever the game's own lacks a letter."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

import pygame

from game.host.fonts import TELLING_SIZE, has_letter, is_own, line_box, own_font

# Parts of the names of plain fonts on Linux, Windows and macOS, best first. All other fonts follow them.
PREFERRED = (
    "emoji", "notosanscjk", "notosans", "segoeui", "yugothic", "microsoftyahei", "malgungothic", "nirmala",
    "leelawadee", "hiragino", "pingfang", "geezapro", "kohinoor", "thonburi", "arial", "sans",
)  # fmt: skip
# ISO 15924 codes, by the first word of a letter's name, where they are not its first four letters.
SCRIPTS = {
    "GUJARATI": "Gujr", "GURMUKHI": "Guru", "HEBREW": "Hebr", "KANNADA": "Knda", "KHMER": "Khmr",
    "MALAYALAM": "Mlym", "MYANMAR": "Mymr", "ORIYA": "Orya", "SYRIAC": "Syrc", "TAMIL": "Taml",
    "TIBETAN": "Tibt",
}  # fmt: skip
COMMON_SCRIPT = "Zyyy"
# Unicode's bidirectional classes, as letters to search: left, right, digit, separator and mark.
KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "9", "AN": "9", "CS": ".", "ES": ".", "NSM": "m"}
BRACKETS = {"(": "(", "[": "(", ")": ")", "]": ")"}
LEFTWARD = re.compile(r"R([^L]*[R9])?m*")
NUMBER = re.compile(r"9+(\.9+)*")


class Run(NamedTuple):
    """What a stretch of letters has in common."""

    font: str | None  # a system font's name, or None for the game's own
    script: str
    leftward: bool


def draw_line(text: str, size: int, bold: bool, colour: tuple[int, int, int]) -> pygame.Surface:
    height, baseline = line_box(size, bold)
    parts = [_draw_run(run, letters, size, bold, colour) for run, letters in runs_from_the_left(text)]
    line, left = pygame.Surface((sum(part.width for part, _ in parts), height), pygame.SRCALPHA), 0
    for part, ascent in parts:
        line.blit(part, (left, baseline - ascent))
        left += part.width
    return line


def _draw_run(
    run: Run, letters: str, size: int, bold: bool, colour: tuple[int, int, int]
) -> tuple[pygame.Surface, int]:
    """The letters, and the height of their baseline."""
    font = _font(run.font, size, bold) if run.font else own_font(size, bold)
    if run.font:
        font.set_script(run.script)
        font.set_direction(pygame.DIRECTION_RTL if run.leftward else pygame.DIRECTION_LTR)
    elif run.leftward:
        letters = letters[::-1].translate(str.maketrans("()[]", ")(]["))
    if not font.size(letters)[0]:
        return pygame.Surface((0, 0)), 0
    part, ascent = font.render(letters, True, colour), font.get_ascent()
    if (
        run.font and ascent == _font(run.font, TELLING_SIZE, bold).get_ascent()
    ):  # of one size only, as emoji are
        shrink = own_font(size, bold).get_height() / font.get_height()
        return pygame.transform.smoothscale_by(part, shrink), round(ascent * shrink)
    return part, ascent


def runs_from_the_left(text: str) -> Iterator[tuple[Run, str]]:
    """Runs in the order in which they are seen, on a line that itself reads from the left."""
    letters = zip(text, _levels(text), strict=True)
    for nested, stretch in groupby(letters, lambda each: each[1] > 0):
        runs: list[tuple[Run, str]] = []
        for letter, level in stretch:
            if runs and unicodedata.category(letter) in ("Mn", "Mc", "Me", "Cf"):  # part of the letter before
                run = runs[-1][0]
                letter *= bool(run.font) or is_own(letter)
            else:
                run = Run(font_for(letter), _script(letter), leftward=level == 1)
            before = runs.pop()[1] if runs and runs[-1][0] == run else ""
            runs.append((run, before + letter))
        yield from reversed(runs) if nested else runs


def _levels(text: str) -> list[int]:
    """The heart of Unicode's bidirectional algorithm: 1 reads leftward, and 2 is a number within that."""
    kinds = "".join(
        KINDS.get(unicodedata.bidirectional(letter), BRACKETS.get(letter, " ")) for letter in text
    )
    levels = [0] * len(text)
    for stretch in LEFTWARD.finditer(kinds):
        start, end = stretch.span()
        end += kinds.startswith(")", end) and "(" in stretch[0]  # a bracket goes with its partner
        levels[start:end] = [1] * (end - start)
        for number in NUMBER.finditer(kinds, start, end):
            levels[number.start() : number.end()] = [2] * len(number[0])
    return levels


def _script(letter: str) -> str:
    """SDL joins and reorders letters only when it is told their script."""
    word = unicodedata.name(letter, "").partition(" ")[0]
    named = letter.isalpha() and len(word) >= 4 and not is_own(letter)
    return SCRIPTS.get(word, word[:4].title()) if named else COMMON_SCRIPT


@cache
def font_for(letter: str) -> str | None:
    """The name of the system's font for a letter, if the game's own lacks it and there is one."""
    for name in () if is_own(letter) else _installed():
        with suppress(pygame.error, OSError):  # not every installed font is one that SDL can read
            if has_letter(_font(name, TELLING_SIZE, False), letter):
                return name
    return None


@cache
def _installed() -> list[str]:
    def rank(name: str) -> tuple[int, int]:
        return next((rank for rank, part in enumerate(PREFERRED) if part in name), len(PREFERRED)), len(name)

    return sorted(pygame.font.get_fonts(), key=rank)


@lru_cache(64)
def _font(name: str, size: int, bold: bool) -> pygame.Font:
    return pygame.Font(pygame.font.match_font(name, bold), size)
