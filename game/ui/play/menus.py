"""The Sort and More menus, and the help."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from pygame import FRect

from game.table.puzzle import Photos
from game.table.table import MOST_TRAYS
from game.ui.widgets import TARGET, Action, Control, Kit, split
from game.view import theme

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen

WIDTH = 252
COLOURS = "Table colour"

MOUSE_HELP = [
    ("Drag a piece", "Move it; pieces that fit snap together"),
    ("Right click, R", "Turn it, also while holding"),
    ("Drag the table, wheel", "Pan and zoom; F fits everything"),
    ("Shift+drag", "Select many, to move or turn at once"),
    ("H", "Hint, for the selected piece; press three times"),
    ("A", "Auto-solve; Space pauses, [ ] set the speed"),
    ("P, G, B, T", "Picture, ghost, border only, tidy"),
    ("Arrows, Space", "Choose a piece, lift it, move it, drop it"),
    ("N, 0 to 6", "New tray; open a tray, or drop into it"),
    ("Ctrl+Z, Ctrl+Y", "Undo and redo; Tab reaches every button"),
]
TOUCH_HELP = [
    ("Drag a piece", "Move it; pieces that fit snap together"),
    ("Tap a piece", "Turn it"),
    ("Tap with a second finger", "Turn the piece that you hold"),
    ("Pinch, or drag the table", "Zoom and pan"),
    ("Hold the table, then drag", "Select many, to move or turn at once"),
    ("Hint", "A piece, then its mate, then the move"),
    ("Auto-solve", "Watch the solver; touch a piece to take over"),
]


class Item(NamedTuple):
    name: str
    icon: str
    action: Action | None
    on: bool = False


def sort_menu(kit: Kit, play: "PlayScreen") -> None:
    handling = play.handling
    items = [
        Item("Select many", "select", play.toggle_selecting, play.gestures.selecting),
        Item("Border pieces only", "border", play.toggle_border, play.scene.border_only),
        Item("Tidy by colour", "colour", partial(handling.tidy, True)),
        Item("Tidy by shape", "piece", partial(handling.tidy, False)),
        Item("New tray", "tray", handling.add_tray if play.game.trays < MOST_TRAYS else None),
    ]
    _draw_menu(kit, play, "Sort", items)


def more_menu(kit: Kit, play: "PlayScreen") -> None:
    app, puzzle, settings = play.app, play.table.puzzle, play.app.settings
    items = [
        Item("Zoom to fit", "fit", play.scene.fit),
        Item("Ghost picture", "ghost", play.toggle_ghost, play.scene.resting.ghost is not None),
        Item(COLOURS, "", None),
        Item("Sound", "sound", partial(app.prefer, sound=not settings.sound), settings.sound),
        Item(
            "Reduced motion",
            "motion",
            partial(app.prefer, reduced_motion=not settings.reduced_motion),
            settings.reduced_motion,
        ),
        *[Item("Share this puzzle", "share", play.exports.share)] * bool(puzzle.code),
        *[Item("Save the guide", "picture", play.exports.save_guide)] * isinstance(puzzle.source, Photos),
        Item("Save as a file", "download", play.exports.save_file),
        Item("How to play", "help", play.show_help),
    ]
    _draw_menu(kit, play, "More", items)


def help_card(kit: Kit, play: "PlayScreen") -> None:
    touch = play.app.pointer.touch
    rows = list(TOUCH_HELP if touch else MOUSE_HELP)
    if play.table.puzzle.has_false_fits:
        rows.insert(2, ("Hold a piece" if touch else "Ctrl+drag, X", "Pull it off its group"))
    stacked = kit.window.width < 560
    pitch = min(46 if stacked else 30, (kit.window.height - 100) / len(rows))
    inner = kit.dialog(570, 84 + pitch * len(rows), play.close)
    kit.text("How to play", (inner.left, inner.top + 10), 18, bold=True)
    kit.button(
        "Close", FRect(inner.right - 34, inner.top - 12, TARGET, TARGET), play.close, "close", "", "flat"
    )
    for index, (doing, effect) in enumerate(rows):
        y = inner.top + 40 + pitch * (index + (0.25 if stacked else 0.5))
        kit.text(doing, (inner.left, y), 14, theme.ACCENT, bold=True)
        kit.text(effect, (inner.left, y + 19) if stacked else (inner.left + 196, y), 14, width=inner.width)


def _draw_menu(kit: Kit, play: "PlayScreen", button: str, items: list[Item]) -> None:
    window, opener = kit.window, kit.named(button)
    columns = 1 if len(items) * TARGET + 80 < window.height else 2
    rows = -(-len(items) // columns)
    rect = FRect(0, 0, min(columns * WIDTH + 12, window.width - 12), rows * TARGET + 12)
    if opener and opener.rect.centery < window.centery:
        rect.topright = opener.rect.right, opener.rect.bottom + 10
    elif opener:
        rect.midbottom = opener.rect.centerx, opener.rect.top - 10
    rect.clamp_ip(window.inflate(-12, -12))
    kit.modal(play.close, veiled=False)
    inner = kit.card(rect).inflate(-12, -12)
    for index, item in enumerate(items):
        cell = split(FRect(inner.left, inner.top + index % rows * TARGET, inner.width, TARGET), columns, 0)[
            index // rows
        ]
        if item.name == COLOURS:
            _draw_swatches(kit, play, cell)
        else:
            action = item.action and partial(_choose, play, item.action)
            kit.button(item.name, cell, action, item.icon, style="row", on=item.on)


def _choose(play: "PlayScreen", action: Action) -> None:
    play.close()
    action()


def _draw_swatches(kit: Kit, play: "PlayScreen", row: FRect) -> None:
    for (name, colour), cell in zip(theme.TABLES.items(), split(row, len(theme.TABLES), 0), strict=True):
        chosen = name == play.app.settings.table
        kit.region(Control(name, cell, partial(play.app.prefer, table=name), tip=f"{name} table"))
        spot = FRect(cell.centerx - 14, cell.centery - 14, 28, 28)
        kit.panel(spot, colour, 14, theme.ACCENT if chosen else theme.FAINT)
        if chosen:
            kit.icon("check", spot.center, theme.ACCENT if sum(colour) < 500 else theme.ON_ACCENT, 16)
