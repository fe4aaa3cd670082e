"""Who made the pictures, the clip art and the font, and under which licences."""

import pygame
from pygame import FRect

from game.sources.gallery import gallery
from game.ui.header import HEADER, draw_header
from game.ui.screen import ScrollingScreen
from game.ui.widgets import Kit
from game.view import theme

WIDEST, MARGIN, GAP = 560, 20, 16
PREFACE = (
    "The pictures were scaled down, and some were cropped. The sample of loose pieces is drawn from "
    "Honey bee. The painted pictures are Jagsaw’s own, with "
    "clip art that it has simplified. No author endorses this game."
)
CLIP_ART = (
    "Noto Emoji, the clip art",
    "Google Inc. · Apache License 2.0",
    "https://www.apache.org/licenses/LICENSE-2.0",
)
FONT = (
    "Inter, the font",
    "The Inter Project Authors · SIL Open Font License 1.1",
    "https://openfontlicense.org",
)


def entries() -> list[tuple[str, str, str]]:
    """Each work, its author and licence, and that licence's address."""
    files = [(each.title, each.credit, each.licence_url) for each in gallery().values() if not each.painted]
    return [*files, CLIP_ART, FONT]


class CreditsScreen(ScrollingScreen):
    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.shell.screens.back()
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            self.wheel(0j, 1j if event.key == pygame.K_UP else -1j)

    def draw(self, kit: Kit) -> None:
        window, top = kit.window, HEADER + GAP - self.scroll
        kit.fill(window, theme.BACKDROP)
        row = FRect(0, top, min(WIDEST, window.width - 2 * MARGIN), 0).move_to(centerx=window.centerx)
        row.top += kit.paragraph(PREFACE, row, 13, theme.MUTED) + GAP
        for work, credit, address in entries():
            row.top += kit.paragraph(work, row, 16)
            row.top += kit.paragraph(credit, row, 13, theme.MUTED)
            row.top += GAP + kit.paragraph(address, row, 13, theme.ACCENT)
        self.scrolled(kit, FRect(0, HEADER, window.width, window.height - HEADER), row.top - top + GAP)
        draw_header(kit, "Credits", "", self.shell.screens.back, window.width)
