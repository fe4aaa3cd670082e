"""Scatter cut pieces on a table and photograph them, with a real camera's faults."""

import io
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from solver.arrays import Complexes, Floats
from solver.geometry import Pose, area, as_complex, as_points, centroid, project, resample
from solver.photo.render.cut import Cut
from solver.photo.render.tables import BORDER, draw_table
from solver.photo.segment.raster import bounds, planes, soft_mask

_SUBSAMPLES = 4  # along a pixel, so that true outlines hold to a fraction of one
_BLEED = 2  # pixels of print beyond the cut, so that border pieces have no black rim
_CARDBOARD = (150, 138, 120)
_SEAM = (0, 0, 0, 45)  # the dark line between joined pieces, of which each draws half
_ASPECT = 1.4  # of the rows of pieces, about that of a photo
_PENUMBRA = 0.4  # of a shadow's length
_RIM, _GLEAM = 90, 250  # parts of a side: the width of the pressed rim; the rise that the lamp picks out
_INK_RANGE, _INK_BLACK = 0.92, 10  # print is neither white nor black: the share of the range, and levels


@dataclass(frozen=True)
class Scene:
    """The table, the light and the camera. Lengths without a unit are shares of a piece's side."""

    table: str = "felt"  # one of TABLES
    side: float = 100  # pixels along a piece
    photos: int = 1
    zoom: float = 0.1  # by how much the scale may differ from photo to photo
    gap: float = 0.12  # the least room between pieces; at 0 they touch in pairs
    margin: float = 0.3  # the least room between a piece and the frame or the mat's edge
    face_down: float = 0  # the share of pieces that show cardboard; they are not mirrored
    thickness: float = 0.02  # of the side wall that shows at the photo's edge
    shadow: float = 0.05
    slant: float = 0.04  # by how much the scale changes from one end of the photo to the other
    unevenness: float = 0.25  # the same for the light
    blur: float = 0.7  # pixels
    noise: float = 2.5  # grey levels
    quality: int = 88  # of the JPEG


class Laid(NamedTuple):
    """Where a piece's top face is."""

    photo: int
    outline: Floats


class Rendering(NamedTuple):
    photos: list[Image.Image]
    laid: list[Laid]  # in the order of the cut's pieces

    def identify(self, photo: int, outline: Floats) -> int:
        """The number in the cut of the piece that lies nearest to a found outline."""
        centre = centroid(outline)
        distances = [
            np.hypot(*(centroid(p.outline) - centre)) if p.photo == photo else np.inf for p in self.laid
        ]
        return int(np.argmin(distances))


def photograph(picture: Image.Image, cut: Cut, scene: Scene, seed: int = 0) -> Rendering:
    """Photos of a picture's pieces, shuffled and turned. The picture is cropped to the cut's proportions."""
    rng = np.random.default_rng(seed)
    printed, shapes = print_cut(picture, cut, scene.side)
    photos = []
    laid: dict[int, Laid] = {}
    for photo, members in enumerate(np.array_split(rng.permutation(len(shapes)), scene.photos)):
        own = [shapes[piece] for piece in members]
        views, size = frame(own, scatter(own, scene.gap * scene.side, rng), scene, rng)
        outlines = [as_points(project(view, shape)) for shape, view in zip(own, views, strict=True)]
        laid |= {piece: Laid(photo, outline) for piece, outline in zip(members, outlines, strict=True)}
        photos.append(shoot(printed, outlines, views, size, scene, rng))
    return Rendering(photos, [laid[piece] for piece in sorted(laid)])


def print_cut(picture: Image.Image, cut: Cut, side: float) -> tuple[Image.Image, list[Complexes]]:
    """The picture at so many pixels a piece, and each piece's outline on it."""
    corners = np.vstack(cut.outlines)
    scale = side / float(np.mean([area(outline) for outline in cut.outlines])) ** 0.5
    width, height = np.ceil(np.ptp(corners, axis=0) * scale).astype(int).tolist()
    printed = ImageOps.fit(picture.convert("RGB"), (width + 2 * _BLEED, height + 2 * _BLEED))
    return printed, [as_complex((outline - corners.min(axis=0)) * scale + _BLEED) for outline in cut.outlines]


def shoot(
    printed: Image.Image,
    outlines: list[Floats],
    views: list[Floats],
    size: tuple[int, int],
    scene: Scene,
    rng: np.random.Generator,
    joined: int = 0,
) -> Image.Image:
    """One photo of pieces, given their outlines and views. The first so many are `joined`."""
    canvas = _image(draw_table(scene.table, size, scene.side, rng))
    lamp, back = np.exp(2j * np.pi * rng.random()), Image.new("RGB", printed.size, _CARDBOARD)
    for outline in outlines:
        _cast_shadow(canvas, outline, lamp, scene)
    for outline in outlines[:joined]:  # their neighbours hide most of these
        _draw_wall(canvas, outline, scene)
    for number, (outline, view) in enumerate(zip(outlines, views, strict=True)):
        if number >= joined:
            _draw_wall(canvas, outline, scene)
        _draw_face(canvas, back if rng.random() < scene.face_down else printed, outline, view, lamp, scene)
    for outline in outlines[:joined]:
        ImageDraw.Draw(canvas, "RGBA").polygon(outline.ravel().tolist(), outline=_SEAM)
    return _expose(canvas, lamp, scene, rng)


