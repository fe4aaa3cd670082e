"""Which of many overlapping regions to believe.

*Merit* tells where the pieces are, but favours an outline that takes in a shadow or a neighbour's knob.
Among rivals for one piece, the better judge is *neatness*: whether a die could have cut it.
"""

from math import log

import numpy as np

import solver.photo.segment.parameters as p
from solver.arrays import Floats
from solver.geometry import as_complex
from solver.photo.segment.candidates import Region, is_piece, within
from solver.photo.segment.raster import nearest, paint
from solver.work import Pausing

_BATCH = 100  # regions tried between pauses


def usual_area(regions: list[Region]) -> float:
    """The mode of the plausible regions' areas, by kernel density; 0 if there are none."""
    voters = [r for r in regions if r.flaws < p.MOST_FLAWS and not r.framed]
    voters = [r for r in voters if within(r.compactness, p.VOTER_COMPACTNESS)]
    if not voters:
        return 0
    areas, flaws, exposure, concavity = np.array(
        [(r.area, r.flaws, r.exposure, r.concavity) for r in voters]
    ).T
    votes = areas ** p.VOTE_POWERS[0] * (p.MOST_FLAWS - flaws) ** p.VOTE_POWERS[1] * exposure
    votes *= np.clip(concavity / p.KNOBBED, p.LEAST_VOTE, 1) ** 2
    sizes = np.log(areas)
    trials = np.arange(sizes.min(), sizes.max() + p.SIZE_STEP, p.SIZE_STEP)
    mode = trials[(np.exp(-(((trials[:, None] - sizes) / p.SIZE_KERNEL) ** 2)) @ votes).argmax()]
    near = np.abs(sizes - mode) < p.SIZE_WINDOW
    return float(np.exp(np.average(sizes[near], weights=votes[near] + 1e-9)))


def merits(regions: list[Region], usual: float, worth: Floats) -> Floats:
    """How much each region deserves belief. `worth` is 1 for a pixel of print and negative for background."""
    points = as_complex(np.array([region.outline for region in regions]))
    # Green's theorem: the sum over a region is that of the running row sums round its outline.
    rises = (np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1)).imag / 2
    held = (nearest(2 * np.cumsum(worth[::2, ::2], axis=1), (points - 1) / 2) * rises).sum(axis=1)
    measures = [(r.area, r.slack, r.flaws, r.compactness, r.sharpness, r.exposure) for r in regions]
    areas, slack, flaws, compactness, sharpness, exposure = np.array(measures).T
    whole = np.array([not region.is_cut(usual) for region in regions])
    content = np.log(np.clip(held - slack, p.CONTENT[0] * areas, p.CONTENT[1] * areas) / usual)
    gains = p.MERIT_CONTENT * np.minimum(content, p.MOST_CONTENT)
    gains += p.MERIT_SHARPNESS * np.log1p(np.minimum(sharpness, p.SHARP_ENOUGH))
    faults = p.MERIT_OVERSIZE * np.maximum(np.log(areas / usual) - p.OVERSIZE * whole, 0) + flaws
    faults += p.MERIT_EXPOSURE * (1 - exposure) + np.maximum(compactness - p.PLUMP, 0) / p.RAGGED_PER_FLAW
    return np.asarray(gains - faults)


def suppress_overlaps(regions: list[Region], usual: float, worth: Floats) -> Pausing[list[Region]]:
    """Non-maximum suppression: the regions of about a piece's area that overlap no better one, best first."""
    sized = [r for r in regions if within(r.area / usual, p.PIECE_AREA) and r.elongation < p.RULER]
    taken = np.zeros(worth.shape, bool)
    chosen = []
    for rank, index in enumerate(np.argsort(-merits(sized, usual, worth)) if sized else []):
        if rank % _BATCH == 0:
            yield
        region = sized[index]
        if not taken[int(region.centre.imag), int(region.centre.real)]:
            window, inside = region.stamp
            if np.count_nonzero(taken[window] & inside) < p.MOST_OVERLAP * min(region.area, usual):
                taken[window] |= inside
                chosen.append(region)
    return chosen


