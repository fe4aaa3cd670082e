import numpy as np
import pytest

import solver
from solver import graph, square


@pytest.mark.parametrize("edges", [0, 10, 40, 200])
def test_components_agree_with_reachability(edges):
    first, second = np.random.default_rng(edges).integers(50, size=(2, edges))
    reach = np.eye(50, dtype=bool)
    reach[first, second] = reach[second, first] = True
    assert (graph.components(50, first, second) == np.linalg.matrix_power(reach, 50).argmax(axis=1)).all()


def test_groups_are_numbered_by_label_or_by_size():
    labels = np.array([9, 4, 7, 7, 2])
    assert graph.numbered(labels).tolist() == [3, 1, 2, 2, 0]
    assert graph.ranked(labels).tolist() == [3, 2, 0, 0, 1]


def test_placing_at_once_and_merge_by_merge_both_rebuild_a_puzzle():
    puzzle = solver.generate(60, outline="lace", seed=3)
    joins = solver.matching_sides(puzzle.profiles)
    groups, met = square.Groups(square.lay_out(60)), []
    for side, mate in joins.tolist():
        if touching := groups.touching(side, mate):
            met += touching
            groups.merge(side, mate)
    assert sorted(map(sorted, met)) == joins.tolist()
    for layout in groups.layout(), square.lay_out(60, joins):
        turns = int(puzzle.turns[0] - layout.turns[0]) & 3
        cells = (layout.cells - layout.cells[0]) @ [1j, 1] * square.SPINS[turns]
        assert (cells == (puzzle.cells - puzzle.cells[0]) @ [1j, 1]).all()
        assert (layout.turns + turns & 3 == puzzle.turns).all()
        assert sorted(map(sorted, layout.contacts()[0].tolist())) == joins.tolist()
    for _ in range(59):
        groups.undo()
    assert groups.layout().groups.tolist() == list(range(60))
