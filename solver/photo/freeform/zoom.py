"""The scale of each photo, when a few pieces of unequal size cannot tell it by their areas.

Stretches are matched at many scales. Each votes for the scale at which it finds one outstanding mate.
"""

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.freeform.shapes import Shapes
from solver.photo.freeform.stretches import SAMPLES, compare, describe
from solver.work import Progress, Work

LOG_ZOOMS = np.linspace(-0.24, 0.24, 17)
SPACING = 5
MOST_VOTERS = 600
MOST_OFFERED = 8000
BATCH = 8


def photo_zooms(shapes: Shapes, photos: Ints) -> Work[Floats]:
    """The factor, (photos,), by which each photo's outlines must grow to fit those of the others."""
    votes = yield from _votes(shapes, photos)
    count = len(votes)
    # What a photo's votes say at most scales is chance.
    votes = (votes - np.median(votes, axis=2, keepdims=True)).clip(0)
    votes[np.arange(count), np.arange(count)] = 0
    zooms = np.zeros(count)
    settled = [int(np.bincount(photos).argmax())]
    while len(settled) < count:
        support = np.zeros((count, len(LOG_ZOOMS))) - 30 * LOG_ZOOMS**2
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
    count = int(photos.max()) + 1
    votes = np.zeros((count, count, len(LOG_ZOOMS)))
    free = np.ones(len(shapes.points), bool)
    points = np.arange(min(len(free), 2 * MOST_OFFERED))
    if len(points) < len(free):
        return votes  # so many pieces tell the scales well enough by their areas
    offered = describe(shapes, free, points[::2], -SPACING)
    owners = shapes.owners[offered.middles]
    voters = points[:: max(len(points) // MOST_VOTERS, 8)]
    zooms = np.exp(LOG_ZOOMS).tolist()
    curves = np.stack(
        [zoom * describe(shapes, free, voters, SPACING / zoom).curves for zoom in zooms], axis=1
    )
    for first in range(0, len(voters), BATCH):
        batch = curves[first : first + BATCH]
        misfits = compare(batch.reshape(-1, SAMPLES), offered.curves)[0]
        by_piece = np.minimum.reduceat(misfits, np.flatnonzero(np.diff(owners, prepend=-1)), axis=1)
        by_piece = by_piece.reshape(*batch.shape[:2], -1) + (np.abs(batch) ** 2).sum(axis=2)[..., None] / 2
        for piece, table in zip(shapes.owners[voters[first : first + BATCH]], by_piece + 1e-4, strict=True):
            table[:, piece] = np.inf
            mate = table.min(axis=0).argmin()
            second = np.delete(table, mate, axis=1).min(initial=0.01)
            lead = np.log(second / table[:, mate]).clip(0) ** 2
            votes[photos[piece], photos[mate]] += lead
            votes[photos[mate], photos[piece]] += lead[::-1]
        yield Progress(first / len(voters), "Comparing the photos' scales")
    return votes
