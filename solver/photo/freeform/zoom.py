"""The scale of each photo, when a few pieces of unequal size cannot tell it by their areas.

Stretches are matched at many scales, and outstanding matches vote for theirs.
"""

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.freeform.contact import Pairs, press
from solver.photo.freeform.evidence import Judge
from solver.photo.freeform.shapes import Shapes
from solver.photo.freeform.stretches import SAMPLES, compare, describe
from solver.photo.poses import unit
from solver.work import Progress, Work

LOG_ZOOMS = 0.03 * np.arange(-8, 9)
SPACING = 5
NOISE = 0.008
MOST_VOTERS = 500
MOST_POINTS = 32_000  # more pieces than have these tell the scales well enough by their areas
BATCH = 4


def photo_zooms(shapes: Shapes, photos: Ints) -> Work[Floats]:
    """The factor, (photos,), by which each photo's outlines must grow to fit those of the others."""
    count = int(photos.max()) + 1
    if len(shapes.points) > MOST_POINTS:
        return np.ones(count)
    votes = yield from _votes(shapes, photos)
    # What a photo's votes say at most scales is chance.
    votes = (votes - np.median(votes, axis=2, keepdims=True)).clip(0)
    zooms = np.zeros(count)
    settled = [int(np.bincount(photos).argmax())]
    while len(settled) < count:
        support = np.zeros((count, len(LOG_ZOOMS))) - 100 * LOG_ZOOMS**2
        for other in settled:
            support += [np.interp(LOG_ZOOMS - zooms[other], LOG_ZOOMS, row) for row in votes[:, other]]
            yield Progress(1, "Comparing the photos' scales")
        support[settled] = -np.inf
        photo, best = np.unravel_index(support.argmax(), support.shape)
        zooms[photo] = LOG_ZOOMS[best]
        settled.append(int(photo))
    return np.exp(zooms - np.median(zooms[photos]))


def _votes(shapes: Shapes, photos: Ints) -> Work[Floats]:
    """(photos, photos, zooms): the support for enlarging the first photo so to fit the second."""
    voters, mates, scores = yield from _best_matches(shapes)
    ours, theirs = photos[voters, None], photos[mates]
    at_home = ours == theirs
    scores[at_home & (LOG_ZOOMS != 0)] = 0
    par = np.maximum((scores * at_home).max(axis=1), np.quantile(scores.max(axis=1), 0.6))
    weights = (scores - par[:, None]).clip(0) ** 2
    votes = np.zeros((photos.max() + 1, photos.max() + 1, len(LOG_ZOOMS)))
    np.add.at(votes, (ours, theirs, np.arange(len(LOG_ZOOMS))), weights)
    return votes + votes.transpose(1, 0, 2)[..., ::-1]


def _best_matches(shapes: Shapes) -> Work[tuple[Ints, Ints, Floats]]:
    """For some stretches their piece, (voters,), and the likest mate and its score, both (voters, zooms)."""
    judge, zooms = Judge(shapes, NOISE), np.exp(LOG_ZOOMS)
    free, points = np.ones(len(shapes.points), bool), np.arange(len(shapes.points))
    offered = describe(shapes, free, points[::2], -SPACING)
    owners = shapes.owners[offered.middles]
    voters = points[:: max(len(points) // MOST_VOTERS, 12)]
    sought = [describe(shapes, free, voters, SPACING / zoom) for zoom in zooms]
    curves = np.stack([own.curves * float(zoom) for own, zoom in zip(sought, zooms, strict=True)], axis=1)
    centres = np.stack([own.centres for own in sought], axis=1)
    mates, scores = np.zeros(centres.shape, np.intp), np.zeros(centres.shape)
    for first in range(0, len(voters), BATCH):
        batch = slice(first, first + BATCH)
        pieces = shapes.owners[voters[batch]].repeat(len(zooms))
        misfits, products = compare(curves[batch].reshape(-1, SAMPLES), offered.curves)
        misfits[pieces[:, None] == owners] = np.inf
        best = misfits.argmin(axis=1)
        turns = unit(products[np.arange(len(best)), best]) * np.resize(zooms, len(best))
        pairs = Pairs(pieces, owners[best], turns, offered.centres[best] - turns * centres[batch].ravel())
        mates[batch] = pairs.mates.reshape(-1, len(zooms))
        scores[batch] = judge.scores(press(shapes, pairs, NOISE)[0], len(best)).reshape(-1, len(zooms))
        yield Progress(first / len(voters), "Comparing the photos' scales")
    return shapes.owners[voters], mates, scores
