"""What a scan costs beside release 0.1.0, which is taken from git and run in turn with this code.

PHOTOS is a folder of photos of one large puzzle. Memory is the peak of all of a command's processes together,
counting shared pages once (PSS), which needs Linux. With JAGSAW_WEB_RUNTIME set, the browser is measured too.
"""

import argparse
import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from PIL import Image

from benchmarks.scoreboard import Cost, Scoreboard

ROOT, RELEASE = Path(__file__).parents[1], "b92a121"
SHARE, RUNS = 0.6, 3  # of the release's cost; on the desktop, each is the quickest of so many
HUGE_PIXELS, HUGE_MEGABYTES = 200e6, 600
SAMPLE_SECONDS = 0.02
WATCH_MEMORY = """for (const name of ["instantiate", "instantiateStreaming"]) {
  const make = WebAssembly[name];
  WebAssembly[name] = async (...parts) => {
    const made = await make(...parts), exported = Object.values((made.instance ?? made).exports);
    window.wasmMemory ??= [parts[1]?.env?.memory, ...exported].find(it => it instanceof WebAssembly.Memory);
    return made;
  };
}"""
FINDING = """
import sys
from game.host.pictures import open_picture
from solver.photo.segment import find_pieces
from solver.work import finish
found = [finish(find_pieces(open_picture(path))) for path in sys.argv[1:]]
"""


def run(board: Scoreboard, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks scanning", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="PHOTOS")
    photos = sorted(parser.parse_args(arguments).folder.resolve().iterdir())
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        archive = subprocess.run(
            ["git", "archive", RELEASE], cwd=ROOT, capture_output=True, check=True
        ).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(scratch / "release", filter="data")
        trees = scratch / "release", ROOT

        def scans(*files: Path) -> list[Cost]:
            folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in trees]
            outputs = [["--json", each / "a.json", "--picture", each / "a.jpg"] for each in folders]
            return [
                _cost(tree, ["-m", "game", "scan", *files, *out])
                for tree, out in zip(trees, outputs, strict=True)
            ]

        for tree in trees:
            _cost(tree, ["-m", "compileall", "-q", "game", "solver"])
        findings = [[_cost(tree, ["-c", FINDING, *photos]) for tree in trees] for _ in range(RUNS)]
        for name, runs in (("finding", findings), ("scan", [scans(*photos) for _ in range(RUNS)])):
            _compare(board, name, [min(costs) for costs in zip(*runs, strict=True)])
        _enlarge(photos[0], scratch / "huge.jpg")
        before, now = scans(scratch / "huge.jpg")
        board.check("200 megapixels: scanned", not now.status, f"exit status {now.status}")
        board.at_most(
            "200 megapixels: memory", now.megabytes, HUGE_MEGABYTES, "MB", f"was {before.megabytes:.0f}"
        )
        if os.environ.get("JAGSAW_WEB_RUNTIME"):
            _compare(board, "browser", [_in_browser(tree, photos) for tree in trees])


def _compare(board: Scoreboard, name: str, costs: list[Cost]) -> None:
    before, now = costs
    board.check(
        f"{name}: ran", not (before.status or now.status), f"exit statuses {before.status}, {now.status}"
    )
    for what, unit, old, new in zip(("CPU", "memory"), ("s", "MB"), before, now, strict=False):
        board.at_most(f"{name}: {what}", new, SHARE * old, unit, f"{new / old:.2f} of {old:.4g}")


def _cost(tree: Path, arguments: list[object]) -> Cost:
    command, peak = [sys.executable, *map(str, arguments)], 0.0
    environment = os.environ | {"PYTHONPATH": str(tree)}
    with subprocess.Popen(command, cwd=tree, env=environment, stdout=subprocess.DEVNULL) as process:
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, _megabytes(process.pid))
            time.sleep(SAMPLE_SECONDS)
        process.returncode = os.waitstatus_to_exitcode(ended[1])
    return Cost(ended[2].ru_utime + ended[2].ru_stime, peak, process.returncode)


def _megabytes(process: int) -> float:
    """Of a process and its descendants, any of which may end meanwhile."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{process}/smaps_rollup").read_text().split("Pss:")[1].split()[0]) / 1024
        lists = Path(f"/proc/{process}/task").glob("*/children")
        return own + sum(_megabytes(int(child)) for each in lists for child in each.read_text().split())
    return 0


def _enlarge(photo: Path, huge: Path) -> None:
    """Save it as a phone does: on its side, with a tag that turns it."""
    with Image.open(photo) as image:
        scale, exif = (HUGE_PIXELS / image.width / image.height) ** 0.5, Image.Exif()
        exif[0x0112] = 6
        image.resize((int(image.width * scale), int(image.height * scale))).save(huge, exif=exif, quality=90)


def _in_browser(tree: Path, photos: list[Path]) -> Cost:
    """From choosing photos to the table: all of Chromium's CPU time, and the size of WebAssembly's memory."""
    from benchmarks.chromium import DESKTOP, Tab, chromium  # they need Playwright
    from benchmarks.hosting import serving
    from benchmarks.visitor import Visitor
    from benchmarks.web import PLAYING, clocks_of

    with tempfile.TemporaryDirectory() as site, chromium() as browser, serving(Path(site)) as host:
        _cost(tree, ["-m", "game", "web", "--out", Path(site, "game")])
        tab = Tab(browser.new_context(viewport=DESKTOP, service_workers="block"), f"{host}game/")
        tab.page.add_init_script(WATCH_MEMORY)
        tab.load()
        visitor, clocks = Visitor(tab), clocks_of(browser)

        def wait_until(condition: str) -> None:
            while not (tab.python(condition) or tab.problems):
                tab.page.wait_for_timeout(500)  # asking costs time too

        start = clocks()
        visitor.choose("Import", *photos)
        wait_until("type(app.screen).__name__ == 'ReviewScreen'")
        visitor.click(visitor.control("Play"))
        wait_until(PLAYING)
        return Cost(
            (clocks() - start)[1],
            tab.page.evaluate("wasmMemory.buffer.byteLength") / 2**20,
            len(tab.problems),
        )
