"""The start screen's saved games: what is kept, what resumes, and what deleting does."""

import datetime
import json
import os
import shutil
import time

import pygame
import pytest
from PIL import Image

from game.host.base import UserFile
from game.storage import library
from game.ui.start import StartScreen
from tests.game.games import state
from tests.game.storage.test_saves import SAMPLES, repacked
from tests.game.ui.test_never_lost import await_save, close, full, join_by_hint, reopen

CODE = "fig-12-jrt-5"


def cards(player, finished=False):
    return player.screen.shelf.cards(finished)


def delete(player):
    player.press(f"Delete {cards(player)[0].name}")


def press_at_the_foot(player, name):
    player.wheel(400 + 400j, -99)
    player.press(name)


def erase(player):
    delete(player)
    press_at_the_foot(player, "Erase for good")


@pytest.fixture
def playing(start):
    player = start(direct=True, code=CODE)
    join_by_hint(player)
    return player


@pytest.mark.parametrize("size", [(960, 640), (390, 844)])
def test_tapping_a_bin_again_and_again_deletes_one_game_and_undo_brings_it_back(start, playing, size):
    join_by_hint(start(direct=True, pieces=6))
    player = start(size)
    name = cards(player)[0].name
    spot = player.control(f"Delete {name}")
    for pause in (0.05, 0.5, 0.05):
        player.tap(spot)
        player.settle()
        player.frames(1, pause)
    assert [saved.deleted for saved in player.screen.saved] == [True, False]
    player.frames(1, 1)
    player.press(f"Undo {name}")
    assert len(cards(start())) == 2


def test_a_deleted_game_can_be_restored_after_a_restart_until_its_time_is_up(
    start, playing, monkeypatch, tmp_path
):
    delete(start())
    player = start()
    assert cards(player) == []
    press_at_the_foot(player, f"Restore {player.screen.saved[0].record}")
    assert state(reopen(start).table) == state(playing.table)
    delete(start())
    later = time.time() + (library.DELETED_DAYS + 1) * library.DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert start().screen.saved == []
    assert list((tmp_path / "data").iterdir()) == []


def test_a_full_disk_can_be_emptied(start, playing, monkeypatch, tmp_path):
    player = start()
    monkeypatch.setattr(os, "fsync", full)
    delete(player)
    assert "no Undo" in player.notice
    player.press(f"Erase {cards(player)[0].name}")
    assert list((tmp_path / "data").iterdir()) == []


@pytest.mark.parametrize("remove", [delete, erase])
def test_only_a_move_in_another_window_brings_a_deleted_game_back_and_then_whole(start, playing, remove):
    remove(start())
    playing.frames(12, seconds=1)
    playing.post(pygame.WINDOWFOCUSLOST)
    playing.settle()
    assert cards(start()) == []
    join_by_hint(playing)
    assert len(cards(start())) == 1
    assert reopen(start).table.group_count == 10


def test_delete_works_after_the_other_window_has_moved_on(start, playing):
    other = start()
    join_by_hint(playing)
    delete(other)
    close(playing)
    assert cards(start()) == []


def test_the_card_of_an_erased_game_says_so_and_goes(start, playing):
    stale = start()
    erase(start())
    stale.press(cards(stale)[0].name)
    assert "deleted in another window" in stale.notice
    assert cards(stale) == []


def from_the_future(path):
    path.write_bytes(repacked(path.read_bytes(), {"game.json": json.dumps({"version": 99})}))


@pytest.mark.parametrize(
    ("kind", "spoil", "fault"),
    [
        ("state", lambda path: path.write_bytes(path.read_bytes()[:-9]), library.DAMAGED),
        ("state", os.remove, library.HALF),
        ("puzzle", os.remove, library.HALF),
        ("state", from_the_future, library.NEWER),
    ],
)
def test_a_save_that_cannot_open_gets_a_card_that_says_why_and_removes_it(
    start, playing, tmp_path, kind, spoil, fault
):
    spoil(*(tmp_path / "data").glob(f"*.{kind}"))
    player = start()
    (card,) = cards(player)
    assert card.detail == fault
    player.press(card.name)
    assert isinstance(player.screen, StartScreen)
    assert player.notice
    erase(player)
    assert start().screen.saved == []
    assert list((tmp_path / "data").iterdir()) == []


def test_imports_are_kept_with_no_move_made_and_a_gallery_puzzle_is_not(start, tmp_path):
    close(start(direct=True, pieces=6))
    close(start(files=[UserFile.at(SAMPLES / "version-1-teeth.jagsaw")]))
    Image.linear_gradient("L").save(tmp_path / "Ramp.png")
    player = start()
    player.drop_files(tmp_path / "Ramp.png")
    player.press("Play")
    await_save(player)
    assert len(cards(start())) == 2
    assert reopen(start).screen.game.title == "Ramp"


def test_a_link_resumes_its_game_and_is_forgotten_on_leaving_it(start, playing, monkeypatch):
    forgotten = []
    monkeypatch.setattr(type(playing.host), "forget_link", lambda _: forgotten.append(True))
    player = start(code=CODE)
    assert (state(player.table), forgotten) == (state(playing.table), [])
    player.press("All puzzles")
    assert (len(cards(player)), forgotten) == (1, [True])


def test_daily_resumes(start):
    today = datetime.datetime.now(datetime.UTC).date()
    first, second = start(), start()
    first.press("Daily")
    join_by_hint(first)
    second.press("Daily")
    assert state(second.table) == state(first.table) or today != datetime.datetime.now(datetime.UTC).date()


def test_a_store_of_version_1_opens_whole_and_part_of_a_puzzle_is_not_finished(start, tmp_path):
    shutil.copytree(SAMPLES / "version-1-store", tmp_path / "data")
    for _ in range(2):  # the second listing reads the notes that the first one left
        player = start()
        assert [card.title for card in cards(player, finished=True)] == ["Shapes only · 4"]
        assert [card.progress < 1 for card in cards(player)] == [True, True]
    player = start(code="plain-12-jrt-5")
    assert (player.table.group_count, player.screen.game.hints) == (10, 2)
    player.press("Undo")
    player.press("All puzzles")
    assert len(player.screen.saved) == 3
    assert start(code="plain-12-jrt-5").table.history.can_redo
    player.press(next(card.name for card in cards(player) if card.title == "part"))
    assert player.table.certain_joined
