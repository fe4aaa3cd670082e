"""A sheet for the real table: the numbered photos beside the numbered solution."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Floats
from solver.geometry import centroid, shelve
from solver.numerals import badge
from solver.photo.picture.faces import usual_side, warp
from solver.photo.segment.raster import soft_mask
from solver.photo.stitch import SHEET_COLOUR, arrange
from solver.work import Progress, Work, blocking

_PIECE_WIDTH = 84  # pixels; room for four legible digits
_LEAST_SIDE, _MARGIN = 900, 24  # pixels along the solution, however few its pieces; between panels
_PHOTO_SCALE = 0.8  # of the solution's, as loose pieces take more room
_MOST_PIXELS, _SHELF_WASTE = 30e6, 1.3  # bounds the memory; the room that shelved panels take over their own
_LEAST_LABEL, _LABEL = 15, 0.3  # pixels high; sides high
_PHOTOS_SHARE = 0.8  # of the time
_LINE = (255, 196, 64)


class Entry(NamedTuple):
    """What the guide needs to know of a piece. Its number is its place in the list, from 1."""

    photo: int
    outline: Floats  # (points, 2) in that photo
    placed: Floats  # (points, 2) the same points in its group's frame
    group: int
    built: bool = False  # if so it is in its place already, and needs no number


def drawing_guide(
    photos: Iterable[Image.Image], sizes: Sequence[tuple[int, int]], entries: Sequence[Entry]
) -> Work[Image.Image]:
    """Draw the guide. The RGB photos may be reduced copies: `sizes` are those that the outlines refer to."""
    offsets, extent = arrange([entry.placed for entry in entries], np.array([e.group for e in entries]))
    scale = max(_PIECE_WIDTH / usual_side([entry.placed for entry in entries]), _LEAST_SIDE / extent.max())
    owners = np.array([entry.photo for entry in entries])
    members = [np.flatnonzero(owners == photo).tolist() for photo in range(len(sizes))]
    views = np.array([_view([entries[i].outline for i in own], sizes[k]) for k, own in enumerate(members)])
    zooms = np.array([_zoom([entries[i] for i in own]) for own in members]) * scale * _PHOTO_SCALE
    panels = (views[:, 1] - views[:, 0]) * zooms[:, None]
    pixels = _SHELF_WASTE * panels.prod(axis=1).sum() + extent.prod() * scale**2
    shrink = min(1, float(_MOST_PIXELS / pixels) ** 0.5)
    scale, zooms, panels = scale * shrink, zooms * shrink, np.ceil(panels * shrink).astype(int)
    corners, left = shelve(panels + _MARGIN)
    width, height = left[0] + extent[0] * scale + _MARGIN, max(left[1] + _MARGIN, extent[1] * scale)
    sheet = Image.new("RGB", (int(width), int(height)), SHEET_COLOUR)
    solution = [
        (e.placed + offset) * scale + (left[0], 0) for e, offset in zip(entries, offsets, strict=True)
    ]
    label_height = int(max(_LEAST_LABEL, _LABEL * usual_side(solution)))
    for number, photo in enumerate(photos):
        if not members[number]:
            continue
        corner, reduction = corners[number].astype(int) + _MARGIN, np.divide(photo.size, sizes[number])
        box = np.minimum(views[number] * reduction, photo.size).ravel().tolist()
        panel = photo.resize(
            tuple(panels[number].tolist()), Image.Resampling.BILINEAR, tuple(box), reducing_gap=1.5
        )
        sheet.paste(panel, tuple(corner.tolist()))
        for index in members[number]:
            outline = (entries[index].outline - views[number, 0]) * zooms[number]
            face, low = warp(panel, outline, solution[index])
            sheet.paste(face, tuple(low.tolist()), soft_mask(solution[index] - low, face.size))
            if not entries[index].built:
                _mark(sheet, outline + corner, index + 1, label_height)
            yield Progress(_PHOTOS_SHARE * (number + 0.5) / len(sizes), "Drawing the guide")
    for index, outline in enumerate(solution):
        if not entries[index].built:
            _mark(sheet, outline, index + 1, label_height)
        yield Progress(_PHOTOS_SHARE + (1 - _PHOTOS_SHARE) * index / len(entries), "Drawing the guide")
    return sheet


draw_guide = blocking(drawing_guide)
guide = drawing_guide


def _zoom(entries: list[Entry]) -> float:
    """From a photo's scale to the solution's; 0 for a photo with no pieces, which is left out."""
    placed, seen = [entry.placed for entry in entries], [entry.outline for entry in entries]
    return usual_side(placed) / usual_side(seen) if entries else 0


def _view(outlines: list[Floats], size: tuple[int, int]) -> Floats:
    """The low and high corners of the part of a photo that holds its pieces."""
    if not outlines:
        return np.zeros((2, 2))
    points, margin = np.concatenate(outlines), 0.5 * usual_side(outlines)
    view: Floats = np.clip(np.array([points.min(axis=0) - margin, points.max(axis=0) + margin]), 0, size)
    return view


def _mark(sheet: Image.Image, outline: Floats, number: int, height: int) -> None:
    ImageDraw.Draw(sheet).polygon(outline.ravel().tolist(), outline=_LINE)
    label = badge(number, height)
    sheet.paste(label, tuple((centroid(outline) - np.divide(label.size, 2)).astype(int).tolist()), label)
