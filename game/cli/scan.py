"""`jagsaw scan`: solve a real jigsaw from photos of its loose pieces."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from game.cli.progress import show_progress
from game.host.pictures import open_picture
from solver.photo import Scan, scan
from solver.photo.guide import Entry, guide
from solver.photo.stitch import placed_outline, stitch
from solver.work import InputError

_PICTURE_TYPES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp", ".gif", ".pdf")
_MOST_GROUPS_NAMED = 8


def run(options: argparse.Namespace) -> int:
    for path in (options.picture, options.guide):
        if path and path.suffix.lower() not in _PICTURE_TYPES:
            raise InputError(f"{path.name}: a picture's name must end in one of {', '.join(_PICTURE_TYPES)}")
    if options.json or options.picture or options.guide or not options.play:
        _solve(options)
    if options.play:
        from game.cli.play import play_photos  # brings pygame

        return play_photos(options.photos)
    return 0


def _solve(options: argparse.Namespace) -> None:
    paths: list[Path] = options.photos
    sizes: list[tuple[int, int]] = []

    def measured(photo: Image.Image) -> Image.Image:
        sizes.append(photo.size)
        return photo

    result = show_progress(scan((measured(open_picture(path)) for path in paths), len(paths)))
    print("\n".join(_summary(result, paths)))
    pieces, assembly = result.pieces, result.assembly
    entries = [
        Entry(piece.photo, piece.outline, placed_outline(piece, transform), int(group))
        for piece, transform, group in zip(pieces, assembly.transforms, assembly.groups, strict=True)
    ]
    if options.json:
        options.json.write_text(json.dumps(_document(result, entries), separators=(",", ":")) + "\n")
    if options.picture:
        _save(show_progress(stitch(pieces, assembly)), options.picture)
    if options.guide:
        _save(show_progress(guide(map(open_picture, paths), sizes, entries)), options.guide)


def _summary(result: Scan, paths: list[Path]) -> Iterator[str]:
    assembly = result.assembly
    sizes = np.bincount(assembly.groups)
    joined = sizes[sizes > 1].tolist()
    yield f"Found {_counted(len(result.pieces), 'piece')} in {_counted(len(paths), 'photo')}."
    for number, (path, cut_off) in enumerate(zip(paths, result.cut_off, strict=True)):
        if cut_off:
            yield f"{path.name}: left out {_counted(len(cut_off), 'piece')} cut off by the edge of the photo."
        elif all(piece.photo != number for piece in result.pieces):
            yield f"{path.name}: no pieces found."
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


def _document(result: Scan, entries: list[Entry]) -> dict[str, object]:
    cells = result.assembly.cells
    return {
        "complete": result.assembly.complete,
        "pieces": [
            {
                "photo": entry.photo,
                "outline": entry.outline.astype(float).round(2).tolist(),
                "group": entry.group,
                "placed": entry.placed.round(2).tolist(),
                "cell": None if cells is None else cells[index].tolist(),
            }
            for index, entry in enumerate(entries)
        ],
        "cut_off": [
            {"photo": photo, "outline": outline.astype(float).round(2).tolist()}
            for photo, outlines in enumerate(result.cut_off)
            for outline in outlines
        ],
    }


def _save(picture: Image.Image, path: Path) -> None:
    picture.save(path, quality=90, compress_level=1)
