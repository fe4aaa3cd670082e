"""The watched search over toothed pieces of any shape, told in the table's terms."""

from collections.abc import Generator, Iterator

import numpy as np

import solver
from game.table.puzzle import Puzzle
from game.table.steps import Finding, Lie, LookUp, Sides, Step, Stuck
from solver.arrays import Bools, Ints
from solver.geometry import spin
from solver.teeth.funnel import Funnel

FITS_PER_PAUSE = 20_000


class TeethSearch:
    """A `Search`. Only square pieces may have `rivals`, sides that fit more than one other."""

    def __init__(self, puzzle: Puzzle, sides: Sides, rivals: bool) -> None:
        self._puzzle, self.sides, self._rivals = puzzle, sides, rivals
        self._columns = sides.profiles.shape[1]

    def steps(self, lie: Lie) -> Iterator[Step]:
        sides, found = self.sides, len(self._puzzle.found_fits)
        yield solver.Thinking()
        starts = yield from self._fit_starts()
        by_side = np.argsort(starts.astype(np.min_scalar_type(len(sides.spans))), kind="stable")
        firsts = np.concatenate([[0], np.bincount(starts, minlength=len(sides.spans)).cumsum()])
        mates = np.roll(starts, found)
        yield solver.Thinking()
        for step in self._search(lie, starts):
            if isinstance(step, solver.Match):
                fits = by_side[firsts[step.side] : firsts[step.side + 1]]
                fit = int(fits[mates[fits] == step.mate][0])
                reason = LookUp(step.narrowing, sides, step.mate)
                yield Finding(fit, reason, step.options, step.tried, step.settled)
            elif isinstance(step, solver.DeadEnd):
                yield Stuck(tuple(LookUp(narrowing, sides) for narrowing in step.around))
            else:
                yield step

    def find(self, lie: Lie, fit: int) -> Finding:
        puzzle, profiles = self._puzzle, self.sides.profiles
        own = puzzle.fit_ends[0]
        funnel = Funnel(profiles.reshape(-1, profiles.shape[2]))
        free = funnel.toothed & (lie.group != lie.group[own[fit]]).repeat(self._columns)
        free[self._starts(np.flatnonzero(lie.made_fits()))] = False
        side, planned = self._starts(np.array([fit, puzzle.reverse(fit)])).tolist()
        narrowing = funnel.look_up(side, free)
        several = len(narrowing.fitting) != 1
        mate = planned if several else int(narrowing.fitting[0])
        fits = np.flatnonzero(own == own[fit])
        ends = self._starts(fits), self._starts((fits + len(puzzle.found_fits)) % len(own))
        fit = int(fits[(ends[0] == side) & (ends[1] == mate)][0])
        return Finding(fit, LookUp(narrowing, self.sides, mate), settled=several)

    def _search(self, lie: Lie, starts: Ints) -> Iterator["solver.Step"]:
        profiles, group = self.sides.profiles, lie.group.copy()
        if self._rivals:
            places = np.round((lie.position - lie.position[group]) * spin(-lie.angle[group]))
            cells = np.stack([places.imag, places.real], axis=1).astype(np.intp)
            turns = np.round((lie.angle - lie.angle[group]) / 90).astype(np.intp) % 4
            return solver.steps(profiles, solver.Layout(cells, turns, group))
        joined: Bools = np.zeros(len(self.sides.spans), bool)
        joined[starts[lie.made_fits()]] = True
        # The largest group or, on an untouched table, a piece with the most neighbours.
        toothed = np.bincount(self._puzzle.fit_ends[0], minlength=len(group))
        first = int((np.bincount(group)[group] * (self._columns + 1) + toothed).argmax())
        from solver.teeth.watch import distinct_steps  # as late as the rest of the solver

        return distinct_steps(profiles, group, joined, first)

    def _fit_starts(self) -> Generator[Step, None, Ints]:
        parts: list[Ints] = [np.zeros(0, np.intp)]
        count = len(self._puzzle.fits)
        for first in range(0, count, FITS_PER_PAUSE):
            parts.append(self._starts(np.arange(first, min(first + FITS_PER_PAUSE, count))))
            yield solver.Thinking()
        return np.concatenate(parts)

    def _starts(self, fits: Ints) -> Ints:
        """The side at which each of these fits starts."""
        pieces, firsts = self._puzzle.fit_ends[0][fits], self.sides.spans[:, 0].reshape(-1, self._columns)
        column = (firsts[pieces] == self._puzzle.fits["span"][fits, :1]).argmax(axis=1)
        return np.asarray(pieces * self._columns + column)
