"""From a photo of loose pieces to a finished game and its guide."""

import numpy as np
import pygame
import pytest
from PIL import Image

from game.host.base import UserFile
from game.sources.gallery import thumbnail
from game.table.play import Ended
from game.ui.header import CUT_IT, LOOSE
from game.ui.review import ReviewScreen
from game.ui.setup import SetupScreen
from solver.photo.render import Scene, grid_cut, photograph
from tests.game.games import state
from tests.game.ui.test_never_lost import reopen

CUT = grid_cut(3, 4, seed=1)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    rendering = photograph(thumbnail("honey-bee"), CUT, Scene(photos=2), seed=1)
    paths = [tmp_path_factory.mktemp("photos") / f"{number}.png" for number in (1, 2)]
    for photo, path in zip(rendering.photos, paths, strict=True):
        photo.save(path, compress_level=1)
    return paths, rendering


def test_review_play_hint_reopen_solve_and_guide(start, photos, tmp_path):
    paths, rendering = photos
    player = start()
    player.drop_files(paths[0])
    review = player.screen
    assert isinstance(review, ReviewScreen)
    shot = review.shots[0]
    spot = review.camera.to_screen(complex(*shot.pieces[0].outline.mean(axis=0)) / shot.unit)
    player.click(spot)
    assert len(shot.kept) == 5
    del shot.pieces[0]  # as if it had been missed
    player.click(spot)
    player.settle()
    player.drop_files(paths[1])
    assert [len(shot.kept) for shot in review.shots] == [6, 6]
    truth = [rendering.identify(piece.photo, piece.outline) for shot in review.shots for piece in shot.kept]

    player.press("Play")
    table = player.table
    pairs = {tuple(sorted((truth[fit["piece"]], truth[fit["mate"]]))) for fit in table.puzzle.found_fits}
    assert pairs == CUT.neighbours
    player.make(player.open_fits()[0])
    assert table.group_count == 11
    for _ in range(2):
        player.press("Hint")
    assert player.app.kit.named("photo")
    player.press("Hint")
    player.press("All puzzles")

    player = reopen(start)
    assert state(player.table) == state(table)
    player.key(pygame.K_a)
    player.until(lambda: player.table.finished)
    player.press("Save the guide")
    with Image.open(tmp_path / "downloads" / "1 guide.jpg") as guide:
        assert np.asarray(guide).std() > 20


def test_part_of_a_puzzle_is_never_called_complete_and_hints_offer_guesses(start, photos):
    player = start(direct=True, loose=True, files=[UserFile.at(photos[0][0])])
    assert not player.table.puzzle.source.complete
    player.key(pygame.K_a)
    player.settle()
    if isinstance(player.mode, Ended):
        player.press("Play on")
    groups = player.table.group_count
    for _ in range(2):
        player.press("Hint")
    hinting = player.screen.hinting
    assert player.mode.hint.kind == "unsure"
    assert 2 <= len(hinting.pieces) == len(set(hinting.pieces))
    player.press("Hint")
    assert player.table.group_count == groups


def test_the_player_can_overrule_the_proposal_and_is_told_how_to_take_a_better_photo(start, photos, tmp_path):
    player = start()
    player.drop_files(photos[0][0])
    player.press(CUT_IT)
    assert isinstance(player.screen, SetupScreen)

    Image.new("RGB", (600, 400), "tan").save(tmp_path / "bare.png")
    player.drop_files(tmp_path / "bare.png")
    player.press(LOOSE)
    assert player.app.kit.named("Play").action is None
    player.key(pygame.K_RETURN)
    player.settle()
    assert "plain surface" in player.notice
