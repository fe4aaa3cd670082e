"""Choosing while the game loads."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from benchmarks.visitor import Visitor
from game.assets import ASSETS

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
BOXES = """cards => cards.filter(card => card.offsetParent).map(card => {
    const { x, y, width, height } = card.getBoundingClientRect()
    return [card.value, [x, y, width, height]]
})"""


@contextmanager
def loading(tab, query=""):
    """The game's archive is held back for so long."""
    held = []
    tab.page.route("**/jagsaw.apk", lambda route: held.append(route))
    with tab.page.expect_request("**/jagsaw.apk"):
        tab.page.goto(tab.address + query)
    yield tab.page
    held[0].continue_()
    tab.page.wait_for_selector("#gallery", state="detached")


def test_the_last_choice_by_keyboard_is_taken_up(visit):
    with visit(None) as tab:
        with loading(tab) as page:
            page.get_by_role("button", name="Harbour town").click()
            for key in ("ArrowRight", "Tab", "Tab", "ArrowLeft", "Enter"):
                page.keyboard.press(key)
            expect(page.get_by_role("status")).to_have_text("Bookshelf opens next")
            page.wait_for_function("bar.ariaValueNow > 80")
            assert int(page.get_attribute("#bar", "aria-valuenow")) < 100
        assert (
            tab.until("type(app.screen).__name__ == 'SetupScreen' and app.screen.recipe.gallery")
            == "bookshelf"
        )


def test_no_card_moves_at_the_hand_over(visit):
    with visit(None, **PHONE) as tab:
        with loading(tab) as page:
            page.get_by_role("button", name="All 7").tap()
            page.evaluate("gallery.scrollTop = 700")
            boxes = dict(page.eval_on_selector_all(".card", BOXES))
        assert Visitor(tab).screen == "StartScreen"
        controls = dict(tab.python("[(each.name, tuple(each.rect)) for each in app.kit.controls]"))
        assert len(boxes) > 20
        for name, box in boxes.items():
            if -box[3] < box[1] < 844:
                assert controls[name] == pytest.approx(box, abs=1), name


def test_a_photo_chosen_early_is_opened(visit):
    with visit(None) as tab:
        with loading(tab) as page:
            with page.expect_file_chooser() as chooser:
                page.get_by_role("button", name="Your own photo").click()
            chooser.value.set_files(ASSETS / "samples/loose-pieces.jpg")
        tab.until("type(app.screen).__name__ == 'ReviewScreen'")


def test_a_link_shows_its_picture_and_a_failed_download_can_be_retried(visit):
    with visit(None) as tab:
        page = tab.page
        page.route("**/*pygame*.whl", lambda route: None, times=1)
        page.goto(f"{tab.address}?puzzle=fig-12-sjrt-5")
        expect(page.locator("#link")).to_contain_text("Fig · 12 pieces")
        page.wait_for_function("link.querySelector('img[src$=\"fig.jpg\"]').naturalWidth")
        expect(page.get_by_role("button", name="Harbour town")).to_be_hidden()

        page.route("**/jagsaw.apk", lambda route: route.fulfill(status=503), times=1)
        page.reload()
        expect(page.locator("#detail")).to_contain_text("jagsaw.apk: error 503", timeout=60_000)
        page.unroute("**/*pygame*.whl")
        page.get_by_role("button", name="Reload").click()
        page.wait_for_selector("#cover", state="hidden")
        tab.until("app.last_code == 'fig-12-sjrt-5'")
