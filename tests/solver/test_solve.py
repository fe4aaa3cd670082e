import dataclasses
import itertools
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import solver
from solver.checker import faults
from solver.square import upright_joins
from solver.teeth.index import index_colours
from solver.teeth.search.rectangle import Backtracker, BatchBacktracker, rectangles
from solver.work import InputError


def checked(profiles, **options):
    solution = solver.solve(profiles, **options)
    assert not list(faults(profiles, solution))
    return solution


def free(pieces, teeth, outline="rectangle", seed=0):
    return solver.generate(pieces, teeth, outline, seed, edges="free").profiles


@pytest.mark.parametrize("outline", solver.OUTLINES)
@pytest.mark.parametrize(("pieces", "teeth"), [(1, None), (2, None), (300, None), (50, 32)])
def test_distinct_edges_give_the_original(outline, pieces, teeth):
    puzzle = solver.generate(pieces, teeth, outline, seed=pieces)
    solution = checked(puzzle.profiles)
    assert solution.complete
    assert solution.unique
    assert len(set((solution.turns - puzzle.turns) % 4)) == 1


@pytest.mark.parametrize(
    ("outline", "pieces", "teeth"),
    [
        ("rectangle", 25, 1),
        ("rectangle", 36, 2),
        ("rectangle", 100, 3),
        ("rectangle", 101, 3),
        ("rectangle", 1024, 4),
        ("heart", 300, 4),
        ("ragged", 300, 4),
        ("lace", 400, 5),
        ("lace", 100, 4),
    ],
)
def test_repeated_edges_are_solved(outline, pieces, teeth):
    for seed in range(3):
        assert checked(free(pieces, teeth, outline, seed)).complete


def test_a_ring_is_not_mistaken_for_the_rectangle_with_as_many_flat_sides():
    """A 7 x 7 square with a hole has 48 pieces, 4 corners and 32 flat sides, just as 12 x 4 has."""
    cells = np.array([cell for cell in np.ndindex(7, 7) if cell != (3, 3)])
    sides = np.zeros((4 * 48, 3), np.int8)
    seams = upright_joins(cells)
    shapes = np.array([shape for shape in itertools.product((-1, 0, 1), repeat=3) if any(shape)])
    drawn = shapes[np.arange(len(seams)) * 7 % 23]
    sides[seams[:, 0]], sides[seams[:, 1]] = drawn, -drawn[:, ::-1]
    solution = checked(sides.reshape(48, 4, 3))
    assert solution.complete
    assert solution.cells.max(axis=0).tolist() == [6, 6]


@pytest.mark.parametrize(("pieces", "teeth"), [(100, None), (100, 12), (144, 5), (400, 5)])
@pytest.mark.parametrize(("missing", "strangers"), [(4, 0), (0, 5), (0, None), (4, None)])
def test_a_disturbed_box_gives_the_right_groups(pieces, teeth, missing, strangers):
    ours, theirs = (solver.generate(pieces, teeth, seed=seed, edges=teeth and "free") for seed in (1, 2))
    inner = np.flatnonzero(((ours.cells % 4) == 2).all(axis=1))
    kept = np.setdiff1d(np.arange(pieces), inner[:missing])
    solution = checked(np.concatenate([ours.profiles[kept], theirs.profiles[:strangers]]))
    assert solution.verdict == ("several" if (missing, strangers) == (0, None) else "impossible")
    own, other = np.split(solution.groups, [len(kept)])
    assert len(set(own)) == 1
    assert own[0] not in other
    assert len(set((solution.turns[: len(kept)] - ours.turns[kept]) % 4)) == 1
    assert len(set(other)) == 1 if strangers is None else len(set(other)) >= strangers - 1


def test_a_broken_box_with_too_few_teeth_gets_no_invented_groups():
    puzzle = solver.generate(144, 3, seed=2)
    solution = checked(puzzle.profiles[12:])
    for group in np.flatnonzero(np.bincount(solution.groups) > 1):
        turns = (solution.turns - puzzle.turns[12:])[solution.groups == group] % 4
        assert np.bincount(turns).max() > 0.9 * len(turns)


def test_lone_pairs_that_cannot_lie_flat_are_not_called_solved():
    profiles = solver.generate(16, turned=False).profiles
    middle = np.flatnonzero(profiles.any(axis=2).all(axis=1))[0]
    profiles[middle, [0, 1]] = profiles[middle, [1, 0]]
    solution = checked(profiles)
    assert solution.verdict == "impossible"
    assert np.bincount(solution.groups)[0] >= 13  # the changed piece may go in by its other two sides


