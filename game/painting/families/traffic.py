"""Things that fly, roll and float: in the sky, on a railway, along a street and down a river."""

import numpy as np

from game.painting import plants
from game.painting.canvas import HEIGHT, WIDTH, Canvas, Steps
from game.painting.colour import CREAM, INK, RAINBOW, WHITE, darker, lighter, palette, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import arc, box, column, disc, level, placed, polygon, rosette
from game.painting.storybook import character, hill, ripples, sunny_sky

TRUCKS = ("fire-engine", "bus", "delivery-truck", "ambulance", "tractor")
CARS = ("automobile", "taxi", "police-car", "sport-utility-vehicle", "pickup-truck", "racing-car")
BOATS = (("sailboat", 215), ("ship", 205), ("speedboat", 235), ("ferry", 200))
PASSENGERS = ("giraffe", "elephant", "teddy-bear", "pig", "rabbit", "dog", "monkey", "cat", "cow")
RAILS, ROAD, RIVER = 455, 640, 800  # the y of each


def compose(canvas: Canvas, dice: Dice) -> Steps:
    canvas.mirrored = dice.chance(0.5)
    places = dice.shuffled((160, 560, 950, 1340))
    sunny_sky(canvas, dice, complex(places[0], 135), 400)
    if dice.chance(0.5):
        _skyline(canvas, dice)
    for name, x in zip(("helicopter", "small-airplane", "rocket"), places[1:], strict=True):
        character(
            canvas,
            name,
            complex(x + dice.uniform(-40, 40), dice.uniform(205, 235)),
            195,
            dice.chance(0.5),
            shadow=False,
        )
    yield
    grass = dice.pick(palette("6cc24a 8cc63f 58bd6a"))
    far = hill(canvas, dice, 325, 32, 170, dice.pick(palette("8fd48a e0cf5a 7fcfb0")), 12)
    x = dice.uniform(0, WIDTH, 22)
    plants.trees(
        canvas,
        dice,
        x + 1j * (level(far, x) + 25),
        dice.uniform(50, 90, 22),
        dice.picks(palette("3fa35a 5fb84a f2a03a f7a8c4"), 22),
        14,
    )
    hill(canvas, dice, 425, 6, 230, grass, 16)
    yield
    yield from _train(canvas, dice, dice.uniform(170, 400))
    yield from _street(canvas, dice)
    _river(canvas, dice)
    yield
    eastward = dice.chance(0.5)
    vehicles = dice.shuffled([*dice.shuffled(TRUCKS)[:2], *dice.shuffled(CARS)[:2]])
    for name, x in zip(vehicles, (200, 570, 940, 1305), strict=True):
        character(
            canvas,
            name,
            complex(x + dice.uniform(-25, 25), dice.uniform(735, 760)),
            275 if name in TRUCKS else 250,
            eastward,
        )
        yield
    for (name, size), x in zip(dice.shuffled(BOATS), (385, 755, 1125), strict=False):
        foot = complex(x + dice.uniform(-20, 20), 965)
        character(canvas, name, foot, size, dice.chance(0.5), shadow=False)
        canvas.fill(
            disc(
                foot + size * np.linspace(-0.5, 0.5, 13) + 1j * dice.uniform(-2, 4, 13),
                dice.uniform(7, 13, 13),
            ),
            WHITE,
        )
    for name, x in zip(dice.shuffled(("swan", "dolphin", "spouting-whale")), (120, 1385), strict=False):
        character(canvas, name, complex(x, 960), 135, x < 700, shadow=False)
    canvas.finish(dice, mottle=0.04, vignette=0.04)


def _skyline(canvas: Canvas, dice: Dice) -> None:
    for x in dice.shuffled(range(-20, WIDTH, 72)):
        width, top = dice.uniform(54, 76), complex(x, dice.uniform(195, 290))
        wall = lighter(dice.pick(RAINBOW[4:]), dice.uniform(0.35, 0.6))
        canvas.fill(box(top, width, 200), wall)
        canvas.fill(box(top - 3, width + 6, 6), darker(wall, 0.15))
        windows = top + width * np.array([0.14, 0.42, 0.7]) + 1j * column(np.arange(14, 150, 20))
        canvas.fill(box(windows, width * 0.16, 11), lighter(wall, 0.75))


