"""Pieces that show in more than one photo.

`shapes` pairs the pieces of one shape, and `prints` compares their faces. A pair is one piece if chance can
hardly explain it, or if it lies where two photos show the same part of the table (`overlaps`).
"""

from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Floats, Ints
from solver.geometry import area, normals, resample
from solver.photo.model import Piece, Sighting
from solver.photo.ranking import ranks_within
from solver.photo.rows import taken
from solver.photo.segment.raster import planes, sample
from solver.photo.sightings.overlaps import Traces, in_same_place
from solver.photo.sightings.prints import Likeness, compare_prints
from solver.photo.sightings.shapes import USUAL_MISFIT, Alike, alike, whitened
from solver.work import Pausing

COMPARING = "Comparing the photos"
_LEEWAY = 1.25  # times a pair's misfit, up to which strangers count as being as alike
_UNCONVINCING = 0.02  # a print's chance from which a pair counts among the strangers
_FALSE_ALARMS = 0.02  # that are risked in a whole input for pairs that stand alone
_FALSE_SHARE = 0.05  # that is risked in a photo whose pieces all seem to be repeats
_FEWEST = 3  # repeats that show a photo to be a retake
_PROBES, _ACROSS = 64, np.array([-0.04, -0.01, 0.01, 0.04])  # round an outline; piece widths out from it
_CLIPPED = 0.5  # times the sharpness, for a view that touches the edge of its photo


class Census(NamedTuple):
    """Who is who, among the pieces found in some photos."""

    best: Ints  # (found,) the view that stands for each; a piece seen once stands for itself
    cut_off: list[list[Floats]]  # for each photo, the outlines that no other photo shows whole

    def pieces(self, found: list[Piece]) -> list[Piece]:
        """Each piece once, in its best view, with its other sightings."""
        others: dict[int, list[Sighting]] = {view: [] for view in np.unique(self.best).tolist()}
        for view, best in enumerate(self.best.tolist()):
            if view != best:
                others[best].append(Sighting(found[view].photo, found[view].outline))
        return [replace(found[view], sightings=tuple(own)) for view, own in others.items()]


def take_census(found: list[Piece], cut_off: list[list[Floats]]) -> Pausing[Census]:
    """`cut_off` has a list for each photo. Two pieces of one photo are never taken for one."""
    photos = [piece.photo for piece in found]
    if len({*photos}) < 2:
        return Census(np.arange(len(found)), cut_off)
    shapes = yield from whitened(found)
    pairs = yield from alike(shapes)
    prints = yield from compare_prints(found, shapes, pairs)
    expected = _false_alarms(pairs, prints, np.ones(len(pairs.pairs), bool))
    outlines = [piece.outline for piece in found] + [outline for own in cut_off for outline in own]
    owners = photos + [photo for photo, own in enumerate(cut_off) for _ in own]
    traces, possible = (yield from Traces.of(owners, outlines, len(found))), np.flatnonzero(~prints.differs)
    placed = yield from in_same_place(
        traces, shapes, taken(pairs, possible), expected[possible] < _FALSE_ALARMS
    )
    unmoved = placed[placed.max(axis=1) < len(found)]
    expected = _false_alarms(pairs, prints, np.isin(pairs.pairs, unmoved).sum(axis=1) < 2)
    moved = _beyond_chance(shapes.photos, pairs.pairs, expected, unmoved)
    best = yield from _best_views(found, _grouped(photos, np.vstack([unmoved, moved])))
    lost = np.setdiff1d(np.arange(len(found), len(owners)), placed)
    left = [[outlines[each] for each in lost[traces.photos[lost] == photo]] for photo in range(len(cut_off))]
    return Census(best, left)


def _false_alarms(pairs: Alike, prints: Likeness, unexplained: Bools) -> Floats:
    """For each pair, how many pairs of strangers this input is expected to hold that are as alike.

    The input itself shows how often its die repeats a shape.
    """
    strangers = np.sort(pairs.misfits[unexplained & (prints.chance > _UNCONVINCING)])
    twins = np.searchsorted(strangers, _LEEWAY * pairs.misfits) + 0.5 + (pairs.misfits / USUAL_MISFIT) ** 4
    return np.where(prints.differs, np.inf, twins * prints.chance)


