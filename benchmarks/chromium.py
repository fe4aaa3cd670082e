"""Open a built site in Chromium, and run Python inside it. The browser tests use this too."""

import json
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import (
    Browser,
    BrowserContext,
    BrowserType,
    ConsoleMessage,
    Dialog,
    Request,
    ViewportSize,
    sync_playwright,
)

from benchmarks.hosting import standing_in
from game.cli.web_runtime import FOLDER, HOST

RUNTIME = os.environ.get("JAGSAW_WEB_RUNTIME", "")
NO_RUNTIME = f"set JAGSAW_WEB_RUNTIME to {HOST} or to a folder that stands in for it"
ONLINE = RUNTIME.startswith(HOST.rstrip("/"))
PATIENCE_MS = 180_000
DESKTOP: ViewportSize = {"width": 1280, "height": 720}

# Runs in the page. The last line of the source, if it is an expression, gives the result.
EVALUATE = """
import ast, json, platform, traceback
try:
    _tree = ast.parse({source!r})
    _last = _tree.body.pop().value if isinstance(_tree.body[-1], ast.Expr) else ast.Constant(None)
    exec(compile(_tree, "<test>", "exec"))
    _value = eval(compile(ast.fix_missing_locations(ast.Expression(_last)), "<test>", "eval"))
    _answer = json.dumps([_value, None], default=lambda v: v.tolist() if hasattr(v, "tolist") else list(v))
except Exception:
    _answer = json.dumps([None, traceback.format_exc()])
platform.window.answer(_answer)
"""
# pygbag takes under 4,096 bytes of source at a time, so it goes through a file.
SEND = """source => new Promise(answer => {
    window.answer = answer
    FS.writeFile("/tmp/source.py", source)
    python.PyRun_SimpleString("exec(__import__('pathlib').Path('/tmp/source.py').read_bytes())")
})"""
FINISH = """
import asyncio
async def _finish(work):
    try:
        while True:
            if next(work).waiting:
                await asyncio.sleep(0)
    except StopIteration as stop:
        return stop.value
_task = asyncio.get_running_loop().create_task(_finish({work}))
"""


@contextmanager
def launcher() -> Iterator[tuple[BrowserType, dict[str, Any]]]:
    """The Chromium on PATH, or else Playwright's own, and the options to launch it with."""
    with ExitStack() as stack, sync_playwright() as playwright:
        hosts = [] if ONLINE else stack.enter_context(standing_in(Path(RUNTIME)))
        yield (
            playwright.chromium,
            {"executable_path": shutil.which("chromium"), "args": ["--disable-gpu", *hosts]},
        )


@contextmanager
def chromium() -> Iterator[Browser]:
    with launcher() as (kind, options):
        yield kind.launch(**options)


class Tab:
    """A page. `problems` gathers its tracebacks, dialogs and unexpected requests."""

    def __init__(self, context: BrowserContext, address: str) -> None:
        self.address = address
        self.problems: list[str] = []
        self.requests: list[str] = []
        self.page = context.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("request", self._asked)
        self.page.on("pageerror", lambda error: self.problems.append(f"JavaScript: {error}"))
        self.page.on("console", self._heard)
        self.page.on("dialog", self._dismiss)

    def load(self, query: str = "") -> None:
        """Open the game and wait for its first frame."""
        self.page.goto(self.address + query)
        self.page.wait_for_function(
            "document.querySelector('#cover[hidden], #detail:not([hidden])')", polling=20
        )
        if self.page.is_visible("#cover"):
            raise RuntimeError(self.page.inner_text("#cover"))

    def until_kept(self) -> None:
        """Wait until the service worker has all that offline play needs."""
        self.page.wait_for_selector("html[data-kept]", state="attached")

    def downloaded(self) -> int:
        """The bytes, uncompressed, of everything so far requested from the site, but for a runtime."""
        ours = {url for url in self.requests if url.startswith(self.address) and f"/{FOLDER}/" not in url}
        return sum(len(self.page.request.get(url).body()) for url in ours)

    def python(self, source: str) -> Any:
        """Run source between two frames, where `app` is the game."""
        value, error = json.loads(self.page.evaluate(SEND, EVALUATE.format(source=source)))
        if error:
            raise RuntimeError(error)
        return value

    def until(self, condition: str, seconds: float = PATIENCE_MS / 1000) -> Any:
        """Wait for a Python expression to be true in the page, and return its value."""
        end = time.monotonic() + seconds
        while not (value := self.python(condition)):
            if time.monotonic() > end or self.problems:
                raise TimeoutError(f"never true: {condition}\n" + "\n".join(self.problems))
            self.page.wait_for_timeout(30)
        return value

    def finish(self, work: str) -> None:
        """Run a Python expression for some work to its end. Its result becomes `outcome` in the page."""
        self.python(FINISH.format(work=work))
        self.until("_task.done()")
        self.python("outcome = _task.result()")

    def _asked(self, request: Request) -> None:
        if request.url.startswith("blob:"):
            return
        self.requests.append(request.url)
        allowed = request.url.startswith((self.address.rstrip("/"), HOST))
        if request.method != "GET" or not allowed:
            self.problems.append(f"unexpected request: {request.method} {request.url}")

    def _heard(self, message: ConsoleMessage) -> None:
        if "Traceback" in message.text or "status of 404" in message.text:
            self.problems.append(message.text)

    def _dismiss(self, dialog: Dialog) -> None:
        self.problems.append(f"dialog: {dialog.message}")
        dialog.dismiss()
