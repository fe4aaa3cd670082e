"""Pictures of an assembly: each piece warped into its group's frame, and all the groups side by side."""

import numpy as np
from PIL import Image

from solver.arrays import Floats, Ints
from solver.geometry import area, as_complex, as_points, project, shelve
from solver.photo.model import Assembly, Piece
from solver.photo.segment.raster import soft_mask
from solver.work import Progress, Work, blocking

SHEET_COLOUR = (30, 33, 38)
_MOST_PIXELS = 16e6  # bounds the memory
_WIDEST_PIECE = 220  # pixels; a piece's own picture holds little more
_MARGIN = 0.15  # pieces' widths round each group


def placed_outline(piece: Piece, transform: Floats) -> Floats:
    """The piece's outline, (points, 2), in its group's frame."""
    return as_points(project(transform, as_complex(piece.outline)))


def cut_out(piece: Piece, transform: Floats, scale: float) -> tuple[Image.Image, tuple[float, float]]:
    """The piece's RGB picture in its group's frame, where a point p lies at pixel (p - origin) * scale.

    The origin, which is returned too, is a whole number of pixels from the frame's own.
    """
    outline = placed_outline(piece, transform) * scale
    picture, low = _warp(piece.picture, (piece.outline - piece.origin) * piece.scale, outline)
    return picture, (float(low[0] / scale), float(low[1] / scale))


def drawing_assembly(pieces: list[Piece], assembly: Assembly) -> Work[Image.Image]:
    """One picture of all the groups, the largest first."""
    placed = []
    for piece, transform in zip(pieces, assembly.transforms, strict=True):
        placed.append(placed_outline(piece, transform))
        yield Progress(0, "Stitching the picture")
    offsets, extent = arrange(placed, assembly.groups)
    scale = min(1, _WIDEST_PIECE / usual_side(placed), float(_MOST_PIXELS / extent.prod()) ** 0.5)
    sheet = Image.new("RGB", (int(extent[0] * scale), int(extent[1] * scale)), SHEET_COLOUR)
    for index, piece in enumerate(pieces):
        outline = (piece.outline - piece.origin) * piece.scale
        paste_piece(sheet, piece.picture, outline, (placed[index] + offsets[index]) * scale)
        yield Progress((index + 1) / len(pieces), "Stitching the picture")
    return sheet


draw_assembly = blocking(drawing_assembly)
stitch = drawing_assembly


def usual_side(outlines: list[Floats]) -> float:
    """The root of the median area."""
    return float(np.median([abs(area(outline)) for outline in outlines]) ** 0.5)


def paste_piece(sheet: Image.Image, picture: Image.Image, outline: Floats, target: Floats) -> None:
    """Paste what a (points, 2) outline encloses in a picture onto a sheet, so that it lands on `target`."""
    warped, low = _warp(picture, outline, target)
    sheet.paste(warped, tuple(low.tolist()), soft_mask(target - low, warped.size))


def arrange(placed: list[Floats], groups: Ints) -> tuple[Floats, Floats]:
    """Lay the groups out in rows: the offset of each placed outline, (pieces, 2), and the size of it all."""
    count = int(groups.max()) + 1
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(low, groups, [outline.min(axis=0) for outline in placed])
    np.maximum.at(high, groups, [outline.max(axis=0) for outline in placed])
    margin = _MARGIN * float(np.median([np.ptp(outline, axis=0).mean() for outline in placed]))
    corners, extent = shelve(high - low + margin)
    return (corners - low + margin)[groups], extent + margin


def _warp(picture: Image.Image, outline: Floats, target: Floats) -> tuple[Image.Image, Ints]:
    """The picture, in the perspective that takes an outline to its target, and its top left corner there."""
    low = np.floor(target.min(axis=0)).astype(int) - 2
    size = np.ceil(target.max(axis=0)).astype(int) + 2 - low
    # Warping does not average, so a picture with pixels to spare is reduced first.
    step = max(1, int(abs(area(outline) / area(target)) ** 0.5 + 0.3))
    few = slice(None, None, max(1, len(outline) // 16))
    to, back = np.column_stack([target - low, np.ones(len(target))])[few], outline[few] / step
    rows = [np.hstack([to * (axis == 0), to * (axis == 1), -to[:, :2] * back[:, [axis]]]) for axis in (0, 1)]
    perspective = np.linalg.lstsq(np.vstack(rows), back.T.ravel())[0].tolist()
    source = picture.reduce(step) if step > 1 else picture
    return source.transform(
        tuple(size.tolist()), Image.Transform.PERSPECTIVE, perspective, Image.Resampling.BILINEAR
    ), low
