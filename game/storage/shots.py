"""A photo as a review keeps it. Worker processes load this, so it does without pygame."""

import math

from PIL import Image

from game.sources.review import Shot
from game.storage.jpegs import to_jpeg
from solver.photo.segment import extracting_pieces
from solver.work import Progress, Work

KEPT_SIDE = 1800  # pixels, at most, of the copy that is shown and saved


def shot_of(photo: Image.Image) -> Work[Shot]:
    found = yield from extracting_pieces(photo)
    factor = math.ceil(max(photo.size) / KEPT_SIDE)
    small = photo.reduce(factor)
    yield Progress(1)
    return Shot("", photo.size, to_jpeg(small), 1 / factor, found.pieces, found.cut_off, faults=found.faults)
