"""The saved-game format, as docs/maintaining/save-format.md describes it.

A game has two parts: the puzzle, which is large and written once, and the state, which is written often.
"""

import json
import time
from dataclasses import replace
from typing import Any

import numpy as np

from game.sources.filed import MOST_ALIKE, Filed, filed_puzzle
from game.sources.generated import Teeth, toothed_puzzle
from game.sources.photographed import FINDING, Photographed
from game.storage import archive, jpegs
from game.storage.archive import DamagedError, Members, read_array, read_json, require
from game.storage.privacy import public_title, trimmed_photos
from game.table.game import Game, one_line
from game.table.history import ENTRY, MOST_ENTRIES, History
from game.table.puzzle import FIT, MOST_PIECES, Art, Photos, Puzzle, Records
from game.table.table import MOST_TRAYS, Table
from game.table.trays import usual_name
from game.table.turning import turned_puzzle
from solver.make.edge_styles import CUTS
from solver.polygon import Polygons, malformed
from solver.work import InputError, Progress, Work, portion

VERSION = 2
SUFFIX = ".jagsaw"
SUMMARY = ("game.json", "thumbnail.jpg")
ART = np.dtype([("anchor", "<c16"), ("home", "<c16"), ("upright", "<f4")])
NUMBER = (int, float)


class NewerError(DamagedError):
    """A later version of the format."""


def export_game(game: Game) -> Work[bytes]:
    """A file to pass on. It holds no file name, and of any photos only what lies near the pieces."""
    public = replace(game, title=public_title(game), review="")
    state = state_members(state_fields(public), game.thumbnail, bytes(moves_of(game)))
    puzzle = yield from portion(puzzle_members(game.table.puzzle), 0, 0.5)
    if photos := game.table.puzzle.source.photos:
        puzzle |= _photo_members((yield from portion(trimmed_photos(photos), 0.5, 0.9)))
    return (yield from portion(archive.pack(state | puzzle), 0.9, 1))


def import_game(name: str, data: bytes) -> Work[Game]:
    try:
        members = yield from portion(archive.unpack(data), 0, 0.1)
        game = yield from portion(read_game(members), 0.1, 1)
    except DamagedError as error:
        raise InputError(f"{name} {error}.") from None
    game.timed = False  # who made its moves, and how fast, is only the file's word
    return game


def state_fields(game: Game) -> dict[str, Any]:
    table = game.table
    return {
        "version": VERSION,
        "title": game.title,
        "title_from_file": game.title_from_file,
        "code": table.puzzle.code,
        "review": game.review,
        "pieces": table.puzzle.count,
        "progress": table.progress,
        "finished": bool(table.finished),
        "saved_at": time.time(),
        "seconds": game.seconds,
        "hints": game.hints,
        "auto_joins": table.history.auto_joins,
        "trays": max([*game.trays, int(table.history.entries["tray"].max())]),
        "tray_names": {str(tray): name for tray, name in game.trays.items()},
        "board": table.has_board,
        "placed": int(table.locked.sum()),
        "for_child": game.for_child,
        "mystery": game.mystery,
        "timed": game.timed,
        "view": game.view,
        "turns": table.puzzle.art.turns,
        "cursor": table.history.cursor,
    }


def moves_of(game: Game) -> memoryview:
    """The bytes of moves.bin, uncopied: the next move may change them."""
    return game.table.history.entries.view(np.uint8).data


def state_members(fields: dict[str, Any], thumbnail: bytes, moves: bytes) -> Members:
    return {"game.json": json.dumps(fields).encode(), "thumbnail.jpg": thumbnail, "moves.bin": moves}


