"""A game: a table, and the little else that is saved with it."""

from dataclasses import dataclass

from game.table.table import Table


@dataclass(eq=False)
class Game:
    table: Table
    title: str = ""
    seconds: float = 0.0
    hints: int = 0
    trays: int = 0
    view: tuple[float, float, float] | None = None  # the centre's x and y, and the width shown, in units
    thumbnail: bytes = b""  # a JPEG