def select(regions: list[Region], usual: float, worth: Floats) -> Pausing[list[Region]]:
    """The best regions, without outliers such as creases, coins and the table's edge."""
    chosen = (yield from suppress_overlaps(regions, usual, worth)) if usual else []
    if not chosen:
        return []
    measures = [(r.flaws, r.compactness, r.concavity, r.sharpness, r.exposure) for r in chosen]
    flaws, compactness, concavity, sharpness, exposure = np.median(measures[: len(chosen) // 2 + 1], axis=0)
    sigmas, least, per_deviation = p.ODD_SIZE
    size_sigma = max(least, per_deviation * float(np.median([abs(log(r.area / usual)) for r in chosen])))

    def ordinary(region: Region) -> bool:
        """Whether it lies within unit distance of the better half, counting only where it is worse."""
        if region.knobbed and not region.framed and is_piece(region, usual):
            return True
        size, knobs = log(region.area / usual), region.concavity / (concavity + 0.1)
        oddities = (
            (region.flaws - flaws) / p.ODD_FLAWS,
            log(region.compactness / compactness) / p.ODD_COMPACTNESS,
            log((sharpness + 1) / (region.sharpness + 1)) / p.ODD_SHARPNESS,
            (exposure - region.exposure) / p.ODD_EXPOSURE,
            0 if region.framed else max(-size, size / 2) / size_sigma / sigmas,
            (p.ODD_ROUNDNESS[0] - region.compactness) / p.ODD_ROUNDNESS[1] * (compactness > p.INDENTED),
            0 if region.is_cut(usual) else p.ODD_CONCAVITY[0] - p.ODD_CONCAVITY[1] * knobs,
        )
        typical = abs(size) < p.TYPICAL_SIZE and region.compactness < p.TYPICAL_COMPACTNESS * compactness
        limit = 2 if typical and region.concavity > p.KNOBBED else 1
        return bool(sum(oddity**2 for oddity in oddities if oddity > 0) < limit)

    if all(map(ordinary, chosen)):
        return chosen
    return (yield from suppress_overlaps(list(filter(ordinary, regions)), usual, worth))


def neatest(chosen: list[Region], regions: list[Region], usual: float) -> Pausing[list[Region]]:
    """For each chosen region the neatest one in its place, such that no knob goes to two pieces."""
    whole = [region for region in regions if not region.framed]
    centres, sizes = np.array([r.centre for r in whole]), np.log([r.area for r in whole])
    scores = {region: _neatness(region, usual) for region in regions}
    rivals = []
    for region in chosen:
        yield
        near = np.abs(centres - region.centre) < p.RIVAL_DISTANCE * region.area**0.5
        near &= np.abs(sizes - log(region.area)) < p.RIVAL_SIZE
        scores[region] += p.HEAD_START
        ranking = sorted((whole[index] for index in np.flatnonzero(near)), key=lambda rival: -scores[rival])
        rivals.append([region] if region.framed else ranking[: p.MOST_RIVALS])
    best = [ranking[0] for ranking in rivals]
    lows = np.array([region.outline.min(axis=0) for region in best])
    highs = np.array([region.outline.max(axis=0) for region in best])
    for first in range(len(best)):
        meets = ((lows[:first] < highs[first]) & (highs[:first] > lows[first])).all(axis=1)
        for second in np.flatnonzero(meets):
            yield
            if _clashes([best[first]], [best[second]], usual).any():
                ours, theirs = ([scores[r] for r in rivals[piece]] for piece in (first, second))
                totals = np.add.outer(ours, theirs) - _clashes(rivals[first], rivals[second], usual)
                row, column = divmod(int(totals.argmax()), len(theirs))
                best[first], best[second] = rivals[first][row], rivals[second][column]
    return best


def _neatness(region: Region, usual: float) -> float:
    """Log odds among the outlines of one piece."""
    form = p.NEAT_CONCAVITY * region.concavity - p.NEAT_COMPACTNESS * log(region.compactness) - region.kinks
    edge = p.NEAT_SHARPNESS * log(1 + min(region.sharpness, p.SHARP_ENOUGH)) - p.NEAT_FLAWS * region.flaws
    return form + edge + p.NEAT_EXPOSURE * region.exposure - p.NEAT_SIZE * abs(log(region.area / usual))


def _clashes(ours: list[Region], theirs: list[Region], usual: float) -> Floats:
    """The cost of the overlap between each two regions, (ours, theirs)."""
    points = np.vstack([region.outline for region in ours])
    corner, size = points.min(axis=0), (np.ptp(points, axis=0).astype(int) + 1).tolist()
    masks = np.array([paint([r.outline - corner], size).ravel() for r in ours + theirs], np.float32)
    return p.CLASH * np.maximum(masks[: len(ours)] @ masks[len(ours) :].T / usual - p.SHARED, 0)