def puzzle_members(puzzle: Puzzle) -> Work[Members]:
    art, source = puzzle.art, puzzle.source
    places = np.zeros(puzzle.count, ART)
    places["anchor"], places["home"], places["upright"] = art.anchors, art.homes, art.upright
    fields: dict[str, Any] = {"code": puzzle.code, "turn_step": puzzle.turn_step, "unit": art.unit}
    fields |= {"width": art.picture.width, "height": art.picture.height, "seamless": art.seamless}
    members = {"art.bin": places.tobytes()}
    if isinstance(source, Teeth):
        fields |= {"kind": "teeth", "cut": source.cut, "fiendish": source.fiendish}
        members["teeth.bin"] = source.profiles.astype("i1").tobytes()
        if source.bodies:
            fields["kind"] = "polygons"
            members["corners.bin"] = source.bodies.corners.astype("<c16").tobytes()
            members["bends.bin"] = source.bodies.bends.astype("<f8").tobytes()
        if isinstance(source, Filed):
            fields["kind"] = "file"
            members |= (
                {} if source.colours is None else {"colours.bin": source.colours.astype("<i4").tobytes()}
            )
    elif isinstance(source, Photographed):
        fields |= {"kind": "photos", "complete": bool(source.complete), "turns": art.turns}
        members |= _photo_members(source.photos.jpegs)
        members |= {
            "outlines.bin": puzzle.outlines.astype("<c8").tobytes(),
            "fits.bin": puzzle.found_fits.tobytes(),
            "photo.bin": source.photos.photo.astype("<i4").tobytes(),
            "photo-outlines.bin": source.photos.outlines.astype("<c8").tobytes(),
            "groups.bin": source.groups.astype("<i4").tobytes(),
            "findings.bin": source.findings.tobytes(),
            "candidates.bin": source.candidates.astype("<i4").tobytes(),
        }
        if puzzle.parts.any():
            members["parts.bin"] = puzzle.parts.astype("<i4").tobytes()
        if source.indexed is not None:
            members["indexed.bin"] = source.indexed.astype("<i4").tobytes()
    bands = yield from jpegs.to_bands(art.picture, "picture")
    return {"puzzle.json": json.dumps(fields).encode()} | members | bands


def read_summary(members: Members) -> dict[str, Any]:
    _check_version(members, "game.json")
    counts = dict.fromkeys(("pieces", "hints", "auto_joins", "trays", "cursor"), int)
    amounts = dict.fromkeys(("progress", "saved_at", "seconds"), NUMBER)
    fields = read_json(members, "game.json", title=str, finished=bool, **counts, **amounts)
    require(0 < fields["pieces"] <= MOST_PIECES, f"a game has at most {MOST_PIECES:,} pieces")
    fields["title"] = one_line(fields["title"])
    return fields


def read_review_summary(members: Members) -> dict[str, Any]:
    """Here, so that the shelf can be listed without loading the photo solver."""
    _check_version(members, "review.json")
    summary = read_json(members, "review.json", shots=list, pieces=int, played=bool, saved_at=NUMBER)
    if "links" in summary:
        read_json(members, "review.json", links=str, placed=int, total=int, whole=int, finished=bool)
    return summary


def read_game(members: Members) -> Work[Game]:
    fields = read_summary(members)
    count, cursor, trays = fields["pieces"], fields["cursor"], fields["trays"]
    puzzle = yield from _read_puzzle(members, count)
    entries = read_array(members, "moves.bin", ENTRY, -1)
    require(count <= cursor <= len(entries) <= MOST_ENTRIES, "moves are missing")
    require(_within(entries["piece"], count) and _within(entries["group"], count), "a move names no piece")
    require((entries["piece"][:count] == np.arange(count)).all(), "the deal is incomplete")
    require(trays <= MOST_TRAYS and _within(entries["tray"], trays + 1), "a move names no tray")
    yield Progress(1, "Opening")
    table = Table(puzzle, History(entries, count, cursor))
    require((table.group[table.group] == table.group).all(), "its groups contradict each other")
    view: Any = fields.get("view")
    usable = (
        isinstance(view, list)
        and len(view) == 3
        and all(isinstance(v, NUMBER) and abs(v) < 1e6 for v in view)
    )
    view = tuple(view) if usable and view[2] > 0.1 else None
    thumbnail = members.get("thumbnail.jpg", b"")
    table.history.earlier_auto_joins = max(0, fields["auto_joins"] - table.history.auto_joins)
    game = Game(
        table, fields["title"], fields["seconds"], fields["hints"], _tray_names(fields), view, thumbnail
    )
    game.for_child, game.mystery = bool(fields.get("for_child")), bool(fields.get("mystery"))
    game.timed = fields.get("timed") is not False
    table.use_board(bool(fields.get("board")))
    game.title_from_file = bool(fields.get("title_from_file", not puzzle.code))  # version 1 could not rename
    return game


def _tray_names(fields: dict[str, Any]) -> dict[int, str]:
    """Version 1 only counted its trays."""
    usual = {str(tray): usual_name(tray) for tray in range(1, fields["trays"] + 1)}
    names = fields.get("tray_names", usual)
    require(isinstance(names, dict) and names.keys() <= usual.keys(), "its trays have no names")
    return {int(tray): one_line(str(name)) for tray, name in names.items()}


def _check_version(members: Members, name: str) -> None:
    if read_json(members, name, version=int)["version"] > VERSION:
        raise NewerError("was saved by a newer Jagsaw. Update Jagsaw to open it")


