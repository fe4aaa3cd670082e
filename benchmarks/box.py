"""Where on the box does each piece go, how soon is it known, and is any wrong place called certain?

Each folder in DIR has box.jpg, pieces/ and key.json. The key gives `piece_side` in the box's pixels, and
lists `pieces`: each with its `photo`, a point `at` in it, and its centre on the `box`.
"""

import argparse
import json
import pickle
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from benchmarks.correlation import Correlator
from benchmarks.scoreboard import Scoreboard
from game.host.pictures import open_photo
from solver.geometry import Pose, as_complex, centroid, encloses, project
from solver.photo import Piece, assemble_pieces, scan_photos
from solver.photo.box import BoxPicture, using_box
from solver.photo.model import Place
from solver.photo.picture.frame import border, box_of
from solver.photo.render.lid import photograph_lid
from solver.photo.stitch import draw_assembly
from solver.work import finish

OF_ALL, OF_EACH, OF_THE_TIME, BROWSER_SECONDS = 0.95, 0.85, 1 / 5, 2
LARGE = 600  # cells that a picture, even a cropped one, has room for, from which the time counts
TIMED = 2  # pieces, for the baseline
# As recorded with the cases, using OpenCV: SIFT with RANSAC, and masked correlation that is told the scale.
PEERS = {
    "grass-1008": "12 of 59; 59 of 59",
    "jungle-35": "33 of 35; 35 of 35",
    "museum": "3 of 3; 3 of 3",
    "pokemon-100": "36 of 100; 91 of 100",
    "skytree-1000": "44 of 199; 48 of a sample of 48",
    "skytree-lid-1000": "6 of 257; 15 of a sample of 16",
    "tokyo-1000": "6 of 11; 11 of 11",
}
PUZZLES = [
    "green-12",
    "cloth-24-a",
    "green-48-a",
    "card-54",
    "pink-100",
    "fronts-208",
    "owl-300",
    "fronts-1008",
]
FEW, MOST = (1, 3, 10), 250  # pieces that are shown; and then half of them, up to this
LID_PIXELS, LEAST_SIDE = 900, 45  # along a made lid's picture, and along a piece there
UNTUNED = 100  # the seed; the solver's constants were chosen on others
FETCH = "async name => FS.writeFile(`/tmp/${name}`, new Uint8Array(await (await fetch(name)).arrayBuffer()))"
SET_UP = """
import pathlib, pickle, numpy
from PIL import Image
from solver.photo.box import BoxPicture
from solver.photo.model import Piece
box = BoxPicture(Image.open("/tmp/lid").convert("RGB"))
pieces = [
    Piece(photo, numpy.array(outline), Image.frombytes("RGB", size, pixels), tuple(origin), scale)
    for photo, outline, size, pixels, origin, scale in pickle.loads(pathlib.Path("/tmp/pieces").read_bytes())
]
"""


class Tally(NamedTuple):
    keyed: int
    right: int
    certain: int  # of the right
    false: int  # certain and wrong

    def __str__(self) -> str:
        return f"{self.right} of {self.keyed} right, {self.certain} certain; {self.false} false"


def run(board: Scoreboard, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks box", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--case", action="append", help="only this case or puzzle; may be repeated")
    parser.add_argument("--photos", type=Path, help="also make lids for the whole puzzles in this folder")
    parser.add_argument("--browser", action="store_true", help="also time one more piece in Chromium")
    options = parser.parse_args(arguments)
    cases = [key.parent for key in sorted(options.folder.glob("*/key.json"))]
    cases = [case for case in cases if case.name in (options.case or [case.name])]
    if cases or not options.photos:
        total = _total([_real_case(board, case, options.browser) for case in cases])
        board.check(
            f"all keyed pieces (at least {OF_ALL:.0%})", total.right >= OF_ALL * total.keyed > 0, str(total)
        )
    if options.photos:
        _made_cases(board, [options.photos / name for name in PUZZLES if name in (options.case or PUZZLES)])


def tally(places: list[Place], key: list[tuple[int, complex]], side: float) -> Tally:
    """The key has pieces' numbers and true centres. The likeliest place is right if within half a side."""
    best = {place.piece: place for place in reversed(places)}
    marks = [
        (abs(complex(*best[piece].at) - at) < side / 2, best[piece].certain)
        for piece, at in key
        if piece in best
    ]
    return Tally(
        len(key), sum(right for right, _ in marks), marks.count((True, True)), marks.count((False, True))
    )


def _total(tallies: list[Tally]) -> Tally:
    return Tally(*np.reshape(tallies, (-1, 4)).sum(axis=0).astype(int).tolist())


