"""The cards of the start screen."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import pygame
from PIL import Image, ImageOps
from pygame import FRect

from game.ui.shell import Shell
from game.ui.widgets import TARGET, Action, Command, Control, Kit, split
from game.view import theme
from game.view.surfaces import Colour, to_surface
from solver.work import InputError, Progress, Work

CARD_WIDTH, LOW_CARD_WIDTH, GAP, NARROW_GAP = 180, 140, 18, 12
FEWEST_COLUMNS, MOST_COLUMNS = 2, 6
PICTURE_SHAPE, LOW_SHAPE = 0.68, 0.42  # height over width; in a low window, where two rows must show
LOW = 500
CAPTION, RIM, RADIUS = 54, 5, 14
PICTURES_AT_ONCE = 4  # downloads overlap, and yet no frame waits for many decodings
MARK = 24

Size = tuple[int, int]


class Card(NamedTuple):
    name: str
    title: str
    detail: str
    action: Action | None
    picture: Callable[[], Work[Image.Image]] | None = None
    icon: str = ""
    progress: float | None = None
    corner: Command | None = None  # a small button beside the words, whose label is its tip
    offer: Command | None = None  # a button over the dimmed picture, well away from the corner
    warning: bool = False
    done: bool = False  # marks the picture as finished


def columns_in(kit: Kit, width: float) -> int:
    least = LOW_CARD_WIDTH if kit.window.height < LOW else CARD_WIDTH
    return min(MOST_COLUMNS, max(FEWEST_COLUMNS, int((width + GAP) // (least + GAP))))


class Cards:
    """Draws cards in rows, and makes their pictures as they come into view."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._pictures: dict[tuple[str, bool], tuple[Size, pygame.Surface]] = {}
        self._making: set[str] = set()

    def draw(self, kit: Kit, cards: list[Card], column: FRect, y: float) -> float:
        """Returns where the rows end."""
        columns = columns_in(kit, column.width)
        gap = NARROW_GAP if columns == FEWEST_COLUMNS else GAP
        cells = split(column, columns, gap)
        height = cells[0].width * (LOW_SHAPE if kit.window.height < LOW else PICTURE_SHAPE) + CAPTION
        for start in range(0, len(cards), columns):
            for card, cell in zip(cards[start : start + columns], cells, strict=False):
                self._draw_card(kit, card, FRect(cell.left, y, cell.width, height))
            y += height + gap
        return y - gap

    def _draw_card(self, kit: Kit, card: Card, rect: FRect) -> None:
        control = Control(card.name, rect, card.action, spoken=f"{card.title}, {card.detail}")
        lit = kit.region(control, RADIUS) and card.action is not None
        frame = FRect(rect.left + RIM, rect.top + RIM, rect.width - 2 * RIM, rect.height - CAPTION - 2)
        seen = rect.colliderect(kit.window)
        if seen:
            ground = theme.HOVER if lit else theme.PANEL
            kit.panel(rect, ground, RADIUS, theme.WARNING if card.warning else None)
            self.draw_picture(kit, card, frame, ground)
            left, room = rect.left + 12, rect.width - 22 - 28 * bool(card.corner)
            kit.text(card.title, (left, rect.bottom - 36), 14, bold=True, width=room)
            ink = theme.WARNING if card.warning else theme.MUTED
            kit.text(card.detail, (left, rect.bottom - 17), 11.5, ink, width=room)
        if card.offer:
            button = FRect(0, 0, min(frame.width - 8, kit.width_of(card.offer.caption)), TARGET)
            kit.command(card.offer, button.move_to(center=frame.center), "accent")
        if command := card.corner:
            corner = FRect(rect.right - TARGET - 2, rect.bottom - TARGET - 4, TARGET, TARGET)
            lit = kit.region(Control(command.name, corner, command.action, tip=command.caption))
            if seen:
                ink = theme.TEXT if lit else theme.ACCENT if command.on else theme.FAINT
                kit.icon(command.icon, corner.center, ink, 18)

    def draw_picture(self, kit: Kit, card: Card, frame: FRect, ground: Colour) -> None:
        size, surface = self._pictures.get(_key(card), ((0, 0), None))
        wanted = kit.device(frame).size
        fits = abs(wanted[0] - size[0]) <= 1 and abs(wanted[1] - size[1]) <= 1
        if card.picture and not (fits or card.name in self._making) and len(self._making) < PICTURES_AT_ONCE:
            self._making.add(card.name)
            self._shell.start(self._make_picture(card, card.picture(), wanted))
        if surface and fits:
            kit.picture(surface, frame, ground)
        else:
            kit.panel(frame, theme.RAISED, 10)
        if card.icon:
            kit.icon(card.icon, frame.center, theme.ACCENT, frame.height * 0.38)
        if card.progress is not None:
            kit.bar(FRect(frame.left + 8, frame.bottom - 12, frame.width - 16, 5), card.progress)
        if card.done:
            mark = FRect(frame.right - MARK - 6, frame.top + 6, MARK, MARK)
            kit.panel(mark, theme.ACCENT, MARK / 2, theme.BACKDROP)
            kit.icon("check", mark.center, theme.ON_ACCENT, 18)

    def _make_picture(self, card: Card, making: Work[Image.Image], size: Size) -> Work[None]:
        picture = Image.new("RGB", size, theme.RAISED)
        with suppress(InputError):  # damaged, or not downloaded: the card still works
            picture = yield from making
        yield Progress(0)
        picture = ImageOps.fit(picture, size, Image.Resampling.BICUBIC)
        if _dimmed(card):
            picture = picture.point(lambda level: level // 4)
        self._pictures[_key(card)], self._shell.stale = (size, to_surface(picture)), True
        self._making.remove(card.name)


def _key(card: Card) -> tuple[str, bool]:
    return card.name, _dimmed(card)


def _dimmed(card: Card) -> bool:
    return bool(card.offer or card.icon)
