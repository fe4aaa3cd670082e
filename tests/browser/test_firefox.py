"""One visit in Firefox: a link, a join, a reload, Back, and a picture of one's own."""

from pathlib import Path

import pytest

from benchmarks.chromium import NO_RUNTIME, ONLINE, RUNTIME
from benchmarks.hosting import serving
from game.cli.web import build_site
from tests.browser.firefox import FIREFOX, FirefoxTab, FirefoxVisitor, firefox
from tests.browser.moves import join_two, read_picture
from tests.browser.stripes import assert_no_moire, fine_stripes


@pytest.fixture
def address(tmp_path):
    """A site with the runtime inside it, as Firefox is given no stand-in for the runtime's host."""
    if not (FIREFOX and RUNTIME):
        pytest.skip(NO_RUNTIME if FIREFOX else "Firefox is not on PATH")
    build_site(tmp_path / "site", runtime=None if ONLINE else Path(RUNTIME))
    with serving(tmp_path / "site") as address:
        yield address


def test_firefox_loads_joins_reloads_and_imports(address, tmp_path):
    with firefox(tmp_path) as driver:
        tab = FirefoxTab(driver, address)
        tab.load("?puzzle=fig-12-jrt-3")
        visitor = FirefoxVisitor(tab)
        join_two(visitor)
        assert visitor.table("group_count") == 11
        tab.until("not app.autosaves[-1].pending")
        tab.reload()
        visitor.settle()
        assert visitor.table("group_count") == 11

        tab.page.evaluate("() => history.back()")
        tab.until("type(app.screen).__name__ == 'StartScreen' and not app.waiting")
        path = tmp_path / "縞模様.png"
        fine_stripes().save(path)
        visitor.bring(path)
        visitor.press("Play")
        assert tab.python("app.screen.game.title") == "縞模様"
        assert driver.title == "My picture – Jagsaw"
        assert_no_moire(read_picture(tab, path, 400), path)
        assert tab.problems == []
