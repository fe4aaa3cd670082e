"""Small dialogs over a screen."""

from collections.abc import Callable

import pygame
from pygame import FRect

from game.sources.recipe import Recipe
from game.ui.widgets import TARGET, Action, Kit, split
from game.view import theme
from solver.work import InputError


class Dialog:
    def __init__(self, close: Action) -> None:
        self.close = close

    def draw(self, kit: Kit) -> None:
        raise NotImplementedError

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.close()

    def _answers(self, kit: Kit, inner: FRect, name: str, action: Action) -> None:
        left, right = split(FRect(inner.left, inner.bottom - TARGET, inner.width, TARGET), 2, 10)
        kit.button("Cancel", left, self.close)
        kit.button(name, right, action, style="accent")


class Confirm(Dialog):
    def __init__(self, question: str, answer: str, action: Action, close: Action) -> None:
        super().__init__(close)
        self._question, self._answer, self._action = question, answer, action

    def draw(self, kit: Kit) -> None:
        inner = kit.dialog(380, 104 + 21 * len(kit.wrap(self._question, 320)), self.close)
        kit.paragraph(self._question, inner)
        self._answers(kit, inner, self._answer, self._action)


class CodeDialog(Dialog):
    """Takes a puzzle's code, typed or pasted."""

    def __init__(self, text: str, play: Callable[[Recipe], None], close: Action) -> None:
        super().__init__(close)
        self._text, self._play = text, play
        self._fault = ""

    def draw(self, kit: Kit) -> None:
        inner = kit.dialog(420, 236, self.close)
        kit.text("Play a friend’s puzzle", (inner.left, inner.top + 10), 17, bold=True)
        field = FRect(inner.left, inner.top + 36, inner.width, TARGET)
        kit.panel(field, theme.BACKDROP, 10, theme.ACCENT)
        width = kit.text(self._text[-36:], (field.left + 12, field.centery), width=field.width - 24)
        kit.fill(FRect(field.left + 13 + width, field.top + 12, 1.5, 20), theme.TEXT)
        advice = (
            "Type or paste its code, such as fig-96-jrt-12345. A shared link needs no code: just open it."
        )
        kit.paragraph(
            self._fault or advice, field.move(0, 54), 13, theme.WARNING if self._fault else theme.MUTED
        )
        self._answers(kit, inner, "Play", self._submit)

    def key(self, event: pygame.Event) -> None:
        self._fault = ""
        if event.key == pygame.K_RETURN:
            self._submit()
        elif event.key == pygame.K_BACKSPACE:
            self._text = self._text[:-1]
        elif event.unicode.isprintable() and event.unicode:
            self._text = (self._text + event.unicode)[-200:]
        else:
            super().key(event)

    def _submit(self) -> None:
        try:
            self._play(Recipe.from_code(self._text))
        except InputError as error:
            self._fault = str(error)
