"""Numbered badges, drawn in strokes, since not every Pillow can read a font."""

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Complexes
from solver.geometry import as_points

_SUBSAMPLES = 3
_DIGIT, _PADDING = 0.52, 0.4  # badge heights: of a digit, and of the room at both ends
_ADVANCE, _STROKE = 0.8, 0.17  # digit heights


def _arc(centre: complex, across: float, down: float, start: int, end: int) -> Complexes:
    angles = np.radians(np.linspace(start, end, 24))
    return centre + across * np.cos(angles) + 1j * down * np.sin(angles)


# One stroke a digit, centred on the origin and 1 high.
_SIX = np.concatenate([_arc(0.2 + 0.2j, 0.48, 0.7, 265, 180), _arc(0.2j, 0.28, 0.3, 180, -180)])
_DIGITS = [
    _arc(0j, 0.27, 0.5, 0, 360),
    np.array([-0.2 - 0.3j, 0.08 - 0.5j, 0.08 + 0.5j]),
    np.append(_arc(-0.24j, 0.26, 0.26, 185, 395), [-0.27 + 0.5j, 0.28 + 0.5j]),
    np.append(_arc(-0.26j, 0.24, 0.24, 200, 450), _arc(0.24j, 0.27, 0.26, 270, 520)),
    np.array([0.15 + 0.5j, 0.15 - 0.5j, -0.3 + 0.24j, 0.3 + 0.24j]),
    np.append([0.23 - 0.5j, -0.19 - 0.5j], _arc(-0.02 + 0.18j, 0.29, 0.32, 225, 510)),
    _SIX,
    np.array([-0.27 - 0.5j, 0.27 - 0.5j, -0.12 + 0.5j]),
    np.append(_arc(-0.27j, 0.23, 0.23, 90, 450), _arc(0.23j, 0.27, 0.27, 270, 630)),
    -_SIX,
]


def badge(number: int, height: int) -> Image.Image:
    """An RGBA label, `height` pixels high: a white number on a dark pill."""
    digits = [int(digit) for digit in str(number)]
    size = _DIGIT * height * _SUBSAMPLES
    width = max(height, round(height * (_PADDING + _DIGIT * _ADVANCE * len(digits))))
    image = Image.new("RGBA", (width * _SUBSAMPLES, height * _SUBSAMPLES))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, image.width - 1, image.height - 1), image.height // 2, (16, 18, 22, 225))
    for place, digit in enumerate(digits):
        stroke = (_DIGITS[digit] + _ADVANCE * (place - (len(digits) - 1) / 2)) * size
        points = as_points(stroke + complex(*image.size) / 2).ravel().tolist()
        pen.line(points, "white", round(_STROKE * size), joint="curve")
    return image.reduce(_SUBSAMPLES)
