"""The desktop's store: one file a record, replaced whole."""

import os
import re
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from game.host.background import outcome
from game.host.base import StorageError
from solver.work import T, Work

DRAFT = "+draft"  # quoting removes "+" from names, so no record ends like this
ABANDONED_AFTER = 3600  # seconds; a younger draft may belong to another window
RETRY_PAUSES = (0.01, 0.05, 0.25)  # seconds


class FolderStore:
    """Records in a folder. Requests take effect in the order in which they were started."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._worker = ThreadPoolExecutor(1)

    def names(self) -> Work[list[str]]:
        return self._run("list the saved games", self._list)

    def read(self, name: str) -> Work[bytes]:
        return self._run("read a saved game", self._path(name).read_bytes)

    def write(self, name: str, data: bytes) -> Work[None]:
        return self._run("save", lambda: self._replace(self._path(name), data))

    def remove(self, name: str) -> Work[None]:
        return self._run("remove a saved game", lambda: self._path(name).unlink(missing_ok=True))

    def _run(self, action: str, call: Callable[[], T]) -> Work[T]:
        try:
            return (yield from outcome(self._worker.submit(call)))
        except OSError as error:
            raise StorageError(f"Could not {action}: {error.strerror}") from error

    def _path(self, name: str) -> Path:
        return self.folder / re.sub(r"^\.", "%2E", quote(name, safe=""))

    def _list(self) -> list[str]:
        for draft in self.folder.glob(f"*{DRAFT}"):
            with suppress(FileNotFoundError):
                if draft.stat().st_mtime < time.time() - ABANDONED_AFTER:
                    draft.unlink()
        records = self.folder.glob("[!.]*")  # file managers leave hidden files of their own
        return sorted(unquote(path.name) for path in records if not path.name.endswith(DRAFT))

    def _replace(self, path: Path, data: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(DRAFT, dir=self.folder)
        try:
            with open(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(handle)  # or a power cut could leave the new name on an empty file
            _rename(draft, path)
        except OSError:
            os.unlink(draft)
            raise


def _rename(draft: str, path: Path) -> None:
    """Windows refuses while another window, or a virus scanner, has either file open."""
    for pause in RETRY_PAUSES:
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(pause)
    return os.replace(draft, path)
