"""A half-built puzzle on the game's table."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from game.assets import ASSETS
from game.sources.lifting import lift_puzzle
from game.sources.review import piece_from
from game.storage import saves
from game.storage.jpegs import to_jpeg
from game.table.arranging import deal
from game.table.game import Game
from game.table.play import Ended
from solver.photo import assemble_pieces
from solver.photo.render import Scene, grid_cut
from solver.photo.render.half_built import photograph_half_built
from solver.work import finish

ROWS, COLUMNS, LOOSE = 5, 6, [7, 15, 16, 22]  # a hole, and a void of three


@pytest.fixture(scope="module")
def scene():
    with Image.open(ASSETS / "gallery/honey-bee.jpg") as picture:
        built = ~np.isin(np.arange(ROWS * COLUMNS), LOOSE)
        return photograph_half_built(
            picture.reduce(2), grid_cut(ROWS, COLUMNS, seed=2), built, Scene(side=70, photos=2)
        )


def saved(scene, shown, path):
    pieces = [replace(piece_from(scene.photos[1], scene.laid[n].outline), photo=1) for n in shown]
    jpegs = [to_jpeg(photo) for photo in scene.photos]
    puzzle, angles = finish(lift_puzzle(pieces, assemble_pieces(pieces, scene.built), jpegs, [1, 1]))
    path.write_bytes(finish(saves.export_game(Game(deal(puzzle, 1.5, 0, angles), "Half built"))))
    return path


def opened(start, path, **options):
    player = start(**options)
    player.drop_files(path)
    player.until(lambda: hasattr(player.screen, "table"))
    player.settle()
    return player


def centre_of(player, scene, cell):
    """Where on the screen a piece of the cut belongs, going by the tiles' places in the photo."""
    table, photos = player.table, player.table.puzzle.source.photos
    tiles = table.puzzle.parts > 0
    seen = np.column_stack([photos.outlines[tiles].mean(axis=1), np.ones(tiles.sum())])
    terms = np.linalg.lstsq(seen, table.position[tiles])[0]
    return player.screen.scene.camera.to_screen(terms @ [complex(*scene.places[cell].mean(axis=0)), 1])


def test_the_part_lies_joined_and_its_gaps_name_their_pieces(start, scene, tmp_path):
    player = opened(start, saved(scene, LOOSE, tmp_path / "half.jagsaw"))
    table = player.table
    assert sorted(table.sizes[table.is_anchor]) == [1] * len(LOOSE) + [ROWS * COLUMNS - len(LOOSE)]
    assert table.progress == 0
    for number, cell in enumerate(LOOSE):
        player.click(centre_of(player, scene, cell))
        player.settle()
        assert player.screen.hinting.pieces[1:] == [number]
        player.press("Hint")
        player.settle()
        assert table.sizes[number] > 1
    assert isinstance(player.mode, Ended)
    assert table.finished


def test_a_hole_with_no_piece_says_so_and_auto_solve_fills_the_rest(start, scene, tmp_path):
    player = opened(start, saved(scene, LOOSE[1:], tmp_path / "half.jagsaw"))
    player.click(centre_of(player, scene, LOOSE[0]))
    assert "None of the pieces" in player.notice
    player.press("Auto-solve")
    player.until(lambda: isinstance(player.mode, Ended))
    assert player.table.group_count == 1
    assert not player.table.finished