def _beyond_chance(photos: Ints, pairs: Ints, expected: Floats, unmoved: Ints) -> Ints:
    """The pairs to believe, the surest first.

    The more of a photo's pieces seem to be repeats, the less each needs to prove: a step-up test, after
    Benjamini and Hochberg (1995).
    """
    least = np.full(len(photos), np.inf)
    np.minimum.at(least, pairs, expected[:, None])
    mutual = (least[pairs] == expected[:, None]).all(axis=1)
    least[unmoved] = np.inf  # they say nothing of whether other pieces were moved
    left = np.bincount(np.delete(photos, unmoved), minlength=photos.max() + 1)
    repeats = ranks_within(photos, -least) + 1
    # Each false pair takes in two of the pieces.
    bars = _FALSE_SHARE * (repeats / left[photos].clip(1)) ** 2 * len(photos) / 2
    passed, bar = (least < bars) & (repeats >= _FEWEST), np.zeros(len(left))
    np.maximum.at(bar, photos[passed], bars[passed])
    in_retake = expected < np.where(np.isin(pairs, unmoved), 0, bar[photos[pairs]]).max(axis=1)
    # A piece that was nudged between two overlapping photos has only their leftovers to be mistaken for.
    overlap = np.zeros((len(left), len(left)), bool)
    overlap[tuple(photos[unmoved].T)] = True
    share = max(int(left @ overlap @ left), 1) / (len(photos) ** 2 / 2)
    leftovers = overlap[tuple(photos[pairs].T)] & ~np.isin(pairs, unmoved).any(axis=1)
    nudged = leftovers & (expected * share < _FALSE_ALARMS)
    rows = np.flatnonzero((mutual & (in_retake | nudged)) | (expected < _FALSE_ALARMS))
    believed: Ints = pairs[rows[np.argsort(expected[rows])]]
    return believed


def _grouped(photos: list[int], pairs: Ints) -> list[list[int]]:
    """The views of each piece that has several. A pair is refused if it would unite two of one photo."""
    groups: dict[int, list[int]] = {}
    for pair in pairs.tolist():
        ours, theirs = (groups.get(view, [view]) for view in pair)
        if {photos[view] for view in ours}.isdisjoint(photos[view] for view in theirs):
            united = sorted(ours + theirs)
            groups |= dict.fromkeys(united, united)
    return [views for view, views in groups.items() if view == views[0]]


def _best_views(found: list[Piece], groups: list[list[int]]) -> Pausing[Ints]:
    """`Census.best`. A view is judged with its whole photo, as shadows make one measure noisy."""
    sharpness: dict[int, dict[int, float]] = {}
    for view in chain(*groups):
        sharpness.setdefault(found[view].photo, {})[view] = _sharpness(found[view])
        yield
    best, qualities = np.arange(len(found)), np.zeros(len(found))
    for own in sharpness.values():
        values = np.array([*own.values()])
        qualities[[*own]] = values * np.median(values) ** 2
    for views in groups:
        best[views] = views[qualities[views].argmax()]
    return best


def _sharpness(piece: Piece) -> float:
    """The share of the step from piece to table that is taken at the outline.

    Blur, few pixels and bad tracing all lower it.
    """
    outline, picture = (piece.outline - piece.origin) * piece.scale, piece.picture
    width, points = abs(area(outline)) ** 0.5, resample(outline, 4 * _PROBES)
    x, y = (points + normals(points) * width * _ACROSS[:, None, None])[:, ::4].transpose(2, 0, 1)
    inner, inside, outside, outer = sample(planes(picture), x, y).swapaxes(0, 1)
    near, far = np.abs(outside - inside).sum(axis=0), np.abs(outer - inner).sum(axis=0)
    clipped = (outline < 1).any() or (outline > np.subtract(picture.size, 1)).any()
    return float(np.mean(near / np.maximum(near, far).clip(1))) * (_CLIPPED if clipped else 1)
