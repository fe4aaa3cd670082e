"""How teeth are drawn. A side's curve depends on its teeth and on the room round it, and on nothing else.

A curve runs from 0 to 1, and +i is outward. Its room is the kite between its ends and the centres of its two
pieces. Kites do not overlap, so neither can the cuts.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import bezier
from solver.make.rng import Rng

CUTS = ("jagged", "classic")

_MARGIN, _LEAST_MARGIN = 0.14, 0.1  # the plain ends of a square's side; a blunter corner needs less
_DEPTH, _DEPTH_SPREAD = 0.125, 0.035  # of a tooth, in pieces
_STEEPEST = 1.0  # a tooth's depth over its width; more would make a needle
_LEAN = 0.18  # of the side's narrowest run: how far a flank overhangs or slopes
_TOOTH_ROOM, _KNOB_ROOM, _DIP_ROOM = 0.56, 0.84, 0.22  # the share of the kite's height that each may take

# Half a knob, from its foot to its crown, as three cubic curves that share their ends: x out from its middle.
_KNOB_X = np.array([0.175, 0.100, 0.058, 0.072, 0.082, 0.135, 0.135, 0.135, 0.065, 0])
_KNOB_Y = np.array([0.000, 0.000, 0.030, 0.080, 0.115, 0.135, 0.190, 0.250, 0.280, 0.280])
_NECK = np.array([0.6, 1, 1, 1, 1, 0, 0, 0, 0, 0])  # how much each control point belongs to the neck
_KNOB_SIDE = 0.78  # a shorter side has a smaller knob
_DIP = 0.045  # a side sags away from its knob, which leaves ears at the corners


class Room(NamedTuple):
    """What lies round each side. The centres are in the curve's own frame."""

    length: Floats
    inner: Complexes
    outer: Complexes

    def take(self, sides: Ints) -> "Room":
        return Room(self.length[sides], self.inner[sides], self.outer[sides])

    def height(self, points: Complexes) -> Floats:
        """The kite's height at each of (sides, points), on that point's side of the line."""
        centre = np.where(points.imag > 0, self.outer[:, None], self.inner[:, None])
        peak = centre.real.clip(0.05, 0.95)
        slope = np.minimum(
            points.real / np.maximum(centre.real, peak),
            (1 - points.real) / (1 - np.minimum(centre.real, peak)),
        )
        return np.asarray(np.maximum(np.abs(centre.imag) * slope, 1e-3))


def side_curves(teeth: Ints, room: Room, cut: str, detail: int) -> Complexes:
    """Curves, (sides, points), for (sides, teeth). A mate's is the same curve from its far end.

    `detail` is the points to each bend of a knob. With none, jagged teeth are drawn all alike.
    """
    powers = 3 ** np.arange(teeth.shape[1], dtype=np.int64)
    forward, backward = teeth @ powers, -teeth[:, ::-1] @ powers
    # Draw whichever of a side and its mate has the larger code.
    own = forward >= backward
    drawn = np.where(own[:, None], teeth, -teeth[:, ::-1])
    room = Room(
        room.length, np.where(own, room.inner, 1 - room.outer), np.where(own, room.outer, 1 - room.inner)
    )
    # The code gives each side a character, so that two that differ by one tooth look quite different.
    # A side that is its own mate must look the same from both ends, which leaves it less.
    draws = 2 * teeth.shape[1] + 3 if cut == "jagged" else 10
    numbers = Rng(0, cut).hash(np.maximum(forward, backward)[:, None] * 128 + np.arange(draws), 2001)
    character, own_mate = (numbers / 1000 - 1) * (detail > 0), (forward == backward)[:, None]
    if cut == "jagged":
        curves = _jagged(drawn, room, character * ~own_mate)
    else:
        curves = _classic(drawn, room, character, detail)
        curves = np.where(own_mate, _wave(character, curves.shape[1]), curves)
    curves.imag *= teeth.any(axis=1, keepdims=True)
    return np.where(own[:, None], curves, 1 - curves[:, ::-1])


