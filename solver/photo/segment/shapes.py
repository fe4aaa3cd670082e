"""Regions that may be pieces, and how good each looks."""

from dataclasses import dataclass

import numpy as np

from solver.arrays import Bools, Floats
from solver.geometry import as_complex
from solver.photo.segment.evidence import Evidence
from solver.photo.segment.raster import dilate, erode, nearest, paint
from solver.photo.trace import area, bends, resample, smooth, trace
from solver.work import Progress, Work

_POINTS = 192
_BATCH = 50
_SMALLEST_AREA = 50
_GRAZE = 0.35  # the share of a piece's side that may lie on the frame


@dataclass(frozen=True, eq=False)
class Shape:
    """A rough outline, in the pixels of the evidence, and its measures."""

    outline: Floats  # (_POINTS, 2)
    centre: tuple[float, float]  # the mean of those points
    area: float
    slack: float  # the part of that area which is blur outside the edge
    flaws: float  # about 0.4 for a smooth outline that follows an edge all the way; past 1 seldom a piece
    spindliness: float  # perimeter squared over area: 16 for a square, 25 to 50 for most pieces
    slenderness: float  # length over width: under 2 for most pieces
    hollows: float  # radians by which the outline turns inward: 0 if convex, 8 to 13 for most pieces
    kinks: float  # how far its notches and spikes are sharper than a die cuts; about 0 for a true outline
    sharpness: float  # the usual edge evidence along it
    exposure: float  # the share of it that has bare surface outside
    framed: float  # the length that lies on the photo's frame

    def is_cut(self, usual: float) -> bool:
        """Whether the frame does more than graze it, given the usual area of a piece."""
        return bool(self.framed >= _GRAZE * usual**0.5)


def shapes_in(mask: Bools, evidence: Evidence) -> Work[list[Shape]]:
    """A mask's regions, without their whiskers and holes."""
    yield Progress(0)
    opened = dilate(erode(mask, 1), 1)
    yield Progress(0)
    outlines = trace(opened, 36)
    yield Progress(0)
    return (yield from judge([line for line in outlines if area(line) > _SMALLEST_AREA], evidence))


def judge(outlines: list[Floats], evidence: Evidence) -> Work[list[Shape]]:
    """Measure traced outlines against the evidence."""
    shapes = []
    for start in range(0, len(outlines), _BATCH):
        yield Progress(start / len(outlines))
        shapes += _measure(outlines[start : start + _BATCH], evidence)
    return shapes


def cover(shapes: list[Shape], evidence: Evidence) -> Bools:
    """The pixels that shapes hold."""
    return paint([shape.outline for shape in shapes], evidence.colour.shape[::-1])


def _measure(outlines: list[Floats], evidence: Evidence) -> list[Shape]:
    height, width = evidence.crest.shape
    areas = np.array([area(line) for line in outlines])
    even = np.stack([resample(smooth(line, 1.0), _POINTS) for line in outlines], axis=1)
    framed = np.minimum(even, (width, height) - even).min(axis=2) < 0.6
    points = as_complex(even)
    steps = np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0)
    lengths = np.abs(steps).sum(axis=0) / 2
    outward = -1j * np.exp(1j * np.angle(steps))
    depths = np.arange(-1, 4)
    crests = nearest(evidence.crest, points[..., None] - outward[..., None] * depths)
    crest = crests[..., :-1].max(axis=2)
    slack = depths[crests.argmax(axis=2)].mean(axis=0) * lengths
    sharpness = np.expm1(np.log1p(crest.clip(0)).mean(axis=0))
    blind = (np.clip(1 - crest / (0.1 * sharpness + 2), 0, 1) * ~framed).mean(axis=0)
    aside = outward * (2 + np.sqrt(areas) / 16)
    faint = nearest(evidence.distance, points + aside) < 0.2 * np.median(
        nearest(evidence.distance, points - aside), axis=0
    )
    exposure = ((nearest(evidence.colour, points + aside) < 6) | faint | framed).mean(axis=0)
    rounded = smooth(steps.real, 1.0) + 1j * smooth(steps.imag, 1.0)
    turns = np.angle(rounded * np.roll(rounded, 1, axis=0).conj())
    curves = smooth(turns, 2.5)
    wobble = np.abs(turns - curves).sum(axis=0)
    hollows = -np.minimum(curves, 0).sum(axis=0)
    kinks = (np.maximum(-bends(points, 4) - 1.2, 0) + 3 * np.maximum(bends(points, 3) - 1.7, 0)).sum(axis=0)
    spokes = (points - points.mean(axis=0)) ** 2
    lean = np.abs(spokes.sum(axis=0)) / np.abs(spokes).sum(axis=0)
    # Grain hides edges, so their absence says less there.
    flaws = wobble / 40 + blind * np.clip(0.3 + float(np.quantile(sharpness, 0.75)) / 6, 0.4, 3)
    rows = np.stack(
        [
            areas,
            slack,
            flaws,
            lengths**2 / areas,
            np.sqrt((1 + lean) / (1.001 - lean)),
            hollows,
            kinks,
            sharpness,
            exposure,
            framed.mean(axis=0) * lengths,
        ],
        1,
    )
    centres = even.mean(axis=0).tolist()
    return [
        Shape(even[:, index].astype(np.float32), tuple(centres[index]), *row)
        for index, row in enumerate(rows.tolist())
    ]
