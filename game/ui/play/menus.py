"""The Sort and More menus, and the help."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from game.ui.dialogs import Dialog
from game.ui.shell import Shell
from game.ui.widgets import TARGET, Action, Command, Control, Kit, split
from game.view import theme

WIDTH = 252
COLOURS = "Table colour"
# The names of commands. Those that do not suit a puzzle are left out.
MENUS = {
    "Sort": ("Select many", "Border pieces only", "Tidy by colour", "Tidy by shape", "New tray"),
    "More": (
        "Zoom to fit",
        "Full screen",
        "Board",
        "Ghost picture",
        "Share this puzzle",
        "Turn the picture",
        "Review the photos",
        "Save the guide",
        "Save as a file",
        "Rename",
        "Settings",
        "How to play",
    ),
    "Settings": (COLOURS, "Sound", "Clock", "Reduced motion", "Credits"),
    "Lead me": (
        "Photos",
        "Add photos from files",
        "Add the box picture",
        "Review the photos",
        "Try skipped pieces",
        "Forget what didn’t fit",
        "Save as a file",
    ),
    "Tray": (
        "Hide the strip",
        "Gather loose pieces here",
        "Tip onto the table",
        "Rename the tray",
        "Remove the tray",
        "New tray",
    ),
}

MOUSE_HELP = [
    ("Drag a piece", "Move it; pieces that fit snap together"),
    ("Right click, R", "Turn it, also while holding"),
    ("Drag the table, wheel", "Pan and zoom; F fits everything"),
    ("Shift+drag", "Select many, to move or turn at once"),
    ("H", "Hint, for the selected piece; press three times"),
    ("A", "Auto-solve; Space pauses, . , step, [ ] set the speed"),
    ("P, G, B, T", "Picture, ghost, border only, tidy"),
    ("Arrows, Space", "Choose a piece, lift it, move it, drop it"),
    ("N, 0 to 6", "New tray; put the selection in a tray, or open it"),
    ("Ctrl+Z, Ctrl+Y", "Undo and redo; Tab reaches every button"),
]
TOUCH_HELP = [
    ("Drag a piece", "Move it; pieces that fit snap together"),
    ("Tap a piece", "Turn it"),
    ("Tap with a second finger", "Turn the piece that you hold"),
    ("Swipe along the strip", "Scroll it; drag across it to take a piece"),
    ("Pinch, or drag the table", "Zoom and pan"),
    ("Hold the table, then drag", "Select many, to move or turn at once"),
    ("Hint", "A piece, then its mate, then the move"),
    ("Auto-solve", "Watch the solver; touch a piece to take over"),
]


class Menu(Dialog):
    def __init__(
        self, name: str, opener: str, offered: Callable[[], dict[str, Command]], shell: Shell, close: Action
    ) -> None:
        super().__init__(close)
        self._name, self._opener, self._offered, self._shell = name, opener, offered, shell

    def draw(self, kit: Kit) -> None:
        window, opener, commands = kit.window, kit.named(self._opener), self._offered()
        names = [name for name in MENUS[self._name] if name in commands or name == COLOURS]
        columns = 1 if len(names) * TARGET + 80 < window.height else 2
        rows = -(-len(names) // columns)
        rect = FRect(0, 0, min(columns * WIDTH + 12, window.width - 12), rows * TARGET + 12)
        if opener and opener.rect.centery < window.centery:
            rect.topright = opener.rect.right, opener.rect.bottom + 10
        elif opener:
            rect.midbottom = opener.rect.centerx, opener.rect.top - 10
        rect.clamp_ip(window.inflate(-12, -12))
        kit.modal(self.close, veiled=False)
        inner = kit.card(rect).inflate(-12, -12)
        for index, name in enumerate(names):
            row = FRect(inner.left, inner.top + index % rows * TARGET, inner.width, TARGET)
            cell = split(row, columns, 0)[index // rows]
            if name == COLOURS:
                self._draw_swatches(kit, cell)
            else:
                action = commands[name].action
                kit.command(
                    commands[name]._replace(action=action and partial(self._choose, action)), cell, "row"
                )

    def _choose(self, action: Action) -> None:
        self.close()
        action()

    def _draw_swatches(self, kit: Kit, row: FRect) -> None:
        for (name, colour), cell in zip(theme.TABLES.items(), split(row, len(theme.TABLES), 0), strict=True):
            chosen = name == self._shell.settings.table
            kit.region(Control(name, cell, partial(self._shell.prefer, table=name), tip=f"{name} table"))
            spot = FRect(cell.centerx - 14, cell.centery - 14, 28, 28)
            kit.panel(spot, colour, 14, theme.ACCENT if chosen else theme.FAINT)
            if chosen:
                kit.icon("check", spot.center, theme.ACCENT if sum(colour) < 500 else theme.ON_ACCENT, 16)


class Help(Dialog):
    def __init__(self, can_pull: bool, close: Action) -> None:
        super().__init__(close)
        self._can_pull = can_pull

    def key(self, event: pygame.Event) -> None:
        self.close()

    def draw(self, kit: Kit) -> None:
        rows = list(TOUCH_HELP if kit.touch else MOUSE_HELP)
        if self._can_pull:
            rows.insert(2, ("Hold a piece" if kit.touch else "Ctrl+drag, X", "Pull it off its group"))
        stacked = kit.window.width < 560
        pitch = min(46 if stacked else 30, (kit.window.height - 100) / len(rows))
        inner = kit.dialog(590, 84 + pitch * len(rows), self.close)
        kit.text("How to play", (inner.left, inner.top + 10), 18, bold=True)
        kit.button(
            "Close", FRect(inner.right - 34, inner.top - 12, TARGET, TARGET), self.close, "close", "", "flat"
        )
        for index, (doing, effect) in enumerate(rows):
            y = inner.top + 40 + pitch * (index + (0.25 if stacked else 0.5))
            kit.text(doing, (inner.left, y), 14, theme.ACCENT, bold=True)
            kit.text(
                effect, (inner.left, y + 19) if stacked else (inner.left + 196, y), 14, width=inner.width
            )