def frame(
    shapes: list[Complexes], poses: list[Floats], scene: Scene, rng: np.random.Generator
) -> tuple[list[Floats], tuple[int, int]]:
    """For each posed shape the matrix from the picture into the photo, and the photo's size."""
    scattered = np.concatenate([project(pose, shape) for pose, shape in zip(poses, shapes, strict=True)])
    lean = scene.slant * np.exp(2j * np.pi * rng.random()) / (2 * np.abs(scattered).max())
    zoom = 1 + scene.zoom * rng.uniform(-1, 1) * (scene.photos > 1)
    lens = np.array([[zoom, 0, 0], [0, zoom, 0], [lean.real, lean.imag, 1]])
    seen = as_points(project(lens, scattered))
    inner = np.ptp(seen, axis=0) + 2 * scene.margin * scene.side
    size = np.ceil(inner / (1 - 2 * BORDER * (scene.table == "mat")))
    centring = Pose(1, complex(*(size - seen.min(axis=0) - seen.max(axis=0)) / 2)).matrix()
    return [centring @ lens @ pose for pose in poses], (int(size[0]), int(size[1]))


def scatter(shapes: list[Complexes], gap: float, rng: np.random.Generator) -> list[Floats]:
    """Poses in rough rows. With no gap, every other piece slides up against the one before."""
    pitch = 2 * max(np.abs(shape - shape.mean()).max() for shape in shapes) + gap
    columns = int(np.ceil((_ASPECT * len(shapes)) ** 0.5))
    poses: list[Floats] = []
    placed: list[Complexes] = []
    for number, shape in enumerate(shapes):
        row, column = divmod(number, columns)
        rotation = np.exp(2j * np.pi * rng.random())
        turned = (shape - shape.mean()) * rotation
        room = pitch / 2 - gap / 2 - np.abs(turned).max()
        place = pitch * complex(column - (columns - 1) / 2, row - len(shapes) / columns / 2)
        place += room * np.exp(2j * np.pi * rng.random())
        if gap == 0 and column % 2:
            heading = (placed[-1].mean() - place) / abs(placed[-1].mean() - place)
            mine, other = (resample(as_points(line), 600) for line in (turned, placed[-1]))
            while (distance := np.abs(as_complex(mine)[:, None] + place - as_complex(other)).min()) > 1:
                place += heading * (distance - 0.5)
        placed.append(turned + place)
        poses.append(Pose(rotation, place - shape.mean() * rotation).matrix())
    return poses


def _mask(outline: Floats, box: tuple[int, int, int, int], shift: complex = 0) -> Image.Image:
    """The smooth-edged inside of an outline, within a box of the photo."""
    left, top, right, bottom = box
    return soft_mask(
        outline - (left - shift.real, top - shift.imag), (right - left, bottom - top), _SUBSAMPLES
    )


def _cast_shadow(canvas: Image.Image, outline: Floats, lamp: complex, scene: Scene) -> None:
    length = scene.shadow * scene.side
    box = bounds(outline, canvas.size, 3 * length + 2)
    shadow = _mask(outline, box, -lamp * length).filter(ImageFilter.GaussianBlur(_PENUMBRA * length))
    canvas.paste((0, 0, 4), box, shadow.point([level // 2 for level in range(256)]))


def _draw_wall(canvas: Image.Image, outline: Floats, scene: Scene) -> None:
    """The side of the cardboard that faces the camera."""
    middle = complex(*canvas.size) / 2
    wall = (middle - complex(*outline.mean(axis=0))) / abs(middle) * scene.thickness * scene.side
    box = bounds(outline, canvas.size, abs(wall) + 3)
    for depth in (1, 0.5):
        canvas.paste(tuple(level // 2 for level in _CARDBOARD), box, _mask(outline, box, wall * depth))


def _draw_face(
    canvas: Image.Image, printed: Image.Image, outline: Floats, view: Floats, lamp: complex, scene: Scene
) -> None:
    """The top face, with its pressed rim."""
    box = bounds(outline, canvas.size, 3 + scene.thickness * scene.side)
    mask = _mask(outline, box)
    backward = np.linalg.inv(view) @ Pose(1, complex(*box[:2])).matrix()
    terms = (backward / backward[2, 2]).ravel()[:8].tolist()
    face = printed.transform(mask.size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BICUBIC)
    down, across = np.gradient(
        np.asarray(mask.filter(ImageFilter.GaussianBlur(scene.side / _RIM)), np.float32)
    )
    gleam = -(across * lamp.real + down * lamp.imag) * scene.side / _GLEAM
    canvas.paste(_image(planes(face) * _INK_RANGE + _INK_BLACK + gleam), box, mask)


def _expose(canvas: Image.Image, lamp: complex, scene: Scene, rng: np.random.Generator) -> Image.Image:
    y, x = (np.linspace(-0.5, 0.5, length, dtype=np.float32) for length in canvas.size[::-1])
    light = 1 + scene.unevenness * (
        float(lamp.real) * x + float(lamp.imag) * y[:, None] - x**2 - y[:, None] ** 2
    )
    pixels = planes(canvas.filter(ImageFilter.GaussianBlur(scene.blur))) * light
    file = io.BytesIO()
    _image(pixels + scene.noise * rng.standard_normal(pixels.shape, np.float32)).save(
        file, "JPEG", quality=scene.quality
    )
    return Image.open(file).convert("RGB")


def _image(pixels: Floats) -> Image.Image:
    return Image.fromarray((pixels + 0.5).clip(0, 255).astype(np.uint8).transpose(1, 2, 0))
