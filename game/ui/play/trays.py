"""The row of trays. Each is a small table of its own, for pieces set aside."""

from functools import partial

import numpy as np
from pygame import FRect

from game.table.play import Play
from game.table.table import MOST_TRAYS
from game.ui.play.areas import tray_bar
from game.ui.play.framing import Framing
from game.ui.play.handling import Handling
from game.ui.widgets import TARGET, Kit, split
from game.view import theme

WIDEST = 128


class Trays:
    def __init__(self, kit: Kit, play: Play, framing: Framing, handling: Handling) -> None:
        self._kit, self._play, self._framing, self._handling = kit, play, framing, handling
        self._cells: list[FRect] = []

    def tray_at(self, point: complex) -> int | None:
        spot = self._kit.layout(point)
        return next(
            (tray for tray, cell in enumerate(self._cells) if cell.inflate(6, 12).collidepoint(spot)), None
        )

    def draw(self) -> None:
        kit, trays, self._cells = self._kit, self._play.game.trays, []
        if not (bar := tray_bar(kit, self._play)):
            return
        kit.fill(bar, theme.PANEL)
        kit.shield(bar)
        spare = (TARGET + 6) * (trays < MOST_TRAYS)
        row = FRect(8, bar.top + 6, min(bar.width - 16 - spare, WIDEST * (trays + 1)), TARGET)
        self._cells = split(row, trays + 1, 6)
        counts = np.bincount(self._play.table.tray, minlength=trays + 1)
        aimed = self.tray_at(kit.pointer) if self._handling.holding else None
        for tray, cell in enumerate(self._cells):
            name = f"Tray {tray}" if tray else "Table"
            labels = f"{name} · {counts[tray]:,}", name, str(tray or "T")
            label = next((text for text in labels if kit.measure(text, 14) + 10 < cell.width), labels[-1])
            style, look = "accent" if tray == aimed else "raised", partial(self._framing.look_in, tray)
            kit.button(name, cell, look, "", label, style, tray == self._framing.scene.tray, str(tray))
        if spare:
            cell = FRect(row.right + 6, row.top, TARGET, TARGET)
            kit.button("New tray", cell, self._handling.add_tray, "plus", "", key="N")
