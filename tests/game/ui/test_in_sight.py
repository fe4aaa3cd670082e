"""No piece is lost to sight without a cue, and nothing covers what a hint points at."""

import numpy as np
import pygame
import pytest

from game.assets import ASSETS
from game.host.base import UserFile
from game.table.autosolve import AutoSolve
from game.table.looks import shape_keys
from tests.game.ui.test_games import PHONE

OUT_OF_SIGHT = "Show the pieces out of sight"


def build(table, size):
    solver = AutoSolve(table, table.puzzle.certain)
    while table.sizes.max() < size:
        solver.act(solver.look())
    return int(table.sizes.argmax())


def in_view(player):
    return player.screen.framing.within(player.screen.framing.area)


def test_loose_pieces_stay_on_top_of_a_group_that_is_dropped_on_them(start):
    player = start(direct=True, pieces=48, seed=1)
    table = player.table
    built = build(table, 20)
    player.settle()
    loose = np.flatnonzero(table.sizes == 1)
    player.drag(player.spot(built), player.spot(loose[0]))
    assert abs(table.position[built] - table.position[loose[0]]) < 0.3
    assert all(player.is_on_top(piece) for piece in np.flatnonzero(table.sizes == 1))


def test_a_piece_makes_way_for_one_dropped_right_on_it(start):
    player = start(direct=True, pieces=48, seed=1)
    before = player.table.position.copy()
    player.drag(player.spot(0), player.spot(1))
    assert player.is_on_top(0)
    assert player.is_on_top(1)
    player.key(pygame.K_z, pygame.KMOD_CTRL)
    assert (player.table.position == before).all()


@pytest.mark.parametrize("bar", [200 + 25j, 200 + 815j])
def test_a_piece_let_go_over_a_bar_stays_in_view(start, bar):
    player = start(PHONE, direct=True, pieces=6, seed=1)
    player.swipe(player.spot(0), bar)
    assert in_view(player).all()


def test_panning_stops_and_a_cue_brings_back_what_is_out_of_sight(start):
    player = start(direct=True, pieces=48, seed=1)
    assert player.app.kit.named(OUT_OF_SIGHT) is None
    for _ in range(60):
        player.key(pygame.K_LEFT, pygame.KMOD_CTRL)
    assert 0 < in_view(player).sum() < 48
    player.press(OUT_OF_SIGHT)
    player.settle()
    assert in_view(player).all()


def test_a_game_reopened_on_another_screen_shows_loose_pieces(start):
    player = start((1900, 520), direct=True, pieces=100, seed=1)
    player.click(player.spot(0), 3)
    player.wheel(player.screen.scene.camera.to_screen(0j), 4)
    player.settle()
    player.wheel(player.screen.scene.camera.to_screen(0j), 4)
    player.settle()
    assert not in_view(player).any()
    player.press("All puzzles")
    player = start(PHONE)
    player.press(player.screen.saved[0].record)
    assert in_view(player).all()


def test_a_filter_always_shows_the_way_back(start):
    player = start(direct=True, pieces=48, seed=1)
    scene = player.screen.scene
    player.key(pygame.K_n)
    player.key(pygame.K_b)
    player.key(pygame.K_a, pygame.KMOD_CTRL)
    player.key(pygame.K_1)
    assert not scene.visible.any()
    player.press("Show all pieces")
    assert (scene.visible == ~player.table.puzzle.on_border).all()


def test_tidying_keeps_like_with_like_and_leaves_hidden_pieces_alone(start):
    player = start(direct=True, gallery="fig", pieces=300, seed=1)
    table = player.table
    player.key(pygame.K_t, pygame.KMOD_SHIFT)
    order = np.argsort(shape_keys(table.puzzle), kind="stable")
    assert np.abs(np.diff(table.position[order])).max() < 0.7 * table.puzzle.board.size.real
    before, hidden = table.position.copy(), ~table.puzzle.on_border
    player.key(pygame.K_b)
    player.key(pygame.K_t)
    assert (table.position[hidden] == before[hidden]).all()
    assert (table.position[~hidden] != before[~hidden]).any()


@pytest.mark.parametrize("size", [PHONE, PHONE[::-1], (1280, 720)])
@pytest.mark.parametrize("photographed", [False, True])
def test_nothing_covers_what_a_hint_points_at(start, size, photographed):
    sample = [UserFile.at(ASSETS / "samples" / "loose-pieces.jpg")]
    player = start(
        size, direct=True, **({"loose": True, "files": sample} if photographed else {"pieces": 200})
    )
    player.press("Picture")
    kit, screen = player.app.kit, player.screen
    for press in range(9):
        player.press("Hint")
        player.app.warn("Something has gone wrong, and this notice takes a good many words to say so.")
        player.settle()
        assert len(screen.hinting.pieces) == (press + 1) % 3
        for piece in screen.hinting.pieces:
            rect = kit.rect_around(screen.scene.on_screen(piece, player.table.puzzle.outlines[piece]))
            assert screen.framing.area.contains(rect)
            assert [control.name for control in kit.controls if control.rect.colliderect(rect)] == []


def test_the_ghost_goes_at_the_finish(start):
    player = start(direct=True, gallery="fig", pieces=40, outline="heart", seed=1)
    player.key(pygame.K_g)
    player.key(pygame.K_a)
    player.until(lambda: player.table.finished)
    player.settle()
    board, camera = player.table.puzzle.board, player.screen.scene.camera
    corner = camera.to_screen(complex(board.low.real + 0.1, board.high.imag - 0.1))
    assert (
        player.host.screen.get_at((int(corner.real), int(corner.imag)))[:3]
        == player.screen.scene.resting.backdrop.colour
    )
