"""A piece's print in the piece's own frame: its cell is centred there, square to the axes, and 1 wide."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Pose, area, areas, as_complex, as_points, centroid, project, unit
from solver.photo.box.pyramid import luma_and_chroma
from solver.photo.grid.corners import NO_RECTANGLE, find_corners
from solver.photo.model import Built, Piece, edge_indices
from solver.photo.pixels import reduced_picture
from solver.photo.segment.raster import erode, paint
from solver.square import SPINS

REACH = 1  # sides from the centre to the edge of a print's picture
SQUARE = np.array([-1 - 1j, 1 - 1j, 1 + 1j, -1 + 1j]) / 2
_DRAWN = 32  # pixels to a side
_RIM = 2  # half pixels, which show shadow and bare card
_USUAL_SIZE = 0.12  # the log ratio to the photo's usual side, that knobs and sockets explain
_FLAT = 0.035  # sides by which a flat side may leave its chord
_WORN = 8  # a side has so many parts, of which the first and last are no guide


class Print(NamedTuple):
    to_own: Pose  # from photo points
    picture: Image.Image  # premultiplied RGBA, clear beyond the rim
    corners: Complexes = SQUARE  # the likeliest, clockwise from the top left
    indices: Floats = np.full(4, np.nan)  # the edge index of the side after each, and exactly 0 if it is flat
    tips: Ints = np.zeros(4, np.intp)  # the corners' points of the outline

    @property
    def cornered(self) -> bool:
        """Whether the corners can be trusted. If not, there are no edge indices."""
        return not np.isnan(self.indices[0])

    def planes(self, pixels: int, variant: complex = 1) -> tuple[Floats, Floats]:
        """Luma and chroma, (3, n, n), and the share of each pixel that is print, at `pixels` to a side.

        The print is first multiplied by `variant`, which turns and scales it.
        """
        picture, middle, size = self.picture, complex(*self.picture.size) / 2, 2 * pixels * REACH
        if variant != 1:
            picture = _warped(picture, Pose(1 / variant, middle - middle / variant), picture.width)
        small = np.frombuffer(picture.resize((size, size), Image.Resampling.BILINEAR).tobytes(), np.uint8)
        values = small.reshape(size, size, 4).transpose(2, 0, 1).astype(np.float32)
        return luma_and_chroma(values[:3] * (255 / values[3].clip(1))), values[3] / 255


def print_of(piece: Piece, usual_side: float) -> Print:
    """`usual_side` is that of the pieces in its photo."""
    found, line = find_corners(piece.outline), as_complex(piece.outline)
    tips = np.rint(found.places * len(line)).astype(np.intp)
    corners, side = line[tips % len(line)], abs(areas(line)) ** 0.5
    heading, cornered = unit((np.roll(corners, -1) - corners) @ np.conj(SPINS)), found.cost < NO_RECTANGLE
    if not cornered or abs(np.log(side / usual_side)) < _USUAL_SIZE:
        side = usual_side
    to_own = Pose(heading * side, corners.mean() if cornered else complex(*centroid(piece.outline))).inverse()
    own = drawn(piece, to_own)._replace(corners=to_own.apply(corners), tips=tips)
    if not cornered:
        return own
    indices = []
    for first, last in zip(tips, [*tips[1:], tips[0] + len(line)], strict=True):
        points, worn = to_own.apply(line[np.arange(first, last + 1) % len(line)]), (last - first) // _WORN
        across = (points * unit(points[-1] - points[0]).conj()).imag[worn : len(points) - worn]
        indices.append(edge_indices(points) * (np.ptp(across) > _FLAT))
    return own._replace(indices=np.array(indices))


def drawn(piece: Piece, to_own: Pose, holes: tuple[Floats, ...] = ()) -> Print:
    """What lies within `REACH` of any frame's origin, with no corners."""
    size = 2 * _DRAWN * REACH
    to_drawn = Pose(_DRAWN, size / 2 * (1 + 1j)) @ to_own
    back = Pose(piece.scale, -piece.scale * complex(*piece.origin)) @ to_drawn.inverse()
    step = max(1, round(abs(back.rotation)))  # warping does not average
    face, mask = (
        _warped(reduced_picture(piece, step), Pose(1 / step, 0) @ back, size),
        Image.new("1", (2 * size,) * 2),
    )
    for number, line in enumerate([piece.outline, *holes]):
        points = 2 * as_points(to_drawn.apply(as_complex(line)))
        ImageDraw.Draw(mask).polygon(points.ravel().tolist(), number == 0)
    face.putalpha(Image.fromarray(erode(np.asarray(mask), _RIM + 1)).convert("L").reduce(2))
    return Print(to_own, face.convert("RGBa"))


def mask_of(part: Built, matrix: Floats, size: Sequence[int]) -> Bools:
    """What a part covers of a raster, (width, height), to which the matrix takes its photo's points."""
    outer, *holes = (as_points(project(matrix, as_complex(line))) for line in (part.outline, *part.holes))
    return paint([outer], size) & ~paint(holes, size)


def usual_sides(pieces: list[Piece]) -> dict[int, float]:
    """For each photo, the root of its pieces' median area."""
    sizes: dict[int, list[float]] = {}
    for piece in pieces:
        sizes.setdefault(piece.photo, []).append(abs(area(piece.outline)))
    return {photo: float(np.median(own)) ** 0.5 for photo, own in sizes.items()}


def _warped(picture: Image.Image, back: Pose, size: int) -> Image.Image:
    terms = back.matrix()[:2].ravel().tolist()
    return picture.transform((size, size), Image.Transform.AFFINE, terms, Image.Resampling.BILINEAR)
