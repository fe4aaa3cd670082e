"""Presses do what was meant, also when they come late, twice, or are called off."""

import pygame
import pytest

from game.host.base import FINGERCANCEL
from tests.game.games import state
from tests.game.ui.test_games import PHONE


@pytest.mark.parametrize("by_menu", [False, True])
def test_a_box_may_start_on_a_piece(start, by_menu):
    player = start(direct=True, pieces=48, seed=1)
    before = state(player.table)
    if by_menu:
        player.press("Sort")
        player.press("Select many")
    pygame.key.set_mods(0 if by_menu else pygame.KMOD_LSHIFT)
    corner = int((player.table.position.real + player.table.position.imag).argmin())
    player.drag(player.spot(corner), player.screen.scene.camera.to_screen(0j))
    assert state(player.table) == before
    assert player.screen.scene.selected.sum() > 3


def test_a_number_key_puts_the_selection_away_and_otherwise_opens_the_tray(start):
    player = start(direct=True, pieces=48, seed=1)
    player.key(pygame.K_n)
    player.key(pygame.K_n)
    player.settle()
    player.click(player.spot(3))
    player.key(pygame.K_2)
    assert (player.table.tray[3], player.screen.strip.tray) == (2, 1)
    player.key(pygame.K_2)
    assert player.screen.strip.tray == 2


def test_a_piece_lifted_by_keyboard_keeps_its_halo(start):
    player = start(direct=True, pieces=12, seed=1)
    player.key(pygame.K_RIGHT)
    player.key(pygame.K_SPACE)
    assert player.screen.scene.hand.arrangement.selected.all()


def test_a_late_second_finger_pinches_and_a_quick_one_turns(start):
    player = start((600, 900), direct=True, pieces=24, seed=1)
    before, zoom, spot = state(player.table), player.screen.scene.camera.zoom, player.spot(0)

    def two_fingers(spread):
        player.finger(pygame.FINGERDOWN, spot)
        player.finger(pygame.FINGERMOTION, spot + 20)
        player.finger(pygame.FINGERDOWN, spot + 60j, 1)
        player.finger(pygame.FINGERMOTION, spot + 60j * spread, 1)
        player.finger(pygame.FINGERUP, spot + 60j * spread, 1)
        player.finger(pygame.FINGERUP, spot + 20)
        player.settle()

    two_fingers(spread=1.8)
    assert state(player.table) == before
    assert player.screen.scene.camera.zoom > 1.5 * zoom
    spot = player.spot(0)
    two_fingers(spread=1.02)
    assert player.table.angle[0] == 90


def test_a_cancelled_touch_does_nothing(start):
    player = start(PHONE, direct=True, pieces=12, seed=1)
    for point in (player.spot(0), player.control("Hint")):
        player.finger(pygame.FINGERDOWN, point)
        player.post(FINGERCANCEL, finger_id=0)
        player.finger(pygame.FINGERUP, point)
    assert not player.table.history.begun
    assert player.screen.game.hints == 0


def test_a_trackpad_swipe_pans(start):
    player = start(direct=True, pieces=48, seed=1)
    spot, zoom = player.spot(0), player.screen.scene.camera.zoom
    player.trackpad_swipe(10 + 30j)
    assert (player.spot(0), player.screen.scene.camera.zoom) == (pytest.approx(spot + 10 + 30j), zoom)


def test_the_second_half_of_a_double_click_does_not_act_on_what_the_first_brought_up(start):
    player = start(PHONE)
    player.press("plain")
    spot = player.control("Play")
    player.tap(spot)
    player.until(lambda: not player.app.waiting, seconds=0)
    player.frames()
    assert player.app.kit.control_at(player.app.kit.layout(spot)).name == "Sort"
    player.tap(spot)
    assert player.screen.commands.dialog is None
    player.frames(30)
    player.tap(spot)
    assert player.screen.commands.dialog


def test_a_notice_goes_when_pressed_and_with_its_screen(start):
    player = start(direct=True, pieces=48, seed=1)
    for leave in ("Dismiss", "All puzzles"):
        player.press("Turn")
        assert "Choose a piece" in player.notice
        player.press(leave)
        assert player.notice == ""
