"""The game in Chromium at 1280x720: download, loading, frames with 1,000 pieces, and a photo import.

Waits are by the clock. Frames and blocks are CPU time of the page's thread, from Chromium's own trace.
"""

import argparse
import json
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser

from benchmarks import loading
from benchmarks.chromium import DESKTOP, NO_RUNTIME, RUNTIME, Tab, chromium
from benchmarks.hosting import serving
from benchmarks.scoreboard import Scoreboard
from benchmarks.visitor import Visitor
from game.cli.web import build_site, pack
from solver.arrays import Floats
from solver.make.lattice import TILINGS

LOADS = 3
TRACED = ["devtools.timeline", "disabled-by-default-devtools.timeline"]
STAMP_PAINTS = """() => {
  const context = document.getElementById("screen").getContext("2d");
  const put = context.putImageData.bind(context);
  context.putImageData = (...frame) => (console.timeStamp(), put(...frame));
}"""
PLAYING = "type(app.screen).__name__ == 'PlayScreen' and not app.waiting"
CENTRE = 640 + 390j


def run(board: Scoreboard, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks web")
    parser.add_argument("photo", type=Path, nargs="?", help="a photo of 48 loose pieces")
    parser.add_argument(
        "--baseline",
        type=Path,
        default=Path(__file__).with_name("bare_page"),
        help='a folder with page.tmpl and a demo/main.py that logs "ready"',
    )
    parser.add_argument("--loads", type=int, default=LOADS, help="how often to load each page")
    parser.add_argument("--alone", action="store_true", help="put the runtime in the game's site")
    parser.add_argument("--only-loading", action="store_true", help="leave out frames and the photo")
    options = parser.parse_args(arguments)
    if not RUNTIME:
        parser.error(NO_RUNTIME)

    with tempfile.TemporaryDirectory() as scratch, serving(Path(scratch)) as host:
        root = Path(scratch)
        build_site(root / "game", runtime=Path(RUNTIME) if options.alone else None)
        shutil.copytree(options.baseline / "demo", root / "demo", copy_function=shutil.copyfile)
        (root / "demo").chmod(0o700)
        pack(root / "demo", options.baseline.resolve() / "page.tmpl", root / "bare")
        loading.count_downloads(board, f"{host}game/")
        with chromium() as browser:
            loading.compare(board, browser, host, options.loads)
            if not options.only_loading:
                _visiting(board, browser, f"{host}game/", options.photo)


def clocks_of(browser: Browser) -> Callable[[], Floats]:
    """Seconds by the clock, and of CPU time in all of Chromium's living processes."""
    devtools = browser.new_browser_cdp_session()

    def clocks() -> Floats:
        processes = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
        return np.array([time.perf_counter(), sum(process["cpuTime"] for process in processes)])

    return clocks


def _visiting(board: Scoreboard, browser: Browser, address: str, photo: Path | None) -> None:
    tab = Tab(browser.new_context(viewport=DESKTOP), address)
    tab.load()
    tab.until_kept()
    visitor = Visitor(tab)
    tab.page.evaluate(STAMP_PAINTS)
    _playing(board, browser, visitor)
    if photo:
        _importing(board, browser, visitor, photo)
    board.check("no errors in the page", not tab.problems, "; ".join(tab.problems))


def _playing(board: Scoreboard, browser: Browser, visitor: Visitor) -> None:
    tab, mouse, clocks = visitor.tab, visitor.page.mouse, clocks_of(browser)

    def choose(picture: str, tiling: str) -> None:
        visitor.press(picture)
        visitor.press(tiling.capitalize())
        while tab.python("app.screen.recipe.pieces") < 950:
            visitor.press("More")
        start = clocks()
        visitor.click(visitor.control("Play"))
        tab.until(PLAYING)
        seconds, cpu = clocks() - start
        count = visitor.table("puzzle.count")
        board.at_most(f"Play to {count:,} {tiling}, {picture}", seconds, 3, "s", f"{cpu:.2f} CPU s")
        visitor.settle()

    def choose_each() -> None:
        for tiling in TILINGS:
            choose("harbour", tiling)
            visitor.press("All puzzles")
        choose("forest-stream", "squares")

    def drag() -> None:
        for piece in range(3):
            visitor.drag(visitor.spot(piece), CENTRE + 60 * piece, 50)

    def zoom() -> None:
        mouse.move(300, 200)
        for notches in [-1] * 12 + [1] * 12 + [-1] * 6:
            mouse.wheel(0, 100 * notches)
            visitor.page.wait_for_timeout(80)
        visitor.settle()

    def pan() -> None:
        for start, end in ((200 + 150j, 1100 + 650j), (1200 + 400j, 100 + 300j)):
            mouse.move(start.real, start.imag)
            mouse.down(button="middle")
            mouse.move(end.real, end.imag, steps=60)
            mouse.up(button="middle")
        visitor.settle()

    def solve() -> None:
        visitor.watch_at_full_speed()
        while not tab.python("app.screen.table.finished"):
            visitor.page.wait_for_timeout(500)
        visitor.settle()

    _, longest = _traced(browser, visitor, choose_each)
    blocks = {"choosing": longest}
    for name, act in {"dragging": drag, "zooming": zoom, "panning": pan, "auto-solving": solve}.items():
        frames, blocks[name] = _traced(browser, visitor, act)
        note = f"median {np.median(frames):.1f} ms in {len(frames)} frames"
        board.at_most(f"95% of frames, {name}", float(np.percentile(frames, 95)), 16, "ms", note)
    worst = max(blocks, key=blocks.__getitem__)
    board.at_most("longest block", blocks[worst], 200, "ms", worst)


def _importing(board: Scoreboard, browser: Browser, visitor: Visitor, photo: Path) -> None:
    def bring() -> None:
        start = time.perf_counter()
        visitor.choose("Import", photo)
        visitor.tab.until("type(app.screen).__name__ == 'ReviewScreen'")
        visitor.click(visitor.control("Play"))
        visitor.tab.until(PLAYING)
        seconds = time.perf_counter() - start
        board.at_most(f"photo to {visitor.table('puzzle.count')} playable pieces", seconds, 12, "s")

    visitor.press("All puzzles")
    board.at_most("longest block, importing", _traced(browser, visitor, bring)[1], 200, "ms")


def _traced(browser: Browser, visitor: Visitor, act: Callable[[], None]) -> tuple[list[float], float]:
    """CPU milliseconds of each frame that painted, and of the page's longest task."""
    browser.start_tracing(page=visitor.page, categories=TRACED)
    act()
    events = json.loads(browser.stop_tracing())["traceEvents"]
    stamps = [event for event in events if event["name"] == "TimeStamp"]
    thread = stamps[0]["pid"], stamps[0]["tid"]
    spans = [event for event in events if "tdur" in event and (event["pid"], event["tid"]) == thread]
    paints = np.array([stamp["ts"] for stamp in stamps])
    frames = [
        span["tdur"] / 1000
        for span in spans
        if span["name"] == "FireAnimationFrame"
        and ((paints >= span["ts"]) & (paints <= span["ts"] + span["dur"])).any()
    ]
    return frames, max(span["tdur"] for span in spans) / 1000
