"""Whether pieces of one shape bear one print, in whatever light."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from solver.arrays import Bools, Floats, Ints
from solver.geometry import Pose, as_points, project
from solver.photo.model import Piece
from solver.photo.rows import slices, stacked
from solver.photo.segment.raster import blur, corners, erode, paint
from solver.photo.sightings.shapes import Alike, Shapes
from solver.work import Pausing

_SIDE, _SPAN = 28, 1.5  # a thumbnail's pixels, and the piece widths that they cover; blur hardly shows in it
_SUBSAMPLES = 3
_RIM = 2  # pixels left out, as a cut edge catches the light
_FADE = 4  # passes of blur: about as far in as the table shows in a photo that is out of focus
_TO_WHITENED = Pose(_SPAN / _SIDE, -_SPAN / 2 * (1 + 1j))
_PIXELS = (np.arange(_SIDE) + 0.5 + 1j * (np.arange(_SIDE)[:, None] + 0.5)).ravel()
_PLANE = np.column_stack([np.ones(_SIDE**2), as_points(_TO_WHITENED.apply(_PIXELS))]).astype(np.float32)
_INSIDE = 100  # of 255
_NOISE = 1.0  # levels by which two views differ anyway
_VEIL = 30  # levels added before colours are divided, as the hue of black means nothing
_BUSY, _UNRELATED = 8, 0.4  # levels of contrast, and a correlation that two views of such a print exceed
_SAME_TINT, _OTHER_TINT = 0.2, 0.8  # logarithms: a change of white balance, and more than any lamp makes
# Of strangers of one shape, the share whose prints correlate above 1 - d is about 0.04 d + 0.5 d^2. The
# first term is for stripes and horizons.
_STRANGERS = (0.5, 0.04, 0)
_ALSO_TINTED = 0.4  # of those, the share that have the same tint too
_PAIRS_AT_ONCE = 16


class Likeness(NamedTuple):
    """Each is (rows,)."""

    chance: Floats  # that two strangers' prints are as alike
    differs: Bools  # beyond what light, glare and blur explain


def compare_prints(pieces: list[Piece], shapes: Shapes, found: Alike) -> Pausing[Likeness]:
    thumbnails = np.zeros((len(pieces), _SIDE * _SIDE, 4), np.uint8)
    for index in np.unique(found.pairs).tolist():
        thumbnails[index] = _thumbnail(pieces[index], shapes, index)
        yield
    parts = [Likeness(np.zeros(0), np.zeros(0, bool))]
    for part in slices(len(found.pairs), _PAIRS_AT_ONCE):
        parts.append(_compared(thumbnails, found.pairs[part], found.maps[part]))
        yield
    return stacked(parts)


def _thumbnail(piece: Piece, shapes: Shapes, index: int) -> Ints:
    """(pixels, 4) in the whitened frame: red, green, blue, and how deep inside it lies; 0 in the rim."""
    width = np.linalg.det(shapes.frames[index]) ** 0.5 * piece.scale
    step = max(1, round(width * _SPAN / _SIDE / _SUBSAMPLES))
    to_picture = Pose(piece.scale / step, 0) @ Pose(1, -complex(*piece.origin))
    terms = to_picture.matrix() @ shapes.frames[index] @ (_TO_WHITENED @ Pose(1 / _SUBSAMPLES, 0)).matrix()
    large = piece.picture.reduce(step).transform(
        (_SIDE * _SUBSAMPLES,) * 2, Image.Transform.AFFINE, terms[:2].ravel().tolist()
    )
    outline = as_points(_TO_WHITENED.inverse().apply(shapes.outlines[index]))
    mask = paint([outline], (_SIDE, _SIDE))
    inside = (255 * blur(mask.astype(np.float32), _FADE) * erode(mask, _RIM)).astype(np.uint8)
    return np.dstack([np.asarray(large.reduce(_SUBSAMPLES)), inside]).reshape(-1, 4)


def _compared(thumbnails: Ints, pairs: Ints, maps: Floats) -> Likeness:
    """Correlate the *patterns*: each print less its mean colour, its slope and its fading edge."""
    spots = _TO_WHITENED.inverse().apply(project(maps[:, None], _TO_WHITENED.apply(_PIXELS)))
    index, across, down = corners(spots.real, spots.imag, _SIDE, _SIDE)
    index, flat = index + pairs[:, 1:] * _SIDE**2, thumbnails.reshape(-1, 4)
    theirs = sum(
        flat.take(index + right + lower * _SIDE, axis=0) * (sideways * downwards)[..., None]
        for right, sideways in enumerate((1 - across, across))
        for lower, downwards in enumerate((1 - down, down))
    )
    both = np.stack([thumbnails[pairs[:, 0]], theirs], dtype=np.float32)
    inside, edge = (both[..., 3:] > _INSIDE).all(axis=0), 1 - both[0, ..., 3:] / 255
    count, both = inside.sum(axis=(1, 2)).clip(1), both[..., :3] * inside
    slopes = np.dstack([np.broadcast_to(_PLANE, (len(pairs), *_PLANE.shape)), edge, edge**0.5]) * inside
    transposed = slopes.transpose(0, 2, 1)
    patterns = both - slopes @ (np.linalg.pinv(transposed @ slopes) @ (transposed @ both))
    contrasts = ((patterns**2).sum(axis=(2, 3)) / (3 * count) + _NOISE**2) ** 0.5
    correlation = (patterns[0] * patterns[1]).sum(axis=(1, 2)) / (3 * count) / contrasts.prod(axis=0)
    means = both.sum(axis=2) / count[:, None] + _VEIL
    tint = np.ptp(np.log(means[0] / means[1]), axis=1)
    return Likeness(
        np.polyval(_STRANGERS, 1 - correlation) * np.where(tint < _SAME_TINT, _ALSO_TINTED, 1),
        (tint > _OTHER_TINT) | ((contrasts.max(axis=0) > _BUSY) & (correlation < _UNRELATED)),
    )
