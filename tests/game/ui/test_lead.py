"""Lead me, from the review to the end, through real events."""

import json

import numpy as np
import pygame
import pytest
from PIL import ExifTags, Image

from game.assets import ASSETS
from game.host.base import FORWARD
from game.storage import archive
from game.storage.jpegs import from_jpeg
from game.storage.privacy import BLANK
from game.ui.header import LOOSE
from solver.geometry import centroid
from solver.photo.render import Scene, grid_cut, photograph
from solver.photo.render.half_built import photograph_half_built
from solver.work import finish
from tests.game.ui.test_never_lost import await_save, reopen
from tests.game.ui.test_page_manners import travel

CUT, PHONE = grid_cut(3, 4, seed=1), (390, 844)
PICTURE = Image.open(ASSETS / "gallery/honey-bee.jpg").reduce(4)


@pytest.fixture(scope="module")
def rendering():
    return photograph(PICTURE, CUT, Scene(side=80), seed=1)


@pytest.fixture
def player(start, rendering, tmp_path):
    rendering.photos[0].save(tmp_path / "secret.png", compress_level=1)
    player = start(PHONE)
    player.drop_files(tmp_path / "secret.png")
    player.press("Lead me")
    return player


def lead(player):
    return player.screen.leading.route.lead


def step(player):
    return player.screen.leading.step


def tap(player, pane, outline):
    player.tap(complex(pane.on_screen(centroid(outline))))
    player.settle()


def test_steps_second_thoughts_and_a_retake_lead_to_the_end(player, rendering, tmp_path):
    truth, laid = [rendering.identify(0, thing.outline) for thing in lead(player).things], []
    for _ in range(4):
        laid.append(truth[step(player).piece])
        player.tap(player.control("Next"))
        player.frames(7)
        player.press("Next")  # the second half of a double tap
    assert all(any(tuple(sorted((new, old))) in CUT.neighbours for old in laid) for new in laid[1:])
    assert len(player.screen.view.find.sight.greyed) == 4
    refused = step(player).piece
    player.press("Doesn’t fit")
    skipped = step(player).piece
    player.key(pygame.K_s)

    rendering.photos[0].rotate(180).save(tmp_path / "moved.png", compress_level=1)
    links = lead(player).links
    player.drop_files(tmp_path / "moved.png")
    assert lead(player).links is links
    assert "in photo 2" in player.screen.view.words.find
    assert len(player.screen.view.find.sight.greyed) == 4
    while step(player):
        assert step(player).piece not in (refused, skipped)
        player.key(pygame.K_RIGHT)
    headline, detail = player.screen.leading.ending
    assert (headline, "skipped 1 piece" in detail, "1 piece did not fit" in detail) == (
        "2 pieces left",
        True,
        True,
    )
    assert len(player.screen.view.whole.sight.outlined) == 2
    player.press("Try skipped pieces")
    player.press("Next")
    player.press("More")
    player.press("Forget what didn’t fit")
    player.press("Next")
    assert player.screen.leading.ending[0] == "Complete!"
    player.key(pygame.K_ESCAPE)
    player.settle()
    (card,) = player.screen.shelf.cards(finished=True)
    assert (card.title.startswith("Lead me, "), card.detail) == (True, "12 of 12 placed")
    assert (travel(player, FORWARD), lead(player).placed) == ("LeadScreen", 12)


def test_it_outlasts_a_restart_a_second_window_a_file_and_the_loss_of_its_first_photo(
    player, start, rendering, tmp_path
):
    for name in ("Next", "Next", "Doesn’t fit"):
        player.press(name)
    await_save(player)
    waiting, other = step(player).piece, reopen(start)
    assert (step(other).piece, len(lead(other).refused)) == (waiting, 1)
    for window, steps in ((other, 3), (player, 1)):
        for _ in range(steps):
            window.key(pygame.K_RETURN)
        await_save(window)
    assert {card.detail for card in start().screen.shelf.cards(False)} == {"3 of 12 placed", "5 of 12 placed"}

    rendering.photos[0].rotate(180).save(tmp_path / "moved.png", compress_level=1)
    player.drop_files(tmp_path / "moved.png")
    for name in ("More", "Review the photos", "Remove this photo", "Back", "More", "Save as a file"):
        player.press(name)
    (file,) = (tmp_path / "downloads").iterdir()
    assert b"moved" not in file.read_bytes()
    friend = start()
    friend.drop_files(file)
    assert (lead(friend).placed, step(friend).piece) == (3, step(player).piece)
    (shot,) = friend.screen.leading.review.shots
    assert np.allclose(from_jpeg(shot.jpeg).getpixel((1, 1)), BLANK, atol=6)

    members = finish(archive.unpack(file.read_bytes()))
    for name in ("lead/things.bin", "lead/moves.bin", json.loads(members["review.json"])["links"]):
        file.write_bytes(finish(archive.pack(members | {name: b"\x7f" * len(members[name])})))
        friend.drop_files(file)
        assert "is damaged" in friend.notice


