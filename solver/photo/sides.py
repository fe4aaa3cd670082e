"""Describing the four sides of every piece.

Side 4 * piece + k is the piece's k-th, clockwise. Each runs from one sharpened corner to the next.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import as_complex, as_points
from solver.photo.corners import Corners
from solver.photo.poses import Curves, unit
from solver.photo.rows import slices, stacked
from solver.photo.trace import area, perimeter, smooth
from solver.work import Progress, Work

_LABEL = "Measuring the sides"
SAMPLES = 160
PROBES = np.arange(4, SAMPLES - 4, 4)  # the samples that are compared; the corners are too worn
_WORN = 0.035  # in piece widths, as are the other lengths here
_STRAIGHT = 0.13
_SHORTEST = 0.5


class Cuttable(NamedTuple):
    """A piece, ready to be cut into sides."""

    outline: Floats
    colours: Floats  # (points, depths, 3) along its rim
    corners: Corners


class Tracing(NamedTuple):
    """Sides as they lie in their photos."""

    points: Complexes  # (sides, SAMPLES) evenly spaced photo points
    colours: Floats  # (sides, SAMPLES, depths, 3)
    spans: Ints  # (sides, 2) first and last point of the outline


@dataclass(frozen=True, eq=False)
class Sides:
    """Sides at one scale, in piece widths, each with its chord along the x axis and centred on the origin."""

    curves: Curves
    colours: Floats
    headings: Complexes  # (sides,) with `middles`, the pose that puts a side back on its piece
    middles: Complexes
    lengths: Floats  # (sides,) of the chords
    indices: Floats  # (sides,) edge index: positive for a knob
    flat: Bools  # (sides,) on the puzzle's border

    def __len__(self) -> int:
        return len(self.flat)


def following(sides: Ints, steps: int = 1) -> Ints:
    """The side of the same piece that lies `steps` further clockwise."""
    return (sides & ~3) | ((sides + steps) & 3)


def sides_of(pieces: Ints) -> Ints:
    return (4 * pieces[:, None] + np.arange(4)).ravel()


def trace_sides(cuts: list[tuple[Cuttable, int]]) -> Work[Tracing]:
    """Cut each piece at the given one of its choices of corners."""
    traced = []
    for piece, choice in cuts:
        traced.append(_trace(piece.outline, piece.colours, piece.corners.places[choice]))
        yield Progress(len(traced) / len(cuts), _LABEL)
    return stacked(traced)


def describe(tracing: Tracing, pieces: Ints, correct: Callable[[Complexes, Ints], Complexes]) -> Work[Sides]:
    """The traced sides of these pieces, once `correct` has undone the photos' distortions."""
    parts = []
    yield Progress(0, _LABEL)
    for part in slices(len(pieces), 50):
        points = correct(tracing.points[4 * part.start : 4 * part.stop], pieces[part])
        chords, middles = points[:, -1] - points[:, 0], (points[:, -1] + points[:, 0]) / 2
        headings, lengths = unit(chords), np.maximum(np.abs(chords), 1e-3)
        level = (points - middles[:, None]) * headings.conj()[:, None]
        indices = (level[:, :-1].conj() * level[:, 1:]).imag.sum(axis=1) / 2 / lengths**2
        parts.append((*Curves.through(level), headings, middles, lengths, indices, _wander(level)))
        yield Progress(part.stop / len(pieces), _LABEL)
    level, tangents, headings, middles, lengths, indices, wander = map(
        np.concatenate, zip(*parts, strict=True)
    )
    flat = (wander < max(0.2 * np.quantile(wander, 0.75), 0.004)) & (lengths > _SHORTEST)
    return Sides(Curves(level, tangents), tracing.colours, headings, middles, lengths, indices, flat)


def _trace(outline: Floats, colours: Floats, places: Floats) -> Tracing:
    count = len(outline)
    line = as_complex(smooth(outline, count / 700))
    per_width = abs(area(outline)) ** 0.5 / perimeter(outline) * count
    tips = np.rint(places * count).astype(np.intp)
    worn = max(1, round(_WORN * per_width))
    corners = _sharpen(line, tips, np.arange(worn, max(worn + 2, round(_STRAIGHT * per_width))))
    ends = np.append(tips[1:], tips[0] + count)
    points, sources = [], []
    for side in range(4):
        kept = np.concatenate(
            [[tips[side]], np.arange(tips[side] + worn, ends[side] - worn + 1), [ends[side]]]
        )
        path = line[kept % count]
        path[[0, -1]] = corners[side], corners[(side + 1) % 4]
        along = np.concatenate([[0], np.cumsum(np.abs(np.diff(path)))])
        wanted = np.linspace(0, along[-1], SAMPLES)
        points.append(np.interp(wanted, along, path))
        sources.append(np.rint(np.interp(wanted, along, kept)).astype(np.intp))
    return Tracing(
        np.array(points), colours[np.array(sources) % count], np.column_stack([tips, ends]) % count
    )


def _sharpen(line: Complexes, tips: Ints, arm: Ints) -> Complexes:
    """Where the two sides would meet at each tip, were it not worn."""
    before, after = line[(tips[:, None] - arm) % len(line)], line[(tips[:, None] + arm) % len(line)]
    back, ahead = unit(before @ (arm - arm.mean())), unit(after @ (arm - arm.mean()))
    crossing = (back.conj() * ahead).imag
    reach = ((after.mean(axis=1) - before.mean(axis=1)).conj() * ahead).imag
    meeting = before.mean(axis=1) + back * reach / np.where(np.abs(crossing) > 0.05, crossing, 0.05)
    move = meeting - line[tips]
    corners: Complexes = line[tips] + unit(move) * np.minimum(np.abs(move), np.abs(after[:, 0] - line[tips]))
    return corners


def _wander(level: Complexes) -> Floats:
    """How far each side strays from a straight line, on average."""
    x, y = as_points(level[:, PROBES]).transpose(2, 0, 1)
    x, y = x - x.mean(axis=1, keepdims=True), y - y.mean(axis=1, keepdims=True)
    slope = (x * y).sum(axis=1) / ((x * x).sum(axis=1) + 1e-9)
    wander: Floats = np.abs(y - slope[:, None] * x).mean(axis=1)
    return wander
