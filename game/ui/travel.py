"""The browser's Back and Forward. Back does whatever the last drawing stated as `Kit.back`."""

from collections.abc import Callable
from functools import partial

from game.sources.recipe import Recipe
from game.storage import library
from game.storage.slot import Slot
from game.ui import opening
from game.ui.screen import Screen
from game.ui.shell import Shell
from solver.work import Work


class Travel:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._offered: bool | None = None  # what the host was last told
        self._left: Callable[[], Work[None]] | None = None  # reopens the game or the Lead me that was left

    def follow(self, screen: Screen) -> None:
        """Call after drawing a screen that takes input."""
        shell, possible = self._shell, self._shell.kit.back is not None
        if possible and not shell.waiting:
            self._left = None
            for last in shell.autosaves[-1:]:
                code = "" if last.game.for_child else last.game.table.puzzle.code
                self._left = partial(self._returning, last.slot, code)
            if screen.led_review:
                self._left = partial(self._leading_again, screen.led_review)
        if possible != self._offered:
            self._offered = possible
            shell.host.offer_back(possible)

    def back(self) -> None:
        self._offered = None
        if self._shell.kit.back:
            self._shell.kit.back()

    def forward(self) -> None:
        self._offered = None
        if self._left and not (self._shell.kit.back or self._shell.waiting):
            self._shell.wait_for(self._left())

    def _leading_again(self, record: str) -> Work[None]:
        shelf = yield from library.list_shelf(self._shell.host.store)
        if any(saved.record == record and not saved.deleted for saved in shelf):
            yield from self._shell.screens.reopen_lead(record)

    def _returning(self, slot: Slot, code: str) -> Work[None]:
        shell = self._shell
        if code and not slot.record:  # it was only looked at, and so never saved
            return (yield from opening.play_recipe(shell, Recipe.from_code(code)))
        for saved in (yield from library.list_shelf(shell.host.store)):
            if saved.record == slot.record and not saved.deleted:
                yield from opening.open_saved(shell, saved)
