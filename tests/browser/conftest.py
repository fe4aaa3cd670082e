"""The built site, served from a sub-folder, and tabs that fail a test if anything goes wrong in them."""

from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.chromium import DESKTOP, NO_RUNTIME, ONLINE, RUNTIME, Tab, chromium
from benchmarks.hosting import serving
from game.cli.web import build_site

USUAL = {
    "viewport": DESKTOP,
    "service_workers": "block",
}  # a worker would download the whole site for each test


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    if not RUNTIME:
        pytest.skip(NO_RUNTIME)
    root = tmp_path_factory.mktemp("host")
    build_site(root / "games/jagsaw", runtime=None if ONLINE else Path(RUNTIME))
    with serving(root) as host:
        yield f"{host}games/jagsaw/"


@pytest.fixture(scope="module")
def browser(address):
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def visit(browser, address):
    """Gives a tab in a new profile. Loading takes seconds, so the tests of a module may share one."""

    @contextmanager
    def visit(query="", **device):
        with browser.new_context(**USUAL | device) as context:
            tab = Tab(context, address)
            if query is not None:
                tab.load(query)
            yield tab
            assert tab.problems == []

    return visit
