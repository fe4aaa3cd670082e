"""Dealing, snapping, splitting, undo, hints and auto-solve, on the table alone."""

import random

import numpy as np
import pytest

from game.table import arranging, history
from game.table.autosolve import AutoSolve
from game.table.hints import find_hint, follow_hint
from game.table.joining import can_join, pull_off, snap
from game.table.looks import shape_keys
from game.table.steps import Finding, Stuck
from solver import OUTLINES, Retreat
from solver.geometry import spin
from tests.game.games import dealt, shows_the_picture, state, true_fits


def least_gap(table, pieces):
    away = table.position[pieces, None] - table.position[pieces]
    return (np.maximum(abs(away.real), abs(away.imag)) + 9 * np.eye(len(away))).min() - 2 * table.puzzle.reach


def bring_near(table, fit, error=0j, twist=0):
    piece, mate, offset, turn, *_ = table.puzzle.fits[fit].item()
    target = table.position[piece] + offset * spin(table.angle[piece]) + error
    turn = table.angle[piece] + turn + twist - table.angle[mate]
    table.carry(mate, target - table.position[mate], turn, table.position[mate])
    return mate


def auto_solve(table):
    solver, events = AutoSolve(table, true_fits(table)), []
    while (event := solver.look()) is not None:
        solver.act(event)
        events.append(event)
    return events


@pytest.mark.parametrize(("pieces", "cut"), [(4, "jagged"), (13, "classic"), (500, "jagged")])
def test_the_deal_leaves_the_board_clear_and_nothing_overlaps(pieces, cut):
    table = dealt(pieces, cut=cut)
    assert least_gap(table, table.everything) > 0
    assert not table.puzzle.board.grown(table.puzzle.reach).holds(table.position).any()


@pytest.mark.parametrize(("error", "twist", "joins"), [(0.15j, 0, 1), (0.4, 0, 0), (0, 90, 0), (0, 180, 0)])
def test_a_piece_snaps_only_when_close_and_rightly_turned(error, twist, joins):
    table = dealt()
    assert snap(table, bring_near(table, 0, error, twist), np.ones(12, bool)) == joins
    assert table.group_count == 12 - joins


def test_a_piece_dropped_between_two_others_joins_both():
    table = dealt()
    own = table.puzzle.fit_ends[0]
    for fit in np.flatnonzero(own == own[0])[:2]:
        bring_near(table, fit, 0.05)
    assert snap(table, own[0], np.ones(12, bool)) == 2
    assert table.sizes[own[0]] == 3
    assert table.made_fits().sum() == 4


def test_border_pieces_are_those_with_a_flat_side():
    table = dealt(60, outline="ragged")
    assert (table.puzzle.on_border == ~table.puzzle.source.profiles.any(axis=2).all(axis=1)).all()


@pytest.mark.parametrize("outline", OUTLINES)
@pytest.mark.parametrize("fiendish", [False, True])
def test_auto_solve_goes_on_from_any_play_and_ends_as_the_picture(outline, fiendish):
    table, chance = dealt(40, outline=outline, fiendish=fiendish, seed=5), random.Random(outline)
    begun = state(table)
    own, other = table.puzzle.fit_ends
    for fit in chance.sample(range(len(own)), 25):
        if table.group[own[fit]] != table.group[other[fit]] and can_join(table, fit):
            table.join(fit)
    played = state(table)
    auto_solve(table)
    assert table.finished
    assert shows_the_picture(table)
    solved = state(table)
    for move, expected in (
        (table.undo, played),
        (table.undo, begun),
        (table.redo, played),
        (table.redo, solved),
    ):
        move()
        assert state(table) == expected


def test_a_fiendish_search_shows_guesses_dead_ends_and_retreats():
    events = [event for seed in range(4) for event in auto_solve(dealt(60, fiendish=True, seed=seed))]
    assert any(isinstance(event, Finding) and event.options > 1 for event in events)
    assert {Stuck, Retreat} <= set(map(type, events))


@pytest.mark.parametrize("seed", range(4))
def test_hints_name_a_false_join_first_and_then_lead_to_the_picture(seed):
    table = dealt(24, fiendish=True, seed=seed)
    true = true_fits(table)
    false = int(np.flatnonzero(~true)[0])
    table.join(false)
    hint = find_hint(table, true, None)
    assert hint.kind == "wrong"
    assert hint.fits[0] % (len(true) // 2) == false
    for _ in range(24):
        follow_hint(table, true, find_hint(table, true, None))
    assert table.finished
    assert shows_the_picture(table)


def test_a_hint_is_about_the_selected_piece():
    table = dealt(30)
    true = true_fits(table)
    assert [table.puzzle.fit_ends[0][find_hint(table, true, piece).fits[0]] for piece in range(30)] == [
        *range(30)
    ]


def test_fiendish_pieces_never_join_so_that_they_overlap_or_misfit():
    table, chance = dealt(30, fiendish=True), random.Random(1)
    own, other = table.puzzle.fit_ends
    for fit in chance.choices(range(len(own)), k=400):
        if table.group[own[fit]] != table.group[other[fit]] and can_join(table, fit):
            table.join(fit)
    distances = np.abs(table.position[:, None] - table.position)[table.group[:, None] == table.group]
    assert table.group_count < 10
    assert np.count_nonzero(distances < 0.5) == 30
    assert np.count_nonzero(abs(distances - 1) < 0.01) == table.made_fits().sum()


@pytest.mark.parametrize("piece", range(4))
def test_pulling_a_piece_moves_nothing_and_frees_what_hung_on_it(piece):
    table = dealt(4)
    auto_solve(table)
    pull_off(table, [piece])
    assert sorted(table.sizes) == [1, 3, 3, 3]
    opposite = int(np.abs(table.position - table.position[piece]).argmax())
    pull_off(table, [opposite])
    assert table.group_count == 4
    assert shows_the_picture(table)


def test_tidying_sorts_in_reading_order_and_keeps_clear():
    table = dealt(60)
    keys = shape_keys(table.puzzle)
    arranging.lay_in_rows(table, table.everything, keys, 0j)
    reading = np.lexsort((table.position.real, table.position.imag.round(2)))
    assert (np.diff(keys[reading]) >= 0).all()
    assert (table.puzzle.open_share[reading[:4]] == 0.5).all()
    arranging.set_down(table, table.everything < 20, 3j)
    assert least_gap(table, table.everything) > 0


def test_a_very_long_game_forgets_its_oldest_moves_but_not_its_state(monkeypatch):
    monkeypatch.setattr(history, "MOST_ENTRIES", 200)
    table, states = dealt(), []
    for move in range(500):
        states.append(state(table))
        table.history.begin_action()
        table.carry(move % 12, 1j, 90)
    assert len(table.history.entries) <= 200
    for expected in states[:-60:-1]:
        table.undo()
        assert state(table) == expected
