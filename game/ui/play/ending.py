"""The panel that greets a finished puzzle."""

from typing import TYPE_CHECKING

from pygame import FRect

from game.table.puzzle import Photos
from game.ui.widgets import TARGET, Action, Kit, clock_text, counted, split
from game.view import theme

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen

NARROW = 980


def ending_height(kit: Kit) -> float:
    return 138 if kit.window.width < NARROW and kit.window.height > 500 else 78


def draw_ending(kit: Kit, play: "PlayScreen", panel: FRect) -> None:
    game, puzzle = play.game, play.table.puzzle
    kit.fill(panel, theme.PANEL)
    kit.shield(panel)
    inner, tall = panel.inflate(min(-32, 1080 - panel.width), -24), panel.height > 100
    facts = [clock_text(game.seconds), counted(game.hints, "hint") if game.hints else "no hints"]
    facts += ["with Auto-solve"] * bool(game.auto_joins)
    headline = "Complete!"
    if isinstance(puzzle.source, Photos) and not puzzle.source.complete:
        headline = "All that is certain is joined"
        largest = int(play.table.sizes.max())
        facts = [f"{largest:,} of {puzzle.count:,} pieces are in the largest group"]
        if largest == puzzle.count:
            headline, facts = "Every piece is joined", ["The border suggests that some may be missing"]

    buttons: list[tuple[str, str, Action]] = [("Replay", "play", play.start_replay)]
    if isinstance(puzzle.source, Photos):
        buttons.append(("Save guide", "download", play.exports.save_guide))
    buttons.append(("Save picture", "picture", play.exports.save_picture))
    buttons += [("Share", "share", play.exports.share)] * bool(puzzle.code)
    buttons += [("Play on", "hint", play.play_on)] * (play.table.group_count > 1)
    buttons.append(("New puzzle", "piece", play.go_home))
    row = FRect(0, 0, inner.width if tall else min(146 * len(buttons), inner.width * 0.6), TARGET)
    row.bottomright = inner.right, inner.bottom - 5
    room = inner.width if tall else inner.width - row.width - 12
    kit.text(headline, (inner.left, inner.top + 14), 22, theme.ACCENT, bold=True, width=room)
    kit.text(" · ".join(facts), (inner.left, inner.top + 42), 14, theme.MUTED, width=room)
    for (name, icon, action), cell in zip(buttons, split(row, len(buttons), 6), strict=True):
        style = "stacked" if cell.width < 130 else "accent" if name == "New puzzle" else "raised"
        kit.button(
            name, cell.inflate(0, 8 * (style == "stacked")), action, icon, style=style, on=style == "stacked"
        )
