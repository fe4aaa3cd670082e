"""Make puzzles of any tiling: cut the bodies, give each seam its teeth, then shuffle and turn the pieces."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import spin
from solver.make.generator import drawn_profiles
from solver.make.lattice import TILINGS
from solver.make.outlines import check_outline
from solver.make.rng import Rng
from solver.make.tilings import Tiling, tile
from solver.polygon import MAX_POLYGONS, Polygons, centroids
from solver.work import InputError, Progress, Work, blocking, reporting

TURN_STEPS = {
    "squares": 90,
    "hexagons": 60,
    "irregular": 90,
}  # degrees; no piece is over five taps from upright
_USUAL_KNOBS = 85  # in a hundred: a die mostly gives a piece two knobs, on opposite sides


class Tiled(NamedTuple):
    """A puzzle and its key. The solver is given `pieces` alone."""

    pieces: Polygons
    homes: Complexes  # (pieces,), where each piece's origin lies, from the middle of the whole
    size: complex  # the width and height of the whole
    angles: Floats  # (pieces,), the clockwise degrees that put each piece upright
    cells: Ints  # (pieces, 2), row and column in the lattice


def generating_polygons(
    pieces: int,
    tiling: str = "irregular",
    outline: str = "rectangle",
    seed: int = 0,
    aspect: float = 1.0,
    teeth: int | None = None,
    edges: str | None = None,
    turn_step: int = 1,
    die_cut: bool = False,
) -> Work[Tiled]:
    """A shuffled puzzle, the same for the same arguments on every platform.

    Pieces are turned by multiples of `turn_step` degrees, or not at all for 0. `teeth` and `edges` are as for
    `generate`. A `die_cut` makes the lines between squares wander.
    """
    if tiling not in TILINGS:
        raise InputError(f"There is no tiling called {tiling!r}; choose from {', '.join(TILINGS)}.")
    if edges == "fiendish":
        raise InputError("A fiendish puzzle has square pieces: choose the tiling squares.")
    if not 2 <= pieces <= MAX_POLYGONS:
        raise InputError(f"A puzzle of {tiling} has from 2 to {MAX_POLYGONS:,} pieces, not {pieces:,}.")
    aspect = check_outline(pieces, outline, aspect)
    tiled = yield from reporting(tile(pieces, tiling, outline, seed, aspect, die_cut), Progress(0, "Cutting"))
    twins = tiled.mesh.twins()
    seams = np.flatnonzero(twins > np.arange(len(twins)))
    yield Progress(0.6, "Cutting")
    chords = tiled.mesh.chords()[seams].round(6)
    profiles = drawn_profiles(np.abs(chords), teeth, edges, seed, short=tiling != "squares")
    if die_cut and tiling == "squares":
        profiles = _alternating(profiles, chords, tiled.cells[tiled.mesh.piece[seams]], Rng(seed, "knobs"))
    sides = np.zeros((len(twins), profiles.shape[1]), np.int8)
    sides[seams], sides[twins[seams]] = profiles, -profiles[:, ::-1]
    yield Progress(0.8, "Cutting")
    return _scramble(tiled, sides, seed, turn_step)


generate_polygons = blocking(generating_polygons)


def _alternating(profiles: Ints, chords: Complexes, cells: Ints, rng: Rng) -> Ints:
    """Swap profiles for their mates until most knobs point across and down by turns."""
    outward = (np.abs(chords.real) > np.abs(chords.imag)) == cells.sum(axis=1) % 2
    outward ^= rng.below(100, len(cells)) >= _USUAL_KNOBS
    return np.where((outward == (profiles.sum(axis=1) > 0))[:, None], profiles, -profiles[:, ::-1])


def _scramble(tiled: Tiling, sides: Ints, seed: int, turn_step: int) -> Tiled:
    """Shuffle and turn the pieces, and start each one's list of corners anywhere."""
    mesh, count = tiled.mesh, len(tiled.cells)
    order = Rng(seed, "order").permutation(count)
    counts = np.bincount(mesh.piece)
    firsts, counts = (np.cumsum(counts) - counts)[order, None], counts[order, None]
    real = np.arange(counts.max()) < counts
    starts = Rng(seed, "starts").below(2**30, count).astype(np.intp)[:, None]
    source = firsts + (starts + np.arange(counts.max()) * real) % counts
    corners = mesh.points[mesh.start[source]]
    homes = centroids(corners)
    angles = Rng(seed, "turns").below(360 // (turn_step or 360), count) * float(turn_step)
    corners = (corners - homes[:, None]) * spin(-angles)[:, None]
    corners = np.where(real, corners, corners[:, :1])
    pieces = Polygons(corners, sides[source] * real[..., None], tiled.bends[source] * real)
    return Tiled(pieces, homes - tiled.box.centre, tiled.box.size, angles, tiled.cells[order])
