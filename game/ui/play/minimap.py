"""A small map of the whole table, with the part in view marked. Pressing or dragging on it goes there."""

import math

import pygame
from pygame import FRect

from game.ui.paint import Point
from game.ui.widgets import MARGIN, TARGET, Control, Kit
from game.view import theme
from game.view.scene import Scene
from game.view.surfaces import pixel
from solver.geometry import Box

LONGEST, WINDOW_SHARE = 170, 0.26  # its longer side: in layout pixels, and of the window's shorter side
OVERSAMPLING = 2  # averaging every pixel of the overview would take a whole frame


class Minimap:
    def __init__(self, kit: Kit, scene: Scene) -> None:
        self._kit, self._scene = kit, scene
        self._rect, self._box = FRect(), Box(0j, 1 + 1j)
        self._picture: tuple[tuple[object, ...], pygame.Surface] | None = None

    def draw(self, area: FRect) -> FRect:
        kit, scene, overview = self._kit, self._scene, self._scene.resting.overview
        box = self._box = Box(
            *(complex(*point) / overview.zoom for point in (overview.rect.topleft, overview.rect.bottomright))
        )
        size = (
            box.size * min(LONGEST, WINDOW_SHARE * min(kit.window.size)) / max(box.size.real, box.size.imag)
        )
        rect = self._rect = FRect(0, 0, max(1, size.real), max(1, size.imag))
        rect.bottomleft = area.left + MARGIN, area.bottom - MARGIN
        shown = kit.device(rect)
        state = overview, overview.clean and scene.table.revision, shown.size
        if self._picture is None or self._picture[0] != state:
            sampled = pygame.transform.scale(overview.surface, pixel(complex(*shown.size) * OVERSAMPLING))
            self._picture = state, pygame.transform.smoothscale(sampled, shown.size)
        kit.panel(rect.inflate(6, 6), theme.PANEL, 6, theme.FAINT)
        kit.target.blit(self._picture[1], shown)
        seen, scale = scene.camera.box_of(scene.area), shown.width / box.size.real
        frame = pygame.Rect(pixel((seen.low - box.low) * scale), pixel(seen.size * scale)).move(shown.topleft)
        pygame.draw.rect(kit.target, theme.ACCENT, frame.clip(shown), math.ceil(1.5 * kit.scale))
        kit.controls.append(
            Control(
                "Map",
                rect.union(FRect(0, 0, TARGET, TARGET).move_to(bottomleft=rect.bottomleft)),
                drag=self._go_to,
            )
        )
        return rect

    def _go_to(self, point: Point, _: Point) -> None:
        scene, offset = self._scene, complex(*point) - complex(*self._rect.topleft)
        spot = self._box.low + offset * self._box.size.real / self._rect.width
        scene.camera.pan(complex(*scene.area.center) - scene.camera.to_screen(spot))
