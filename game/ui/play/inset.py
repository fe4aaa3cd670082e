"""A picture in a small window over the table, which can be moved, resized and zoomed."""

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

LEAST_WIDTH, FIRST_WIDTH = 130, 190
LEAST_SEEN = 160  # pixels of the picture, across, at the closest zoom
BUTTON_ZOOM = 3
TAP_SLOP = 8
CORNERS = ("topright", "topleft", "bottomright", "bottomleft")


class Inset:
    def __init__(self, name: str, texture: Texture, box: Box, close: Action, share: float = 0.07) -> None:
        self.outlines: dict[str, Complexes] = {}  # labelled, in the picture's pixels
        self._name, self._texture, self._box, self._close, self._share = name, texture, box, close, share
        self.rect = FRect()
        self._aspect = box.size.real / box.size.imag
        self._dragged = 0.0  # how far, by its grip, in this press
        self._seen = box  # the part in view
        self._surface: tuple[Box, pygame.Surface] | None = None

    def place(self, area: FRect, avoid: list[FRect], corner: str = "") -> FRect:
        """It starts in a corner of the area, covering a share of it, and gives way when it must."""
        rect, inner, placed = self.rect, area.inflate(-2 * MARGIN, -2 * MARGIN), bool(self.rect)
        wanted = rect.width or max(
            FIRST_WIDTH, (self._share * inner.width * inner.height * self._aspect) ** 0.5
        )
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
        if self._surface is None or (self._surface[0], self._surface[1].size) != (self._seen, size):
            self._surface = self._seen, to_surface(self._texture.part(self._seen, size))
        kit.panel(rect.inflate(8, 8), theme.PANEL, 10, theme.HOVER)
        kit.picture(self._surface[1], rect, theme.PANEL, 6)
        scale, corner = size[0] / self._seen.size.real, complex(*rect.topleft) * kit.scale
        outlines = [(outline - self._seen.low) * scale + corner for outline in self.outlines.values()]
        kit.target.set_clip(kit.device(rect))
        for outline in outlines:
            marks.stroke(kit.target, outline, theme.ACCENT, 2.5 * kit.scale, closed=True)
        kit.target.set_clip(None)
        kit.controls.append(Control(self._name, rect.copy(), drag=self._drag, zoom=self._zoom))
        inner, zoomed = rect.inflate(-32, -32), self._seen != self._box
        corners = [
            ("topright", "close", Control(f"Close {self._name}", FRect(), self._close)),
            (
                "bottomleft",
                "resize",
                Control(f"Resize {self._name}", FRect(), self._toggle_size, self._resize),
            ),
            (
                "bottomright",
                "minus" if zoomed else "plus",
                Control(f"Zoom {self._name}", FRect(), self._toggle_zoom),
            ),
        ]
        marked = [kit.rect_around(outline) for outline in outlines]
        taken = marked.copy()
        for name, icon, control in corners:
            target = FRect(0, 0, TARGET, TARGET).move_to(**{name: getattr(rect, name)})
            lit, spot = (
                kit.region(control._replace(rect=target)),
                FRect(0, 0, 24, 24).move_to(center=getattr(inner, name)),
            )
            kit.panel(spot, theme.HOVER if lit else theme.PANEL, 12)
            kit.icon(icon, spot.center, size=14)
            taken.insert(0, spot)
        for label, around in zip(self.outlines, marked, strict=True):
            if around.colliderect(rect):
                taken.insert(0, kit.badge_beside(label, around.clip(rect), rect, taken, theme.ACCENT))

    def _drag(self, _: Point, shift: Point) -> None:
        """Move the window or, once zoomed in, the picture within it."""
        if self._seen == self._box:
            self.rect.move_ip(shift)
        else:
            self._show(
                self._seen.low - complex(*shift) * self._seen.size.real / self.rect.width, self._seen.size
            )

    def _zoom(self, about: Point, factor: float) -> None:
        seen, whole = self._seen, self._box.size.real
        width = min(whole, max(seen.size.real / factor, min(whole, LEAST_SEEN)))
        offset = (complex(*about) - complex(*self.rect.topleft)) / self.rect.width
        self._show(seen.low + offset * (seen.size.real - width), self._box.size * width / whole)

    def _toggle_zoom(self) -> None:
        self._zoom(self.rect.center, BUTTON_ZOOM if self._seen == self._box else 1e-9)

    def _show(self, low: complex, size: complex) -> None:
        first, last = self._box.low, self._box.high - size
        low = complex(max(first.real, min(low.real, last.real)), max(first.imag, min(low.imag, last.imag)))
        self._seen = self._box if size.real > self._box.size.real - 1 else Box(low, low + size)

    def _toggle_size(self) -> None:
        """For a grip that was pressed and not dragged."""
        if self._dragged < TAP_SLOP:
            right, small = self.rect.right, self.rect.width <= FIRST_WIDTH
            self.rect.width = 2 * self.rect.width if small else FIRST_WIDTH
            self.rect.right = right

    def _resize(self, _: Point, shift: Point) -> None:
        self._dragged = self._dragged + abs(complex(*shift)) if any(shift) else 0.0
        growth = max(LEAST_WIDTH - self.rect.width, (shift[1] * self._aspect - shift[0]) / 2)
        self.rect.left -= growth
        self.rect.width += growth


def photo_inset(photos: Photos, named: dict[str, int], close: Action) -> Inset | None:
    """The photos on which these pieces lay, one under another, with the pieces marked."""
    numbers = sorted(set(photos.photo[[*named.values()]].tolist()))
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
    for name, piece in named.items():
        label = name + (f" on photo {photos.photo[piece] + 1}" if len(photos.jpegs) > 1 else "")
        inset.outlines[label] = photos.outlines[piece] + 1j * tops[numbers.index(photos.photo[piece])]
    return inset
