"""A tab and a visitor in the system's Firefox, which Playwright cannot drive and Marionette can."""

import shutil
import time
from contextlib import contextmanager
from types import SimpleNamespace

from marionette_driver import Wait
from marionette_driver.marionette import Marionette

from benchmarks.chromium import PATIENCE_MS, Tab
from benchmarks.visitor import Visitor

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PATIENCE = PATIENCE_MS / 1000


@contextmanager
def firefox(folder):
    """In a new profile, whose files lie in the folder."""
    files = {"workspace": str(folder), "gecko_log": str(folder / "firefox.log")}
    driver = Marionette(bin=FIREFOX, headless=True, port=0, startup_timeout=PATIENCE, **files)
    try:
        driver.start_session({"strictFileInteractability": False})  # the page's picker is hidden
        driver.timeout.script = PATIENCE
        driver.set_window_rect(width=1280, height=800)
        yield driver
    finally:
        driver.instance.close(clean=True)
        driver.cleanup()


class FirefoxTab(Tab):
    def __init__(self, driver, address):
        self.driver, self.address = driver, address
        self.page = SimpleNamespace(
            evaluate=self._evaluate, wait_for_timeout=lambda ms: time.sleep(ms / 1000)
        )

    @property
    def problems(self):
        """The cause that the page shows when loading or the game has failed."""
        return self._evaluate(
            "() => [...document.querySelectorAll('#detail:not([hidden])')].map(e => e.textContent)"
        )

    def load(self, query=""):
        self.driver.navigate(self.address + query)
        self._wait_for_the_game()

    def reload(self):
        self.driver.refresh()
        self._wait_for_the_game()

    def _wait_for_the_game(self):
        Wait(self.driver, PATIENCE).until(
            lambda driver: driver.find_elements("css selector", "#cover[hidden], #detail:not([hidden])")
        )
        assert self.problems == []

    def _evaluate(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", [argument], sandbox=None)


class FirefoxVisitor(Visitor):
    def __init__(self, tab):
        self.tab, self.touch = tab, False
        self.settle()

    def click(self, point, button=0):
        self._mouse_at(point).pointer_down(button).pointer_up(button).perform()

    def turn(self, piece):
        self.click(self.spot(piece), 2)
        self.settle()

    def drag(self, start, end):
        held = self._mouse_at(start).pointer_down()
        held.pointer_move(round(end.real), round(end.imag), duration=100).pointer_up().perform()
        self.settle()

    def bring(self, path):
        self.tab.driver.find_element("id", "picker").send_keys(str(path))

    def _mouse_at(self, point):
        mouse = self.tab.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        return mouse.pointer_move(round(point.real), round(point.imag))
