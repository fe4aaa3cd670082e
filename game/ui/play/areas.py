"""How the window is shared between the table and its bars, in layout pixels."""

from pygame import FRect

from game.table.play import Ended, Play
from game.table.replay import Replay
from game.table.watching import Watching
from game.ui.widgets import Kit

TOP, BOTTOM, TRAYS = 56, 62, 56
NARROW = 700  # below this width, the tools go along the bottom
ONE_ROW, TWO_ROWS = 78, 136  # the heights of a mode's panel
ENDING_WIDTH, ENDING_HEIGHT = (
    980,
    500,
)  # the ending needs two rows below the one, and has room above the other


def table_area(kit: Kit) -> FRect:
    """What the toolbars leave."""
    window = kit.window
    return FRect(0, TOP, window.width, max(1, window.height - TOP - BOTTOM * (window.width < NARROW)))


def mode_panel(kit: Kit, play: Play) -> FRect | None:
    """Any mode but playing has a panel along the bottom, in place of the trays and the lower toolbar."""
    window = kit.window
    match play.mode:
        case Replay():
            height = BOTTOM
        case Watching():
            height = TWO_ROWS if window.width < NARROW else ONE_ROW
        case Ended():
            height = TWO_ROWS if window.width < ENDING_WIDTH and window.height > ENDING_HEIGHT else ONE_ROW
        case _:
            return None
    return FRect(0, window.height - height, window.width, height)


def tray_bar(kit: Kit, play: Play) -> FRect | None:
    if not play.game.trays or mode_panel(kit, play):
        return None
    return FRect(0, table_area(kit).bottom - TRAYS, kit.window.width, TRAYS)


def clear_area(kit: Kit, play: Play) -> FRect:
    """The part of the window that no bar or panel covers."""
    area = table_area(kit)
    if below := mode_panel(kit, play) or tray_bar(kit, play):
        area.height = max(1, below.top - area.top)
    return area
