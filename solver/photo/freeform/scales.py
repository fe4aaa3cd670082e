"""A first guess at each photo's scale, when a few pieces of unequal size cannot tell it by their areas.

Stretches are matched at many zooms, and outstanding matches vote for theirs.
"""

import numpy as np

from solver.arrays import Floats, Ints
from solver.geometry import Pose
from solver.photo.freeform.contact import Pairs, register
from solver.photo.freeform.outlines import Outlines
from solver.photo.freeform.propose import likest, stretches
from solver.photo.freeform.score import Scorer
from solver.photo.rows import slices
from solver.work import Pausing

_LOG_ZOOMS = 0.03 * np.arange(-8, 9)  # in steps that calibration can close, as far as areas can err
_ZOOM_COST = 100  # votes, for a squared log zoom: with no evidence the areas stand
_SPACING = 5  # steps between a stretch's points, for about a piece width
_NOISE = 0.008  # tight, so that the next zoom scores clearly less
_ORDINARY = 0.6  # the quantile of the voters' best scores that earns no vote
_MOST_VOTERS, _VOTER_STRIDE = 500, 12  # and the fewest steps between them
_MOST_POINTS = 32_000  # more pieces than have these tell the scales well enough by their areas
_BATCH = 72  # voters


def photo_zooms(outlines: Outlines) -> Pausing[Floats]:
    """The factor, (photos,), by which each photo's outlines must grow to fit those of the others."""
    photos = outlines.calibration.photos
    zooms, settled = np.zeros(photos.max() + 1), [int(np.bincount(photos).argmax())]
    if len(outlines.points) > _MOST_POINTS:
        return np.exp(zooms)
    votes = yield from _votes(outlines, photos)
    while len(settled) < len(zooms):
        support = np.tile(-_ZOOM_COST * _LOG_ZOOMS**2, (len(zooms), 1))
        for other in settled:
            yield
            support += [np.interp(_LOG_ZOOMS - zooms[other], _LOG_ZOOMS, row) for row in votes[:, other]]
        support[settled] = -np.inf
        photo, best = np.unravel_index(support.argmax(), support.shape)
        zooms[photo] = _LOG_ZOOMS[best]
        settled.append(int(photo))
    return np.exp(zooms - float(np.median(zooms[photos])))


def _votes(outlines: Outlines, photos: Ints) -> Pausing[Floats]:
    """(photos, photos, zooms): the support for enlarging the first photo so to fit the second."""
    free, points = np.ones(len(outlines.points), bool), np.arange(len(outlines.points))
    offered, scorer = stretches(outlines, free, points[::2], -_SPACING), Scorer(outlines, _NOISE)
    voters = points[:: max(len(points) // _MOST_VOTERS, _VOTER_STRIDE)]
    scores = np.zeros((len(voters), len(_LOG_ZOOMS)))
    ours, theirs = photos[outlines.owners[voters], None], np.zeros(scores.shape, np.intp)
    for column, zoom in enumerate(np.exp(_LOG_ZOOMS).tolist()):
        for part in slices(len(voters), _BATCH):
            yield
            sought = stretches(outlines, free, voters[part], _SPACING / zoom)
            sought = sought._replace(curves=sought.curves * zoom, centres=sought.centres * zoom)
            pairs = likest(outlines, np.arange(len(photos)), sought, offered, 1)
            pairs = Pairs(pairs.pieces, pairs.mates, *pairs.poses @ Pose(zoom, 0))
            scores[part, column] = scorer.scores(register(outlines, pairs, _NOISE)[0], len(pairs.mates))
            theirs[part, column] = photos[pairs.mates]
    scores[(ours == theirs) & (_LOG_ZOOMS != 0)] = 0
    par = np.maximum((scores * (ours == theirs)).max(axis=1), np.quantile(scores.max(axis=1), _ORDINARY))
    votes = np.zeros((photos.max() + 1, photos.max() + 1, len(_LOG_ZOOMS)))
    np.add.at(votes, (ours, theirs, np.arange(len(_LOG_ZOOMS))), (scores - par[:, None]).clip(0) ** 2)
    votes = votes + votes.transpose(1, 0, 2)[..., ::-1]
    beyond_chance: Floats = (votes - np.median(votes, axis=2, keepdims=True)).clip(0)
    return beyond_chance
