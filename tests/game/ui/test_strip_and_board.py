"""The strip, the board, a child's puzzle, and the aids for large ones."""

import numpy as np
import pygame
import pytest
from PIL import Image

from game.host.base import UserFile
from game.table import trays
from game.table.joining import FLUSH
from game.table.play import Ended
from game.ui import opening
from solver.geometry import spin
from tests.game.games import shows_the_picture, state
from tests.game.ui.test_games import PHONE


def first_in_strip(player):
    return player.screen.strip.cells()[0][0]


def place(player, piece):
    """Turn a piece upright with taps, and drag it near its place on the board."""
    while (player.table.angle[piece] - player.table.puzzle.art.upright[piece]) % 360:
        player.tap(player.spot(piece))
    start, end = player.spot(piece), player.home(piece) + 4 - 3j
    player.finger(pygame.FINGERDOWN, start)
    for point in ((start + end) / 2, end):
        player.finger(pygame.FINGERMOTION, point)
    player.finger(pygame.FINGERUP, end)


@pytest.mark.parametrize("size", [PHONE, PHONE[::-1]])
def test_a_phone_starts_with_the_strip_and_the_board_and_is_played_to_the_end(start, size):
    player = start(size, direct=True, pieces=24, seed=1)
    table, area = player.table, player.screen.framing.area
    board = table.puzzle.board.size * player.screen.scene.camera.zoom
    assert max(board.real / area.width, board.imag / area.height) > 0.88
    assert all(min(cell.size) >= 70 for _, cell in player.screen.strip.cells())
    while not table.finished:
        place(player, piece := first_in_strip(player))
        assert table.locked[piece]
    assert shows_the_picture(table)
    assert isinstance(player.mode, Ended)


def test_a_placed_piece_stays_through_drags_taps_tidying_and_a_reopening_until_undone(start):
    player = start(PHONE, direct=True, pieces=48, seed=1)
    place(player, piece := first_in_strip(player))
    placed = state(player.table)
    player.tap(player.spot(piece))
    player.swipe(player.spot(piece), player.spot(piece) + 40)
    player.press("Turn")
    assert state(player.table) == placed
    player.key(pygame.K_t)
    player.press("All puzzles")
    player = start(PHONE)
    player.press(player.screen.saved[0].record)
    assert np.flatnonzero(player.table.locked).tolist() == [piece]
    player.press("Undo")
    player.press("Undo")
    assert player.table.tray[piece] == 1


def test_the_board_takes_no_piece_that_is_turned_and_a_wrong_neighbour_is_not_left_flush(start):
    player = start(PHONE, direct=True, pieces=48, seed=1)
    table, (own, other) = player.table, player.table.puzzle.fit_ends
    place(player, piece := first_in_strip(player))
    turned = next(each for each, _ in player.screen.strip.cells() if table.puzzle.art.upright[each])
    player.swipe(player.spot(turned), player.home(turned))
    assert (table.tray[turned], table.locked[turned]) == (0, False)
    stranger = next(each for each, _ in player.screen.strip.cells() if each not in other[own == piece])
    beside = table.position[piece] + table.puzzle.fits["offset"][own == piece][0] * spin(table.angle[piece])
    player.swipe(player.spot(stranger), player.screen.scene.camera.to_screen(beside))
    assert FLUSH < abs(table.position[stranger] - beside) < 0.5


def test_fiendish_has_no_board_to_give_it_away(start):
    player = start(PHONE, direct=True, pieces=48, fiendish=True, seed=1)
    player.press("More")
    assert player.table.tray.all()
    assert not player.table.has_board
    assert player.app.kit.named("Board") is None


def test_the_strip_scrolls_and_takes_pieces_back_where_they_are_dropped(start):
    player = start(PHONE, direct=True, pieces=100, seed=1)
    strip, piece = player.screen.strip, first_in_strip(player)
    spot = player.spot(piece) + 234
    for kind, shift in ((pygame.FINGERDOWN, 0), (pygame.FINGERMOTION, -200), (pygame.FINGERUP, -200)):
        player.finger(kind, spot + shift)
    player.settle()
    assert strip.scroller.offset >= 200
    assert not player.table.history.begun
    piece, later = strip.cells()[2][0], strip.cells()[6][0]
    player.swipe(player.spot(piece), 200 + 100j)
    player.settle()
    player.swipe(player.spot(piece), player.spot(later))
    order = strip.shown.tolist()
    assert order.index(piece) == order.index(later) - 1


@pytest.fixture
def sky_over_grass(tmp_path):
    picture = Image.new("RGB", (1000, 1000), "skyblue")
    picture.paste("darkgreen", (0, 300, 1000, 1000))
    picture.save(tmp_path / "field.png")
    return [UserFile.at(tmp_path / "field.png")]


