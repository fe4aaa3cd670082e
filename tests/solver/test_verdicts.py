"""Solver, checker and generator are held to one rule: pieces touch only at toothed sides that fit."""

import itertools

import numpy as np
import pytest

import solver
from solver.checker import faults
from solver.square import upright_joins
from solver.teeth import solve

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def closed_groups(profiles, box):
    """By brute force, what is left of the box after each way to close a group round its first piece."""
    turned = {piece: [np.roll(profiles[piece], turn, axis=0).tolist() for turn in range(4)] for piece in box}

    def fill(board, left):
        wanted = (
            (r + dr, c + dc) for r, c in board for d, (dr, dc) in enumerate(STEPS) if any(board[r, c][d])
        )
        cell = next((cell for cell in wanted if cell not in board), None)
        if cell is None:
            yield left
            return
        around = [(cell[0] + dr, cell[1] + dc) for dr, dc in STEPS]
        met = [(d, board[beside][d ^ 2]) for d, beside in enumerate(around) if beside in board]
        for piece in left:
            for sides in turned[piece]:
                if all(any(side) and sides[d] == [-tooth for tooth in side[::-1]] for d, side in met):
                    yield from fill(board | {cell: sides}, left - {piece})

    return fill({(0, 0): turned[min(box)][0]}, box - {min(box)})


def comes_apart(profiles, box):
    return not box or any(comes_apart(profiles, left) for left in closed_groups(profiles, box))


def truth(profiles):
    """The verdict, and whether the solution is unique."""
    box = set(range(len(profiles)))
    wholes = len(list(itertools.islice((1 for left in closed_groups(profiles, box) if not left), 2)))
    if wholes:
        return "solved", wholes == 1
    return "several" if comes_apart(profiles, box) else "impossible", None


def small_box(seed):
    """One puzzle or two, perhaps with a piece lost, two sides swapped, or an edge made flat."""
    rng = np.random.default_rng(seed)
    teeth, sizes = int(rng.integers(1, 4)), rng.integers(1, 5, 2) if seed % 3 == 0 else rng.integers(2, 9, 1)
    parts = [
        solver.generate(
            size, teeth, rng.choice(["rectangle", "lace"]), seed + size, rng.choice([1, 9]), "free"
        )
        for size in sizes.tolist()
    ]
    box = np.concatenate([part.profiles for part in parts])
    if seed % 7 == 0:
        box = box[1:]
    elif seed % 7 == 1:
        box[0, [0, 1]] = box[0, [1, 0]]
    elif seed % 7 == 2 and len(pairs := solver.matching_sides(box)):
        box.reshape(-1, teeth)[rng.choice(pairs)] = 0
    return box


def test_verdicts_agree_with_brute_force():
    seen = set()
    for seed in range(400):
        box = small_box(seed)
        solution = solver.solve(box, prove_unique=True)
        assert not list(faults(box, solution)), seed
        assert (solution.verdict, solution.unique) == truth(box), seed
        seen.add((solution.verdict, solution.unique))
    assert len(seen) == 4


@pytest.mark.parametrize("outline", solver.OUTLINES)
def test_a_small_fiendish_puzzle_has_one_answer_by_brute_force(outline):
    for pieces, seed in itertools.product([2, 3, 4, 5, 6, 8, 9, 12], range(3)):
        puzzle = solver.generate(pieces, outline=outline, seed=seed, edges="fiendish")
        assert truth(puzzle.profiles) == ("solved", True)


@pytest.mark.parametrize("side", [2, 4])
def test_solver_and_checker_both_refuse_flat_sides_that_touch(side):
    puzzle = solver.generate(side * side, teeth=4, turned=False)
    puzzle.profiles.reshape(-1, 4)[upright_joins(puzzle.cells)[0]] = 0
    slit = solver.Solution(puzzle.cells, puzzle.turns, 0 * puzzle.turns, "solved")
    assert any("against a flat side" in fault for fault in faults(puzzle.profiles, slit))
    solution = solver.solve(puzzle.profiles)
    assert solution.verdict == "impossible"
    assert not list(faults(puzzle.profiles, solution))


@pytest.mark.parametrize(
    ("outline", "pieces", "teeth", "aspect"),
    [
        ("rectangle", 60, 2, 60),
        ("rectangle", 300, 3, 300),
        ("rectangle", 60, 2, 15),
        ("rectangle", 64, 2, 1),
        ("heart", 60, 2, 1),
        ("lace", 100, 3, 1),
        ("lace", 200, 4, 1),
    ],
)
def test_whenever_time_runs_out_the_groups_are_valid(monkeypatch, outline, pieces, teeth, aspect):
    monkeypatch.setattr(solve.time, "perf_counter", itertools.count().__next__)  # a second for each pause
    for seed, seconds in enumerate([0.5, 2, 3, 5, 8, 13, 21, 34]):
        profiles = solver.generate(pieces, teeth, outline, seed, aspect, "free").profiles
        assert not list(faults(profiles, solver.solve(profiles, seconds)))
