"""From process start to a playable table, against merely importing the libraries and decoding the photo."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.scoreboard import Cost, Scoreboard, process_cost
from game.assets import ASSETS
from solver.make.lattice import TILINGS

RUNS = 5
PAINTED = "mountains"  # among the slowest families
BASELINE = "import sys, numpy, pygame; from PIL import Image; Image.open(sys.argv[1]).load()"
PHOTO = """
import sys, numpy as np
from PIL import Image
pixels = np.array(Image.open(sys.argv[1]).resize((4032, 3024)).point(lambda level: min(level, 247)))
pixels += np.random.default_rng(0).integers(0, 8, (3024, 4032, 1), np.uint8)
Image.fromarray(pixels).save(sys.argv[2], quality=90)
"""
PLAY = """
import sys
from pathlib import Path
from game.host.base import UserFile
from game.host.desktop import DesktopHost
from game.ui.app import App
from game.ui.launch import Launch
path = Path(sys.argv[1])
source = {"files": [UserFile.at(path)]} if path.suffix else {"gallery": path.name, "tiling": sys.argv[3]}
launch = Launch(**source, direct=True, seed=1, pieces=int(sys.argv[2]))
app = App(DesktopHost((1920, 1080)), launch)
while app.waiting:
    app.frame()
assert app.screen.scene.settled and app.screen.table.puzzle.count == int(sys.argv[2])
"""


def run(board: Scoreboard, arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", JAGSAW_DATA=folder)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed game is compiled, as the libraries are
        photo = arguments[0] if arguments else str(phone_photo(Path(folder)))
        baseline = _median(BASELINE, photo)
        thousand, five_thousand = _median(PLAY, photo, "1000"), _median(PLAY, photo, "5000")
        painted = {tiling: _median(PLAY, PAINTED, "1000", tiling) for tiling in TILINGS}
    board.report("import and decode", f"{baseline.cpu_seconds:.3f} CPU s, {baseline.megabytes:.0f} MB")
    board.at_most("1,000 pieces", thousand.cpu_seconds, 3 * baseline.cpu_seconds, "CPU s", "3 times that")
    board.at_most("1,000 pieces, memory", thousand.megabytes, 250, "MB")
    board.at_most(
        "5,000 pieces", five_thousand.cpu_seconds, 5 * thousand.cpu_seconds, "CPU s", "5 times 1,000"
    )
    board.at_most(
        "5,000 pieces, memory", five_thousand.megabytes, 5 * thousand.megabytes, "MB", "5 times 1,000"
    )
    for tiling, cost in painted.items():
        name = f"1,000 painted, {tiling}"
        board.at_most(name, cost.cpu_seconds, 5 * baseline.cpu_seconds, "CPU s", "5 baselines")
        board.at_most(f"{name}, memory", cost.megabytes, 300, "MB")


def phone_photo(folder: Path) -> Path:
    """A 12 MP JPEG with a sensor's grain. A child makes it, as later children inherit our peak memory."""
    path = folder / "photo.jpg"
    subprocess.run([sys.executable, "-c", PHOTO, ASSETS / "gallery" / "forest-stream.jpg", path], check=True)
    return path


def _median(program: str, *arguments: str) -> Cost:
    costs = sorted(process_cost([sys.executable, "-c", program, *arguments]) for _ in range(RUNS))
    if any(cost.status for cost in costs):
        raise SystemExit("the game did not open")
    return costs[RUNS // 2]
