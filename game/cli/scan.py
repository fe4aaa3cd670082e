"""`jagsaw scan`: solve a real jigsaw from photos of its loose pieces."""

import argparse
import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

from game.cli.outputs import check_outputs
from game.cli.progress import show_progress
from game.cli.searching import search_file
from game.host.own_pictures import write_picture
from game.host.pictures import open_photo
from game.host.refusals import picture_format, undecodable
from game.host.workers import in_parallel
from solver.arrays import Floats
from solver.photo import Scan
from solver.photo.guide import Entry, guide
from solver.photo.model import Fault, Found
from solver.photo.picture.upright import turned
from solver.photo.pipeline import scanning_searches
from solver.photo.stitch import placed_outline, stitch
from solver.work import Work

_MOST_GROUPS_NAMED = 8


def run(options: argparse.Namespace) -> int:
    check_outputs(
        [(options.json, "JSON result"), (options.picture, "picture"), (options.guide, "picture")],
        options.photos,
        options.force,
    )
    for path in options.photos:
        if not picture_format(path):
            raise undecodable(path.name, path)
    if options.json or options.picture or options.guide or not options.play:
        _solve(options)
    if options.play:
        from game.cli.play import play_photos  # brings pygame

        return play_photos(options.photos, options.turn // 90)
    return 0


def _solve(options: argparse.Namespace) -> None:
    paths: list[Path] = options.photos
    sizes: list[tuple[int, int]] = []
    faults: list[list[Fault]] = []

    def noted(search: Work[tuple[Found, tuple[int, int]]]) -> Work[Found]:
        found, size = yield from search
        sizes.append(size)
        faults.append(found.faults)
        return found

    with closing(in_parallel(search_file, list(enumerate(paths)), search_file, "Finding pieces")) as searches:
        result = show_progress(scanning_searches(map(noted, searches), len(paths)))
    result = result._replace(assembly=turned(result.assembly, options.turn // 90))
    print("\n".join(_summary(result, paths, faults)))
    pieces, assembly = result.pieces, result.assembly
    entries = [
        Entry(piece.photo, piece.outline, placed_outline(piece, transform), int(group))
        for piece, transform, group in zip(pieces, assembly.transforms, assembly.groups, strict=True)
    ]
    # Drawn before anything is written, as --force lets an output take a photo's place.
    sheet = options.guide and show_progress(guide(map(_open_photo, paths), sizes, entries))
    if options.json:
        options.json.write_text(json.dumps(_document(result, entries), separators=(",", ":")) + "\n")
    if options.picture:
        write_picture(show_progress(stitch(pieces, assembly)), options.picture)
    if options.guide:
        write_picture(sheet, options.guide)


def _open_photo(path: Path) -> Image.Image:
    return open_photo(path)[0]


def _summary(result: Scan, paths: list[Path], faults: list[list[Fault]]) -> Iterator[str]:
    assembly = result.assembly
    sizes = np.bincount(assembly.groups)
    joined = sizes[sizes > 1].tolist()
    yield f"Found {_counted(len(result.pieces), 'piece')} in {_counted(len(paths), 'photo')}."
    shown = {piece.photo for piece in result.pieces}
    shown |= {sighting.photo for piece in result.pieces for sighting in piece.sightings}
    if repeats := sum(bool(piece.sightings) for piece in result.pieces):
        yield f"Seen in more than one photo, and counted once: {_counted(repeats, 'piece')}."
    for number, (path, cut_off) in enumerate(zip(paths, result.cut_off, strict=True)):
        if cut_off:
            yield f"{path.name}: left out {_counted(len(cut_off), 'piece')} cut off by the edge of the photo."
        elif number not in shown:
            yield f"{path.name}: no pieces found."
        if not assembly.complete:
            yield from (f"{path.name}: {fault.value}" for fault in faults[number])
    if assembly.complete and assembly.cells is not None:
        rows, columns = assembly.cells.max(axis=0) + 1
        yield f"Complete: {rows} rows of {columns}."
    elif assembly.complete:
        yield "Complete."
    elif joined:
        named = ", ".join(map(str, joined[:_MOST_GROUPS_NAMED])) + ", ..." * (
            len(joined) > _MOST_GROUPS_NAMED
        )
        loose = _counted(len(sizes) - len(joined), "loose piece")
        yield f"Not complete: {_counted(len(joined), 'certain group')} ({named} pieces) and {loose}."
    else:
        yield "Not complete: no two pieces fit for certain."


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'s' * (count != 1)}"


def _place(photo: int, outline: Floats) -> dict[str, object]:
    return {"photo": photo, "outline": outline.astype(float).round(2).tolist()}


def _document(result: Scan, entries: list[Entry]) -> dict[str, object]:
    cells = result.assembly.cells
    return {
        "complete": result.assembly.complete,
        "pieces": [
            {
                **_place(entry.photo, entry.outline),
                "group": entry.group,
                "placed": entry.placed.round(2).tolist(),
                "cell": None if cells is None else cells[index].tolist(),
                "sightings": [_place(*sighting) for sighting in result.pieces[index].sightings],
            }
            for index, entry in enumerate(entries)
        ],
        "cut_off": [
            _place(photo, outline) for photo, outlines in enumerate(result.cut_off) for outline in outlines
        ],
    }
