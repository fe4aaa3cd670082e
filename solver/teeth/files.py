"""Puzzle files: one piece a line, as four rows of teeth or as four colours (see docs/puzzle-files.md)."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np

from solver.arrays import Ints
from solver.teeth.index import MAX_PIECES, MAX_TEETH, UNKNOWN, index_colours
from solver.teeth.search.rectangle import rectangles
from solver.work import InputError, Progress, Work

MAX_BYTES = 600_000_000
MAX_LINE = 10_000
POLYGONS = "jagsaw-polygons"

_TEETH, _VALUES = b"v_^?", np.array([-1, 0, 1, UNKNOWN], np.int8).tobytes()
_UNKNOWN_SIDE = "?"  # alone, it stands for all the teeth of a side
_LEGEND = """\
# A Jagsaw puzzle. Each line is a piece: its top, right, bottom and left sides,
# each read clockwise. ^ is a bump, v is a cavity, _ is flat and ? is unknown.
"""
_SEPARATORS = str.maketrans(",;\"'", "    ")
_COMMENT = re.compile(r"#(?!n/a\b|name\?|(value|ref|num|null|div/0)!).*")  # not a spreadsheet's error
_SIDE_NAMES = ["top right bottom left", "up right down left", "north east south west", "n e s w"]
_SIDES = re.compile(r"[v_^?]+")
_COLOUR = re.compile(r"[0-9]{1,9}(\.0*)?")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]*)?")
_BOARD = re.compile(r"([0-9]{1,9})(?:(?: ?[x×] ?| )([0-9]{1,9}))?")
_MOST_HEADING_LINES = 50  # so that a long file of something else is refused at once
_LINES_PER_PAUSE = 5000


def write_puzzle(path: Path, profiles: Ints) -> None:
    """Write pieces, (pieces, 4, teeth)."""
    count, _, teeth = profiles.shape
    text = np.full((count, 4, teeth + 1), ord(" "), np.uint8)
    letters = profiles.astype(np.int8).tobytes().translate(bytes.maketrans(_VALUES, _TEETH))
    text[:, :, :-1] = np.frombuffer(letters, np.uint8).reshape(profiles.shape)
    text[:, -1, -1] = ord("\n")
    path.write_bytes(_LEGEND.encode() + text.tobytes())


def read_puzzle(path: Path) -> Work[Ints]:
    """Teeth, (pieces, 4, teeth), or an edge-matching file's colours, (pieces, 4)."""
    if holds_polygons(path):
        raise InputError(f"{path}: it holds polygons, which only `jagsaw solve` and `read_polygons` take.")
    with opened(path) as (file, size):
        return (yield from _read(file, size))


def holds_polygons(path: Path) -> bool:
    """Whether the word that announces polygons stands alone among the headings."""
    with opened(path) as (file, _):
        return any(fields == [POLYGONS] for *_, fields in islice(field_lines(file), _MOST_HEADING_LINES))


@contextmanager
def opened(path: Path) -> Iterator[tuple[TextIO, int]]:
    """A puzzle file and its size. Any refusal is given the file's name."""
    size = path.stat().st_size
    try:
        if size > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
        # Bytes that are not UTF-8 do no harm in a comment, and anywhere else they are reported.
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            yield file, size
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None


