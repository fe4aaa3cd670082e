"""The trays' tabs, beside the strip's two filters. Pieces can be dropped on a tab."""

from functools import partial

import numpy as np
from pygame import FRect

from game.table import trays
from game.table.play import Play
from game.table.table import MOST_TRAYS
from game.ui.play.strip import Strip
from game.ui.widgets import TARGET, Command, Kit
from game.view import theme

WIDEST = 150
FILTERS = ("Show border pieces", "Show look-alikes")


class Tabs:
    def __init__(self, kit: Kit, play: Play, strip: Strip) -> None:
        self._kit, self._play, self._strip = kit, play, strip
        self._tabs: dict[int, FRect] = {}

    def tray_at(self, point: complex) -> int | None:
        """Where pieces dropped at a screen point would go, if not onto the table."""
        spot, strip = self._kit.layout(point), self._strip
        dock = strip.dock
        if dock is None or not dock.whole.collidepoint(spot):
            return None
        return next((tray for tray, tab in self._tabs.items() if tab.collidepoint(spot)), strip.tray or None)

    def draw(self, commands: dict[str, Command], holding: bool) -> None:
        kit, strip, dock, self._tabs = self._kit, self._strip, self._strip.dock, {}
        if dock is None:
            return
        kit.fill(dock.tabs, theme.BACKDROP)
        kit.shield(dock.tabs)
        names, counts = (
            trays.names(self._play.game),
            np.bincount(self._play.table.tray, minlength=MOST_TRAYS + 1),
        )
        tools = [commands[name] for name in FILTERS] if strip.tray else []
        if dock.length >= (len(names) + len(tools) + 1) * TARGET and commands["New tray"].action:
            tools.insert(0, commands["New tray"]._replace(icon="plus"))
        size = min(TARGET if dock.upright else WIDEST, (dock.length - len(tools) * TARGET) / len(names))
        self._tabs = {tray: dock.tab_at(index * size, size) for index, tray in enumerate(names)}
        aimed = self.tray_at(kit.pointer) if holding else None
        for tray, tab in self._tabs.items():
            is_open = tray == strip.tray
            action = commands["Tray"].action if is_open else partial(strip.open, tray)
            icon, label = self._caption(tab.width, tray, names[tray], int(counts[tray]), len(names) == 1)
            style = "accent" if tray == aimed else "flat"
            kit.button(
                "Tray" if is_open else f"Tray {tray}", tab, action, icon, label, style, is_open, str(tray)
            )
        for index, command in enumerate(reversed(tools), 1):
            kit.command(command, dock.tab_at(dock.length - index * TARGET, TARGET), "flat", labelled=False)

    def _caption(self, width: float, tray: int, name: str, count: int, alone: bool) -> tuple[str, str]:
        """The fullest icon and label that fit a tab."""
        arrow = "down" * (tray == self._strip.tray)
        for icon, label in (
            (arrow, f"{name} · {count:,}"),
            ("", f"{name} · {count:,}"),
            (arrow, name),
            ("", name),
        ):
            if self._kit.measure(label, 14) + 12 + 28 * bool(icon) < width:
                return icon, label
        return ("tray", "") if alone else ("", str(tray) if name == trays.usual_name(tray) else name)
