"""Worn teeth, unknown sides and lists of solutions."""

import dataclasses
import itertools

import numpy as np
import pytest

import solver
from solver import UNKNOWN, Layout
from solver.checker import faults
from solver.make.wear import key_joins
from solver.teeth import solve
from solver.work import InputError

STEPS = [(-1, 0), (0, 1), (1, 0), (0, -1)]


def closed_groups(box, pieces, tolerance):
    """By brute force, each way to close a group round the first piece: pieces left, joins and cost."""
    sides = box.reshape(-1, box.shape[2]).tolist()

    def differing(side, other):
        if other is None:
            return sum(tooth in (-1, 1) for tooth in sides[side])
        pairs = list(zip(sides[side], sides[other][::-1], strict=True))
        if all(0 in pair and {*pair} <= {0, UNKNOWN} for pair in pairs):
            return 99
        return sum(a + b != 0 for a, b in pairs if UNKNOWN not in (a, b))

    def fill(board, left, joins, cost):
        faced = {}
        for (r, c), piece in board.items():
            for d, (dr, dc) in enumerate(STEPS if piece else []):
                if (r + dr, c + dc) not in board:
                    faced.setdefault((r + dr, c + dc), []).append(piece[d])
        if not faced:
            yield left, frozenset(joins), cost
            return
        r, c = cell = next(iter(faced))
        if max(costs := [differing(side, None) for side in faced[cell]]) <= tolerance:
            yield from fill(board | {cell: None}, left, joins, cost + sum(costs))
        around = [(d, board[r + dr, c + dc]) for d, (dr, dc) in enumerate(STEPS) if (r + dr, c + dc) in board]
        for number, turn in itertools.product(left, range(4)):
            piece = [4 * number + (d + turn) % 4 for d in range(4)]
            met = [(piece[d], other and other[d ^ 2]) for d, other in around]
            if max(costs := [differing(*pair) for pair in met]) <= tolerance:
                made = [frozenset(pair) for pair in met if pair[1] is not None]
                yield from fill(board | {cell: piece}, left - {number}, joins + made, cost + sum(costs))

    first = min(pieces)
    return fill({(0, 0): [4 * first + d for d in range(4)]}, pieces - {first}, [], 0)


def comes_apart(box, pieces, tolerance):
    groups = closed_groups(box, pieces, tolerance) if pieces else None
    return not pieces or any(comes_apart(box, left, tolerance) for left, _, _ in groups)


def joins_of(solution):
    touching = Layout(solution.cells, solution.turns, solution.groups).contacts()[0]
    return frozenset(map(frozenset, touching.tolist()))


def is_key(puzzle, solution):
    return solution.complete and joins_of(solution) == {*map(frozenset, key_joins(puzzle).tolist())}


def small_box(seed):
    """One puzzle or two, with any teeth changed or unknown, on flat sides too."""
    rng = np.random.default_rng(seed)
    tolerance = int(rng.choice([0, 0, 1, 1, 2]))
    teeth = int(rng.integers(1, 4)) + 2 * tolerance
    sizes = rng.integers(1, 4, 2) if seed % 4 == 0 else rng.integers(1, 7 - tolerance, 1)
    outline = rng.choice(["rectangle", "lace"])
    box = np.concatenate(
        [solver.generate(n, teeth, outline, seed + n, edges="free").profiles for n in sizes.tolist()]
    )
    worn = rng.random(box.shape) < rng.choice([0, 0.05 * tolerance + 0.01])
    box[worn] = rng.integers(-1, 2, worn.sum())
    box[rng.random(box.shape) < rng.choice([0, 0, 0.1])] = UNKNOWN
    box[rng.random(box.shape[:2]) < rng.choice([0, 0, 0.15])] = UNKNOWN
    return box, tolerance


def check_against_brute_force(seed):
    box, tolerance = small_box(seed)
    pieces = set(range(len(box)))
    groups = list(itertools.islice(closed_groups(box, pieces, tolerance), 300))
    if len(groups) == 300:  # nearly everything fits
        return None
    costs = {joins: cost for left, joins, cost in groups if not left}
    verdict = "solved" if costs else "several" if comes_apart(box, pieces, tolerance) else "impossible"
    solution = solver.solve(box, prove_unique=True, tolerance=tolerance)
    assert (solution.verdict, solution.unique) == (verdict, len(costs) == 1 if costs else None), seed
    listing = solver.list_solutions(box, 12, tolerance=tolerance)
    assert (listing.best.verdict, listing.exhaustive) == (verdict, len(costs) <= 12), seed
    found = [joins_of(each) for each in listing.solutions]
    assert len(set(found)) == len(found), seed
    assert [costs[joins] for joins in found] == sorted(costs.values())[:12], seed
    if costs:
        assert solver.solve(box, tolerance=tolerance).misfits[:, 2].sum() == min(costs.values()), seed
    for each in [solution, *listing.solutions]:
        assert not list(faults(box, each, tolerance)), seed
    return verdict, solution.unique, listing.exhaustive


def test_verdicts_lists_and_closest_fits_agree_with_brute_force():
    assert len({check_against_brute_force(seed) for seed in range(100)} - {None}) == 5


