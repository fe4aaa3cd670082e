"""A game outlives its tab, and travels between the browser and the desktop."""

import numpy as np
import pytest

from benchmarks.chromium import Tab
from benchmarks.visitor import Visitor
from game.assets import ASSETS
from game.host.base import UserFile
from game.host.desktop import DesktopHost
from tests.browser.moves import go_home, join_two
from tests.game.player import Player

CODE = "two-dogs-24-jgt-4000000007"
STATE = "[table.group, table.angle, table.position.real, table.position.imag]"


def state_in(visitor):
    return np.array(visitor.tab.python(f"table = app.screen.table\n{STATE}"))


def resume(tab):
    tab.load()
    visitor = Visitor(tab)
    [record] = tab.python(
        "[c.name for c in app.kit.controls if c.name.endswith('.state') and ' ' not in c.name]"
    )
    visitor.press(record)
    visitor.settle()
    return visitor


@pytest.fixture
def desktop(tmp_path, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    host = DesktopHost((1280, 720), tmp_path / "data")
    host.downloads = tmp_path / "Downloads"
    yield host
    host.window.destroy()


def test_a_reload_and_a_closed_tab_keep_the_last_move(visit):
    with visit(f"?puzzle={CODE}") as tab:
        visitor = Visitor(tab)
        join_two(visitor)
        tab.until("not (app.autosaves[-1].unsaved or app.autosaves[-1].saving)")
        played = state_in(visitor)
        visitor = resume(tab)
        np.testing.assert_allclose(state_in(visitor), played, atol=1e-3)

        tab.python("import math\napp.autosaves[-1]._due = math.inf")  # so that only leaving can save
        visitor.turn(5)
        played = state_in(visitor)
        second = Tab(tab.page.context, tab.address)
        with tab.page.expect_event("close"):
            tab.page.close(run_before_unload=True)
        np.testing.assert_allclose(state_in(resume(second)), played, atol=1e-3)
        assert second.problems == []


def test_a_link_gives_the_desktops_puzzle_and_a_save_goes_there_and_back(visit, desktop, tmp_path):
    with visit(f"?puzzle={CODE}") as tab:
        visitor = Visitor(tab)
        table = Player(desktop, code=CODE).table
        np.testing.assert_allclose(
            visitor.table("puzzle.outlines.real"), table.puzzle.outlines.real, atol=1e-5
        )
        np.testing.assert_allclose(state_in(visitor), eval(STATE, {"table": table}), atol=1e-3)

        join_two(visitor)
        visitor.press("More")
        with tab.page.expect_download() as download:
            visitor.press("Save as a file")
        assert download.value.suggested_filename == "Two dogs.jagsaw"
        download.value.save_as(tmp_path / "game.jagsaw")

        player = Player(desktop, files=[UserFile.at(tmp_path / "game.jagsaw")])
        np.testing.assert_allclose(eval(STATE, {"table": player.table}), state_in(visitor), atol=1e-3)
        for name in ("Hint", "Hint", "Hint", "More", "Save as a file"):
            player.press(name)
        assert player.table.group_count < 23

        go_home(visitor)
        visitor.choose("Import", desktop.downloads / "Two dogs.jagsaw")
        tab.until("type(app.screen).__name__ == 'PlayScreen'")
        np.testing.assert_allclose(state_in(visitor), eval(STATE, {"table": player.table}), atol=1e-3)


def saved(tab):
    tab.until("not any(saver.pending for saver in app.savers)")


def cards(tab):
    return tab.python("[(card.name, card.detail) for card in app.screen.shelf.cards(False)]")


def test_a_link_survives_reloads_and_a_fault_in_a_frame_saves_the_game(visit):
    with visit(f"?puzzle={CODE}") as tab:
        visitor = Visitor(tab)
        join_two(visitor)
        saved(tab)
        tab.python("import math\napp.autosaves[-1]._due = math.inf")
        visitor.turn(5)
        played = state_in(visitor)
        tab.python("app.screen.advance = lambda *_: 1 / 0")
        tab.page.wait_for_selector("#detail:not([hidden])", state="attached")
        assert "ZeroDivisionError" in tab.page.text_content("#detail")
        tab.problems.clear()

        assert tab.page.url.endswith(CODE)
        tab.load(f"?puzzle={CODE}")
        visitor = Visitor(tab)
        np.testing.assert_allclose(state_in(visitor), played, atol=1e-3)
        go_home(visitor)
        assert tab.page.url == tab.address
        assert len(cards(tab)) == 1


def test_a_game_erased_in_one_tab_stays_gone_when_the_other_closes(visit):
    with visit(f"?puzzle={CODE}") as tab:
        playing = Visitor(tab)
        join_two(playing)
        saved(tab)
        second = Tab(tab.page.context, tab.address)
        second.load()
        other = Visitor(second)
        [(name, _)] = cards(second)
        playing.turn(5)
        saved(tab)
        other.press(f"Delete {name}")
        assert [detail for _, detail in cards(second)] == ["Deleted"]
        second.page.mouse.wheel(0, 9000)
        second.until("(it := app.kit.named('Erase for good')) and app.kit.window.contains(it.rect)")
        second.page.wait_for_timeout(500)
        other.press("Erase for good")
        with tab.page.expect_event("close"):
            tab.page.close(run_before_unload=True)
        second.load()
        Visitor(second)
        assert cards(second) == second.problems == []


def test_a_phone_enters_a_code_renames_the_game_and_keeps_a_review_over_a_reload(visit):
    with visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True) as tab:
        visitor = Visitor(tab)
        visitor.press("Code")
        tab.page.fill("#field", "Try “plain-4-jrt-5”.")
        tab.page.press("#field", "Enter")
        tab.until("type(app.screen).__name__ == 'PlayScreen'")
        for name in ("More", "Rename"):
            tab.page.wait_for_timeout(500)
            visitor.press(name)
        tab.page.fill("#field", "Été")
        tab.page.press("#field", "Enter")
        tab.until("app.screen.game.title == 'Été'")
        tab.page.wait_for_selector("#field", state="hidden")
        go_home(visitor)
        visitor.choose("Import", ASSETS / "samples/loose-pieces.jpg")
        tab.until("type(app.screen).__name__ == 'ReviewScreen'")
        saved(tab)

        tab.load()
        visitor = Visitor(tab)
        (review, detail), _ = cards(tab)
        assert detail == "24 pieces · 1 photo"
        for name in (review, "Play"):
            tab.page.wait_for_timeout(500)
            visitor.press(name)
        assert visitor.table("puzzle.source.complete")
        tab.page.wait_for_timeout(500)
        visitor.press("More")
        with tab.page.expect_download():
            visitor.press("Save as a file")
