"""The desktop's store under a killed process, a full disk and two windows."""

import errno
import os
import subprocess
import sys
import threading
import time

import pytest

from game.host.base import StorageError
from game.host.folder_store import FolderStore
from solver.work import finish

DIES_WHILE_SAVING = """
import os, pathlib, sys
from game.host.folder_store import FolderStore
from solver.work import finish
os.fsync = lambda handle: os._exit(9)
finish(FolderStore(pathlib.Path(sys.argv[1])).write("game", b"new"))
"""


@pytest.fixture
def store(tmp_path):
    return FolderStore(tmp_path / "saves")


@pytest.mark.parametrize("name", ["game.jagsaw", "../outside", "é: a/b+draft", ".."])
def test_records_come_back_and_stay_in_the_folder(store, name):
    assert finish(store.names()) == []
    finish(store.write(name, b"one"))
    finish(store.write(name, b"two"))
    assert finish(FolderStore(store.folder).read(name)) == b"two"
    assert finish(store.names()) == [name]
    assert list(store.folder.parent.iterdir()) == [store.folder]
    finish(store.remove(name))
    finish(store.remove(name))
    with pytest.raises(StorageError):
        finish(store.read(name))


def test_a_full_disk_keeps_the_older_save(store, monkeypatch):
    def full(handle):
        raise OSError(errno.ENOSPC, "No space left on device")

    finish(store.write("game", b"old"))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space left"):
        finish(store.write("game", b"new"))
    assert [path.read_bytes() for path in store.folder.iterdir()] == [b"old"]


def test_a_killed_process_keeps_the_older_save_and_its_draft_is_swept_up_later(store):
    finish(store.write("game", b"old"))
    assert subprocess.run([sys.executable, "-c", DIES_WHILE_SAVING, store.folder]).returncode == 9
    assert finish(store.read("game")) == b"old"
    assert finish(store.names()) == ["game"]
    assert len(list(store.folder.iterdir())) == 2

    yesterday = time.time() - 86400
    for path in store.folder.iterdir():
        os.utime(path, (yesterday, yesterday))
    finish(store.names())
    assert [path.name for path in store.folder.iterdir()] == ["game"]


def test_two_windows_never_mix_their_bytes(store):
    versions = b"a" * 300_000, b"b" * 200_000
    other = FolderStore(store.folder)
    for _ in range(5):
        writes = store.write("game", versions[0]), other.write("game", versions[1])
        for write in writes:
            next(write, None)
        for write in writes:
            finish(write)
        assert finish(store.read("game")) in versions


def test_a_file_that_is_held_for_a_moment_is_still_replaced(store, monkeypatch):
    def held(*_):
        monkeypatch.undo()
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "replace", held)
    finish(store.write("game", b"data"))
    assert finish(store.read("game")) == b"data"


def test_a_slow_disk_does_not_stall_the_caller(store, monkeypatch):
    disk = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda handle: disk.wait(5))
    write = store.write("game", b"data")
    assert next(write).waiting
    disk.set()
    finish(write)
    assert finish(store.read("game")) == b"data"
