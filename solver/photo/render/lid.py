"""A photo of a box's lid: the picture within a margin, lettered, slanted and shiny, amid clutter."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from solver.arrays import Floats
from solver.geometry import Box, Pose, as_points, project, spin
from solver.photo.segment.raster import planes

_MARGIN, _ROOM = 0.1, 0.12  # of the picture's longer side: the lid round it, and the table round the lid
_LETTERING = "1000 PIECES"
_THINGS = 30  # on the table
_INKS, _GAMMA = 0.06, 0.2  # by how much each ink tints the others, and the log of the tone curve's power
_GLARE_WIDTH = 0.15  # of the photo
_BLUR, _NOISE = 0.7, 2.5  # pixels; levels


class Lid(NamedTuple):
    photo: Image.Image
    view: Floats  # (3, 3) from the picture's points to the photo's


def photograph_lid(
    picture: Image.Image, seed: int = 0, turn: float = 8, slant: float = 0.25, glare: float = 0.45
) -> Lid:
    """The lid turned by so many degrees, with a scale that changes by `slant` from one end to the other.

    Where it shines most, `glare` of the light is a reflection.
    """
    rng, longest = np.random.default_rng(seed), max(picture.size)
    margin = round(_MARGIN * longest)
    lid = Image.new("RGB", (picture.width + 2 * margin, picture.height + 2 * margin), _colour(rng))
    lid.paste(picture, (margin, margin))
    ImageDraw.Draw(lid).text((margin / 2, margin * 0.6), _LETTERING, _colour(rng), font_size=margin * 0.7)
    away, size = np.exp(2j * np.pi * rng.random()), complex(*lid.size)
    leaning = np.array([[1 - slant / 2, 0, 0], [0, 1, 0], [slant / longest, 0, 1]])
    view = Pose(spin(turn) * away, 0).matrix() @ leaning @ Pose(1 / away, -size / 2 / away).matrix()
    corners = project(view, np.array([0, size.real, size, 1j * size.imag]))
    bounds = Box.around(corners, _ROOM * longest)
    view = Pose(1, -bounds.low).matrix() @ view
    photo = _clutter(round(bounds.size.real), round(bounds.size.imag), rng)
    back = np.linalg.inv(view)
    terms = (back / back[2, 2]).ravel()[:8].tolist()
    seen = lid.convert("RGBA").transform(
        photo.size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BICUBIC
    )
    photo.paste(seen, mask=seen)
    return Lid(_expose(photo, glare, rng), view @ Pose(1, margin * (1 + 1j)).matrix())


def _colour(rng: np.random.Generator) -> tuple[int, ...]:
    return tuple(rng.integers(30, 230, 3).tolist())


def _clutter(width: int, height: int, rng: np.random.Generator) -> Image.Image:
    table = Image.new("RGB", (width, height), _colour(rng))
    for centre in rng.random((_THINGS, 2)) @ (width, 1j * height):
        corners = centre + rng.normal(0, _ROOM * width / 2, (4, 2)) @ (1, 1j)
        ImageDraw.Draw(table).polygon(as_points(corners).ravel().tolist(), _colour(rng))
    return table


def _expose(photo: Image.Image, glare: float, rng: np.random.Generator) -> Image.Image:
    inks = np.eye(3) + rng.normal(0, _INKS, (3, 3))
    values = (planes(photo.filter(ImageFilter.GaussianBlur(_BLUR))) / 255) ** np.exp(rng.normal(0, _GAMMA))
    x, y = (np.linspace(0, 1, length) - rng.uniform(0.3, 0.7) for length in photo.size)
    shine = glare * np.exp(-(x**2 + y[:, None] ** 2) / _GLARE_WIDTH**2)
    values = 255 * (np.tensordot(inks, values, 1) * (1 - shine) + shine) + rng.normal(0, _NOISE, values.shape)
    return Image.fromarray(values.clip(0, 255).astype(np.uint8).transpose(1, 2, 0))
