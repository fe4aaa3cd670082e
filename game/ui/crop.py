"""A frame that the player drags over their own picture. It shows just what the puzzle will be."""

from functools import partial

import numpy as np
import pygame
from pygame import FRect

from game.ui.paint import Point
from game.ui.widgets import TARGET, Action, Control, Kit
from game.view import theme
from game.view.surfaces import to_surface
from game.view.texture import Texture
from solver.arrays import Bools, Ints
from solver.geometry import Box

LEAST_SHARE = 0.1  # of the picture's width and height
OPPOSITE = {"topleft": "bottomright", "topright": "bottomleft"}
OPPOSITE |= {far: near for near, far in OPPOSITE.items()}
HANDLE = 18


class Crop:
    """Rectangles are in pixels of the picture."""

    def __init__(self, texture: Texture, reshaped: Action) -> None:
        """`reshaped` is to call `fit` with the cells that suit the new `aspect`."""
        self._texture, self._reshaped = texture, reshaped
        self._whole = FRect((0, 0), texture.levels[0].size)
        self._wish = self._whole.copy()  # what the player dragged out
        self._anchor = "center"  # the point of the wish that the frame shares
        self._grid = np.ones((1, 1), bool)  # the cells that have a piece
        self._shown = FRect()
        self._cached: tuple[tuple[int, int], pygame.Surface, pygame.Surface] | None = None

    @property
    def aspect(self) -> float:
        return self._wish.width / self._wish.height

    @property
    def box(self) -> Box:
        """The frame, in whole pixels."""
        frame = self._frame
        low = complex(int(frame.left), int(frame.top))
        return Box(low, low + complex(max(1, int(frame.width)), max(1, int(frame.height))))

    def fit(self, cells: Ints) -> None:
        self._grid = np.zeros(cells.max(axis=0) + 1, bool)
        self._grid[cells[:, 0], cells[:, 1]] = True

    def draw(self, kit: Kit, stage: FRect) -> None:
        room = kit.device(stage.inflate(-HANDLE, -HANDLE)).size
        if self._cached is None or self._cached[0] != room:
            picture = self._texture.fitted(*room)
            self._cached = room, to_surface(picture), to_surface(picture.point(lambda level: level // 3))
        _, bright, dim = self._cached
        shown = self._shown = FRect(0, 0, bright.width / kit.scale, bright.height / kit.scale)
        shown.center = stage.center
        zoom, frame, corner = shown.width / self._whole.width, self._frame, kit.device(shown).topleft
        frame = FRect(shown.x + frame.x * zoom, shown.y + frame.y * zoom, frame.w * zoom, frame.h * zoom)
        kit.target.blit(dim, corner)
        side = frame.height / len(self._grid)
        for row, start, end in _runs(self._grid):
            run = kit.device(FRect(frame.x + start * side, frame.y + row * side, (end - start) * side, side))
            kit.target.blit(bright, run, run.move(-corner[0], -corner[1]))
        pygame.draw.rect(kit.target, theme.TEXT, kit.device(frame), max(1, round(kit.scale)))
        kit.controls.append(Control("Crop frame", frame, drag=self._move))
        for name in OPPOSITE:
            handle = FRect(0, 0, TARGET, TARGET).move_to(center=getattr(frame, name))
            kit.controls.append(Control(f"Crop {name}", handle, drag=partial(self._resize, name)))
            kit.panel(handle.inflate(HANDLE - TARGET, HANDLE - TARGET), theme.ACCENT, HANDLE / 2)

    @property
    def _frame(self) -> FRect:
        """The largest part of the wish that square pieces fill."""
        rows, columns = self._grid.shape
        side = min(self._wish.width / columns, self._wish.height / rows)
        frame = FRect(0, 0, columns * side, rows * side)
        return frame.move_to(**{self._anchor: getattr(self._wish, self._anchor)}).clamp(self._whole)

    def _move(self, _: Point, shift: Point) -> None:
        zoom = self._shown.width / self._whole.width
        moved = self._frame.move(shift[0] / zoom, shift[1] / zoom).clamp(self._whole)
        setattr(self._wish, self._anchor, getattr(moved, self._anchor))

    def _resize(self, corner: str, point: Point, shift: Point) -> None:
        if shift == (0, 0):  # a press alone changes nothing
            return
        whole, zoom = self._whole, self._shown.width / self._whole.width
        x, y = getattr(self._frame, OPPOSITE[corner])
        to_x = min(max(0, (point[0] - self._shown.x) / zoom), whole.width)
        to_y = min(max(0, (point[1] - self._shown.y) / zoom), whole.height)
        width = max(x - to_x if corner.endswith("left") else to_x - x, LEAST_SHARE * whole.width)
        height = max(y - to_y if corner.startswith("top") else to_y - y, LEAST_SHARE * whole.height)
        self._anchor = OPPOSITE[corner]
        self._wish = FRect(0, 0, width, height).move_to(**{self._anchor: (x, y)})
        self._reshaped()


def _runs(grid: Bools) -> list[tuple[int, int, int]]:
    """The row, first column and end of each unbroken run of pieces."""
    rows, columns = np.nonzero(np.diff(grid, prepend=False, append=False))
    return list(zip(rows[::2].tolist(), columns[::2].tolist(), columns[1::2].tolist(), strict=True))
