"""The frame round a picture, codes, names and credits."""

import json

import numpy as np
import pygame
import pytest
from PIL import Image

from game.host.base import PASTE, UserFile
from game.sources.gallery import gallery
from game.storage import archive
from game.ui import credits
from game.ui.dialogs import ShareDialog
from solver.work import finish
from tests.game.ui.test_never_lost import await_save, reopen

PHONE = (390, 844)


def enter(player, text):
    player.post(pygame.TEXTINPUT, text=text)
    player.frames()


def ramps(path, size):
    """A picture whose red and green say how far across and down a pixel is."""
    down = Image.linear_gradient("L")
    bands = down.transpose(Image.Transpose.TRANSPOSE), down, Image.new("L", down.size, 255)
    Image.merge("RGB", bands).resize(size).save(path, compress_level=1)
    return path


def shown_part(puzzle):
    """The corners of the part of its picture that a puzzle shows."""
    art = puzzle.art
    return (np.array(puzzle.board) * art.unit + art.anchors[0] - art.homes[0] * art.unit).view(float)


@pytest.mark.parametrize(
    ("size", "outline"), [((600, 600), "Rectangle"), ((1600, 200), "Rectangle"), ((900, 500), "Heart")]
)
def test_the_puzzle_is_what_the_frame_showed(start, tmp_path, size, outline):
    player = start((1280, 720))
    player.drop_files(ramps(tmp_path / "ramps.png", size))
    for name in ("Fewer", "Fewer", "Crop", outline):
        player.press(name)
    corner = player.control("Crop bottomright")
    player.drag(corner, corner - 130 - 30j)
    player.drag(player.control("Crop frame"), player.control("Crop frame") + 45 + 20j)
    pixels = pygame.surfarray.array3d(player.host.screen)
    frame = player.app.kit.device(player.app.kit.named("Crop frame").rect)
    inside = pixels[frame.left : frame.right, frame.top : frame.bottom].astype(int)
    framed = [*inside[frame.w // 2, frame.h // 2, :2]]
    lit = (inside[..., 2] > 200).mean()
    player.press("Play")
    puzzle = player.table.puzzle
    picture, board = puzzle.art.picture, puzzle.board.size
    assert shown_part(puzzle) == pytest.approx([0, 0, *picture.size], abs=picture.width / 250)
    assert board.real / board.imag == pytest.approx(frame.w / frame.h, rel=0.02)
    assert picture.getpixel((picture.width // 2, picture.height // 2))[:2] == pytest.approx(framed, abs=3)
    assert lit == pytest.approx(puzzle.count / (board.real * board.imag), abs=0.03)


def test_the_command_line_cuts_nothing_off_a_panorama(start, tmp_path):
    player = start(direct=True, files=[UserFile.at(ramps(tmp_path / "wide.png", (1600, 200)))])
    assert shown_part(player.table.puzzle) == pytest.approx([0, 0, 1600, 200], abs=1)


def test_a_phone_enters_a_code(start):
    player = start(PHONE)
    player.tap(player.control("Code"))
    player.frames(1, seconds=1)
    enter(player, "Try “fig-12-jrt-")
    player.key(pygame.K_RETURN)
    assert player.app.field
    enter(player, "5”.")
    player.key(pygame.K_RETURN)
    player.settle()
    assert player.table.puzzle.code == "fig-12-jrt-5"
    assert not player.app.field


def test_a_pasted_message_gives_its_code(start):
    player = start()
    player.post(PASTE, text="Look:\nhttps://example.org/?puzzle=fig-12-jrt-5&fbclid=" + "x" * 300)
    player.frames()
    player.press("Play")
    assert player.table.puzzle.code == "fig-12-jrt-5"


def test_share_shows_a_code_that_it_could_not_copy(start, monkeypatch):
    player = start(direct=True, code="fig-12-jrt-5")
    monkeypatch.setattr(player.host, "copy_text", lambda _: False)
    player.press("More")
    player.press("Share this puzzle")
    assert "Copied" not in player.notice
    assert isinstance(player.screen.commands.dialog, ShareDialog)
    assert player.app.field.text == "fig-12-jrt-5"


def test_an_export_carries_a_name_that_was_given_and_none_from_a_file(start, tmp_path):
    def exported_title(name):
        player.key(pygame.K_s, pygame.KMOD_CTRL)
        player.settle()
        members = finish(archive.unpack((tmp_path / "downloads" / f"{name}.jagsaw").read_bytes()))
        return json.loads(members["game.json"])["title"]

    player = start(direct=True, pieces=4, files=[UserFile.at(ramps(tmp_path / "Anna.png", (90, 90)))])
    for ending in (pygame.K_ESCAPE, pygame.K_RETURN):
        assert player.screen.game.title == "Anna"
        player.press("More")
        player.press("Rename")
        player.key(pygame.K_BACKSPACE, pygame.KMOD_CTRL)
        player.key(pygame.K_RETURN)  # an empty name is refused
        enter(player, " Été ")
        player.key(ending)
        if ending == pygame.K_ESCAPE:
            assert exported_title("Anna") == "My picture"
    assert exported_title("Été") == "Été"
    await_save(player)
    assert reopen(start).screen.game.title == "Été"


def test_the_credits_give_each_licence_its_address(start):
    player = start(PHONE)
    player.wheel(100 + 400j, -99)
    player.press("Credits")
    assert isinstance(player.screen, credits.CreditsScreen)
    player.press("Back")
    assert player.app.kit.window.contains(player.app.kit.named("Credits").rect)

    assert all(address.startswith("https://") for *_, address in credits.entries())
    works = {work for work, *_ in credits.entries()}
    assert works >= {each.title for each in gallery().values() if each.size} | {credits.CLIP_ART[0]}


def test_another_painting_can_be_taken_back_and_its_code_recreates_it(start):
    player = start()
    player.press("harbour")
    first = player.screen.recipe
    player.press("Another")
    assert player.screen.recipe.seed != first.seed
    player.press("The picture before")
    player.press("Play")
    assert player.table.puzzle.code == first.code
    again = start((390, 844), code=first.code)
    assert again.table.puzzle.art.picture == player.table.puzzle.art.picture


def test_a_picture_that_is_too_small_for_the_count_is_said_to_be(start, tmp_path):
    path = ramps(tmp_path / "small.png", (480, 320))
    player = start()
    player.drop_files(path)
    assert player.screen.preview.advice == ""
    player.press("More")
    player.settle()
    advice = "Small picture: sharp up to 66 pieces"
    assert player.screen.preview.advice == advice
    assert start(direct=True, pieces=96, files=[UserFile.at(path)]).notice == f"{advice}."