def test_the_time_limit_gives_a_valid_part():
    profiles = free(400, 3)
    start = time.process_time()
    solution = checked(profiles, seconds=0.2)
    assert time.process_time() - start < 2
    assert (solution.verdict, solution.unique) == ("timeout", None)
    assert np.bincount(solution.groups)[0] > 10


def test_random_pieces_never_get_a_wrong_answer():
    chance = np.random.default_rng(0)
    for pieces in [*range(1, 25), 80]:
        shape = (pieces, 4, 1 + pieces % 4)
        checked(chance.integers(-1, 2, shape) * chance.integers(0, 2, (pieces, 4, 1)), seconds=0.05)


@pytest.mark.parametrize("shape", [(1, 5), (3, 3), (4, 6), (6, 6)])
def test_edge_matching_colours(shape):
    chance = np.random.default_rng(1)
    seams = upright_joins(np.array(list(np.ndindex(shape))))
    sides = np.zeros(4 * shape[0] * shape[1], int)
    sides[seams] = chance.integers(1, 8, (len(seams), 1))
    colours = np.array(
        [np.roll(piece, chance.integers(4)) for piece in chance.permutation(sides.reshape(-1, 4))]
    )
    solution = solver.solve_colours(colours.tolist())
    assert solution.complete
    assert not list(faults(colours, solution))
    assert sorted(solution.cells.max(axis=0) + 1) == list(shape)


def test_the_scan_and_the_sweep_find_the_same_solutions():
    seams = upright_joins(np.array(list(np.ndindex(4, 4))))
    sides = np.zeros(64, int)
    sides[seams] = np.random.default_rng(1).integers(1, 5, (len(seams), 1))
    index = index_colours(sides.reshape(-1, 4))
    assert not len(index.twins())
    scanned, swept = (
        {
            frozenset(map(frozenset, joins.tolist()))
            for joins in method(index, rectangles(index)[0]).solutions()
            if joins is not None
        }
        for method in (Backtracker, BatchBacktracker)
    )
    assert scanned == swept
    assert len(swept) > 1


def test_matching_sides_lists_each_fitting_pair_once():
    profiles = free(20, 2, "ragged")
    sides = profiles.reshape(-1, 2).tolist()
    expected = [
        [a, b]
        for a, b in itertools.combinations(range(80), 2)
        if a // 4 != b // 4 and any(sides[a]) and sides[a] == [-tooth for tooth in sides[b][::-1]]
    ]
    assert solver.matching_sides(profiles).tolist() == expected


@pytest.mark.parametrize(
    "profiles",
    [
        [],
        np.zeros((0, 4, 3), int),
        np.zeros((2, 3, 3), int),
        np.zeros((2, 4, 33), int),
        np.full((2, 4, 3), 2),
        np.full((2, 4, 3), 0.5),
        [[[1], [1, 0]]],
    ],
)
def test_bad_profiles_are_refused(profiles):
    with pytest.raises(InputError):
        solver.solve(profiles)


@pytest.mark.parametrize(
    "colours",
    [
        [],
        [1, 2, 3, 4],
        [[1, 2, 3]],
        [[0, 0, 1, -1]],
        [[0, 0, 1, 1.5]],
        [[0, 0, 1, 2**63]],
        [[0], [0, 1]],
        "abcd",
    ],
)
def test_bad_colours_are_refused(colours):
    with pytest.raises(InputError, match="Colours must"):
        solver.solve_colours(colours)


def test_the_package_alone_gives_the_checker_and_calls_that_a_process_pool_can_send():
    code = (
        "import pickle, solver; solver.checker.faults; pickle.loads(pickle.dumps(solver.solve))([[[0]] * 4])"
    )
    subprocess.run([sys.executable, "-c", code], cwd=Path(solver.__file__).parents[1], check=True)


def test_the_checker_notices_each_kind_of_fault():
    profiles = solver.generate(9).profiles
    right = solver.solve(profiles)
    first = np.arange(9) == 0
    for change, complaint in [
        ({"turns": right.turns + first}, "does not fit"),
        ({"cells": right.cells[[1, *range(1, 9)]]}, "one cell"),
        ({"cells": right.cells + 9 * first[:, None]}, "not joined"),
        ({"groups": 1 * first}, "verdict is solved"),
        ({"groups": 1 * ~first}, "largest"),
        ({"verdict": "timeout"}, "verdict is timeout"),
        ({"verdict": "several"}, "verdict is several"),
        ({"turns": right.turns[1:]}, "every piece"),
    ]:
        assert any(complaint in fault for fault in faults(profiles, dataclasses.replace(right, **change)))
