"""Which of the things on the table are built parts: solid, and with knobs that lie on one grid."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.photo.segment.built.borders import Borders
from solver.photo.segment.built.faces import is_face
from solver.photo.segment.built.ground import Ground
from solver.photo.segment.raster import dilate, erode, indices, label, nearest, opening
from solver.work import Pausing

_WAIST = 0.16  # sides: half the width of any join, which is more than pieces that only touch have in contact
_CORE = 0.125  # a pair's squared radius of gyration at least, in pieces, once so much is worn off all round
_LIMBS = 0.45  # sides from that core to the knobs and corners
_SOLID = 0.7  # of a part that lies within that reach
_ALIGNED = 0.6
_PAIR = 1.6  # pieces
_HOLE_FIT, _RIM_FIT = 0.8, 1.8  # the sum of the fits of the knobs round a hole, or else round the outside
_KNOBBED = 0.12  # of an outside that is not flat, weighted by fit
_LOOSE, _CONTACT = 0.75, 0.55
_ROOM = _FLAT_WORTH = 0.07


class Part(NamedTuple):
    """Rough borders, in the pixels of the ground."""

    lines: list[Complexes]  # the outline, and then the holes
    pieces: float  # its area
    worth: float  # the fits of its knobs, and a little for its flat edges


def _marked(points: Complexes, like: Bools) -> Bools:
    marks = np.zeros(like.size, bool)
    marks[indices(points.real, points.imag, *like.shape[::-1])] = True
    return marks.reshape(like.shape)


def variances(patches: Ints, count: int) -> Floats:
    places = np.nonzero(patches)
    numbers = patches[places]
    sizes = np.bincount(numbers, minlength=count) + 1e-9
    means = [[np.bincount(numbers, each**power, count) / sizes for power in (1.0, 2.0)] for each in places]
    return np.asarray(sum(squares - mean**2 for mean, squares in means))


def _cores(ground: Ground, borders: Borders, chinks: Bools) -> Pausing[tuple[Bools, Bools]]:
    """What is left of built parts once their rims are worn off, and what is left of other things.

    The table shows between pieces that touch. But along a flat edge that is only print.
    """
    mask, flat = borders.mask, borders.straight(ground.side) & ~borders.framed
    inside = (borders.points - _WAIST * ground.side * borders.outward)[flat]
    edging = _marked(inside, mask)
    yield
    sure = dilate(edging, ground.pixels(0.8))
    gaps = chinks & ~sure
    yield
    cores = label(erode(mask & ~gaps, ground.pixels(_WAIST)) | dilate(edging, 2) & mask)
    large = 4 * variances(cores[::2, ::2], cores.max() + 1) > _CORE * ground.side**2
    large[0] = False
    yield
    return large[cores], (cores > 0) & ~large[cores]


def detached(ground: Ground, borders: Borders, chinks: Bools) -> Pausing[Borders]:
    """Without the loose pieces that lie against a part. Both grow back from their cores until they meet."""
    (ours, theirs), mask, step = (
        (yield from _cores(ground, borders, chinks)),
        borders.mask,
        ground.pixels(0.05),
    )
    for _ in range(round(2 * _LIMBS * ground.side / step)):
        yield
        ours = dilate(ours, step) & mask & ~theirs
        theirs = dilate(theirs, step) & mask & ~ours
    others = label(mask & ~ours)
    sizes = np.bincount(others.ravel())
    contacts = np.bincount(others[dilate(ours, 1)], minlength=len(sizes))
    loose = (sizes > _LOOSE * ground.side**2) & (contacts < _CONTACT * np.sqrt(sizes)) & (contacts > 0)
    loose[0] = False
    # Where a socket narrows it, the neck is a piece's waist.
    tips = borders.points[borders.knobs.place]
    sockets = tips[((tips - borders.knobs.base) * borders.knobs.outward.conj()).real < 0]
    waisted = others[dilate(_marked(sockets, mask), ground.pixels(0.12)) & dilate(ours, 1)]
    loose[waisted] &= sizes[waisted] > 3 * ground.side**2
    if not loose.any():
        return borders
    return (yield from ground.borders(opening(mask & ~loose[others], step)))


def find_parts(ground: Ground, borders: Borders, chinks: Bools) -> Pausing[list[Part]]:
    """`bare` pixels have the table's colour, though the mask may have closed over them."""
    side, mask = ground.side, borders.mask
    cores, _ = yield from _cores(ground, borders, chinks)
    solid = dilate(cores, ground.pixels(_LIMBS)) & mask
    yield
    things = label(mask)
    sizes = np.bincount(things.ravel())
    solids = np.bincount(things[solid], minlength=len(sizes))
    yield
    owners = np.zeros(len(borders.lines), np.intp)
    np.maximum.at(owners, borders.loops, borders.beside(things, -1.5))
    knobs = borders.knobs.take(nearest(dilate(solid, 2), borders.points[borders.knobs.place]))
    loops = borders.loops[knobs.place]
    fits = np.bincount(loops, knobs.fit, len(owners))
    flat = borders.total(borders.straight(side) & ~borders.framed)
    rough = borders.total(~borders.framed) - flat
    # The room reaches the photo's edge, and pieces may lie against it.
    doubt = _ROOM * borders.total(~borders.framed) / side * (borders.total(borders.framed) > side)
    holes = borders.areas < 0
    plain = np.where(holes, fits > _HOLE_FIT, fits > _RIM_FIT + doubt) & (
        1.4 * fits * side > _KNOBBED * rough
    )
    parts = []
    for thing in np.unique(owners[plain]).tolist():
        own, pieces = knobs.take((plain & (owners == thing))[loops]), sizes[thing] / side**2
        if thing and pieces > _PAIR and solids[thing] > _SOLID * sizes[thing] and own.alignment > _ALIGNED:
            mine = np.flatnonzero(owners == thing)
            lines = [borders.lines[loop] for loop in mine[np.argsort(-borders.areas[mine])]]
            framed = borders.total(borders.framed)[mine].sum()
            if framed > sum(ground.image.size):
                for point in own.base[:3]:
                    if (yield from is_face(ground.image, things == thing, point, side)):
                        break
                else:
                    continue
            parts.append(Part(lines, pieces, float(own.fit.sum() + _FLAT_WORTH * flat[mine].sum() / side)))
    return parts
