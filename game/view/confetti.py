"""A short shower of paper in the picture's own colours."""

import random

import numpy as np
import pygame
from PIL import Image

from game.view.theme import ACCENT

SCRAPS = 140
SECONDS = 3.2


class Confetti:
    def __init__(self, picture: Image.Image) -> None:
        chance = random.Random()
        self._age = 0.0
        self._traits = np.array([[chance.random() for _ in range(SCRAPS)] for _ in range(4)])
        colours = np.asarray(picture.resize((6, 4), Image.Resampling.NEAREST)).reshape(-1, 3)
        bright = colours / np.maximum(colours.max(axis=1, keepdims=True), 1) * 240
        self._colours = chance.choices([*bright.astype(int).tolist(), *[ACCENT] * 8], k=SCRAPS)

    def advance(self, seconds: float) -> bool:
        """Returns whether any is still falling."""
        self._age += seconds
        return self._age < SECONDS

    def draw(self, target: pygame.Surface, scale: float) -> None:
        aim, speed, phase, whirl = self._traits
        age, (width, height) = self._age, target.size
        side = np.arange(SCRAPS) % 2
        thrown = (1 - np.exp(-3 * age)) * (0.35 + 0.65 * speed)
        x = width * (side + (1 - 2 * side) * thrown * (0.08 + 0.55 * aim)) + 14 * scale * np.sin(
            4 * age + 9 * phase
        )
        y = height * (0.95 - thrown * (1.15 - 0.4 * aim) + 0.12 * age**2)
        corners = (
            np.array([1, -1, -1, 1]) + 0.6j * np.array([1, 1, -1, -1]) * np.cos(9 * age + 9 * phase)[:, None]
        )
        scraps = (x + 1j * y)[:, None] + 6 * scale * corners * np.exp(1j * (9 * whirl + 5 * age * whirl))[
            :, None
        ]
        for colour, scrap in zip(self._colours, scraps.view(float).reshape(-1, 4, 2).tolist(), strict=True):
            pygame.draw.polygon(target, colour, scrap)
