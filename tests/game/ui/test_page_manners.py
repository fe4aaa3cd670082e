"""What the screens give a browser: Back and Forward, spoken words, and the offer to keep a game."""

import pygame
import pytest

from game.host.base import BACK, FORWARD, UNKEPT
from game.ui.keeping import WORTH_SECONDS

CODE = "fig-12-jrt-3"


def listen(player, call):
    heard = []
    setattr(player.host, call, lambda *details: heard.append(details[0] if details else call))
    return heard


def travel(player, way):
    player.post(way)
    player.settle()
    return type(player.screen).__name__


@pytest.mark.parametrize("button", ["Code", "Best times", "For children", "mystery"])
def test_back_returns_to_the_start_screen_and_is_then_the_browsers(start, button):
    player = start()
    offers = listen(player, "offer_back")
    player.press(button)
    assert offers == [True]
    assert travel(player, BACK) == "StartScreen"
    assert offers[-1] is False
    assert player.app.kit.named("Import")


def test_back_goes_one_step_at_a_time_and_forward_returns_to_the_game(start):
    player = start(code=CODE)
    player.make(player.open_fits()[0])
    for button in ("More", "Settings", "Credits"):
        player.press(button)
    assert travel(player, BACK) == "PlayScreen"
    player.press("More")
    player.press("How to play")
    player.key(pygame.K_LALT)
    assert travel(player, BACK) == "PlayScreen"
    assert player.screen.commands.dialog is None
    player.drag(player.spot(0), player.spot(0) + 30, release=False)
    assert travel(player, BACK) == "StartScreen"
    assert travel(player, FORWARD) == "PlayScreen"
    assert player.table.group_count == 11


def test_each_thing_is_spoken_once_and_a_card_by_its_title(start):
    player = start(code=CODE)
    player.make(player.open_fits()[0])
    title, spoken = player.screen.game.title, listen(player, "announce")
    player.app.say("A notice.")
    player.press("More")
    assert travel(player, BACK) == "PlayScreen"
    assert spoken == ["A notice."]
    travel(player, BACK)
    for _ in range(4):
        player.key(pygame.K_TAB)
    assert spoken[1] == "All puzzles"
    assert spoken[-1].startswith(f"{title}, 12 pieces")


def test_the_browser_is_asked_once_for_a_game_worth_keeping_and_a_refusal_offers_a_file(start):
    player = start(code=CODE)
    asked = listen(player, "ask_to_keep")
    player.screen.game.seconds = WORTH_SECONDS
    player.settle()
    assert not asked
    player.make(player.open_fits()[0])
    player.settle()
    player.post(UNKEPT, way="file")
    player.settle()
    player.press("Save this game")
    assert len(asked) == len(list(player.host.downloads.glob("*.jagsaw"))) == 1
    assert start().app.settings.asked_to_keep
