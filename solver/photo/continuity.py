"""Whether the print carries on across a seam, as a small convolutional network judges it.

Unlike `colour.py` it follows lines and edges, and looks past glare. `python -m training` makes its weights.
A *rim* is the print just inside one side: (POINTS, DEPTHS, 3) bytes, from one corner to the next.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from solver.arrays import Floats, Ints
from solver.photo.colour import TO_LUMA_AND_CHROMA

POINTS = 80
DEPTHS = np.array(
    [0.015, 0.03, 0.045, 0.06, 0.08, 0.1], np.float32
)  # piece widths; a knob's neck has no more
WEIGHTS = Path(__file__).with_suffix(".npz")
# Each layer's points in view, and its step along the seam. The mean over the seam goes to two more layers.
CONVOLUTIONS = (4, 2), (1, 1), (3, 1), (3, 2)
LAYERS = *CONVOLUTIONS, (1, 1), (1, 1)
_WORN = 2  # points at either corner
_CLEAR = slice(2, None)  # the depths that the rounded edge seldom spoils
_NOISE = np.array([9, 2, 2], np.float32)  # the variances of luma and chroma on a plain piece
_POOLED = np.array([[1, 0, 0], [0, 0.5, 0.5], [0, 0.5, 0.5]], np.float32)  # the chromas share one scale
_MOST_CONTRAST, _USUAL_LOG_CONTRAST = 4, 2


def carries_on(ours: Ints, theirs: Ints) -> Floats:
    """The log odds that each of some rims mates with the one that faces it, and not a like-coloured one."""
    return activations(_weights(), features(ours, theirs))[-1].ravel()


def features(ours: Ints, theirs: Ints) -> Floats:
    """(seams, points, features): both rims at unit contrast, that contrast, and the step between them."""
    rims = np.stack([ours, theirs]).transpose(2, 1, 0, 3, 4)[_WORN:-_WORN].astype(np.float32, order="C")
    rims = (rims.reshape(-1, 3) @ TO_LUMA_AND_CHROMA.T).reshape(rims.shape)
    means = rims.mean(axis=0)[:, :, _CLEAR].mean(axis=2)
    rims -= np.repeat(means[:, :, None], len(DEPTHS), axis=2)
    contrast = np.sqrt((rims**2).mean(axis=0)[:, :, _CLEAR].mean(axis=(1, 2)) @ _POOLED + _NOISE)
    rims = rims.reshape(*rims.shape[:2], -1) / np.tile(contrast, 2 * len(DEPTHS))
    step = np.arcsinh((means[:, 0] - means[:, 1]) / contrast)
    whole = np.hstack([np.log(contrast[:, :2]) - _USUAL_LOG_CONTRAST, step])
    parts = rims.clip(-_MOST_CONTRAST, _MOST_CONTRAST), np.broadcast_to(whole, (len(rims), *whole.shape))
    return np.concatenate([part.swapaxes(0, 1) for part in parts], axis=2)


def activations(weights: Sequence[Floats], values: Floats) -> list[Floats]:
    """What each layer is given, (seams, points, inputs), and last the result. A bias is a last row."""
    given = []
    for layer, (matrix, (taps, step)) in enumerate(zip(weights, LAYERS, strict=True)):
        if layer == len(CONVOLUTIONS):
            values = values.mean(axis=1, keepdims=True)
        windows = sliding_window_view(values, taps, axis=1)[:, ::step].swapaxes(2, 3)
        given.append(windows.reshape(*windows.shape[:2], -1))
        values = (given[-1].reshape(-1, len(matrix) - 1) @ matrix[:-1]).reshape(*windows.shape[:2], -1)
        values += matrix[-1]
        if layer < len(LAYERS) - 1:
            np.maximum(values, 0, out=values)
    return [*given, values]


@cache
def _weights() -> list[Floats]:
    with np.load(WEIGHTS) as stored:
        return [matrix.astype(np.float32) for matrix in stored.values()]
