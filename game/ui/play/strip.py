"""The open tray's pieces, docked along one edge: they scroll, and keep a size that a finger can take."""

import math

import numpy as np
from pygame import FRect

from game.table import trays
from game.table.looks import most_alike
from game.table.play import Play
from game.ui.play.areas import CELL, Dock, dock_of
from game.ui.scrolling import Scroller
from game.ui.widgets import Kit
from game.view import theme
from game.view.cells import Cells
from game.view.scene import Scene
from game.view.texture import Texture
from solver.arrays import Floats, Ints

PADDING = 6


class Strip:
    def __init__(self, kit: Kit, play: Play, scene: Scene, texture: Texture) -> None:
        self._kit, self._play, self._table, self._scene = kit, play, play.table, scene
        self._cells = Cells(play.table, texture, theme.PANEL)
        self.tray = next((tray for tray in trays.names(play.game) if (play.table.tray == tray).any()), 0)
        self._hidden = not self.tray and bool(play.game.trays)
        self.border_only = False
        self.unlike: Floats | None = None  # when set, only the pieces with the least of it are shown
        self._scrollers: dict[tuple[int, bool, bool], Scroller] = {}

    @property
    def dock(self) -> Dock | None:
        names = trays.names(self._play.game)
        if self.tray not in names and not self._hidden:
            self.tray = next(iter(names), 0)
        return dock_of(self._kit, self._play, self.tray > 0) if names else None

    @property
    def scroller(self) -> Scroller:
        """Each tray and filter keeps its place."""
        return self._scrollers.setdefault((self.tray, self.border_only, self.unlike is None), Scroller())

    @property
    def busy(self) -> bool:
        return self._cells.busy or self.scroller.coasting

    @property
    def shown(self) -> Ints:
        """The anchors of the groups that pass the filter, in order."""
        table = self._table
        anchors = trays.contents(table, self.tray) if self.tray else np.zeros(0, np.intp)
        if self.border_only:
            anchors = anchors[table.members(table.puzzle.on_border)[anchors]]
        return anchors if self.unlike is None else most_alike(anchors, self.unlike)

    def open(self, tray: int) -> None:
        """With 0, only the tabs stay."""
        self._scene.selected[self._table.tray > 0] = False
        self.tray, self._hidden = tray, not tray

    def show_alike(self, unlike: Floats | None) -> None:
        self.unlike = unlike
        if unlike is not None:
            self.scroller.move(-math.inf)

    def holds(self, point: complex) -> bool:
        dock = self.dock
        return dock is not None and bool(dock.body.collidepoint(self._kit.layout(point)))

    def piece_at(self, point: complex) -> int | None:
        """The anchor of the group whose cell holds a screen point."""
        spot = self._kit.layout(point)
        return (
            next((anchor for anchor, cell in self.cells() if cell.collidepoint(spot)), None)
            if self.holds(point)
            else None
        )

    def along(self, shift: complex) -> complex:
        """A screen shift in layout pixels: the real part along the strip, the imaginary part across it."""
        dock = self.dock
        return (1j * shift.conjugate() if dock and dock.upright else shift) / self._kit.scale

    def cells(self) -> list[tuple[int, FRect]]:
        """The groups in view, each with its square."""
        dock, shown = self.dock, self.shown
        if dock is None or not dock.lanes:
            return []
        self.scroller.limit(self._length(dock, len(shown)) - dock.length)
        first = int(max(0, self.scroller.offset - PADDING) // CELL) * dock.lanes
        cells = []
        for index in range(first, min(len(shown), first + (math.ceil(dock.length / CELL) + 1) * dock.lanes)):
            place = PADDING + index // dock.lanes * CELL - self.scroller.offset, index % dock.lanes * CELL
            cell = FRect(place[::-1] if dock.upright else place, (CELL, CELL))
            cells.append((int(shown[index]), cell.move(dock.body.topleft)))
        return cells

    def step_from(self, piece: int | None, direction: complex) -> int | None:
        """The next piece that way, or the first in view, scrolled into sight."""
        dock, shown = self.dock, self.shown.tolist()
        if dock is None or not shown:
            return None
        way = self.along(direction) * self._kit.scale
        index = shown.index(piece) + round(way.real * dock.lanes + way.imag) if piece in shown else None
        index = shown.index(self.cells()[0][0]) if index is None else min(max(0, index), len(shown) - 1)
        start = index // dock.lanes * CELL - self.scroller.offset
        self.scroller.move(min(0, start) + max(0, start + CELL + 2 * PADDING - dock.length))
        return int(shown[index])

    def advance(self, seconds: float, deadline: float) -> bool:
        return self.scroller.advance(seconds) | self._cells.paint(deadline)

    def draw(self) -> None:
        kit, dock, hand = self._kit, self.dock, self._scene.hand
        if dock is None or not dock.lanes:
            return
        kit.fill(dock.body, theme.PANEL)
        kit.target.set_clip(kit.device(dock.body))
        cells, selected = self.cells(), self._table.members(self._scene.selected)
        for anchor, cell in cells:
            picture = self._cells.get(anchor, bool(selected[anchor]), int(CELL * kit.scale))
            if picture and not (hand and anchor in hand.arrangement.pieces):
                kit.target.blit(picture, kit.device(cell))
        if not cells:
            words = "No such piece here" if (self._table.tray == self.tray).any() else "Drag pieces here"
            kit.text(words, dock.body.center, 14, theme.MUTED, "center")
        elif (length := self._length(dock, len(self.shown))) > dock.length:
            size = max(24, dock.length**2 / length)
            start = self.scroller.offset / (length - dock.length) * (dock.length - size)
            x, y = dock.body.right - 4, dock.body.bottom - 4
            thumb = (
                FRect(x, dock.body.top + start, 3, size)
                if dock.upright
                else FRect(dock.body.left + start, y, size, 3)
            )
            kit.panel(thumb, theme.FAINT, 2)
        kit.target.set_clip(None)

    @staticmethod
    def _length(dock: Dock, count: int) -> float:
        return math.ceil(count / dock.lanes) * CELL + 2 * PADDING
