"""Each method earns its place: every test here fails without the one that it names. Effort is in pauses."""

import itertools

import numpy as np
import pytest

import solver
from solver.square import Layout, piece_of, upright_joins
from solver.teeth import solve
from solver.teeth.index import index_colours, index_teeth
from solver.teeth.search import consistency
from solver.teeth.search.strategy import Search
from solver.work import finish


def solved_within(pauses, profiles):
    found = Search(finish(index_teeth(profiles))).solutions()
    return any(joins is not None for joins in itertools.islice(found, pauses))


@pytest.mark.parametrize(
    ("outline", "pieces", "teeth", "seed", "pauses"),
    [
        pytest.param("rectangle", 1024, 4, 0, 5, id="a table look-up in a rectangle"),
        pytest.param("rectangle", 1031, 4, 0, 40, id="growth before loops are listed"),
        pytest.param("lace", 400, 5, 1, 40, id="arc consistency"),
        pytest.param("lace", 220, 4, 2, 40, id="merging and its rings"),
        pytest.param("lace", 220, 4, 9, 150, id="restarts"),
        pytest.param("lace", 220, 4, 12, 60, id="other rings after a restart"),
        pytest.param("star", 450, 4, 4, 150, id="the likeliest loops"),
        pytest.param("ragged", 400, 4, 2, 200, id="growth in the race"),
        pytest.param("lace", 35, 2, 8, 200, id="merging in the race"),
    ],
)
def test_the_search_needs(outline, pieces, teeth, seed, pauses):
    assert solved_within(pauses, solver.generate(pieces, teeth, outline, seed, edges="free").profiles)


def test_growth_takes_over_when_loops_are_too_many_to_list(monkeypatch):
    monkeypatch.setattr(consistency, "_MOST_PATHS", 0)
    assert solved_within(20, solver.generate(100, 5, "heart", edges="free").profiles)


def test_batches_search_a_hard_board_out_in_few_pauses():
    rng = np.random.default_rng(4)
    joins = upright_joins(np.array(list(np.ndindex(6, 6))))
    sides = np.zeros(4 * 36, int)
    sides[joins] = rng.integers(1, 7, (len(joins), 1))
    found = Search(index_colours(sides.reshape(-1, 4)), rectangle_only=True).solutions()
    assert sum(joins is None for joins in found) < 80


def test_distinct_edges_need_no_search(monkeypatch):
    monkeypatch.setattr(solve.time, "perf_counter", itertools.count().__next__)  # a second for each pause
    profiles = solver.generate(100).profiles
    assert solver.solve(profiles, seconds=0.5).unique
    broken = solver.solve(profiles[1:], seconds=0.5)
    assert (broken.verdict, broken.groups.max()) == ("impossible", 0)


def test_sides_whose_mates_are_lost_do_not_pair_up_by_luck():
    puzzle = solver.generate(144, 5, seed=1, edges="free")
    half = solver.solve(puzzle.profiles[:72])
    first, second = puzzle.cells[piece_of(Layout(half.cells, half.turns, half.groups).contacts()[0]).T]
    assert len(first) > 10
    assert (np.abs(first - second).sum(axis=1) == 1).all()


def test_the_index_orders_sides_by_edge_index():
    profiles = solver.generate(100).profiles
    order = finish(index_teeth(profiles)).order
    assert (np.diff(np.abs(profiles.sum(axis=2).ravel()[order])) >= 0).all()
