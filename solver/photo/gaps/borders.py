"""Cutting the borders of a built part into sides. Two sides in a row meet at no corner, so knobs must tell.

A cost is roughly minus a log likelihood. Lines run with the part on their right.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import as_complex, bends, perimeter, project, resample, unit
from solver.photo.rows import slices
from solver.work import Pausing

# The mean knobbed side of ten real puzzles, from 0 to 1, and how far x and y stray, at these shares of its
# length. The second half mirrors the first, and a socket mirrors a knob.
_SHARES = np.array([1, 2, 3, 5, 7, 9, 11, 12, 13], np.float32)[:, None, None] / 14
_HALF = np.array([0.11, 0.22 - 0.01j, 0.33, 0.37 + 0.16j])
_KNOB = np.concatenate([_HALF, [0.5 + 0.28j], 1 - _HALF[::-1].conj()]).astype(np.complex64)[:, None, None]
_STRAY = np.array([[0.04, 0.05, 0.06, 0.1, 0.06], [0.04, 0.055, 0.075, 0.11, 0.08]], np.float32)
_STIFFNESS = 0.5 / np.hstack([_STRAY, _STRAY[:, -2::-1]])[..., None, None] ** 2
_KNOB_SIZES, _SIZE_STRAY, _LOWEST_KNOB = (0.4, 1.3), 0.3, 0.1  # beside the mean knob; and its least height
_PLAIN_KNOB = 0.17  # of a side's length: its height
_STOPS, _FINE = 20, 3  # places along a cell's width where a side may end, and samples for each
_LENGTHS = np.arange(19, 56)  # of a side, in stops
_REWARD, _BREAK = 8, 5  # for a cell's length of border that sides explain; the cost of passing some over
_CORNER, _CORNER_REWARD = 1.3, 1.5  # radians that make a corner, and the reward for ending on one
_SHORTEST, _LADDER, _STARTS = 24, 1.12, 24  # sides sought at any scale: least pixels, step, and starts in one
_FEWEST_ROUND = 3  # times a side's length, that go round a loop
_CONVINCING = 5  # the cost below which such a stretch has a say
_FLAT_REACH, _FLAT = 6, 0.975  # stops to either side of a point, and the chord's share of that way if flat
_AT_ONCE = 400  # starts
_TINY = 1e-3  # stands in for a chord of no length


class Chain(NamedTuple):
    """Knobbed sides, end to end."""

    loop: int
    ends: Floats  # (sides + 1,) how far round the loop, which is 1 long
    points: Complexes  # (sides + 1,) the same in the photo
    nodes: Complexes  # (sides + 1,) and on the grid, up to a shift
    knobs: int  # that are plain: a ragged border has low ones by chance


class Flat(NamedTuple):
    """A straight stretch along a line of the grid."""

    points: Complexes  # in the photo
    heading: complex  # on the grid


def usual_chord(loops: list[Floats]) -> Pausing[complex | None]:
    """A typical side, in photo pixels and up to quarter turns; None if the loops show no knob."""
    longest = [perimeter(loop) / _FEWEST_ROUND for loop in loops]
    chords: list[Complexes] = []
    says, length = [], float(_SHORTEST)
    while length < max(longest):
        chords.append(np.zeros(0, complex))
        says.append(np.zeros(0))
        for loop in (loop for loop, own in zip(loops, longest, strict=True) if length < own):
            line = as_complex(resample(loop, _FINE * round(perimeter(loop) / length * _STARTS)))
            costs, own = _side_costs(line, np.arange(len(line) // _FINE), np.array([_STARTS]))
            good = costs < _CONVINCING
            chords[-1] = np.append(chords[-1], own[good])
            says[-1] = np.append(says[-1], (_CONVINCING - costs[good]) * good.mean())  # few, if ragged
            yield
        length *= _LADDER
    if not any(map(len, says)):
        return None
    best = int(np.convolve([0, *map(np.sum, says), 0], [1, 2, 1], "valid").argmax())
    rungs = slice(max(best - 2, 0), best + 3)
    near, say = np.concatenate(chords[rungs]), np.concatenate(says[rungs])
    return complex(np.exp(np.log(np.abs(near)) @ say / say.sum() + 1j * np.angle(unit(near) ** 4 @ say) / 4))


def cut_loop(
    number: int, loop: Floats, to_cells: Floats, slack: float
) -> Pausing[tuple[list[Chain], list[Flat]]]:
    """The likeliest sides of a loop, given a matrix to the grid that errs by a share of about `slack`."""
    on_grid = project(to_cells, as_complex(np.vstack([loop, loop[:1]])))
    along = np.append(0, np.cumsum(np.abs(np.diff(on_grid))))
    count = round(along[-1] * _STOPS)
    if count <= _LENGTHS[-1]:
        return [], []
    wanted = np.linspace(0, along[-1], _FINE * count, endpoint=False)
    line, shares = np.interp(wanted, along, on_grid), np.interp(wanted, along, np.linspace(0, 1, len(along)))
    sharp = np.abs(bends(line, _FINE + 1))[::_FINE].clip(max=_CORNER) * _CORNER_REWARD / _CORNER
    costs = np.empty((count, len(_LENGTHS)), np.float32)
    for part in slices(count, _AT_ONCE):
        starts = np.arange(part.start, part.stop)
        shape, chords = _side_costs(line, starts, _LENGTHS)
        astray = np.log(np.abs(chords) + _TINY) ** 2 + (np.angle(chords**4) / 4) ** 2
        corners = sharp[starts, None] + sharp.take(starts[:, None] + _LENGTHS, mode="wrap")
        costs[part] = shape + astray / (2 * slack**2) - corners - _REWARD * _LENGTHS / _STOPS
        yield
    # A loop has no start, so a first cut finds a good place for one.
    spans = yield from _cheapest(costs)
    if len(spans):
        start = spans[len(spans) // 2, 0]
        spans = start + (yield from _cheapest(np.roll(costs, -start, axis=0)))
    stops, seen = line[::_FINE], project(np.linalg.inv(to_cells), line[::_FINE])
    chains, free = [], np.ones(count, bool)
    for run in np.split(spans, np.flatnonzero(spans[1:, 0] != spans[:-1, 1]) + 1) if len(spans) else ():
        ends = np.append(run[:, 0], run[-1, 1])
        free[np.arange(ends[0], ends[-1]) % count] = False
        nodes = np.append(0, np.cumsum(_squarely(np.diff(stops[ends % count]))))
        middles = line.take((run[:, 0] + run[:, 1]) * _FINE // 2, mode="wrap") - stops[run[:, 0] % count]
        knobs = int(np.sum(np.abs((middles / np.diff(stops[ends % count])).imag) > _PLAIN_KNOB))
        chains.append(
            Chain(number, shares[ends % count * _FINE] + ends // count, seen[ends % count], nodes, knobs)
        )
    return chains, [Flat(seen[run], heading) for run, heading in _straight_runs(stops, free, slack)]


def _side_costs(line: Complexes, starts: Ints, lengths: Ints) -> tuple[Floats, Complexes]:
    """How unlike a knobbed side each of (starts, lengths) stretches is, at any scale; and its chord."""
    line, first = line.astype(np.complex64), _FINE * starts[:, None]
    chords = line.take(first + _FINE * lengths, mode="wrap") - line[first]
    steps = np.rint(_SHARES * _FINE * lengths).astype(np.intp)
    shapes = line.take(first + steps, mode="wrap") - line[first]
    shapes *= unit(chords).conj() / np.abs(chords).clip(_TINY)
    apexes = shapes.imag[len(_SHARES) // 2]
    sizes = (np.abs(apexes) / _KNOB.imag.max()).clip(*_KNOB_SIZES)
    across = shapes.real - (1 - sizes) * _SHARES - sizes * _KNOB.real
    up = shapes.imag - np.copysign(sizes, apexes) * _KNOB.imag
    costs = (_STIFFNESS[0] * across**2 + _STIFFNESS[1] * up**2).sum(axis=0)
    costs += ((sizes - 1) / _SIZE_STRAY) ** 2 / 2
    return np.where(np.abs(apexes) > _LOWEST_KNOB, costs, np.inf), chords


def _cheapest(costs: Floats) -> Pausing[Ints]:
    """Weighted interval scheduling: the (sides, 2) first and last stops that cost least in all."""
    count, pad = len(costs), _LENGTHS[-1]
    # The least cost up to each stop: with a side ending there, and with or without one.
    ended, reached = np.full(pad + count + 1, np.inf), np.full(pad + count + 1, np.inf)
    ended[pad] = reached[pad] = 0
    taken = np.zeros(count + 1, np.intp)
    for number, part in enumerate(slices(count, _LENGTHS[0])):  # no side starts and ends within one
        ends = np.arange(part.start, part.stop) + 1
        starts = ends[:, None] - _LENGTHS
        totals = reached[pad + starts] + costs[starts, np.arange(len(_LENGTHS))]
        ended[pad + ends], taken[ends] = totals.min(axis=1), totals.argmin(axis=1)
        passing = np.minimum.accumulate(ended[pad + ends]).clip(max=ended[: pad + ends[0]].min()) + _BREAK
        reached[pad + ends] = np.minimum(ended[pad + ends], passing)
        if number % _AT_ONCE == 0:
            yield
    spans, end = [], count
    while end:
        if ended[pad + end] > reached[pad + end]:  # a stretch was passed over
            end = int(ended[pad : pad + end].argmin())
        else:
            spans.append((end - _LENGTHS[taken[end]], end))
            end = spans[-1][0]
    return np.array(spans[::-1], np.intp).reshape(-1, 2)


def _straight_runs(stops: Complexes, free: Bools, slack: float) -> list[tuple[Ints, complex]]:
    """The runs of free stops that keep to a line of the grid, each with its heading."""
    chords = np.roll(stops, -_FLAT_REACH) - np.roll(stops, _FLAT_REACH)
    headings = _squarely(chords)
    straight = free & (np.abs(chords) > _FLAT * 2 * _FLAT_REACH / _STOPS)
    at = np.flatnonzero(straight & (np.abs(np.angle(chords / headings)) < 2 * slack))
    runs = np.split(at, np.flatnonzero((np.diff(at) > 1) | (np.diff(headings[at]) != 0)) + 1)
    return [(run, complex(headings[run[0]])) for run in runs if len(run) > _FLAT_REACH / 2]


def _squarely(chords: Complexes) -> Complexes:
    """The nearest step on the grid."""
    across = np.abs(chords.real) > np.abs(chords.imag)
    return np.where(across, np.copysign(1, chords.real), 1j * np.copysign(1, chords.imag))
