"""Real photos through `jagsaw scan`, as a whole process: is the result right, and what did it cost?

DIR holds one folder of photos for each case, and cases.json, which gives each case's `name`, `tier`,
`pieces`, `in_puzzle` and `grid`. There is no answer key, so results are judged by their geometry, and by the
agreement of cases that show one puzzle twice: NAME-a and NAME-b, or backs-NAME and fronts-NAME.
"""

import argparse
import json
import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from benchmarks.retakes import VARIANTS, write_variant
from benchmarks.scoreboard import Cost, Scoreboard, process_cost
from solver.arrays import Complexes, Floats, Ints
from solver.geometry import area, as_complex, centroid


class Bar(NamedTuple):
    """The least that a case must reach."""

    miscount: int = 0  # pieces too many or too few
    largest: int = 0  # pieces in the largest group
    joined: int = 0  # pieces in any group
    complete: bool = False
    gaps: float = 0.03  # of a whole puzzle's area


# The best result so far, where cases.json asks for more or gives no groups. Raise a bar when it is passed.
RECORDS = {
    "baffler-69": Bar(largest=69, joined=69),
    "white-12": Bar(largest=8, joined=8),
    "mat-466": Bar(miscount=5),  # a few lie by the mat's edge, where Pillow's rounding decides
    "slanted-250": Bar(miscount=9, largest=220, joined=234),
    "singles-24": Bar(largest=24, joined=24, complete=True),
    "yellow-61": Bar(miscount=2),
    "shadow-3": Bar(),
    "retaken-500": Bar(largest=500, joined=500, complete=True),
    "repeats-513": Bar(largest=513, joined=513, complete=True),
}
CPU_SECONDS = {
    "green-48-a": 2.4,
    "green-48-b": 2.4,
    "scans-48": 2.4,
    "pink-100": 4.8,
    "backs-208": 15,
    "fronts-208": 15,
    "owl-300": 30,
    "baffler-69": 60,
}
MOST_CPU_SECONDS = 120
MEGABYTES_SMALL, MEGABYTES = 600, 1500
MOST_OVERLAP, WORST_OVERLAP = 0.03, 0.2  # of the groups' area, and of any one piece's
LEAST_AGREEMENT = 0.97
PIXELS_PER_PIECE = 40
REFUSED = 2  # the exit status when no pieces are found


class Result(NamedTuple):
    placed: list[Floats]
    groups: Ints
    cells: Ints | None
    complete: bool
    repeats: int = 0  # pieces with other sightings

    def outlines(self, group: int) -> list[Floats]:
        return [self.placed[piece] for piece in np.flatnonzero(self.groups == group)]


def run(board: Scoreboard, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks photos", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--tier", help="only the cases of this tier")
    parser.add_argument("--case", action="append", help="only this case; may be repeated")
    parser.add_argument("--pictures", type=Path, metavar="OUT", help="keep each assembled picture here")
    parser.add_argument("--untimed", action="store_true", help="leave out time and memory")
    parser.add_argument("--retakes", action="store_true", help="also the large cases retaken, and halved")
    options = parser.parse_args(arguments)
    cases = json.loads((options.folder / "cases.json").read_text())
    cases = [
        c for c in cases if options.tier in (None, c["tier"]) and c["name"] in (options.case or [c["name"]])
    ]
    if not cases:
        parser.error("no such case")
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        pictures = options.pictures or scratch
        pictures.mkdir(parents=True, exist_ok=True)
        # Every scan comes before any judging, as a child's peak memory starts from its parent's.
        costs = [_scan(options.folder / case["name"], scratch, pictures) for case in cases]
        large = [case for case in cases if options.retakes and case["tier"] == "large"]
        for case, variant in product(large, VARIANTS):
            cases.append(case | {"name": f"{case['name']}-{variant}"})
            write_variant(variant, options.folder / case["name"], scratch / cases[-1]["name"])
            costs.append(_scan(scratch / cases[-1]["name"], scratch, pictures))
        for case, cost in zip(cases, costs, strict=True):
            name = case["name"]
            if cost.status:
                excused = cost.status == REFUSED and _bar(case).miscount >= case["pieces"]
                board.check(f"{name}: count", excused, f"none of {case['pieces']}; exit status {cost.status}")
            else:
                results[name] = _read(scratch / f"{name}.json")
                judge(board, case, results[name])
            if not options.untimed:
                seconds = CPU_SECONDS.get(name, MOST_CPU_SECONDS)
                megabytes = MEGABYTES_SMALL if case["tier"] == "small" else MEGABYTES
                board.at_most(f"{name}: CPU", cost.cpu_seconds, seconds, "s")
                board.at_most(f"{name}: memory", cost.megabytes, megabytes, "MB")
    for name, result in results.items():
        twin = name[:-1] + "b" if name.endswith("-a") else name.replace("backs-", "fronts-")
        if twin != name and twin in results:
            share = agreement(result, results[twin], mirrored=name.startswith("backs-"))
            board.check(f"{name} and {twin}", share >= LEAST_AGREEMENT, f"{share:.1%} of the pieces agree")


