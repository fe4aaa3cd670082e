"""Farm animals in a meadow, with their barn, a tractor and a duck pond."""

import numpy as np

from game.painting import plants
from game.painting.canvas import WIDTH, Canvas, Steps
from game.painting.clipart import stamp
from game.painting.colour import CREAM, Colour, darker, palette, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import (
    bar,
    box,
    column,
    curve,
    disc,
    ellipse,
    leaf,
    level,
    placed,
    polygon,
    ribbon,
    spokes,
    steps,
)
from game.painting.storybook import character, hill, pond, sunny_sky, wading

LARGE = (("cow", 345), ("horse", 325))
MIDDLING = (("ewe", 255), ("pig", 250), ("goat", 260))
SMALL = (("rooster", 235), ("dog", 220), ("cat", 205), ("rabbit", 195))
GRASSES = palette("6cc24a 7fc63f 58bd5f 92c443")
ORCHARDS = (("3fa34d", "e63946"), ("f7a8c4", "fff8e7"), ("2f9a5a", "ffa52e"), ("f2a03a", "d6382f"))


def compose(canvas: Canvas, dice: Dice) -> Steps:
    canvas.mirrored = dice.chance(0.5)
    grass, barn = dice.pick(GRASSES), dice.uniform(270, 480)
    sunny_sky(
        canvas,
        dice,
        complex(dice.uniform(1230, 1350), 140),
        440,
        complex(dice.uniform(700, 850), 470) if dice.chance(0.45) else None,
    )
    yield
    far = hill(canvas, dice, 345, 42, 200, dice.pick((rgb("e8c84a"), rgb("8fd48a"), rgb("b8d65a"))), 11)
    x = dice.uniform(0, WIDTH, 16)
    plants.trees(
        canvas,
        dice,
        x + 1j * (level(far, x) + 12),
        dice.uniform(45, 80, 16),
        dice.varied(rgb("4fae6a"), 0.15, 16),
        14,
    )
    hill(canvas, dice, 440, 20, 300, grass, 16)
    yield
    leaves, fruit = (rgb(code) for code in dice.pick(ORCHARDS))
    feet, heights = np.array([barn - 250 + 480j, 1420 + 500j]), np.array([290, 250])
    plants.trees(canvas, dice, feet, heights, np.array([leaves, leaves]), 110)
    crop = column(feet - 0.6j * heights) + column(heights) * 0.35 * np.sqrt(
        np.linspace(0.05, 1, 13)
    ) * np.exp(2.4j * np.arange(13))
    canvas.fill(disc(crop, 10), fruit)
    canvas.fill(disc(crop - 3 - 3j, 2.6), CREAM)
    dice.pick((_picket_fence, _rail_fence))(canvas, 500)
    with canvas.subject():
        _barn(canvas, dice, complex(barn, 505), dice.pick(palette("d93a34 d93a34 2f7fd0 e8642c")))
    character(canvas, "tractor", complex(dice.uniform(960, 1040), 512), 215, dice.chance(0.5))
    yield
    hill(canvas, dice, 690, 22, 360, darker(grass, 0.08), 21)
    _lane(canvas, dice, complex(barn, 503))
    yield
    middling, small = dice.shuffled(MIDDLING), dice.shuffled(SMALL)
    back = dice.shuffled((*LARGE, middling[0]))
    for (name, size), x in zip(back, (205, 745, 1280), strict=True):
        character(canvas, name, complex(x + dice.uniform(-25, 25), dice.uniform(735, 775)), size, x < 700)
        yield
    for x, thing in zip((480, 1015), dice.shuffled((_haystack, _sunflowers)), strict=True):
        thing(canvas, dice, complex(x, dice.uniform(700, 715)))
    for (name, size), x in zip((middling[1], ("duck", 200), *small[:2]), (470, 1030, 130, 1365), strict=True):
        foot = complex(x + dice.uniform(-20, 20), dice.uniform(955, 975))
        if name == "duck":
            pond(canvas, dice, foot - 62j, 205)
            wading(canvas, dice, name, foot - 65j, size, x < 700, 50)
        else:
            character(canvas, name, foot, size * 0.92, x < 700)
        yield
    for at in (715 + 860j, 790 + 900j, 730 + 965j):
        character(canvas, "baby-chick", at + dice.within(10), 78, dice.chance(0.5))
    for name, x in zip(dice.shuffled(("butterfly", "honeybee", "bird")), (90, 720, 1050), strict=True):
        stamp(
            canvas,
            name,
            complex(x + dice.uniform(-20, 40), dice.uniform(80, 170)),
            95 * np.exp(1j * dice.uniform(-0.4, 0.4)),
            dice.chance(0.5),
        )
    canvas.finish(dice, mottle=0.04, vignette=0.04)


