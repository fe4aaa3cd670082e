"""The print just inside an outline, and how well it carries on across a seam. No grid is assumed."""

import numpy as np

from solver.arrays import Floats
from solver.geometry import area, normals, smooth
from solver.photo.model import Piece

# In piece widths. The shallow sample tells more; the deep one is clear of shadow and bare cardboard.
DEPTHS = (0.022, 0.05)
_PIXELS_PER_WIDTH = 70  # coarse enough to average the print's raster and the noise away
_NORMAL_BLUR, _COLOUR_BLUR = 300, 400  # parts of the way round, of which one is blurred against jitter
_NOISE, _LIGHT_NOISE = 1.5, 5  # levels by which true mates differ anyway: in pattern, and in brightness
CLASH_WEIGHTS = np.array([-1.2, -0.8, -1.5, -1.0, -0.7, 1.8, 1.5])  # log odds per column of `colour_clash`
_TO_LUMA_AND_CHROMA = np.array([[0.3, 0.59, 0.11], [-0.17, -0.33, 0.5], [0.5, -0.42, -0.08]], np.float32)


def rim_colours(piece: Piece) -> Floats:
    """Luma and two chromas under each outline point, at each depth: (points, depths, 3), from 0 to 255."""
    outline = (piece.outline - piece.origin) * piece.scale
    width = abs(area(outline)) ** 0.5
    step = max(1, round(width / _PIXELS_PER_WIDTH))
    pixels = np.asarray(piece.picture.reduce(step))
    inward = -normals(smooth(outline, len(outline) / _NORMAL_BLUR))
    spots = (outline[:, None] + inward[:, None] * (width * np.array(DEPTHS))[:, None]) / step
    x, y = np.clip(spots.astype(np.intp), 0, (pixels.shape[1] - 1, pixels.shape[0] - 1)).transpose(2, 0, 1)
    return smooth(pixels[y, x] @ _TO_LUMA_AND_CHROMA.T, len(outline) / _COLOUR_BLUR).astype(np.float32)


def colour_clash(ours: Floats, theirs: Floats) -> Floats:
    """Ways in which facing rim colours, each (seams, points, depths, 3), differ: (seams, 7) logarithms.

    The columns are the clash in luma pattern at both depths, the clash in chroma at both depths, the step in
    brightness (which uneven light also causes), and how busy the luma and the chroma are. Busy print excuses
    a clash. `CLASH_WEIGHTS` turns the columns into log odds, up to a constant.
    """
    seams, points = ours.shape[:2]
    mean = np.full(points, 1 / points, np.float32)
    ours, theirs = ours.reshape(seams, points, -1), theirs.reshape(seams, points, -1)
    difference, both = ours - theirs, ours + theirs
    step = mean @ difference
    difference[..., ::3] -= step[:, None, ::3]
    clash = (mean @ np.abs(difference)).reshape(seams, -1, 3)
    busy = (mean @ np.abs(both - (mean @ both)[:, None])).reshape(seams, -1, 3).mean(axis=1) / 2
    columns = [
        clash[..., 0] + _NOISE,
        clash[..., 1] + clash[..., 2] + _NOISE,
        np.abs(step[:, ::3]).mean(axis=1) + _LIGHT_NOISE,
        busy[:, 0] + _NOISE,
        busy[:, 1] + busy[:, 2] + _NOISE,
    ]
    logarithms: Floats = np.log(np.column_stack(columns))
    return logarithms
