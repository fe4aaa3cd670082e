"""Small references of what each family paints. Running this records those that are missing."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from game.painting import FAMILIES, paint

FOLDER = Path(__file__).parent / "golden"
SIZE = (48, 32)


def seeds(name):
    """One small and one huge; the window has a third subject."""
    return (5, 2**63 - 1, 6) if name == "glass" else (5, 2**63 - 1)


@cache
def picture(name, seed):
    return paint(name, seed, 672)


def reduced(image):
    return np.asarray(image.resize(SIZE, Image.Resampling.BOX))


def strip(name):
    return np.hstack([reduced(picture(name, seed)) for seed in seeds(name)])


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in FAMILIES:
        if not (FOLDER / f"{name}.png").exists():
            Image.fromarray(strip(name)).save(FOLDER / f"{name}.png", optimize=True)
