"""Peaks over a forest and a lake, seen from a flower meadow."""

from typing import Any

import numpy as np

from game.painting import plants, sky
from game.painting.canvas import HEIGHT, WIDTH, Canvas, Steps
from game.painting.clipart import stand
from game.painting.colour import CREAM, Colour, darker, lighter, mix, palette, ramp, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import bar, box, column, curve, leaf, level, polygon, ribbon, steps, under

# The trees of the forest, then the meadow.
SEASONS = (
    ("1d6b58 2a8055 185a55 4a9a4a 7fb343", "5d9c3c"),
    ("1d6055 e8962b d4572a f2c23e 2a7050", "7fa038"),
    ("1b6663 238070 17545e f0b93a 3f9468", "4f9a55"),
    ("21705a 35905a 1b5c58 b5d45a 7cbb4f", "68a845"),
)
ROCKS = palette("e08f6a b58fb8 e0a565 9a9cc4")


def compose(canvas: Canvas, dice: Dice) -> Steps:
    hour, (woods, meadow) = dice.in_turn(sky.HOURS[:5]), dice.pick(SEASONS)
    forest, shore, side = palette(woods), dice.uniform(585, 660), dice.sign()
    canvas.mirrored = dice.chance(0.5)
    sun = complex(dice.uniform(200, 480), dice.uniform(90, 190))
    sky.sky(canvas, dice, hour, 470, sun)
    for along in (90, 720, 1060, 1400):
        at = complex(along + dice.uniform(-60, 60), dice.uniform(90, 290))
        if abs(at - sun) > 200:
            sky.cloud(canvas, dice, at, dice.uniform(160, 330), hour.cloud)
    yield
    yield from _range(canvas, dice, hour, shore - 45, forest[0])
    sky.birds(canvas, dice, complex(dice.uniform(500, 1200), 90), 7, darker(hour.sky[0], 0.5))
    x = np.linspace(-20, WIDTH + 20, 80)
    gap, air = dice.uniform(600, 900), mix(hour.sky[1], hour.water, 0.25)
    valley = 0.25 + 0.85 * np.abs((x - gap) / 750) ** 1.3
    ridges = [x + 1j * (shore - rise * valley * (1 + 0.25 * dice.wave(x, 420))) for rise in (150, 95, 38)]
    for ridge, nearer, haze, size in zip(
        ridges, [*ridges[1:], x + 1j * shore], (0.45, 0.24, 0.03), (21, 30, 44), strict=True
    ):
        canvas.fill(under(ridge, shore + 1), mix(darker(forest[0], 0.3), air, haze))
        feet = dice.scatter(4j, WIDTH + 150j, size * 0.55, size * 0.42)
        feet += 1j * level(ridge, feet.real)
        feet = feet[feet.imag < np.minimum(level(nearer, feet.real) + 8, shore + 4)]
        patches = np.clip(2 + 2.2 * dice.wave(feet.real, 260) + dice.uniform(-1.6, 1.6, len(feet)), 0, 4.9)
        colours = mix(dice.varied(forest[patches.astype(np.intp)], 0.1, len(feet)), air, haze)
        plants.firs(canvas, dice, feet, size * dice.uniform(0.7, 1.3, len(feet)), colours, 3 + (size > 40))
        yield
    _cabin(canvas, complex(gap + side * dice.uniform(150, 330), shore))
    yield from sky.water(canvas, dice, hour, shore, 0.44, 0.72, 900)
    _canoe(canvas, complex(750 - side * dice.uniform(50, 250), shore + 130), hour)
    bank = x + 1j * (875 - 125 * np.abs((x - 750 + side * 130) / 750) ** 2 + 14 * dice.wave(x, 400))
    yield from _meadow(canvas, dice, bank, rgb(meadow), forest, side)
    canvas.finish(dice)


