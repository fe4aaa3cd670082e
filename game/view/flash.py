"""A brief light along the seams of a join, and the click that goes with it."""

import numpy as np
import pygame

from game.table.table import Table
from game.view import marks, theme
from game.view.camera import Camera
from solver.arrays import Complexes, Ints

SECONDS = 0.3
MOST_SEAMS = 8


class Flash:
    def __init__(self, table: Table, groups_before: Ints, delay: float) -> None:
        own, other = table.puzzle.fit_ends
        new = table.made_fits() & (groups_before[own] != groups_before[other]) & (own < other)
        self._seams: list[Complexes] = [
            table.placed(fit["piece"], table.puzzle.stretch(fit["piece"], fit["span"]))
            for fit in table.puzzle.fits[np.flatnonzero(new)[:MOST_SEAMS]]
        ]
        self._age = -delay

    def advance(self, seconds: float) -> bool:
        """Returns whether it still shines."""
        self._age += seconds
        return self._age < SECONDS

    def draw(self, target: pygame.Surface, camera: Camera, scale: float) -> None:
        if self._age >= 0:
            width = min(3.5 * scale, camera.zoom / 14) * (1 - self._age / SECONDS)
            for seam in self._seams:
                marks.stroke(
                    target, seam * camera.zoom - camera.origin, theme.ACCENT_HOVER, width, cased=False
                )
