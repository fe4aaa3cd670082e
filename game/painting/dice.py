"""A seeded generator. All of it rests on `random()`, the one method that Python promises never to change."""

from collections.abc import Sequence
from math import prod
from random import Random
from typing import Any, TypeVar

import numpy as np
from PIL import Image

from game.painting.colour import Colour, toned

T = TypeVar("T")


class Dice:
    def __init__(self, seed: int) -> None:
        self._seed, self._random = seed, Random(seed).random

    def uniform(self, low: Any, high: Any, *shape: int) -> Any:
        """One number, or an array of the given shape."""
        if not shape:
            return low + (high - low) * self._random()
        count = prod(shape)
        return low + (high - low) * np.fromiter(iter(self._random, None), float, count).reshape(shape)

    def integer(self, low: int, high: int) -> int:
        """Both ends are included."""
        return low + int(self._random() * (high - low + 1))

    def chance(self, probability: float) -> bool:
        return self._random() < probability

    def sign(self) -> int:
        return 1 if self.chance(0.5) else -1

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.integer(0, len(choices) - 1)]

    def in_turn(self, choices: Sequence[T]) -> T:
        """The main choice of a picture, which no two neighbouring seeds share."""
        return choices[self._seed % len(choices)]

    def picks(self, choices: Any, *shape: int) -> Any:
        return np.asarray(choices)[self.uniform(0, len(choices), *shape).astype(np.intp)]

    def shuffled(self, choices: Sequence[T]) -> list[T]:
        return sorted(choices, key=lambda _: self._random())

    def heading(self, *shape: int) -> Any:
        """Complex numbers of length 1."""
        return np.exp(1j * self.uniform(0, 2 * np.pi, *shape))

    def within(self, radius: Any, *shape: int) -> Any:
        """Points spread evenly over a disc about 0."""
        return radius * np.sqrt(self.uniform(0, 1, *shape)) * self.heading(*shape)

    def varied(self, colour: Colour, amount: float, *shape: int) -> Colour:
        """Colours near the given ones, in tone and a little in hue."""
        tones = self.uniform(-amount, amount, *shape)
        return toned(colour, tones) + self.uniform(-40, 40, *shape, 3) * amount

    def scatter(self, corner: complex, opposite: complex, across: float, down: float = 0) -> Any:
        """Points that cover a box without gaps or clumps (a jittered grid), from the top down."""
        down = down or across
        x, y = np.arange(corner.real, opposite.real, across), np.arange(corner.imag, opposite.imag, down)
        points = (x + across / 2 * (np.arange(len(y)) % 2)[:, None] + 1j * y[:, None]).ravel()
        points += self.uniform(-0.4, 0.4, len(points)) * across
        points += self.uniform(-0.4, 0.4, len(points)) * down * 1j
        return points[np.argsort(points.imag, kind="stable")]

    def wave(self, x: Any, length: float) -> Any:
        """A smooth, irregular wave between about -1 and 1."""
        return sum(
            height * np.sin(x * 2 * np.pi / (length * self.uniform(0.8, 1.2) * part) + self.uniform(0, 7))
            for height, part in ((0.7, 1), (0.3, 0.47), (0.1, 0.23))
        )

    def noise(self, columns: int, rows: int, size: tuple[int, int]) -> Any:
        """Value noise from about -1 to 1, with so many random values across and down, as (row, column)."""
        coarse = Image.fromarray(self.uniform(-1, 1, rows, columns).astype(np.float32))
        return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))
