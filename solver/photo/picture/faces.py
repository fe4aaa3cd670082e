"""A piece's printed face, warped into its group's frame and rid of its rim."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import (
    Pose,
    area,
    areas,
    as_complex,
    as_points,
    fit_homography,
    normals,
    project,
    resample,
)
from solver.photo.model import Built, Piece
from solver.photo.pixels import pixels_at, reduced_picture
from solver.photo.rows import slices
from solver.photo.segment.raster import planes, resample_all, sample, smooth_all
from solver.work import Pausing

# The rim shows the table's colour, shadow, glints and bare card. These are piece widths.
USUAL_RIM, _RIMS = 0.025, (0.018, 0.05)
_DEPTHS, _DEEP = np.linspace(0, 0.1, 11), slice(-3, None)  # at which it is looked for; those well past it
_SETTLED = 1.4  # times the print's own change from one depth to the next
_LINE_STEPS = 25, 60  # levels along the outline, between which the rim narrows to its least
_SAMPLED = 24  # pieces
_CORE_POINTS, _WARP_POINTS = 160, 16
_ROUNDING = 1.5  # points; beside a sharp corner, true normals would run along the other side's rim
_MARGIN = 2  # pixels round a warped piece
_NEARLY_AFFINE, _DENSE = 0.35, 0.8  # pixels that perspective may add; source pixels for each one wanted
_FEW_STEPS = 4  # of reduction, beyond which a power of two is near enough, and much faster
_FACES_AT_ONCE = 8
_TRUSTED = [min(255, 3 * alpha) for alpha in range(256)]  # a pixel that is a third covered knows its colour


def placed_outline(piece: Piece, transform: Floats) -> Floats:
    """The piece's outline, (points, 2), in its group's frame."""
    return as_points(project(transform, as_complex(piece.outline)))


def usual_side(outlines: list[Floats]) -> float:
    """The root of the median area."""
    return float(np.median([abs(area(outline)) for outline in outlines]) ** 0.5)


def warp(picture: Image.Image, outline: Floats, target: Floats) -> tuple[Image.Image, Ints]:
    """The picture, in the perspective that takes an outline to its target, and its top left corner there."""
    low = np.floor(target.min(axis=0)).astype(int) - _MARGIN
    size = np.ceil(target.max(axis=0)).astype(int) + _MARGIN - low
    step = int(_steps(abs(area(outline) / area(target)) ** 0.5))
    few = slice(None, None, max(1, len(outline) // _WARP_POINTS))
    back = fit_homography(as_complex(target[few] - low), as_complex(outline[few]) / step)
    return _in_perspective(picture.reduce(step) if step > 1 else picture, back, tuple(size.tolist())), low


def rim_of(pieces: list[Piece]) -> Pausing[float]:
    """The depth at which colours stop changing faster than the print does. Busy print so loses least."""
    changes = np.zeros(len(_DEPTHS) - 1)
    for piece in pieces[:: len(pieces) // _SAMPLED + 1]:
        points = resample((piece.outline - piece.origin) * piece.scale, _CORE_POINTS)
        x, y = (points - normals(points) * abs(area(points)) ** 0.5 * _DEPTHS[:, None, None]).T
        changes += np.abs(np.diff(sample(planes(piece.picture), x, y))).mean(axis=(0, 1))
        yield
    falling, middles = np.minimum.accumulate(changes), (_DEPTHS[1:] + _DEPTHS[:-1]) / 2
    return float(np.clip(np.interp(-_SETTLED * changes[_DEEP].mean(), -falling, middles), *_RIMS))


def cores(
    pieces: list[Piece], transforms: Floats, rim: float = USUAL_RIM, levels: Ints | None = None
) -> Iterator[tuple[Image.Image, Image.Image, tuple[int, int]]]:
    """Each piece's picture through its transform, the mask of all but its rim, and their top left corner.

    `levels`, (pieces, 3, 256), correct their light.
    """
    for part in slices(len(pieces), _FACES_AT_ONCE):
        batch = pieces[part]
        seen = resample_all([as_complex(piece.outline) for piece in batch], _CORE_POINTS).astype(complex)
        faces, lows, points = _warped(batch, transforms[part], seen)
        if levels is not None:
            faces = [face.point(own.tobytes()) for face, own in zip(faces, levels[part], strict=True)]
        outward = as_complex(normals(as_points(smooth_all(points, _ROUNDING))))
        across = -outward * np.abs(areas(points.T)) ** 0.5
        # Where a line of the print meets the cut, a smudge would show more than the rim does.
        colours = np.array([*map(pixels_at, faces, (points + across * rim).T)], np.int16).T.copy()
        steps = np.abs(np.roll(colours, 1, axis=1) - np.roll(colours, -1, axis=1)).max(axis=0)
        steps = np.maximum(np.roll(steps, 1, axis=0), np.roll(steps, -1, axis=0))
        depths = np.interp(steps, _LINE_STEPS, (rim, _RIMS[0]))
        depths *= [not isinstance(piece, Built) for piece in batch]  # a tile's print runs on into the next
        insets = points + across * depths - outward / 2  # Pillow fills every pixel that it touches
        for face, (x, y), inset in zip(faces, lows.tolist(), as_points(insets.T), strict=True):
            mask = Image.new("1", face.size)
            ImageDraw.Draw(mask).polygon(inset.ravel().tolist(), 255)
            yield face, mask, (x, y)


def _warped(
    pieces: list[Piece], transforms: Floats, seen: Complexes
) -> tuple[list[Image.Image], Ints, Complexes]:
    """As `warp`, with (points, pieces) of their outlines, and where those come to lie in each picture."""
    points = project(transforms, seen)
    # A corner may stand out between two points.
    margins = (np.abs(np.diff(points, axis=0)).max(axis=0) / 2).clip(_MARGIN)[:, None]
    lows = np.floor(as_points(points).min(axis=0) - margins).astype(int)
    sizes = np.ceil(as_points(points).max(axis=0) + margins).astype(int) - lows
    points -= as_complex(lows)
    scales, origins = np.array([(piece.scale, complex(*piece.origin)) for piece in pieces]).T
    spare = np.abs(areas(seen.T) / areas(points.T)) ** 0.5 * scales.real
    steps = _steps(spare)
    to_pictures = Pose(scales / steps, 0) @ Pose(1, -origins)
    backs = to_pictures.matrix() @ np.linalg.inv(transforms) @ Pose(1, as_complex(lows)).matrix()
    # Pillow has one fast warp: affine, to the nearest pixel. Four samples a pixel make it smooth enough.
    sources = as_points(to_pictures.apply(seen).T)
    basis = np.dstack([as_points(points.T), np.ones(seen.T.shape)])
    affine = np.linalg.solve(basis.mT @ basis, basis.mT @ sources)
    fast = (np.abs(basis @ affine - sources).max(axis=(1, 2)) < _NEARLY_AFFINE) & (spare > _DENSE)
    faces = []
    for index, (width, height) in enumerate(sizes.tolist()):
        picture = reduced_picture(pieces[index], int(steps[index]))
        if fast[index]:
            terms = (affine[index].T * (0.5, 0.5, 1)).ravel().tolist()
            faces.append(picture.transform((2 * width, 2 * height), Image.Transform.AFFINE, terms).reduce(2))
        else:
            faces.append(_in_perspective(picture, backs[index], (width, height)))
    return faces, lows, points


def _steps(spare: Any) -> Any:
    """Warping hardly averages, so a picture with so many pixels for each one wanted is reduced first."""
    steps = np.floor(spare + 0.3).clip(1)
    return np.where(steps > _FEW_STEPS, 2 ** np.floor(np.log2(steps)), steps).astype(int)


def _in_perspective(picture: Image.Image, back: Floats, size: tuple[int, int]) -> Image.Image:
    terms = (back / back[2, 2]).ravel()[:8].tolist()
    return picture.transform(size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR)


def bleed(picture: Image.Image, known: Image.Image) -> Image.Image:
    """An RGB picture, filled outside a mask of mode 1 from the colours within it: push-pull inpainting."""
    # The first level is most of the work, so it takes one pixel in four, and fills four with one.
    size = -(-picture.width // 2), -(-picture.height // 2)
    half = picture.resize(size, Image.Resampling.NEAREST)
    half.putalpha(known.resize(size))
    filled = _push_pull(half).resize(picture.size, Image.Resampling.NEAREST)
    filled.paste(picture, mask=known)
    return filled


def _push_pull(known: Image.Image) -> Image.Image:
    """An RGBA picture as RGB, with its clear parts filled."""
    if known.size == (1, 1):
        return known.convert("RGB")
    half = known.reduce(2)
    half.putalpha(half.getchannel("A").point(_TRUSTED))
    box = 0, 0, known.width / 2, known.height / 2
    filled = _push_pull(half).resize(known.size, Image.Resampling.BILINEAR, box)
    filled.paste(known, mask=known)
    return filled
