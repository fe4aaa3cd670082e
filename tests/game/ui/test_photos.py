"""From a photo of loose pieces to a finished game and its guide."""

import json

import numpy as np
import pygame
import pytest
from PIL import Image, ImageDraw

from game.assets import ASSETS
from game.host.base import FILES, UserFile
from game.storage import archive
from game.storage.jpegs import from_jpeg, to_jpeg
from game.storage.privacy import BLANK
from game.storage.reviews import load_review
from game.table.play import Ended
from game.ui.header import CUT_IT, LOOSE
from game.ui.review import ReviewScreen
from game.ui.setup import SetupScreen
from solver.geometry import area, areas, as_points
from solver.photo.render import Scene, grid_cut, photograph
from solver.work import finish
from tests.game.games import state
from tests.game.storage.test_saves import SAMPLES
from tests.game.ui.test_never_lost import await_save, close, reopen

CUT = grid_cut(3, 4, seed=1)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    rendering = photograph(
        Image.open(ASSETS / "gallery/honey-bee.jpg").reduce(2), CUT, Scene(photos=2), seed=1
    )
    paths = [tmp_path_factory.mktemp("photos") / f"{number}.png" for number in (1, 2)]
    for photo, path in zip(rendering.photos, paths, strict=True):
        photo.save(path, compress_level=1)
    return paths, rendering


def spot_of(player, piece):
    return complex(player.screen.view.on_screen(piece.outline).mean())


def counts(player):
    return [len(shot.kept) for shot in player.screen.review.shots]


def more(player, name):
    player.press("More")
    player.press(name)


def test_review_play_hint_reopen_solve_and_guide(start, photos, tmp_path):
    paths, rendering = photos
    player = start()
    player.drop_files(paths[0])
    assert isinstance(player.screen, ReviewScreen)
    review = player.screen.review
    shot, spot = review.shots[0], spot_of(player, review.shots[0].pieces[0])
    player.click(spot)
    assert len(shot.kept) == 5
    del shot.pieces[0]  # as if it had been missed
    player.click(spot)
    player.settle()
    player.drop_files(paths[1])
    assert [len(shot.kept) for shot in review.shots] == [6, 6]
    truth = [
        rendering.identify(n, piece.outline) for n, shot in enumerate(review.shots) for piece in shot.kept
    ]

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
    with Image.open(*(tmp_path / "downloads").glob("Loose pieces* guide.jpg")) as guide:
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
    player.settle()
    assert start().screen.saved == []

    Image.new("RGB", (600, 400), "tan").save(tmp_path / "bare.png")
    player.drop_files(tmp_path / "bare.png")
    player.press(LOOSE)
    assert player.app.kit.named("Play").action is None
    player.key(pygame.K_RETURN)
    player.settle()
    assert "plain surface" in player.notice


def test_a_review_outlasts_back_a_restart_and_play(start, photos, tmp_path):
    player = start()
    player.drop_files(*photos[0])
    player.click(spot_of(player, player.screen.review.shots[1].pieces[0]))
    player.key(pygame.K_ESCAPE)
    player.settle()
    player.press(player.screen.saved[0].record)
    assert counts(player) == [6, 5]

    player = reopen(start)
    assert counts(player) == [6, 5]
    player.press("Play")
    for _ in range(3):
        player.press("Hint")
    begun = state(player.table)
    close(player)

    player = start()
    (card,) = player.screen.shelf.cards(finished=False)
    player.press(card.name)
    more(player, "Review the photos")
    player.press("Play")  # with nothing changed, it is the way back
    assert state(player.table) == begun
    more(player, "Review the photos")
    player.press("Next photo")
    missed = spot_of(player, player.screen.review.shots[1].pieces.pop(0))
    player.click(missed)
    player.settle()
    assert counts(player) == [6, 6]
    player.press("Play")
    assert player.table.puzzle.source.complete
    player.press("All puzzles")
    cards = player.screen.shelf.cards(finished=False)
    assert sorted(card.detail[:9] for card in cards) == ["11 pieces", "12 pieces"]

    for card in cards:
        player.press(f"Delete {card.name}")
    player.wheel(400 + 400j, -99)
    player.press("Erase for good")
    assert list((tmp_path / "data").iterdir()) == []


