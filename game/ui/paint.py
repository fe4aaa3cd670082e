"""Panels, text and icons, placed in layout pixels and drawn in the device's own."""

from bisect import bisect
from collections.abc import Callable
from functools import lru_cache

import pygame
from PIL import Image, ImageDraw
from pygame import FRect

from game.host.blending import BLEND
from game.host.fonts import is_own, own_font
from game.table.game import printable
from game.ui.icons import icon
from game.view import theme
from game.view.surfaces import Colour, blank, tinted
from solver.arrays import Complexes
from solver.geometry import Box

Point = tuple[float, float]
Lettering = Callable[[str, int, bool, Colour], pygame.Surface]  # `Host.draw_text`
LINE_HEIGHT = 1.4


class Paint:
    def __init__(self, lettering: Lettering) -> None:
        self._lettering = lettering
        self.target = blank((1, 1))
        self.scale = 1.0
        self.drawn_size = (0, 0)

    @property
    def window(self) -> FRect:
        return FRect(0, 0, self.target.width / self.scale, self.target.height / self.scale)

    def device(self, rect: FRect) -> pygame.Rect:
        left, top, right, bottom = (round(value * self.scale) for value in (*rect.topleft, *rect.bottomright))
        return pygame.Rect(left, top, right - left, bottom - top)

    def layout(self, point: complex) -> Point:
        return point.real / self.scale, point.imag / self.scale

    def rect_around(self, points: Complexes) -> FRect:
        box = Box.around(points)
        return FRect(self.layout(box.low), self.layout(box.size))

    def fill(self, rect: FRect, colour: Colour) -> None:
        self.target.fill(colour, self.device(rect).clip(self.target.get_rect()))

    def panel(
        self, rect: FRect, colour: Colour = theme.PANEL, radius: float = 12, edge: Colour | None = None
    ) -> None:
        area, rim = self.device(rect), round(self.scale)
        if edge:
            self._rounded(area.inflate(2 * rim, 2 * rim), edge, round(radius * self.scale) + rim)
        self._rounded(area, colour, round(radius * self.scale))

    def picture(self, surface: pygame.Surface, rect: FRect, ground: Colour, radius: float = 10) -> None:
        """Draw a picture in the middle of a rectangle, with its corners rounded against a ground."""
        area = surface.get_rect(center=self.device(rect).center)
        self.target.blit(surface, area)
        self._corners(area, min(round(radius * self.scale), min(area.size) // 2), ground, inverse=True)

    def veil(self) -> None:
        self.target.blit(_veil(self.target.size), (0, 0))

    def icon(self, name: str, centre: Point, colour: Colour = theme.TEXT, size: float = 22) -> None:
        self._place(icon(name, round(size * self.scale), colour), centre, "center")

    def text(
        self,
        text: str,
        at: Point,
        size: float = 15,
        colour: Colour = theme.TEXT,
        anchor: str = "midleft",
        bold: bool = False,
        width: float = 1e4,
    ) -> float:
        """Draw one line, cut short if it is too wide, and return its width."""
        line = _line(self._lettering, text, round(size * self.scale), bold, colour, round(width * self.scale))
        self._place(line, at, anchor)
        return line.width / self.scale

    def measure(self, text: str, size: float = 15, bold: bool = False) -> float:
        return _width(self._lettering, text, round(size * self.scale), bold) / self.scale

    def wrap(self, text: str, width: float, size: float = 15) -> tuple[str, ...]:
        return _wrapped(self._lettering, text, round(size * self.scale), round(width * self.scale))

    def paragraph(
        self, text: str, rect: FRect, size: float = 15, colour: Colour = theme.TEXT, centred: bool = False
    ) -> float:
        """Draw wrapped text from the top of a rectangle, and return its height."""
        lines = self.wrap(text, rect.width, size)
        for index, line in enumerate(lines):
            at = rect.centerx if centred else rect.left, rect.top + (index + 0.5) * size * LINE_HEIGHT
            self.text(line, at, size, colour, "center" if centred else "midleft")
        return len(lines) * size * LINE_HEIGHT

    def bar(self, rect: FRect, share: float) -> None:
        self.panel(rect, theme.HOVER, rect.height)
        if share > 0:
            self.panel(
                FRect(rect.topleft, (max(rect.height, rect.width * min(1, share)), rect.height)),
                theme.ACCENT,
                9,
            )

    def badge_size(self, text: str, size: float = 13) -> Point:
        return max(1.7 * size, self.measure(text, size, True) + 0.7 * size), 1.7 * size

    def badge(self, text: str, centre: Point, colour: Colour = theme.ACCENT, size: float = 13) -> None:
        rect = FRect((0, 0), self.badge_size(text, size))
        rect.center = centre
        self.panel(rect, colour, size, theme.BACKDROP)
        self.text(text, centre, size, theme.ON_ACCENT, "center", bold=True)

    def _place(self, surface: pygame.Surface, at: Point, anchor: str) -> None:
        area = surface.get_rect(**{anchor: (round(at[0] * self.scale), round(at[1] * self.scale))})
        self.target.blit(surface, area, special_flags=BLEND)

    def _rounded(self, area: pygame.Rect, colour: Colour, radius: int) -> None:
        window, corner = self.target.get_rect(), min(radius, area.width // 2, area.height // 2)
        self.target.fill(colour, area.inflate(0, -2 * corner).clip(window))
        for top in (area.top, area.bottom - corner):
            self.target.fill(colour, window.clip(area.left + corner, top, area.width - 2 * corner, corner))
        self._corners(area, corner, colour, inverse=False)

    def _corners(self, area: pygame.Rect, radius: int, colour: Colour, inverse: bool) -> None:
        if radius > 0:
            disc = _disc(radius, colour, inverse)
            for x, left in ((0, area.left), (radius, area.right - radius)):
                for y, top in ((0, area.top), (radius, area.bottom - radius)):
                    self.target.blit(disc, (left, top), (x, y, radius, radius), BLEND)


@lru_cache(1024)
def _width(lettering: Lettering, text: str, size: int, bold: bool) -> int:
    text = printable(text)
    return (
        own_font(size, bold).size(text)[0] if is_own(text) else lettering(text, size, bold, theme.TEXT).width
    )


@lru_cache(2048)
def _line(
    lettering: Lettering, text: str, size: int, bold: bool, colour: Colour, width: int
) -> pygame.Surface:
    text = printable(text)
    if len(text) > 1 and _width(lettering, text, size, bold) > width:
        shorter = [text[:end].rstrip() + "…" for end in range(len(text) - 1)]
        text = shorter[bisect(shorter, width, lo=1, key=lambda each: _width(lettering, each, size, bold)) - 1]
    if is_own(text):
        return own_font(size, bold).render(text, True, colour).convert_alpha()
    return lettering(text, size, bold, colour).convert_alpha()


@lru_cache(256)
def _wrapped(lettering: Lettering, text: str, size: int, width: int) -> tuple[str, ...]:
    lines = [""]
    for word in printable(text).split():
        longer = f"{lines[-1]} {word}".lstrip()
        if _width(lettering, longer, size, False) <= width:
            lines[-1] = longer
            continue
        lines += [""] if lines[-1] else []
        for letter in word:  # a path or a link may be wider than a line
            lines += [""] if _width(lettering, lines[-1] + letter, size, False) > width else []
            lines[-1] += letter
    return tuple(lines)


@lru_cache(256)
def _disc(radius: int, colour: Colour, inverse: bool) -> pygame.Surface:
    mask = Image.new("L", (8 * radius, 8 * radius), 255 * inverse)
    ImageDraw.Draw(mask).ellipse((0, 0, 8 * radius - 1, 8 * radius - 1), 255 * (not inverse))
    return tinted(mask.reduce(4), colour)


@lru_cache(1)
def _veil(size: tuple[int, int]) -> pygame.Surface:
    veil = blank(size)
    veil.set_alpha(160)
    return veil
