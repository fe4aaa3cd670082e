"""Puzzle files of polygons: one piece a line, as x, y and teeth for each side (see docs/cuts.md)."""

import re
from pathlib import Path
from typing import TextIO

import numpy as np

from solver.polygon import MAX_POLYGONS, MAX_SIDES, Polygons, malformed
from solver.teeth.files import POLYGONS, field_lines, opened
from solver.teeth.index import MAX_TEETH
from solver.work import InputError, Progress, Work

_TEETH = "v_^"
_LEGEND = f"""\
# A Jagsaw puzzle. Each line is a piece: clockwise, the x and y of each corner and
# then the side that starts there. ^ is a bump, v is a cavity and _ is flat.
# A flat side may end in @ and the degrees through which it curves.
{POLYGONS}
"""
_DECIMALS = 7  # rounding adds up along the joins, and must stay within the slack across the largest puzzle
_NUMBER = r"[-+]?(?:[0-9]{1,9}\.?[0-9]*|\.[0-9]+)(?:e-[0-9]+)?"
_SIDE = re.compile(rf"({_NUMBER}) ({_NUMBER}) ([v_^]+)(?:@({_NUMBER}))?")
_LINES_PER_PAUSE = 500


def write_polygons(path: Path, pieces: Polygons) -> None:
    lines, letters = [_LEGEND], np.array(list(_TEETH))[pieces.profiles + 1]
    teeth = letters.view(f"U{letters.shape[2]}")[..., 0].tolist()
    counts = pieces.side_counts.tolist()
    corners, bends = (pieces.corners.round(_DECIMALS) + 0).tolist(), pieces.bends.round(2).tolist()
    for count, *sides in zip(counts, corners, teeth, bends, strict=True):
        texts = [
            f"{corner.real:.{_DECIMALS}f} {corner.imag:.{_DECIMALS}f} {side}" + f"@{bend:g}" * bool(bend)
            for corner, side, bend in zip(*sides, strict=True)
        ]
        lines.append("  ".join(texts[:count]) + "\n")
    path.write_bytes("".join(lines).encode())


def read_polygons(path: Path) -> Work[Polygons]:
    with opened(path) as (file, size):
        return (yield from _read(file, size))


def _read(file: TextIO, size: int) -> Work[Polygons]:
    numbers: list[int] = []
    rows: list[list[tuple[complex, str, float]]] = []
    for number, position, fields in field_lines(file):
        if number % _LINES_PER_PAUSE == 0:
            yield Progress(position / max(size, position), "Reading the pieces")
        if not fields or (fields == [POLYGONS] and not rows):
            continue
        rows.append([_side(" ".join(fields[at : at + 3]), number) for at in range(0, len(fields), 3)])
        numbers.append(number)
        teeth = len(rows[0][0][1])
        if not 3 <= len(rows[-1]) <= MAX_SIDES:
            raise InputError(f"line {number} has {len(rows[-1])} sides, but a piece has 3 to {MAX_SIDES}")
        if teeth > MAX_TEETH or any(len(side[1]) != teeth for side in rows[-1]):
            raise InputError(f"line {number}: all sides need the same number of teeth, {MAX_TEETH} at most")
        if len(rows) > MAX_POLYGONS:
            raise InputError(f"it has more polygons than the limit of {MAX_POLYGONS:,}")
    if not rows:
        raise InputError("it holds no pieces")
    columns = max(map(len, rows))
    padded = [side for row in rows for side in row + [(row[0][0], "_" * teeth, 0.0)] * (columns - len(row))]
    corners, sides, bends = zip(*padded, strict=True)
    values = "".join(sides).encode().translate(bytes.maketrans(_TEETH.encode(), b"\xff\x00\x01"))
    profiles = np.frombuffer(values, np.int8).reshape(-1, columns, teeth)
    pieces = Polygons(np.reshape(corners, (-1, columns)), profiles, np.reshape(bends, (-1, columns)))
    if (wrong := malformed(pieces)).any():
        raise InputError(
            f"line {numbers[wrong.argmax()]} is not a piece: its corners must differ and run clockwise "
            "with y down, its sides must not cross, and only flat ones may curve"
        )
    return pieces


def _side(text: str, line: int) -> tuple[complex, str, float]:
    if not (match := _SIDE.fullmatch(text)):
        raise InputError(f"line {line} has {text[:60]!r}, which is not x, y and a side made of ^, v and _")
    return complex(float(match[1]), float(match[2])), match[3], float(match[4] or 0)
