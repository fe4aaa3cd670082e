"""The borders of a mask, and how much each stretch of them looks like a puzzle's."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints, expand_ranges
from solver.geometry import areas, as_complex, unit
from solver.photo.segment.built.knobs import Knobs, find_knobs
from solver.photo.segment.raster import indices, smooth_all
from solver.photo.trace import trace
from solver.work import Pausing

_SHORTEST = 4  # sides round the smallest piece
_STAIRS = 1.3  # pixels of blur that hide a mask's steps
FRAME = 1.5  # pixels from the photo's edge within which a border is only that edge
_STRAIGHT = 1.2, 0.06, 0.9  # a flat edge: sides each way, sides that it bows, and its chord over its length
_KNOB_REACH = 0.7  # sides along a border, each way from its tip, that a knob accounts for
_BATCH = 100  # loops between pauses


@dataclass(frozen=True, eq=False)
class Borders:
    """Closed loops laid end to end, their points a pixel apart, with the mask on their right."""

    lines: list[Complexes]
    knobs: Knobs
    mask: Bools
    side: float  # of a piece, in the middle of the range that was searched

    @cached_property
    def points(self) -> Complexes:
        return np.concatenate([np.zeros(0, np.complex64), *self.lines])

    @cached_property
    def lengths(self) -> Ints:
        return np.array([len(line) for line in self.lines], np.intp)

    @cached_property
    def areas(self) -> Floats:
        """Negative for a hole."""
        return np.array([areas(line) for line in self.lines])

    @cached_property
    def loops(self) -> Ints:
        """Which loop each point is on."""
        return np.repeat(np.arange(len(self.lines)), self.lengths)

    @cached_property
    def outward(self) -> Complexes:
        return -1j * unit(self.points[self.along(2)] - self.points[self.along(-2)])

    @cached_property
    def framed(self) -> Bools:
        """The points on the photo's edge."""
        near, far = self.points, complex(*self.mask.shape[::-1]) - self.points
        return np.asarray(np.minimum.reduce([near.real, near.imag, far.real, far.imag]) < FRAME)

    def along(self, steps: Any, places: Ints | None = None) -> Ints:
        """The points so many steps round their loops from `places`, or from every point."""
        starts, lengths = self._extents if places is None else self._extents[:, places]
        places = np.arange(len(self.points)) if places is None else places
        return np.asarray(starts + (places - starts + steps) % lengths)

    @cached_property
    def _extents(self) -> Ints:
        """The start and the length of each point's loop."""
        return np.repeat([np.cumsum(self.lengths) - self.lengths, self.lengths], self.lengths, axis=1)

    def beside(self, distance: float) -> Ints:
        """Where the pixel at a distance outward from each point lies in a flattened plane."""
        spots = self.points + np.float32(distance) * self.outward
        return indices(spots.real, spots.imag, *self.mask.shape[::-1])

    def owners(self, labels: Ints) -> Ints:
        """For each loop, the label of the mask's patch that it borders."""
        owners = np.zeros(len(self.lines), np.intp)
        np.maximum.at(owners, self.loops[::8], labels.take(self.beside(-FRAME)[::8]))
        return owners

    @cached_property
    def straight(self) -> Bools:
        """The points on a flat edge."""
        reach = round(_STRAIGHT[0] * self.side)
        back, onward = self.along(-reach), self.along(reach)
        start, chord = self.points[back], self.points[onward] - self.points[back]
        flat, across = np.abs(chord) > _STRAIGHT[2] * 2 * reach, unit(chord).conj()
        for steps in (-reach // 2, 0, reach // 2):
            flat &= (
                np.abs(((self.points[self.along(steps)] - start) * across).imag) < _STRAIGHT[1] * self.side
            )
        return np.asarray((flat | flat[back] | flat[onward]) & ~self.framed)

    @cached_property
    def knobbed(self) -> Floats:
        """For each point, the fit of the knob that it belongs to; 0 if there is none."""
        reach = (_KNOB_REACH * self.knobs.side[::-1]).astype(np.intp)
        knob, steps = expand_ranges(-reach, 2 * reach)
        fits = np.zeros(len(self.points))
        fits[self.along(steps, self.knobs.place[::-1][knob])] = self.knobs.fit[::-1][knob]  # the best last
        return fits

    def total(self, values: Floats | Bools) -> Floats:
        """The sum of a value for each point, round each loop."""
        return np.bincount(self.loops, values, len(self.lines)).astype(float)


def find_borders(mask: Bools, least: float, most: float) -> Pausing[Borders]:
    """With the knobs of pieces whose sides lie between two lengths."""
    yield
    lines = []
    for number, line in enumerate(trace(mask, int(_SHORTEST * least))):
        if number % _BATCH == 0:
            yield
        path = as_complex(smooth_all(line, _STAIRS))
        along = np.cumsum(np.abs(path - np.roll(path, 1)))
        lines.append(np.interp(np.arange(along[0], along[-1]), along, path).astype(np.complex64))
    return Borders(lines, (yield from find_knobs(lines, least, most)), mask, (least * most) ** 0.5)
