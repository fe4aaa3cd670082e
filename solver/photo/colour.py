"""The print just inside an outline, and how well it carries on across a seam. No grid is assumed."""

import numpy as np

from solver.arrays import Floats
from solver.geometry import areas, as_complex, normals, smooth
from solver.photo.model import Piece
from solver.photo.pixels import colours_at
from solver.photo.segment.raster import smooth_all

# In piece widths. The shallow sample tells more; the deep one is clear of shadow and bare cardboard.
DEPTHS = (0.022, 0.052)
_PIXELS_PER_WIDTH = 100  # coarse enough to average the print's raster and the noise away
_NORMAL_BLUR, _COLOUR_BLUR = 300, 600  # parts of the way round, of which one is blurred against jitter
# Levels by which true mates differ anyway: in colour, in brightness, and in the change from point to point.
_NOISE, _UNEVEN_LIGHT, _DETAIL_NOISE = 2, 20, 1
_GREY = 5  # levels of chroma
# Log odds for a unit of each column of `colour_clash`: a logistic regression on five real puzzles.
CLASH_WEIGHTS = np.array(
    [
        -3.3,  # the clash, where each point may choose its depth and slide a little
        -1.2,  # the clash in chroma
        -0.3,  # the step in brightness, which uneven light also causes
        *(-1.5, -8.0),  # the share of the shallow detail, in luma and chroma, that stops at the seam
        *(-0.5, -2.2),  # the same of the deep detail
        -1.0,  # how much finer one side's print is than the other's
        *(1.1, 1.2),  # how varied luma and chroma are, as varied print seldom agrees by chance
        0.5,  # how vivid the colour is, for the same reason
    ]
)
_LUMA_AND_CHROMA_SAY = np.array([0.4, 1, 1], np.float32)
_LUMA_OR_CHROMA = np.array([[1, 0, 0], [0, 0.5, 0.5]], np.float32)
TO_LUMA_AND_CHROMA = np.array([[0.3, 0.59, 0.11], [-0.17, -0.33, 0.5], [0.5, -0.42, -0.08]], np.float32)


def rim_colours(pieces: list[Piece]) -> Floats:
    """Luma and two chromas, from 0 to 255, at each depth under each outline point of a batch of pieces.

    The shape is (pieces, points, depths, 3).
    """
    outlines = np.stack([piece.outline for piece in pieces], axis=1)
    lines, count = as_complex(outlines).T, len(outlines)
    widths = np.abs(areas(lines)) ** 0.5
    inward = -as_complex(normals(smooth(outlines, count / _NORMAL_BLUR))).T * widths[:, None]
    spots = lines[..., None] + inward[..., None] * DEPTHS
    pixels = np.stack([*map(colours_at, pieces, spots, (widths / _PIXELS_PER_WIDTH).tolist())], axis=1)
    colours = (pixels.reshape(-1, 3) @ TO_LUMA_AND_CHROMA.T).reshape(pixels.shape)
    return smooth_all(colours, count / _COLOUR_BLUR).swapaxes(0, 1)


def colour_clash(ours: Floats, theirs: Floats) -> Floats:
    """Ways in which facing rim colours, each (seams, points, depths, 3), differ: (seams, 11) logarithms.

    `CLASH_WEIGHTS` names the columns, and turns them into log odds, up to a constant. Chroma tells most, as
    the rounded rim of a piece has highlights and shadows of its own.
    """
    # Points first and seams last, so that every sum runs over whole rows.
    ours, theirs = (np.ascontiguousarray(colours.transpose(1, 2, 3, 0)) for colours in (ours, theirs))
    step = _mean(ours[:, -1, 0] - theirs[:, -1, 0])
    ours[:, :, 0] -= step.clip(-_UNEVEN_LIGHT, _UNEVEN_LIGHT)
    # A line that crosses the seam aslant arrives a point further on, and glare may spoil one depth.
    facing = theirs[:-2], theirs[1:-1], theirs[2:]
    least = np.minimum.reduce([_LUMA_AND_CHROMA_SAY @ np.abs(ours[1:-1] - each) for each in facing])
    changes = np.diff(ours, axis=0), np.diff(theirs, axis=0)
    our_detail, their_detail, unshared = (_mean(np.abs(each)) for each in (*changes, np.subtract(*changes)))
    unshared, detail = (
        _LUMA_OR_CHROMA @ each + _DETAIL_NOISE for each in (unshared, our_detail + their_detail)
    )
    both = (ours[:, -1] + theirs[:, -1]) / 2
    usual = _mean(both)
    columns = [
        _mean(np.log(least.min(axis=1) + _NOISE)),
        _mean(np.log(np.abs(ours[:, -1, 1:] - theirs[:, -1, 1:]).sum(axis=1) + _NOISE)),
        np.log(np.abs(step) + _UNEVEN_LIGHT),
        *np.log(unshared / detail).reshape(-1, len(step)),
        np.abs(np.log((our_detail[-1, 0] + _DETAIL_NOISE / 2) / (their_detail[-1, 0] + _DETAIL_NOISE / 2))),
        *np.log(_LUMA_OR_CHROMA @ _mean(np.abs(both - usual)) + _NOISE),
        np.log(np.abs(usual[1:]).sum(axis=0) + _GREY),
    ]
    return np.column_stack(columns)


def _mean(values: Floats) -> Floats:
    """The mean along the first axis, as a matrix product, which is several times as fast."""
    shares = np.full(len(values), 1 / len(values), np.float32)
    return (shares @ values.reshape(len(values), -1)).reshape(values.shape[1:])
