"""A frame that the player drags over their own picture."""

from functools import partial

import pygame
from pygame import FRect

from game.ui.paint import Point
from game.ui.widgets import TARGET, Control, Kit
from game.view import theme
from game.view.surfaces import to_surface
from game.view.texture import Texture
from solver.geometry import Box

LEAST_SHARE = 0.1


class Crop:
    def __init__(self, texture: Texture) -> None:
        self._texture = texture
        self._share = FRect(0, 0, 1, 1)
        self._shown = FRect()
        self._cached: tuple[tuple[int, int], pygame.Surface, pygame.Surface] | None = None

    @property
    def box(self) -> Box:
        """In whole pixels of the picture."""
        size, share = self._texture.whole.size, self._share
        low = complex(int(share.left * size.real), int(share.top * size.imag))
        return Box(low, low + complex(max(1, int(share.w * size.real)), max(1, int(share.h * size.imag))))

    def draw(self, kit: Kit, stage: FRect) -> None:
        room = kit.device(stage.inflate(-16, -16)).size
        if self._cached is None or self._cached[0] != room:
            picture = self._texture.fitted(*room)
            self._cached = room, to_surface(picture), to_surface(picture.point(lambda level: level // 3))
        _, bright, dim = self._cached
        whole = self._shown = FRect(0, 0, bright.width / kit.scale, bright.height / kit.scale)
        whole.center = stage.center
        share, corner = self._share, kit.device(whole).topleft
        frame = FRect(
            whole.x + share.x * whole.w, whole.y + share.y * whole.h, share.w * whole.w, share.h * whole.h
        )
        kit.target.blit(dim, corner)
        kit.target.blit(bright, kit.device(frame), kit.device(frame).move(-corner[0], -corner[1]))
        pygame.draw.rect(kit.target, theme.TEXT, kit.device(frame), max(1, round(kit.scale)))
        kit.controls.append(Control("Crop frame", frame, drag=self._move))
        for name in ("topleft", "topright", "bottomleft", "bottomright"):
            handle = FRect(0, 0, TARGET, TARGET)
            handle.center = getattr(frame, name)
            kit.controls.append(Control(f"Crop {name}", handle, drag=partial(self._resize, name)))
            kit.panel(handle.inflate(-26, -26), theme.ACCENT, 9)

    def _move(self, _: Point, shift: Point) -> None:
        self._share = self._share.move(shift[0] / self._shown.w, shift[1] / self._shown.h).clamp(0, 0, 1, 1)

    def _resize(self, corner: str, point: Point, _: Point) -> None:
        x, y = (point[0] - self._shown.x) / self._shown.w, (point[1] - self._shown.y) / self._shown.h
        (left, top), (right, bottom) = self._share.topleft, self._share.bottomright
        if corner.endswith("left"):
            left = min(max(0, x), right - LEAST_SHARE)
        else:
            right = max(min(1, x), left + LEAST_SHARE)
        if corner.startswith("top"):
            top = min(max(0, y), bottom - LEAST_SHARE)
        else:
            bottom = max(min(1, y), top + LEAST_SHARE)
        self._share = FRect(left, top, right - left, bottom - top)
