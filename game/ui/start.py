"""The start screen: games in progress, the gallery, and the ways to bring something of one's own."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from game.painting import CHILDREN
from game.sources.daily import daily, today
from game.sources.recipe import PLAIN
from game.storage.library import DELETED_DAYS, Saved
from game.ui import opening
from game.ui.cards import LOW, Card, Cards, columns_in
from game.ui.dialogs import CodeDialog, Dialog
from game.ui.finishing import streak_text
from game.ui.offers import DAILY, NEW, OWN, REAL, Offer, offers
from game.ui.screen import ScrollingScreen
from game.ui.shelf import Shelf
from game.ui.shell import Shell
from game.ui.thumbnails import painted_thumbnail, thumbnail
from game.ui.widgets import TARGET, Action, Command, Kit
from game.view import theme
from solver.work import Work

WIDEST, NARROW = 1640, 760
MARGIN, NARROW_MARGIN = 40, 16
SPACE, LOW_SPACE = 14, 4  # between the parts of the screen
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

    def choose(self, name: str) -> None:
        """Take up one of the offers."""
        if name == DAILY:
            self._wait(opening.resume_or_play, daily(self._day))
        elif name == CHILDREN:
            self.shell.screens.children()
        elif name == OWN:
            self.shell.host.choose_files()
        elif name == REAL:
            self.shell.screens.real_puzzle()
        else:
            self.shell.wait_for(self.shell.screens.set_up(name))

    def take_over(self, chosen: str, scroll: float, unfolded: list[str]) -> None:
        """Go on from the web page's likeness of this screen."""
        self.scroller.offset, self.unfolded = scroll, set(unfolded)
        if chosen:
            self.choose(chosen)

    def draw(self, kit: Kit) -> None:
        window, shell = kit.window, self.shell
        kit.fill(window, theme.BACKDROP)
        margin = NARROW_MARGIN if window.width < NARROW or window.height < LOW else MARGIN
        column = FRect(0, 0, min(WIDEST, window.width - 2 * margin), 0).move_to(centerx=window.centerx)
        space, row = LOW_SPACE if window.height < LOW else SPACE, columns_in(kit, column.width)
        y = self._draw_header(kit, column, 1.5 * space - self.scroll) + space
        rows = row * -(-FEWEST_SHOWN // row)
        for heading, cards, shown in (
            ("Continue", self.shelf.cards(finished=False), row),  # one row, so that new puzzles stay in sight
            *(
                (heading, [*map(self._card, offered)], len(offered) if heading == NEW else rows)
                for heading, offered in offers().items()
            ),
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

    def _card(self, offer: Offer) -> Card:
        name, results = offer.name, self.shelf.results
        card = Card(name, offer.title, offer.detail, partial(self.choose, name))
        if name == DAILY:
            recipe, streak = daily(self._day), results.streak(self._day)
            return card._replace(
                detail=streak_text(streak) if streak else f"{recipe.pieces} pieces",
                picture=partial(painted_thumbnail, recipe),
                corner=Command("Calendar", offer.icon, self._show_results, on=True),
                done=self._day in results.days,
            )
        if offer.icon:
            return card._replace(icon=offer.icon)
        picture = partial(thumbnail, self.shell.host, offer.thumbnail)
        return card._replace(picture=picture, done=name != PLAIN and name in results.pictures)

    def _wait(self, work: Callable[..., Work[None]], *arguments: object) -> None:
        self._dialog = None
        self.shell.wait_for(work(self.shell, *arguments))

    def _show_results(self) -> None:
        self.shell.wait_for(self.shell.screens.results())

    def _ask_code(self, text: str = "") -> None:
        self._dialog = CodeDialog(self.shell, text, partial(self._wait, opening.resume_or_play), self._close)

    def _close(self) -> None:
        self._dialog = None
