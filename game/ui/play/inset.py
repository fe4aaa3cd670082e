"""A picture in a small window over the table, which can be moved and resized."""

import numpy as np
import pygame
from PIL import Image
from pygame import FRect

from game.storage.archive import DamagedError
from game.storage.jpegs import from_jpeg
from game.table.puzzle import Photos
from game.ui.paint import Point
from game.ui.widgets import MARGIN, TARGET, Action, Control, Kit, clear_spot
from game.view import marks, theme
from game.view.surfaces import to_surface
from game.view.texture import Texture
from solver.arrays import Complexes
from solver.geometry import Box
from solver.work import finish

LEAST_WIDTH = 130
CORNERS = ("topright", "topleft", "bottomright", "bottomleft")


class Inset:
    def __init__(self, name: str, texture: Texture, box: Box, close: Action, share: float = 0.07) -> None:
        self.outlines: dict[str, Complexes] = {}  # labelled, in the picture's pixels
        self._name, self._texture, self._box, self._close, self._share = name, texture, box, close, share
        self.rect = FRect()
        self._aspect = box.size.real / box.size.imag
        self._surface: pygame.Surface | None = None

    def place(self, area: FRect, avoid: list[FRect], corner: str = "") -> FRect:
        """It starts in a corner of the area, covering a share of it, and gives way when it must."""
        rect, inner, placed = self.rect, area.inflate(-2 * MARGIN, -2 * MARGIN), bool(self.rect)
        wanted = rect.width or (self._share * inner.width * inner.height * self._aspect) ** 0.5
        right, rect.width = (
            rect.right,
            max(8, min(max(wanted, LEAST_WIDTH), inner.width, inner.height * self._aspect)),
        )
        rect.height, rect.right = max(8, rect.width / self._aspect), right
        rect.clamp_ip(inner)
        if corner or not placed or rect.collidelist(avoid) >= 0:
            rect.topleft = clear_spot(rect.size, area, avoid, [corner] if corner else CORNERS).topleft
        return rect

    def draw(self, kit: Kit) -> None:
        rect = self.rect
        size = round(rect.width * kit.scale), round(rect.height * kit.scale)
        if self._surface is None or self._surface.size != size:
            self._surface = to_surface(self._texture.part(self._box, size))
        kit.panel(rect.inflate(8, 8), theme.PANEL, 10, theme.HOVER)
        kit.picture(self._surface, rect, theme.PANEL, 6)
        scale, corner = size[0] / self._box.size.real, complex(*rect.topleft) * kit.scale
        outlines = [(outline - self._box.low) * scale + corner for outline in self.outlines.values()]
        taken = [kit.rect_around(outline) for outline in outlines]
        for label, outline, around in zip(self.outlines, outlines, taken.copy(), strict=True):
            marks.stroke(kit.target, outline, theme.ACCENT, 2.5 * kit.scale, closed=True)
            taken.append(kit.badge_beside(label, around, rect, taken, theme.ACCENT))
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
        self.rect.move_ip(shift)

    def _resize(self, _: Point, shift: Point) -> None:
        growth = max(LEAST_WIDTH - self.rect.width, (shift[1] * self._aspect - shift[0]) / 2)
        self.rect.left -= growth
        self.rect.width += growth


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