def _range(canvas: Canvas, dice: Dice, hour: sky.Hour, foot: float, forest: Colour) -> Steps:
    """A height field of ridged peaks, drawn as lit facets from the back to the front."""
    columns, rows = 112, 25
    x, near = np.meshgrid(np.linspace(-30, WIDTH + 30, columns), np.linspace(0, 330, rows))
    x, near = x + dice.uniform(-5, 5, rows, columns), near + dice.uniform(-4, 4, rows, columns)
    height, main = np.zeros_like(x), dice.uniform(680, 1150)
    breadth, rivals = dice.uniform(0.75, 1.2), dice.uniform(290, 390)
    for offset in (0, -250, 270, -520, 540, -800, 800, -1050):
        tall = dice.uniform(0.68, 1) * rivals if offset else dice.uniform(390, 430)
        away = (x - main - offset - dice.uniform(-80, 80)) / breadth + 1j * (near - dice.uniform(20, 90))
        angle = np.angle(away) + 0.2 * dice.wave(np.abs(away), 170)
        spurs = np.abs(np.sin(angle * dice.uniform(2.5, 3.5) + dice.uniform(0, 3)))
        height = np.maximum(height, tall * np.exp(-np.abs(away) * (0.85 + 0.4 * spurs) / (0.72 * tall)))
    height *= np.minimum(1, (335 - near) / 150) ** 0.8
    height += 22 * (0.5 - np.abs(dice.noise(26, 6, (columns, rows)))) + dice.uniform(-3.5, 3.5, rows, columns)
    yield
    grid = np.stack([x, near, height], -1)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    facets = np.stack([np.stack([a, b, d], -2), np.stack([b, c, d], -2)], 2).reshape(-1, 3, 3)
    normal = np.cross(facets[:, 1] - facets[:, 0], facets[:, 2] - facets[:, 0])
    normal /= np.linalg.norm(normal, axis=1, keepdims=True)
    lit = np.clip(0.42 - 1.5 * normal[:, 0], 0, 1)
    up = facets[..., 2].mean(1) + dice.uniform(-22, 22, len(lit))
    rock, snowline = dice.pick(ROCKS), dice.uniform(150, 235)
    stone = ramp(
        [
            darker(mix(rock, hour.sky[0], 0.6), 0.42),
            mix(rock, hour.sky[0], 0.3),
            mix(rock, hour.sky[3], 0.45),
        ],
        lit,
    )
    snow = ramp([mix(hour.sky[0], rgb("c4d2ff"), 0.55), hour.cloud[1], lighter(hour.cloud[0], 0.55)], lit)
    colours = mix(stone, plants.foliage(forest, lit * 0.6 - 0.15), np.clip((135 - up) / 70, 0, 0.85))
    colours = np.where(column(up + 190 * (normal[:, 2] - 0.72) > snowline), snow, colours)
    colours = mix(dice.varied(colours, 0.05, len(lit)), hour.sky[1], np.clip((150 - up) / 330, 0.02, 0.45))
    seen = facets[..., 0] + 1j * (foot - 60 + 0.36 * facets[..., 1] - facets[..., 2] * 1.08)
    canvas.fill(box(1j * (foot - 70), WIDTH, 120), mix(forest, hour.sky[1], 0.4))
    facing = 0.36 * normal[:, 2] + 1.08 * normal[:, 1] > 0
    canvas.fill(seen[facing], colours[facing])
    yield


def _cabin(canvas: Canvas, at: complex) -> None:
    red = rgb("c8402f")
    canvas.fill(box(at - 55 - 3j, 120, 4), rgb("c9a06c"))
    canvas.fill(box(at - 30 - 29j, 66, 26), darker(red, 0.3))
    canvas.fill(at + np.array([-30 - 3j, -30 - 29j, -12 - 48j, 6 - 29j, 6 - 3j]), red)
    canvas.fill(box(at + 16 - 56j, 6, 14), rgb("8a7f86"))
    canvas.fill(at + np.array([-34 - 27j, -12 - 52j, 24 - 52j, 41 - 27j, 8 - 27j, -12 - 47j]), rgb("3a3552"))
    windows = at + np.array([-24 - 24j, -9 - 24j, 16 - 22j])
    canvas.fill(box(windows, 10, 12), CREAM)
    canvas.fill(box(windows + 1.5 + 1.5j, 7, 9), rgb("ffc44d"))


def _canoe(canvas: Canvas, at: complex, hour: sky.Hour) -> None:
    sky.wake(canvas, at, 110, hour.water)
    paddlers = at + np.array([-22, 20])
    canvas.fill(leaf(paddlers, -27j, 0.5, 7, 1.6), palette("ffc93c 2a86d6"))
    canvas.fill(leaf(paddlers - 25j, -10j, 0.95, 7, 1.3), rgb("5b3a2e"))
    canvas.fill(
        at
        + np.r_[
            curve(-56 - 17j, -3j, 56 - 17j),
            curve(56 - 17j, 54 + 2j, 30 + 2j, 6),
            curve(-30 + 2j, -54 + 2j, -56 - 17j, 6),
        ],
        rgb("e0402f"),
    )
    canvas.fill(bar(paddlers + 8 - 22j, paddlers - 10 + 7j, 2), rgb("f0cf9a"))