def _read_puzzle(members: Members, count: int) -> Work[Puzzle]:
    fields = read_json(
        members,
        "puzzle.json",
        kind=str,
        code=str,
        turn_step=int,
        unit=NUMBER,
        width=int,
        height=int,
        seamless=bool,
    )
    picture = yield from portion(
        jpegs.from_bands(members, "picture", fields["width"], fields["height"]), 0, 0.9
    )
    places = read_array(members, "art.bin", ART, count)
    require(1e-4 < fields["unit"] <= max(picture.size), "its picture has no scale")
    require((np.abs(places["home"]) <= 4 * count + 4).all(), "a piece lies far outside the picture")
    art = Art(
        picture, fields["unit"], places["anchor"], places["upright"], places["home"], fields["seamless"]
    )
    code, step = one_line(fields["code"]), fields["turn_step"]
    if fields["kind"] == "photos":
        outlines, fits, photos = _read_photos(members, count)
        # The puzzle is stored once, and the picture may have been turned since.
        stored, wanted = (read_json(members, name).get("turns", 0) for name in ("puzzle.json", "game.json"))
        require(all(turns in range(4) and type(turns) is int for turns in (stored, wanted)), "it has no top")
        puzzle = Puzzle(code, outlines, replace(art, turns=stored), fits, photos, step)
        return turned_puzzle(puzzle, wanted - stored)

    corners = read_array(members, "corners.bin", "<c16", count, -1) if fields["kind"] == "polygons" else None
    profiles = read_array(members, "teeth.bin", "i1", count, 4 if corners is None else corners.shape[1], -1)
    require(0 < profiles.shape[2] <= 32 and _within(profiles + 1, 3), "its teeth are not teeth")
    sides = profiles.reshape(-1, profiles.shape[2])
    _, repeats = np.unique(
        sides[sides.any(axis=1)] @ 3 ** np.arange(sides.shape[1], dtype=np.int64), return_counts=True
    )
    require(repeats.max(initial=0) <= MOST_ALIKE, "too many of its sides are alike")
    require(fields.get("cut") in CUTS, "its cut is unknown")
    teeth = Teeth(profiles, fields["cut"], bool(fields.get("fiendish")))
    if corners is not None:
        pieces = Polygons(corners, profiles, read_array(members, "bends.bin", "<f8", *corners.shape))
        require(repeats.max(initial=0) == 1, "some of its sides are alike")
        require(np.abs(corners).max() < 50 and not malformed(pieces).any(), "its pieces are not polygons")
        teeth = Teeth(profiles, teeth.cut, False, pieces)
    if fields["kind"] == "file":
        colours = read_array(members, "colours.bin", "<i4", count, 4) if "colours.bin" in members else None
        filed = Filed(profiles, teeth.cut, teeth.fiendish, colours=colours)
        return (yield from portion(filed_puzzle(filed, art), 0.9, 1))
    return (yield from portion(toothed_puzzle(code, teeth, art, step), 0.9, 1))


def _read_photos(members: Members, count: int) -> tuple[Records, Records, Photographed]:
    outlines = read_array(members, "outlines.bin", "<c8", count, -1)
    fits = read_array(members, "fits.bin", FIT, -1)
    findings = read_array(members, "findings.bin", FINDING, len(fits))
    photos = Photos(
        archive.in_folder(members, "photos"),
        read_array(members, "photo.bin", "<i4", count),
        read_array(members, "photo-outlines.bin", "<c8", *outlines.shape),
        read_array(members, "parts.bin", "<i4", count) if "parts.bin" in members else None,
    )
    source = Photographed(
        photos,
        read_array(members, "groups.bin", "<i4", count),
        findings,
        read_array(members, "candidates.bin", "<i4", -1),
        read_json(members, "puzzle.json", complete=bool)["complete"],
        read_array(members, "indexed.bin", "<i4", len(fits), 2) if "indexed.bin" in members else None,
    )
    points = outlines.shape[1]
    require(3 <= points <= 4096 and 0.1 < np.abs(outlines).max() < 50, "its outlines have no sensible size")
    numbers = fits["piece"], fits["mate"], source.groups, source.candidates
    require(all(_within(values, count) for values in numbers), "a fit names no piece")
    require(_within(fits["span"], points) and _within(fits["mate_span"], points), "a fit is off its outline")
    require(photos.parts is None or _within(photos.parts, count + 1), "a built part is missing")
    require(_within(photos.photo, len(photos.jpegs)), "a photo is missing")
    return outlines, fits, source


def _photo_members(photos: list[bytes]) -> Members:
    return {f"photos/{index:04}.jpg": jpeg for index, jpeg in enumerate(photos)}


def _within(values: Records, limit: int) -> bool:
    return bool(((values >= 0) & (values < limit)).all())
