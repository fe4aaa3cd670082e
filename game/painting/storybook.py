"""What the pictures for small children share: a smiling sun, round hills, and big things to name."""

from typing import Any

import numpy as np

from game.painting import plants, sky
from game.painting.canvas import HEIGHT, WIDTH, Canvas
from game.painting.clipart import figure, silhouette, stamp
from game.painting.colour import (
    CREAM,
    INK,
    RAINBOW,
    WHITE,
    Colour,
    darker,
    lighter,
    palette,
    ramp,
    rgb,
    toned,
)
from game.painting.dice import Dice
from game.painting.shapes import arc, between, box, disc, ellipse, leaf, level, ribbon, spokes, steps

SKIES = (
    "2f9bea 6cc8f7 c8f0fa",
    "25b0c8 86e0dc fff3b8",
    "6f8ff0 c4b8f7 ffdcc8",
    "3fa5f0 9fdcf7 ffeec0",
    "e884c0 ffb0a0 ffe8a0",
)
_POND = rgb("3fb4ec")
_CLOUD = palette("ffffff eef6ff c8def7")


def sunny_sky(
    canvas: Canvas, dice: Dice, sun: complex, horizon: float, rainbow: complex | None = None
) -> None:
    stops = palette(dice.in_turn(SKIES))
    canvas.fade(box(0, WIDTH, horizon), stops)
    at = dice.scatter(-20 + 0j, complex(WIDTH + 20, horizon), 42, 21)
    reach = dice.uniform(16, 28, len(at)) * np.exp(0.35j * np.sin(at.real / 110 + at.imag / 90))
    colours = toned(
        ramp(stops, at.imag / horizon + dice.uniform(-0.2, 0.1, len(at))), dice.uniform(-0.03, 0.24, len(at))
    )
    canvas.fill(ellipse(at, reach, 0.2), colours)
    if rainbow is not None:
        rims = 400 - 19 * np.arange(8)
        bands = between(arc(rainbow, rims[:-1], 0.45, 1.05, 90), arc(rainbow, rims[1:], 0.45, 1.05, 90))
        canvas.fill(bands, lighter(RAINBOW[:7], 0.22))
    for x in range(120, WIDTH, 330):
        spot = complex(x + dice.uniform(-50, 50), dice.uniform(90, horizon * 0.55))
        if abs(spot.real - sun.real) > 230:
            sky.cloud(canvas, dice, spot, dice.uniform(170, 250), _CLOUD)
    with canvas.subject():
        _sun(canvas, sun)


def _sun(canvas: Canvas, sun: complex) -> None:
    canvas.fill(
        leaf(sun + 45 * spokes(20), spokes(20) * np.resize([92, 70], 20), 0.36, 9),
        palette("ffb52e ff8f2e")[np.arange(20) % 2],
    )
    canvas.fill(disc(sun, np.array([80, 73])), palette("ffc52e ffe04f"))
    sides, brown = np.array([-1, 1]), rgb("6b3a1f")
    canvas.fill(disc(sun + 45 * sides + 14j, 13), rgb("ff9f6b"))
    canvas.fill(ellipse(sun + 25 * sides - 13j, 11j, 0.72), brown)
    canvas.fill(disc(sun + 25 * sides - 2 - 17j, 3), WHITE)
    canvas.fill(
        ribbon(arc(sun + 8j, 30, 0.08, 0.42), 7 * np.sin(np.pi * (0.1 + 0.8 * steps(24))) ** 0.5), brown
    )


