"""The game by finger alone, on a phone and on a tablet."""

import pytest

from benchmarks.visitor import Visitor
from tests.browser.moves import go_home, join_two
from tests.game.host.flags import flag, save

DEVICES = {"phone": (390, 844, 3), "tablet": (820, 1180, 2)}
CONTROLS = (
    "[(c.name, *(v * app.kit.scale / app.host.scale for v in c.rect)) for c in app.kit.controls if c.name]"
)


@pytest.fixture(scope="module", params=DEVICES)
def visitor(visit, request):
    width, height, ratio = DEVICES[request.param]
    device = {"viewport": {"width": width, "height": height}, "device_scale_factor": ratio}
    with visit("?puzzle=fig-12-jrt-3", has_touch=True, is_mobile=True, **device) as tab:
        visitor = Visitor(tab)
        assert visitor.touch
        assert tab.python("app.host.screen.size") == [width * ratio, height * ratio]
        yield visitor


def assert_controls_in_reach(visitor):
    window = visitor.page.viewport_size
    for name, left, top, width, height in visitor.tab.python(CONTROLS):
        assert min(width, height) >= 44, name
        assert 0 <= left <= window["width"] - width, name
        assert 0 <= top <= window["height"] - height, name


def test_a_game_by_touch(visitor):
    assert_controls_in_reach(visitor)
    angle = visitor.table("angle[0]")
    visitor.turn(0)
    assert (visitor.table("angle[0]") - angle) % 360 == 90
    join_two(visitor)
    assert visitor.table("group_count") == 11

    centre = complex(*visitor.page.viewport_size.values()) / 2
    spread = abs(visitor.spot(0) - visitor.spot(1))
    visitor.swipe([centre - 40, centre + 40], [centre - 50, centre + 50])
    assert abs(visitor.spot(0) - visitor.spot(1)) == pytest.approx(1.25 * spread, rel=0.08)
    before = visitor.spot(0)
    visitor.swipe([centre - 40, centre + 40], [centre - 40 + 70j, centre + 40 + 70j])
    assert abs(visitor.spot(0) - before - 70j) < 15
    assert visitor.page.evaluate("[visualViewport.scale, scrollX, scrollY]") == [1, 0, 0]

    for _ in range(3):
        visitor.press("Hint")
    visitor.tab.until("app.screen.table.group_count < 11")

    upright = visitor.page.viewport_size
    visitor.page.set_viewport_size({"width": upright["height"], "height": upright["width"]})
    visitor.tab.until("app.host.screen.width > app.host.screen.height")
    visitor.watch_at_full_speed()
    visitor.tab.until("app.screen.table.finished")
    assert_controls_in_reach(visitor)
    visitor.page.set_viewport_size(upright)
    visitor.tab.until("app.host.screen.width < app.host.screen.height")


def test_the_camera_brings_a_picture(visitor, tmp_path):
    go_home(visitor)
    with visitor.page.expect_file_chooser() as chooser:
        visitor.press("Camera")
    assert chooser.value.element.get_attribute("capture") == "environment"
    chooser.value.set_files(save(flag((900, 600)), tmp_path / "snap.jpg", "JPEG"))
    visitor.press("Play")
    assert visitor.tab.python("app.screen.game.title") == "snap"
