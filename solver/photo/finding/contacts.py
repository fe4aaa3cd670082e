"""Parting pieces that touch each other, or the edge of their mat.

Where two rounded things touch, the outline has a sharp notch on either side. The neck of a knob is as
narrow, but smooth. So cut at every narrow place, and mend the smoothest cuts until only pieces are left.
"""

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Bools, Floats
from solver.photo.finding.raster import bounds, dilate, erode, label, paint
from solver.photo.trace import area, normals, smooth, trace
from solver.work import Progress, Work


def separate(outline: Floats, odds: Floats, taken: Bools, usual: float, least: float) -> Work[list[Floats]]:
    """The piece-sized parts of a region that is too large for one piece.

    `odds` is positive for pixels of print, and `taken` covers the pieces that are known already. `least` is
    how plain a contact must be: about the sharpness of its two notches, in radians, less its width.
    """
    yield Progress(0)
    left, top, right, bottom = bounds(outline, odds.shape[::-1])
    window = np.s_[top:bottom, left:right]
    size = right - left, bottom - top
    mask = paint([outline - (left, top)], size)
    if area(outline) > 6 * usual:
        mask &= ~dilate(taken[window], 1)
    if np.count_nonzero(mask & ~taken[window] & (odds[window] > 0)) < 0.35 * usual:
        return []
    side = usual**0.5
    gaps = mask & (odds[window] < -0.5)
    radius = max(1, round(side / 25))
    mask &= ~(dilate(erode(gaps, radius), 2 * radius) & gaps)
    yield Progress(0.8)
    cuts = _cuts(mask, side, least)
    yield Progress(0.8)
    canvas = Image.new("I", size)
    pen = ImageDraw.Draw(canvas)
    for number, cut in reversed(list(enumerate(cuts, 1))):
        pen.line(cut.ravel().tolist(), fill=number)
    scars = np.asarray(canvas) * mask
    fragments = label(mask & (scars == 0))
    sizes = np.bincount(fragments.ravel())
    rows, columns = np.nonzero(scars)
    padded = np.pad(fragments, 1)
    beside = np.stack(
        [padded[rows + dy, columns + dx] for dy, dx in ((0, 1), (2, 1), (1, 0), (1, 2))], axis=1
    )
    numbers = scars[rows, columns]
    owner = np.arange(len(sizes))
    for number in range(len(cuts), 0, -1):
        parts = np.unique(owner[beside[numbers == number]])
        parts = parts[parts > 0]
        parts = parts[np.argsort(-sizes[parts])]
        for part in parts[1:]:
            if sizes[part] < 0.5 * usual or sizes[part] + sizes[parts[0]] < 1.3 * usual:
                sizes[parts[0]] += sizes[part]
                owner[owner == part] = parts[0]
    regions = owner[fragments]
    beside = owner[beside]
    highest = beside.max(axis=1)
    regions[rows, columns] = highest * ((beside == highest[:, None]) | (beside == 0)).all(axis=1)
    yield Progress(0.8)
    return [line + (left, top) for line in trace(regions > 0, 30) if 0.3 < area(line) / usual < 3.5]


def _cuts(mask: Bools, side: float, least: float) -> list[Floats]:
    """Lines, (2, 2), between notches that face each other across the mask, likeliest contact first."""
    found = []
    reach = max(2, round(side / 16))
    for border in trace(mask, 4 * reach):
        line = smooth(border, 1.0)
        points = line @ np.array([1, 1j])
        bend = -np.angle((np.roll(points, -reach) - points) * (points - np.roll(points, reach)).conj())
        rivals = np.max([np.roll(bend, shift) for shift in range(-reach, reach + 1)], axis=0)
        notches = (bend >= rivals) & (bend > 0.45)
        outward = normals(smooth(line, reach / 2)) @ np.array([1, 1j])
        found.append(np.stack([points, outward, bend])[:, notches])
    if not found:
        return []
    points, outward, bend = np.hstack(found)[:, :1500]
    first, second = np.nonzero(np.triu(np.abs(points[:, None] - points) < 0.75 * side, 1))
    across = points[second] - points[first]
    heading = across / (np.abs(across) + 1e-9)
    facing = np.minimum(-(outward[first] * heading.conj()).real, (outward[second] * heading.conj()).real)
    cost = 5 * np.abs(across) / side - bend[first].real - bend[second].real - facing
    used: set[int] = set()
    cuts = []
    for pair in np.argsort(cost):
        ends = [first[pair], second[pair]]
        if facing[pair] > 0.3 and cost[pair] < -least and used.isdisjoint(ends):
            used.update(ends)
            cut = points[ends] + 1.5 * heading[pair] * np.array([-1, 1])
            cuts.append(np.stack([cut.real, cut.imag], axis=1))
    return cuts
