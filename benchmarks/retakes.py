"""A case's photos as a less tidy person would have taken them. Each variant shows the same pieces."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter

from game.host.pictures import open_picture

# For each retake: the scale, the turn in degrees, the gains of red, green and blue, and the blur in pixels.
RETAKES = ((0.8, 97, (0.85, 0.8, 0.7), 1.2), (1.15, 188, (1.05, 1.1, 1.2), 0.8))
HALF = 0.68  # of a photo's length; the overlap holds any piece whole, where five or more lie in a row
QUALITY = 92


def retaken(photos: list[Path]) -> Iterator[Image.Image]:
    """All the photos, and then the first and the middle one again."""
    yield from map(_open, photos)
    for path, (scale, turn, gains, blur) in zip((photos[0], photos[len(photos) // 2]), RETAKES, strict=True):
        photo = _open(path)
        table = tuple(np.median(np.asarray(photo.reduce(8)), axis=(0, 1)).astype(int).tolist())
        photo = photo.resize((round(photo.width * scale), round(photo.height * scale)))
        photo = photo.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=table)
        levels = [min(255, round(level * gain)) for gain in gains for level in range(256)]
        yield photo.filter(ImageFilter.GaussianBlur(blur)).point(levels)


def halved(photos: list[Path]) -> Iterator[Image.Image]:
    """Each photo as two that overlap, and that cut through pieces."""
    for photo in map(_open, photos):
        width, height = photo.size
        across, down = (round(HALF * width), height) if width > height else (width, round(HALF * height))
        yield photo.crop((0, 0, across, down))
        yield photo.crop((width - across, height - down, width, height))


VARIANTS: dict[str, Callable[[list[Path]], Iterator[Image.Image]]] = {"retaken": retaken, "halved": halved}


def write_variant(variant: str, source: Path, folder: Path) -> None:
    folder.mkdir()
    for number, photo in enumerate(VARIANTS[variant](sorted(source.iterdir()))):
        photo.save(folder / f"{number:03}.jpg", quality=QUALITY, subsampling=0)


def _open(path: Path) -> Image.Image:
    return open_picture(path, trim=False)