def _scan(photos: Path, scratch: Path, pictures: Path) -> Cost:
    outputs = ["--json", scratch / f"{photos.name}.json", "--picture", pictures / f"{photos.name}.jpg"]
    return process_cost(
        [sys.executable, "-m", "game", "scan", *map(str, [*sorted(photos.iterdir()), *outputs])]
    )


def _bar(case: dict[str, Any]) -> Bar:
    """A case's record if it has one, and else perfection, which an everyday case need not reach."""
    whole = case["in_puzzle"] or 0
    perfect = Bar(largest=whole, joined=whole, complete=whole == case["pieces"])
    return RECORDS.get(case["name"], Bar(case["pieces"], gaps=1) if case["tier"] == "everyday" else perfect)


def _read(output: Path) -> Result:
    document = json.loads(output.read_text())
    pieces = document["pieces"]
    cells = None if pieces[0]["cell"] is None else np.array([piece["cell"] for piece in pieces])
    groups = np.array([piece["group"] for piece in pieces])
    placed, repeats = [np.array(p["placed"]) for p in pieces], sum(bool(p["sightings"]) for p in pieces)
    return Result(placed, groups, cells, document["complete"], repeats)


def judge(board: Scoreboard, case: dict[str, Any], result: Result) -> None:
    name, bar, sizes = case["name"], _bar(case), np.bincount(result.groups)
    found, largest, joined = len(result.groups), int(sizes[0]), int(sizes[sizes > 1].sum())
    text = f"{found} of {case['pieces']}" + f", {result.repeats} seen twice" * bool(result.repeats)
    board.check(f"{name}: count", abs(found - case["pieces"]) <= bar.miscount, text)
    enough = largest >= bar.largest and joined >= bar.joined and result.complete >= bar.complete
    could_be_complete = found == (case["in_puzzle"] or bar.largest)
    true = largest <= (case["in_puzzle"] or found) and result.complete <= could_be_complete
    text = f"largest group {largest}, {joined} joined in all" + ", complete" * result.complete
    board.check(f"{name}: assembled", enough and true, text)
    if case["grid"] and bar.largest > case["in_puzzle"] - min(case["grid"]):  # no row can be missing
        grid = [] if result.cells is None else (result.cells[result.groups == 0].max(axis=0) + 1).tolist()
        board.check(f"{name}: grid", sorted(grid) == sorted(case["grid"]), f"{grid}, of {case['grid']}")
    if largest > 1:
        fits = np.array([misfit(result.outlines(group)) for group in range((sizes > 1).sum())])
        overlap, gaps = np.average(fits[:, :2], axis=0, weights=sizes[sizes > 1])
        worst = fits[:, 2].max()
        whole = largest == case["in_puzzle"]  # elsewhere, a missing piece leaves a gap
        board.check(
            f"{name}: fit",
            bool(overlap <= MOST_OVERLAP and worst <= WORST_OVERLAP and (gaps <= bar.gaps or not whole)),
            f"overlaps {overlap:.2%} (worst piece {worst:.1%}), gaps {gaps:.2%}",
        )


