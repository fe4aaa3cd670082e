"""The row of trays. Each is a small table of its own, for pieces set aside."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from pygame import FRect

from game.table.table import MOST_TRAYS
from game.ui.widgets import TARGET, Kit, split
from game.view import theme

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen

HEIGHT = 56


class Trays:
    def __init__(self, play: "PlayScreen") -> None:
        self._play = play
        self._cells: list[FRect] = []

    def tray_at(self, point: complex) -> int | None:
        spot = self._play.app.kit.layout(point)
        return next(
            (tray for tray, cell in enumerate(self._cells) if cell.inflate(6, 12).collidepoint(spot)), None
        )

    @property
    def shown(self) -> bool:
        play = self._play
        return bool(play.game.trays) and not (play.watching or play.replay or play.ending_shown)

    def draw(self, kit: Kit, area: FRect) -> None:
        play, trays = self._play, self._play.game.trays
        self._cells = []
        if not self.shown:
            return
        bar = FRect(area.bottomleft, (area.width, HEIGHT))
        kit.fill(bar, theme.PANEL)
        kit.shield(bar)
        spare = (TARGET + 6) * (trays < MOST_TRAYS)
        row = FRect(8, bar.top + 6, min(area.width - 16 - spare, 128 * (trays + 1)), TARGET)
        self._cells = split(row, trays + 1, 6)
        counts = np.bincount(play.table.tray, minlength=trays + 1)
        aimed = self.tray_at(play.app.pointer.at) if play.handling.holding else None
        for tray, cell in enumerate(self._cells):
            name = f"Tray {tray}" if tray else "Table"
            label = (
                f"{name} · {counts[tray]:,}"
                if cell.width > 104
                else name
                if cell.width > 54
                else str(tray or "T")
            )
            style = "accent" if tray == aimed else "raised"
            kit.button(
                name,
                cell,
                partial(play.framing.look_in, tray),
                "",
                label,
                style,
                tray == play.scene.tray,
                str(tray),
            )
        if spare:
            kit.button(
                "New tray",
                FRect(row.right + 6, row.top, TARGET, TARGET),
                play.handling.add_tray,
                "plus",
                "",
                key="N",
            )
