"""The top of the screens that lead to a game."""

from collections.abc import Callable

from pygame import FRect

from game.ui.widgets import TARGET, Action, Kit
from game.view import theme

HEADER = 64
CUT_IT, LOOSE = "Cut this picture", "It is a real puzzle"


def draw_header(kit: Kit, title: str, detail: str, back: Action, right: float, spare: float = 0) -> None:
    """`spare` is the room that the words leave for buttons at the right."""
    kit.title, kit.back = title, back
    kit.fill(FRect(0, 0, right, HEADER), theme.BACKDROP)
    kit.shield(FRect(0, 0, right, HEADER))
    kit.button("Back", FRect(10, 10, TARGET, TARGET), back, "back", "", "flat", key="Esc")
    kit.text(title, (62, 23 if detail else 32), 18, bold=True, width=right - spare - 74)
    kit.text(detail, (62, 44), 12, theme.MUTED, width=right - spare - 74)


def draw_pager(kit: Kit, row: FRect, words: str, turn: Callable[[int], None] | None) -> None:
    """Which photo is on show, between buttons for the others if there are any."""
    kit.text(words, row.center, anchor="center")
    button = FRect(row.topleft, (1.5 * TARGET, TARGET))
    if turn:
        kit.button("Previous photo", button, lambda: turn(-1), "back", "")
        kit.button("Next photo", button.move_to(right=row.right), lambda: turn(1), "next", "")
