"""Builds each screen and shows it. A screen's modules load when it is first wanted, to start sooner."""

import gc
import importlib
from typing import TYPE_CHECKING

from PIL import Image

from game.host.base import StorageError, UserFile
from game.storage import jpegs, library
from game.storage.autosave import Autosave
from game.storage.jpegs import THUMBNAIL_SIDE
from game.storage.privacy import LEAD_TITLE
from game.storage.results import read_results
from game.storage.slot import Slot
from game.table.game import Game
from game.table.turning import turned_table
from game.ui.launch import Launch
from game.ui.screen import Blank, Screen, ScrollingScreen
from game.ui.shell import Shell
from game.view.portrait import reference_of
from game.view.texture import Texture
from game.words import dated
from solver.work import InputError, Progress, Work, portion

if TYPE_CHECKING:
    from game.sources.review import Review

PHOTO_SOLVER = "solver.photo.segment", "solver.photo.pipeline"


class Navigator:
    """The `Screens` of a shell."""

    def __init__(self, shell: Shell, launch: Launch) -> None:
        self._shell = shell
        self._watch, self._for_screenshot = launch.watch, launch.screenshot is not None
        self._turns, self._box = launch.turns, launch.box
        self._link = launch.code  # stays in the page's address for as long as its game is on the table
        self.current: Screen = Blank(shell)
        self._previous: Screen = self.current

    def home(self, like: Screen | None = None) -> Work[None]:
        """`like` is an earlier start screen, whose place to keep."""
        from game.ui.start import StartScreen

        shell = self._shell
        yield from shell.saves_written()
        shell.autosaves = [autosave for autosave in shell.autosaves if autosave.failing]
        shell.reviews = [saver for saver in shell.reviews if saver.failing]
        screen = StartScreen(shell)
        yield from screen.shelf.load()
        if isinstance(like, StartScreen):
            screen.scroller.offset, screen.unfolded = like.scroll, like.unfolded
        self._leave_link()
        self._previous = self._show(screen)
        yield Progress(0, waiting=True)  # a frame, in which the pointer lets go of the last screen
        _free_last_game()  # or its picture and the next would have to fit in memory together

    def set_up(
        self, name: str, picture: Image.Image | None = None, file: UserFile | None = None
    ) -> Work[None]:
        from game.ui.setup import SetupScreen

        self._show(
            SetupScreen(self._shell, name, (yield from Texture.of(picture)) if picture else None, file)
        )

    def children(self) -> None:
        from game.ui.children import ChildrenScreen

        self._show(ChildrenScreen(self._shell))

    def real_puzzle(self) -> None:
        from game.ui.real_puzzle import RealPuzzleScreen

        self._show(RealPuzzleScreen(self._shell))

    def results(self) -> Work[None]:
        from game.ui.results import ResultsScreen

        self._show(ResultsScreen(self._shell, (yield from read_results(self._shell.host.store))))

    def review(
        self, files: list[UserFile], first: Image.Image | None = None, direct: bool = False, keep: bool = True
    ) -> Work[None]:
        yield from _importing(*PHOTO_SOLVER)
        from game.storage.reviews import new_review
        from game.ui.review import ReviewScreen

        screen, box, self._box = ReviewScreen(self._shell, new_review()), self._box, None
        if box:
            yield from portion(screen.add_box(box), 0, 0)
        yield from portion(screen.add(files, first), 0, 0.5 if direct else 1)
        if direct:
            yield from portion(screen.play(), 0.5, 1)
        else:
            self._show(screen)
        self._keep_saved(screen.review, keep)

    def reopen_review(self, record: str, game: Game | None = None) -> Work[None]:
        yield from _importing(*PHOTO_SOLVER)
        from game.storage.reviews import review_of
        from game.ui.review import ReviewScreen

        try:
            review = yield from self._saved_review(record)
        except (StorageError, InputError):
            if not (game and (photos := game.table.puzzle.source.photos)):
                raise
            review = yield from review_of(photos)
            game.review = review.record
            self._keep_saved(review, keep=False)
        self._show(ReviewScreen(self._shell, review, from_game=bool(game)))

    def lead(self, review: "Review") -> Work[None]:
        from game.lead.lead import Lead
        from game.lead.solving import catching_up, solving, warming

        yield Progress(0)  # a browser compiles each import, which takes a frame's time
        from game.ui.lead.screen import LeadScreen

        lead = review.lead or Lead(title=dated(LEAD_TITLE))
        known, box = len(lead.things), lead.box
        yield from catching_up(review, lead)
        if lead.unsolved and len(lead.things) > known:
            yield from solving(review, lead)
        review.lead = lead
        if not any(saver.review is review for saver in self._shell.reviews):
            self._keep_saved(review, keep=True)
        self._previous = self._show(screen := LeadScreen(self._shell, review))
        if review.box and lead.box != box:
            screen.leading.tell_of_box()
        self._shell.start(warming(review, lead))

    def reopen_lead(self, record: str) -> Work[None]:
        review = yield from self._saved_review(record)
        yield from self.lead(review) if review.lead else self.reopen_review(record)

    def discard(self, review: "Review") -> Work[None]:
        shell = self._shell
        while any(saver.saving for saver in shell.reviews):
            yield Progress(0, waiting=True)
        shell.reviews = [saver for saver in shell.reviews if saver.review is not review]
        yield from library.erase(shell.host.store, [library.Saved(review.record)], [])

    def credits(self) -> None:
        from game.ui.credits import CreditsScreen

        self._shell.notice = None
        self._show(CreditsScreen(self._shell))

    def play(self, game: Game, slot: Slot, with_picture: bool = False) -> Work[None]:
        yield from _importing("solver.api", "game.view.scene")
        yield from _importing("game.ui.play.watching", "game.ui.play.lesson", "game.ui.play.hinting")
        from game.ui.play.screen import PlayScreen

        if self._turns and game.table.puzzle.source.photos:
            game.table, self._turns = turned_table(game.table, self._turns), 0
        shell, puzzle = self._shell, game.table.puzzle
        texture = yield from portion(Texture.of(puzzle.art.picture), 0, 0.1)
        lid, part = yield from portion(reference_of(puzzle, texture), 0.1, 0.3)
        game.thumbnail = game.thumbnail or jpegs.to_jpeg(lid.fitted(THUMBNAIL_SIDE, THUMBNAIL_SIDE, part))
        _ = puzzle.fit_ends  # worked out now, rather than at the first drop
        yield Progress(0.3)
        screen = PlayScreen(shell, game, texture, (lid, part))
        if with_picture:
            screen.reference.toggle()
        yield from portion(screen.paint_first(), 0.3, 1)
        # A game that could not be saved comes back with its autosave, which knows that it is behind.
        autosave = next(
            (each for each in shell.autosaves if each.game is game), Autosave(game, slot, shell.warn)
        )
        if not self._for_screenshot:
            shell.autosaves = [*(each for each in shell.autosaves if each is not autosave), autosave]
        shell.last_code = puzzle.code
        self._leave_link(unless=puzzle.code)
        self._previous = self._show(screen)
        if self._watch:
            self._watch = False
            yield from screen.watch(flat_out=self._for_screenshot)
        _free_last_game()
        gc.freeze()  # spares later collections from walking everything that stays

    def back(self) -> None:
        if isinstance(self._previous, Blank):
            self._shell.wait_for(self.home())
        elif isinstance(self._previous, ScrollingScreen):  # the start screen, whose shelf may have changed
            self._shell.wait_for(self.home(self._previous))
        elif resuming := self._previous.resuming():
            self._shell.wait_for(resuming)
        else:
            self._shell.notice = None
            self._show(self._previous)

    def _saved_review(self, record: str) -> Work["Review"]:
        yield from _importing(*PHOTO_SOLVER)
        from game.storage.reviews import load_review

        shell = self._shell
        review = next((saver.review for saver in shell.reviews if saver.review.record == record), None)
        if review is None:
            review, faults = yield from load_review(shell.host.store, record)
            if faults:
                shell.warn(f"Of this review, {' and '.join(faults)}.")
            self._keep_saved(review, keep=False)
        return review

    def _keep_saved(self, review: "Review", keep: bool) -> None:
        from game.storage.reviews import ReviewSaver

        shell = self._shell
        if not self._for_screenshot:
            shell.reviews.append(ReviewSaver(review, shell.host.store, shell.warn, keep))

    def _leave_link(self, unless: str = "") -> None:
        if self._link is not None and not (unless and unless in self._link.lower()):
            self._link = None
            self._shell.host.forget_link()

    def _show(self, screen: Screen) -> Screen:
        shell = self._shell
        if shell.notice and shell.notice.began < shell.wait_began:  # a later one is about the new screen
            shell.notice = None
        self.current, shell.stale = screen, True
        shell.host.keep_awake(screen.keeps_awake)
        shell.kit.controls, shell.kit.focus, shell.kit.hover = [], "", ""
        return screen


def _importing(*modules: str) -> Work[None]:
    """A browser compiles each, and all at once would stall the page."""
    for module in modules:
        importlib.import_module(module)
        yield Progress(0)


def _free_last_game() -> None:
    if gc.get_freeze_count():
        gc.unfreeze()
        gc.collect()