def hill(
    canvas: Canvas, dice: Dice, top: float, swell: float, depth: float, colour: Colour, tuft: float
) -> Any:
    """A grassy slope with flowers in it. Returns its skyline."""
    x = np.linspace(-20, WIDTH + 20, 120)
    crest = x + 1j * (top + swell * dice.wave(x, 1100))
    bands = [
        crest + 1j * depth * share + 9j * share**0.3 * dice.wave(x, 260) for share in (0, 0.05, 0.35, 0.65, 1)
    ]
    canvas.fill(
        between(np.array(bands[:-1]), np.array(bands[1:]) + 1j),
        plants.foliage(colour, np.array([0.34, 0.16, 0.05, -0.05])),
    )
    feet = dice.scatter(1j * tuft * 0.6, WIDTH + 1j * depth, tuft * 2.1, tuft * 1.35)
    feet += 1j * level(crest, feet.real)
    feet = feet[feet.imag < HEIGHT + tuft]
    plants.grass(
        canvas,
        dice,
        feet,
        tuft * dice.uniform(0.7, 1.2, len(feet)),
        plants.foliage(colour, dice.picks([-0.24, -0.15, 0.42], len(feet))),
    )
    blooms = feet[dice.wave(feet.real + 2 * feet.imag, 330) + dice.uniform(-1, 1, len(feet)) > 0.65] + tuft
    plants.flowers(
        canvas,
        dice,
        blooms,
        tuft * dice.uniform(0.3, 0.75, len(blooms)),
        dice.picks(plants.PETALS[:5], len(blooms)),
    )
    return crest


def character(canvas: Canvas, name: str, foot: complex, size: float, flip: bool, shadow: bool = True) -> None:
    """A figure on its feet, with a pale edge that parts it from whatever is behind."""
    art = figure(name, size)
    middle = foot - 0.5j * size * art.height
    with canvas.subject():
        if shadow:
            canvas.fill(ellipse(foot - 0.04j * size, size * art.width * 0.46, 0.18), INK, 0.2)
        for shift in 2.8 * spokes(8):
            silhouette(canvas, name, middle + shift, size, flip, CREAM)
        stamp(canvas, name, middle, size, flip)


def ripples(canvas: Canvas, dice: Dice, at: Any, colour: Colour) -> None:
    waves = arc(at - 14j, dice.uniform(17, 25, len(at)), 0.1, 0.4, 8)
    tints = np.array([lighter(colour, 0.6), lighter(colour, 0.3), darker(colour, 0.2)])
    canvas.fill(ribbon(waves, 5 * np.sin(np.pi * steps(8))), dice.picks(tints, len(at)))


def wading(canvas: Canvas, dice: Dice, name: str, at: complex, size: float, flip: bool, depth: float) -> None:
    """A figure in a pond, whose surface at `at` hides the lowest `depth` of it."""
    character(canvas, name, at + 1j * depth, size, flip, shadow=False)
    half = 0.52 * size * figure(name, size).width
    surface = at + half * np.linspace(-1, 1, 60) + 3j * np.sin(np.linspace(0, 28, 60))
    canvas.fill(
        np.r_[surface, at + 0.85 * half + 1j * (depth + 5), at - 0.85 * half + 1j * (depth + 5)], _POND
    )
    canvas.fill(ribbon(surface, 5 * np.sin(np.pi * steps(60)) ** 0.5), lighter(_POND, 0.75))
    ripples(
        canvas, dice, at + half * np.linspace(-0.7, 0.7, 5) + 1j * depth * np.resize([0.35, 0.75], 5), _POND
    )


def pond(canvas: Canvas, dice: Dice, at: complex, radius: float) -> None:
    rim = spokes(90) * (1 + 0.06 * np.sin(np.angle(spokes(90)) * 3 + dice.uniform(0, 6)))
    rim = radius * (rim.real + 0.36j * rim.imag)
    canvas.fill(at + rim * 1.07 + 2j, rgb("ecd08f"))
    canvas.fill(at + rim, darker(_POND, 0.16))
    canvas.fill(at + rim * 0.95 + 4j, _POND)
    spots = dice.scatter(-radius - 0.4j * radius, radius + 0.4j * radius, 44, 19)
    ripples(canvas, dice, at + spots[np.hypot(spots.real, spots.imag / 0.36) < radius * 0.82], _POND)
    stones = at + rim[dice.picks(np.arange(90), 22)] * 1.04
    greys, sizes = dice.varied(rgb("b0aabf"), 0.2, 22), dice.uniform(9, 18, 22)
    with canvas.figures(22):
        canvas.fill(ellipse(stones, sizes, 0.62), darker(greys, 0.22))
        canvas.fill(ellipse(stones - 1 - 2j, sizes * 0.8, 0.55), greys)