def _jagged(teeth: Ints, room: Room, character: Floats) -> Complexes:
    """Each run of bumps is one plateau, and each run of cavities one trench. Flanks stand between runs."""
    count = teeth.shape[1]
    levels = np.pad(teeth, ((0, 0), (1, 1)))
    steps = levels[:, 1:] != levels[:, :-1]
    most = max(int(steps.sum(axis=1).max()), 2)
    flanks = np.sort(np.where(steps, np.arange(count + 1), count + 1), axis=1)[:, :most]
    real = flanks <= count  # the rest are spare, and gather at the side's end
    flanks = np.minimum(flanks, count)
    sharpest = np.maximum(
        *(np.maximum(z.real, 1 - z.real) / np.abs(z.imag) for z in (room.inner, room.outer))
    )
    margin = (_MARGIN * sharpest).clip(_LEAST_MARGIN, _MARGIN)[:, None]
    pitch = (1 - 2 * margin) / count
    widths = np.where(real[:, 1:], np.diff(flanks), count) * pitch
    lean = _LEAN * np.minimum(widths.min(axis=1, keepdims=True), 2 * _MARGIN) * character[:, :1]
    widths = np.pad(widths, ((0, 0), (1, 1)))
    ends = []
    for after in (0, 1):  # each flank's end on the run before it, and on the run after it
        level = np.take_along_axis(levels, flanks + after, axis=1) * real
        deepest = np.minimum(
            (_DEPTH + _DEPTH_SPREAD) / room.length[:, None], _STEEPEST * widths[:, after : most + after]
        )
        spread = _DEPTH_SPREAD * (character[:, 1 + after : 2 * most + 1 : 2] - 1) / (_DEPTH + _DEPTH_SPREAD)
        x = margin + pitch * flanks + (2 * after - 1) * lean * np.abs(level)
        ends.append(
            x + 1j * level * np.minimum(deepest * (1 + spread), _TOOTH_ROOM * room.height(x + 1j * level))
        )
    return _with_ends(np.stack(ends, axis=2).reshape(len(teeth), -1))


def _classic(teeth: Ints, room: Room, character: Floats, detail: int) -> Complexes:
    """One knob, which sticks out where the edge index is positive, as a tooth would."""
    flip, shift, size, wide, neck, lean, tilt, dip, first, last = character.T[:, :, None]
    way = np.where(teeth.sum(axis=1, keepdims=True) + flip / 2 > 0, 1, -1)
    length = room.length[:, None]
    x = _KNOB_X * (1.04 + 0.13 * wide) + 0.011 * neck * _NECK
    y = _KNOB_Y * (0.95 - 0.06 * wide) * way
    controls = np.hstack([-x + 1j * y, (x + 1j * y)[:, -2::-1]])
    controls = (controls + 0.16 * lean * controls.imag) * (1 + 0.12j * tilt)
    knob = np.hstack(
        [*(bezier(controls[:, at : at + 4], detail) for at in range(0, 18, 3)), controls[:, -1:]]
    )
    scale = (1 + 0.1 * size) * np.minimum(length / _KNOB_SIDE, 1) ** 0.7 / length
    centre = np.where(way > 0, room.outer[:, None], room.inner[:, None]).real
    spare = np.maximum(0.4 - _KNOB_X[0] * scale, 0)  # how far the knob could slide and leave a shoulder
    along = 0.5 + ((centre - 0.5) / 2 + 0.4 * spare * shift).clip(-spare, spare)
    heels = room.height(along + _KNOB_X[0] * scale * np.array([-1, 1]) - 1j * way).min(axis=1, keepdims=True)
    foot = along - 1j * way * np.minimum(_DIP * (1 + 0.8 * dip), _DIP_ROOM * heels)
    placed = foot + scale * knob
    excess = (placed.imag * way / room.height(placed.real + 1j * way)).max(axis=1, keepdims=True) / _KNOB_ROOM
    knob = foot + scale / np.maximum(excess, 1) * knob
    # Each shoulder leaves its corner at an angle of its own, and runs smoothly into the knob's foot.
    start, end, level = knob[:, :1], knob[:, -1:], 1 + 0.12j * tilt
    before = [0 * start, start * (0.35 + 0.08j * first), start - 0.4 * start.real * level, start]
    after = [end, end + 0.4 * (1 - end.real) * level, 1 + (end - 1) * (0.35 + 0.08j * last), 0 * end + 1]
    shoulders = [bezier(np.hstack(part), detail)[:, 1:] for part in (before, after)]
    return _with_ends(np.hstack([shoulders[0], knob, shoulders[1]]))


def _wave(character: Floats, points: int) -> Complexes:
    line = np.linspace(0, 1, points)
    swell = (0.09 + 0.04 * character[:, :1]) * np.sin(2 * np.pi * line)
    ripple = 0.04 * (
        character[:, 1:2] * np.sin(4 * np.pi * line) + character[:, 2:3] * np.sin(6 * np.pi * line)
    )
    return np.asarray(line + 1j * (swell + ripple) * np.sin(np.pi * line))


def _with_ends(curves: Complexes) -> Complexes:
    ends = np.ones((len(curves), 1))
    return np.hstack([0 * ends, curves, ends])