def test_photos_are_left_out_removed_put_back_and_cancelled_whole(start, photos, tmp_path):
    (tmp_path / "notes.jpg").write_text("no picture")
    player = start()
    player.drop_files(tmp_path / "notes.jpg", tmp_path / "gone.jpg", *photos[0])
    assert "2 files left out: notes.jpg" in player.notice
    player.press("Previous photo")
    player.press("Remove this photo")
    assert [shot.name for shot in player.screen.review.shots] == ["2.png"]
    player.press("Put the photo back")
    assert [shot.name for shot in player.screen.review.shots] == ["1.png", "2.png"]
    player.press("Remove this photo")

    player.post(FILES, files=[UserFile.at(path) for path in photos[0]])
    player.until(lambda: player.app.waiting and player.app._waited.progress.fraction > 0.5)
    player.key(pygame.K_ESCAPE)
    player.press("Play")
    assert player.table.puzzle.count == 6
    assert len(player.table.puzzle.source.photos.jpegs) == 1


def test_a_game_of_one_piece_reopens(start, photos):
    player = start()
    player.drop_files(photos[0][0])
    for piece in player.screen.review.shots[0].pieces[1:]:
        player.click(spot_of(player, piece))
    player.press("Play")
    await_save(player)
    assert reopen(start).table.puzzle.count == 1


def shows_the_room(picture):
    return (np.abs(np.asarray(picture, int) - (255, 0, 255)).max(axis=2) < 40).any()


def test_an_export_holds_only_what_lies_near_the_pieces(start, photos, tmp_path):
    player = start(direct=True, loose=True, files=[UserFile("Anna at home.png", photos[0][0])])
    seen = player.table.puzzle.source.photos
    # The room is all that lies more than a third of a piece from any outline.
    pixels, width = np.array(from_jpeg(seen.jpegs[0])), np.abs(areas(seen.outlines)).max() ** 0.5
    room = Image.new("1", pixels.shape[1::-1], 1)
    for outline in seen.outlines:
        ImageDraw.Draw(room).polygon(as_points(outline).ravel().tolist(), 0)
        for point in as_points(outline):
            ImageDraw.Draw(room).circle(point.tolist(), width / 3, 0)
    pixels[np.array(room)] = 255, 0, 255
    seen.jpegs[0] = to_jpeg(Image.fromarray(pixels))
    assert shows_the_room(from_jpeg(seen.jpegs[0]))

    more(player, "Save as a file")
    more(player, "Save the guide")
    (save,), (guide,) = ((tmp_path / "downloads").glob(kind) for kind in ("*.jagsaw", "*.jpg"))
    assert b"Anna" not in save.read_bytes() + guide.read_bytes() + (save.name + guide.name).encode()
    members = finish(archive.unpack(save.read_bytes()))
    pictures = [guide.read_bytes(), *(data for name, data in members.items() if name.endswith(".jpg"))]
    assert not any(shows_the_room(from_jpeg(data)) for data in pictures)
    x, y = as_points(seen.outlines[0].mean()).astype(int)
    assert np.abs(np.array(from_jpeg(members["photos/0000.jpg"]), int)[y, x] - pixels[y, x]).max() < 16


