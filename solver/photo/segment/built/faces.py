"""Whether a surface is a puzzle's face or a table. A hole has the outline of a blank piece."""

import numpy as np
from PIL import Image

from solver.arrays import Bools, Complexes
from solver.geometry import as_points
from solver.photo.segment.built.borders import find_borders
from solver.photo.segment.built.knobs import SPREAD
from solver.photo.segment.raster import blur, bounds, dilate, erode, nearest, paint, planes, pool
from solver.work import Pausing

_SIDE, _REACH = 48, 1.8  # pixels along a piece; sides round a point that are looked at
_RIM = 5  # pixels at a surface's edge, where a shadow may lie
_BLOCK, _PRINTED = 12, 12  # pixels over which grain evens out; levels by which print still varies
_SEAM = 2, 3  # levels, and times the usual detail, by which a seam is darker than its sides
_POINTS = 7  # of a part, at which its face is looked at
_SEAM_FIT = 0.8  # of the knobs on seams


def is_face(image: Image.Image, surface: Bools, point: complex, side: float) -> Pausing[bool]:
    """Whether a mask of an image shows varied print, or seams with knobs, near a point."""
    yield
    box = bounds(as_points(np.array([point])), image.size, _REACH * side)
    size = [max(_BLOCK, round(length * _SIDE / side)) for length in (box[2] - box[0], box[3] - box[1])]
    pixels = planes(image.resize(size, Image.Resampling.BOX, box))
    inner = erode(np.asarray(Image.fromarray(surface[box[1] : box[3], box[0] : box[2]]).resize(size)), _RIM)
    whole = pool(inner.astype(np.float32), _BLOCK) > 0.99
    if not whole.any():
        return False
    # Light changes steadily, and so leaves nothing once a plane is fitted.
    blocks, places = pool(pixels, _BLOCK)[:, whole].T, np.stack([*np.nonzero(whole), whole[whole]], axis=1)
    varied = np.median(np.linalg.norm(blocks - places @ np.linalg.lstsq(places, blocks)[0], axis=1))
    grey = pixels.mean(axis=0)
    darker = blur(grey, 3) - grey
    lines = dilate(darker > max(_SEAM[0], _SEAM[1] * np.median(np.abs(darker[inner]))), 1)
    seams = yield from find_borders(~(lines & inner), _SIDE / SPREAD, _SIDE * SPREAD)
    fit = seams.knobs.fit[nearest(erode(inner, 2), seams.points[seams.knobs.place])].sum()
    return bool(varied > _PRINTED or fit > _SEAM_FIT)


def face_share(image: Image.Image, mask: Bools, outline: Complexes, side: float) -> Pausing[float]:
    """Of a few points spread over the part of a mask within an outline, the share where it is a face."""
    yield
    stride = max(1, round(side / 2))
    inside = paint([as_points(outline[::stride] / stride)], mask[::stride, ::stride].shape[::-1])
    rows, columns = np.nonzero(inside & mask[::stride, ::stride])
    faces = 0
    for point in np.random.default_rng(0).choice(columns + 1j * rows, _POINTS) if len(rows) else ():
        faces += yield from is_face(image, mask, point * stride, side)
    return faces / _POINTS
