"""The player's saved games, kept so that a crash, a full disk or a second window never harms one.

No record is ever changed. A save writes a new state, and only then removes the one that it came from.
Two windows on one game therefore each keep their own line of saves.
"""

import os
from dataclasses import dataclass
from typing import Any

from game.host.base import StorageError, Store
from game.storage import archive, saves
from game.storage.archive import DamagedError
from game.table.game import Game
from solver.work import InputError, Work, portion


@dataclass(frozen=True)
class Saved:
    """A game on the shelf."""

    record: str
    summary: dict[str, Any]  # the fields of game.json
    thumbnail: bytes


class Slot:
    """Where one open game saves itself."""

    def __init__(self, store: Store, record: str = "") -> None:
        self.record = record
        self._store = store
        self._puzzle = _puzzle_record(record or _fresh_name())

    def save(self, game: Game) -> Work[None]:
        """Raises StorageError, and then the last save stands."""
        store, replaced = self._store, self.record
        if not replaced:
            yield from self._write_puzzle(game)
        record = self._puzzle.replace("puzzle", f"{_fresh_name()}.state")
        yield from store.write(
            record, (yield from archive.pack(saves.state_members(game, replaces=replaced)))
        )
        self.record = record
        if replaced:
            yield from store.remove(replaced)
            yield from self._write_puzzle(game)  # another window may have deleted the game

    def _write_puzzle(self, game: Game) -> Work[None]:
        if self._puzzle not in (yield from self._store.names()):
            members = yield from saves.puzzle_members(game.table.puzzle)
            yield from self._store.write(self._puzzle, (yield from archive.pack(members)))


def list_games(store: Store) -> Work[tuple[list[Saved], int]]:
    """The games, newest first, and the number that cannot be read. Those are left as they are."""
    games, unreadable = [], 0
    for record in (yield from store.names()):
        if record.endswith(".state"):
            try:
                members = yield from archive.unpack((yield from store.read(record)), saves.SUMMARY)
                games.append(Saved(record, saves.read_summary(members), members.get("thumbnail.jpg", b"")))
            except (DamagedError, StorageError):
                unreadable += 1
    # A crash between a save's two steps leaves the old state behind.
    replaced = [game.summary.get("replaces") for game in games]
    for game in games:
        if game.record in replaced:
            yield from store.remove(game.record)
    current = [game for game in games if game.record not in replaced]
    return sorted(current, key=lambda game: -game.summary["saved_at"]), unreadable


def load_game(store: Store, saved: Saved) -> Work[tuple[Game, Slot]]:
    record, names = saved.record, (yield from store.names())
    if record not in names:  # another window has played on
        kin = [game.record for game in (yield from list_games(store))[0] if _same_puzzle(game.record, record)]
        record = next(iter(kin), record)
    try:
        state = yield from archive.unpack((yield from store.read(record)))
        puzzle = yield from portion(archive.unpack((yield from store.read(_puzzle_record(record)))), 0, 0.1)
        return (yield from portion(saves.read_game(state | puzzle), 0.1, 1)), Slot(store, record)
    except DamagedError as error:
        raise InputError(f"The saved game “{saved.summary['title']}” {error}.") from None


def delete_game(store: Store, record: str) -> Work[None]:
    yield from store.remove(record)
    names = yield from store.names()
    if not any(name.endswith(".state") and _same_puzzle(name, record) for name in names):
        yield from store.remove(_puzzle_record(record))


def _puzzle_record(record: str) -> str:
    return record.partition(".")[0] + ".puzzle"


def _same_puzzle(record: str, other: str) -> bool:
    return _puzzle_record(record) == _puzzle_record(other)


def _fresh_name() -> str:
    return os.urandom(8).hex()
