"""Describing the four sides of every piece. Each runs clockwise from one sharpened corner to the next."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints, expand_ranges
from solver.geometry import Pose, areas, as_complex, smooth, unit
from solver.photo.colour import rim_colours
from solver.photo.model import Piece, edge_indices
from solver.photo.register.calibration import Calibration
from solver.photo.rows import slices
from solver.square import following, piece_of
from solver.work import Pausing

SAMPLES = 160  # along a side
PROBES = np.arange(4, SAMPLES - 4, 4)  # the samples that are compared; the corners are too worn
_BLUR = 1 / 700  # of the way round an outline: about a pixel
_WORN, _STRAIGHT = 0.035, 0.13  # piece widths from a corner: between these a side points at the true corner
_PARALLEL = 0.05  # the sine of an angle at which two sides meet too far off to tell
_FLAT_SHARE = 0.2  # a border side wanders less than this share of what a knobbed one does
_KNOBBED = 0.75  # the quantile of all sides that is sure to be knobbed
_FLAT_NOISE = 0.004  # piece widths that tracing makes any side wander
_SHORTEST_FLAT = 0.5  # piece widths; a shorter straight side comes from a wrong corner
_ARM = 2, 12  # the samples between which a side's heading at a corner is taken
_VARIETY_WEIGHTS, _BLANK_VARIETY = (0.1, 1, 1), 40  # of the variances of luma and chroma; what light gives
_BATCH = 200  # sides


class Tracing(NamedTuple):
    """Sides as they lie in their photos."""

    points: Complexes  # (sides, SAMPLES) evenly spaced photo points
    colours: Floats  # (sides, SAMPLES, depths, 3)
    spans: Ints  # (sides, 2) first and last point of the outline


class Sides(NamedTuple):
    """Sides as they were cut, each with its chord along the x axis and centred on the origin."""

    points: Complexes  # (sides, SAMPLES)
    tangents: Complexes  # (sides, SAMPLES)
    colours: Floats
    poses: Pose  # (sides,) back to level points
    lengths: Floats  # (sides,) of the chords
    indices: Floats  # (sides,) edge index: positive for a knob
    flat: Bools  # (sides,) on the puzzle's border
    arms: Complexes  # (sides, 2) the headings on which the sides before and after leave its corners
    printed: float  # from 0 for blank pieces, whose colours differ only by noise, to 1

    @property
    def inner(self) -> Ints:
        return np.flatnonzero(~self.flat)

    @property
    def choices(self) -> int:
        """How many sides a mate has to be found among; at least 2, for the sake of logarithms."""
        return max(len(self.inner), 2)


def describe(tracing: Tracing, calibration: Calibration) -> Pausing[Sides]:
    """The traced sides, with the photos' distortions undone."""
    parts = []
    for part in slices(len(tracing.points), _BATCH):
        yield
        sides = np.arange(part.stop - part.start)
        level, moves = calibration.level(tracing.points[part], piece_of(part.start + sides))
        moves[:, 0] += moves[following(sides, -1), -1]  # a corner moves with both its sides
        moves[:, -1] = moves[following(sides), 0]
        cut = level + moves
        headings, middles = unit(cut[:, -1] - cut[:, 0]), (cut[:, -1] + cut[:, 0]) / 2
        points = ((cut - middles[:, None]) * headings.conj()[:, None]).astype(np.complex64)
        tangents = unit(np.gradient(points, axis=1))
        parts.append((points, tangents, headings, middles, edge_indices(points), _wander(points)))
    points, tangents, headings, middles, indices, wander = map(np.concatenate, zip(*parts, strict=True))
    lengths = 2 * points[:, -1].real
    straight = wander < max(_FLAT_SHARE * np.quantile(wander, _KNOBBED), _FLAT_NOISE)
    flat = straight & (lengths > _SHORTEST_FLAT)
    every, (near, far) = np.arange(len(points)), _ARM
    back, ahead = ((points[:, b] - points[:, a]) * headings for a, b in ((~near, ~far), (near, far)))
    arms = unit(np.column_stack([back[following(every, -1)], ahead[following(every)]]) / headings[:, None])
    variety = float(tracing.colours[:, PROBES[::4], -1].var(axis=(0, 1)) @ _VARIETY_WEIGHTS)
    poses, printed = Pose(headings, middles), variety / (variety + _BLANK_VARIETY)
    return Sides(points, tangents, tracing.colours, poses, lengths, indices, flat, arms, printed)


