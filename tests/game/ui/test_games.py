"""Whole games, played through real pygame events."""

import numpy as np
import pygame
import pytest
from PIL import Image

from game.table.play import Ended, Playing
from game.table.watching import Watching
from game.ui.play.keys import ARROWS, NUDGE
from game.ui.setup import SetupScreen
from solver.geometry import spin
from tests.game.games import shows_the_picture, state

PHONE = (390, 844)


def finish_by_hand(player, touch=False):
    for _ in range(60):
        if player.table.finished:
            break
        table = player.table
        own, other = table.puzzle.fit_ends
        player.make(
            max(player.open_fits(), key=lambda fit: table.sizes[own[fit]] - table.sizes[other[fit]]), touch
        )
        player.screen.scene.fit()
        player.settle()
    assert player.table.finished
    assert shows_the_picture(player.table)


def test_two_clicks_to_play_then_by_mouse_to_the_end_and_onto_the_shelf(start):
    player = start()
    player.press("harbour")
    for _ in range(2):
        player.press("Fewer")
    player.press("Play")
    assert player.table.puzzle.count == 12
    finish_by_hand(player)
    assert np.allclose(player.table.angle, player.table.puzzle.art.upright)
    player.press("New puzzle")
    (saved,) = player.screen.saved
    assert (saved.summary["finished"], saved.summary["hints"]) == (True, 0)


def test_by_touch_on_a_phone(start):
    player = start(PHONE, direct=True, pieces=6, cut="classic", seed=2)
    assert player.app.kit.named("Sort") is None
    finish_by_hand(player, touch=True)


@pytest.mark.parametrize("fiendish", [False, True])
def test_by_hints_alone(start, fiendish):
    player = start(direct=True, pieces=12, fiendish=fiendish, seed=1)
    for joined in range(11):
        for shown in (1, 2, 0):
            assert player.table.group_count == 12 - joined
            player.press("Hint")
            assert len(player.screen.hinting.pieces) == shown
    assert player.table.finished
    assert shows_the_picture(player.table)
    assert player.screen.game.hints == 11


def test_by_auto_solve_with_pause_step_take_over_undo_and_replay(start):
    player = start(direct=True, pieces=24, outline="heart", seed=1)
    table, begun = player.table, state(player.table)
    player.press("Auto-solve")
    player.until(lambda: table.group_count == 22)
    player.press("Pause")
    player.settle()
    for groups in (21, 20, 19):
        player.press("Step")
        player.settle()
        assert table.group_count == groups
    player.click(player.spot(int(table.sizes.argmax())))
    assert isinstance(player.mode, Playing)
    player.key(pygame.K_z, pygame.KMOD_CTRL)
    assert state(table) == begun

    player.press("Auto-solve")
    player.click(player.control("Speed") + 90)
    player.until(lambda: player.table.finished)
    assert shows_the_picture(table)
    solved = state(table)
    player.press("Replay")
    assert state(table) == begun
    player.until(lambda: table.group_count < 12)
    player.until(lambda: isinstance(player.mode, Ended))
    assert state(table) == solved


def test_a_join_by_keyboard_alone(start):
    player = start(direct=True, pieces=4, seed=1)
    table = player.table
    player.key(pygame.K_RIGHT)
    fit = table.puzzle.fits[table.puzzle.fits["mate"] == player.screen.handling.focus][0]
    player.key(pygame.K_SPACE)
    for _ in range(round((table.angle[fit["piece"]] + fit["turn"] - table.angle[fit["mate"]]) % 360 / 90)):
        player.key(pygame.K_r)
    way = (
        table.position[fit["piece"]]
        + fit["offset"] * spin(table.angle[fit["piece"]])
        - table.position[fit["mate"]]
    )
    for key, direction in ARROWS.items():
        for _ in range(round((way / direction).real / NUDGE)):
            player.key(key)
    player.key(pygame.K_SPACE)
    assert table.group_count == 3


def test_turning_while_holding_and_pulling_off(start):
    player = start(direct=True, pieces=12, fiendish=True, seed=1)
    table, middle = player.table, player.screen.scene.camera.to_screen(0j)
    player.drag(player.spot(0), middle, release=False)
    player.click(middle, 3)
    player.mouse(pygame.MOUSEBUTTONUP, middle)
    assert table.angle[0] == 90
    assert abs(table.position[0]) < 0.05
    fit = next(fit for fit in player.open_fits() if table.puzzle.fit_ends[0][fit] == 0)
    player.make(fit)
    assert table.sizes[0] == 2
    pygame.key.set_mods(pygame.KMOD_LCTRL)
    player.drag(player.spot(0), middle + 90 + 90j)
    assert table.group_count == 12


