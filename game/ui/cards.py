"""The cards of the start screen."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import pygame
from PIL import Image, ImageOps
from pygame import FRect

from game.storage.archive import DamagedError
from game.ui.widgets import TARGET, Action, Command, Control, Kit, split
from game.view import theme
from game.view.surfaces import Colour, to_surface

CARD_WIDTH, GAP, NARROW_GAP = 180, 18, 12
FEWEST_COLUMNS, MOST_COLUMNS, MOST_COLUMNS_IF_TALL, TALL = 2, 6, 4, 960
PICTURE_SHAPE = 0.68  # height over width
CAPTION, RIM, RADIUS = 54, 5, 14
PICTURES_A_FRAME = 3  # so that a long shelf opens at once

Size = tuple[int, int]


class Card(NamedTuple):
    name: str
    title: str
    detail: str
    action: Action | None
    picture: Callable[[], Image.Image] | None = None
    icon: str = ""
    progress: float | None = None
    delete: Action | None = None
    offer: Command | None = None  # a button over the dimmed picture, well away from the bin
    warning: bool = False


class Cards:
    """Draws cards in rows, and makes their pictures as they come into view."""

    def __init__(self) -> None:
        self._pictures: dict[tuple[str, bool], tuple[Size, pygame.Surface]] = {}
        self._wanted: dict[tuple[str, bool], tuple[Card, Size]] = {}

    @property
    def busy(self) -> bool:
        return bool(self._wanted)

    def advance(self) -> bool:
        wanted = list(self._wanted.items())[:PICTURES_A_FRAME]
        for key, (card, size) in wanted:
            picture = Image.new("RGB", size, theme.RAISED)
            with suppress(DamagedError):
                picture = ImageOps.fit(
                    card.picture() if card.picture else picture, size, Image.Resampling.BILINEAR
                )
            if _dimmed(card):
                picture = picture.point(lambda level: level // 4)
            self._pictures[key] = size, to_surface(picture)
            del self._wanted[key]
        return bool(wanted)

    def draw(self, kit: Kit, cards: list[Card], column: FRect, y: float) -> float:
        """Returns where the rows end."""
        most = MOST_COLUMNS_IF_TALL if kit.window.height > TALL else MOST_COLUMNS
        columns = min(most, max(FEWEST_COLUMNS, int((column.width + GAP) // (CARD_WIDTH + GAP))))
        cells = split(column, columns, NARROW_GAP if columns == FEWEST_COLUMNS else GAP)
        height = cells[0].width * PICTURE_SHAPE + CAPTION
        for start in range(0, len(cards), columns):
            for card, cell in zip(cards[start : start + columns], cells, strict=False):
                self._draw_card(kit, card, FRect(cell.left, y, cell.width, height))
            y += height + GAP
        return y

    def _draw_card(self, kit: Kit, card: Card, rect: FRect) -> None:
        lit = kit.region(Control(card.name, rect, card.action), RADIUS) and card.action is not None
        frame = FRect(rect.left + RIM, rect.top + RIM, rect.width - 2 * RIM, rect.height - CAPTION - 2)
        if rect.colliderect(kit.window):
            ground = theme.HOVER if lit else theme.PANEL
            kit.panel(rect, ground, RADIUS, theme.WARNING if card.warning else None)
            self._draw_picture(kit, card, frame, ground)
            left, room = rect.left + 12, rect.width - 22
            kit.text(card.title, (left, rect.bottom - 36), 14, bold=True, width=room - 28 * bool(card.delete))
            ink = theme.WARNING if card.warning else theme.MUTED
            kit.text(card.detail, (left, rect.bottom - 17), 11.5, ink, width=room - 28 * bool(card.delete))
        if card.offer:
            button = FRect(0, 0, min(frame.width - 8, kit.width_of(card.offer.caption)), TARGET)
            kit.command(card.offer, button.move_to(center=frame.center), "accent")
        if card.delete:
            corner = FRect(rect.right - TARGET - 2, rect.bottom - TARGET - 4, TARGET, TARGET)
            lit = kit.region(Control(f"Delete {card.name}", corner, card.delete, tip="Delete"))
            kit.icon("trash", corner.center, theme.WARNING if lit else theme.FAINT, 18)

    def _draw_picture(self, kit: Kit, card: Card, frame: FRect, ground: Colour) -> None:
        key = card.name, _dimmed(card)
        size, surface = self._pictures.get(key, ((0, 0), None))
        if card.picture and abs(kit.device(frame).height - size[1]) > 1:
            self._wanted[key] = card, kit.device(frame).size
        if surface and key not in self._wanted:
            kit.picture(surface, frame, ground)
        else:
            kit.panel(frame, theme.RAISED, 10)
        if card.icon:
            kit.icon(card.icon, frame.center, theme.ACCENT, frame.height * 0.38)
        if card.progress is not None:
            kit.bar(FRect(frame.left + 8, frame.bottom - 12, frame.width - 16, 5), card.progress)


def _dimmed(card: Card) -> bool:
    return bool(card.offer or card.icon)
