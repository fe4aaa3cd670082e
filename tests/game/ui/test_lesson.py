"""Auto-solve and Hint explain themselves, and a puzzle file goes on the table."""

from dataclasses import replace

import numpy as np
import pygame
import pytest

import solver
from game.cli import main
from game.host.base import UserFile
from game.sources import filed
from game.storage.saves import export_game
from game.table.game import Game
from game.table.play import Playing
from game.table.steps import Finding, Stuck
from game.table.table import Table
from game.table.watching import FASTEST
from game.ui.play import areas, lesson_seam, lesson_words
from game.ui.start import StartScreen
from solver import Retreat
from solver.teeth.files import write_puzzle
from solver.work import finish
from tests.game.games import shows_the_picture, state
from tests.game.storage.test_saves import SAMPLES, load

PHONE, SIDEWAYS = (390, 844), (844, 390)


def paused(player):
    player.press("Auto-solve")
    player.until(lambda: player.app.kit.named("Skip"))
    player.press("Skip")
    player.press("Pause")
    return player.mode


def write_colours(path, rows=3, columns=4, seed=0, colours=(3, 17, 400, 5, 6, 8)):
    rng = np.random.default_rng(seed)
    across, down = np.zeros((rows, columns + 1), int), np.zeros((rows + 1, columns), int)
    across[:, 1:-1] = rng.choice(colours, (rows, columns - 1))
    down[1:-1] = rng.choice(colours, (rows - 1, columns))
    pieces = np.stack([down[:-1], across[:, 1:], down[1:], across[:, :-1]], axis=2).reshape(-1, 4)
    np.savetxt(path, [np.roll(piece, rng.integers(4)) for piece in rng.permutation(pieces)], "%d")
    return path


def test_the_tour_comes_once_and_the_chosen_speed_is_kept(start):
    player = start(direct=True, gallery="plain", pieces=12, seed=1)
    player.press("Auto-solve")
    player.until(lambda: player.app.kit.named("Next"))
    for _ in range(3):
        assert player.table.group_count == 12
        player.press("Next")
    assert not player.mode.paused
    player.click(player.control("Speed") - 60)
    speed = player.mode.chosen_speed
    player.press("Take over")
    player.settle()

    player = start(direct=True, gallery="plain", pieces=12, seed=1)
    player.press("Auto-solve")
    player.until(lambda: player.mode.step)
    assert (player.mode.speed, player.mode.paused, player.app.kit.named("Skip")) == (speed, False, None)


def test_a_tour_left_alone_goes_on_by_itself(start):
    player = start(direct=True, gallery="plain", pieces=4, seed=1)
    player.press("Auto-solve")
    player.until(lambda: player.table.finished, seconds=0.5)


def test_pieces_fly_out_of_the_trays_onto_the_board(start):
    player = start(PHONE, direct=True, gallery="plain", pieces=20, seed=1)
    watching, scene, kit = paused(player), player.screen.scene, player.app.kit
    assert player.table.has_board
    player.settle()
    mate = player.table.puzzle.fit_ends[1][watching.step.fit]
    assert player.table.tray[mate]
    watching.step_once()
    player.frames(1, 0.001)
    (flight,) = scene._floaters
    assert flight.arrangement.pieces.tolist() == [mate]
    shelf = areas.tray_shelf(kit, player.screen.play)
    assert abs(scene.camera.to_screen(flight.at) - complex(*shelf.midtop)) < 10
    player.settle()
    assert player.table.locked[mate]
    for name in ["Step"] * 6 + ["Step back"] * 2:  # as fast as a finger can
        player.tap(player.control(name))
    player.settle()
    assert player.table.locked.sum() == 2 + 4


@pytest.mark.parametrize("size", [PHONE, SIDEWAYS])
def test_every_kind_of_step_is_drawn_and_points_at_nothing_covered(start, size):
    player = start(size, direct=True, gallery="plain", pieces=30, seed=2, fiendish=True, cut="classic")
    watching, screen, kit, seen = paused(player), player.screen, player.app.kit, set()
    screen.scene.camera.pan(400 + 400j)
    player.app.settings.reduced_motion = True
    while seen != {Finding, Stuck, Retreat}:
        player.key(pygame.K_PERIOD, text=".")
        player.until(lambda: not (watching.busy or screen.scene.camera.gliding), seconds=0.1)
        player.frames()
        seen.add(type(step := watching.step))
        if not isinstance(step, Retreat):
            piece, span = (step.around[0] if isinstance(step, Stuck) else step.reason).sought
            side = screen.scene.on_screen(piece, player.table.puzzle.stretch(piece, span))
            assert screen.framing.area.collidepoint(kit.layout(side.mean()))
    assert not screen.framing.area.colliderect(areas.lesson_pane(kit, screen.play))
    player.press("Explain")
    assert screen.framing.area.width == size[0]
    assert areas.lesson_pane(kit, screen.play) is None


