"""Part of `python -m benchmarks web`: loading times against the bare page, and what visits download."""

import tempfile
from urllib.parse import urlsplit

import numpy as np
from playwright.sync_api import Browser

from benchmarks.chromium import DESKTOP, ONLINE, Tab, launcher
from benchmarks.hosting import LINE
from benchmarks.scoreboard import Scoreboard

LINES = {"unthrottled": (float("inf"), 0.0), "20 Mbit/s": (20e6, 0.1)}  # bits a second, and latency
GALLERY_SHARE, READY_SHARE = 0.2, 0.8  # of the bare page's time
# The page keeps its own times. The bare page is ready when it says so, and the game with its first frame.
STOPWATCH = """
window.ready = new Promise((resolve) => {
  const { log } = console, { putImageData } = CanvasRenderingContext2D.prototype;
  console.log = (...words) => (words[0] === "ready" && resolve(performance.now()), log(...words));
  CanvasRenderingContext2D.prototype.putImageData = function (...frame) {
    putImageData.apply(this, frame);
    if (this.canvas.id === "screen") resolve(performance.now());
  };
});
window.pictures = [];
document.addEventListener("load", ({ target }) => {
  if (target.tagName !== "IMG" || target.getBoundingClientRect().top >= innerHeight) return;
  pictures.push(performance.now());
}, true);
"""
GALLERY_SHOWN = "Math.max(performance.getEntriesByName('first-contentful-paint')[0].startTime, ...pictures)"


def compare(board: Scoreboard, browser: Browser, host: str, loads: int) -> None:
    """Load the pages in turn, each in a fresh profile, and take the best times."""

    def load(page: str) -> tuple[float, float]:
        with browser.new_context(viewport=DESKTOP) as context:
            context.add_init_script(STOPWATCH)
            tab = Tab(context, f"{host}{page}/")
            tab.page.wait_for_timeout(1000)  # for the last tab's processes to end
            tab.page.goto(tab.address, wait_until="commit")
            ready = tab.page.evaluate("ready") / 1000
            if tab.problems:
                raise RuntimeError("; ".join(tab.problems))
            return ready, 0 if page == "bare" else tab.page.evaluate(GALLERY_SHOWN) / 1000

    for name, (LINE.bits_per_second, LINE.latency) in LINES.items():
        if LINE.latency and ONLINE:
            board.report(name, "left out: only a runtime in a folder can be throttled")
            continue
        times = np.min([[load("bare"), load("game")] for _ in range(loads)], 0)
        (bare, _), (ready, gallery) = times
        baseline = f"bare page {bare:.3g} s"
        board.at_most(f"gallery shown, {name}", gallery, GALLERY_SHARE * bare, "s", baseline)
        board.at_most(f"game ready, {name}", ready, READY_SHARE * bare, "s", baseline)
    LINE.bits_per_second, LINE.latency = LINES["unthrottled"]


def count_downloads(board: Scoreboard, address: str) -> None:
    """Two visits with one profile, on disk as a visitor's is. The servers count the bytes."""
    with tempfile.TemporaryDirectory() as profile, launcher() as (kind, options):
        for visit in ("first", "second"):
            with kind.launch_persistent_context(profile, viewport=DESKTOP, **options) as context:
                LINE.sent.clear()
                tab = Tab(context, address)
                tab.load()
                tab.until("app.idle")
                tab.until_kept()
                in_all = sum(size for _, size in LINE.sent) / 1e6
                if visit == "second":
                    board.at_most("second visit", in_all, 0, "MB")
                    continue
                asked = {urlsplit(url).path for url in tab.requests}  # by the page, and not by the worker
                to_play = sum(size for path, size in dict(LINE.sent).items() if path in asked) / 1e6
                board.report(
                    "first visit", f"{to_play:.3g} MB to play, {in_all:.3g} MB with all that is kept"
                )
                board.at_most("our part of the first", tab.downloaded() / 1e6, 2.5, "MB")
