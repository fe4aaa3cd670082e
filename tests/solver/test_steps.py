from collections import Counter

import numpy as np
import pytest

import solver
from solver.checker import faults
from solver.square import Layout
from solver.teeth.funnel import Funnel
from solver.work import finish

OUTWARD = np.array([-1j, 1, 1j, -1])


class Viewer:
    """Applies steps as the game does, and fails on any that the table would not allow."""

    def __init__(self, profiles, start=None):
        count = len(profiles)
        self.profiles, self.sides = profiles, profiles.reshape(4 * count, -1)
        start = start or Layout(np.zeros((count, 2), int), np.zeros(count, int), np.arange(count))
        self.places, self.turns, self.groups = start.cells @ [1j, 1], start.turns.copy(), start.groups.copy()
        self.seen = Counter()
        self.matches, self.grown = [], set()

    def watch(self, steps):
        for step in steps:
            self.seen[type(step)] += 1
            if isinstance(step, solver.Match):
                self.match(step)
            elif isinstance(step, solver.DeadEnd):
                assert len({self.beyond(each.side) for each in step.around}) == 1
                for narrowing in step.around:
                    self.recount(narrowing)
            elif isinstance(step, solver.Retreat):
                assert len(set(self.groups[list(step.pieces)])) == 1
                self.groups[list(step.pieces)] = self.groups.max() + 1 + np.arange(len(step.pieces))
        return self

    def beyond(self, side):
        piece = side // 4
        return self.groups[piece], self.places[piece] + OUTWARD[(side + self.turns[piece]) % 4]

    def recount(self, narrowing):
        """Work the funnel out again, from nothing but the pieces as they lie."""
        sought, pieces = self.sides[narrowing.side], np.arange(len(self.sides)) // 4
        beyond = self.places[pieces] + OUTWARD[(np.arange(len(pieces)) + self.turns[pieces]) % 4]
        covered = np.isin(beyond + 10_000 * self.groups[pieces], self.places + 10_000 * self.groups)
        self.grown.add(self.groups[narrowing.side // 4])
        left = self.sides.any(axis=1) & ~covered & ~np.isin(self.groups[pieces], [*self.grown])
        assert narrowing.free == left.sum()
        left &= self.sides.sum(axis=1) == -sought.sum()
        for count, stage in enumerate(narrowing.stages):
            agree = (self.sides[:, ::-1][:, :count] == -sought[:count]).all(axis=1)
            assert stage.tolist() == np.flatnonzero(left & agree).tolist()
        assert count == len(sought)

    def match(self, step):
        piece, mate = step.side // 4, step.mate // 4
        assert self.groups[piece] != self.groups[mate]
        assert step.edge_index == self.sides[step.side].sum()
        self.recount(step.narrowing)
        assert (step.possible, [*step.candidates]) == (step.narrowing.free, [*step.narrowing.candidates])
        assert step.mate in step.narrowing.fitting
        assert 1 <= step.options <= len(step.narrowing.fitting)
        assert (self.sides[step.side] == -self.sides[step.mate][::-1]).all()
        direction = (step.side + self.turns[piece]) % 4
        turn, moving = (direction + 2 - step.mate - self.turns[mate]) % 4, self.groups == self.groups[mate]
        self.places[moving] = (
            (self.places[moving] - self.places[mate]) * 1j ** int(turn)
            + self.places[piece]
            + OUTWARD[direction]
        )
        self.turns[moving] += turn
        self.groups[moving] = self.groups[piece]
        grown = self.places[self.groups == self.groups[piece]]
        assert len(set(grown.tolist())) == len(grown)
        self.matches.append(step)

    def solved(self):
        cells = np.stack([self.places.imag, self.places.real], axis=1).astype(int)
        answer = solver.Solution(cells, self.turns % 4, 0 * self.groups, "solved")
        return len(set(self.groups)) == 1 and not list(faults(self.profiles, answer))


def patches(puzzle):
    """A table on which some 3 x 3 patches are joined, under odd labels."""
    blocks = puzzle.cells // 3 @ [100, 1]
    return Layout(
        puzzle.cells - 7, puzzle.turns, np.where(blocks % 3 == 0, -blocks, 10_000 + np.arange(len(blocks)))
    )


@pytest.mark.parametrize("outline", ["rectangle", "heart", "lace"])
def test_distinct_edges_need_one_match_a_piece_and_no_guess(outline):
    profiles = solver.generate(120, outline=outline).profiles
    viewer = Viewer(profiles).watch(solver.steps(profiles, first=5))
    assert viewer.solved()
    assert viewer.matches[0].side // 4 == 5
    assert [(step.options, len(step.narrowing.fitting)) for step in viewer.matches] == [(1, 1)] * 119
    assert all(step.compared == len(step.candidates) for step in viewer.matches)
    possible = [step.possible for step in viewer.matches]
    assert possible[0] == np.delete(profiles, 5, axis=0).any(axis=2).sum()
    assert possible[-1] <= 4


@pytest.mark.parametrize("outline", ["rectangle", "star", "ragged", "lace"])
def test_a_fiendish_search_shows_its_struggle_and_still_ends_soon(outline):
    for seed in range(2):
        profiles = finish(solver.generate_fiendish(200, outline, seed)).profiles
        viewer = Viewer(profiles).watch(solver.steps(profiles))
        assert viewer.solved()
        assert any(step.options > 1 for step in viewer.matches)
        assert viewer.seen[solver.DeadEnd] > 0
        assert viewer.seen[solver.Retreat] > 0
        assert len(viewer.matches) < 3 * 200


def test_a_players_groups_arrive_whole():
    puzzle = solver.generate(144)
    start = patches(puzzle)
    viewer = Viewer(puzzle.profiles, start).watch(solver.steps(puzzle.profiles, start))
    assert viewer.solved()
    assert len(viewer.matches) == len(set(start.groups)) - 1
    assert np.count_nonzero(start.groups == start.groups[viewer.matches[0].side // 4]) == 9


@pytest.mark.parametrize("seed", range(4))
def test_a_fiendish_search_goes_on_from_the_table(seed):
    puzzle = finish(solver.generate_fiendish(144, seed=seed))
    start = patches(puzzle)
    assert Viewer(puzzle.profiles, start).watch(solver.steps(puzzle.profiles, start, first=seed)).solved()


def test_a_finished_table_needs_no_step():
    puzzle = solver.generate(30)
    start = Layout(puzzle.cells, puzzle.turns, np.zeros(30, int))
    assert all(isinstance(step, solver.Thinking) for step in solver.steps(puzzle.profiles, start))


def test_a_mixed_box_shows_each_group():
    profiles = np.concatenate([solver.generate(36, 12, seed=seed).profiles for seed in (1, 2)])
    for box, sizes in [(profiles, [36, 36]), (profiles[1:], [35, 36])]:
        viewer = Viewer(box).watch(solver.steps(box))
        assert sorted(Counter(viewer.groups).values()) == sizes


@pytest.mark.parametrize("edges", ["distinct", "fiendish"])
def test_the_edge_index_does_the_narrowing(edges, monkeypatch):
    profiles = solver.generate(100, edges=edges).profiles

    def matches():
        return [step for step in solver.steps(profiles) if isinstance(step, solver.Match)]

    candidates = sum(len(step.candidates) for step in matches())
    monkeypatch.setattr(Funnel, "_with_index", lambda *_: np.arange(400))
    assert sum(len(step.candidates) for step in matches()) > 4 * candidates
    monkeypatch.setattr(Funnel, "_with_index", lambda *_: np.arange(0))
    assert not any(len(step.candidates) or not step.settled for step in matches())
