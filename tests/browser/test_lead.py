"""Lead me on a phone, by touch."""

from benchmarks.visitor import Visitor
from game.assets import ASSETS
from game.ui.pointer import DOUBLE_SECONDS
from tests.browser.test_saves import cards, saved

LEADING = "app.screen.leading"
LAST_LEFT = f"""
piece = int({LEADING}.route.left.nonzero()[0][-1])
spot = app.screen.view.whole.on_screen({LEADING}.route.lead.things[piece].outline).mean() / app.host.scale
[piece, spot.real, spot.imag]
"""


def test_steps_a_refusal_and_a_tapped_piece_outlast_a_reload(visit):
    with visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True) as tab:
        visitor = Visitor(tab)
        visitor.choose("Import", ASSETS / "samples/loose-pieces.jpg")
        for name in ("Lead me", "Next", "Next", "Doesn’t fit", "Photos"):
            visitor.press(name)
            tab.page.wait_for_timeout(1000 * DOUBLE_SECONDS * (name == "Next"))
        visitor.settle()
        piece, x, y = tab.python(LAST_LEFT)
        visitor.click(complex(x, y))
        tab.until(f"{LEADING}.asked == {piece}")
        visitor.press("Next")
        waiting = tab.python(f"{LEADING}.step.piece")
        saved(tab)

        tab.load()
        visitor = Visitor(tab)
        ((record, detail),) = cards(tab)
        assert detail == "3 of 24 placed"
        visitor.press(record)
        assert tab.python(f"[{LEADING}.step.piece, len({LEADING}.route.lead.refused)]") == [waiting, 1]
