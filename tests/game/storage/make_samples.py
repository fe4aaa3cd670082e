"""Write this version's sample saves from version 1's: python -m tests.game.storage.make_samples

Run it again whenever the format gains a field, until the version is released. Then they stay as they are.
"""

from game.storage.saves import VERSION, export_game
from game.table.game import Game
from solver.work import finish
from tests.game.games import dealt
from tests.game.storage.test_saves import SAMPLES, load

if __name__ == "__main__":
    for kind in ("teeth", "photos"):
        game = load((SAMPLES / f"version-1-{kind}.jagsaw").read_bytes())
        (SAMPLES / f"version-{VERSION}-{kind}.jagsaw").write_bytes(finish(export_game(game)))
    table = dealt(12, tiling="hexagons", outline="disc")
    table.join(0)
    (SAMPLES / f"version-{VERSION}-polygons.jagsaw").write_bytes(finish(export_game(Game(table, "Hexagons"))))
