"""A game outlives its tab, and travels between the browser and the desktop."""

import numpy as np
import pytest

from benchmarks.chromium import Tab
from benchmarks.visitor import Visitor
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
