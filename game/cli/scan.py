"""`jagsaw scan`: solve a real jigsaw from photos of its loose pieces."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image

from game.cli.outputs import check_outputs
from game.cli.progress import show_progress
from game.cli.scan_json import document, written
from game.cli.searching import search_file
from game.host.own_pictures import write_picture
from game.host.pictures import open_photo
from game.host.refusals import picture_format, undecodable
from game.host.workers import in_parallel
from game.words import counted
from solver.photo import Scan
from solver.photo.guide import Entry, guide
from solver.photo.model import Fault, Found
from solver.photo.picture.upright import turned
from solver.photo.pipeline import scanning_searches
from solver.photo.stitch import placed_outline, stitch
from solver.photo.tiled import Tiled, tiling
from solver.work import Work, finish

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
    tiled = finish(tiling(result.pieces, result.assembly))
    tiled = tiled._replace(assembly=turned(tiled.assembly, options.turn // 90))
    print("\n".join(_summary(result, tiled, paths, faults)))
    # Drawn before anything is written, as --force lets an output take a photo's place.
    sheet = options.guide and show_progress(_guide(options, result, tiled, sizes, None))
    if options.json:
        options.json.write_text(written(document(result, tiled, 1)))
    if options.picture:
        write_picture(show_progress(stitch(tiled.pieces, tiled.assembly)), options.picture)
    if options.guide:
        write_picture(sheet, options.guide)


def _guide(
    options: argparse.Namespace,
    result: Scan,
    tiled: Tiled,
    sizes: list[tuple[int, int]],
    box: Image.Image | None,
) -> Work[Image.Image | bytes]:
    paths, (pieces, assembly, parts) = options.photos, tiled
    if options.guide.suffix.lower() == ".pdf":
        from game.cli.printed_guide import printing_guide  # brings ReportLab

        return printing_guide(
            result.assembly, tiled, [path.name for path in paths], map(open_photo, paths), box
        )
    entries = [
        Entry(piece.photo, piece.outline, placed_outline(piece, transform), int(group), bool(part))
        for piece, transform, group, part in zip(
            pieces, assembly.transforms, assembly.groups, parts, strict=True
        )
    ]
    return guide((open_photo(path)[0] for path in paths), sizes, entries)


def _summary(result: Scan, tiled: Tiled, paths: list[Path], faults: list[list[Fault]]) -> Iterator[str]:
    assembly = tiled.assembly
    sizes = np.bincount(assembly.groups)
    joined = sizes[sizes > 1].tolist()
    yield f"Found {counted(len(result.pieces), 'piece')} in {counted(len(paths), 'photo')}."
    shown = {piece.photo for piece in result.pieces}
    shown |= {sighting.photo for piece in result.pieces for sighting in piece.sightings}
    if repeats := sum(bool(piece.sightings) for piece in result.pieces):
        yield f"Seen in more than one photo, and counted once: {counted(repeats, 'piece')}."
    for number, (path, cut_off) in enumerate(zip(paths, result.cut_off, strict=True)):
        if cut_off:
            yield f"{path.name}: left out {counted(len(cut_off), 'piece')} cut off by the edge of the photo."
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
        loose = counted(len(sizes) - len(joined), "loose piece")
        yield f"Not complete: {counted(len(joined), 'certain group')} ({named} pieces) and {loose}."
    else:
        yield "Not complete: no two pieces fit for certain."
