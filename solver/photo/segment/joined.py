"""Parting two pieces that are joined, or that lie flush, along the dark line between them.

The random walker (Grady, 2006): hold one end of the region at -1 and the other at +1, let the potential
settle with dark lines as insulators, and cut where it is 0. Gaps in the line do no harm.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Complexes, Floats
from solver.geometry import area
from solver.photo.segment.raster import blur, bounds, dilate, erode, fill_holes, opening, paint
from solver.photo.trace import trace
from solver.work import Pausing


class Halves(NamedTuple):
    outlines: list[Floats]  # two, in the image's pixels
    seamed: bool  # whether a line shows nearly all along the cut, and winds as a knob does


def halve(image: Image.Image, outline: Floats, stroke: Complexes | None = None) -> Pausing[Halves | None]:
    """Cut across a region's length, or near a stroke that crosses it."""
    box = bounds(outline, image.size, 2 + area(outline) ** 0.5 / p.CROP_MARGIN)
    scale = min(p.PAIR_WIDTH / area(outline) ** 0.5, p.MOST_ENLARGING)
    size = round((box[2] - box[0]) * scale), round((box[3] - box[1]) * scale)
    grey = image.resize(size, Image.Resampling.BILINEAR, box, reducing_gap=2).convert("L")
    scales = np.array(size) / (box[2] - box[0], box[3] - box[1])
    # Pale print may have let the outline in through a gap.
    swollen = dilate(paint([(outline - box[:2]) * scales], size), p.SEAM_REACH)
    mask = erode(fill_holes(swollen, swollen.size), p.SEAM_REACH)
    rows, columns = np.nonzero(mask)
    points = columns / scales[0] + box[0] + 1j * (rows / scales[1] + box[1])
    held = np.zeros(mask.shape, np.float32)
    held[mask] = (
        _ends(points) if stroke is None else _sides(points, stroke, p.STROKE_SLACK * area(outline) ** 0.5)
    )
    if held.min() == 0 or held.max() == 0 or not (inner := erode(mask, p.SEAM_REACH + 1)).any():
        return None
    yield
    lines = _valleys(np.log(np.asarray(grey, np.float32) + p.BLACK))
    lines /= np.quantile(lines[inner], p.PLAIN_SHARE) + p.LEAST_VALLEY
    first = (
        yield from _settle(held, mask * (np.exp(-p.INSULATION * lines * erode(mask, p.SHADOW_RIM)) + p.LEAK))
    ) > 0
    parts = [
        max(trace(opening(mask & side, p.SEAM_REACH)), key=area, default=None) for side in (first, ~first)
    ]
    rows, columns = np.nonzero(cut := inner & first & dilate(mask & ~first, 1))
    if parts[0] is None or parts[1] is None or not len(rows):
        return None
    along = columns + 1j * rows
    winding = len(along) / (np.abs(along - along[:, None]).max() + 1)
    seamed = dilate(lines > p.SEAM, 1)[cut].mean() > p.SEAM_SHARE and winding > p.SEAM_WINDING
    return Halves([part / scales + box[:2] for part in parts if part is not None], bool(seamed))


def _ends(points: Complexes) -> Floats:
    """-1 and +1 for the points at either end of a region's longest axis, and 0 between."""
    spokes = points - points.mean()
    along = (spokes * np.exp(-0.5j * np.angle((spokes**2).sum()))).real
    low, high = np.quantile(along, [p.END_SHARE, 1 - p.END_SHARE])
    return np.asarray((along > high) * 1.0 - (along < low))


def _sides(points: Complexes, stroke: Complexes, slack: float) -> Floats:
    """-1 and +1 for the points on either side of a stroke, and 0 for those within `slack` of it."""
    nearest = np.abs(points[:, None] - stroke).argmin(axis=1)
    away = points - stroke[nearest]
    return np.asarray(np.sign((away * np.gradient(stroke)[nearest].conj()).imag) * (np.abs(away) > slack))


def _valleys(plane: Floats) -> Floats:
    """By how much each pixel is darker than both its sides, in the best of four directions."""
    reach, (height, width) = p.SEAM_REACH, plane.shape
    padded = np.pad(blur(plane), reach, mode="edge")
    sides = [
        np.minimum(padded[y:, x:][:height, :width], padded[2 * reach - y :, 2 * reach - x :][:height, :width])
        for y, x in ((0, reach), (reach, 0), (1, 1), (1, 2 * reach - 1))
    ]
    return np.asarray(np.maximum(np.max(sides, axis=0) - padded[reach:-reach, reach:-reach], 0))


def _settle(held: Floats, conductance: Floats) -> Pausing[Floats]:
    """The potential that agrees with `held` where that is not 0, by preconditioned conjugate gradients."""
    padded = np.pad(conductance, 1).astype(np.float32)
    flat, potential = padded.ravel(), np.pad(held, 1).ravel()
    links = [(step, np.minimum(flat[step:], flat[:-step])) for step in (1, padded.shape[1])]

    def outflow(values: Floats) -> Floats:
        total = np.zeros_like(values)
        for step, link in links:
            current = link * (values[step:] - values[:-step])
            total[step:] += current
            total[:-step] -= current
        return total

    free: Bools = (potential == 0) & (flat > 0)
    weights, residual = free / (flat + np.float32(p.LEAK)), -outflow(potential)
    direction = weights * residual
    error = float(direction @ residual)
    enough = p.SETTLED * error
    for rounds in range(p.MOST_SETTLING):
        if error <= enough:
            break
        if rounds % 32 == 0:
            yield
        change = outflow(direction)
        length = error / float(direction @ change)
        potential += length * direction
        residual -= length * change
        scaled = weights * residual
        error, before = float(scaled @ residual), error
        direction = scaled + error / before * direction
    return potential.reshape(padded.shape)[1:-1, 1:-1]
