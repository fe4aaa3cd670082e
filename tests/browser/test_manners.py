"""What a visitor expects of any page: Back and Forward, a screen reader, and words in any script."""

import numpy as np
import pytest

from benchmarks.visitor import Visitor
from tests.browser.moves import go_home, join_two, start

CODE = "fig-12-jrt-3"


@pytest.fixture(scope="module")
def visitor(visit):
    with visit(f"?puzzle={CODE}") as tab:
        yield Visitor(tab)


def travel(visitor, step, screen):
    """Go back or forward, and wait until the game and the history have come to rest."""
    visitor.page.evaluate(
        "step => new Promise(done => (addEventListener('popstate', done), history.go(step)))", step
    )
    visitor.settle()
    assert visitor.screen == screen
    visitor.page.wait_for_function("inner => !!history.state?.inner === inner", arg=screen != "StartScreen")


def heard(visitor):
    """From the accessibility tree: the page's name, the canvas's, and the last words of the live region."""
    tree = visitor.page.context.new_cdp_session(visitor.page).send("Accessibility.getFullAXTree")["nodes"]
    roles = {node["role"]["value"]: node for node in tree if not node["ignored"]}
    assert {each["name"]: each["value"].get("value") for each in roles["log"]["properties"]}[
        "live"
    ] == "polite"
    return [roles[role]["name"]["value"] for role in ("RootWebArea", "application", "StaticText")]


def test_back_closes_a_menu_then_the_table_and_only_then_leaves(visitor):
    tab, page = visitor.tab, visitor.page
    join_two(visitor)
    entries = page.evaluate("history.length")
    page.reload()
    page.wait_for_selector("#cover", state="hidden")
    visitor.settle()
    for _ in range(2):
        visitor.press("More")
        travel(visitor, -1, "PlayScreen")
        assert not tab.python("bool(app.screen.commands.dialog)")
    assert page.url.endswith(CODE)
    travel(visitor, -1, "StartScreen")
    travel(visitor, 1, "PlayScreen")
    assert visitor.table("group_count") == 11
    assert page.url == tab.address

    go_home(visitor)
    visitor.press("For children")
    travel(visitor, -1, "StartScreen")
    travel(visitor, 1, "StartScreen")
    assert page.evaluate("history.length") == entries
    assert page.evaluate("navigation.currentEntry.index") == 0  # the site's first, so Back now leaves it


def test_a_screen_reader_hears_the_screen_hints_and_notices(visitor):
    start(visitor, CODE)
    title = visitor.tab.python("app.screen.game.title")
    assert heard(visitor) == [f"{title} – Jagsaw", f"{title} – Jagsaw", title]
    visitor.press("Hint")
    visitor.settle()
    assert heard(visitor)[2] == visitor.tab.python("app.screen.hinting._card._words")
    visitor.tab.python("app.say('<b>日本</b>.jpg cannot be opened')")
    visitor.settle()
    assert heard(visitor)[2] == "<b>日本</b>.jpg cannot be opened"


def test_refused_persistence_brings_one_offer_to_install(visitor):
    tab, page = visitor.tab, visitor.page
    start(visitor, CODE)
    page.evaluate("""() => {
        window.calls = []
        navigator.storage.persist = async () => !calls.push("persist")
        dispatchEvent(Object.assign(new Event("beforeinstallprompt"), { prompt: () => calls.push("prompt") }))
    }""")
    join_two(visitor)
    assert page.evaluate("calls") == []
    tab.python("app.screen.game.seconds += 120")
    visitor.press("Install")
    visitor.settle()
    assert page.evaluate("calls") == ["persist", "prompt"]
    assert tab.python("app.notice") is None


def test_the_browser_draws_what_the_font_lacks(visitor):
    drawn = "pygame.surfarray.array3d(app.host.draw_text({!r}, 20, False, (255, 255, 255)))"
    visitor.tab.python("import pygame")
    first, second, face = (np.array(visitor.tab.python(drawn.format(text))) for text in "กม😀")
    assert not np.array_equal(first, second)  # as two boxes would be
    assert np.ptp(face, axis=2).max() > 100  # in colour
