"""Which of the things on the table are built parts: solid, and with knobs that lie on one grid."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes
from solver.geometry import unit
from solver.photo.segment.built.borders import Borders
from solver.photo.segment.built.faces import is_face
from solver.photo.segment.built.ground import Ground
from solver.photo.segment.built.solid import solid
from solver.photo.segment.raster import dilate, label, nearest
from solver.work import Pausing

_HOLE_FIT, _RIM_FIT = 0.8, 1.8  # the sum of the fits of the knobs round a hole, and round the outside
_ROOM = 0.07  # more per side of an outside that reaches the photo's edge: pieces may lie against the room
_KNOBBED = 0.085  # the same per side of a border that is not flat
_PAIR, _SOLID = 1.75, 0.7  # pieces, and the share of them that is solid
_ALIGNED, _SMALL = (0.6, 0.88), 8  # alignment: with slant; and in so few pieces, where chance gives more
_SQUARE = 0.8  # alignment with the flat edges, and the share of the border that they and knobs explain
_FLAT_WORTH = 0.07  # of a knob, for a side of flat edge


class Part(NamedTuple):
    """Rough borders, in the pixels of the ground."""

    lines: list[Complexes]  # the outline, and then the holes
    pieces: float  # its area
    worth: float  # the fits of its knobs, and a little for its flat edges
    explained: float  # the share of its borders that is flat or knobbed
    framed: bool  # whether the photo's edge is much of its outline


def find_parts(
    ground: Ground, borders: Borders, chinks: Bools, pairs: Sequence[complex] = ()
) -> Pausing[list[Part]]:
    """The things in which `pairs` lie are known to be too large for a piece, and need fewer knobs."""
    if borders.knobs.fit.sum() < _HOLE_FIT:
        return []
    side, joined = ground.side, (yield from solid(ground, borders, chinks))
    yield
    things = label(borders.mask)
    sizes = np.bincount(things.ravel())
    yield
    solids, owners = np.bincount(things[joined], minlength=len(sizes)), borders.owners(things)
    knobs = borders.knobs.take(nearest(dilate(joined, 2), borders.points[borders.knobs.place]))
    loops, straight = borders.loops[knobs.place], borders.straight
    fits, framed = np.bincount(loops, knobs.fit, len(owners)), borders.total(borders.framed)
    shown, flat = (borders.lengths - framed) / side, borders.total(straight) / side
    explained = borders.total(straight | (borders.knobbed > 0) & ~borders.framed) / side
    doubles = nearest(things, np.array(pairs, complex))
    lenient = (borders.areas < 0) | np.isin(owners, doubles)
    # Knobs that stand square to a flat edge, with nothing else round the border, need be only few.
    axes = straight * borders.outward**4
    flat_axes = unit(borders.total(axes.real) + 1j * borders.total(axes.imag))
    square = np.bincount(loops, knobs.fit * (knobs.outward**4 * flat_axes[loops].conj()).real, len(owners))
    lenient |= (square > _SQUARE * fits) & (explained > _SQUARE * shown) & (framed == 0)
    least = np.where(lenient, _HOLE_FIT, _RIM_FIT + _ROOM * shown * (framed > side))
    telling = (fits > least) & (fits > _KNOBBED * (shown - flat)) & (owners > 0)
    parts = []
    for thing in np.unique(owners[telling]).tolist():
        yield
        mine, pieces = owners == thing, sizes[thing] / side**2
        own = knobs.take((telling & mine)[loops])
        aligned = own.alignment > _ALIGNED[int(pieces < _SMALL and thing not in doubles)]
        if not (aligned and (pieces > _PAIR or thing in doubles) and solids[thing] > _SOLID * sizes[thing]):
            continue
        # The table round a blank piece has the same borders as a puzzle round a hole.
        fills = bool(framed[mine].sum() > sum(ground.image.size))
        if fills and not (yield from is_face(ground.image, things == thing, own.base[0], side)):
            continue
        lines = [borders.lines[loop] for loop in np.argsort(-borders.areas) if mine[loop]]
        worth = float(own.fit.sum() + _FLAT_WORTH * flat[mine].sum())
        parts.append(Part(lines, pieces, worth, explained[mine].sum() / shown[mine].sum(), fills))
    return parts
