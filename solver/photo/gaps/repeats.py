"""A built part that a later photo shows again, perhaps grown, or only in part: the later view has its gaps.

Two views are one where the print of the tiles near the earlier one's gaps agrees, at some turn and shift.
"""

from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats
from solver.geometry import Box, Pose, as_complex, as_points, project
from solver.photo.gaps.parts import CORNERS, Part, ordered
from solver.photo.picture.faces import warp
from solver.square import OUTWARD, SPINS
from solver.work import Pausing

_PIXELS, _FINE = 5, 4  # along a tile as it is compared, and warped pixels in each
_NEAR = 1.5  # cells from a gap; further off, two views may have counted the cells differently
_MOST_ASKED = 120  # tiles; more add only time
_CHANCE, _FEWEST = 0.35, 4  # the correlation that a tile must beat, and how many must overlap
_CONVINCING = 1.5  # what the tiles must beat it by, together
_SAME = 0.75  # the share of a part's tiles that the later view must hold to replace it
_PLAIN = 20  # levels: the length of a tile's detail below which it is mostly noise


class _Print(NamedTuple):
    cells: Complexes  # (tiles,)
    details: Floats  # (tiles, _PIXELS, _PIXELS, 3) of about unit length


def without_repeats(parts: dict[int, Part]) -> Pausing[dict[int, Part]]:
    """The parts, less those that a later one holds, and less the gaps that a later one shows."""
    prints, left = {}, dict(parts)
    if len({part.built.photo for part in parts.values()}) > 1:
        for number in parts:
            prints[number] = _print(parts[number])
            yield
    for early, late in combinations(sorted(prints, key=lambda number: parts[number].built.photo), 2):
        if early not in left or parts[early].built.photo == parts[late].built.photo:
            continue
        if pose := (yield from _pose(part := left[early], prints[early], prints[late])):
            shown = {complex(pose.inverse().apply(cell)) for cell in (*parts[late].tiles, *parts[late].gaps)}
            sides = {key: side for key, side in part.sides.items() if key[0] + OUTWARD[key[1]] not in shown}
            left[early] = replace(part, sides=sides, elsewhere=part.elsewhere | shown - part.tiles)
            if len(part.tiles & shown) > _SAME * len(part.tiles):
                del left[early]
    return left


def _print(part: Part) -> _Print:
    """Each tile's print, less its mean and less what all the tiles share: seams, and the light."""
    cells, built = np.array(ordered(part.tiles)), part.built
    box = Box.around(cells)
    frame = box.low + as_complex(as_points(CORNERS) * as_points(np.array(box.size + 1 + 1j)))
    seen = (project(np.linalg.inv(part.lattice.to_cells), frame) - complex(*built.origin)) * built.scale
    size = as_points((frame - box.low) * _PIXELS * _FINE)
    square, (left, top) = warp(built.picture, as_points(seen), size)
    width, height = size.max(axis=0).astype(int).tolist()
    pixels = np.asarray(square.reduce(_FINE, (-left, -top, width - left, height - top)), np.float32)
    columns, rows = as_points(cells - box.low).astype(np.intp).T
    details = pixels.reshape(len(pixels) // _PIXELS, _PIXELS, -1, _PIXELS, 3)[rows, :, columns]
    details -= details.mean(axis=(1, 2), keepdims=True)
    details -= np.median(details, axis=0)
    return _Print(cells, details / np.sqrt((details**2).sum(axis=(1, 2, 3), keepdims=True) + _PLAIN**2))


def _pose(part: Part, ours: _Print, theirs: _Print) -> Pausing[Pose | None]:
    """From the part's cells to those of the later view, if they are one."""
    asked = np.flatnonzero(np.abs(ours.cells[:, None] - part.gaps).min(axis=1, initial=np.inf) < _NEAR)
    asked, best, pose = asked[:: len(asked) // _MOST_ASKED + 1], _CONVINCING, None
    for turns, spin in enumerate(SPINS if len(asked) else ()):
        yield
        turned = np.rot90(ours.details[asked], -turns, axes=(1, 2)).reshape(len(asked), -1)
        agreements = turned @ theirs.details.reshape(len(theirs.cells), -1).T - _CHANCE
        shifts, which = np.unique(
            (theirs.cells - spin * ours.cells[asked, None]).ravel(), return_inverse=True
        )
        totals = np.bincount(which, agreements.ravel()) * (np.bincount(which) >= _FEWEST)
        if totals.max() > best:
            best, pose = totals.max(), Pose(spin, shifts[totals.argmax()])
    return pose
