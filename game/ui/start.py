"""The start screen: games in progress, the gallery, and the ways to bring something of one's own."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from game.painting import CHILDREN, NATURE, PATTERNS, PLACES
from game.sources.daily import daily, today
from game.sources.gallery import MYSTERY, Picture, gallery, shelved
from game.sources.recipe import PLAIN, Recipe
from game.storage.library import DELETED_DAYS, Saved
from game.ui import children, opening
from game.ui.cards import LOW, PICTURE_SHAPE, Card, Cards, columns_in
from game.ui.dialogs import CodeDialog, Dialog
from game.ui.finishing import streak_text
from game.ui.screen import ScrollingScreen
from game.ui.shelf import Shelf
from game.ui.shell import Shell
from game.ui.thumbnails import cut_thumbnail, painted_thumbnail, thumbnail
from game.ui.widgets import TARGET, Action, Command, Kit
from game.view import theme
from solver.work import Work

WIDEST, NARROW = 1640, 760
MARGIN, NARROW_MARGIN = 40, 16
SPACE, LOW_SPACE = 14, 4  # between the parts of the screen
SHELVES = {PLACES: PLACES, NATURE: NATURE, PATTERNS: PATTERNS, CHILDREN: "Storybook"}  # and their headings
FEWEST_SHOWN = 4  # of a folded shelf of pictures


class StartScreen(ScrollingScreen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.shelf, self._cards = Shelf(shell), Cards(shell)
        self._day = today()
        self.unfolded: set[str] = set()  # the headings whose cards all show
        self._dialog: Dialog | None = None

    @property
    def saved(self) -> list[Saved]:
        return self.shelf.saved

    def advance(self, seconds: float, deadline: float) -> bool:
        self.shelf.follow_saves()
        if self._day != today():  # the daily card needs its new picture
            self._day, self._cards, self.shell.stale = today(), Cards(self.shell), True
        return super().advance(seconds, deadline)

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
        margin = NARROW_MARGIN if window.width < NARROW or window.height < LOW else MARGIN
        column = FRect(0, 0, min(WIDEST, window.width - 2 * margin), 0).move_to(centerx=window.centerx)
        space, row = LOW_SPACE if window.height < LOW else SPACE, columns_in(kit, column.width)
        y = self._draw_header(kit, column, 1.5 * space - self.scroll) + space
        new, rows = self._new_cards(), row * -(-FEWEST_SHOWN // row)
        for heading, cards, shown in (
            ("Continue", self.shelf.cards(finished=False), row),  # one row, so that new puzzles stay in sight
            ("New puzzle", new, len(new)),
            *((SHELVES[name], [*map(self._picture_card, shelved(name))], rows) for name in SHELVES),
            ("Finished", self.shelf.cards(finished=True), rows),
        ):
            if cards:
                y = self._draw_shelf(kit, heading, cards, shown, column.move_to(top=y)) + space
        y = self._draw_deleted(kit, column, y + space)
        credits = FRect(0, y, kit.width_of("Credits"), TARGET).move_to(centerx=window.centerx)
        kit.button("Credits", credits, shell.screens.credits, "info", style="flat")
        self.scrolled(kit, window, credits.bottom + self.scroll + SPACE)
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
        if kit.window.width >= NARROW:  # elsewhere the calendar on the daily card leads there
            buttons.insert(0, ("Best times", "clock", self._show_results))
        right = column.right
        for name, icon, action in reversed(buttons):
            label = "" if kit.window.width < NARROW else name
            right -= kit.width_of(label)
            kit.button(name, FRect(right, y, kit.width_of(label), TARGET), action, icon, label)
            right -= 8
        return y + TARGET

    def _draw_shelf(self, kit: Kit, heading: str, cards: list[Card], shown: int, column: FRect) -> float:
        kit.text(heading, (column.left, column.top + TARGET / 2), 17, bold=True)
        if len(cards) > shown:
            unfolded = heading in self.unfolded
            label, icon = ("Fewer", "up") if unfolded else (f"All {len(cards):,}", "down")
            button = FRect(0, column.top, kit.width_of(label), TARGET).move_to(right=column.right)
            fold = partial(self.unfolded.symmetric_difference_update, {heading})
            kit.button(f"All of {heading}", button, fold, icon, label, "flat")
            cards = cards if unfolded else cards[:shown]
        return self._cards.draw(kit, cards, column, column.top + TARGET)

    def _draw_deleted(self, kit: Kit, column: FRect, y: float) -> float:
        if not (empty := self.shelf.empty_bin):
            return y
        kit.text("Recently deleted", (column.left, y + 12), 17, bold=True)
        kit.text(f"Kept for {DELETED_DAYS} days", (column.left, y + 34), 12, theme.MUTED)
        button = FRect(0, y, kit.width_of("Erase for good"), TARGET).move_to(right=column.right)
        kit.button("Erase for good", button, empty, "trash")
        return self._cards.draw(kit, self.shelf.deleted_cards(), column, y + TARGET + SPACE) + SPACE

    def _new_cards(self) -> list[Card]:
        shell, day, mystery = self.shell, self._day, gallery()[MYSTERY]
        host, recipe, results = shell.host, daily(day), self.shelf.results
        streak = results.streak(day)
        return [
            Card(
                "Daily",
                "Daily puzzle",
                streak_text(streak) if streak else f"{recipe.pieces} pieces",
                partial(self._wait, opening.resume_or_play, recipe),
                partial(painted_thumbnail, recipe),
                corner=Command("Calendar", "calendar", self._show_results, on=True),
                done=day in results.days,
            ),
            Card(
                children.TITLE,
                children.TITLE,
                "4 to 20 big pieces",
                shell.screens.children,
                partial(children.example, host, 6, PICTURE_SHAPE),
            ),
            Card(MYSTERY, mystery.title, mystery.credit, partial(self._set_up, MYSTERY), icon="mystery"),
            Card("Your own", "Your own photo", "A picture or loose pieces", host.choose_files, icon="import"),
            Card(
                "Sample",
                "Loose pieces",
                "A rendered sample photo",
                partial(self._wait, opening.open_sample),
                partial(thumbnail, host, "loose-pieces"),
            ),
            Card(
                PLAIN,
                opening.PLAIN_TITLE,
                "Two colours, no picture",
                partial(self._set_up, PLAIN),
                partial(cut_thumbnail, host, Recipe(PLAIN, 12, seed=3), PICTURE_SHAPE),
            ),
        ]

    def _picture_card(self, picture: Picture) -> Card:
        name, done = picture.name, picture.name in self.shelf.results.pictures
        making = partial(thumbnail, self.shell.host, name)
        return Card(name, picture.title, picture.credit, partial(self._set_up, name), making, done=done)

    def _wait(self, work: Callable[..., Work[None]], *arguments: object) -> None:
        self._dialog = None
        self.shell.wait_for(work(self.shell, *arguments))

    def _set_up(self, name: str) -> None:
        self.shell.wait_for(self.shell.screens.set_up(name))

    def _show_results(self) -> None:
        self.shell.wait_for(self.shell.screens.results())

    def _ask_code(self, text: str = "") -> None:
        self._dialog = CodeDialog(self.shell, text, partial(self._wait, opening.resume_or_play), self._close)

    def _close(self) -> None:
        self._dialog = None