def test_a_tap_asks_about_any_piece_and_escape_goes_back_a_level_at_a_time(player):
    first, view, leading = step(player).piece, player.screen.view, player.screen.leading
    for _ in range(2):
        player.press("Next")
    player.press("Photos")
    far = int(np.flatnonzero(leading.route.left)[-1])
    tap(player, view.whole, lead(player).things[far].outline)
    assert (step(player).piece, view.words.headline) == (far, "Certain")
    player.key(pygame.K_ESCAPE)
    tap(player, view.whole, lead(player).things[first].outline)
    assert view.words.headline == "Already placed"
    player.press("Take it out")
    assert leading.route.left[first]
    player.key(pygame.K_ESCAPE)
    assert (leading.looking, step(player)) == (None, leading.route.step)

    zoom, middle = view.find.zoom, complex(*view.find.stage.center)
    for kind, reach in ((pygame.FINGERDOWN, 20), (pygame.FINGERMOTION, 60), (pygame.FINGERUP, 60)):
        for finger, way in enumerate((-1, 1)):
            player.finger(kind, middle + way * reach, finger)
    assert view.find.zoom == pytest.approx(3 * zoom, rel=0.05)


def test_the_box_is_kept_without_its_metadata_and_places_one_more_piece_by_itself(start, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Make] = "Secret camera"
    PICTURE.save(tmp_path / "box.jpg", exif=exif)
    singly = photograph(PICTURE, CUT, Scene(side=80, photos=12, margin=0.8), seed=1)
    for number in (5, 6):
        singly.photos[singly.laid[number].photo].save(tmp_path / f"{number}.png")
    player = start(PHONE)
    player.host.choose_files = lambda *_: None
    player.drop_files(tmp_path / "5.png")
    player.press(LOOSE)
    player.press("Add the box picture")
    player.drop_files(tmp_path / "box.jpg")
    player.press("Remove the box picture")
    assert player.screen.review.box is None
    player.press("Put the photo back")
    await_save(player)
    assert not any(b"Secret" in path.read_bytes() for path in (tmp_path / "data").iterdir())

    player = reopen(start)
    player.key(pygame.K_RETURN)
    player.settle()
    for number in (5, 6):
        if number == 6:
            player.drop_files(tmp_path / "6.png")
            assert lead(player).unsolved == {1}
        middle = (
            player.screen.view.place.sight.marked.mean() / (PICTURE.height / 3)
            - PICTURE.width / PICTURE.height * 1.5
            + 2
        )
        assert (int(middle.imag), int(middle.real)) == tuple(CUT.cells[number])
        assert player.screen.view.words.place == "It goes here on the box"
        player.press("Next")
    assert player.screen.leading.ending[0] == "Every piece is placed"

    for name in ("More", "Review the photos", "Show the box picture", "Remove the box picture", "Lead me"):
        player.press(name)
    await_save(player)
    player = reopen(start)
    assert (lead(player).placed, step(player)) == (2, None)
    player.press("Step back")
    assert lead(player).placed == 1
    player.host.choose_files = lambda *_: None
    for name in ("More", "Add the box picture"):
        player.press(name)
    player.drop_files(tmp_path / "box.jpg")
    assert (lead(player).placed, step(player).piece) == (1, 1)
    assert player.notice == "The box places 2 of 2 pieces for certain."


def test_holes_are_filled_by_tap_and_by_step_and_the_end_names_the_one_with_no_piece(start, tmp_path):
    cut, holes = grid_cut(4, 7, seed=1), [8, 10, 19]
    scene = photograph_half_built(PICTURE, cut, ~np.isin(range(28), holes), Scene(side=80, photos=2), seed=1)
    for number, photo in enumerate(scene.photos):
        photo.save(tmp_path / f"{number}.png", compress_level=1)
    player = start(PHONE)
    player.drop_files(tmp_path / "1.png")
    tap(player, player.screen.view, scene.laid[19].outline)
    player.drop_files(tmp_path / "0.png")
    assert any("1 built part (blue)" in words for words in player.app.kit.spoken)
    tap(player, player.screen.view, scene.places[10])
    assert (player.screen.shot.pieces, "what fits a hole" in player.notice) == ([], True)
    player.press("Dismiss")
    for kept in (0, 1):
        tap(player, player.screen.view, scene.places[0])
        assert len(player.screen.shot.kept_built) == kept
    await_save(player)

    player = reopen(start)
    for name in ("Lead me", "Photos", "Next photo"):
        player.press(name)
    tap(player, player.screen.view.whole, scene.places[10])
    for hole in (10, 8):
        view = player.screen.view
        for sight, outline in (
            (view.find.sight, scene.laid[hole].outline),
            (view.place.sight, scene.places[hole]),
        ):
            assert abs(sight.marked.mean() - complex(*outline.mean(axis=0))) < 10
        player.press("Next")
        if player.screen.leading.looking:
            player.press("Go on")
    headline, detail = player.screen.leading.ending
    assert (headline, "the red hole in photo 2" in detail) == ("1 hole left", True)
