"""Fit a mesh to its border, and even it out until no piece is a crumb, a spike or short of room for teeth.

Position-based relaxation (Müller and others, 2007): each rule that is broken pushes vertices a part of the
way to where it would hold. A mesh that breaks no rule stays as it is, so only a regular tiling's rim moves.
"""

from typing import NamedTuple

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import unit
from solver.make.borders import Border
from solver.make.lattice import Mesh, total_by
from solver.work import Pausing

_ROUNDS = 40
_SIDES_PER_PAUSE = 30_000
_PRESSURE, _PULL, _STRETCH, _HINGE, _SLIDE = 2.1, 0.12, 0.48, 0.09, 0.3  # how hard each rule pushes
_STRIDE = 0.1  # the furthest that a vertex goes in a round, lest rules together overshoot
_LONGEST = 1.35  # side
_SHARPEST = 1.85  # radians of turn at a corner, which leaves it 74 degrees
_TRIANGLE_SHARPEST, _TRIANGLE_AREA = 2.35, 0.85  # a triangle's long sides strain its neighbours
_FURTHEST = 0.76  # from the middle of a piece's corners
_SLANT = 0.35  # the sine of how far from square a cut may meet the border
_SHORTEST_BORDER = 0.55  # of a piece, and from a kink to the nearest cut
_BEYOND = 0.2
_BACKWARD = 0.2  # of the border: a stretch that seems to go nearly all round runs backward


class Limits(NamedTuple):
    smallest: float  # area
    largest: float
    shortest: float  # side
    flattest: float  # radians of turn at a corner


