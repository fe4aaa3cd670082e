"""How much of a picture would make dull pieces."""

import numpy as np
from PIL import Image

SAMPLES = 16  # along a piece; averaging down to this removes grain that the eye would not use
VISIBLE = 4  # levels of 255


def flat_share(picture, pieces=500):
    """The share of pieces whose colours all stay within VISIBLE (root mean square) of an even gradient."""
    columns = round((pieces * picture.width / picture.height) ** 0.5)
    rows = round(pieces / columns)
    small = np.asarray(picture.resize((columns * SAMPLES, rows * SAMPLES), Image.Resampling.BOX), float)
    cells = small.reshape(rows, SAMPLES, columns, SAMPLES, 3).transpose(1, 3, 0, 2, 4).reshape(SAMPLES**2, -1)
    plane = np.c_[np.ones(SAMPLES**2), np.indices((SAMPLES, SAMPLES)).reshape(2, -1).T]
    structure = (cells - plane @ (np.linalg.pinv(plane) @ cells)).std(0).reshape(-1, 3).max(1)
    return (structure < VISIBLE).mean()
