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
from game.storage.slot import Slot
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


def full(_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def close(player):
    player.post(pygame.QUIT)
    player.until(lambda: not player.app.running, seconds=0)


def reopen(start, index=0):
    player = start()
    shelf = player.screen.shelf
    player.press((shelf.cards(finished=False) + shelf.cards(finished=True))[index].name)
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
        slot = Slot(store)
        finish(slot.save(game))
        game.table.join(0)
        store.steps_left = steps
        with pytest.raises(KeyboardInterrupt):
            finish(slot.save(game))
        store = FolderStore(store.folder)
        (saved,) = finish(library.list_shelf(store))
        outcomes.append(finish(library.load_game(store, saved))[0].table.group_count)
    assert outcomes == [12, 11, 11]


def test_closing_the_window_saves_the_last_move(start):
    player = start(direct=True, pieces=12)
    join_by_hint(player)
    player.click(player.spot(0), 3)
    close(player)
    assert state(reopen(start).table) == state(player.table)


def test_closing_during_a_replay_keeps_the_game_finished(start):
    player = start(direct=True, pieces=4, watch=True)
    player.press("Replay")
    close(player)
    assert reopen(start).screen.table.finished


def test_a_full_disk_is_told_harms_nothing_and_is_caught_up_with(start, monkeypatch):
    player = start(direct=True, pieces=12)
    join_by_hint(player)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        join_by_hint(player, 2)
        assert "No space left on device. Your last save is safe" in player.notice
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


def test_a_window_that_made_no_move_leaves_no_copy(start):
    first = start(direct=True, pieces=12)
    join_by_hint(first)
    idle = reopen(start)
    join_by_hint(first)
    idle.press("Hint")
    idle.frames(12, seconds=1)
    close(idle)
    assert len(start().screen.saved) == 1
    assert reopen(start).table.group_count == 10


def test_a_save_costs_what_changed_however_long_the_history(start, monkeypatch):
    player, written = start(direct=True, pieces=100), []
    for _ in range(400):
        player.table.carry(player.table.everything, 0.001)
    await_save(player)
    assert player.table.history.entries.nbytes > 1e6
    write = player.host.store.write
    monkeypatch.setattr(player.host.store, "write", lambda *a: written.append(len(a[1])) or write(*a))
    for _ in range(30):
        player.frames(1, seconds=1)
        player.settle()
    assert 0 < sum(written) < 3000
    assert reopen(start).screen.game.seconds > 25
    player.click(player.spot(0), 3)
    await_save(player)
    assert sum(written) < 150_000
    again = reopen(start)
    assert again.table.history.entries.tobytes() == player.table.history.entries.tobytes()


def test_two_lines_that_part_deep_in_a_long_history_both_stay_whole(tmp_path):
    store, game = FolderStore(tmp_path), Game(dealt(100))
    for _ in range(100):
        game.table.history.begin_action()
        game.table.carry(game.table.everything, 0.01)
    slot = Slot(store)
    finish(slot.save(game))
    other, other_slot = finish(library.load_game(store, *finish(library.list_shelf(store))))
    for _ in range(60):
        game.table.undo()
    for _ in range(2):
        for each, its_slot, shift in ((game, slot, 1), (other, other_slot, 1j)):
            each.table.carry([0], shift)
            finish(its_slot.save(each))
    loaded = [finish(library.load_game(store, saved))[0] for saved in finish(library.list_shelf(store))]
    assert sorted(state(each.table)[3] for each in loaded) == sorted(
        state(each.table)[3] for each in (game, other)
    )


def test_with_no_save_none_is_called_safe_and_the_start_screen_offers_a_file(start, monkeypatch, tmp_path):
    player, guards = start(direct=True, pieces=12), []
    monkeypatch.setattr(player.host, "guard_leaving", guards.append)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        join_by_hint(player)
        assert "not saved" in player.notice
        assert "safe" not in player.notice
        player.press("All puzzles")
        player.frames(60, seconds=1)
        player.press("Save as a file")
        assert guards == [True]
    await_save(player)
    assert guards == [True, False]
    assert not player.app.kit.named("Save as a file")
    assert player.app.kit.named(player.screen.saved[0].record)
    player.drop_files(*(tmp_path / "downloads").iterdir())
    assert player.table.group_count == 11


def test_a_fault_in_a_frame_still_saves_the_last_move(start, monkeypatch):
    player = start(direct=True, pieces=12)
    join_by_hint(player)
    for _ in range(2):
        player.click(player.spot(0), 3)
    assert player.app.autosaves[0].unsaved
    monkeypatch.setattr(player.screen, "advance", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        finish(player.app.run().__await__())
    assert state(reopen(start).table) == state(player.table)