class Relaxation:
    """With a border, each side with no twin stands for a stretch of it, whose ends slide along it."""

    def __init__(self, mesh: Mesh, border: Border | None, limits: Limits, notch_reach: float) -> None:
        """A cut that ends within `notch_reach` of a notch in the border is led into it."""
        twins = mesh.twins()
        if border:
            mesh, twins = _without_outer_corners(mesh, twins)
        self.mesh, self.border, self._limits = mesh, border, limits
        self.points = mesh.points.copy()
        following = mesh.following()
        end, is_cut = mesh.start[following], (twins >= 0) | (border is None)
        self.rim: Ints = np.flatnonzero(~is_cut)  # the sides on the border
        self._cuts = cuts = np.flatnonzero(is_cut)
        self._start, self._end, self._piece = mesh.start[cuts], end[cuts], mesh.piece[cuts]
        number = np.cumsum(is_cut) - 1
        self._corners = np.flatnonzero(is_cut[following[cuts]])  # the cuts that another cut follows
        self._onward = number[following[cuts[self._corners]]]
        self._count = int(mesh.piece[-1]) + 1
        self._sides = np.bincount(mesh.piece)
        self._smallest = limits.smallest * np.where(self._sides == 3, _TRIANGLE_AREA, 1)
        self._sharpest = np.where(self._sides == 3, _TRIANGLE_SHARPEST, _SHARPEST)[self._piece[self._corners]]
        if border:
            self._ends = mesh.start[self.rim]
            self._inward = number[twins[np.argsort(following)[self.rim]]]  # the cut that leaves each end
            rank = np.zeros(len(self.points), np.intp)
            rank[self._ends] = np.arange(len(self.rim))
            self._next = rank[end[self.rim]]
            # Looking a little beyond the end of a cut keeps the two ends of one in a narrow tip apart.
            ends = self.points[self._ends]
            self.places = border.nearest(ends + _BEYOND * unit(ends - self.points[self._end[self._inward]]))
            self._free = np.ones(len(self.rim), bool)
            self._bare: list[complex] = []  # the notches that bite into a piece
            for notch in border.notches:
                away = np.where(self._free, np.abs(border.apart(self.places, notch)).round(6), np.inf)
                if away.min() < notch_reach:
                    self.places[away.argmin()], self._free[away.argmin()] = notch, False
                else:
                    self._bare.append(complex(border.near(notch)))
            self.points[self._ends] = border.near(self.places)

    def run(self) -> Pausing[None]:
        for number in range(_ROUNDS):
            self._push()
            if number % (1 + _SIDES_PER_PAUSE // (len(self._cuts) + 2000)) == 0:
                yield
        if self.border:
            self.points[self._ends] = self.border.at(self.places)

    def stretches(self) -> Floats:
        """The length of each side on the border."""
        assert self.border
        back = _BACKWARD * self.border.length
        return np.asarray((self.places[self._next] - self.places + back) % self.border.length - back)

    def fault(self) -> float:
        """How badly the worst rule is still broken: 0 for none, and about 1 for a piece of no use."""
        limits, start = self._limits, self.points[self._start]
        sides = self.points[self._end] - start
        areas, turns = self._areas(start, sides), self._turns(sides)
        faults = [
            2 * (1 - areas / self._smallest),
            areas / limits.largest - 1,
            2 * (1 - np.abs(sides) / limits.shortest),
            np.abs(sides) / _LONGEST - 1,
            1.5 * (turns - self._sharpest),
            limits.flattest - turns,
        ]
        if self.border:
            slants = np.angle(sides[self._inward] / (1j * self.border.heading(self.places)))
            faults += [1.2 * (np.abs(slants) - _SLANT) * self._free, 1 - self.stretches() / _SHORTEST_BORDER]
            faults += [np.abs(self._crowding(self.border))]
            for notch in self._bare:
                along = ((notch - start) / sides).real.clip(0, 1)
                faults += [3 * (1 - np.abs(start + along * sides - notch) / _SHORTEST_BORDER)]
        return round(max(float(fault.max(initial=0)) for fault in faults), 6)

    def _push(self) -> None:
        limits, start = self._limits, self.points[self._start]
        sides = self.points[self._end] - start
        lengths = np.maximum(np.abs(sides), 1e-9)
        ways = sides / lengths
        areas = self._areas(start, sides)
        wanting = areas.clip(self._smallest, limits.largest) - areas
        outward = -1j * ways * (_PRESSURE * wanting / self._sides**2)[self._piece]
        longer = ways * (_STRETCH / 2 * (lengths.clip(limits.shortest, _LONGEST) - lengths))
        turns = self._turns(sides)
        # Turning a corner's two sides opposite ways opens or closes it.
        swings, more = np.zeros(len(sides)), _HINGE * (turns.clip(limits.flattest, self._sharpest) - turns)
        swings[self._corners] -= more
        swings[self._onward] += more
        longer += 1j * sides * swings
        middles = total_by(self.mesh.piece, self.points[self.mesh.start], self._count) / self._sides
        spokes = start - middles[self._piece]
        inward = spokes * (_PULL * (_FURTHEST / np.maximum(np.abs(spokes), _FURTHEST) - 1))
        pushes = total_by(self._start, outward - longer + inward, len(self.points))
        np.add.at(pushes, self._end, outward + longer)
        if self.border:
            self._slide(self.border, pushes, sides[self._inward])
        self.points += pushes * (_STRIDE / np.maximum(np.abs(pushes), _STRIDE))
        if self.border:
            self.points[self._ends] = self.border.near(self.places)

    def _slide(self, border: Border, pushes: Complexes, inward: Complexes) -> None:
        """Move the cuts' ends along the border, and push their other ends to lie square to it."""
        heading = border.heading(self.places)
        cuts = inward / heading  # along the border, and into the puzzle
        slant = cuts.real - cuts.real.clip(-_SLANT * np.abs(cuts), _SLANT * np.abs(cuts))
        shallow = np.maximum(self._limits.shortest * (1 - _SLANT**2) - cuts.imag, 0)
        np.add.at(pushes, self._end[self._inward], _SLIDE * heading * (1j * shallow - slant / 2))
        slides = (pushes[self._ends] / heading).real + _SLIDE * slant
        cramped = _SLIDE * np.maximum(_SHORTEST_BORDER - self.stretches(), 0)
        slides -= cramped
        slides[self._next] += cramped
        slides += self._crowding(border)
        self.places += slides.clip(-_STRIDE, _STRIDE) * self._free

    def _crowding(self, border: Border) -> Floats:
        """How far each cut's end should slide to lie clear of the tips and notches."""
        past = border.apart(self.places[:, None], border.kinks).round(6)
        away = np.where(past < 0, -1, 1) * np.maximum(_SHORTEST_BORDER - np.abs(past), 0)
        return np.asarray(away.sum(axis=1) * self._free)

    def _areas(self, start: Complexes, sides: Complexes) -> Floats:
        areas = np.bincount(self._piece, (start.conj() * sides).imag / 2, self._count).astype(float)
        if self.border:
            swept = self.border.swept(self.places + self.stretches()) - self.border.swept(self.places)
            areas += np.bincount(self.mesh.piece[self.rim], swept, self._count)
        return areas

    def _turns(self, sides: Complexes) -> Floats:
        return np.asarray(np.angle(sides[self._onward] * sides[self._corners].conj()))


def _without_outer_corners(mesh: Mesh, twins: Ints) -> tuple[Mesh, Ints]:
    """Each run of a piece's sides on the border becomes one side."""
    shared = np.bincount(mesh.start)[mesh.start] > 1
    numbers = np.append(np.cumsum(shared) - 1, -1)
    return Mesh(mesh.points, mesh.piece[shared], mesh.start[shared]), numbers[twins[shared]]
