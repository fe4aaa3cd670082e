"""Pictures to cut up: parts of the gallery's photos, and cartoons of flat shapes, strokes and lettering."""

import string
from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter

from game.assets import ASSETS
from solver.geometry import as_points, spin

SIZE = 2200  # pixels, of which a piece is about 128 wide
_CARTOONS, _SHADED_CARTOONS = 0.4, 0.15  # shares of all pictures
_INK, _PAPER = (15, 15, 15), (240, 240, 235)


def random_picture(rng: np.random.Generator) -> Image.Image:
    kind = rng.random()
    picture = _cartoon(rng).reduce(2) if kind < _CARTOONS else _photo(rng)
    if kind < _SHADED_CARTOONS:
        picture = Image.blend(picture, _photo(rng), rng.uniform(0.1, 0.6))
    blurred = picture.filter(ImageFilter.GaussianBlur(rng.uniform(0.2, 1)))
    return blurred.resize((SIZE, SIZE), Image.Resampling.BILINEAR)


@cache
def _gallery() -> list[Image.Image]:
    return [Image.open(path).convert("RGB") for path in sorted((ASSETS / "gallery").glob("*.jpg"))]


def _photo(rng: np.random.Generator) -> Image.Image:
    photo = _gallery()[rng.integers(len(_gallery()))]
    side = min(photo.size) * rng.uniform(0.35, 1)
    x, y = rng.uniform(0, np.subtract(photo.size, side)).tolist()
    part = photo.resize((SIZE // 2, SIZE // 2), box=(x, y, x + side, y + side))
    return ImageEnhance.Color(part).enhance(rng.uniform(0.6, 2))


def _cartoon(rng: np.random.Generator) -> Image.Image:
    """The small things lie on the large ones."""
    palette = [*map(tuple, rng.integers(256, size=(rng.integers(3, 14), 3)).tolist()), _INK, _PAPER]
    picture, inked = Image.new("RGB", (SIZE, SIZE), palette[0]), rng.random() < 0.5
    pen, count = ImageDraw.Draw(picture), int(60 * 40 ** rng.random())
    for size in np.sort(8 * 75 ** rng.random(count))[::-1].tolist():
        centre, heading = complex(*rng.uniform(0, SIZE, 2)), spin(rng.uniform(0, 360))
        colour, kind = palette[rng.integers(len(palette))], rng.random()
        if kind < 0.55:
            angles = np.linspace(0, 2 * np.pi, rng.integers(4, 8) if kind < 0.25 else 25)
            lobes = np.sin(np.outer(angles, (2, 3)) + rng.normal(size=2)) @ rng.normal(0, (0.2, 0.15))
            blob = (np.cos(angles) + 1j * np.sin(angles) * rng.uniform(0.2, 1)) * (1 + lobes)
            outline = as_points(blob * size * heading + centre).ravel().tolist()
            pen.polygon(outline, colour)
            if inked:
                pen.line(outline, _INK, 3)
        elif kind < 0.85:
            along, width = np.linspace(-1, 1, 12), int(rng.integers(2, 10))
            stroke = (along + 1j * along**2 * rng.normal(0, 0.3)) * size
            for apart in range(rng.choice([1, 1, 2, 5])):
                line = (stroke + 3j * apart * width) * heading + centre
                pen.line(as_points(line).ravel().tolist(), colour, width)
        else:
            word = "".join(rng.choice(list(string.ascii_letters), 8))
            pen.text((centre.real, centre.imag), word, colour, font_size=min(max(size, 16), 120))
    return picture