def misfit(outlines: list[Floats]) -> tuple[float, float, float]:
    """A group's overlaps, its gaps beyond a thin seam, and its worst piece's overlap, as shares of area."""
    scale = PIXELS_PER_PIECE / np.median([area(outline) for outline in outlines]) ** 0.5
    low = np.min([outline.min(axis=0) for outline in outlines], axis=0)
    shapes = [(outline - low) * scale + 3 for outline in outlines]
    width, height = np.max([shape.max(axis=0) for shape in shapes], axis=0).astype(int) + 5
    layers, covered = np.zeros((height, width), np.uint8), Image.new("L", (width, height))
    stamps = []
    for shape in shapes:
        corner = shape.min(axis=0).astype(int)
        stamp = Image.new("L", ((shape.max(axis=0) - corner).astype(int) + 1).tolist())
        # Pillow fills every pixel that an outline touches, so those on the outline are left out.
        ImageDraw.Draw(stamp).polygon((shape - corner).ravel().tolist(), fill=1, outline=0)
        rows, columns = np.nonzero(np.asarray(stamp))
        stamps.append((rows + corner[1], columns + corner[0]))
        layers[stamps[-1]] += 1
        ImageDraw.Draw(covered).polygon(shape.ravel().tolist(), fill=1)
        ImageDraw.Draw(covered).line(shape.ravel().tolist(), fill=1, width=2)
    ImageDraw.floodfill(covered, (0, 0), 2)
    total = np.count_nonzero(layers)
    worst = max(float(np.mean(layers[stamp] > 1)) for stamp in stamps)
    return np.count_nonzero(layers > 1) / total, np.count_nonzero(np.asarray(covered) == 0) / total, worst


def agreement(first: Result, second: Result, mirrored: bool) -> float:
    """Of the cells that both largest groups fill, the share that hold the same shape, at the best turn.

    Two shapes are the same if they differ less than the second does from nine in ten of the other pieces.
    """
    ours, theirs = _shapes(first), _shapes(second)
    if not ours or not theirs:
        return 0
    if mirrored:
        ours = {-cell.conjugate(): -shape.conj() for cell, shape in ours.items()}
    others = np.array([_signature(shape) for shape in theirs.values()])
    rows = {cell: row for row, cell in enumerate(theirs)}
    shares = []
    for turn in (1, 1j, -1, -1j):
        cells = np.array(list(ours)) * turn
        cells -= cells.real.min() + 1j * cells.imag.min()
        ranks = []
        for cell, shape in zip(cells.tolist(), ours.values(), strict=True):
            if cell in rows:
                distances = np.abs(others - _signature(shape * turn)).sum(axis=1)
                ranks.append(np.mean(distances < distances[rows[cell]]))
        if len(ranks) > min(len(ours), len(theirs)) / 2:
            shares.append(float(np.mean(np.array(ranks) < 0.1)))
    return max(shares, default=0)


def _shapes(result: Result) -> dict[complex, Complexes]:
    """The largest group's outlines as complex points, centred and of unit area, by column + i * row."""
    if result.cells is None:
        return {}
    cells = (result.cells[result.groups == 0] @ np.array([1j, 1])).tolist()
    shapes = [as_complex(line - centroid(line)) / area(line) ** 0.5 for line in result.outlines(0)]
    return dict(zip(cells, shapes, strict=True))


def _signature(shape: Complexes) -> Floats:
    """A small, soft silhouette."""
    mask = Image.new("L", (96, 96))
    points = shape * 44 + (48 + 48j)
    ImageDraw.Draw(mask).polygon(list(zip(points.real, points.imag, strict=True)), fill=255)
    return np.asarray(mask.reduce(4), np.float32).ravel()