def _lane(canvas: Canvas, dice: Dice, door: complex) -> None:
    t, sand = steps(40), rgb("f0d596")
    middle = (
        door + (720 - door.real) * t**0.8 + 110 * np.sin(2 * np.pi * t) * dice.uniform(0.6, 1.2) + 510j * t
    )
    half = 72 + 75 * t**2
    canvas.fill(np.r_[middle - half - 7, (middle + half + 7)[::-1]], darker(sand, 0.14))
    canvas.fill(np.r_[middle - half, (middle + half)[::-1]], sand)
    pebbles = (
        column(middle[1:])
        + column(half[1:]) * dice.uniform(-0.88, 0.88, 39, 4)
        + 1j * dice.uniform(-5, 5, 39, 4)
    )
    canvas.fill(
        ellipse(pebbles, dice.uniform(4, 11, 39, 4), 0.5), toned(sand, dice.picks([-0.22, -0.12, 0.6], 39, 4))
    )


def _haystack(canvas: Canvas, dice: Dice, foot: complex) -> None:
    straw, out = rgb("f5c242"), np.linspace(-1, 1, 15)
    canvas.fill(foot + np.r_[curve(-88, -80 - 125j, -130j), curve(-130j, 80 - 125j, 88)], darker(straw, 0.18))
    for height, width in ((42, 74), (72, 66), (102, 48), (130, 16)):
        tops = foot + out * width - 1j * height * (1 - 0.1 * out**2)
        canvas.fill(
            leaf(tops, (out * 20 + 46j) * dice.uniform(0.85, 1.15, 15), 0.17), dice.varied(straw, 0.22, 15)
        )
    character(
        canvas, dice.pick(("hedgehog", "chipmunk", "snail")), foot - 118j, 75, dice.chance(0.5), shadow=False
    )


def _sunflowers(canvas: Canvas, dice: Dice, foot: complex) -> None:
    roots, green = foot + np.array([0, -32, 32]), rgb("1f7f45")
    heads = foot + np.array([-150j, -52 - 92j, 54 - 100j]) + dice.within(8, 3)
    canvas.fill(bar(roots, heads, 6), green)
    canvas.fill(leaf(column(roots + 0.2 * (heads - roots)), np.array([40 - 22j, -40 - 22j]), 0.5), green)
    plants.flowers(canvas, dice, heads, np.full(3, 42), palette("ffd21f ffc21f ffdc3f"), 13)
    canvas.fill(disc(heads, 17), rgb("7a4020"))
    canvas.fill(disc(column(heads) + 9 * spokes(7), 2.4), rgb("c98a3f"))


def _picket_fence(canvas: Canvas, foot: float) -> None:
    canvas.fill(box(1j * (foot - np.array([44, 22])), WIDTH, 8), darker(CREAM, 0.16))
    picket = np.array([-8, -8 - 54j, -66j, 8 - 54j, 8])
    posts = np.arange(8, WIDTH, 30) + 1j * foot
    canvas.fill(placed(picket, posts + 2.5, 1), darker(CREAM, 0.25))
    canvas.fill(placed(picket, posts, 1), CREAM)


def _rail_fence(canvas: Canvas, foot: float) -> None:
    wood, posts = rgb("c98a4b"), np.arange(30, WIDTH, 95) + 1j * foot
    for shift, colour in ((2.5 + 3j, darker(wood, 0.35)), (0, wood)):
        canvas.fill(box(shift + 1j * (foot - np.array([56, 30])), WIDTH, 11), colour)
    canvas.fill(box(posts - 70j, 18, 70), darker(wood, 0.35))
    canvas.fill(box(posts - 70j, 13, 70), toned(wood, 0.12))
    canvas.fill(disc(column(posts) + 6.5 - np.array([50j, 24j]), 2), plants.BARK)


def _barn(canvas: Canvas, dice: Dice, foot: complex, paint: Colour) -> None:
    roof = np.array([-175 - 165j, -120 - 280j, -345j, 120 - 280j, 175 - 165j])
    edges = np.linspace(-160, 160, 17)
    tops = edges + 1j * level(roof, edges)
    canvas.fill(
        foot + polygon(edges[:-1], tops[:-1], tops[1:], edges[1:]), toned(paint, dice.uniform(-0.1, 0.1, 16))
    )
    canvas.fill(foot + bar(edges, tops, 2), darker(paint, 0.35))
    canvas.fill(foot + ribbon(roof + 14j, 16), CREAM)
    canvas.fill(foot + ribbon(roof, 22), rgb("4a4466"))
    canvas.fill(foot + box(-78 - 150j, 156, 150), darker(paint, 0.25))
    starts = np.array([-78, 0, 78, -83 - 150j, -78, 0, 0, 78])
    ends = np.array([-78 - 150j, -150j, 78 - 150j, 83 - 150j, -150j, -78 - 150j, 78 - 150j, -150j])
    canvas.fill(foot + bar(starts, ends, 10), CREAM)
    loft = foot - 232j
    canvas.fill(disc(loft, np.array([52, 44])), np.array([CREAM, rgb("3a2a4a")]))
    stamp(canvas, "owl", loft + 4j, 74)
    windows = foot + np.array([-120, 120]) - 95j
    canvas.fill(box(windows - 22 - 26j, 44, 52), CREAM)
    canvas.fill(
        box(column(windows) + 13.4 * spokes(4) * np.exp(0.25j * np.pi) - 7.5 - 8j, 15, 16), rgb("6cc8f7")
    )