def test_zoom_keeps_the_point_under_the_pointer_and_fingers_pinch(start):
    player = start(direct=True, pieces=100, seed=1)
    camera, spot = player.screen.scene.camera, player.spot(7)
    zoom = camera.zoom
    player.wheel(spot, 3)
    player.settle()
    assert camera.zoom > 1.7 * zoom
    assert abs(player.spot(7) - spot) < 2
    zoom = camera.zoom
    for kind, reach in ((pygame.FINGERDOWN, 100), (pygame.FINGERMOTION, 50), (pygame.FINGERUP, 50)):
        player.finger(kind, 480 + 300j - reach, 1) if kind == pygame.FINGERDOWN else None
        player.finger(kind, 480 + 300j + reach, 2)
        player.finger(kind, 480 + 300j - reach, 1) if kind != pygame.FINGERDOWN else None
    player.settle()
    assert camera.zoom == pytest.approx(zoom / 2, abs=1)
    assert not player.table.history.can_undo


def test_a_piece_held_at_the_edge_pans_the_table(start):
    player = start(direct=True, pieces=100, seed=1)
    reach = player.table.position.real.max()
    player.drag(player.spot(0), 955 + 300j, release=False)
    player.frames(60)
    player.mouse(pygame.MOUSEBUTTONUP, 955 + 300j)
    assert player.table.position[0].real > reach + 5


def test_box_select_turn_tray_and_border_filter(start):
    player = start(direct=True, pieces=48, seed=1)
    table, scene = player.table, player.screen.scene
    player.press("Sort")
    player.press("Select many")
    player.drag(scene.camera.to_screen(0j), 1 + 57j)
    chosen, places = scene.selected.copy(), table.position.copy()
    assert 5 < chosen.sum() < 24
    player.press("Turn")
    assert (table.angle == 90 * chosen).all()
    assert np.allclose(table.position, places, atol=1e-4)
    player.key(pygame.K_n)
    assert (table.tray == chosen).all()
    assert set(player.screen.strip.shown) == set(np.flatnonzero(chosen))
    player.settle()
    player.drag(player.spot(player.screen.strip.shown[0]), scene.camera.to_screen(0j))
    assert table.tray.sum() == chosen.sum() - 1
    player.key(pygame.K_b)
    assert (scene.visible == (table.puzzle.on_border & (table.tray == 0))).all()


def test_an_unreadable_picture_leaves_the_game_as_it_is(start, tmp_path):
    player = start(direct=True, pieces=6)
    playing = player.screen
    (tmp_path / "notes.jpg").write_text("no picture")
    player.drop_files(tmp_path / "notes.jpg")
    assert player.screen is playing
    assert "notes.jpg is not a" in player.notice


@pytest.mark.parametrize("size", [(800, 600), (1, 1), (3000, 9)])
def test_an_own_picture_is_cropped_played_and_exported_without_its_metadata(start, tmp_path, size):
    exif = Image.Exif()
    exif[0x010E] = "our secret place"
    Image.linear_gradient("L").resize(size).save(tmp_path / "Été.JPG", exif=exif, comment="our secret place")
    player = start()
    player.drop_files(tmp_path / "Été.JPG")
    assert isinstance(player.screen, SetupScreen)
    if size == (800, 600):
        player.press("Crop")
        player.drag(player.control("Crop bottomright"), player.control("Crop frame"))
        player.press("Done")
    player.press("Play")
    if size == (800, 600):
        assert player.table.puzzle.art.picture.size == pytest.approx((400, 300), abs=3)
    player.press("Auto-solve")
    player.until(lambda: isinstance(player.mode, Watching))
    player.mode.set_speed(600)
    player.until(lambda: player.table.finished)
    player.press("Save the picture")
    player.key(pygame.K_s, pygame.KMOD_CTRL)
    player.settle()
    written = [*(tmp_path / "downloads").iterdir(), *(tmp_path / "data").iterdir()]
    assert {"Été.jpg", "Été.jagsaw"} < {path.name for path in written}
    assert not any(b"secret" in path.read_bytes() for path in written)


def test_a_typed_code_gives_the_same_puzzle(start):
    first = start(direct=True, gallery="drum", pieces=20, outline="disc", seed=9).table.puzzle
    player = start()
    player.press("Code")
    player.type(first.code)
    player.press("Play")
    assert (player.table.puzzle.outlines == first.outlines).all()


def test_the_clock_stops_while_the_player_is_away(start):
    player = start(direct=True, pieces=4)
    game = player.screen.game
    player.frames(10, seconds=1)
    assert game.seconds == pytest.approx(10, abs=1)
    player.post(pygame.WINDOWFOCUSLOST)
    player.frames(10, seconds=1)
    assert game.seconds == pytest.approx(10, abs=1)
    player.post(pygame.WINDOWFOCUSGAINED)
    player.frames(600, seconds=1)
    assert game.seconds == pytest.approx(100, abs=2)
