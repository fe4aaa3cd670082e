"""Pictures of an assembly: each piece warped into its group's frame, and all the groups side by side."""

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Floats, Ints
from solver.photo.model import Assembly, Piece
from solver.photo.poses import as_complex, as_points, pose_matrix, project
from solver.photo.trace import area
from solver.work import Progress, Work

BACKGROUND = (30, 33, 38)
_MOST_PIXELS = 16e6
_WIDEST_PIECE = 220
_SUBSAMPLES = 3


def placed_outline(piece: Piece, transform: Floats) -> Floats:
    """The piece's outline, (points, 2), in its group's frame."""
    return as_points(project(transform, as_complex(piece.outline)))


def cut_out(piece: Piece, transform: Floats, scale: float) -> tuple[Image.Image, tuple[float, float]]:
    """The piece's RGB picture in its group's frame, where a point p lies at pixel (p - origin) * scale.

    The origin, which is returned too, is a whole number of pixels from the frame's own.
    """
    outline = placed_outline(piece, transform) * scale
    low = np.floor(outline.min(axis=0)) - 2
    width, height = (np.ceil(outline.max(axis=0)) + 2 - low).astype(int).tolist()
    # Warping does not average, so a picture with pixels to spare is reduced first.
    step = max(1, int(piece.scale * abs(area(piece.outline) / area(outline)) ** 0.5 + 0.3))
    to_picture = pose_matrix(piece.scale / step, -complex(*piece.origin) * piece.scale / step)
    back = to_picture @ np.linalg.inv(transform) @ pose_matrix(1 / scale, complex(*low) / scale)
    picture = piece.picture.reduce(step).transform(
        (width, height),
        Image.Transform.PERSPECTIVE,
        (back / back[2, 2]).ravel()[:8].tolist(),
        Image.Resampling.BILINEAR,
    )
    return picture, (float(low[0] / scale), float(low[1] / scale))


def stitch(pieces: list[Piece], assembly: Assembly) -> Work[Image.Image]:
    """One picture of all the groups, the largest first."""
    placed = [placed_outline(*pair) for pair in zip(pieces, assembly.transforms, strict=True)]
    offsets, extent = arrange(placed, assembly.groups)
    width = float(np.median([abs(area(outline)) for outline in placed])) ** 0.5
    scale = min(1, _WIDEST_PIECE / width, float(_MOST_PIXELS / extent.prod()) ** 0.5)
    sheet = Image.new("RGB", (int(extent[0] * scale), int(extent[1] * scale)), BACKGROUND)
    for index, piece in enumerate(pieces):
        transform = pose_matrix(1, complex(*offsets[index])) @ assembly.transforms[index]
        picture, origin = cut_out(piece, transform, scale)
        mask = silhouette((placed[index] + offsets[index] - origin) * scale, picture.size)
        sheet.paste(picture, (round(origin[0] * scale), round(origin[1] * scale)), mask)
        yield Progress((index + 1) / len(pieces), "Stitching the picture")
    return sheet


def arrange(placed: list[Floats], groups: Ints) -> tuple[Floats, Floats]:
    """Lay the groups out in rows: the offset of each placed outline, (pieces, 2), and the size of it all."""
    count = int(groups.max()) + 1
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(low, groups, [outline.min(axis=0) for outline in placed])
    np.maximum.at(high, groups, [outline.max(axis=0) for outline in placed])
    margin = 0.15 * float(np.median([np.ptp(outline, axis=0).mean() for outline in placed]))
    sizes = high - low + margin
    row_width = max(sizes[:, 0].max(), 1.2 * sizes.prod(axis=1).sum() ** 0.5)
    corners = np.zeros((count, 2))
    x = y = bottom = 0.0
    for group, (width, height) in enumerate(sizes):
        if x + width > row_width:
            x, y = 0.0, bottom
        corners[group] = x, y
        x, bottom = x + width, max(bottom, y + height)
    return (corners - low + margin)[groups], (corners + sizes).max(axis=0) + margin


def silhouette(outline: Floats, size: tuple[int, int]) -> Image.Image:
    """A smooth-edged "L" mask of an outline given in pixels."""
    mask = Image.new("L", (size[0] * _SUBSAMPLES, size[1] * _SUBSAMPLES))
    ImageDraw.Draw(mask).polygon((outline * _SUBSAMPLES).ravel().tolist(), fill=255)
    return mask.reduce(_SUBSAMPLES)