def trace_sides(piece: Piece, places: Floats) -> Tracing:
    """Cut a piece at four corners, given as shares of the way round it."""
    return trace_batch([piece], places[None])


def trace_batch(pieces: list[Piece], places: Floats) -> Tracing:
    """`trace_sides` for one of `pixels.batches`, with (pieces, 4) places."""
    outlines = np.stack([piece.outline for piece in pieces], axis=1)
    count, raw = len(outlines), as_complex(outlines).T
    lines = as_complex(smooth(outlines, count * _BLUR)).T
    per_width = np.abs(areas(raw)) ** 0.5 / np.abs(raw - np.roll(raw, 1, axis=1)).mean(axis=1)
    tips = np.rint(places * count).astype(np.intp)
    worn = np.rint(_WORN * per_width).clip(1).astype(np.intp)
    corners = _sharpen(lines, tips, worn, np.rint(_STRAIGHT * per_width).clip(worn + 2)).ravel()
    spans = np.dstack([tips, np.column_stack([tips[:, 1:], tips[:, 0] + count])]).reshape(-1, 2)
    # The sides' paths stand end to end: a corner, the points that are not worn, and the next corner.
    every, worn = np.arange(len(spans)), worn.repeat(4)
    lengths = (spans[:, 1] - spans[:, 0] + 1 - 2 * worn).clip(0) + 2
    sides, kept = expand_ranges(spans[:, 0] + worn - 1, lengths)
    ends = np.column_stack([lengths.cumsum() - lengths, lengths.cumsum() - 1])
    kept[ends] = spans
    path = lines[piece_of(sides), kept % count]
    path[ends] = corners[np.column_stack([every, following(every)])]
    steps = np.abs(np.diff(path, prepend=0))
    steps[ends[:, 0]] = 1
    along = steps.cumsum()
    wanted = np.linspace(along[ends[:, 0]], along[ends[:, 1]], SAMPLES, axis=1)
    sources = np.rint(np.interp(wanted, along, kept)).astype(np.intp) % count
    colours = rim_colours(pieces).reshape(len(pieces) * count, -1, 3)
    colours = colours.take(piece_of(every)[:, None] * count + sources, axis=0)
    return Tracing(np.interp(wanted, along, path), colours, spans % count)


def _sharpen(lines: Complexes, tips: Ints, near: Ints, far: Floats) -> Complexes:
    """Where sides would meet at (pieces, 4) tips, were they not worn, by the points from `near` to `far`."""

    def points(steps: Ints) -> Complexes:
        return np.take_along_axis(lines[:, None], (tips[..., None] + steps) % lines.shape[1], axis=2)

    arm, near, far = np.arange(int(far.max())), near[:, None, None], far[:, None, None]
    shares = ((arm >= near) & (arm < far)) / (far - near)
    leverage = shares * (arm - (near + far - 1) / 2)
    (before, back), (after, ahead) = (
        ((arms * shares).sum(axis=2), unit((arms * leverage).sum(axis=2)))
        for arms in map(points, (-arm, arm))
    )
    crossing, reach = (back.conj() * ahead).imag, ((after - before).conj() * ahead).imag
    meeting = before + back * reach / np.where(np.abs(crossing) > _PARALLEL, crossing, _PARALLEL)
    worn = points(0 * near)[..., 0]
    move = meeting - worn
    corners: Complexes = worn + unit(move) * np.minimum(np.abs(move), np.abs(points(near)[..., 0] - worn))
    return corners


def _wander(points: Complexes) -> Floats:
    """How far each side strays from its best straight line, on average."""
    centred = points[:, PROBES] - points[:, PROBES].mean(axis=1, keepdims=True)
    heading = unit((centred * centred.real).sum(axis=1, keepdims=True))
    wander: Floats = np.abs((centred * heading.conj()).imag).mean(axis=1)
    return wander
