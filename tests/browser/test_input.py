"""What the browser's host makes of touches, wheels and text, and what it does with the page's address."""

import pygame
import pytest

from benchmarks.visitor import Visitor

CODE = "fig-12-jrt-3"
PHONE = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 2, "has_touch": True}
# The game gets no input, and cannot touch the field: the tests take its place.
LISTEN = """
import pygame
from game.host.base import FINGERCANCEL, PASTE, TEXT
heard, events, edit_text = [], app.host.events, app.host.edit_text
app.host.events = lambda: heard.extend(events()) or []
app.host.edit_text = lambda *_: None
"""


@pytest.fixture(scope="module")
def visitor(visit):
    with visit(f"?puzzle={CODE}&fbclid=1", is_mobile=True, **PHONE) as tab:
        visitor = Visitor(tab)
        tab.python(LISTEN)
        yield visitor


def heard(visitor, expression, *kinds):
    """An expression of each event `e` of these kinds since the last call."""
    visitor.settle()
    found = visitor.tab.python(f"[{expression} for e in heard if e.type in [{', '.join(kinds)}]]")
    visitor.tab.python("heard.clear()")
    return found


def test_every_control_and_corner_receives_its_touch(visitor):
    names = visitor.tab.python("[control.name for control in app.kit.controls if control.name]")
    assert len(names) > 4
    for point in [*map(visitor.control, names), 2 + 2j, 388 + 2j, 2 + 842j, 388 + 842j]:
        visitor.click(point)
        [place] = heard(visitor, "(390 * e.x, 844 * e.y)", "pygame.FINGERUP")
        assert abs(complex(*place) - point) < 2


def test_a_cancelled_touch_is_no_tap(visitor):
    visitor.fingers("touchStart", 200 + 300j)
    visitor.fingers("touchCancel")
    kinds = "pygame.FINGERDOWN", "pygame.FINGERUP", "FINGERCANCEL"
    down, end = heard(visitor, "(e.type == FINGERCANCEL, e.finger_id)", *kinds)
    assert end == [True, down[1]]


@pytest.mark.parametrize(
    ("wheel", "pan"),
    [
        ({"deltaY": 100, "wheelDeltaY": -120}, None),
        ({"deltaY": 3, "deltaMode": 1}, None),  # Firefox
        ({"deltaY": 4.000244140625, "wheelDeltaY": -12}, None),  # Safari
        ({"deltaY": 2.5, "wheelDeltaY": -7, "ctrlKey": True}, None),  # a pinch
        ({"deltaY": 7, "wheelDeltaY": -21}, [0, -14]),
        ({"deltaX": -5, "deltaY": 40, "wheelDeltaY": -120}, [10, -80]),
    ],
)
def test_a_swipe_pans_and_a_wheel_or_a_pinch_does_not(visitor, wheel, pan):
    visitor.page.wait_for_timeout(300)
    visitor.page.evaluate("w => document.all.screen.dispatchEvent(new WheelEvent('wheel', w))", wheel)
    assert heard(visitor, "e.pan and (e.pan.real, e.pan.imag)", "pygame.MOUSEWHEEL") == [pan]


def test_a_field_is_a_real_input_that_reports_every_change(visitor):
    page, field = visitor.page, visitor.page.locator("#field")
    visitor.tab.python("edit_text('é', pygame.FRect(40, 200, 600, 88))")
    assert field.bounding_box() == {"x": 20, "y": 100, "width": 300, "height": 44}
    page.keyboard.type("h ")
    page.keyboard.press("Backspace")
    page.keyboard.insert_text("日本")
    page.keyboard.press("Enter")
    changes = heard(visitor, "e.text if e.type == TEXT else e.key", "TEXT", "pygame.KEYDOWN")
    assert changes == ["éh", "éh ", "éh", "éh日本", pygame.K_RETURN]

    assert visitor.tab.python("app.host.copy_text('pasted')")
    field.tap()
    assert page.evaluate("document.activeElement.id") == "field"
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+v")
    assert heard(visitor, "e.text", "TEXT", "PASTE") == ["pasted"]

    visitor.tab.python("edit_text(None)")
    page.keyboard.press("h")
    assert heard(visitor, "e.key", "TEXT", "pygame.KEYDOWN") == [pygame.K_h]
    assert field.is_hidden()


def test_leaving_is_questioned_only_while_guarded(visitor):
    leave = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    for on in (True, False):
        assert visitor.tab.python(f"app.host.guard_leaving({on})") is None
        assert visitor.page.evaluate(leave) is not on


def test_a_link_outlasts_a_reload_until_it_is_forgotten(visit):
    with visit(None) as tab:
        tab.page.route("**/gallery/fig.jpg", lambda route: None)  # so that the game has nothing to save
        tab.page.goto(f"{tab.address}?puzzle={CODE}")
        tab.page.reload()  # while it is still loading
        tab.page.wait_for_selector("#cover", state="hidden")
        assert tab.python("app.host.shared_code") == CODE
        assert tab.page.evaluate("location.search") == f"?puzzle={CODE}"
        tab.python("app.host.forget_link()")
        assert tab.page.evaluate("[location.href, history.state.code]") == [tab.address, None]
