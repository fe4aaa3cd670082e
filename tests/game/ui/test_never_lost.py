"""A killed process, a full disk and a second window cost at most the last moments."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pygame
import pytest

from game.host.folder_store import FolderStore
from game.storage import library
from game.table.game import Game
from solver.work import finish
from tests.game.games import dealt, state

KILLED = """
import os, sys
from pathlib import Path
from game.host.desktop import DesktopHost
from tests.game.player import Player
player = Player(DesktopHost((640, 480), Path(sys.argv[1])), direct=True, pieces=12)
for _ in range(9):
    player.press("Hint")
player.until(lambda: not player.app.autosaves[0].unsaved and player.app.idle)
print("saved", flush=True)
while True:
    player.press("Undo"), player.press("Redo"), player.frames(1, seconds=3)
"""


def join_by_hint(player, times=1):
    for _ in range(3 * times):
        player.press("Hint")
    await_save(player)


def await_save(player):
    for _ in range(2):  # the first may have begun before the last move
        player.frames(1, seconds=2)
        player.settle()


def reopen(start, index=0):
    player = start()
    player.press(player.screen.saved[index].record)
    return player


def test_a_killed_process(start, tmp_path):
    command = [sys.executable, "-c", KILLED, tmp_path / "data"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[3]) as game:
        assert b"saved\n" in game.stdout
        with pytest.raises(subprocess.TimeoutExpired):
            game.wait(0.2)
        game.kill()
    assert reopen(start).table.group_count in (9, 10)


def test_a_save_cut_short_at_any_step_leaves_one_whole_game(tmp_path):
    class Crash(FolderStore):
        steps_left = 99

        def _run(self, action, call):
            self.steps_left -= 1
            if self.steps_left < 0:
                raise KeyboardInterrupt
            return super()._run(action, call)

    outcomes = []
    for steps in range(3):
        store, game = Crash(tmp_path / str(steps)), Game(dealt())
        slot = library.Slot(store)
        finish(slot.save(game))
        game.table.join(0)
        store.steps_left = steps
        with pytest.raises(KeyboardInterrupt):
            finish(slot.save(game))
        store = FolderStore(store.folder)
        (saved,), _ = finish(library.list_games(store))
        outcomes.append(finish(library.load_game(store, saved))[0].table.group_count)
    assert outcomes == [12, 11, 11]


def test_closing_the_window_saves_the_last_move(start):
    player = start(direct=True, pieces=12)
    join_by_hint(player)
    player.click(player.spot(0), 3)
    player.post(pygame.QUIT)
    player.until(lambda: not player.app.running, seconds=0)
    assert state(reopen(start).table) == state(player.table)


def test_closing_during_a_replay_keeps_the_game_finished(start):
    player = start(direct=True, pieces=4, watch=True)
    player.press("Replay")
    player.post(pygame.QUIT)
    player.until(lambda: not player.app.running, seconds=0)
    assert reopen(start).screen.table.finished


def test_a_full_disk_is_told_harms_nothing_and_is_caught_up_with(start, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    player = start(direct=True, pieces=12)
    join_by_hint(player)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        join_by_hint(player, 2)
        assert "No space left" in player.notice
        assert reopen(start).table.group_count == 11
        player.press("All puzzles")
        player.press("Unsaved 0")
        assert player.table.group_count == 9
    await_save(player)
    assert reopen(start).table.group_count == 9


def test_two_windows_on_one_game_each_keep_their_work(start):
    first = start(direct=True, pieces=12)
    join_by_hint(first)
    second = reopen(start)
    join_by_hint(second, 3)
    join_by_hint(first)
    assert {reopen(start, index).table.group_count for index in (0, 1)} == {8, 10}


def test_a_game_deleted_in_one_window_lives_on_in_the_other(start):
    playing = start(direct=True, pieces=12)
    join_by_hint(playing)
    other = start()
    other.press(f"Delete {other.screen.saved[0].record}")
    other.press("Delete")
    assert other.screen.saved == []
    join_by_hint(playing)
    assert reopen(start).table.group_count == 10


def test_a_damaged_save_is_reported_and_left_untouched(start, tmp_path):
    join_by_hint(start(direct=True, pieces=12))
    (record,) = (tmp_path / "data").glob("*.state")
    record.write_bytes(damaged := record.read_bytes()[:-9])
    assert "1 saved game left untouched" in start().notice
    assert record.read_bytes() == damaged