@pytest.mark.parametrize(
    ("pieces", "teeth", "outline", "wear", "hide", "tolerance"),
    [
        (1000, 16, "rectangle", 0.02, 0, 7),
        (1000, 16, "lace", 0.02, 0, 7),
        (1000, 16, "rectangle", 0, 0.1, 0),
        (300, 32, "heart", 0.08, 0.05, 14),
        (100, 6, "rectangle", 0.01, 0, 3),
    ],
)
def test_every_piece_finds_its_true_place(pieces, teeth, outline, wear, hide, tolerance):
    for seed in range(2):
        puzzle = solver.wear_down(solver.generate(pieces, teeth, outline, seed), wear, hide, seed)
        solution = solver.solve(puzzle.profiles, tolerance=tolerance)
        assert is_key(puzzle, solution)
        assert not list(faults(puzzle.profiles, solution, tolerance))


def test_pieces_with_no_known_seam_still_fill_the_rectangle():
    for seed in range(2):
        profiles = solver.generate(400, 12, seed=seed).profiles
        profiles[np.random.default_rng(seed).random((400, 4)) < 0.15] = UNKNOWN
        solution = solver.solve(profiles)
        assert solution.complete
        assert solution.cells.max(axis=0).tolist() == [19, 19]
        assert not list(faults(profiles, solution))


def test_a_side_that_has_worn_flat_still_joins():
    puzzle = solver.generate(30, 12, aspect=30)
    sides, (side, mate) = puzzle.profiles.reshape(-1, 12), key_joins(puzzle)[10]
    sides[[side, mate]] = 0
    sides[mate, :2] = 1
    solution = solver.solve(puzzle.profiles, tolerance=2)
    assert (solution.verdict, solution.misfits[:, 2].tolist()) == ("solved", [2])
    assert not list(faults(puzzle.profiles, solution, 2))


def test_a_chipped_flat_side_stays_on_the_border():
    puzzle = solver.generate(100, 12, "lace")
    sides = puzzle.profiles.reshape(-1, 12)
    chipped = np.flatnonzero(~sides.any(axis=1))[::5]
    sides[chipped, 5] = 1
    solution = solver.solve(puzzle.profiles, tolerance=2)
    assert is_key(puzzle, solution)
    assert solution.misfits.tolist() == [[side, -1, 1] for side in chipped]


def test_too_small_a_tolerance_a_lost_piece_and_a_mixed_box():
    worn = solver.wear_down(solver.generate(200, 16), 0.03).profiles
    other = solver.wear_down(solver.generate(100, 16, seed=1), 0.01).profiles
    for box, tolerance, verdict, largest in [
        (worn, 3, "impossible", 190),
        (other[1:], 3, "impossible", 99),
        (np.concatenate([worn, other]), 6, "several", 200),
    ]:
        solution = solver.solve(box, tolerance=tolerance)
        assert solution.verdict == verdict
        assert sum(solution.groups == 0) >= largest
        assert not list(faults(box, solution, tolerance))


def test_a_tolerance_does_not_hide_the_exact_solution_among_repeated_edges():
    solution = solver.solve(solver.generate(400, 4, edges="free").profiles, tolerance=1)
    assert solution.complete
    assert not len(solution.misfits)


def test_whenever_time_runs_out_the_groups_are_valid(monkeypatch):
    monkeypatch.setattr(solve.time, "perf_counter", itertools.count().__next__)  # a second for each pause
    profiles = solver.wear_down(solver.generate(200, 7, "lace"), 0.05, 0.05).profiles
    for seconds in [0.5, 3, 8, 21, 55]:
        listing = solver.list_solutions(profiles, 2, seconds, tolerance=1)
        assert not list(faults(profiles, listing.best, 1))
        assert listing.best.verdict == "impossible" or not listing.exhaustive


def test_the_checker_holds_an_answer_to_its_tolerance_and_its_misfits():
    profiles = solver.wear_down(solver.generate(30, 12), 0.03).profiles
    solution = solver.solve(profiles, tolerance=4)
    worst = solution.misfits[:, 2].max()
    assert not list(faults(profiles, solution, worst))
    assert any("does not fit" in fault for fault in faults(profiles, solution, worst - 1))
    assert list(faults(profiles, dataclasses.replace(solution, misfits=solution.misfits[1:]), worst))


def test_wear_changes_its_share_and_leaves_flat_sides_flat():
    puzzle = solver.generate(100, 10)
    worn = solver.wear_down(puzzle, 0.05, seed=1).profiles
    assert (worn != puzzle.profiles).sum() == 0.05 * 360 * 10
    assert np.array_equal(worn.any(axis=2), puzzle.profiles.any(axis=2))
    assert (solver.wear_down(puzzle, hide=0.3).profiles == UNKNOWN).all(axis=2).sum() == 120
    assert is_key(puzzle, solver.solve(solver.wear_down(puzzle, hide=1).profiles))


def test_twins_count_in_a_list_of_colours():
    listing = solver.list_colour_solutions([[0, 0, 1, 1]] * 4)
    assert listing.exhaustive
    assert len({*map(joins_of, listing.solutions)}) == 6


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda box: solver.solve(box, tolerance=-1), "from 0 to 3"),
        (lambda box: solver.solve(box, tolerance=4), "from 0 to 3"),
        (lambda box: solver.solve(box, tolerance=0.5), "whole number"),
        (lambda box: solver.solve(box.repeat(5001, axis=0), tolerance=1), "20,000 pieces"),
        (lambda box: solver.list_solutions(box, 0), "from 1 to 10,000"),
        (lambda box: solver.matching_sides(0 * box + UNKNOWN), "unknown teeth"),
        (lambda box: solver.wear_down(solver.generate(4), 2), "from 0 to 1"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(InputError, match=cause):
        call(solver.generate(4, 3).profiles)
