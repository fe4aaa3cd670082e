"""Skies and water, in brush strokes, so that no piece of them is flat."""

from typing import NamedTuple

import numpy as np

from game.painting.canvas import HEIGHT, WIDTH, Canvas, Steps
from game.painting.colour import Colour, darker, lighter, mix, palette, ramp, toned
from game.painting.dice import Dice
from game.painting.raster import sketching
from game.painting.shapes import TAU, Shape, arc, box, curve, disc, ellipse, leaf, placed, ribbon, steps


class Hour(NamedTuple):
    """The light at one time of day."""

    sky: Colour  # stops from the top to the horizon
    cloud: Colour  # lit, middle and shaded
    sun: Colour
    water: Colour
    night: bool = False


def _hour(sky: str, cloud: str, sun_and_water: str, night: bool = False) -> Hour:
    sun, water = palette(sun_and_water)
    return Hour(palette(sky), palette(cloud), sun, water, night)


NOON = _hour("1f6fc9 3f9fe0 86d0ee d9f3ea", "ffffff e6f1fb b3cdec", "fff6c8 128fcf")
MORNING = _hour("1f8fa8 5fc0c0 c4e3bd ffe29a", "fffbe8 ffe6c0 e9bba8", "fff4c0 10a0ae")
SUNSET = _hour("41348f a8489f f7746a ffcb62", "ffd9a0 f9998a b0609f", "fff1b8 5a4fb8")
DAWN = _hour("4f6fd0 a596dd f7b2c0 ffe6b5", "fff3e0 ffcfc8 c6a0d4", "fffbe0 4f7fd9")
EMBER = _hour("1f5f9c 6fa5c4 ffd08a ff8a45", "ffe6a8 f9ac6e b8707a", "fff0b0 1f74a8")
NIGHT = _hour("111a52 1f3a8c 2f6cb5 6fb5c9", "a9c3ea 6484c6 3c56a0", "fff3c4 173488", night=True)
HOURS = (NOON, MORNING, SUNSET, DAWN, EMBER, NIGHT)


def sky(canvas: Canvas, dice: Dice, hour: Hour, horizon: float, sun: complex, eddies: int = 0) -> None:
    """Strokes that circle the sun and any eddies, and lie level far from them."""
    canvas.fade(box(0, WIDTH, horizon + 2), hour.sky)
    at = dice.scatter(-20, WIDTH + 20 + 1j * horizon, 33, 11)
    centres = [sun, *(dice.uniform(0, WIDTH) + 1j * dice.uniform(40, horizon / 2) for _ in range(eddies))]
    phase = dice.uniform(0, TAU)

    def flow(points: Shape) -> Shape:
        doubled = np.exp(
            0.5j * np.sin(points.real / 130 + points.imag / 170 + phase)
        )  # a stroke has no front
        for centre in centres:
            away = points - centre
            doubled = doubled - away**2 * (210 if centre == sun else 120) ** 4 / (np.abs(away) ** 6 + 1)
        return doubled / np.abs(doubled)

    heading = np.sqrt(flow(at))
    reach = heading * np.minimum(dice.uniform(18, 36, len(at)), 0.3 * np.abs(at - sun))
    turn = np.angle(flow(at + reach / 2) / flow(at - reach / 2)) / 2
    path = curve(at - reach, at - 1j * reach * np.clip(turn, -0.6, 0.6), at + reach, 5)
    colours = ramp(hour.sky, at.imag / horizon + dice.uniform(-0.13, 0.13, len(at)))
    colours = toned(colours, dice.uniform(-0.07, 0.13, len(at)))
    colours = mix(colours, hour.sun, np.exp(-np.abs(at - sun) / 120) * dice.uniform(0.3, 1.2, len(at)))
    canvas.fill(ribbon(path, dice.uniform(5, 10, len(at), 1) * (0.15, 0.8, 1, 0.8, 0.15)), colours)
    if hour.night:
        stars = dice.scatter(0, WIDTH + 0.8j * horizon, 62)
        radii = 1 + dice.uniform(0, 1.4, len(stars)) ** 3
        canvas.fill(disc(stars, radii * 2.4), hour.sun, 0.18)
        canvas.fill(disc(stars, radii), hour.sun)
    canvas.fill(disc(sun, np.array([58, 47])), hour.sun, 0.35)
    canvas.fill(disc(sun, 38), lighter(hour.sun, 0.5))
    if hour.night:
        canvas.fill(disc(sun + dice.within(27, 7), dice.uniform(3, 9, 7)), darker(hour.sun, 0.1))
    canvas.glow(sun, 240, hour.sun, 0.2)


