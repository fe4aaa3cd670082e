"""A picture that shows moiré when it is shrunk with a poor filter."""

import numpy as np
from PIL import Image

from game.host.pictures import open_picture


def fine_stripes():
    """One pixel wide: upright in red, and level in green. Blue is a plain slope."""
    y, x = np.indices((420, 580))
    return Image.fromarray(np.dstack([x % 2 * 255, y % 2 * 255, (x + y) // 4]).astype(np.uint8))


def assert_no_moire(shrunk, path):
    pixels = np.asarray(shrunk, int)
    assert pixels[4:-4, 4:-4, :2].std() < 20
    assert np.abs(pixels - open_picture(path, max(shrunk.size))).max() <= 2
