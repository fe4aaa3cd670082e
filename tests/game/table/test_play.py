"""The modes of play, with no screen: Hint, Auto-solve, the ending and its replay."""

import random
from dataclasses import replace

import numpy as np
import pytest

from game.sources.photographed import FINDING, Photographed
from game.table import arranging, history, trays
from game.table.game import Game
from game.table.joining import is_open
from game.table.play import Ended, Play, Playing
from game.table.puzzle import Photos
from game.table.replay import Replay
from game.table.watching import FASTEST
from solver.graph import components, ranked
from solver.work import finish
from tests.game.games import dealt, state


def playing(table):
    play = Play(Game(table))
    finish(play.solving())
    return play


def watch_to_the_end(play):
    watching = play.watch()
    watching.set_speed(FASTEST)
    while play.mode is watching:
        play.advance(0.1)
    return watching


def as_if_photographed(guesses, false_guess=None, complete=False):
    """Twelve pieces, of which the solver only guesses at the fits of these."""
    puzzle = dealt().puzzle
    fits = puzzle.found_fits.copy()
    fits["guess"] = np.isin(fits["piece"], guesses) | np.isin(fits["mate"], guesses)
    certain = fits[~fits["guess"]]
    if false_guess is not None:  # it would put that piece where a certain one goes
        fits = np.append(fits, certain[:1])
        fits["mate"][-1], fits["guess"][-1] = false_guess, True
    groups = ranked(components(12, certain["piece"].astype(np.intp), certain["mate"].astype(np.intp)))
    photos = Photos([], np.zeros(12, int), puzzle.outlines)
    source = Photographed(photos, groups, np.zeros(len(fits), FINDING), np.zeros(0, int), complete)
    return arranging.deal(replace(puzzle, found_fits=fits, source=source), 1.6, 0, np.zeros(12))


def test_a_hint_is_counted_once_however_the_player_tries_pieces_meanwhile():
    play = playing(dealt(30))
    first = play.press_hint(None)
    own, other = play.table.puzzle.fit_ends
    busy = [own[first.fits[0]], other[first.fits[0]]]
    elsewhere = int(np.flatnonzero(~np.isin(own, busy) & ~np.isin(other, busy))[0])
    play.begin_action()
    play.table.join(elsewhere)
    assert play.press_hint(int(own[elsewhere])) == replace(first, shows_mates=True)
    assert play.game.hints == 1
    play.table.join(first.fits[0])
    play.advance(0)
    assert play.hint is None


@pytest.mark.parametrize("seed", range(6))
def test_hints_never_move_the_built_part_into_a_tray(seed):
    play, chance = playing(dealt(20, seed=seed)), random.Random(seed)
    table = play.table
    table.join(0)
    built = table.puzzle.fit_ends[0][0]
    for piece in np.flatnonzero(table.sizes == 1):
        trays.put_away(table, table.members(piece), chance.randrange(1, 3))
    while not table.finished:
        play.press_hint(None)
        assert not play.hint or not table.tray[play.hint.pieces(table.puzzle)].any()
        assert table.tray[built] == 0


def test_an_undone_auto_solve_leaves_no_mark_on_the_finish():
    play = playing(dealt())
    watch_to_the_end(play)
    assert isinstance(play.mode, Ended)
    assert play.table.history.auto_joins == 11
    play.table.undo()
    play.advance(0)
    assert isinstance(play.mode, Playing)
    while not isinstance(play.mode, Ended):
        play.press_hint(None)
        play.advance(0)
    assert play.table.history.auto_joins == 0


def test_auto_solves_joins_still_count_once_the_history_forgets_them(monkeypatch):
    monkeypatch.setattr(history, "MOST_ENTRIES", 100)
    play = playing(dealt())
    watch_to_the_end(play)
    for _ in range(300):
        play.table.carry(0, 1j)
    assert play.table.history.auto_joins == 11


def test_a_replay_leaves_the_game_whole_and_the_clock_still():
    play = playing(dealt())
    watch_to_the_end(play)
    solved, seconds = state(play.table), play.game.seconds
    play.replay()
    counts = []
    while isinstance(play.mode, Replay):
        counts.append(play.table.group_count)
        assert state(play.game.table) == solved
        play.advance(0.1)
    assert counts == sorted(counts, reverse=True)
    assert (counts[0], state(play.table), play.game.seconds) == (12, solved, seconds)
    assert isinstance(play.mode, Ended)


@pytest.mark.parametrize("guesses", [[], [0], [0, 5]])
def test_part_of_a_puzzle_is_never_finished(guesses):
    play = playing(as_if_photographed(guesses))
    watch_to_the_end(play)
    assert isinstance(play.mode, Ended)
    assert not play.table.finished
    assert play.table.progress < 1


def test_a_wrongly_built_fiendish_puzzle_is_not_at_100_percent():
    for seed in range(200):
        table, chance = dealt(6, fiendish=True, seed=seed), random.Random(seed)
        for fit in chance.choices(range(len(table.puzzle.fits)), k=100):
            if is_open(table, fit):
                table.join(fit)
        assert (table.progress == 1) == table.finished
        if table.group_count == 1 and not table.finished:
            return
    pytest.fail("no puzzle was built wrongly")


def test_auto_solve_keeps_right_guesses_and_takes_off_only_one_in_its_way():
    table = as_if_photographed([0, 5], false_guess=5)
    fits = table.puzzle.found_fits
    right = int(np.flatnonzero((fits["piece"] == 0) | (fits["mate"] == 0))[0])
    table.join(right)
    table.join(len(fits) - 1)
    watching = watch_to_the_end(playing(table))
    assert (watching.solver.undone_joins, watching.solver.displaced) == (0, 1)
    assert table.is_made(right)
    assert table.certain_joined
    assert table.sizes[5] == 1


def test_photographed_pieces_join_though_their_centres_lie_far_apart():
    puzzle = as_if_photographed([0]).puzzle
    fits = puzzle.found_fits.copy()
    fits["offset"] *= 1.3
    play = playing(arranging.deal(replace(puzzle, found_fits=fits), 1.6, 0, np.zeros(12)))
    watch_to_the_end(play)
    assert play.table.certain_joined
