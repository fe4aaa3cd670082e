"""A finished game again, as a time-lapse of its own moves."""

import numpy as np

from game.table.game import Game
from game.table.history import STARTS_MOVE

SHORTEST, LONGEST = 4.0, 20.0  # seconds
MOVES_A_SECOND = 12


class Replay:
    """It seeks through the table's history. Meanwhile the game holds a copy, so that saves stay whole."""

    def __init__(self, game: Game) -> None:
        table = game.table
        self._game, self._table, self._end = game, table, table.history.cursor
        game.table = table.copy()
        stops = table.history.stops(STARTS_MOVE)
        self._stops = stops[stops <= self._end]
        self._seconds = float(np.clip(len(self._stops) / MOVES_A_SECOND, SHORTEST, LONGEST))
        self.share = -0.5 / self._seconds
        self.seek(self.share)

    def advance(self, seconds: float) -> bool:
        """Returns whether there is more to show."""
        self.seek(self.share + min(seconds, 0.1) / self._seconds)
        return self.share < 1

    def end(self) -> None:
        self._table.seek(self._end)
        self._game.table = self._table

    def seek(self, share: float) -> None:
        self.share = min(1, share)
        cursor = int(self._stops[int(max(0, self.share) * (len(self._stops) - 1))])
        if cursor != self._table.history.cursor:
            self._table.seek(cursor)
