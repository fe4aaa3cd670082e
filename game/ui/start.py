"""The start screen: games in progress, the gallery, and the ways to bring something of one's own."""

import datetime
from collections.abc import Callable
from functools import partial

import pygame
from PIL import Image
from pygame import FRect

from game.sources.cutting import cut_puzzle
from game.sources.gallery import gallery, thumbnail
from game.sources.recipe import PLAIN, Recipe
from game.storage.library import DELETED_DAYS, Saved
from game.ui import opening
from game.ui.cards import PICTURE_SHAPE, Card, Cards
from game.ui.dialogs import CodeDialog, Dialog
from game.ui.screen import ScrollingScreen
from game.ui.shelf import Shelf
from game.ui.shell import Shell
from game.ui.widgets import TARGET, Action, Kit
from game.view import theme
from game.view.portrait import portrait
from game.view.texture import Texture
from solver.geometry import Box
from solver.work import Work, finish

WIDEST, NARROW = 1400, 600
MARGIN, NARROW_MARGIN, TOP = 40, 16, 24
HEADER_HEIGHT, HEADING_HEIGHT = 64, 40
CUT_PIXELS, CUT_MARGIN = 120_000, 1.08  # of the picture on a card that shows a cut


class StartScreen(ScrollingScreen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.shelf, self._cards = Shelf(shell), Cards()
        self._dialog: Dialog | None = None

    @property
    def saved(self) -> list[Saved]:
        return self.shelf.saved

    @property
    def busy(self) -> bool:
        return super().busy or self._cards.busy

    def advance(self, seconds: float, deadline: float) -> bool:
        self.shelf.follow_saves()
        return super().advance(seconds, deadline) | self._cards.advance()

    def key(self, event: pygame.Event) -> None:
        if self._dialog:
            self._dialog.key(event)
        elif event.key in (pygame.K_RIGHT, pygame.K_DOWN, pygame.K_LEFT, pygame.K_UP):
            self.shell.kit.focus = self._last_focus
            self.shell.kit.move_focus(1 if event.key in (pygame.K_RIGHT, pygame.K_DOWN) else -1)

    def paste(self, text: str) -> None:
        self._ask_code(" ".join(text.split()))

    def draw(self, kit: Kit) -> None:
        window, shell = kit.window, self.shell
        kit.fill(window, theme.BACKDROP)
        margin = NARROW_MARGIN if window.width < NARROW else MARGIN
        column = FRect(0, 0, min(WIDEST, window.width - 2 * margin), 0).move_to(centerx=window.centerx)
        y = self._draw_header(kit, column, TOP - self.scroll)
        for heading, cards in (
            ("Continue", self.shelf.cards(finished=False)),
            ("New puzzle", self._new_cards()),
            ("Finished", self.shelf.cards(finished=True)),
        ):
            if cards:
                kit.text(heading, (column.left, y + 14), 17, bold=True)
                y = self._cards.draw(kit, cards, column, y + HEADING_HEIGHT)
        y = self._draw_deleted(kit, column, y)
        credits = FRect(0, y, kit.width_of("Credits"), TARGET).move_to(centerx=window.centerx)
        kit.button("Credits", credits, shell.screens.credits, "info", style="flat")
        self.scrolled(kit, window, credits.bottom + self.scroll + TOP)
        if self._dialog:
            self._dialog.draw(kit)

    def _draw_header(self, kit: Kit, column: FRect, y: float) -> float:
        host = self.shell.host
        kit.icon("piece", (column.left + 18, y + 21), theme.ACCENT, 42)
        kit.text("Jagsaw", (column.left + 46, y + 22), 30, bold=True)
        buttons: list[tuple[str, str, Action]] = [
            ("Code", "code", self._ask_code),
            ("Import", "import", host.choose_files),
        ]
        if host.has_camera:
            buttons.insert(1, ("Camera", "camera", partial(host.choose_files, camera=True)))
        right = column.right
        for name, icon, action in reversed(buttons):
            label = "" if kit.window.width < NARROW else name
            right -= kit.width_of(label)
            kit.button(name, FRect(right, y, kit.width_of(label), TARGET), action, icon, label)
            right -= 8
        return y + HEADER_HEIGHT

    def _draw_deleted(self, kit: Kit, column: FRect, y: float) -> float:
        if not (empty := self.shelf.empty_bin):
            return y
        kit.text("Recently deleted", (column.left, y + 12), 17, bold=True)
        kit.text(f"Kept for {DELETED_DAYS} days", (column.left, y + 34), 12, theme.MUTED)
        button = FRect(0, y, kit.width_of("Erase for good"), TARGET).move_to(right=column.right)
        kit.button("Erase for good", button, empty, "trash")
        return self._cards.draw(kit, self.shelf.deleted_cards(), column, y + HEADER_HEIGHT)

    def _new_cards(self) -> list[Card]:
        today = datetime.datetime.now(datetime.UTC).date()
        daily = Recipe.daily(today, {name: picture.aspect for name, picture in gallery().items()})
        date = f"{today.day} {today:%B}"
        play_daily = partial(self._wait, opening.resume_or_play, daily, f"Daily puzzle, {date}")
        sample, plain = partial(self._wait, opening.open_sample), partial(self._set_up, PLAIN)
        choose, plain_picture = self.shell.host.choose_files, partial(_cut_picture, Recipe(PLAIN, 12, seed=3))
        return [
            Card("Your own", "Your own photo", "A picture or loose pieces", choose, icon="import"),
            *(
                Card(p.name, p.title, p.credit, partial(self._set_up, p.name), partial(thumbnail, p.name))
                for p in gallery().values()
            ),
            Card(PLAIN, opening.PLAIN_TITLE, "Two colours, no picture", plain, plain_picture),
            Card(
                "Daily",
                "Daily puzzle",
                f"{date} · {daily.pieces} pieces",
                play_daily,
                partial(_cut_picture, daily),
            ),
            Card(
                "Sample",
                "Loose pieces",
                "A rendered sample photo",
                sample,
                partial(thumbnail, "loose-pieces"),
            ),
        ]

    def _wait(self, work: Callable[..., Work[None]], *arguments: object) -> None:
        self._dialog = None
        self.shell.wait_for(work(self.shell, *arguments))

    def _set_up(self, name: str) -> None:
        self.shell.wait_for(self.shell.screens.set_up(name))

    def _ask_code(self, text: str = "") -> None:
        self._dialog = CodeDialog(self.shell, text, partial(self._wait, opening.resume_or_play), self._close)

    def _close(self) -> None:
        self._dialog = None


def _cut_picture(recipe: Recipe) -> Image.Image:
    picture = None if recipe.gallery == PLAIN else thumbnail(recipe.gallery)
    puzzle = finish(cut_puzzle(recipe, picture))
    size = puzzle.board.size
    half = complex(1, PICTURE_SHAPE) * max(size.real, size.imag / PICTURE_SHAPE) * CUT_MARGIN / 2
    return finish(portrait(puzzle, finish(Texture.of(puzzle.art.picture)), Box(-half, half), CUT_PIXELS))