def test_the_strip_shows_borders_or_look_alikes_of_a_piece_or_a_gap(start, sky_over_grass):
    player = start(PHONE, direct=True, files=sky_over_grass, pieces=100, seed=1)
    strip, puzzle = player.screen.strip, player.table.puzzle
    sky = puzzle.art.homes.imag < -2
    player.press("Show border pieces")
    assert sorted(strip.shown) == np.flatnonzero(puzzle.on_border).tolist()
    model = next(piece for piece, _ in strip.cells() if puzzle.art.homes[piece].imag < -4)
    place(player, model)
    player.press("Show border pieces")
    for point in (
        player.home(model),
        (2 * player.home(model) + player.screen.scene.camera.to_screen(0j)) / 3,
    ):
        gap = player.home(model) + (point - player.home(model)) / max(1, abs(point - player.home(model))) * 36
        player.press("Show look-alikes")
        player.tap(gap)
        assert len(strip.shown) > 10
        assert sky[strip.shown].all()
        player.press("Show look-alikes")
        assert len(strip.shown) == 99


def test_a_tray_is_named_and_removed_and_undo_brings_it_back(start):
    player = start(direct=True, pieces=48, seed=1)
    game = player.screen.game
    player.key(pygame.K_n)
    for item in ("Gather loose pieces here", "Rename the tray"):
        player.press("Tray")
        player.press(item)
    player.post(pygame.TEXTINPUT, text="Sky")
    player.frames()
    player.key(pygame.K_RETURN)
    assert (trays.names(game), player.table.tray.all()) == ({1: "Sky"}, True)
    player.press("Tray")
    player.press("Remove the tray")
    assert (trays.names(game), player.table.tray.any()) == ({}, False)
    player.press("Undo")
    assert (trays.names(game), len(player.screen.strip.shown)) == ({1: "Sky"}, 48)


def test_the_keyboard_takes_a_piece_from_the_strip(start):
    player = start(PHONE, direct=True, pieces=48, seed=1)
    for key in (pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_SPACE, pygame.K_SPACE):
        player.key(key)
    assert (player.table.tray == 0).sum() == 1


def test_hints_build_in_the_centre_the_right_way_up(start):
    player = start(direct=True, pieces=48, seed=1)
    for _ in range(9):
        player.press("Hint")
    assert (player.table.at_home() == (player.table.sizes == 4)).all()


@pytest.mark.parametrize(("size", "pieces"), [(PHONE, 20), (PHONE[::-1], 9), ((1024, 700), 4)])
def test_a_child_plays_one_puzzle_after_another_in_a_view_that_stays(start, size, pieces):
    player = start(size)
    player.app.wait_for(opening.play_for_child(player.app, pieces))
    player.settle()
    table, spot = player.table, player.spot(0)
    assert [control.name for control in player.app.kit.controls] == ["All puzzles"]
    player.swipe(player.home(0), player.home(0) + 150)
    player.wheel(spot, 3)
    player.key(pygame.K_a)
    player.settle()
    assert player.spot(0) == spot
    for piece in range(pieces):
        player.swipe(player.spot(piece), player.home(piece) + 0.3 * player.screen.scene.camera.zoom)
        player.settle()
    assert table.finished
    player.press("Another")
    assert (player.table.puzzle.count, player.table.group_count) == (pieces, pieces)


def test_the_map_goes_anywhere_and_the_picture_zooms_within_its_window(start):
    player = start(direct=True, gallery="fig", pieces=300, seed=1)
    kit, framing = player.app.kit, player.screen.framing
    assert kit.named("Map") is None
    player.wheel(480 + 320j, 4)
    player.settle()
    player.click(player.control("Map") + 50)
    assert framing.centre.real > player.table.puzzle.board.high.real / 2

    def seen():
        player.settle()
        return pygame.image.tobytes(
            player.host.screen.subsurface(kit.device(window).inflate(-90, -90)), "RGB"
        )

    player.press("Picture")
    window, zoom = kit.named("picture").rect, player.screen.scene.camera.zoom
    views = [seen()]
    player.wheel(player.control("picture"), 4)
    views.append(seen())
    player.drag(player.control("picture"), player.control("picture") + 40)
    views.append(seen())
    player.press("Zoom picture")
    assert len(set(views)) == 3
    assert (seen(), kit.named("picture").rect, player.screen.scene.camera.zoom) == (views[0], window, zoom)


def test_a_childs_resting_fingers_and_wild_drags_change_nothing_else(start):
    player = start(PHONE)
    player.press("For children")
    player.press("6 pieces")
    assert player.table.puzzle.code.startswith("farm")
    home = player.home(0)
    for piece, corner in enumerate((1 + 60j, 389 + 60j, 1 + 843j, 389 + 843j, 389 + 843j)):
        player.swipe(player.spot(piece), corner)
        player.settle()
    assert player.home(0) == home
    assert player.screen.framing.within(player.screen.framing.area.inflate(-60, -60)).all()
    player.finger(pygame.FINGERDOWN, home, 5)
    player.finger(pygame.FINGERDOWN, player.spot(5))
    player.finger(pygame.FINGERDOWN, player.spot(1), 6)
    player.finger(pygame.FINGERMOTION, player.home(5))
    player.finger(pygame.FINGERUP, player.home(5))
    assert player.table.locked[5]


def test_a_finger_at_the_edge_leaves_a_board_that_is_all_in_view(start):
    player = start(PHONE, direct=True, pieces=48, seed=1)
    home, spot = player.home(0), player.spot(first_in_strip(player))
    player.finger(pygame.FINGERDOWN, spot)
    for point in (spot - 40j, 5 + 300j):
        player.finger(pygame.FINGERMOTION, point)
    player.frames(60)
    assert player.screen.handling.holding
    assert player.home(0) == home
