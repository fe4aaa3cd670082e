"""The panels along the bottom once play has ended, and during its replay."""

from pygame import FRect

from game.table.game import Game
from game.table.replay import Replay
from game.ui.play.areas import TWO_ROWS
from game.ui.widgets import TARGET, Action, Command, Control, Kit, clock_text, split
from game.view import theme
from game.words import counted

ANOTHER = 186, 104
BUTTONS = ("Replay", "Save the guide", "Save the picture", "Share this puzzle", "Play on", "New puzzle")


def draw_ending(kit: Kit, panel: FRect, game: Game, commands: dict[str, Command]) -> None:
    inner, tall = panel.inflate(min(-32, 1080 - panel.width), -24), panel.height >= TWO_ROWS
    buttons = [commands[name] for name in BUTTONS if name in commands]
    row = FRect(0, 0, inner.width if tall else min(146 * len(buttons), inner.width * 0.6), TARGET)
    row.bottomright = inner.right, inner.bottom - 5
    room, (headline, detail) = inner.width if tall else inner.width - row.width - 12, _verdict(game)
    kit.spoken.append(headline)
    kit.text(headline, (inner.left, inner.top + 14), 22, theme.ACCENT, bold=True, width=room)
    kit.text(detail, (inner.left, inner.top + 42), 14, theme.MUTED, width=room)
    for command, cell in zip(buttons, split(row, len(buttons), 6), strict=True):
        if cell.width < 130:
            kit.command(command._replace(on=True), cell.inflate(0, 8), "stacked")
        else:
            kit.command(command, cell, "accent" if command is buttons[-1] else "raised")


def draw_another(kit: Kit, panel: FRect, another: Command) -> None:
    """A child's ending: one large button, which needs no reading."""
    rect = FRect((0, 0), ANOTHER).move_to(center=panel.center)
    lit = kit.region(Control(another.name, rect, another.action), rect.height / 2)
    kit.panel(rect, theme.ACCENT_HOVER if lit else theme.ACCENT, rect.height / 2)
    kit.icon(
        "piece", (rect.centerx - 0.32 * rect.height, rect.centery - 4), theme.ON_ACCENT, 0.62 * rect.height
    )
    kit.icon("next", (rect.centerx + 0.38 * rect.height, rect.centery), theme.ON_ACCENT, 0.62 * rect.height)


def draw_replay(kit: Kit, panel: FRect, replay: Replay, stop: Action) -> None:
    row = FRect(0, 0, min(720, panel.width - 32), TARGET)
    row.center = panel.center
    kit.text("Replay", row.midleft, bold=True)
    kit.slider(
        "Time", FRect(row.left + 60, row.top, row.width - 150, TARGET), max(0, replay.share), replay.seek
    )
    kit.button("Stop", FRect(row.right - 80, row.top, 80, TARGET), stop)


def _verdict(game: Game) -> tuple[str, str]:
    table = game.table
    if table.finished:
        facts = [clock_text(game.seconds), counted(game.hints, "hint") if game.hints else "no hints"]
        facts += ["with Auto-solve"] * bool(table.history.auto_joins)
        return "Complete!", " · ".join(facts + game.remarks)
    if table.group_count == 1:
        return "Every piece is joined", "The solver cannot vouch that this is the whole puzzle"
    largest = f"{table.sizes.max():,} of {table.puzzle.count:,} pieces are in the largest group"
    return "All that is certain is joined", largest
