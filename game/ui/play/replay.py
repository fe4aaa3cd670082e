"""A finished game again, as a time-lapse of its own moves."""

import numpy as np
from pygame import FRect

from game.table.game import Game
from game.table.history import STARTS_MOVE, History
from game.table.table import Table
from game.ui.widgets import TARGET, Action, Kit
from game.view import theme

SHORTEST, LONGEST = 4.0, 20.0  # seconds
MOVES_A_SECOND = 12


class Replay:
    """It seeks through the table's history. Meanwhile the game holds a copy, so that saves stay whole."""

    def __init__(self, game: Game) -> None:
        table = game.table
        self._game, self._table, self._end = game, table, table.history.cursor
        game.table = Table(table.puzzle, History(table.history.entries, table.puzzle.count, self._end))
        stops = table.history.stops(STARTS_MOVE)
        self._stops = stops[stops <= self._end]
        self._seconds = float(np.clip(len(self._stops) / MOVES_A_SECOND, SHORTEST, LONGEST))
        self.share = -0.5 / self._seconds
        self._seek(self.share)

    def advance(self, seconds: float) -> bool:
        """Returns whether there is more to show."""
        self._seek(self.share + min(seconds, 0.1) / self._seconds)
        return self.share < 1

    def end(self) -> None:
        self._table.seek(self._end)
        self._game.table = self._table

    def draw_panel(self, kit: Kit, panel: FRect, stop: Action) -> None:
        kit.fill(panel, theme.PANEL)
        kit.shield(panel)
        row = FRect(0, 0, min(720, panel.width - 32), TARGET)
        row.center = panel.center
        kit.text("Replay", row.midleft, bold=True)
        kit.slider(
            "Time", FRect(row.left + 60, row.top, row.width - 150, TARGET), max(0, self.share), self._seek
        )
        kit.button("Stop", FRect(row.right - 80, row.top, 80, TARGET), stop)

    def _seek(self, share: float) -> None:
        self.share = min(1, share)
        cursor = int(self._stops[int(max(0, self.share) * (len(self._stops) - 1))])
        if cursor != self._table.history.cursor:
            self._table.seek(cursor)
