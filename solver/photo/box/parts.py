"""Finding a built part on the box, by patches of it that are sought as pieces are."""

import numpy as np

from solver.arrays import Floats
from solver.geometry import Box, Pose, area, as_complex, as_points, fit_homography, perimeter, project
from solver.photo.box.align import moved
from solver.photo.box.finder import Finder
from solver.photo.box.groups import frames_of, options_of
from solver.photo.box.matches import SURE, log_odds
from solver.photo.box.prints import SQUARE, drawn, mask_of
from solver.photo.box.sought import Sought
from solver.photo.model import Built
from solver.photo.segment.raster import blur
from solver.work import Pausing

_PATCHES = 24
_WINDING = 1.5  # how much longer knobs make a border
_FEWEST_ACROSS = 4  # patches along a part whose pieces have no known size
_PIXELS, _INSIDE = 6, 0.85  # to a side, where patches are chosen; how well covered one is, beside the best
_TELLING = 8  # sure patches, which need no help from the others


def locating(parts: list[Built], finder: Finder, side: float | None) -> Pausing[list[Floats | None]]:
    """Each homography to the box, if certain, for parts of one photo. `side` is a piece's, if known."""
    if side is None:  # then what the finder has learnt of the scale does not hold
        finder, side = Finder(finder.priors.box), min(map(_patch_side, parts))
    patches: list[list[Sought]] = [[] for _ in parts]
    for part, own in zip(parts, patches, strict=True):
        for centre in _spread_over(part, side):
            yield
            own.append(Sought.of(drawn(part, Pose(side, centre).inverse(), part.holes), part.photo))
    yield from finder.seeking([patch for own in patches for patch in own])
    return [_homography(own, finder.priors.to_plane) for own in patches]


def _homography(patches: list[Sought], to_plane: Floats) -> Floats | None:
    frames = frames_of(patches)
    options = options_of(patches, frames, to_plane)
    if not (log_odds(options.weights) > SURE).any():
        return None
    sure = np.array([each.sure for each in patches])
    rows = sure | (sure.sum() < _TELLING)
    on_box = project(np.linalg.inv(to_plane), moved(options.affines[0, rows], SQUARE))
    return fit_homography(moved(frames[rows], SQUARE).ravel(), on_box.ravel())


def _patch_side(part: Built) -> float:
    """About as thick as the part is, which for a frame is one piece."""
    lines = part.outline, *part.holes
    thickness = 2 * _WINDING * sum(map(area, lines)) / sum(map(perimeter, lines))
    return min(thickness, float(np.ptp(part.outline, axis=0).max()) / _FEWEST_ACROSS)


def _spread_over(part: Built, side: float) -> list[complex]:
    """Photo points well within the part, each as far as can be from those before it."""
    bounds, step = Box.around(as_complex(part.outline), side), side / _PIXELS
    size = np.ceil(as_points(np.array(bounds.size)) / step).astype(int).tolist()
    cover = blur(mask_of(part, Pose(step, bounds.low).inverse().matrix(), size).astype(np.float32), _PIXELS)
    rows, columns = np.nonzero(cover >= _INSIDE * cover.max())
    points = bounds.low + (columns + 0.5 + 1j * (rows + 0.5)) * step
    chosen: list[complex] = []
    room = side + np.abs(points - bounds.centre)
    while len(chosen) < _PATCHES and room.max() >= side:
        chosen.append(complex(points[room.argmax()]))
        room = np.minimum(room, np.abs(points - chosen[-1]))
    return chosen
