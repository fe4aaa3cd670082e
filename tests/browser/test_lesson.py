"""A puzzle file and its lesson in the page, whose Pillow has no fonts and whose integers are short."""

from benchmarks.visitor import Visitor
from tests.game.ui.test_lesson import write_colours


def test_an_edge_matching_file_is_explained_and_solved(visit, tmp_path):
    with visit(viewport={"width": 390, "height": 844}, device_scale_factor=2, has_touch=True) as tab:
        visitor = Visitor(tab)
        visitor.choose("Import", write_colours(tmp_path / "mine.txt"))
        visitor.press("Auto-solve")
        for name in ("Next", "Step", "Step", "Step back"):
            visitor.press(name)
        assert visitor.table("group_count") == 11
        visitor.click(visitor.control("Speed") + 40)
        visitor.press("Resume")
        tab.until("app.screen.table.finished", 30)
