"""Which part of a canvas a narrower picture shows, so that no animal or vehicle is cut in half."""

import numpy as np

from game.painting.canvas import WIDTH, Canvas

GRAZE = 0.04  # the share of a subject's width that it may lose: the tip of a tail
PLACES = 41  # at which the frame is tried
OFF_CENTRE = 0.05  # what a unit away from the middle costs, in units of subjects' widths


def frame(canvas: Canvas, width: float) -> float:
    """Take out the subjects that the best frame of this width would cut, and return its left edge."""
    middle = (WIDTH - width) / 2
    if not canvas.subjects:
        return middle
    xs = [np.concatenate([batch.points.real for batch in canvas.batches[part]]) for part in canvas.subjects]
    low, high = np.clip([(x.min(), x.max()) for x in xs], 0, WIDTH).T
    lefts = np.linspace(0, WIDTH - width, PLACES)[:, None]
    whole = np.maximum(lefts - low, high - lefts - width) <= GRAZE * (high - low)
    best = (whole @ (high - low) - OFF_CENTRE * np.abs(lefts[:, 0] - middle)).argmax()
    lost = np.zeros(len(canvas.batches), bool)
    for part, kept in zip(canvas.subjects, whole[best], strict=True):
        lost[part] |= not kept
    canvas.batches = [batch for batch, gone in zip(canvas.batches, lost, strict=True) if not gone]
    return float(lefts[best, 0])
