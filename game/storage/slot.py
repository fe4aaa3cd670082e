"""Where an open game saves itself, so that a crash, a full disk or a second window never harms it.

A state is never changed. A save writes a new one, and only then removes the one that it came from, so two
windows that both move keep a line of saves each. A closing tab gets just one write out: that comes first.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from game.host.base import StorageError, Store
from game.storage import archive, saves
from game.storage.records import CLOCK, MOVES, NOTES, PUZZLE, STATE, fresh_id, fresh_record, id_of, owned
from game.table.game import Game
from solver.work import Work

BLOCK_BYTES = 1 << 16  # of older moves, which are written once
# What can change with no move made. It goes in a small note beside the state, and never starts a new line.
NOTED = ("seconds", "hints", "timed", "view", "saved_at", "code", "finished", "progress")


class Slot:
    def __init__(self, store: Store, keep: bool = False) -> None:
        """`keep` asks for a place on the shelf even if no piece is ever moved."""
        self.record, self.keep = "", keep
        self._store, self._id = store, fresh_id()
        self._fields: dict[str, Any] = {}  # as stored, but for the noted ones
        self._moves = b""  # as stored
        self._blocks: list[str] = []  # the records that hold the start of those moves

    @classmethod
    def holding(cls, store: Store, record: str, game: Game, blocks: Sequence[str]) -> "Slot":
        slot = cls(store, keep=True)
        slot.record, slot._id, slot._blocks = record, id_of(record), list(blocks)
        slot._fields, slot._moves = _unnoted(saves.state_fields(game)), bytes(saves.moves_of(game))
        return slot

    def save(self, game: Game) -> Work[None]:
        """Raises StorageError, and then the last save stands."""
        fields, moves = saves.state_fields(game), saves.moves_of(game)
        # An untouched table is dealt again to suit its window, and that is no move.
        unmoved = len(moves) == len(self._moves) and (
            self._moves.startswith(moves) or not game.table.history.begun
        )
        if unmoved and _unnoted(fields) == self._fields:
            yield from write_note(self._store, self.record, fields)
        else:
            yield from self._save_state(game, fields, bytes(moves))

    def stands(self) -> Work[bool]:
        """Whether the store is known to hold a whole save."""
        with suppress(StorageError):
            return {self.record, self._id + PUZZLE} <= set((yield from self._store.names()))
        return False

    def _save_state(self, game: Game, fields: dict[str, Any], moves: bytes) -> Work[None]:
        store, replaced, record = self._store, self.record, fresh_record(self._id, STATE)
        same = (
            moves.startswith(self._block(index), index * BLOCK_BYTES) for index in range(len(self._blocks))
        )
        del self._blocks[[*same, False].index(False) :]
        self._fields, self._moves = {}, moves
        if not replaced:
            yield from self._write_parts(game)
        links = {"replaces": replaced, "blocks": self._blocks}
        state = saves.state_members(fields | links, game.thumbnail, moves[len(self._blocks) * BLOCK_BYTES :])
        yield from store.write(record, (yield from archive.pack(state)))
        self.record = record
        names = yield from self._write_parts(game)
        spent = [replaced, *(replaced + note for note in NOTES)]
        if set(owned(names, self._id, STATE)) <= {record, replaced}:  # no other line can need a block
            spent += [name for name in owned(names, self._id, MOVES) if name not in self._blocks]
        for name in spent:
            if name in names:
                yield from store.remove(name)
        self._fields = _unnoted(fields)

    def _write_parts(self, game: Game) -> Work[list[str]]:
        """Write what is new, or what another window has erased. Returns the names that were there."""
        store, names = self._store, (yield from self._store.names())
        if self._id + PUZZLE not in names:
            members = yield from saves.puzzle_members(game.table.puzzle)
            yield from store.write(self._id + PUZZLE, (yield from archive.pack(members)))
        for index in range(len(self._moves) // BLOCK_BYTES):
            name = self._blocks[index] if index < len(self._blocks) else fresh_record(self._id, MOVES)
            if name not in names:
                yield from store.write(name, self._block(index))
            self._blocks[index : index + 1] = [name]
        return names

    def _block(self, index: int) -> bytes:
        return self._moves[index * BLOCK_BYTES : (index + 1) * BLOCK_BYTES]


def write_note(store: Store, record: str, fields: dict[str, Any]) -> Work[None]:
    return store.write(record + CLOCK, json.dumps({key: fields.get(key) for key in NOTED}).encode())


def _unnoted(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if key not in NOTED}
