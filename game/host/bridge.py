"""Slow requests to the page's JavaScript, as work. assets/web/page/bridge.js is the other end."""

import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from solver.work import Progress, Work

Page: TypeAlias = Any  # pygbag's proxy for `window.jagsaw`

_numbers = itertools.count()


class PageError(Exception):
    """A request failed. `kind` is the name of the JavaScript error."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message or kind)
        self.kind = kind


def ask(page: Page, service: str, *details: object, into: Path | None = None, label: str = "") -> Work[Any]:
    """Return the value that a service answers with. Its bytes, if it has any, go into a file."""
    number = next(_numbers)
    page.ask(number, service, json.dumps(details, default=str))
    try:
        while not (answer := page.collect(number, str(into))):
            yield Progress(0, label, waiting=True)
    finally:
        page.forget(number)
    outcome = json.loads(answer)
    if "error" in outcome:
        raise PageError(*outcome["error"])
    return outcome.get("value")


@contextmanager
def parcel(data: bytes = b"") -> Iterator[Path]:
    """A file that carries bytes to or from the page."""
    path = Path(f"/tmp/parcel-{next(_numbers)}")
    path.write_bytes(data)
    try:
        yield path
    finally:
        path.unlink()