def _read(file: TextIO, size: int) -> Work[Ints]:
    board: tuple[int, int] | None = None
    teeth: int | None = None  # per side, or 0 for colours; the first side that is not a lone ? decides
    header: list[str] = []
    columns: list[int] = []  # where the header puts the four sides
    rows: list[str] = []
    for number, position, fields in field_lines(file):
        if number % _LINES_PER_PAUSE == 0:
            yield Progress(position / max(size, position), "Reading the pieces")
        if not fields:
            continue
        if not rows:
            if board is None and (match := _BOARD.fullmatch(" ".join(fields))):
                board = int(match[1]), int(match[2] or match[1])
                continue
            if number <= _MOST_HEADING_LINES and _is_heading(fields):
                header = fields
                continue
            columns = _side_columns(header) if len(header) == len(fields) else []
        if columns:
            if len(fields) != len(header):
                raise InputError(f"line {number} has {len(fields)} fields, but the header has {len(header)}")
            fields = [fields[column] for column in columns]
        if teeth is None and (first := next((field for field in fields if field != _UNKNOWN_SIDE), None)):
            teeth = len(first) if _SIDES.search(first) and not first[0].isdigit() else 0
            rows = [row * teeth for row in rows]
            if rows and not teeth:
                raise InputError(
                    f"line {number} has colours, but those above it are unknown: only teeth may be"
                )
        if teeth and _UNKNOWN_SIDE in fields:
            fields = [field * teeth if field == _UNKNOWN_SIDE else field for field in fields]
        if problem := _problem(fields, 1 if teeth is None else teeth):
            raise InputError(f"line {number} {problem}")
        rows.append((" " if teeth == 0 else "").join(fields))
        if len(rows) > MAX_PIECES:
            raise InputError(f"it has more pieces than the limit of {MAX_PIECES:,}")
    if not rows:
        raise InputError("it holds no pieces")
    if board and board[0] * board[1] != len(rows):
        raise InputError(
            f"it begins with a board of {board[0]} by {board[1]} but holds {len(rows):,} pieces; "
            "remove that line to solve them all the same"
        )
    if teeth != 0:
        values = "".join(rows).encode().translate(bytes.maketrans(_TEETH, _VALUES))
        return np.frombuffer(values, np.int8).reshape(len(rows), 4, -1)
    colours = np.loadtxt(rows, ndmin=2).astype(np.int32)
    if board and sorted(board) not in [sorted(found[:2]) for found in rectangles(index_colours(colours))]:
        raise InputError(f"its sides of colour 0 do not make the border of a {board[0]} by {board[1]} board")
    return colours


def field_lines(file: TextIO) -> Iterator[tuple[int, int, list[str]]]:
    """Each line's number, the characters read so far, and its fields."""
    position = 0
    for number, line in enumerate(iter(partial(file.readline, MAX_LINE), ""), start=1):
        if "\0" in line:
            raise InputError("it is not plain text; save it as UTF-8")
        if len(line) == MAX_LINE:
            raise InputError(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
        position += len(line)
        yield number, position, _COMMENT.sub("", line.lower()).translate(_SEPARATORS).split()


def _is_heading(fields: list[str]) -> bool:
    """Whether a line is a title or column names. A mistyped piece must be reported, not skipped."""
    known = [field for field in fields if field.strip("?")]  # a title may have a question mark too
    numbers = sum(bool(_NUMBER.fullmatch(field)) for field in known) + len(fields) - len(known)
    return numbers < 3 and not any("^" in field or _SIDES.fullmatch(field) for field in known)


def _side_columns(header: list[str]) -> list[int]:
    """The columns of the four sides, clockwise from the top, if the header names them."""
    names = next((names for names in map(str.split, _SIDE_NAMES) if {*names} <= {*header}), [])
    return [header.index(name) for name in names]


def _problem(fields: list[str], teeth: int) -> str | None:
    """What keeps a line from being a piece with so many teeth a side, or with colours if none."""
    pattern, wanted = (_SIDES, "a side made of ^, v, _ and ?") if teeth else (_COLOUR, "a colour number")
    for field in fields:
        if not pattern.fullmatch(field):
            return f"has {field[:40]!r}, which is not {wanted} (a comment starts with #)"
    if len(fields) != 4:
        return f"has {len(fields)} {'sides' if teeth else 'numbers'}, but a piece has 4"
    if teeth > MAX_TEETH:
        return f"has {teeth} teeth on a side, more than the limit of {MAX_TEETH}"
    for field in fields if teeth else ():
        if len(field) != teeth:
            return f"has a side with {len(field)} teeth, but the first side has {teeth}"
    return None