def _train(canvas: Canvas, dice: Dice, x: float) -> Steps:
    canvas.fill(box(1j * RAILS, WIDTH, 24), rgb("cbb99f"))
    canvas.fill(box(np.arange(0, WIDTH, 30) + 1j * (RAILS + 4), 17, 13), plants.BARK)
    canvas.fill(box(1j * (RAILS - 2), WIDTH, 7), rgb("6a6f8a"))
    canvas.fill(box(complex(x, RAILS - 38), 930, 7), INK)
    character(canvas, "locomotive", complex(x, RAILS), 225, False, shadow=False)
    for number, (name, paint) in enumerate(
        zip(dice.shuffled(PASSENGERS)[:4], dice.shuffled(RAINBOW), strict=False)
    ):
        at = complex(x + 235 + 215 * number, RAILS)
        character(canvas, name, at - 55j, 160, False, shadow=False)
        canvas.fill(box(at - 92 - 92j, 184, 64), paint)
        canvas.fill(box(at - 98 + np.array([-98j, -36j]), 196, 12), darker(paint, 0.25))
        canvas.fill(rosette(at + np.array([-58, 0, 58]) - 62j, 17, 6, 0.4), CREAM)
        canvas.fill(disc(at + np.array([-58, 0, 58]) - 62j, 6), paint)
        canvas.fill(
            disc(at + column([-52, 52]) - 22j, np.array([22, 15, 6])), np.array([INK, RAINBOW[2], INK])
        )
        yield


def _street(canvas: Canvas, dice: Dice) -> Steps:
    walls = dice.shuffled(RAINBOW)
    for number, x in enumerate(np.arange(dice.uniform(20, 70), WIDTH + 40, 118)):
        foot, wall = complex(x, ROAD - 12), lighter(walls[number % 8], 0.6)
        if number % 3 == 2:
            plants.trees(canvas, dice, np.array([foot]), np.array([130]), palette("2f9a55"), 30)
            continue
        canvas.fill(box(foot - 48 - 88j, 96, 88), wall)
        canvas.fill(polygon(foot - 58 - 86j, foot - 132j, foot + 58 - 86j), darker(walls[number % 8], 0.1))
        windows = foot + np.array([-36 - 76j, 12 - 76j, 12 - 38j])
        canvas.fill(box(windows, 24, 24), CREAM)
        canvas.fill(
            box(column(windows) + np.array([3 + 3j, 13 + 3j, 3 + 13j, 13 + 13j]), 8, 8), rgb("3f7fc8")
        )
        canvas.fill(foot - 24 + np.r_[-12, arc(-28j, 12, 0.5, 1, 10), 12], walls[(number + 3) % 8])
    yield
    tar = rgb("6f7596")
    canvas.fill(box(1j * (ROAD - 14), WIDTH, RIVER - ROAD + 14), tar)
    cobbles = (
        np.arange(0, WIDTH + 40, 38)
        + 19 * column(np.arange(6) % 2)
        + 1j * column(ROAD + 14 + 22 * np.arange(6))
    )
    canvas.fill(
        placed(
            np.array([-17 - 6j, -13 - 9j, 13 - 9j, 17 - 6j, 17 + 6j, 13 + 9j, -13 + 9j, -17 + 6j]), cobbles, 1
        ),
        toned(tar, dice.uniform(0.05, 0.24, *cobbles.shape)),
    )
    canvas.fill(box(np.arange(10, WIDTH, 120) + 1j * (ROAD + 64), 70, 10), rgb("ffd84f"))
    canvas.fill(box(np.arange(0, WIDTH, 50) + 1j * (ROAD - 14), 48, 15), rgb("e8dcc8"))


def _river(canvas: Canvas, dice: Dice) -> None:
    blue = dice.pick(palette("2fa8e8 1fb5cf 3f8fe8"))
    canvas.fade(box(1j * RIVER, WIDTH, HEIGHT - RIVER), [lighter(blue, 0.25), darker(blue, 0.15)])
    ripples(canvas, dice, dice.scatter(1j * (RIVER + 22), complex(WIDTH, HEIGHT + 10), 50, 21), blue)
    bricks = np.arange(-20, WIDTH, 40) + column([0, 20]) + 1j * (RIVER + column([-22, -6]))
    canvas.fill(box(1j * (RIVER - 24), WIDTH, 35), rgb("f0dcc0"))
    canvas.fill(box(bricks, 38, 14), dice.varied(rgb("d9734a"), 0.16, *bricks.shape))
