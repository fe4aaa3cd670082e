"""Which part of the window is the table's, and what the camera shows there as the window changes."""

import math

import numpy as np
import pygame
from pygame import FRect

from game.table.arranging import deal
from game.table.play import Play, Playing
from game.ui.play import areas
from game.ui.play.strip import Strip
from game.ui.widgets import Kit
from game.view.scene import Scene
from solver.arrays import Bools
from solver.geometry import Box

CLOSEST_ZOOM = 280  # layout pixels to a piece
SUITING_SHAPES = 0.6, 1.6  # a deal suits an area whose proportions are within these factors of its own
SLACK = 0.2  # of a piece


class Framing:
    def __init__(self, kit: Kit, play: Play, scene: Scene, strip: Strip) -> None:
        self._kit, self._play, self._table, self.scene, self.strip = kit, play, play.table, scene, strip
        self.area = FRect()  # the part of the window that no bar or panel covers

    @property
    def centre(self) -> complex:
        """The point of the table in the middle of the view."""
        return self.scene.camera.box_of(self.scene.area).centre

    def within(self, rect: FRect) -> Bools:
        """Which pieces have their centres in this part of the window."""
        inside: Bools = self.scene.camera.box_of(self._kit.device(rect)).holds(self._table.position)
        return inside & self.scene.visible & bool(rect)

    def measure(self) -> None:
        scene, kit, dock = self.scene, self._kit, self.strip.dock
        self.area = areas.clear_area(kit, self._play, dock)
        window, area = kit.target.get_rect(), kit.device(self.area)
        docked = area != scene.area and isinstance(self._play.mode, Playing) and not scene.camera.gliding
        if scene.window.width > 1 and (window != scene.window or docked):
            self._follow_resize(area, window != scene.window)
        scene.window, scene.area = window, area
        scene.closest_zoom = min(round(CLOSEST_ZOOM * kit.scale), min(window.size) // 2)
        scene.doorway = complex(*kit.device(dock.whole).center) if dock else complex(*area.midbottom)

    def restore(self) -> None:
        """Show what the game last showed or, if that leaves nothing to play with here, everything."""
        scene, bounds = self.scene, self.scene.bounds
        self.measure()
        if (view := self._play.game.view) and not scene.camera.fixed:
            centre, width = complex(*view[:2]), view[2]
            scene.camera.look_at(centre, min(scene.area.width / width, scene.area.height), scene.area)
            scene.camera.advance(math.inf)
            showed_all = width >= bounds.size.real
            if not showed_all and (self.strip.tray or (self.within(self.area) & self._table.loose).any()):
                return
        scene.fit()

    def remember(self) -> None:
        if self.scene.camera.at_rest:
            seen = self.scene.camera.box_of(self.scene.area)
            self._play.game.view = seen.centre.real, seen.centre.imag, seen.size.real

    def fit(self, with_board: bool) -> None:
        """Show every piece on the table and, if asked, the place where the finished puzzle goes."""
        self.measure()
        self.scene.sync()
        corners = [*self.scene.bounds, *self._table.puzzle.board.grown(SLACK) * with_board]
        self.scene.fit(Box.around(np.array(corners)))

    def _follow_resize(self, area: pygame.Rect, window_changed: bool) -> None:
        """Keep the same part of the table in view. An untouched table is dealt again to suit a new shape."""
        scene, table, bounds = self.scene, self._table, self.scene.bounds
        seen, aspect = scene.camera.box_of(scene.area).grown(SLACK), area.width / max(1, area.height)
        scene.area = area
        if seen.holds(bounds.low) and seen.holds(bounds.high):
            suits = SUITING_SHAPES[0] < aspect * bounds.size.imag / bounds.size.real < SUITING_SHAPES[1]
            if not (suits or table.history.begun or scene.hand or table.tray.any() or scene.border_only):
                table.start_from(deal(table.puzzle, aspect, 0, table.angle))
            scene.fit()
        elif window_changed:
            scene.camera.look_at(seen.centre, scene.camera.zoom, area)
        if window_changed:
            scene.camera.advance(math.inf)
