"""Every move of a game, as one growing log. The table's state is just the latest entry of each piece.

A move is a run of entries, each giving one piece a new place. An action, which undo takes back, is a
run of moves. The first action is the deal.
"""

import numpy as np

from game.table.puzzle import Records
from solver.arrays import Ints

# A group goes by the number of one of its pieces, the anchor. The anchor's pose is on the table and the
# others' poses are in the anchor's frame, so moving a group of any size is one entry.
ENTRY = np.dtype(
    [
        ("piece", "<i4"),
        ("group", "<i4"),
        ("position", "<c8"),
        ("angle", "<f4"),
        ("depth", "<i4"),  # of an anchor: a greater one lies on top
        ("tray", "u1"),  # of an anchor: 0 is the table
        ("starts", "u1"),
    ]
)
STARTS_MOVE, STARTS_ACTION = 1, 2
BY_SOLVER = 4  # added to `starts` in the last entry of a join that Auto-solve made
MOST_ENTRIES = 1_000_000


class History:
    cursor: int
    _length: int
    _log: Records
    _previous: Ints  # for each entry, the one before it for the same piece
    _latest: Ints

    def __init__(self, entries: Records, count: int, cursor: int | None = None) -> None:
        """`entries` begins with the deal of `count` pieces, in order; those past `cursor` are undone."""
        self._count = count
        self.earlier_auto_joins = 0  # those that no entry marks, and so no undo takes back
        self._new_action = True
        self._load(entries, len(entries) if cursor is None else cursor)

    @property
    def entries(self) -> Records:
        return self._log[: self._length]

    @property
    def can_undo(self) -> bool:
        return self.cursor > self._count

    @property
    def can_redo(self) -> bool:
        return self.cursor < self._length

    @property
    def begun(self) -> bool:
        """Whether any move was ever made."""
        return self._length > self._count

    @property
    def auto_joins(self) -> int:
        """The joins that Auto-solve made and that have not been undone."""
        marked = np.count_nonzero(self._log["starts"][self._count : self.cursor] & BY_SOLVER)
        return self.earlier_auto_joins + int(marked)

    def copy(self) -> "History":
        twin = History(self.entries, self._count, self.cursor)
        twin.earlier_auto_joins = self.earlier_auto_joins
        return twin

    def latest(self, pieces: Ints) -> Records:
        """A copy of these pieces' current entries."""
        return self._log.take(self._latest[pieces])

    def begin_action(self) -> None:
        self._new_action = True

    def continue_action(self) -> None:
        """After a `seek`, let the next move belong to the action before it."""
        self._new_action = False

    def append(self, move: Records) -> None:
        if self.cursor + len(move) > MOST_ENTRIES:
            self._forget_older_half()
        start, end = self.cursor, self.cursor + len(move)
        if end > len(self._log):
            self._log = np.concatenate([self._log, np.zeros(end, ENTRY)])
            self._previous = np.concatenate([self._previous, np.zeros(end, np.intp)])
        move["starts"] = 0
        move["starts"][0] = STARTS_ACTION if self._new_action else STARTS_MOVE
        self._log[start:end] = move
        self._previous[start:end] = self._latest[move["piece"]]
        self._latest[move["piece"]] = np.arange(start, end)
        self.cursor = self._length = end
        self._new_action = False

    def credit_solver(self) -> None:
        self._log["starts"][self.cursor - 1] |= BY_SOLVER

    def stops(self, level: int) -> Ints:
        """Every cursor position between moves (STARTS_MOVE), or between actions (STARTS_ACTION)."""
        levels = self.entries["starts"][self._count + 1 :] % BY_SOLVER
        later = np.flatnonzero(levels >= level) + self._count + 1
        return np.concatenate([[self._count], later, [self._length]]).astype(np.intp)

    def seek(self, cursor: int) -> Ints:
        """Go back or forward to a stop, and return the pieces whose entries changed."""
        low, high = sorted((cursor, self.cursor))
        pieces = self._log["piece"][low:high].astype(np.intp)
        if cursor < self.cursor:
            np.minimum.at(self._latest, pieces, self._previous[low:high])
        else:
            np.maximum.at(self._latest, pieces, np.arange(low, high))
        self.cursor = cursor
        self._new_action = True
        return np.flatnonzero(np.bincount(pieces))

    def _load(self, entries: Records, cursor: int) -> None:
        self._log = entries.copy()
        self._length = len(entries)
        by_piece = np.argsort(entries["piece"], kind="stable")
        self._previous = np.zeros(len(entries), np.intp)
        self._previous[by_piece[1:]] = by_piece[:-1]
        self._latest = np.arange(self._count)
        self.cursor = self._count
        self.seek(cursor)

    def _forget_older_half(self) -> None:
        """Make a later state the deal, so that a game of any length stays small enough to save."""
        stops, end, new_action = self.stops(STARTS_MOVE), self.cursor, self._new_action
        middle = int(stops[np.searchsorted(stops, end // 2)])
        self.seek(middle)
        self.earlier_auto_joins = self.auto_joins
        entries = np.concatenate([self.latest(np.arange(self._count)), self._log[middle:end]])
        self._load(entries, len(entries))
        self._new_action = new_action
