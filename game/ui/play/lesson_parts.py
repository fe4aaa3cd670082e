"""The rows of the enlarged view. Each takes its height off the top of the room that is left."""

from collections.abc import Sequence

from pygame import FRect

from game.table.autosolve import Guess
from game.ui.widgets import Kit
from game.view import theme

# Layout pixels.
SMALL, CAPTION, BAR_ROW, STACK_ROW = 12, 19, 19, 26
LABEL_WIDTH, COUNT_WIDTH, GUESS_WIDTH = 132, 52, 70
ROOMY = 420  # with more height than this, rows can stand apart


def take(room: FRect, height: float) -> FRect:
    row = FRect(room.topleft, (room.width, height))
    room.top, room.height = row.bottom, room.height - height
    return row


def caption(kit: Kit, room: FRect, left: str, right: str = "") -> None:
    row = take(room, CAPTION)
    width = kit.text(right, row.midright, SMALL, theme.MUTED, "midright") if right else 0
    kit.text(left, row.midleft, SMALL, theme.MUTED, width=row.width - width - 6)


def bars(kit: Kit, room: FRect, stages: Sequence[tuple[str, int]], shown: int | None = None) -> None:
    """A funnel: each stage's count, to the scale of the first."""
    digits = max(COUNT_WIDTH, kit.measure(f"{stages[0][1]:,}", 13, True) + 8)
    for number, (label, count) in enumerate(stages):
        row = take(room, BAR_ROW)
        if shown is None or number < shown:
            track = FRect(row.left + LABEL_WIDTH, row.centery - 3, row.width - LABEL_WIDTH - digits, 6)
            kit.text(label, row.midleft, SMALL, theme.MUTED, width=LABEL_WIDTH - 4)
            kit.bar(track, min(1, count / max(1, stages[0][1])))
            kit.text(f"{count:,}", row.midright, 13, anchor="midright", bold=True)


def guess_list(kit: Kit, room: FRect, stack: Sequence[Guess], doomed: Sequence[int]) -> None:
    """The stack with its latest guess on top, as a retreat takes from it."""
    caption(kit, room, "The stack of guesses, the latest on top" * bool(stack))
    for number, guess in list(enumerate(stack, 1))[::-1][: int(room.height // STACK_ROW)]:
        row, undone = take(room, STACK_ROW), guess.piece in doomed
        colour = theme.WARNING if undone else theme.MUTED
        kit.badge(str(number), (row.left + 12, row.centery), colour, 11)
        kit.text(f"Choice {guess.choice} of {guess.choices}", (row.left + 34, row.centery), 13)
        kit.text("taken back" if undone else "stands", row.midright, SMALL, colour, "midright")


def guess_stack(kit: Kit, row: FRect, stack: Sequence[Guess]) -> None:
    """The latest guesses that stand, numbered as they are on the table, each with the choice being tried."""
    left = row.left + kit.text("Guesses" if stack else "No guess stands", row.midleft, SMALL, theme.MUTED) + 8
    first = max(0, len(stack) - max(1, int((row.right - left) // GUESS_WIDTH)))
    for number, guess in enumerate(stack[first:], first + 1):
        width = kit.badge_size(str(number), 11)[0]
        kit.badge(str(number), (left + width / 2, row.centery), theme.MUTED, 11)
        kit.text(f"{guess.choice} of {guess.choices}", (left + width + 4, row.centery), SMALL)
        left += GUESS_WIDTH
