"""The bars round the table: one along the top and, in a narrow window, one along the bottom."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pygame import FRect

from game.ui.play import menus
from game.ui.widgets import TARGET, Action, Kit, clock_text, split
from game.view import theme

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen

TOP, BOTTOM = 56, 62
NARROW, ROOMY = 700, 1120
FEWEST_TO_SORT = 25


class Tool(NamedTuple):
    name: str
    icon: str
    action: Action | None
    key: str = ""
    on: bool = False


def table_area(kit: Kit) -> FRect:
    window = kit.window
    return FRect(0, TOP, window.width, max(1, window.height - TOP - BOTTOM * (window.width < NARROW)))


def draw_toolbar(kit: Kit, play: "PlayScreen") -> None:
    window, history, live = kit.window, play.table.history, not play.replay
    top = FRect(0, 0, window.width, TOP)
    kit.fill(top, theme.PANEL)
    kit.shield(top)
    kit.button("All puzzles", FRect(6, 6, TARGET, TARGET), play.go_home, "back", "", "flat")
    more = Tool("More", "more", partial(play.open, menus.more_menu) if live else None)
    undo = Tool("Undo", "undo", play.undo if live and history.can_undo else None, "Ctrl+Z")
    redo = Tool("Redo", "redo", play.redo if live and history.can_redo else None, "Ctrl+Y")
    tools = _tools(play)
    right = window.right - 6
    for tool in [more, *(reversed(tools) if window.width >= NARROW else []), redo, undo]:
        main = tool.name in ("Hint", "Auto-solve")
        label = _label(play, tool) if main or (tool in tools and window.width >= ROOMY) else ""
        width = max(kit.width_of(label), 148 * (tool.name == "Hint" and window.width >= ROOMY))
        style = "accent" if tool.name == "Hint" else "raised" if main else "flat"
        kit.button(
            tool.name,
            FRect(right - width, 6, width, TARGET),
            tool.action,
            tool.icon,
            label,
            style,
            tool.on,
            tool.key,
        )
        right -= width + (8 if main else 2)
    _draw_status(kit, play, FRect(56, 0, right - 66, TOP))
    if window.width < NARROW and live and not play.watching:
        bottom = FRect(0, window.bottom - BOTTOM, window.width, BOTTOM)
        kit.fill(bottom, theme.PANEL)
        kit.shield(bottom)
        for tool, cell in zip(tools, split(bottom.inflate(-12, -10), len(tools), 2), strict=True):
            kit.button(tool.name, cell, tool.action, tool.icon, _label(play, tool), "stacked", tool.on)


def _tools(play: "PlayScreen") -> list[Tool]:
    puzzle, handling, live = play.table.puzzle, play.handling, not play.replay
    unfinished = live and not play.finished
    tools = [Tool("Picture", "picture", play.toggle_reference, "P", play.reference is not None)]
    if puzzle.turn_step:
        tools.insert(
            0, Tool("Turn", "turn", partial(handling.turn, 1) if live else None, "R, or right click")
        )
    if puzzle.has_false_fits:
        tools.insert(
            0,
            Tool(
                "Pull off", "pull", handling.pull if live and handling.can_pull else None, "X, or Ctrl+drag"
            ),
        )
    if puzzle.count >= FEWEST_TO_SORT:
        sorting = play.scene.border_only or play.gestures.selecting
        tools.append(Tool("Sort", "sort", partial(play.open, menus.sort_menu) if live else None, on=sorting))
    can_hint = unfinished or (live and play.table.group_count > 1)
    return [
        *tools,
        Tool("Hint", "hint", play.hinting.ask if can_hint else None, "H", play.hinting.hint is not None),
        Tool(
            "Auto-solve", "play", play.toggle_watching if unfinished else None, "A", play.watching is not None
        ),
    ]


def _label(play: "PlayScreen", tool: Tool) -> str:
    return play.hinting.label if tool.name == "Hint" else tool.name


def _draw_status(kit: Kit, play: "PlayScreen", rect: FRect) -> None:
    table = play.table
    kit.text(table.puzzle.title, (rect.left, 19), 14, bold=True, width=rect.width)
    facts = [f"{int(table.progress * 100)}%", clock_text(play.game.seconds), f"{table.puzzle.count:,} pieces"]
    kit.text(
        " · ".join(facts[: 3 if rect.width > 170 else 2]),
        (rect.left, 38),
        12.5,
        theme.MUTED,
        width=rect.width,
    )
    kit.fill(FRect(0, TOP - 2, kit.window.width * table.progress, 2), theme.ACCENT)
