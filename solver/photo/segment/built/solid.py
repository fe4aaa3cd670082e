"""What is solid, as joined pieces are, and what hangs together only because loose pieces touch."""

import numpy as np
from PIL import Image

from solver.arrays import Bools, Complexes
from solver.photo.segment.background import Background, variances
from solver.photo.segment.built.borders import Borders
from solver.photo.segment.built.ground import Ground
from solver.photo.segment.raster import dilate, erode, fill_holes, indices, label, resize
from solver.work import Pausing

_FAINT = 0.45  # of the palest print's contrast; a seam has more, and a chink between loose pieces less
_WAIST = 0.16  # sides: half the width of any join, which is more than pieces that only touch have in contact
_PAIR = 0.125  # pieces: the squared radius of gyration that a pair keeps once that is worn off all round
_DOT = 0.004  # pieces in the table that may show where four corners meet
_LIMBS = 0.45  # sides from what is left to the knobs and corners
_STEP = 0.05  # sides by which cores grow in turn
_LOOSE, _CONTACT = 0.75, 0.55  # pieces in a limb that may be loose, and its contact in its own widths
_SOCKET, _STUMP = 0.12, 3  # sides from a socket at which a contact is a waist; pieces beyond one at most


def find_chinks(image: Image.Image, background: Background, palest: float) -> Pausing[Bools]:
    """The pixels that are far more like the table than print of this contrast. No blur hides narrow ones."""
    squares = np.zeros(image.size[::-1], np.float32)
    for band, table in zip(image.split(), background.colour, strict=True) if palest else ():
        yield
        squares += np.square(np.asarray(band) - resize(table, band.size))
    return np.asarray(squares < (_FAINT * palest) ** 2)


def solid(ground: Ground, borders: Borders, chinks: Bools) -> Pausing[Bools]:
    """The pixels of a mask that belong to two or more joined pieces."""
    cores, _ = yield from _cores(ground, borders, chinks)
    return dilate(cores, ground.pixels(_LIMBS)) & borders.mask


def detached(ground: Ground, borders: Borders, chinks: Bools) -> Pausing[Borders]:
    """Without the loose pieces that lie against a part. Both grow back from their cores until they meet."""
    (ours, theirs), mask, step = (
        (yield from _cores(ground, borders, chinks)),
        borders.mask,
        ground.pixels(_STEP),
    )
    for _ in range(round((_LIMBS + _WAIST) * ground.side / step)):
        yield
        ours = dilate(ours, step) & mask & ~theirs
        theirs = dilate(theirs, step) & mask & ~ours
    others, touched = label(mask & ~ours), dilate(ours, 1)
    yield
    sizes = np.bincount(others.ravel())
    contacts = np.bincount(others[touched], minlength=len(sizes))
    loose = (sizes > _LOOSE * ground.side**2) & (contacts < _CONTACT * np.sqrt(sizes)) & (contacts > 0)
    loose[0] = False
    tips = borders.points[borders.knobs.place]
    sockets = _marked(tips[((tips - borders.knobs.base) * borders.knobs.outward.conj()).real < 0], mask)
    waisted = others[dilate(sockets, ground.pixels(_SOCKET)) & touched]
    loose[waisted] &= sizes[waisted] > _STUMP * ground.side**2
    return (yield from ground.borders(mask & ~loose[others])) if loose.any() else borders


def _cores(ground: Ground, borders: Borders, chinks: Bools) -> Pausing[tuple[Bools, Bools]]:
    """What is left of joined pieces once their rims are worn off, and what is left of single ones."""
    yield
    flat, inward = borders.points[borders.straight], -ground.side * borders.outward[borders.straight]
    edging, middles = (_marked(flat + depth * inward, borders.mask) for depth in (_WAIST, 1 / 2))
    chinks = dilate(
        ~fill_holes(~(chinks & erode(borders.mask, 2)), _DOT * ground.side**2), ground.pixels(_WAIST)
    )
    yield
    # Loose pieces would not line up in a flat edge, so there it is print.
    closed = borders.mask & (~chinks | dilate(middles, ground.pixels(1 / 2)))
    yield
    cores = label(erode(closed, ground.pixels(_WAIST)) | dilate(edging, 2) & borders.mask)
    yield
    large, spread = np.zeros(cores.max() + 1, bool), 9 * (variances(cores[::3, ::3]) - 1)
    large[1 : len(spread)] = spread[1:] > _PAIR * ground.side**2
    yield
    joined = large[cores]
    return joined, (cores > 0) & ~joined


def _marked(points: Complexes, like: Bools) -> Bools:
    marks = np.zeros(like.size, bool)
    marks[indices(points.real, points.imag, *like.shape[::-1])] = True
    return marks.reshape(like.shape)
