"""Turning a photographed picture, in mid-game and from the command line."""

import numpy as np
import pygame
import pytest

from game.host.base import UserFile
from game.storage import saves
from game.table.board import send_home
from game.view.portrait import reference_of
from game.view.texture import Texture
from solver.work import finish
from tests.game.storage.test_saves import SAMPLES
from tests.game.ui.test_never_lost import await_save, close, reopen
from tests.game.ui.test_photos import more, photos  # noqa: F401


def lid(puzzle):
    texture, part = finish(reference_of(puzzle, finish(Texture.of(puzzle.art.picture))))
    return np.asarray(texture.part(part, (40, 40)), int)


def test_the_table_the_board_undo_and_the_save_turn_with_the_picture(start, photos):  # noqa: F811
    player = start(files=[*map(UserFile.at, photos[0])], loose=True, direct=True)
    dealt = player.table.position.copy()
    player.table.use_board(True)
    fit = player.open_fits()[0]
    player.make(fit)
    send_home(player.table, player.table.puzzle.fits["piece"][fit])
    await_save(player)
    before, picture = player.table, lid(player.table.puzzle)

    more(player, "Turn the picture")
    table = player.table
    assert player.screen.reference.shown
    assert np.abs(lid(table.puzzle) - np.rot90(picture, -1)).mean() < 4
    assert table.position == pytest.approx(before.position * 1j, abs=1e-4)
    assert (table.locked.sum(), table.is_made(fit)) == (2, True)

    close(player)
    player = reopen(start)
    exported = finish(saves.import_game("a", finish(saves.export_game(player.screen.game))))
    for again in (player.table, exported.table):
        assert np.abs(lid(again.puzzle) - np.rot90(picture, -1)).mean() < 4
        assert (again.locked.sum(), again.is_made(fit)) == (2, True)
    while player.table.history.can_undo:
        player.key(pygame.K_z, pygame.KMOD_CTRL)
    assert player.table.position == pytest.approx(dealt * 1j, abs=1e-4)


def test_a_launch_can_turn_the_picture(start, photos):  # noqa: F811
    files = [*map(UserFile.at, photos[0])]
    plain, turned = (lid(start(files=files, loose=True, direct=True, turns=n).table.puzzle) for n in (0, 2))
    assert np.abs(turned - np.rot90(plain, 2)).mean() < 4


def test_a_game_of_the_first_format_turns(start):
    player = start()
    player.drop_files(min(SAMPLES.glob("*photo*.jagsaw")))
    board = player.table.puzzle.board
    more(player, "Turn the picture")
    assert player.table.puzzle.board.size == pytest.approx(1j * board.size.conjugate())