def _real_case(board: Scoreboard, case: Path, browser: bool) -> Tally:
    record, paths = json.loads((case / "key.json").read_text()), sorted((case / "pieces").iterdir())
    (lid, shrunk), key = open_photo(case / "box.jpg"), []
    pieces, assembly, _ = scan_photos(open_photo(path)[0] for path in paths)
    for entry in record["pieces"]:
        photo, point = paths.index(case / "pieces" / entry["photo"]), complex(*entry["at"])
        holders = (
            number
            for number, piece in enumerate(pieces)
            for seen, outline in [(piece.photo, piece.outline), *piece.sightings]
            if seen == photo and encloses(as_complex(outline), point)
        )
        key.append((next(holders, -1), complex(*entry["box"]) / shrunk))
    side, start = record["piece_side"] / shrunk, time.process_time()
    boxed = finish(using_box(pieces, assembly, BoxPicture(lid)))
    seconds, result = (time.process_time() - start) / len(pieces), tally(boxed.on_box, key, side)
    board.check(case.name, result.right >= OF_EACH * result.keyed and not result.false, str(result))
    board.report(f"{case.name}: SIFT; correlation", PEERS.get(case.name, "not recorded"))
    board.report(f"{case.name}: joins", f"{len(boxed.seams)}; {len(assembly.seams)} without the box")
    if lid.width * lid.height / side**2 > LARGE:
        sample, correlator = [each for each in key if each[0] >= 0][:TIMED], Correlator(lid, side)
        start = time.process_time()
        right = sum(abs(correlator.place(pieces[piece]) - at) < side / 2 for piece, at in sample)
        baseline = (time.process_time() - start) / len(sample)
        note = f"correlation {baseline:.3g} s, {right} of {len(sample)} right"
        board.at_most(f"{case.name}: CPU time a piece", seconds, OF_THE_TIME * baseline, "s", note)
        if browser:
            _in_browser(board, case.name, lid, [pieces[piece] for piece, _ in key if piece >= 0])
    return result


def _made_cases(board: Scoreboard, folders: list[Path]) -> None:
    """Part of each puzzle against a lid made from its own stitched picture, and against the one before's."""
    tallies: dict[str, list[Tally]] = {}
    rng, wrong_lid = np.random.default_rng(UNTUNED), None
    joins = np.zeros(4, int)  # possible; true without the box, and with it; false with it
    for folder in folders:
        pieces, whole, _ = scan_photos(open_photo(path)[0] for path in sorted(folder.iterdir()))
        picture, edges = draw_assembly(pieces, whole), finish(border(pieces, whole))
        assert whole.complete
        assert edges
        picture.thumbnail((max(LID_PIXELS, LEAST_SIDE * (len(pieces) * 1.5) ** 0.5),) * 2)
        lid, frame = photograph_lid(picture, int(rng.integers(1 << 30)), rng.uniform(0, 360)), box_of(edges)
        centres = project(whole.transforms, np.array([complex(*centroid(piece.outline)) for piece in pieces]))
        centres = project(
            lid.view @ Pose(frame.size.real / picture.width, frame.low).inverse().matrix(), centres
        )
        side = (picture.width * picture.height / len(pieces)) ** 0.5
        for count in (*FEW, 0):
            kept = rng.permutation(len(pieces))[: count or min(len(pieces) // 2, MOST)].tolist()
            shown = [pieces[number] for number in kept]
            assembly = assemble_pieces(shown)
            boxed = finish(using_box(shown, assembly, BoxPicture(lid.photo)))
            result = tally(boxed.on_box, list(enumerate(centres[kept].tolist())), side)
            tallies.setdefault(f"{count or 'half'} of the pieces", []).append(result)
        true = {frozenset((seam.piece, seam.mate)) for seam in whole.seams}
        before, after = (
            {frozenset((kept[s.piece], kept[s.mate])) for s in each.seams} for each in (assembly, boxed)
        )
        joins += (
            sum(pair <= {*kept} for pair in true),
            len(before & true),
            len(after & true),
            len(after - true),
        )
        if wrong_lid:
            places = finish(using_box(shown, assembly, BoxPicture(wrong_lid))).on_box
            tallies.setdefault("the wrong box", []).append(
                tally(places, [(n, 0) for n in range(len(shown))], 0)
            )
        wrong_lid = lid.photo
    for name, own in tallies.items():
        board.check(f"made lids: {name}", not _total(own).false, str(_total(own)))
    text = "of {} possible, {} without the box and {} with it; {} false".format(*joins)
    board.check("made lids: joins among half", not joins[-1], text)


def _in_browser(board: Scoreboard, name: str, lid: Image.Image, pieces: list[Piece]) -> None:
    """The first piece, and the slowest of the next ten, one at a time: Chromium's CPU seconds."""
    from benchmarks.chromium import DESKTOP, Tab, chromium  # they need Playwright
    from benchmarks.hosting import serving
    from benchmarks.web import clocks_of

    with tempfile.TemporaryDirectory() as site, chromium() as browser, serving(Path(site)) as host:
        subprocess.run(
            [sys.executable, "-m", "game", "web", "--out", f"{site}/game"], check=True, capture_output=True
        )
        lid.save(f"{site}/game/lid", "JPEG", quality=95)
        plain = [
            (
                p.photo,
                p.outline.tolist(),
                p.picture.size,
                p.picture.tobytes(),
                [*map(float, p.origin)],
                float(p.scale),
            )
            for p in pieces[:11]
        ]
        Path(site, "game", "pieces").write_bytes(pickle.dumps(plain))
        tab = Tab(browser.new_context(viewport=DESKTOP, service_workers="block"), f"{host}game/")
        tab.load()
        for file in ("lid", "pieces"):
            tab.page.evaluate(FETCH, file)
        tab.python(SET_UP)
        clocks, seconds = clocks_of(browser), []
        for number in range(len(plain)):
            start = clocks()
            tab.python(f"len(box.place(pieces[{number}:][:1]))")
            seconds.append((clocks() - start)[1])
    note = f"usually {np.median(seconds[1:]):.2g} s; the first piece {seconds[0]:.2g} s"
    board.at_most(f"{name}: one more piece in the browser", max(seconds[1:]), BROWSER_SECONDS, "s", note)