def test_a_photographed_seam_is_told_with_what_was_recorded_and_no_more(start):
    player = start(direct=True, files=[UserFile.at(SAMPLES / "version-1-photos.jagsaw")])
    step, puzzle = paused(player).step, player.table.puzzle
    outlines = lesson_seam.seam_outlines(puzzle, step.fit)
    angles = lesson_seam.turning_angles(outlines)
    assert np.abs(outlines[0] - outlines[1]).mean() < 0.05
    assert np.abs(angles[0] - angles[1]).mean() < 0.1 * np.ptp(angles)
    _, _, aligned, possible = puzzle.source.findings[step.fit].item()
    assert [count for _, count in lesson_seam.stages(step.reason)] == [possible, aligned, 1]
    assert "index" not in lesson_words.sentence(step)

    source = replace(puzzle.source, indexed=np.tile([360, 341], (len(puzzle.found_fits), 1)))
    game = Game(Table(replace(puzzle, source=source), player.table.history))
    table = load(finish(export_game(game))).table
    recorded = table.puzzle.source.search(table.puzzle).find(table, step.fit)
    assert "does little here, leaving 341 of 360 sides" in lesson_words.sentence(recorded)


@pytest.mark.parametrize("kind", ["teeth", "colours", "polygons"])
def test_a_dropped_file_is_played_saved_and_solved(start, tmp_path, kind):
    path = tmp_path / "mine.txt"
    if kind == "colours":
        write_colours(path)
    else:
        tiling = "irregular" if kind == "polygons" else "squares"
        assert main(["make", "--pieces", "12", "--seed", "1", "--tiling", tiling, "-o", str(path)]) == 0
    player = start()
    player.drop_files(path)
    assert (player.screen.game.title, player.table.puzzle.count) == ("mine", 12)
    for _ in range(3):
        player.press("Hint")
    assert isinstance(player.mode, Playing)
    (saved := tmp_path / "mine.jagsaw").write_bytes(finish(export_game(player.screen.game)))
    reopened = load(saved.read_bytes()).table
    assert state(reopened) == state(player.table)
    assert (reopened.puzzle.outlines == player.table.puzzle.outlines).all()

    player = start(direct=True, files=[UserFile.at(saved)])
    watching = paused(player)
    assert (watching.step.reason.sides.colours is None) == (kind != "colours")
    assert player.table.group_count == 11
    watching.set_speed(FASTEST)
    player.press("Resume")
    player.until(lambda: player.table.finished)
    assert kind == "colours" or shows_the_picture(player.table)


def test_a_file_that_cannot_be_played_says_why(start, tmp_path, monkeypatch):
    path, player, profiles = tmp_path / "mine.txt", start(), solver.generate(12, 9).profiles
    monkeypatch.setattr(filed, "SECONDS", 0.05)
    for write, words in [
        (lambda: write_puzzle(path, profiles[1:]), "has no solution"),
        (
            lambda: write_puzzle(path, np.vstack([profiles, solver.generate(9, 9, seed=5).profiles])),
            "than one puzzle",
        ),
        (lambda: write_puzzle(path, np.tile(profiles, (420, 1, 1))), "holds 5,040 pieces"),
        (lambda: path.write_text("? _^ ^_ v_\n" * 4), "unknown teeth"),
        (lambda: path.write_text("1 1 1 1\n" * 600_000), "too large"),
        (lambda: write_colours(path, 20, 20, colours=(1, 2)), "sides alike"),
        (lambda: write_colours(path, 12, 12, colours=range(1, 13)), "was not solved"),
        (lambda: path.write_text("1 2 3\n"), "mine.txt: line 1"),
    ]:
        write()
        player.drop_files(path)
        assert words in player.notice
        assert isinstance(player.screen, StartScreen)
    player.drop_files(write_colours(path, colours=(1,)))
    assert "more than one solution" in player.notice
    assert player.table.puzzle.count == 12
