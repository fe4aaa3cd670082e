"""The bars round the table: one along the top and, in a narrow window, one along the bottom."""

from pygame import FRect

from game.storage.privacy import public_title
from game.table.play import Play, Playing
from game.ui.play.areas import BOTTOM, NARROW, TOP
from game.ui.widgets import TARGET, Command, Kit, clock_text, split
from game.view import theme
from game.words import counted

TOOLS = ("Pull off", "Turn", "Picture", "Sort", "Hint", "Auto-solve")
STYLES = {"Hint": "accent", "Auto-solve": "raised"}  # these two always show their labels
ROOMY = 1120  # from this width, all tools do
HINT_WIDTH = 148  # holds its longest label, so that the bar stands still


def draw_toolbar(kit: Kit, play: Play, commands: dict[str, Command], clock: bool) -> None:
    window, top = kit.window, FRect(0, 0, kit.window.width, TOP)
    kit.title, kit.back = public_title(play.game), commands["All puzzles"].action
    if not play.game.for_child:
        kit.fill(top, theme.PANEL)
        kit.shield(top)
    kit.command(commands["All puzzles"], FRect(6, 6, TARGET, TARGET), "flat", labelled=False)
    if play.game.for_child:
        return
    tools = [commands[name] for name in TOOLS if name in commands]
    row = [commands["Undo"], commands["Redo"], *(tools if window.width >= NARROW else []), commands["More"]]
    right = window.right - 6
    for command in reversed(row):
        labelled = command.name in STYLES or (command in tools and window.width >= ROOMY)
        width = kit.width_of(command.caption) if labelled else TARGET
        width = max(width, HINT_WIDTH) if command.name == "Hint" and window.width >= ROOMY else width
        kit.command(
            command, FRect(right - width, 6, width, TARGET), STYLES.get(command.name, "flat"), labelled
        )
        right -= width + (8 if command.name in STYLES else 2)
    _draw_status(kit, play, FRect(56, 0, right - 66, TOP), clock)
    if window.width < NARROW and isinstance(play.mode, Playing):
        bottom = FRect(0, window.bottom - BOTTOM, window.width, BOTTOM)
        kit.fill(bottom, theme.PANEL)
        kit.shield(bottom)
        for command, cell in zip(tools, split(bottom.inflate(-12, -10), len(tools), 2), strict=True):
            kit.command(command, cell, "stacked")


def _draw_status(kit: Kit, play: Play, rect: FRect, clock: bool) -> None:
    table = play.table
    kit.text(play.game.title, (rect.left, 19), 14, bold=True, width=rect.width)
    facts = [
        f"{int(table.progress * 100)}%",
        clock_text(play.game.seconds),
        counted(table.puzzle.count, "piece"),
    ]
    if not table.puzzle.source.complete:  # of a part of a puzzle, no share can be given
        facts[0] = f"{(table.sizes > 1).sum():,} joined"
    if not clock:
        del facts[1]
    status = " · ".join(facts[: 3 if rect.width > 190 else 2])
    kit.text(status, (rect.left, 38), 12.5, theme.MUTED, width=rect.width)
    kit.fill(FRect(0, TOP - 2, kit.window.width * table.progress, 2), theme.ACCENT)
