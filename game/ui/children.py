"""A child's one choice: how many pieces. Each is shown as a cut picture, so that nobody needs to read."""

import math
from functools import partial

import pygame
from PIL import Image
from pygame import FRect

from game.host.base import Host
from game.sources.recipe import Recipe
from game.ui import opening
from game.ui.cards import RADIUS, RIM, Card, Cards
from game.ui.header import HEADER, draw_header
from game.ui.screen import Screen
from game.ui.shell import Shell
from game.ui.thumbnails import cut_thumbnail
from game.ui.widgets import Control, Kit
from game.view import theme
from game.words import counted
from solver.work import Work

EXAMPLES = {4: "jungle", 6: "farm", 9: "traffic", 12: "jungle", 20: "farm"}
TITLE = "For children"
GAP, LARGEST = 14, 380
SHAPE, NUMBER = 0.8, 0.2  # the heights of a picture and of the number below it, as shares of the width


def example(host: Host, pieces: int, shape: float) -> Work[Image.Image]:
    return cut_thumbnail(host, Recipe(EXAMPLES[pieces], pieces, "classic", turned=False), shape, lined=True)


class ChildrenScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._cards = Cards(shell)

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.shell.screens.back()

    def draw(self, kit: Kit) -> None:
        window = kit.window
        kit.fill(window, theme.BACKDROP)
        draw_header(kit, TITLE, "", self.shell.screens.back, window.width)
        room = FRect(0, HEADER - GAP, window.width, window.height - HEADER + GAP).inflate(-GAP, -GAP)
        for pieces, rect in zip(EXAMPLES, _cells(room, len(EXAMPLES)), strict=True):
            name = counted(pieces, "piece")
            lit = kit.region(Control(name, rect, partial(self._play, pieces)), RADIUS)
            ground = theme.HOVER if lit else theme.PANEL
            kit.panel(rect, ground, RADIUS)
            frame = FRect(rect.topleft, (rect.width, rect.width * SHAPE)).inflate(-2 * RIM, -2 * RIM)
            picture = partial(example, self.shell.host, pieces, SHAPE)
            self._cards.draw_picture(kit, Card(name, "", "", None, picture), frame, ground)
            below = rect.centerx, (frame.bottom + rect.bottom) / 2
            kit.text(str(pieces), below, rect.width * NUMBER * 0.8, theme.ACCENT, "center", bold=True)

    def _play(self, pieces: int) -> None:
        self.shell.wait_for(opening.play_for_child(self.shell, pieces, EXAMPLES[pieces]))


def _cells(room: FRect, count: int) -> list[FRect]:
    """The largest equal squares that fit, in centred rows."""

    def pitch(columns: int) -> float:
        return min(LARGEST, room.width / columns, room.height / math.ceil(count / columns))

    columns = max(range(count, 0, -1), key=pitch)
    step, cells = pitch(columns), []
    for index in range(count):
        row, column = divmod(index, columns)
        left = room.centerx + step * (column - min(columns, count - row * columns) / 2)
        top = room.centery + step * (row - math.ceil(count / columns) / 2)
        cells.append(FRect(left, top, step, step).inflate(-GAP, -GAP))
    return cells
