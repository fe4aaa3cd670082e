"""How the window is shared between the table and its bars, in layout pixels."""

from typing import NamedTuple

from pygame import FRect

from game.table.play import Ended, Play
from game.table.replay import Replay
from game.table.watching import Watching
from game.ui.widgets import TARGET, Kit

TOP, BOTTOM = 56, 62
NARROW = 700  # below this width, the tools go along the bottom
PHONE = 500  # a window with a shorter side is a phone's
ONE_ROW, TWO_ROWS = 78, 136  # the heights of a mode's panel
BESIDE = 210  # the width that a child's button takes beside the picture
ENDING_WIDTH = 980  # below this, the ending needs two rows
LESSON_WIDTH, LESSON_HEIGHT, LESSON_SHARE = 380, 330, 0.43  # the most that it takes, and of the window
SHELF = 28
CELL, CELL_MARGIN = 78, 4  # a piece's square in the strip; room for the scroll bar
TWO_LANES = 740  # the least extent of the window, across the strip, that gives it a second lane


class Dock(NamedTuple):
    """Where the trays are: along the bottom or, on a phone held sideways, down the right."""

    tabs: FRect
    body: FRect
    lanes: int
    upright: bool

    @property
    def whole(self) -> FRect:
        return self.tabs.union(self.body)

    @property
    def length(self) -> float:
        return self.tabs.height if self.upright else self.tabs.width

    def tab_at(self, start: float, size: float) -> FRect:
        rect = FRect(0, start, TARGET, size) if self.upright else FRect(start, 0, size, TARGET)
        return rect.move(self.tabs.topleft)


def on_a_phone(kit: Kit) -> bool:
    return min(kit.window.size) < PHONE


def table_area(kit: Kit, for_child: bool = False) -> FRect:
    """What the toolbars leave."""
    window = kit.window
    if for_child and window.width > window.height:
        return FRect(TOP, 0, max(1, window.width - TOP), window.height)
    bottom = BOTTOM * (window.width < NARROW and not for_child)
    return FRect(0, TOP, window.width, max(1, window.height - TOP - bottom))


def mode_panel(kit: Kit, play: Play) -> FRect | None:
    """Any mode but playing has a panel along the bottom, in place of the trays and the lower toolbar."""
    window = kit.window
    match play.mode:
        case Replay():
            height = BOTTOM
        case Watching():
            beside = pane.width if (pane := lesson_pane(kit, play)) and pane.left > 0 else 0
            return FRect(0, window.height - BOTTOM, window.width - beside, BOTTOM)
        case Ended() if play.game.for_child and window.width > window.height:
            return FRect(window.width - BESIDE, 0, BESIDE, window.height)
        case Ended():
            wraps = window.width < ENDING_WIDTH and window.height > PHONE
            height = TWO_ROWS if wraps or play.game.for_child else ONE_ROW
        case _:
            return None
    return FRect(0, window.height - height, window.width, height)


def lesson_pane(kit: Kit, play: Play) -> FRect | None:
    """Auto-solve is explained beside the table or, in an upright window, below it."""
    window = kit.window
    if not (isinstance(play.mode, Watching) and play.mode.explained):
        return None
    if window.width > window.height:
        width = min(LESSON_WIDTH, LESSON_SHARE * window.width)
        return FRect(window.width - width, TOP, width, window.height - TOP)
    height = min(LESSON_HEIGHT, LESSON_SHARE * window.height)
    return FRect(0, window.height - BOTTOM - height, window.width, height)


def tray_shelf(kit: Kit, play: Play) -> FRect | None:
    """Where Auto-solve's pieces come out of the trays: along the foot of the table."""
    if not (
        isinstance(play.mode, Watching) and play.mode.solver.from_trays and (bar := mode_panel(kit, play))
    ):
        return None
    below = pane if (pane := lesson_pane(kit, play)) and pane.left == 0 else bar
    return FRect(0, below.top - SHELF, below.width, SHELF)


def dock_of(kit: Kit, play: Play, is_open: bool) -> Dock | None:
    if mode_panel(kit, play):
        return None
    window, area = kit.window, table_area(kit)
    upright = window.height < PHONE and window.width > window.height
    lanes = is_open * (1 + ((window.width if upright else window.height) >= TWO_LANES))
    depth = lanes * CELL + CELL_MARGIN * is_open
    if upright:
        body = FRect(area.right - depth, area.top, depth, area.height)
        return Dock(FRect(body.left - TARGET, area.top, TARGET, area.height), body, lanes, upright)
    body = FRect(0, area.bottom - depth, area.width, depth)
    return Dock(FRect(0, body.top - TARGET, area.width, TARGET), body, lanes, upright)


def clear_area(kit: Kit, play: Play, dock: Dock | None) -> FRect:
    """The part of the window that no bar or panel covers."""
    area = table_area(kit, play.game.for_child)
    bar = dock.whole if dock else mode_panel(kit, play)
    if pane := lesson_pane(kit, play):
        area.size = (pane.left, area.height) if pane.left > 0 else (area.width, pane.top - area.top)
        bar = bar if pane.left > 0 else None
    bar = tray_shelf(kit, play) or bar
    if bar and bar.left > 0:
        area.width = max(1, bar.left - area.left)
    elif bar:
        area.height = max(1, bar.top - area.top)
    return area
