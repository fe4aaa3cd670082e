"""The player's preferences, kept in the store beside their games."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass

from game.host.base import StorageError, Store
from game.view.theme import TABLES
from solver.work import Work

RECORD = "settings.json"


@dataclass
class Settings:
    sound: bool = True
    reduced_motion: bool = False
    clock: bool = True
    board: bool = False
    table: str = "Slate"
    pieces: int = 48
    cut: str = "jagged"
    tiling: str = "squares"
    turned: bool = True
    speed: float = 0.0  # of Auto-solve, in steps a second; 0 until the player sets one
    explained: bool = True
    toured: str = ""  # the kinds of puzzle whose tour of Auto-solve has been shown
    asked_to_keep: bool = False  # whether the browser has been asked never to clear the saved games

    def load(self, store: Store) -> Work[None]:
        """Whatever is missing or unreadable keeps its default."""
        with suppress(StorageError, ValueError, TypeError):
            saved = dict(json.loads((yield from store.read(RECORD))))
            for name, default in asdict(self).items():
                if type(saved.get(name)) is type(default):
                    setattr(self, name, saved[name])
        self.table = self.table if self.table in TABLES else "Slate"

    def save(self, store: Store) -> Work[None]:
        return store.write(RECORD, json.dumps(asdict(self)).encode())
