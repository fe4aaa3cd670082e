"""Which colours are print and which lie round the pieces, as counted in the photo itself."""

from collections.abc import Sequence

import numpy as np

from solver.arrays import Floats, Ints
from solver.photo.segment.raster import blur

_BINS = 28
SHADES = _BINS + 1
_KNEES = (70, 16, 16)  # grey levels within which half of the bins lie


def colour_codes(differences: Sequence[Floats] | Floats) -> Ints:
    """A number for each difference from the surface (along its three axes), finest near the surface."""
    lighter, first, second = (
        (plane / (np.abs(plane) + knee) * (_BINS / 2) + (_BINS / 2 + 0.5)).astype(np.int16)
        for plane, knee in zip(differences, _KNEES, strict=True)
    )
    codes: Ints = (lighter * SHADES + first) * SHADES + second
    return codes


def shade_of(codes: Ints) -> Ints:
    """The lightness alone, from 0 up to SHADES."""
    return codes // SHADES**2


def print_odds(inside: Ints, outside: Ints, rim: Ints) -> Floats:
    """For each code, the log odds that it is print, from codes inside, outside and along outlines."""
    prints = _histogram(inside)
    # Print is the same near the edge as further in, so a surplus of dark there is shadow or side wall.
    surplus = np.maximum(_histogram(rim) - 1.5 * prints, 0)
    surplus[_BINS // 2 :] = 0
    odds: Floats = np.log((prints + 3e-4) / (_histogram(outside) + surplus + 5e-5))
    return odds.clip(-2, 2).astype(np.float32).ravel()


def _histogram(codes: Ints) -> Floats:
    shape = (SHADES,) * 3
    shares = np.bincount(codes.ravel(), minlength=SHADES**3).reshape(shape) / max(codes.size, 1)
    return 0.8 * shares + 0.2 * blur(blur(shares).transpose(1, 2, 0)).transpose(2, 0, 1)
