"""The way in for someone with a real puzzle: what to photograph. Any picture brought here is of pieces."""

from functools import partial

import pygame
from pygame import FRect

from game.host.base import UserFile
from game.ui import opening
from game.ui.header import HEADER, draw_header
from game.ui.screen import ScrollingScreen
from game.ui.widgets import MARGIN, TARGET, Command, Kit
from game.view import theme

TITLE = "Help with a real puzzle"
WIDEST, EDGE, INDENT, SPACE = 560, 20, 52, 22
SUBJECTS = (
    (
        "piece",
        "The loose pieces",
        "Lay them apart on a plain surface of another colour, and photograph them from straight above. "
        "Take as many photos as you need.",
    ),
    ("border", "What you have built, if anything", "The frame, an island, or a close-up of one hole."),
    ("picture", "The box, if you have it", "With its picture, even a single piece finds its place."),
    (
        "hint",
        "Then Jagsaw leads you, piece by piece",
        "Or play the pieces on the screen. Your photos stay on this device.",
    ),
)


class RealPuzzleScreen(ScrollingScreen):
    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.shell.screens.back()

    def take_files(self, files: list[UserFile]) -> bool:
        if opening.are_saves(files):
            return False
        self.shell.wait_for(self.shell.screens.review(files))
        return True

    def draw(self, kit: Kit) -> None:
        window, shell = kit.window, self.shell
        kit.fill(window, theme.BACKDROP)
        column = FRect(0, 0, min(WIDEST, window.width - 2 * EDGE), 0).move_to(centerx=window.centerx)
        y = HEADER + SPACE - self.scroll
        for icon, subject, how in SUBJECTS:
            kit.icon(icon, (column.left + 16, y + 16), theme.ACCENT, 30)
            y += kit.paragraph(subject, FRect(column.left + INDENT, y, column.width - INDENT, 0), 17)
            words = FRect(column.left + INDENT, y + 2, column.width - INDENT, 0)
            y += kit.paragraph(how, words, 14, theme.MUTED) + SPACE
        ways = [Command("Take a photo", "camera", partial(shell.host.choose_files, camera=True))]
        ways = [*ways * shell.host.has_camera, Command("Choose photos", "import", shell.host.choose_files)]
        row = FRect(column.left, y, column.width, TARGET)
        kit.commands(ways, row, accent=ways[0].name)
        row.move_ip(0, TARGET + MARGIN)
        kit.button("Try a sample", row, lambda: shell.wait_for(opening.open_sample(shell)), style="flat")
        view = FRect(0, HEADER, window.width, window.height - HEADER)
        self.scrolled(kit, view, row.bottom + self.scroll + SPACE - HEADER)
        draw_header(kit, TITLE, "", shell.screens.back, window.width)
