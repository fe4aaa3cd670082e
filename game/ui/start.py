"""The start screen: games in progress, the gallery, and the ways to bring something of one's own."""

import datetime
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import pygame
from PIL import Image, ImageOps
from pygame import FRect

from game.host.base import StorageError
from game.sources.cutting import cut_puzzle
from game.sources.gallery import gallery, thumbnail
from game.sources.recipe import PLAIN, Recipe
from game.storage import library
from game.storage.archive import DamagedError
from game.storage.jpegs import from_jpeg
from game.ui import opening
from game.ui.dialogs import CodeDialog, Confirm, Dialog
from game.ui.screen import ScrollingScreen
from game.ui.shell import Shell
from game.ui.widgets import TARGET, Action, Control, Kit, clock_text, counted, split
from game.view import theme
from game.view.portrait import portrait
from game.view.surfaces import to_surface
from game.view.texture import Texture
from solver.geometry import Box
from solver.work import Work, finish

WIDEST = 1400
CARD_WIDTH = 180
CAPTION = 54


class Card(NamedTuple):
    name: str
    title: str
    detail: str
    action: Action
    picture: Callable[[], Image.Image] | None = None
    icon: str = ""
    progress: float | None = None
    delete: Action | None = None


class StartScreen(ScrollingScreen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.saved: list[library.Saved] = []
        self._pictures: dict[str, tuple[tuple[int, int], pygame.Surface]] = {}
        self._wanted: dict[str, tuple[Card, tuple[int, int]]] = {}
        self._dialog: Dialog | None = None

    @property
    def busy(self) -> bool:
        return super().busy or bool(self._wanted)

    def load(self) -> Work[None]:
        try:
            self.saved, unreadable = yield from library.list_games(self.shell.host.store)
        except StorageError as error:
            self.shell.warn(f"{error}.")
            return
        if unreadable:
            self.shell.warn(
                f"{counted(unreadable, 'saved game')} left untouched: damaged, or from a newer Jagsaw."
            )

    def advance(self, seconds: float, deadline: float) -> bool:
        """Pictures are made a few a frame, so that a long shelf opens at once."""
        wanted = list(self._wanted.values())[:3]
        for card, size in wanted:
            picture = Image.new("RGB", size, theme.RAISED)
            with suppress(DamagedError):
                picture = ImageOps.fit(
                    card.picture() if card.picture else picture, size, Image.Resampling.BILINEAR
                )
            self._pictures[card.name] = size, to_surface(picture)
            del self._wanted[card.name]
        return super().advance(seconds, deadline) or bool(wanted)

    def key(self, event: pygame.Event) -> None:
        if self._dialog:
            self._dialog.key(event)
        elif event.key in (pygame.K_RIGHT, pygame.K_DOWN, pygame.K_LEFT, pygame.K_UP):
            self.shell.kit.focus = self._last_focus
            self.shell.kit.move_focus(1 if event.key in (pygame.K_RIGHT, pygame.K_DOWN) else -1)

    def paste(self, text: str) -> None:
        self._ask_code(text.strip()[-200:])

    def draw(self, kit: Kit) -> None:
        window = kit.window
        kit.fill(window, theme.BACKDROP)
        column = FRect(0, 0, min(WIDEST, window.width - (32 if window.width < 600 else 80)), 0)
        column.centerx = window.centerx
        y = self._header(kit, column, 24 - self.scroll)
        sections = {
            "Continue": self._unsaved_cards() + self._shelf_cards(finished=False),
            "New puzzle": self._new_cards(),
            "Finished": self._shelf_cards(finished=True),
        }
        columns = min(4 if window.height > 960 else 6, max(2, int((column.width + 18) // (CARD_WIDTH + 18))))
        for heading, cards in sections.items():
            if cards:
                kit.text(heading, (column.left, y + 14), 17, bold=True)
                y += 40
            for start in range(0, len(cards), columns):
                cells = split(FRect(column.left, y, column.width, 0), columns, 12 if columns == 2 else 18)
                for card, cell in zip(cards[start : start + columns], cells, strict=False):
                    self._card(kit, card, FRect(cell.topleft, (cell.width, cell.width * 0.68 + CAPTION)))
                y += cells[0].width * 0.68 + CAPTION + 18
        self.scrolled(kit, window, y + self.scroll + 12)
        if self._dialog:
            self._dialog.draw(kit)

    def _header(self, kit: Kit, column: FRect, y: float) -> float:
        host = self.shell.host
        kit.icon("piece", (column.left + 18, y + 21), theme.ACCENT, 42)
        kit.text("Jagsaw", (column.left + 46, y + 22), 30, bold=True)
        buttons: list[tuple[str, str, Action]] = [
            ("Import", "import", host.choose_files),
        ]
        if not self.shell.kit.touch:  # with no keyboard, a shared puzzle opens by its link
            buttons.insert(0, ("Code", "code", self._ask_code))
        if host.has_camera:
            buttons.insert(-1, ("Camera", "camera", partial(host.choose_files, camera=True)))
        right = column.right
        for name, icon, action in reversed(buttons):
            label = name if column.width > 520 else ""
            right -= kit.width_of(label)
            kit.button(name, FRect(right, y, kit.width_of(label), TARGET), action, icon, label)
            right -= 8
        return y + 64

    def _card(self, kit: Kit, card: Card, rect: FRect) -> None:
        lit = kit.region(Control(card.name, rect, card.action), 14)
        if not rect.colliderect(kit.window):
            return
        ground = theme.HOVER if lit else theme.PANEL
        kit.panel(rect, ground, 14)
        frame = FRect(rect.left + 5, rect.top + 5, rect.width - 10, rect.height - CAPTION - 2)
        size, surface = self._pictures.get(card.name, (None, None))
        if card.picture and abs(kit.device(frame).height - (size or (0, 0))[1]) > 1:
            self._wanted[card.name] = card, kit.device(frame).size
        if surface and card.name not in self._wanted:
            kit.picture(surface, frame, ground)
        else:
            kit.panel(frame, theme.RAISED, 10)
        if card.icon:
            kit.icon(card.icon, frame.center, theme.ACCENT, frame.height * 0.38)
        if card.progress is not None:
            kit.bar(FRect(frame.left + 8, frame.bottom - 12, frame.width - 16, 5), card.progress)
        room = rect.width - 22
        kit.text(
            card.title, (rect.left + 12, rect.bottom - 36), 14, bold=True, width=room - 28 * bool(card.delete)
        )
        kit.text(
            card.detail,
            (rect.left + 12, rect.bottom - 17),
            11.5,
            theme.MUTED,
            width=room - 28 * bool(card.delete),
        )
        if card.delete:
            corner = FRect(rect.right - TARGET - 2, rect.bottom - TARGET - 4, TARGET, TARGET)
            lit = kit.region(Control(f"Delete {card.name}", corner, card.delete, tip="Delete"))
            kit.icon("trash", corner.center, theme.WARNING if lit else theme.FAINT, 18)

    def _new_cards(self) -> list[Card]:
        shell = self.shell
        today = datetime.datetime.now(datetime.UTC).date()
        daily = Recipe.daily(today, {name: picture.aspect for name, picture in gallery().items()})
        title = f"Daily puzzle, {today.day} {today:%B}"
        play_daily = partial(self._wait, opening.play_recipe, daily, title)
        sample = partial(self._wait, opening.open_sample)
        return [
            Card(
                "Your own",
                "Your own photo",
                "A picture or loose pieces",
                shell.host.choose_files,
                icon="import",
            ),
            *(
                Card(p.name, p.title, p.credit, partial(self._set_up, p.name), partial(thumbnail, p.name))
                for p in gallery().values()
            ),
            Card(
                PLAIN,
                opening.PLAIN_TITLE,
                "Two colours, no picture",
                partial(self._set_up, PLAIN),
                _plain_picture,
            ),
            Card(
                "Daily",
                "Daily puzzle",
                f"{today.day} {today:%B} · {daily.pieces} pieces",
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

    def _shelf_cards(self, finished: bool) -> list[Card]:
        cards = []
        for saved in self.saved:
            summary = saved.summary
            if summary["finished"] == finished:
                helped = "auto-solved" if summary["auto_joins"] else counted(summary["hints"], "hint")
                facts = [
                    counted(summary["pieces"], "piece"),
                    clock_text(summary["seconds"]),
                    *[helped] * finished,
                ]
                title, detail = (
                    (f"{summary['title']} · {summary['pieces']:,}", facts[1:])
                    if finished
                    else (summary["title"], facts)
                )
                open_it, picture = (
                    partial(self._wait, opening.open_saved, saved),
                    partial(from_jpeg, saved.thumbnail),
                )
                progress = None if finished else summary["progress"]
                delete = partial(self._ask_delete, saved)
                cards.append(
                    Card(saved.record, title, " · ".join(detail), open_it, picture, "", progress, delete)
                )
        return cards

    def _unsaved_cards(self) -> list[Card]:
        return [
            Card(
                f"Unsaved {index}",
                autosave.game.title,
                "Not saved yet",
                partial(self.shell.wait_for, self.shell.screens.play(autosave.game, autosave.slot)),
                partial(from_jpeg, autosave.game.thumbnail),
            )
            for index, autosave in enumerate(self.shell.autosaves)
            if autosave.failing
        ]

    def _wait(self, work: Callable[..., Work[None]], *arguments: object) -> None:
        self._dialog = None
        self.shell.wait_for(work(self.shell, *arguments))

    def _set_up(self, name: str) -> None:
        self.shell.wait_for(self.shell.screens.set_up(name))

    def _ask_code(self, text: str = "") -> None:
        self._dialog = CodeDialog(text, partial(self._wait, opening.play_recipe), self._close)

    def _ask_delete(self, saved: library.Saved) -> None:
        question = f"Delete “{saved.summary['title']}”? This cannot be undone."
        self._dialog = Confirm(question, "Delete", partial(self._wait, self._delete, saved), self._close)

    def _delete(self, shell: Shell, saved: library.Saved) -> Work[None]:
        yield from library.delete_game(shell.host.store, saved.record)
        yield from self.load()

    def _close(self) -> None:
        self._dialog = None


def _plain_picture() -> Image.Image:
    return _cut_picture(Recipe(PLAIN, 12, seed=3))


def _cut_picture(recipe: Recipe) -> Image.Image:
    picture = None if recipe.gallery == PLAIN else thumbnail(recipe.gallery)
    puzzle = finish(cut_puzzle(recipe, picture))
    board = puzzle.board
    half = (1 + 0.68j) * max(board.size.real, board.size.imag / 0.68) * 0.54
    return finish(portrait(puzzle, finish(Texture.of(puzzle.art.picture)), Box(-half, half), 120_000))
