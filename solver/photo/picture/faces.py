"""A piece's printed face, warped into its group's frame and rid of its rim."""

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Floats, Ints
from solver.geometry import area, as_complex, as_points, fit_homography, normals, project, resample, smooth
from solver.photo.model import Piece
from solver.photo.segment.raster import planes, sample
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
    # Warping does not average, so a picture with pixels to spare is reduced first.
    step = max(1, int(abs(area(outline) / area(target)) ** 0.5 + 0.3))
    few = slice(None, None, max(1, len(outline) // _WARP_POINTS))
    back = fit_homography(as_complex(target[few] - low), as_complex(outline[few]) / step)
    source, terms = picture.reduce(step) if step > 1 else picture, (back / back[2, 2]).ravel()[:8].tolist()
    return source.transform(
        tuple(size.tolist()), Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR
    ), low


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


def core(
    piece: Piece, target: Floats, rim: float = USUAL_RIM, levels: Ints | None = None
) -> tuple[Image.Image, Ints]:
    """As `warp`, in RGBA that is clear from the rim outwards. `levels`, (3, 256), correct its light."""
    outline = (piece.outline - piece.origin) * piece.scale
    face, low = warp(piece.picture, outline, target)
    if levels is not None:
        face = face.point(levels.ravel().tolist())
    points, mask = resample(target - low, _CORE_POINTS), Image.new("L", face.size)
    outward = normals(smooth(points, _ROUNDING))
    across = -outward * abs(area(points)) ** 0.5
    # Where a line of the print meets the cut, a smudge would show more than the rim does.
    x, y = (points + across * rim).astype(np.intp).T
    colours = np.asarray(face)[y.clip(0, face.height - 1), x.clip(0, face.width - 1)].astype(np.int16)
    steps = np.abs(np.roll(colours, 1, axis=0) - np.roll(colours, -1, axis=0)).max(axis=1)
    depths = np.interp(np.maximum(np.roll(steps, 1), np.roll(steps, -1)), _LINE_STEPS, (rim, _RIMS[0]))
    inset = points + across * depths[:, None] - outward / 2  # Pillow fills every pixel that it touches
    ImageDraw.Draw(mask).polygon(inset.ravel().tolist(), 255)
    face.putalpha(mask)
    return face, low


def bleed(known: Image.Image) -> Image.Image:
    """An RGBA picture as RGB, its clear parts filled from the colours round them: push-pull inpainting."""
    if known.size == (1, 1):
        return known.convert("RGB")
    half = known.reduce(2)
    half.putalpha(half.getchannel("A").point(_TRUSTED))
    box = 0, 0, known.width / 2, known.height / 2
    filled = bleed(half).resize(known.size, Image.Resampling.BILINEAR, box)
    filled.paste(known, mask=known)
    return filled
