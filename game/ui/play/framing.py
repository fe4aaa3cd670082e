"""Which part of the window is the table's, and what the camera shows there as windows and trays change."""

import math

import numpy as np
import pygame
from pygame import FRect

from game.table.arranging import deal
from game.table.play import Play
from game.ui.play import areas
from game.ui.widgets import Kit
from game.view.scene import Scene
from solver.arrays import Bools
from solver.geometry import Box

CLOSEST_ZOOM = 280  # layout pixels to a piece


class Framing:
    def __init__(self, kit: Kit, play: Play, scene: Scene) -> None:
        self._kit, self._play, self._table, self.scene = kit, play, play.table, scene
        self._table_view = 0j, 1.0  # the centre and zoom to come back to from a tray

    @property
    def area(self) -> FRect:
        return areas.clear_area(self._kit, self._play)

    def within(self, rect: FRect) -> Bools:
        """Which pieces have their centres in this part of the window."""
        inside: Bools = self.scene.camera.box_of(self._kit.device(rect)).holds(self._table.position)
        return inside & self.scene.visible & bool(rect)

    def measure(self) -> None:
        scene, kit = self.scene, self._kit
        window, area = kit.target.get_rect(), kit.device(self.area)
        if scene.window.width > 1 and (
            window != scene.window or (area != scene.area and areas.tray_bar(kit, self._play))
        ):
            self._follow_resize(area)
        scene.window, scene.area = window, area
        scene.closest_zoom = min(round(CLOSEST_ZOOM * kit.scale), min(window.size) // 2)

    def restore(self) -> None:
        """Show what the game last showed or, if that leaves nothing to play with here, everything."""
        scene, bounds = self.scene, self.scene.bounds
        self.measure()
        if view := self._play.game.view:
            centre, width = complex(*view[:2]), view[2]
            scene.camera.look_at(centre, min(scene.area.width / width, scene.area.height), scene.area)
            scene.camera.advance(math.inf)
            showed_all = width >= bounds.size.real
            if not showed_all and (self.within(self.area) & (self._table.sizes == 1)).any():
                return
        scene.fit()

    def remember(self) -> None:
        scene = self.scene
        if scene.tray == 0 and scene.camera.at_rest:
            seen = scene.camera.box_of(scene.area)
            self._play.game.view = seen.centre.real, seen.centre.imag, seen.size.real

    def fit(self, with_board: bool) -> None:
        """Show every piece and, if asked, the place where the finished puzzle goes."""
        self.measure()
        corners = [*self._table.bounds(self._table.everything), *self._table.puzzle.board * with_board]
        self.scene.fit(Box.around(np.array(corners), 0.2))

    def look_in(self, tray: int) -> None:
        """Show a tray or, with 0, the table as it was last seen."""
        scene, camera = self.scene, self.scene.camera
        if tray == scene.tray:
            return
        scene.release()
        scene.selected[:] = False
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
        if tray == self.scene.tray:
            return self.scene.camera.box_of(self.scene.area).centre
        return 0j if tray else self._table_view[0]

    def _follow_resize(self, area: pygame.Rect) -> None:
        """Keep the same part of the table in view. An untouched table is dealt again to suit a new shape."""
        scene, table, bounds = self.scene, self._table, self.scene.bounds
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
