"""What a visitor sees when loading or the game fails, and the page in a frame."""

import pytest
from playwright.sync_api import expect

from benchmarks.chromium import PATIENCE_MS


@pytest.mark.parametrize("lost", ["pythons.js", "jagsaw.apk", "*numpy*.whl"])
def test_a_failed_download_is_named(visit, lost):
    with visit(None) as tab:
        tab.page.route(f"**/{lost}", lambda route: route.abort())
        tab.page.goto(tab.address)
        expect(tab.page.locator("#message")).to_contain_text("could not be loaded", timeout=PATIENCE_MS)
        expect(tab.page.locator("#detail")).to_contain_text(lost.split("*")[-1])
        expect(tab.page.get_by_role("button", name="Reload")).to_be_visible()
        assert not any(problem.startswith("dialog") for problem in tab.problems)
        tab.problems.clear()


def test_loading_shows_progress_and_a_python_error_shows_as_text(visit):
    with visit(None) as tab:
        tab.page.goto(tab.address)
        expect(tab.page.get_by_role("progressbar")).to_be_visible()
        tab.page.wait_for_selector("#cover", state="hidden")

        tab.python("app.host.events = lambda: int('<b>bold</b>')")
        expect(tab.page.locator("#message")).to_contain_text("stopped on an error")
        expect(tab.page.locator("#detail")).to_contain_text("'<b>bold</b>'")
        assert "ValueError" in tab.problems.pop()


def test_in_another_sites_frame_the_code_is_shared_and_copied(visit):
    """As on itch.io, whose frame may not use navigator.clipboard."""
    with visit(None, permissions=["clipboard-read"]) as tab:
        frame = f'<iframe src="{tab.address}" width=900 height=600 allow="clipboard-write \'none\'"></iframe>'
        tab.page.route("**/portal", lambda route: route.fulfill(body=frame, content_type="text/html"))
        tab.page.goto(f"{tab.address}portal")
        portal, tab.page = tab.page, tab.page.frames[1]
        tab.page.wait_for_selector("#cover[hidden]", state="attached")
        portal.mouse.click(12, 12)
        assert tab.python("app.host.copy_text(app.host.link_to('fig-12-jrt-3'))")
        assert portal.evaluate("navigator.clipboard.readText()") == "fig-12-jrt-3"
