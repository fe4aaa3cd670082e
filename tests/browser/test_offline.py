"""The service worker, and a site that stands alone."""

from pathlib import Path

import pytest

from benchmarks.chromium import DESKTOP, ONLINE, RUNTIME, Tab
from benchmarks.hosting import LINE, serving
from benchmarks.visitor import Visitor
from game.assets import ASSETS
from game.cli.web import build_site
from tests.browser.moves import go_home, join_two, start
from tests.browser.test_saves import cards, saved

CODE = "fig-12-sjrt-5"
UPDATE = """async () => {
    const registration = await navigator.serviceWorker.getRegistration()
    await registration.update()
    while (registration.installing) await new Promise(resolve => setTimeout(resolve, 50))
    return !!registration.waiting
}"""
KEPT = (
    """async () => (await (await caches.open((await caches.keys())[0])).keys()).map(request => request.url)"""
)


@pytest.fixture
def profile(browser):
    if ONLINE:
        pytest.skip("the line to the runtime's own host cannot be cut")
    with browser.new_context(viewport=DESKTOP) as context:
        yield context
    LINE.cut = False


def opened(profile, address, query=""):
    tab = Tab(profile, address)
    tab.load(query)
    return tab


def play_a_move(tab):
    join_two(Visitor(tab))
    saved(tab)


def test_two_sites_on_one_origin_play_offline_after_one_visit(profile, tmp_path):
    with serving(tmp_path) as host:
        build_site(tmp_path)
        build_site(tmp_path / "my games/alone", runtime=Path(RUNTIME), address="https://example.org/alone")
        outer = opened(profile, host)
        outer.until_kept()
        outer.page.close()
        LINE.sent.clear()
        alone = opened(profile, f"{host}my%20games/alone/", f"?puzzle={CODE}")
        play_a_move(alone)
        alone.until_kept()
        link = alone.python(f"app.host.link_to({CODE!r})")
        assert link == f"{alone.address}share/fig.html?puzzle={CODE}"
        assert all(url.startswith(alone.address) for url in alone.requests)
        assert all(path.startswith(("/my%20games/alone/", "/worker.js")) for path, _ in LINE.sent)

        LINE.cut = True
        alone.page.goto("about:blank")
        alone.page.goto(link)
        alone.page.wait_for_selector("#cover[hidden]", state="attached")
        alone.until(f"app.last_code == {CODE!r}")
        alone.page.close()

        visitor = Visitor(opened(profile, host))
        assert len(cards(visitor.tab)) == 1
        start(visitor, "moss-12-sjrt-1")
        go_home(visitor)
        visitor.choose("Import", ASSETS / "samples/loose-pieces.jpg")
        visitor.tab.until("type(app.screen).__name__ == 'ReviewScreen'")
        assert outer.problems + alone.problems + visitor.tab.problems == []


def test_a_new_build_comes_whole_and_never_in_mid_game(profile, tmp_path):
    with serving(tmp_path) as host:
        build_site(tmp_path)
        playing = opened(profile, host, f"?puzzle={CODE}")
        play_a_move(playing)
        playing.until_kept()
        old = playing.page.evaluate("window.unbroken = build.version")

        build_site(tmp_path, address="https://example.org/")
        late = tmp_path / "share/fig.html"
        late.rename(tmp_path / "late")
        assert not playing.page.evaluate(UPDATE)
        (tmp_path / "late").rename(late)
        LINE.sent.clear()
        assert playing.page.evaluate(UPDATE)
        assert not any("gallery" in path or "/cdn/" in path for path, _ in LINE.sent)

        second = opened(profile, host)
        assert "close its other tabs" in second.until("app.notice and app.notice.text")
        assert second.page.evaluate("build.version") == playing.page.evaluate("unbroken") == old

        playing.page.close()
        second.page.reload(wait_until="commit")
        second.page.wait_for_function(
            f"window.build && build.version != {old!r} && window.cover?.hidden", polling=50
        )
        assert len(cards(second)) == 1
        assert not any(old in url for url in second.page.evaluate(KEPT))
        assert second.problems == []
