"""A picture in a small window over the table, which can be moved and resized."""

import numpy as np
import pygame
from PIL import Image
from pygame import FRect

from game.table.archive import DamagedError
from game.table.jpegs import from_jpeg
from game.table.puzzle import Photos
from game.ui.paint import Point
from game.ui.widgets import TARGET, Action, Control, Kit
from game.view import marks, theme
from game.view.surfaces import to_surface
from game.view.texture import Texture
from solver.arrays import Complexes
from solver.geometry import Box
from solver.work import finish

LEAST_WIDTH = 130


class Inset:
    def __init__(self, name: str, texture: Texture, box: Box, close: Action, share: float = 0.07) -> None:
        self.outlines: dict[str, Complexes] = {}  # labelled, in the picture's pixels
        self._name, self._texture, self._box, self._close, self._share = name, texture, box, close, share
        self._rect = FRect()
        self._aspect = box.size.real / box.size.imag
        self._surface: pygame.Surface | None = None

    def draw(self, kit: Kit, area: FRect, corner: Point) -> None:
        """It starts in a corner of the area, and covers a share of it."""
        rect, area = self._rect, area.inflate(-16, -16)
        if not rect:
            rect.width = (self._share * area.width * area.height * self._aspect) ** 0.5
            rect.topleft = corner
        right, rect.width = (
            rect.right,
            max(8, min(max(rect.width, LEAST_WIDTH), area.width, area.height * self._aspect)),
        )
        rect.height, rect.right = max(8, rect.width / self._aspect), right
        rect.clamp_ip(area)
        size = round(rect.width * kit.scale), round(rect.height * kit.scale)
        if self._surface is None or self._surface.size != size:
            self._surface = to_surface(self._texture.part(self._box, size))
        kit.panel(rect.inflate(8, 8), theme.PANEL, 10, theme.HOVER)
        kit.picture(self._surface, rect, theme.PANEL, 6)
        for label, outline in self.outlines.items():
            points = (outline - self._box.low) * size[0] / self._box.size.real + complex(
                *rect.topleft
            ) * kit.scale
            marks.stroke(kit.target, points, theme.ACCENT, 2.5 * kit.scale, closed=True)
            kit.badge(
                label, kit.layout(complex(points.real.mean(), points.imag.min() - 9 * kit.scale)), size=10
            )
        kit.controls.append(Control(self._name, rect.copy(), drag=self._move))
        close = Control(
            f"Close {self._name}", FRect(rect.right - TARGET, rect.top, TARGET, TARGET), self._close
        )
        grip = Control(
            f"Resize {self._name}", FRect(rect.left, rect.bottom - TARGET, TARGET, TARGET), drag=self._resize
        )
        for control, icon, inward in ((close, "close", (6, -6)), (grip, "resize", (-6, 6))):
            lit, spot = kit.region(control), control.rect.inflate(-20, -20).move(inward)
            kit.panel(spot, theme.HOVER if lit else theme.PANEL, 12)
            kit.icon(icon, spot.center, size=14)

    def _move(self, _: Point, shift: Point) -> None:
        self._rect.move_ip(shift)

    def _resize(self, _: Point, shift: Point) -> None:
        growth = max(LEAST_WIDTH - self._rect.width, (shift[1] * self._aspect - shift[0]) / 2)
        self._rect.left -= growth
        self._rect.width += growth


def photo_inset(photos: Photos, pieces: list[int], close: Action) -> Inset | None:
    """The photos on which these pieces lay, one under another, with the pieces marked."""
    numbers = sorted(set(photos.photo[pieces].tolist()))
    try:
        pictures = [from_jpeg(photos.jpegs[number]) for number in numbers]
    except DamagedError:
        return None
    tops = np.cumsum([0, *(picture.height + 16 for picture in pictures)]).tolist()
    sheet = Image.new("RGB", (max(picture.width for picture in pictures), tops[-1] - 16), theme.PANEL)
    for picture, top in zip(pictures, tops, strict=False):
        sheet.paste(picture, (0, top))
    texture = finish(Texture.of(sheet))
    inset = Inset("photo", texture, texture.whole, close, share=0.14)
    for piece in pieces:
        label = f"{piece + 1}" + (f" on photo {photos.photo[piece] + 1}" if len(photos.jpegs) > 1 else "")
        inset.outlines[label] = photos.outlines[piece] + 1j * tops[numbers.index(photos.photo[piece])]
    return inset
