"""Which part of the window is the table's, and what the camera shows there as windows and trays change."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pygame
from pygame import FRect

from game.table.arranging import deal
from game.ui.play import trays
from game.ui.play.ending import ending_height
from game.ui.play.toolbar import NARROW, table_area
from solver.geometry import Box

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen

CLOSEST_ZOOM = 280  # layout pixels to a piece


class Framing:
    def __init__(self, play: "PlayScreen") -> None:
        self._play, self._scene, self._table, self._kit = play, play.scene, play.table, play.app.kit
        self._table_view = 0j, 1.0  # the centre and zoom to come back to from a tray

    @property
    def area(self) -> FRect:
        """The part of the window that no bar or panel covers."""
        play, window, area = self._play, self._kit.window, table_area(self._kit)
        if play.watching or play.replay or play.ending_shown:
            tall = 134 if window.width < NARROW else 78
            height = 64 if play.replay else tall if play.watching else ending_height(self._kit)
            area.height = max(1, window.height - area.top - height)
        elif play.trays.shown:
            area.height = max(1, area.height - trays.HEIGHT)
        return area

    def measure(self) -> None:
        scene, kit = self._scene, self._kit
        window, area = kit.target.get_rect(), kit.device(self.area)
        if scene.window.width > 1 and (
            window != scene.window or (area != scene.area and self._play.trays.shown)
        ):
            self._follow_resize(area)
        scene.window, scene.area = window, area
        scene.closest_zoom = min(round(CLOSEST_ZOOM * kit.scale), min(window.size) // 2)

    def restore(self) -> None:
        """Show what the game last showed or, the first time, everything."""
        scene = self._scene
        self.measure()
        scene.fit()
        if view := self._play.game.view:
            scene.camera.look_at(
                complex(*view[:2]), min(scene.area.width / view[2], scene.area.height), scene.area
            )

    def remember(self) -> None:
        scene = self._scene
        if scene.tray == 0 and scene.camera.at_rest:
            seen = scene.camera.box_of(scene.area)
            self._play.game.view = seen.centre.real, seen.centre.imag, seen.size.real

    def fit(self, with_board: bool) -> None:
        """Show every piece and, if asked, the place where the finished puzzle goes."""
        self.measure()
        corners = [*self._table.bounds(self._table.everything), *self._table.puzzle.board * with_board]
        self._scene.fit(Box.around(np.array(corners), 0.2))

    def look_in(self, tray: int) -> None:
        """Show a tray or, with 0, the table as it was last seen."""
        scene, camera = self._scene, self._scene.camera
        if tray == scene.tray:
            return
        self._play.handling.let_go()
        if scene.tray == 0:
            self._table_view = self.centre_of(0), camera.zoom
        scene.tray = tray
        scene.sync()
        camera.look_at(*((scene.bounds.centre, camera.zoom) if tray else self._table_view), scene.area)
        camera.advance(math.inf)
        if tray:
            scene.reveal(scene.bounds)
            camera.advance(math.inf)

    def centre_of(self, tray: int) -> complex:
        """Where pieces that are sent to a tray, or to the table, should land."""
        if tray == self._scene.tray:
            return self._scene.camera.box_of(self._scene.area).centre
        return 0j if tray else self._table_view[0]

    def _follow_resize(self, area: pygame.Rect) -> None:
        """Keep the same part of the table in view. An untouched table is dealt again to suit a new shape."""
        scene, table, bounds = self._scene, self._table, self._scene.bounds
        seen, aspect = scene.camera.box_of(scene.area).grown(0.2), area.width / max(1, area.height)
        scene.area = area
        if seen.holds(bounds.low) and seen.holds(bounds.high):
            suits = 0.6 < aspect * bounds.size.imag / bounds.size.real < 1.6
            if not (suits or table.history.begun or scene.hand or scene.tray or scene.border_only):
                table.start_from(deal(table.puzzle, aspect, 0, table.angle))
            scene.fit()
        else:
            scene.camera.look_at(seen.centre, scene.camera.zoom, area)
        scene.camera.advance(math.inf)
