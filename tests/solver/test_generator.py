import hashlib

import numpy as np
import pytest
from scipy import ndimage

import solver
from solver.checker import faults
from solver.teeth.index import index_teeth
from solver.teeth.search.strategy import Search
from solver.work import InputError, finish


def grid(cells):
    filled = np.zeros(cells.max(axis=0) + 1, bool)
    filled[tuple(cells.T)] = True
    return filled


def key(puzzle):
    return solver.Solution(puzzle.cells, puzzle.turns, np.zeros_like(puzzle.turns), "solved")


def digest(puzzle):
    return hashlib.sha256(repr([part.tolist() for part in puzzle]).encode()).hexdigest()[:8]


@pytest.mark.parametrize("outline", solver.OUTLINES)
def test_an_outline_has_exactly_the_pieces_asked_for_and_is_connected(outline):
    for pieces in [*range(1, 26), 97, 1001]:
        cells = solver.outline_cells(pieces, outline, seed=pieces, aspect=[0.02, 1, 1.5, 40][pieces % 4])
        assert cells.shape == (pieces, 2)
        assert cells.min(axis=0).tolist() == [0, 0]
        assert grid(cells).sum() == pieces
        assert ndimage.label(grid(cells))[1] == 1


@pytest.mark.parametrize(
    ("pieces", "aspect", "shape"),
    [(12, 1.5, (3, 4)), (1000, 1.5, (25, 40)), (1024, 1, (32, 32)), (97, 1, (11, 9))],
)
def test_a_rectangle_follows_the_aspect(pieces, aspect, shape):
    filled = grid(solver.outline_cells(pieces, aspect=aspect))
    assert filled.shape == shape
    assert filled[:-1].all()


@pytest.mark.parametrize("outline", ["ragged", "lace"])
def test_rough_outlines_have_holes_and_differ_by_seed(outline):
    one, other = (grid(solver.outline_cells(400, outline, seed)) for seed in (1, 2))
    assert ndimage.binary_fill_holes(one).sum() > 405
    assert not np.array_equal(one, other)


@pytest.mark.parametrize("outline", solver.OUTLINES)
@pytest.mark.parametrize(("teeth", "edges"), [(None, None), (32, "distinct"), (1, "free"), (2, None)])
def test_the_key_solves_the_puzzle(outline, teeth, edges):
    puzzle = solver.generate(40, teeth, outline, seed=3, edges=edges)
    assert not list(faults(puzzle.profiles, key(puzzle)))


@pytest.mark.parametrize(("pieces", "teeth"), [(2, 1), (9, 3), (10, 4), (25, 5), (1024, 8)])
def test_edges_are_distinct_with_the_fewest_teeth(pieces, teeth):
    profiles = solver.generate(pieces, seed=pieces).profiles
    sides = [tuple(side) for side in profiles.reshape(-1, teeth).tolist() if any(side)]
    assert profiles.shape == (pieces, 4, teeth)
    assert len(set(sides)) == len(sides) == 2 * len(solver.matching_sides(profiles))
    if teeth > 1:
        with pytest.raises(InputError, match=f"at least {teeth} teeth"):
            solver.generate(pieces, teeth - 1, edges="distinct")


def test_pieces_are_shuffled_and_turned_unless_asked():
    puzzle = solver.generate(400)
    assert abs(np.corrcoef(np.arange(400), puzzle.cells[:, 0])[0, 1]) < 0.2
    assert np.bincount(puzzle.turns).min() > 60
    assert not solver.generate(400, turned=False).turns.any()


def test_seeds_keep_their_puzzles():
    """Share codes name puzzles by seed: if this fails, old codes give different puzzles."""
    plain = [digest(solver.generate(150, None, outline, 2**40 + 7, 1.5)) for outline in solver.OUTLINES]
    assert " ".join(plain) == "fd27e481 2b0be907 6d61c42f 980bb1a0 097c6c18 a1194d68 af518dba dd59d6c0"
    assert digest(solver.generate(60, 32, seed=-1, edges="free")) == "dc3f2f2b"
    assert [
        digest(finish(solver.generate_fiendish(60, outline, 5, 1.5)))
        for outline in ("rectangle", "heart", "lace")
    ] == ["eb655a2a", "f11968be", "aeab48e2"]


def test_fiendish_seeds_keep_their_puzzles_and_the_cost_of_their_proofs():
    """A draw is kept if its proof ends within so many pauses, so other seeds hang on their number."""
    puzzles = [
        solver.generate(pieces, None, outline, pieces, 1.5, "fiendish")
        for outline in solver.OUTLINES
        for pieces in (6, 12, 24, 48, 100, 300)
    ]
    assert digest([part for puzzle in puzzles for part in puzzle]) == "eb17603c"
    assert (
        sum(1 for puzzle in puzzles for _ in Search(finish(index_teeth(puzzle.profiles))).solutions()) == 425
    )


@pytest.mark.parametrize("outline", solver.OUTLINES)
@pytest.mark.parametrize("pieces", [1, 2, 4, 7, 30, 200])
def test_a_fiendish_puzzle_has_only_its_key_as_a_solution(outline, pieces):
    puzzle = finish(solver.generate_fiendish(pieces, outline, seed=pieces))
    solution = solver.solve(puzzle.profiles, prove_unique=True)
    assert not list(faults(puzzle.profiles, key(puzzle)))
    assert solution.unique
    assert len(set((solution.turns - puzzle.turns) % 4)) == 1


def test_most_fiendish_sides_have_several_false_mates():
    profiles = finish(solver.generate_fiendish(300, "ragged")).profiles
    mates = np.bincount(solver.matching_sides(profiles).ravel())
    assert np.median(mates[mates > 0]) >= 5


@pytest.mark.parametrize(
    "arguments",
    [
        {"pieces": 0},
        {"pieces": 10**9},
        {"teeth": 0},
        {"teeth": 33},
        {"outline": "blob"},
        {"aspect": float("nan")},
        {"edges": "odd"},
        {"edges": "fiendish", "teeth": 5},
        {"edges": "fiendish", "pieces": 10_001},
    ],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(InputError):
        solver.generate(**{"pieces": 9} | arguments)
