"""Pictures of an assembly: each piece warped into its group's frame, and all the groups side by side."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from solver.arrays import Floats, Ints
from solver.geometry import Pose, as_complex, as_points, shelve
from solver.photo.model import Assembly, Piece
from solver.photo.picture.faces import USUAL_RIM, bleed, cores, rim_of, usual_side
from solver.photo.picture.faces import placed_outline as placed_outline
from solver.photo.picture.frame import border, box_of
from solver.photo.picture.light import even_light, span_of
from solver.work import Progress, Work, blocking, reporting

Colour = tuple[int, int, int]

SHEET_COLOUR = (30, 33, 38)
_MOST_PIXELS = 16e6  # bounds the memory
_WIDEST_PIECE = 220  # pixels; a piece's own picture holds little more
_MARGIN = 0.15  # pieces' widths round each group
_WIDEST_GAP = 0.08  # pieces' widths that are painted over along a seam
_REACH = 32  # rows beyond a band from which its gaps take colour
_BAND = 12 * _REACH  # rows that are finished at a time
_SMOOTHING = ImageFilter.BoxBlur(0.5)  # of the groups' edges
_PASTING = 0.8  # of the time
_STITCHING = "Stitching the picture"


def cut_outs(
    pieces: list[Piece], transforms: Floats, scale: float, rim: float = USUAL_RIM, levels: Ints | None = None
) -> Iterator[tuple[Image.Image, tuple[float, float]]]:
    """Each piece's RGB picture in its group's frame, where a point p lies at pixel (p - origin) * scale.

    The origin, which comes with it, is a whole number of pixels from the frame's own. The print runs on
    past the outline, in place of the table. `rim_of` and `even_light` give the last two arguments.
    """
    for face, mask, (x, y) in cores(pieces, Pose(scale, 0).matrix() @ transforms, rim, levels):
        yield bleed(face, mask), (x / scale, y / scale)


def cut_out(piece: Piece, transform: Floats, scale: float) -> tuple[Image.Image, tuple[float, float]]:
    """`cut_outs` for one piece."""
    return next(cut_outs([piece], transform[None], scale))


def drawing_assembly(pieces: list[Piece], assembly: Assembly) -> Work[Image.Image]:
    """One picture of all the groups, the largest first. A whole rectangle fills it to the edges."""
    return (yield from drawing_sheet(pieces, assembly))[0]


def drawing_sheet(
    pieces: list[Piece], assembly: Assembly, colour: Colour = SHEET_COLOUR
) -> Work[tuple[Image.Image, list[Floats]]]:
    """That picture, and each piece's outline on it."""
    placed, begun = [], Progress(0, _STITCHING)
    for piece, transform in zip(pieces, assembly.transforms, strict=True):
        placed.append(placed_outline(piece, transform))
        yield begun
    levels = yield from reporting(even_light(pieces, assembly), begun)
    rim = yield from reporting(rim_of(pieces), begun)
    offsets, extent = arrange(placed, assembly.groups)
    if edges := (yield from reporting(border(pieces, assembly), begun)) if assembly.complete else None:
        low, high = as_points(np.array(box_of(edges)))
        offsets[:], extent = -low, high - low
    side = usual_side(placed)
    scale = min(1, _WIDEST_PIECE / side, float(_MOST_PIXELS / extent.prod()) ** 0.5)
    placed = [(outline + offset) * scale for outline, offset in zip(placed, offsets, strict=True)]
    sheet = Image.new("RGB", (int(extent[0] * scale), int(extent[1] * scale)))
    known, covered = Image.new("1", sheet.size), Image.new("L", sheet.size, 255 if edges else 0)
    pen = ImageDraw.Draw(covered)
    to_sheet = Pose(scale, scale * as_complex(offsets)).matrix() @ assembly.transforms
    for index, (face, mask, corner) in enumerate(cores(pieces, to_sheet, rim, levels)):
        sheet.paste(face, corner, mask)
        known.paste(255, corner, mask)
        if not edges:
            pen.polygon(placed[index].ravel().tolist(), 255)
        yield Progress(_PASTING * index / len(pieces), _STITCHING)
    for seam in () if edges else assembly.seams:
        line, gap = span_of(placed[seam.piece], seam), _WIDEST_GAP * side * scale
        pen.line(line.ravel().tolist(), 255, round(gap))
        for end in line[[0, -1]].tolist():  # where worn corners leave a hole
            pen.circle(end, gap / 2, 255)
        yield Progress(_PASTING, _STITCHING)
    return (yield from _filled(sheet, known, covered, colour)), placed


draw_assembly = blocking(drawing_assembly)
stitch = drawing_assembly


def arrange(placed: list[Floats], groups: Ints) -> tuple[Floats, Floats]:
    """Lay the groups out in rows: the offset of each placed outline, (pieces, 2), and the size of it all."""
    count = int(groups.max()) + 1
    low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
    np.minimum.at(low, groups, [outline.min(axis=0) for outline in placed])
    np.maximum.at(high, groups, [outline.max(axis=0) for outline in placed])
    margin = _MARGIN * float(np.median([np.ptp(outline, axis=0).mean() for outline in placed]))
    corners, extent = shelve(high - low + margin)
    return (corners - low + margin)[groups], extent + margin


def _filled(
    sheet: Image.Image, known: Image.Image, covered: Image.Image, colour: Colour
) -> Work[Image.Image]:
    """The sheet, with the print that is `known` carried on over all that the puzzle covers."""
    for top in range(0, sheet.height, _BAND):
        box, above = (0, top, sheet.width, min(top + _BAND, sheet.height)), min(top, _REACH)
        around = 0, top - above, sheet.width, min(top + _BAND + _REACH, sheet.height)
        mask, wider = covered.crop(box), bleed(sheet.crop(around), known.crop(around))
        band = wider.crop((0, above, sheet.width, above + mask.height))
        if mask.getextrema() != (255, 255):
            band.paste(colour, mask=ImageOps.invert(mask.filter(_SMOOTHING)))
        sheet.paste(band, box)
        yield Progress(_PASTING + (1 - _PASTING) * top / sheet.height, _STITCHING)
    return sheet