def test_a_released_photo_game_loses_its_file_name_on_export_and_can_be_reviewed(start, tmp_path):
    player = start(files=[UserFile.at(SAMPLES / "version-1-photos.jagsaw")])
    title, begun = player.screen.game.title, state(player.table)
    more(player, "Save as a file")
    members = finish(archive.unpack((tmp_path / "downloads" / "Loose pieces.jagsaw").read_bytes()))
    assert json.loads(members["game.json"])["title"] == "Loose pieces" != title
    assert from_jpeg(members["photos/0000.jpg"]).getpixel((0, 0)) == pytest.approx(BLANK, abs=3)
    more(player, "Review the photos")
    for kept in (5, 6):
        player.click(spot_of(player, player.screen.review.shots[0].pieces[0]))
        assert counts(player) == [kept]
    player.press("Play")
    assert player.table.puzzle.source.complete
    assert player.table.group_count == 6
    player.press("All puzzles")
    player.press(next(saved.record for saved in player.screen.saved if saved.summary.get("title") == title))
    assert state(player.table) == begun


def draw(player, points, touch):
    """Take up the pencil, and draw through points of the photo."""
    player.press("Draw")
    first, *rest = player.screen.view.on_screen(np.array(points, float)).tolist()
    send = player.finger if touch else player.mouse
    mouse = pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP
    down, move, up = (pygame.FINGERDOWN, pygame.FINGERMOTION, pygame.FINGERUP) if touch else mouse
    for kind, point in [(down, first), *((move, point) for point in rest), (up, rest[-1])]:
        send(kind, point)
        player.frames()
    player.settle()


@pytest.mark.parametrize("touch", [False, True])
def test_a_place_and_a_split_are_drawn_undone_and_kept(start, photos, touch):
    player = start()
    player.drop_files(photos[0][0])
    shot = player.screen.review.shots[0]
    row = np.vstack([piece.outline for piece in shot.pieces[:2]])
    (left, top), (right, bottom) = row.min(axis=0), row.max(axis=0)
    player.click(spot_of(player, shot.pieces[1]))
    draw(player, [(left, top), (right, top), (right, bottom), (left, bottom), (left, top + 9)], touch)
    assert player.screen.review.shots[0].pieces == shot.pieces[:2]
    assert counts(player) == [1]

    outline = shot.pieces[0].outline
    across = [(outline[:, 0].mean(), y) for y in (top, bottom)]
    draw(player, across, touch)
    halves = player.screen.review.shots[0].kept
    assert [area(half.outline) / area(outline) for half in halves] == pytest.approx([0.5, 0.5], abs=0.2)
    player.press("Undo the drawing")
    assert counts(player) == [1]
    draw(player, [(1, 1), (30, 1)], touch)
    assert "Draw right across" in player.notice
    player.key(pygame.K_ESCAPE)
    draw(player, across, touch)

    player.until(lambda: not any(saver.pending for saver in player.screen.shell.savers))
    store, record = player.screen.shell.host.store, player.screen.review.record
    (loaded,) = finish(load_review(store, record))[0].shots
    assert np.array_equal([piece.outline for piece in loaded.kept], [half.outline for half in halves])
    assert np.array_equal(loaded.place, player.screen.review.shots[0].place)

    player.press("Draw")
    player.press("Look at the whole photo")
    player.settle()
    assert len(player.screen.review.shots[0].pieces) in (6, 7)
    assert player.screen.review.shots[0].place is None


def test_the_review_opens_at_the_photo_that_will_not_do_and_says_why(start, photos, tmp_path):
    paths, rendering = photos
    rendering.photos[1].point(lambda level: level // 8).save(tmp_path / "dark.png")
    player = start()
    player.drop_files(paths[0], tmp_path / "dark.png", *paths)
    assert counts(player)[::2] == [6, 6]
    assert "too dark" in player.screen._advice()


def test_the_real_puzzle_card_takes_a_photo_of_one_piece_as_a_piece(start, photos, tmp_path):
    paths, rendering = photos
    outline = next(laid.outline for laid in rendering.laid if laid.photo == 0)
    Image.open(paths[0]).crop((*outline.min(axis=0) - 12, *outline.max(axis=0) + 12)).save(
        tmp_path / "one.png"
    )
    player = start((390, 844))
    player.press("Real puzzle")
    player.drop_files(tmp_path / "one.png")
    assert isinstance(player.screen, ReviewScreen)
    assert counts(player) == [1]
