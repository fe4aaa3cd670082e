"""Parting pieces that touch each other, or the edge of their mat.

Where two rounded things touch, the outline has a sharp notch on either side and the print breaks off. The
neck of a knob is as narrow, but smooth and unbroken. So cut at every narrow place, and mend the least likely
cuts until only whole pieces are left.
"""

from math import log

import numpy as np
from PIL import Image, ImageDraw

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Floats
from solver.geometry import area, as_complex, as_points, bends, normals, smooth, unit
from solver.photo.segment.candidates import Region, within
from solver.photo.segment.raster import dilate, erode, label, nearest
from solver.photo.trace import trace
from solver.work import Pausing


def single_area(regions: list[Region], usual: float, odds: Floats, edge: Floats) -> Pausing[float]:
    """The area of one piece, which is less than the usual region's if most pieces touch another."""
    trials = sorted(regions, key=lambda region: abs(log(region.area / usual) - p.PAIR_SIZE))[: p.PAIR_TRIALS]
    nothing = np.zeros(odds.shape, bool)
    areas: list[float] = []
    for tried, region in enumerate(trials):
        if 2 * (tried - len(areas)) >= len(trials) or region.concavity < p.PAIR_CONCAVITY:
            continue
        parts = yield from separate(region, odds, edge, nothing, region.area / p.PAIR_AREA, p.PLAIN_CONTACT)
        if len(parts) > 1:
            areas.append(float(np.median([area(part) for part in parts])))
    return min(usual, float(np.median(areas))) if 2 * len(areas) > len(trials) else usual


def separate(
    crowd: Region, odds: Floats, edge: Floats, taken: Bools, usual: float, least: float
) -> Pausing[list[Floats]]:
    """The piece-sized parts of a region that is too large for one piece.

    `odds` is positive for pixels of print, and `taken` covers the pieces that are known already. `least` is
    how plain a contact must be: about the sharpness of its two notches, in radians, less its width.
    """
    yield
    window, mask = crowd.stamp
    if crowd.area > p.CROWD[1] * usual:
        mask = mask & ~dilate(taken[window], 1)
    if np.count_nonzero(mask & ~taken[window] & (odds[window] > 0)) < p.LEAST_UNCLAIMED * usual:
        return []
    gaps = mask & (odds[window] < 0)
    radius = max(1, round(usual**0.5 / p.GAP_RADIUS))
    mask = mask & ~(dilate(erode(gaps, radius), 2 * radius) & gaps)
    yield
    cuts = _cuts(mask, edge[window], usual**0.5, least)
    yield
    frame = np.ones(odds.shape, bool)
    frame[2:-2, 2:-2] = False
    parted = _mend(mask, cuts, usual, frame[window])
    yield
    corner = np.array([window[1].start, window[0].start])
    return [
        line + corner for line in trace(parted, p.SHORTEST_BORDER) if within(area(line) / usual, p.PIECE_AREA)
    ]


def _cuts(mask: Bools, edge: Floats, side: float, least: float) -> list[Floats]:
    """Lines, (2, 2), between notches that face each other across the mask, likeliest contact first."""
    notches = [np.zeros((3, 0), complex)]
    reach = max(2, round(side / p.NOTCH_REACH))
    for border in trace(mask, 4 * reach):
        line = smooth(border, p.JITTER)
        points = as_complex(line)
        bend = -bends(points, reach)
        sharpest = np.max([np.roll(bend, shift) for shift in range(-reach, reach + 1)], axis=0)
        outward = as_complex(normals(smooth(line, reach / 2)))
        notches.append(np.stack([points, outward, bend])[:, (bend >= sharpest) & (bend > p.LEAST_NOTCH)])
    points, outward, bend = np.hstack(notches)[:, : p.MOST_NOTCHES]
    first, second = np.nonzero(np.triu(np.abs(points[:, None] - points) < p.WIDEST_CONTACT * side, 1))
    across = points[second] - points[first]
    heading = unit(across)
    facing = np.minimum(-(outward[first] * heading.conj()).real, (outward[second] * heading.conj()).real)
    # The print's break is sought near the middle of the line, clear of the notches' own edges.
    along = points[first, None] + across[:, None] * np.linspace(0.3, 0.7, 5)
    breaks = nearest(edge, along[..., None] + 1j * heading[:, None, None] * np.arange(-2, 3)).max(axis=2)
    plainness = bend[first].real + bend[second].real + facing - p.WIDTH_COST * np.abs(across) / side
    plainness += p.BREAK_GAIN * (np.log1p(breaks.clip(0, p.STRONG_EDGE)).mean(axis=1) - 1)
    used: set[int] = set()
    cuts = []
    for pair in np.argsort(-plainness):
        ends = [first[pair], second[pair]]
        if facing[pair] > p.LEAST_FACING and plainness[pair] > least and used.isdisjoint(ends):
            used.update(ends)
            cuts.append(as_points(points[ends] + p.OVERSHOOT * heading[pair] * np.array([-1, 1])))
    return cuts


def _mend(mask: Bools, cuts: list[Floats], usual: float, frame: Bools) -> Bools:
    """The mask with only those cuts that have a piece on either side, whole or running on into `frame`."""
    canvas = Image.new("I", (mask.shape[1], mask.shape[0]))
    pen = ImageDraw.Draw(canvas)
    for number in range(len(cuts), 0, -1):
        pen.line(cuts[number - 1].ravel().tolist(), fill=number)
    scars = np.asarray(canvas) * mask
    fragments = np.pad(label(mask & (scars == 0)), 1)
    sizes = np.bincount(fragments.ravel())
    running_on = np.unique(fragments[1:-1, 1:-1][frame])
    sizes[running_on] += round(p.FRAGMENT * usual) * (sizes[running_on] > p.LEAST_UNCLAIMED * usual)
    rows, columns = np.nonzero(scars)
    beside = np.stack([fragments[rows + y, columns + x] for y, x in ((0, 1), (2, 1), (1, 0), (1, 2))], axis=1)
    numbers = scars[rows, columns]
    owner = np.arange(len(sizes))
    for number in range(len(cuts), 0, -1):
        parts = np.setdiff1d(owner[beside[numbers == number]], 0)
        parts = parts[np.argsort(-sizes[parts])]
        for part in parts[1:]:
            if sizes[part] < p.FRAGMENT * usual or sizes[part] + sizes[parts[0]] < p.SINGLE_AREA[1] * usual:
                sizes[parts[0]] += sizes[part]
                owner[owner == part] = parts[0]
    beside = owner[beside]
    parted = mask.copy()
    parted[rows, columns] = ((beside == beside.max(axis=1, keepdims=True)) | (beside == 0)).all(axis=1)
    return parted