def cloud(canvas: Canvas, dice: Dice, at: complex, width: float, colours: Colour) -> None:
    """A heap of billows on a level base, whose middle is `at`."""
    for rise, count, shade in ((1, 7, 0), (0.55, 9, 0.3), (0.08, 11, 0.6)):
        along = steps(count) * 2 - 1 + dice.uniform(-0.04, 0.04, count)
        heap = 1 - along**2
        radii = width * (0.048 + 0.075 * heap * (0.35 + 0.65 * rise)) * dice.uniform(0.75, 1.3, count)
        centres = at + along * width * (0.44 - 0.11 * rise) - 1j * (radii * 0.5 + width * 0.12 * rise * heap)
        order = np.argsort(-radii, kind="stable")
        centres, radii = centres[order], radii[order]
        with canvas.figures(count):
            for shift, share, tone in ((0, 1, shade * 0.6), (0.05 + 0.2j, 0.88, shade * 0.7 + 0.4)):
                billows = disc(centres + radii * shift, radii * share)
                canvas.fill(billows.real + 1j * np.minimum(billows.imag, at.imag), ramp(colours, tone))
    wisps = at + width * (dice.uniform(-0.7, 0, 6) + 1j * np.linspace(-0.035, 0.02, 6))
    tints = ramp(colours, dice.uniform(0.3, 1, 6))
    canvas.fill(leaf(wisps, width * dice.uniform(0.5, 0.8, 6), 0.055), tints)


def birds(canvas: Canvas, dice: Dice, at: complex, count: int, colour: Colour) -> None:
    wing = curve(0, 0.4 - 0.6j, 1 - 0.3j, 6)
    wing = np.r_[wing, curve(1 - 0.3j, 0.4 - 0.3j, 0.16j, 6)]
    flock = dice.within(1, count)
    size = dice.uniform(7, 14, count) * np.exp(1j * dice.uniform(-0.4, 0.4, count))
    canvas.fill(
        placed(np.r_[wing, -wing[::-1].conj()], at + 150 * flock.real + 50j * flock.imag, size), colour
    )


def water(
    canvas: Canvas,
    dice: Dice,
    hour: Hour,
    shore: float,
    squash: float,
    stillness: float,
    bottom: float = HEIGHT,
) -> Steps:
    """Ripples from `shore` down that mirror what is painted above it, `squash` times as tall."""
    scale = 0.25
    above = yield from sketching(canvas, int(WIDTH * scale))
    depths = np.array(
        [mix(hour.water, hour.sky[1], 0.7), mix(hour.water, hour.sky[1], 0.3), darker(hour.water, 0.2)]
    )
    canvas.fade(box(1j * shore, WIDTH, bottom - shore), depths)
    at = dice.scatter(-10 + 1j * (shore + 3), WIDTH + 10 + 1j * bottom, 19, 5.5)
    count, near = len(at), (at.imag - shore) / (bottom - shore)
    rows = np.clip((shore - 4 - (at.imag - shore) / squash) * scale, 0, len(above) - 1).astype(np.intp)
    seen = above[rows, np.clip(at.real * scale, 0, above.shape[1] - 1).astype(np.intp)].astype(float)
    # Each stroke is either reflection or water, since a blend of the two turns grey.
    mirrors = dice.uniform(0, 1, count) > (1 - stillness) * (
        1.5 * near + 0.45 * np.sin(at.imag / 3.5 + at.real / 90)
    )
    own = toned(ramp(depths, near), dice.uniform(-0.14, 0.16, count))
    colours = mix(own, lighter(seen, 0.06), (0.88 - 0.25 * near) * mirrors)
    length = dice.uniform(24, 46, count) * (0.85 + 0.6 * near)
    canvas.fill(leaf(at - length / 2, length, 0.16, 5), colours)
    glints = dice.scatter(1j * (shore + 6), WIDTH + 1j * bottom, 150, 16)
    canvas.fill(leaf(glints, dice.uniform(15, 70, len(glints)), 0.04, 5), lighter(hour.sky[2], 0.3))
    yield


def wake(canvas: Canvas, at: complex, width: float, colour: Colour) -> None:
    """Rings on the water round something that floats."""
    canvas.fill(ellipse(at + 0.03j * width, width * 0.52, 0.13), darker(colour, 0.45), 0.6)
    rings = arc(0, width * np.array([0.56, 0.7]), np.array([-0.05, 0.1]), np.array([0.4, 0.55]), 16)
    taper = width * 0.018 * np.sin(np.pi * steps(16))
    canvas.fill(ribbon(at + rings.real + 0.16j * rings.imag, taper), lighter(colour, 0.7))
