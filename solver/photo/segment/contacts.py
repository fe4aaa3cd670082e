"""Parting pieces that touch each other, or the edge of their mat.

Where two rounded things touch, the outline has a sharp notch on either side and the print breaks off. The
neck of a knob is as narrow, but smooth and unbroken. So cut at every narrow place, and mend the least likely
cuts until only whole pieces are left.
"""

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Bools, Floats
from solver.geometry import as_complex, as_points
from solver.photo.poses import unit
from solver.photo.segment.raster import bounds, dilate, erode, label, nearest, paint
from solver.photo.trace import area, bends, normals, smooth, trace
from solver.work import Progress, Work

_MOST_NOTCHES = 1500


def separate(
    outline: Floats, odds: Floats, crest: Floats, taken: Bools, usual: float, least: float
) -> Work[list[Floats]]:
    """The piece-sized parts of a region that is too large for one piece.

    `odds` is positive for pixels of print, `crest` is the evidence of edges, and `taken` covers the pieces
    that are known already. `least` is how plain a contact must be: about the sharpness of its two notches,
    in radians, less its width.
    """
    yield Progress(0)
    left, top, right, bottom = bounds(outline, odds.shape[::-1])
    window = np.s_[top:bottom, left:right]
    mask = paint([outline - (left, top)], (right - left, bottom - top))
    if area(outline) > 6 * usual:
        mask &= ~dilate(taken[window], 1)
    if np.count_nonzero(mask & ~taken[window] & (odds[window] > 0)) < 0.15 * usual:
        return []
    side = usual**0.5
    gaps = mask & (odds[window] < 0)
    radius = max(1, round(side / 50))
    mask &= ~(dilate(erode(gaps, radius), 2 * radius) & gaps)
    yield Progress(0.3)
    cuts = _cuts(mask, crest[window], side, least)
    yield Progress(0.6)
    parted = _mend(mask, cuts, usual)
    yield Progress(0.9)
    return [line + np.array([left, top]) for line in trace(parted, 30) if 0.3 < area(line) / usual < 3.5]


def _cuts(mask: Bools, crest: Floats, side: float, least: float) -> list[Floats]:
    """Lines, (2, 2), between notches that face each other across the mask, likeliest contact first."""
    found = [np.zeros((3, 0), complex)]
    reach = max(2, round(side / 16))
    for border in trace(mask, 4 * reach):
        line = smooth(border, 1.0)
        points = as_complex(line)
        bend = -bends(points, reach)
        rivals = np.max([np.roll(bend, shift) for shift in range(-reach, reach + 1)], axis=0)
        outward = as_complex(normals(smooth(line, reach / 2)))
        found.append(np.stack([points, outward, bend])[:, (bend >= rivals) & (bend > 0.45)])
    points, outward, bend = np.hstack(found)[:, :_MOST_NOTCHES]
    first, second = np.nonzero(np.triu(np.abs(points[:, None] - points) < 0.75 * side, 1))
    across = points[second] - points[first]
    heading = unit(across)
    facing = np.minimum(-(outward[first] * heading.conj()).real, (outward[second] * heading.conj()).real)
    along = points[first, None] + across[:, None] * np.linspace(0.3, 0.7, 5)
    breaks = nearest(crest, along[..., None] + 1j * heading[:, None, None] * np.arange(-2, 3)).max(axis=2)
    plainness = bend[first].real + bend[second].real + facing - 5 * np.abs(across) / side
    plainness += 0.6 * (np.log1p(breaks.clip(0, 20)).mean(axis=1) - 1)
    used: set[int] = set()
    cuts = []
    for pair in np.argsort(-plainness):
        ends = [first[pair], second[pair]]
        if facing[pair] > 0.3 and plainness[pair] > least and used.isdisjoint(ends):
            used.update(ends)
            cuts.append(as_points(points[ends] + 1.5 * heading[pair] * np.array([-1, 1])))
    return cuts


def _mend(mask: Bools, cuts: list[Floats], usual: float) -> Bools:
    """The mask with only those cuts that have a whole piece on either side."""
    canvas = Image.new("I", (mask.shape[1], mask.shape[0]))
    pen = ImageDraw.Draw(canvas)
    for number in range(len(cuts), 0, -1):
        pen.line(cuts[number - 1].ravel().tolist(), fill=number)
    scars = np.asarray(canvas) * mask
    fragments = np.pad(label(mask & (scars == 0)), 1)
    sizes = np.bincount(fragments.ravel())
    rows, columns = np.nonzero(scars)
    beside = np.stack([fragments[rows + y, columns + x] for y, x in ((0, 1), (2, 1), (1, 0), (1, 2))], axis=1)
    numbers = scars[rows, columns]
    owner = np.arange(len(sizes))
    for number in range(len(cuts), 0, -1):
        parts = np.setdiff1d(owner[beside[numbers == number]], 0)
        parts = parts[np.argsort(-sizes[parts])]
        for part in parts[1:]:
            if sizes[part] < 0.5 * usual or sizes[part] + sizes[parts[0]] < 1.3 * usual:
                sizes[parts[0]] += sizes[part]
                owner[owner == part] = parts[0]
    beside = owner[beside]
    parted = mask.copy()
    parted[rows, columns] = ((beside == beside.max(axis=1, keepdims=True)) | (beside == 0)).all(axis=1)
    return parted
