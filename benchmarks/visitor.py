"""A player in the browser: finds buttons and pieces through the game, and works them with real input."""

from pathlib import Path
from typing import Any

from benchmarks.chromium import Tab

TABLE = "app.screen.table"
# Points are complex numbers, in CSS pixels.
ON_PAGE = "(lambda z: (z.real, z.imag))(app.screen.scene.camera.to_screen(complex({})) / app.host.scale)"


class Visitor:
    """Uses a finger if the page says that it has one, and otherwise the mouse."""

    def __init__(self, tab: Tab) -> None:
        self.tab, self.page = tab, tab.page
        self.touch: bool = tab.python("app.host.touch_first")
        self._devtools = tab.page.context.new_cdp_session(tab.page)
        self.settle()

    @property
    def screen(self) -> str:
        return str(self.tab.python("type(app.screen).__name__"))

    def table(self, expression: str) -> Any:
        """The value of an attribute or a call on the game's table."""
        return self.tab.python(f"{TABLE}.{expression}")

    def settle(self) -> None:
        """Wait until the game has taken all input, and has nothing more to do."""
        self.tab.until("app.idle and not platform.window.jagsaw.hasEvents()")

    def control(self, name: str) -> complex:
        self.tab.until(f"app.kit.named({name!r}) is not None")
        x, y = self.tab.python(f"app.kit.named({name!r}).rect.center")
        return complex(x, y) * float(self.tab.python("app.kit.scale / app.host.scale"))

    def on_page(self, table_point: str) -> complex:
        return complex(*self.tab.python(ON_PAGE.format(table_point)))

    def spot(self, piece: int) -> complex:
        return self.on_page(f"{TABLE}.position[{piece}]")

    def click(self, point: complex) -> None:
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(point.real, point.imag)

    def press(self, name: str) -> None:
        self.click(self.control(name))
        self.tab.until("not (app.waiting or platform.window.jagsaw.hasEvents())")

    def choose(self, button: str, *files: Path) -> None:
        with self.page.expect_file_chooser() as chooser:
            self.click(self.control(button))
        chooser.value.set_files(files)

    def turn(self, piece: int) -> None:
        point = self.spot(piece)
        if self.touch:
            self.click(point)
        else:
            self.page.mouse.click(point.real, point.imag, button="right")
        self.settle()

    def drag(self, start: complex, end: complex, steps: int = 4) -> None:
        if self.touch:
            self.swipe([start], [end], steps)
        else:
            self.page.mouse.move(start.real, start.imag)
            self.page.mouse.down()
            self.page.mouse.move(end.real, end.imag, steps=steps)
            self.page.mouse.up()
        self.settle()

    def swipe(self, starts: list[complex], ends: list[complex], steps: int = 4) -> None:
        """Move several fingers at once."""
        for step in range(steps + 1):
            places = [start + (end - start) * step / steps for start, end in zip(starts, ends, strict=True)]
            self.fingers("touchMove" if step else "touchStart", *places)
        self.fingers("touchEnd")
        self.settle()

    def fingers(self, kind: str, *places: complex) -> None:
        """One step of a touch: touchStart, touchMove, touchEnd or touchCancel."""
        points = [{"id": finger, "x": place.real, "y": place.imag} for finger, place in enumerate(places)]
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def watch_at_full_speed(self) -> None:
        self.press("Auto-solve")
        width = self.tab.until("(speed := app.kit.named('Speed')) and speed.rect.width * app.kit.scale")
        self.click(self.control("Speed") + width / self.tab.python("app.host.scale") / 2 - 2)
