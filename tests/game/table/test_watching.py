"""Auto-solve's pace, and the truth of what it and Hint say."""

import numpy as np
import pytest

from game.table.game import Game
from game.table.hints import find_hint
from game.table.play import Play
from game.table.steps import Finding
from game.table.watching import FASTEST
from solver import Retreat
from solver.work import finish
from tests.game.games import dealt, state, true_fits


def watched(pieces, **choices):
    play = Play(Game(dealt(pieces, **choices)))
    finish(play.solving())
    return play, play.watch()


def rest(play, watching):
    while watching.busy and not watching.ended:
        play.advance(0.1)


def assert_counted_truly(table, finding):
    """Count again, from the teeth and the table alone."""
    puzzle, look = table.puzzle, finding.reason
    profiles, fit = puzzle.source.profiles, puzzle.fits[finding.fit]
    columns, teeth = profiles.shape[1], profiles.reshape(-1, profiles.shape[2])
    assert (look.sought[0], look.mate // columns) == (fit["piece"], fit["mate"])
    assert [*look.sought[1], *look.sides.spans[look.mate]] == [*fit["span"], *fit["mate_span"]]
    joined = {(each["piece"], *each["span"]) for each in puzzle.fits[table.made_fits()]}
    free = [
        side
        for side, span in enumerate(look.sides.spans)
        if teeth[side].any()
        and table.group[side // columns] != table.group[fit["piece"]]
        and (side // columns, *span) not in joined
    ]
    sought = teeth[look.narrowing.side]
    left = [side for side in free if teeth[side].sum() == -sought.sum()]
    assert (look.possible, look.narrowing.candidates.tolist()) == (len(free), left)
    for tooth, stage in enumerate(look.narrowing.stages[1:]):
        left = [side for side in left if teeth[side][-1 - tooth] == -sought[tooth]]
        assert stage.tolist() == left
    for side, passed in look.narrowing.examples(5, look.mate):
        assert side in look.narrowing.candidates
        assert passed == np.append(teeth[side][::-1] == -sought, False).argmin()


@pytest.mark.parametrize("choices", [{}, {"tiling": "hexagons"}, {"tiling": "irregular"}, {"fiendish": True}])
def test_hint_and_auto_solve_count_what_lies_on_the_table(choices):
    play = Play(Game(table := dealt(24, seed=3, **choices)))
    finish(play.solving())
    for piece in (0, 7, 14, 21):
        assert_counted_truly(table, play.press_hint(piece).finding)
        play.press_hint(None)
        play.press_hint(None)
    watching = play.watch()
    watching.toggle_pause()
    rest(play, watching)
    while not table.finished:
        if isinstance(watching.step, Finding):
            assert_counted_truly(table, watching.step)
        watching.step_once()
        play.advance(0.1)
        while watching.busy and play.mode is watching:
            play.advance(0.1)


def test_no_press_of_step_is_lost():
    play, watching = watched(24)
    for _ in range(7):
        watching.step_once()
    play.advance(0.01)
    watching.step_once()
    rest(play, watching)
    assert play.table.group_count == 24 - 8


def test_stepping_back_and_on_again_retraces_the_search_and_one_undo_takes_it_all_back():
    play, watching = watched(48, fiendish=True, seed=1)
    table, begun, seen = play.table, state(play.table), []
    watching.toggle_pause()
    for _ in range(30):
        rest(play, watching)
        seen.append((watching.step, watching.tally, state(table)))
        watching.step_once()
    rest(play, watching)
    assert any(isinstance(step, Retreat) for step, *_ in seen)
    for moves, press in [(seen[::-1], watching.step_back), (seen[1:], watching.step_once)]:
        for step, tally, lie in moves:
            press()
            rest(play, watching)
            assert (watching.step is step, watching.tally, state(table)) == (True, tally, lie)
    watching.set_speed(FASTEST)
    watching.toggle_pause()
    while not table.finished:
        play.advance(0.1)
    table.undo()
    assert state(table) == begun


def test_the_stack_holds_the_guesses_that_stand_and_counts_their_choices():
    play, watching = watched(48, fiendish=True, seed=1)
    solver, undone, retried = watching.solver, (), 0
    while (step := solver.look()) is not None:
        before = solver.tally.stack
        solver.act(step)
        assert all(play.table.sizes[guess.piece] > 1 for guess in solver.tally.stack)
        if isinstance(step, Retreat):
            undone = before[len(solver.tally.stack) :][:1]
        elif isinstance(step, Finding) and undone and not retried:
            assert (step.tried, step.tried + step.options) == (undone[0].choice, undone[0].choices)
            retried += 1
    assert retried


def test_show_why_names_the_piece_that_belongs_in_a_false_fits_place():
    table = dealt(24, fiendish=True)
    true, fits = true_fits(table), table.puzzle.fits
    table.join(int(np.flatnonzero(~true)[0]))
    wrong, right = find_hint(table, true, None).fits
    assert (table.is_made(wrong), true[wrong], true[right]) == (True, False, True)
    assert (fits[wrong]["piece"], *fits[wrong]["span"]) == (fits[right]["piece"], *fits[right]["span"])
