"""`jagsaw scan`: solve a real jigsaw from photos of its loose pieces."""

import argparse
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from PIL import Image

from game.cli.outputs import check_outputs
from game.cli.progress import show_progress
from game.cli.scan_json import document, written
from game.cli.scan_summary import summary
from game.cli.searching import search_file
from game.host.own_pictures import write_picture
from game.host.pictures import open_photo
from game.host.refusals import picture_format, undecodable
from game.host.workers import in_parallel
from solver.photo import Scan
from solver.photo.guide import Entry, guide
from solver.photo.model import Fault, Found
from solver.photo.picture.upright import turned
from solver.photo.pipeline import NO_PIECES, scanning_searches
from solver.photo.stitch import placed_outline, stitch
from solver.photo.tiled import Tiled, tiling
from solver.work import InputError, Work, finish


def run(options: argparse.Namespace) -> int:
    inputs = [*options.photos, *filter(None, [options.box])]
    check_outputs(
        [(options.json, "JSON result"), (options.picture, "picture"), (options.guide, "picture")],
        inputs,
        options.force,
    )
    for path in inputs:
        if not picture_format(path):
            raise undecodable(path.name, path)
    if options.json or options.picture or options.guide or not options.play:
        _solve(options)
    if options.play:
        from game.cli.play import play_photos  # brings pygame

        return play_photos(options.photos, options.turn // 90, options.box)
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

    lid, factor = open_photo(options.box) if options.box else (None, 1)
    box = None
    if lid:
        from solver.photo.box import BoxPicture  # most scans never need it

        box = BoxPicture(lid)
    with closing(in_parallel(search_file, list(enumerate(paths)), search_file, "Finding pieces")) as searches:
        result = show_progress(scanning_searches(map(noted, searches), len(paths), box))
    on_box = [replace(each, at=(each.at[0] * factor, each.at[1] * factor)) for each in result.assembly.on_box]
    result = result._replace(assembly=replace(result.assembly, on_box=on_box))  # in the file's own pixels
    tiled = finish(tiling(result.pieces, result.assembly))
    if not tiled.pieces:
        raise InputError(NO_PIECES)
    tiled = tiled._replace(assembly=turned(tiled.assembly, options.turn // 90))
    print("\n".join(summary(result, tiled, paths, faults, options.box)))
    # Drawn before anything is written, as --force lets an output take a photo's place.
    sheet = options.guide and show_progress(_guide(options, result, tiled, sizes, lid))
    if options.json:
        options.json.write_text(written(document(result, tiled)))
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
