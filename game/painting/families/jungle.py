"""Wild animals round a water hole, among palms and great leaves."""

from typing import Any

import numpy as np

from game.painting import plants
from game.painting.canvas import WIDTH, Canvas, Steps
from game.painting.clipart import stamp
from game.painting.colour import WHITE, darker, lighter, palette, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import between, column, curve, disc, leaf, level, polygon, ribbon, steps
from game.painting.storybook import character, hill, pond, sunny_sky, wading

LARGE = (("elephant", 350), ("giraffe", 470), ("zebra", 330))
MEDIUM = (("tiger", 275), ("monkey", 235), ("leopard", 250))
SMALL = ("turtle", "snake", "crocodile", "peacock")
GROUNDS = palette("f2c84f 8cc63f b5d444 62bd55")
LEAVES = palette("15805a 1f9e5a 4fb548 0f8f80 86c93f")


def compose(canvas: Canvas, dice: Dice) -> Steps:
    ground, east = dice.pick(GROUNDS), dice.sign()
    sunny_sky(canvas, dice, complex(750 + east * dice.uniform(90, 190), 140), 480)
    _mountain(canvas, dice, complex(750 - east * dice.uniform(100, 200), dice.uniform(170, 220)))
    yield
    far = hill(canvas, dice, 385, 50, 220, dice.pick(palette("6fc4a8 8fb8e0 7fcf8f")), 12)
    x = np.linspace(0, WIDTH, 20) + dice.uniform(-30, 30, 20)
    plants.trees(
        canvas,
        dice,
        x + 1j * np.maximum(level(far, x) + 60, 520),
        dice.uniform(90, 160, 20),
        dice.picks(LEAVES[1:], 20),
        34,
    )
    yield
    hill(canvas, dice, 505, 16, 260, ground, 16)
    hill(canvas, dice, 720, 20, 330, darker(ground, 0.07), 21)
    yield
    crowns = [
        _palm(
            canvas,
            dice,
            complex(750 + side * 700, 700),
            complex(750 + side * dice.uniform(575, 620), dice.uniform(175, 195)),
        )
        for side in (-1, 1)
    ]
    yield
    for (name, size), x in zip(dice.shuffled(LARGE), (300, 750, 1200), strict=True):
        character(
            canvas,
            name,
            complex(x + dice.uniform(-35, 35), dice.uniform(690, 720)),
            size * (0.93 if x == 750 else 1),
            x < 700,
        )
        yield
    perch, branch = dice.shuffled(crowns)
    character(canvas, "parrot", perch + 6j, 160, perch.real < 750, shadow=False)
    character(canvas, "sloth", branch + 175j, 160, branch.real < 750, shadow=False)
    water, bank = dice.uniform(720, 780), dice.sign()
    pond(canvas, dice, complex(water, 880), 310)
    wading(canvas, dice, "flamingo", complex(water + bank * 190, 885), 250, bank < 0, 24)
    wading(canvas, dice, "hippopotamus", complex(water - bank * 80, 915), 275, bank > 0, 40)
    yield
    for side, (name, size) in zip((-1, 1), dice.shuffled(MEDIUM), strict=False):
        _thicket(canvas, dice, complex(750 + side * 770, 960), side)
        character(canvas, name, complex(750 + side * dice.uniform(480, 520), 965), size, side < 0)
        yield
    for name, x in zip(dice.shuffled(SMALL), (525, 975), strict=False):
        character(canvas, name, complex(x, 745 if (x - 750) * bank < 0 else 640), 115, x < 750)
    stamp(
        canvas,
        "butterfly",
        complex(750 - east * dice.uniform(130, 260), 85),
        80 * np.exp(1j * dice.uniform(-0.4, 0.4)),
    )
    canvas.finish(dice, mottle=0.04, vignette=0.05)


def _mountain(canvas: Canvas, dice: Dice, top: complex) -> None:
    """A snowy volcano, in gullies that fan out from its top."""
    out = np.linspace(-1, 1, 15) + dice.uniform(-0.04, 0.04, 15)
    gullies = top + curve(out * 60 + 5j * np.cos(9 * out), out * 150 + 170j, out * 500 + 330j, 12)
    tones = np.resize([0.1, -0.05], 14) - 0.1 * out[1:]
    canvas.fill(between(gullies[:-1], gullies[1:]), toned(dice.pick(palette("8f7fd0 6f8fd6 b57fb5")), tones))
    for first, length in ((0, 4), (1, 3)):
        left, right = gullies[first:-1:2], gullies[first + 1 :: 2]
        tip = (left[:, length + 1] + right[:, length + 1]) / 2
        canvas.fill(np.c_[left[:, :length], tip, right[:, length - 1 :: -1]], darker(WHITE, 0.08 * first))


def _palm(canvas: Canvas, dice: Dice, foot: complex, crown: complex) -> complex:
    trunk, widths = curve(foot, complex(foot.real, crown.imag + 200), crown, 19), np.linspace(27, 16, 19)
    rings = polygon(
        trunk[:-1] - widths[:-1] * 0.8,
        trunk[1:] - widths[1:] * 1.15,
        trunk[1:] + widths[1:] * 1.15,
        trunk[:-1] + widths[:-1] * 0.8,
    )
    canvas.fill(rings, toned(rgb("b57a42"), np.resize([0.1, -0.14], 18)))
    out = -1j * np.exp(
        1j * (np.array([-2.1, 2.1, -1.5, 1.5, -0.9, 0.9, -0.3, 0.3]) + dice.uniform(-0.12, 0.12, 8))
    )
    plants.fronds(
        canvas, np.full(8, crown), out * dice.uniform(200, 255, 8), 0.35, dice.picks(LEAVES, 8), 13, 0.26
    )
    nuts = crown + np.array([-20 + 14j, 20 + 14j, 28j])
    canvas.fill(disc(nuts, 18), rgb("6b4226"))
    canvas.fill(disc(nuts - 5 - 5j, 5), rgb("96633a"))
    return crown


def _thicket(canvas: Canvas, dice: Dice, root: complex, side: int) -> None:
    """Broad leaves and flowers that spread from a lower corner."""
    reach: Any = (
        -1j
        * np.exp(-1j * side * np.array([0.1, 0.45, 0.8, 0.25, 0.62, 1.15, 1.6]))
        * np.array([430, 350, 290, 270, 220, 230, 200])
        * dice.uniform(0.9, 1.1, 7)
    )
    greens, blades = LEAVES[(np.arange(7) + dice.integer(0, 4)) % 5], leaf(root, reach, 0.36, 21)
    ribs = root + column(reach) * steps(21)
    with canvas.figures(7):
        canvas.fill(blades, darker(greens, 0.18))
        canvas.fill(between(ribs, blades[:, :21]), greens)
        for edge in (blades[:, 4:20:2], blades[:, 36:20:-2]):
            canvas.fill(
                leaf(ribs[:, 2:18:2], edge - ribs[:, 2:18:2], 0.05, 4), lighter(greens[:, None], 0.35)
            )
        canvas.fill(ribbon(ribs, 6 * (1 - steps(21))), lighter(greens, 0.45))
    for at, size in ((-85 - 150j, 105), (-60 - 20j, 90)):
        stamp(canvas, "hibiscus", root + complex(side * at.real, at.imag), size * dice.heading())
