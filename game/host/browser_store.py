"""The browser's store: IndexedDB, through the page."""

from pathlib import Path
from typing import Any

from game.host.base import StorageError
from game.host.bridge import Page, PageError, ask, parcel
from solver.work import Work

CAUSES = {
    "QuotaExceededError": "this browser's storage is full",
    "SecurityError": "this browser does not let the page store anything",
}


class BrowserStore:
    """Records that take effect in the order in which their requests were started."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def names(self) -> Work[list[str]]:
        return self._ask("list the saved games", "names")

    def read(self, name: str) -> Work[bytes]:
        with parcel() as path:
            yield from self._ask("read a saved game", "read", name, into=path)
            return path.read_bytes()

    def write(self, name: str, data: bytes) -> Work[None]:
        with parcel(data) as path:
            yield from self._ask("save", "write", name, path)

    def remove(self, name: str) -> Work[None]:
        return self._ask("remove a saved game", "remove", name)

    def _ask(self, action: str, service: str, *details: object, into: Path | None = None) -> Work[Any]:
        try:
            return (yield from ask(self._page, service, *details, into=into))
        except PageError as error:
            raise StorageError(f"Could not {action}: {CAUSES.get(error.kind, error)}") from error
