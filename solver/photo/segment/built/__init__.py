"""Finding frames, islands and holes. They are told by their `knobs`, so no seam or loose piece need show."""

from itertools import compress

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Floats
from solver.geometry import area, as_points
from solver.photo.segment.background import Background
from solver.photo.segment.built.backing import on_cells
from solver.photo.segment.built.edges import refine_borders
from solver.photo.segment.built.loose import are_holes, free_pieces, has_knobs, is_island
from solver.photo.segment.built.survey import Survey, survey_anew, survey_beside
from solver.photo.segment.passes import Segmentation
from solver.photo.segment.raster import dilate, erode, label, nearest, opening, paint, reduce
from solver.photo.segment.search import cells_under, search
from solver.photo.segment.verdict import credit
from solver.photo.trace import trace
from solver.work import Pausing

_BLOB, _PUZZLE, _JOINED, _MANY = 1.3, 0.15, 2.4, 60
_VOID, _MOSTLY = 4, 0.8


def find_built(image: Image.Image, results: list[Segmentation]) -> Pausing[Survey | None]:
    """The built parts of a photo, given what passed for its loose pieces."""
    if not results or (yield from is_island(seen := results[0])) or (yield from are_holes(seen)):
        return (yield from survey_anew(image))
    yield
    blobs = label(opening(~(seen.background.bare | cells_under(seen, seen.pieces)), 1))
    largest = np.bincount(blobs.ravel())[1:].max(initial=0) / blobs.size
    joined = any(region.area > _JOINED * seen.usual for region in seen.pieces)
    if largest * seen.features.edge.size < _BLOB * seen.usual and not joined:
        return None
    if len(seen.pieces) < _MANY and not (yield from has_knobs(seen)):
        return (yield from survey_anew(image))
    found = yield from survey_beside(seen, free_pieces(results))
    if not found and largest > _PUZZLE:
        return (yield from survey_anew(image, seen.side, seen.background))
    return found


def loose_beside(found: Survey, results: list[Segmentation]) -> Pausing[list[Segmentation]]:
    """The results without what is built. If that misled the search, it is made again round the parts."""
    step, size = found.source.step, found.source.small.size
    built = np.zeros(size[::-1], bool)
    for outline, *holes in ([as_points(line) for line in part.lines] for part in found.parts):
        yield
        voids = [hole for hole in holes if -area(hole) > _VOID * found.side**2]
        built |= paint([outline], size) & ~paint(voids, size)

    def loose(results: list[Segmentation]) -> list[Segmentation]:
        kept = []
        for seen in results:
            origin = complex(*seen.source.origin)
            centres = (np.array([r.centre for r in seen.pieces], complex) * seen.source.step + origin) / step
            free = ~nearest(built, centres)
            if free[: seen.wanted].any() and abs(np.log(seen.side / step / found.side)) < np.log(2):
                kept.append(seen._replace(pieces=list(compress(seen.pieces, free))))
        return kept

    kept = loose(results)
    count, before = (sum(len(seen.pieces) for seen in each) for each in (kept, results))
    if count > _MOSTLY * before:
        return kept
    yield
    rest = opening((found.features.strength > p.PRINT) & ~dilate(built, 2), max(1, round(found.side / 8)))
    if np.count_nonzero(rest) < found.side**2 / 3:
        return kept
    # One outline, which goes round each border in turn from a corner, holds the rest by the even-odd rule.
    lines = [np.vstack([[0, 0], line[::4], line[0]]) for line in trace(~dilate(built, 2))]
    if not lines:
        return kept
    again = loose((yield from search(found.source.image, np.vstack(lines) * step)))
    return max(kept, again, key=lambda each: sum(map(credit, each)))


def traced(found: Survey) -> Pausing[tuple[Image.Image, int, list[list[Floats]]]]:
    """A copy of the photo, how many times smaller it is, and in it each part's outline and holes."""
    source, cells = found.source, found.background.cells
    shrink = int(found.side * source.step // p.LONGEST_SIDE) + 1
    image = yield from reduce(source.image, shrink)
    # A hole may show another backing than the table.
    bare = on_cells(erode(~found.mask, round(found.side / 8)), cells)
    bare &= found.background.bare | ~dilate(found.background.bare, 8)
    background = Background(cells, bare, relit=True) if bare.any() else found.background
    worth = np.where(found.mask, np.float32(0.25), np.float32(-0.15))
    seen = Segmentation(source, background, found.features, [], found.side**2, worth, [])
    rough = [line * source.step / shrink for part in found.parts for line in part.lines]
    lines = iter((yield from refine_borders(seen, image, shrink, rough)))
    return image, shrink, [[next(lines) for _ in part.lines] for part in found.parts]
