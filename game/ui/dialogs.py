"""Small dialogs over a screen."""

from collections.abc import Callable
from contextlib import suppress

import pygame
from pygame import FRect

from game.sources.recipe import LONGEST_MESSAGE, Recipe
from game.table.game import LONGEST_TITLE, one_line
from game.ui.shell import Field, Shell
from game.ui.widgets import TARGET, Action, Kit, split
from game.view import theme
from solver.work import InputError

WIDTH, HEIGHT, INSET = 420, 244, 12


class Dialog:
    def __init__(self, close: Action) -> None:
        self.close = close

    def draw(self, kit: Kit) -> None:
        raise NotImplementedError

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.close()


class TextDialog(Dialog):
    """One line of text, which the host edits."""

    heading = advice = answer = ""
    longest, cancellable = LONGEST_MESSAGE, True

    def __init__(self, shell: Shell, text: str, close: Action) -> None:
        super().__init__(close)
        self.text, self._shell, self._fault = text[: self.longest], shell, ""

    def accept(self) -> None:
        """Raises InputError if the text will not do."""
        raise NotImplementedError

    def change(self, text: str) -> None:
        self.text, self._fault = text[: self.longest], ""

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_RETURN:
            self._submit()
        else:
            super().key(event)

    def draw(self, kit: Kit) -> None:
        inner = kit.dialog(WIDTH, HEIGHT, self.close)
        kit.text(self.heading, (inner.left, inner.top + 10), 17, bold=True)
        field = FRect(inner.left, inner.top + 36, inner.width, TARGET)
        self._draw_field(kit, field)
        ink = theme.WARNING if self._fault else theme.MUTED
        kit.paragraph(self._fault or self.advice, field.move(0, TARGET + 10), 13, ink)
        kit.spoken += [self.heading, self._fault or self.advice]
        left, right = split(FRect(inner.left, inner.bottom - TARGET, inner.width, TARGET), 2, 10)
        if self.cancellable:
            kit.button("Cancel", left, self.close)
        kit.button(self.answer, right, self._submit, style="accent")

    def _draw_field(self, kit: Kit, field: FRect) -> None:
        kit.panel(field, theme.BACKDROP, 10, theme.ACCENT)
        end = self.text[-LONGEST_TITLE:]
        while kit.measure(end) > field.width - 2 * INSET:
            end = end[1:]
        width = kit.text(end, (field.left + INSET, field.centery))
        kit.fill(
            FRect(field.left + INSET + 1 + width, field.top + INSET, 1.5, TARGET - 2 * INSET), theme.TEXT
        )
        self._shell.field = Field(self.text, kit.device(field), self.change)

    def _submit(self) -> None:
        try:
            self.accept()
        except InputError as error:
            self._fault = str(error)


class CodeDialog(TextDialog):
    heading, answer = "Play a friend’s puzzle", "Play"
    advice = "Type its code, such as fig-96-jrt-12345, or paste the link or the message that it came in."

    def __init__(self, shell: Shell, text: str, play: Callable[[Recipe], None], close: Action) -> None:
        with suppress(InputError):
            text = Recipe.from_code(text).code
        super().__init__(shell, text, close)
        self._play = play

    def accept(self) -> None:
        self._play(Recipe.from_code(self.text))


class NameDialog(TextDialog):
    answer, longest = "Rename", LONGEST_TITLE
    advice = "The name goes with any file that you save from this game."

    def __init__(
        self, shell: Shell, what: str, name: str, rename: Callable[[str], None], close: Action
    ) -> None:
        super().__init__(shell, name, close)
        self.heading, self._what, self._rename = f"Rename this {what}", what, rename

    def accept(self) -> None:
        if not (name := one_line(self.text)):
            raise InputError(f"A {self._what} needs a name.")
        self._rename(name)
        self.close()


class ShareDialog(TextDialog):
    """Shows a link or a code that could not be copied. In a browser the field can be copied from by hand."""

    heading, answer, cancellable = "Share this puzzle", "Done", False

    def __init__(self, shell: Shell, code: str, close: Action) -> None:
        super().__init__(shell, shell.host.link_to(code), close)
        self.advice = f"Jagsaw could not copy this for you. The puzzle’s code is {code}"

    def change(self, text: str) -> None:
        """It is only to be read."""

    def accept(self) -> None:
        self.close()
