"""Whole games in Chromium, by mouse and keyboard."""

import pytest

from benchmarks.visitor import Visitor
from game.assets import ASSETS
from game.host.pictures import open_picture
from tests.browser.moves import go_home, join_two, start
from tests.game.host.flags import flag, save

DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer()
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name))
    document.getElementById("screen").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))
}"""


@pytest.fixture(scope="module")
def visitor(visit):
    with visit(permissions=["clipboard-read", "clipboard-write"]) as tab:
        yield Visitor(tab)


def test_a_game_from_the_start_screen_to_the_finish(visitor):
    go_home(visitor)
    assert not any("gallery/picos" in url for url in visitor.tab.requests)
    visitor.press("picos-de-europa")
    visitor.press("Play")
    visitor.settle()
    count = visitor.table("puzzle.count")

    angle = visitor.table("angle[0]")
    visitor.turn(0)
    assert (visitor.table("angle[0]") - angle) % 360 == 90

    join_two(visitor)
    assert visitor.table("group_count") == count - 1
    visitor.page.keyboard.press("Control+z")
    visitor.tab.until(f"app.screen.table.group_count == {count}")

    for _ in range(3):
        visitor.press("Hint")
    visitor.tab.until(f"app.screen.table.group_count < {count}")

    visitor.watch_at_full_speed()
    visitor.tab.until("app.screen.table.finished")
    assert visitor.table("group_count") == 1


def test_the_table_zooms_to_the_pointer_and_follows_a_resize(visitor):
    start(visitor, "plain-12-crt-5")
    under, other = visitor.spot(0), visitor.spot(1)
    visitor.page.mouse.move(under.real, under.imag)
    visitor.page.mouse.wheel(0, -200)
    visitor.page.wait_for_timeout(200)
    visitor.settle()
    assert abs(visitor.spot(0) - under) < 3
    assert abs(visitor.spot(1) - under) > 1.2 * abs(other - under)

    visitor.page.keyboard.press("f")
    visitor.settle()
    visitor.page.set_viewport_size({"width": 900, "height": 1000})
    visitor.tab.until("app.host.screen.size == (900, 1000)")
    visitor.settle()
    join_two(visitor)
    assert visitor.table("group_count") == 11
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    visitor.tab.until("app.host.screen.size == (1280, 720)")


def test_sharing_copies_a_link_that_can_be_pasted(visitor):
    start(visitor, "drum-12-jrt-77")
    visitor.press("More")
    visitor.press("Share this puzzle")
    link = visitor.page.evaluate("navigator.clipboard.readText()")
    assert link == f"{visitor.tab.address}?puzzle=drum-12-jrt-77"

    go_home(visitor)
    visitor.page.keyboard.press("Control+v")
    visitor.press("Play")
    assert visitor.table("puzzle.code") == "drum-12-jrt-77"


def test_an_own_picture_is_picked_and_played_and_a_bad_one_leaves_the_game(visitor, tmp_path):
    go_home(visitor)
    visitor.choose("Import", save(flag((900, 600)), tmp_path / "Été <b>.webp", "WEBP"))
    visitor.press("Play")
    assert visitor.tab.python("app.screen.game.title") == "Été <b>"
    assert visitor.table("puzzle.art.picture.getpixel((20, 20))") == pytest.approx([200, 40, 40], abs=8)

    visitor.page.evaluate(DROP, ["notes.jpg", list(b"not a picture")])
    visitor.tab.until("app.notice and 'notes.jpg is not a JPEG' in app.notice.text")
    assert visitor.tab.python("app.screen.game.title") == "Été <b>"


def test_a_dropped_photo_of_loose_pieces_is_solved(visitor):
    go_home(visitor)
    visitor.page.evaluate(DROP, ["pieces.jpg", list((ASSETS / "samples/loose-pieces.jpg").read_bytes())])
    visitor.tab.until("type(app.screen).__name__ == 'ReviewScreen'")
    visitor.press("Play")
    assert visitor.table("group_count") >= 12
    visitor.watch_at_full_speed()
    visitor.tab.until("app.screen.table.finished")
    assert visitor.table("group_count") == 1

    visitor.press("More")
    with visitor.page.expect_download() as download:
        visitor.press("Save the guide")
    assert open_picture(download.value.path()).width > 1000
