"""Hundreds of small things laid out by colour, with buttons and beads between them."""

from typing import Any

import numpy as np

from game.painting.canvas import HEIGHT, MIDDLE, WHOLE, WIDTH, Canvas, Steps
from game.painting.clipart import silhouette, stamp
from game.painting.colour import CREAM, Colour, darker, lighter, palette, ramp, toned
from game.painting.dice import Dice
from game.painting.shapes import column, disc, placed, rosette, spaced, spokes, star, steps

HUES = palette("f0569f e62e3f f7802a fcc62e 62bb46 1fb5c0 2a74dc 8450d0")
THINGS = (
    "flamingo hibiscus cherry-blossom lotus yarn ribbon purse pig candy octopus lollipop unicorn cupcake",
    (
        "red-apple strawberry cherries lady-beetle lobster mushroom rose hot-pepper teapot "
        "automobile fire-engine watermelon balloon guitar"
    ),
    "tangerine carrot maple-leaf fox basketball tiger crab violin amphora sailboat blowfish cat peach",
    (
        "lemon banana baby-chick blossom star bell key crown cheese-wedge taxi honeybee "
        "pineapple sunflower helicopter"
    ),
    (
        "green-apple pear broccoli four-leaf-clover turtle frog parrot sauropod "
        "cactus beetle avocado kiwi-fruit snake"
    ),
    "gem-stone dolphin bird small-airplane jellyfish droplet tropical-fish spouting-whale swan rocket",
    "butterfly fish billed-cap dress running-shoe thread sport-utility-vehicle blueberries tennis",
    "grapes eggplant umbrella purple-heart hyacinth crystal-ball kite",
)


def compose(canvas: Canvas, dice: Dice) -> Steps:
    layout, ground = dice.in_turn(("wheel", "wave", "arch", "wheel", "wave")), dice.pick((-0.6, -0.45, -0.3))
    shade = 0.62 + 0.62 * ground  # of a colour in shadow
    heading, centre = dice.heading(), MIDDLE + dice.within(130)
    slope, phase, backward = np.exp(1j * dice.uniform(-0.6, 0.6)), dice.uniform(0, 6), dice.chance(0.5)

    def place(at: Any) -> Any:
        """Where a point lies along HUES, from 0 to 8."""
        if layout == "wheel":
            away = (at - centre) * heading
            along = (np.angle(away) + np.abs(away) * slope.imag / 300) / (2 * np.pi) % 1 * 8
        elif layout == "arch":
            along = np.clip((1330 - np.abs(at - complex(centre.real, 1150))) / 140 - 0.3, 0, 7)
        else:
            turned = (at - MIDDLE) * slope
            along = np.clip(3.5 + (turned.real + 70 * np.sin(turned.imag / 130 + phase)) / 200, 0, 7)
        return (7 - along) % 8 if backward and layout != "arch" else along

    def hue(at: Any, stray: Any = 0) -> Colour:
        return ramp(np.r_[HUES, HUES[:1]], (place(at) + stray) % 8 / 8)

    canvas.fill_field(WHOLE, toned(hue(WIDTH * steps(375) + 1j * HEIGHT * column(steps(250))), ground))
    yield
    taken: list[tuple[complex, float]] = []
    for gap, low, high in ((250, 62, 76), (44, 46, 54), (24, 35, 42), (16, 25, 30)):
        yield from _pack(dice, gap, low, high, taken)
    at, radii = (np.array(part) for part in zip(*taken, strict=True))
    # Notions may lie under the edge of a thing, since few things fill their discs.
    taken = [(middle, radius * 0.45) for middle, radius in taken]
    yield from _pack(dice, 30, 13, 19, taken)
    yield from _pack(dice, 15, 7.5, 11.5, taken)
    spots, sizes = (np.array(part) for part in zip(*taken[len(at) :], strict=True))
    colours = dice.varied(hue(spots, dice.uniform(-0.35, 0.35, len(spots))), 0.3, len(spots))
    _notions(canvas, dice, spots, sizes, toned(colours, 0.2 + 0.4 * ground), hue(spots) * shade)
    yield
    bags: list[list[str]] = [[] for _ in THINGS]
    shadows = hue(at) * shade
    for index, kind in enumerate((np.floor(place(at) + 0.5).astype(np.intp) % 8).tolist()):
        bags[kind] = bags[kind] or dice.shuffled(THINGS[kind].split())
        name, flip = bags[kind].pop(), dice.chance(0.5)
        size = 2.12 * radii[index] * np.exp(1j * dice.uniform(-0.6, 0.6))
        silhouette(canvas, name, at[index] + 3 + 4.5j, size, flip, shadows[index] * 0.85)
        stamp(canvas, name, at[index], size, flip)
        yield
    canvas.finish(dice, mottle=0.03, vignette=0.08)


def _pack(dice: Dice, gap: float, low: float, high: float, taken: list[tuple[complex, float]]) -> Steps:
    """Add what discs fit, a strip at a time, so that each is compared with its neighbours alone."""
    for top in range(0, HEIGHT, 200):
        spots = dice.scatter(1j * top, complex(WIDTH + gap / 2, top + 200), gap)
        spots = spots[np.argsort(dice.uniform(0, 1, len(spots)), kind="stable")]
        near = [disc for disc in taken if abs(disc[0].imag - top - 100) < 100 + gap + high + disc[1]]
        known = len(near)
        spaced(spots, dice.uniform(low, high, len(spots)), near)
        taken += near[known:]
        yield


def _notions(canvas: Canvas, dice: Dice, at: Any, radii: Any, colours: Colour, shadows: Colour) -> None:
    """Beads, buttons, flowers, stars and gems."""
    kinds = np.where(radii < 11, dice.picks([0, 0, 2, 3], len(at)), dice.picks([1, 1, 2, 4], len(at)))
    for kind in range(5):
        here, colour = at[kinds == kind], colours[kinds == kind]
        size = radii[kinds == kind] * dice.heading(len(here))
        outline = (
            rosette(here, size * 1.1, 5, 0.5, 5)
            if kind == 2
            else star(here, size * 1.2, 5, 0.5)
            if kind == 3
            else placed(spokes(8), here, size)
            if kind == 4
            else disc(here, size)
        )
        canvas.fill(outline + 1.5 + 2.5j, shadows[kinds == kind])
        canvas.fill(outline, colour)
        if kind == 0:
            canvas.fill(disc(here - np.abs(size) * (0.3 + 0.35j), size * 0.27), lighter(colour, 0.75))
        elif kind == 1:
            canvas.fill(disc(here, size * 0.76), darker(colour, 0.22))
            canvas.fill(disc(here + 0.7 + 1j, size * 0.68), lighter(colour, 0.15))
            canvas.fill(
                disc(column(here) + column(size) * 0.3 * spokes(4), column(size) * 0.11),
                darker(colour[:, None], 0.6),
            )
        elif kind == 2:
            canvas.fill(disc(here, size * 0.3), CREAM)
        elif kind == 4:
            edge = np.array([1, spokes(8)[1], 0.55 * spokes(8)[1], 0.55])
            facing = column(size) * spokes(8)
            canvas.fill(
                placed(edge, column(here), facing),
                toned(colour[:, None], 0.1 + 0.4 * np.cos(np.angle(facing) + 2.7)),
            )