def _meadow(canvas: Canvas, dice: Dice, bank: Any, turf: Colour, forest: Colour, side: int) -> Steps:
    def ground(across: float, down: float, start: float = 4) -> Any:
        points = dice.scatter(1j * start, WIDTH + 280j, across, down)
        points += 1j * level(bank, points.real)
        return points[points.imag < HEIGHT + 30]

    stones = bank[::2] + dice.uniform(-15, 15, 40) + 6j
    plants.boulders(canvas, stones, dice.uniform(12, 34, 40), dice.varied(rgb("8f8ba3"), 0.15, 40))
    canvas.fade(under(bank, HEIGHT), [plants.foliage(turf, 0.25), darker(turf, 0.45)])
    tufts = ground(22, 17)
    tones = dice.uniform(-0.3, 0.3, len(tufts)) - (tufts.imag - 880) / 500
    plants.grass(canvas, dice, tufts, dice.uniform(14, 30, len(tufts)), plants.foliage(turf, tones))
    yield
    tints = np.array(dice.shuffled(plants.PETALS))

    def sow(gap: float, start: float, radius: float, petals: int) -> None:
        at = ground(gap, gap * 0.62, start)
        drifts = np.clip(2 + 2 * dice.wave(at.real, 400) + dice.uniform(-1, 1, len(at)), 0, 4)
        radii = radius * dice.uniform(0.6, 1.2, len(at))
        plants.flowers(canvas, dice, at, radii, tints[drifts.astype(np.intp)], petals)

    sow(34, 14, 5.5, 5)
    for edge, heights in ((side, (330.0, 430.0, 560.0)), (-side, (230, 320))):
        for index, tall in enumerate(heights):
            x = 750 + edge * (750 - 75 * (len(heights) - index) + dice.uniform(25, 55))
            _spruce(
                canvas,
                dice,
                complex(x, level(bank, x) + 40 + 18 * index),
                tall * dice.uniform(0.9, 1.1),
                toned(forest[0], 0.06 - 0.08 * index),
            )
    x = 750 + side * dice.uniform(330, 420)
    name, size = dice.pick((("deer", 135), ("deer", 135), ("rabbit", 62)))
    stand(canvas, name, complex(x, level(bank, x) + 26), size, side < 0)
    yield
    sow(66, 85, 15, 8)
    roots = (
        dice.picks([170, 420, 1120, 1340], 26) + dice.uniform(-90, 90, 26) + 1j * dice.uniform(1000, 1040, 26)
    )
    tips = roots + dice.uniform(-20, 20, 26) - 1j * dice.uniform(90, 175, 26)
    florets = column(tips) + (column(roots - tips) * 0.6) * steps(10)
    reach = np.array([[[-1 - 0.5j]], [[1 - 0.5j]]]) * (5 + 9 * steps(10))
    lupins = dice.picks(palette("7b5cd6 4f6fe0 e060a8 a569dd"), 26)
    canvas.fill(bar(roots, tips, 2.2), darker(turf, 0.3))
    for tone, half in zip((0.12, -0.15), reach, strict=True):
        canvas.fill(
            leaf(florets, half, 0.6, 5, 1.5), toned(lupins[:, None], tone + 0.4 * (1 - steps(10)) ** 2)
        )


def _spruce(canvas: Canvas, dice: Dice, foot: complex, height: float, colour: Colour) -> None:
    """A near tree, bough by bough."""
    canvas.fill(polygon(foot - height * 0.018, foot - 1j * height, foot + height * 0.018), plants.BARK)
    count = int(height / 4)
    down = np.linspace(0.86, 0.02, count)
    roots, out = (
        foot + 1j * height * (down - 1),
        np.resize([-1, 1, -0.45, 0.5], count) * dice.uniform(0.75, 1.1, count),
    )
    span = height * (0.02 + 0.24 * down)
    boughs = curve(roots, roots + span * (0.5 * out + 0.5j), roots + span * (out + 0.42j), 11)
    fringe = boughs + 1j * column(span + 25) * 0.2 * np.sin(np.pi * steps(11) * 0.95) ** 0.5 * np.resize(
        [0.45, 1], 11
    )
    tones = dice.uniform(-0.15, 0.1, count) - 0.2 * out
    with canvas.figures(count):
        canvas.fill(np.c_[boughs, fringe[:, ::-1]], plants.foliage(colour, tones - 0.25))
        canvas.fill(
            ribbon(boughs, column(span + 25) * 0.06 * np.sin(np.pi * steps(11))),
            plants.foliage(colour, tones + 0.08),
        )
