"""Drawing on a photo with a finger, in the browser."""

import numpy as np

from benchmarks.visitor import Visitor
from game.assets import ASSETS
from tests.browser.test_saves import cards, saved

SHOT = "app.screen.review.shots[0]"


def draw(visitor, points):
    visitor.press("Draw")
    source = f"app.screen.view.on_screen(__import__('numpy').array({points})) / app.host.scale"
    first, *rest = (complex(*each) for each in visitor.tab.python(f"[(z.real, z.imag) for z in {source}]"))
    visitor.fingers("touchStart", first)
    for point in rest:
        visitor.fingers("touchMove", point)
    visitor.fingers("touchEnd")
    visitor.tab.until("not app.screen.view.drawing")


def test_a_place_and_a_split_outlast_a_reload(visit):
    with visit(viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True) as tab:
        visitor = Visitor(tab)
        visitor.choose("Import", ASSETS / "samples/loose-pieces.jpg")
        tab.until("type(app.screen).__name__ == 'ReviewScreen'")
        width, height = tab.python(f"{SHOT}.size")
        draw(visitor, [(9, 9), (width / 2, 9), (width / 2, height - 9), (9, height - 9), (9, 50)])
        count = tab.python("app.screen.review.count")
        assert 8 <= count <= 16
        x, y = np.mean(tab.python(f"{SHOT}.pieces[5].outline"), axis=0).tolist()
        reach = np.ptp(tab.python(f"{SHOT}.pieces[5].outline"), axis=0).max().item() / 2
        draw(visitor, [(x, y - reach), (x, y), (x, y + reach)])
        saved(tab)

        tab.load()
        visitor = Visitor(tab)
        ((review, detail),) = cards(tab)
        assert detail == f"{count + 1} pieces · 1 photo"
        visitor.press(review)
        assert tab.until(f"type(app.screen).__name__ == 'ReviewScreen' and {SHOT}.place is not None")
