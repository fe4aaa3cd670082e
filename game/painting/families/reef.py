"""A coral garden with shoals of fish, under shafts of sunlight."""

from typing import Any

import numpy as np

from game.painting.canvas import HEIGHT, WHOLE, WIDTH, Canvas, Steps
from game.painting.clipart import stamp
from game.painting.colour import CREAM, INK, WHITE, Colour, darker, lighter, mix, palette, ramp, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import (
    arc,
    bar,
    between,
    column,
    curve,
    disc,
    ellipse,
    hoop,
    leaf,
    level,
    placed,
    polygon,
    ribbon,
    rosette,
    spaced,
    spokes,
    star,
    steps,
    tangents,
    under,
)

SEAS = (
    "3fcfe6 1596d6 125fb8 143585",
    "4fe6e0 10b0cf 0c78ac 0d4078",
    "4fb5f7 2a74de 3340b5 2a1f70",
    "1fa8c8 0f6aa8 143a85 231a5a",
)
CORALS = (
    "ff5d73 ff9548 ffd04d e04fa8 9a5be0 3fd6b0 ff8fb1 a5dc4f",
    "ff6a4d ffa63d ffdd6b f2456b ffb39b 35c9c0 c85bd6 7fd66a",
    "f857a6 b565f0 ff9ecb ffc857 5fe0d0 ff7a66 8a8cff c6e85c",
)
# Body, markings and fins; then how deep the body is, and how it is marked.
SPECIES = (
    ("ff7a1f fffaf0 ff9a3d", 0.25, "bands"),
    ("ffd92e ffb81f ffe766", 0.36, "lines"),
    ("2450e0 5fd0ff ffd92e", 0.29, "lines"),
    ("fff8e0 23204a ffcf2e", 0.37, "bands"),
    ("f0384f 7fe6ff ff8a5c", 0.23, "spots"),
    ("8f3fe0 ffd23f ff7ac0", 0.32, "bands"),
    ("1fd0a8 ff7ab8 3f7df0", 0.24, "spots"),
    ("27338f ffe14d ffb52e", 0.35, "lines"),
)


def compose(canvas: Canvas, dice: Dice) -> Steps:
    sea, corals, sun = palette(dice.in_turn(SEAS)), palette(dice.pick(CORALS)), dice.uniform(500, 1000)
    _water(canvas, dice, sea, sun)
    x = np.linspace(-40, WIDTH + 40, 90)
    walls = np.where(x < sun, dice.uniform(230, 470), dice.uniform(120, 440))
    rise = walls * np.minimum(np.abs(x - sun) / 620, 1.1) ** 1.7
    for floor, lift, haze in (
        (640, 0.85, 0.8),
        (740, 0.9, 0.45),
        (840, 0.72, 0.12),
        (930, 0.42, 0),
        (1020, 0.12, 0),
    ):
        ledge = x + 1j * (floor - rise * lift + 26 * dice.wave(x, 300))
        yield from _Ledge(canvas, dice, corals, ramp(sea, floor / 1250), haze).grow(
            ledge, darker(sea[3], 0.3)
        )
        if haze == 0.8:
            _shoal(canvas, dice, complex(sun + dice.uniform(-200, 200), dice.uniform(280, 400)), sea)
    hero = complex(sun + dice.uniform(-220, 220), dice.uniform(230, 400))
    dice.pick((_turtle, _ray))(canvas, dice, hero, dice.sign())
    taken = [(hero, 165.0)]
    spots = dice.uniform(70, WIDTH - 70, 90) + 1j * dice.uniform(70, 720, 90)
    rooms, kinds = np.geomspace(112, 52, 90), dice.shuffled(SPECIES)
    for number, index in enumerate(spaced(spots, rooms, taken)[:22]):
        heading, room = dice.sign() * np.exp(1j * dice.uniform(-0.3, 0.3)), rooms[index]
        if number % 3 == 2:
            group = spots[index] + room * (0.66 * spokes(5) * dice.heading() + dice.within(0.2, 5))
            _fish(canvas, group, heading * room * dice.uniform(0.46, 0.62, 5), *kinds[number % 8])
        elif number in (4, 9) and spots[index].imag < 500:
            _jellyfish(
                canvas, dice, spots[index] - 0.3j * room, room * 0.48 * np.exp(1j * dice.uniform(-0.3, 0.3))
            )
        else:
            _fish(canvas, spots[index : index + 1], np.array([heading * room * 1.4]), *kinds[number % 8])
        yield
    for name, x0 in zip(("crab", "octopus", "spiral-shell"), dice.shuffled((260, 760, 1240)), strict=True):
        stamp(
            canvas,
            name,
            complex(x0 + dice.uniform(-120, 120), dice.uniform(900, 945)),
            125 if name == "octopus" else 72,
        )
    bubbles = (
        dice.uniform(0, WIDTH, 9, 1)
        + dice.uniform(-16, 16, 9, 10)
        + 1j * (dice.uniform(0, 420, 9, 1) + dice.uniform(0, 240, 9, 10))
    ).ravel()
    radii = dice.uniform(1.3, 3, 90) ** 2
    canvas.fill(disc(bubbles, radii), sea[0], 0.3)
    canvas.fill(ribbon(arc(bubbles, radii, 0.3, 1.1, 12), 0.9), WHITE, 0.7)
    canvas.fill(disc(bubbles - radii * (0.35 + 0.35j), radii * 0.22), WHITE)
    canvas.finish(dice)


def _water(canvas: Canvas, dice: Dice, sea: Colour, sun: float) -> None:
    canvas.fade(WHOLE, sea)
    at = dice.scatter(-40 + 0j, WIDTH + 720j, 44, 13)
    reach = dice.uniform(25, 50, len(at)) * np.exp(0.3j * dice.wave(at.real + 0.6 * at.imag, 330))
    shine = np.exp(-at.imag / 110 - np.abs(at.real - sun) / 700) * dice.uniform(0, 1.1, len(at))
    colours = mix(
        toned(
            ramp(sea, at.imag / HEIGHT + dice.uniform(-0.08, 0.07, len(at))),
            dice.uniform(-0.08, 0.11, len(at)),
        ),
        lighter(sea[0], 0.8),
        shine,
    )
    canvas.fill(leaf(at - reach, 2 * reach, 0.12, 6), colours)
    source, angles = complex(sun, -320), np.linspace(-0.75, 0.75, 11) + dice.uniform(-0.05, 0.05, 11)
    half, reach = dice.uniform(0.012, 0.04, 11), 1j * dice.uniform(750, 1100, 11) * np.exp(1j * angles)
    canvas.soft_light(
        source + polygon(0, 0.65 * reach * np.exp(1j * half), reach, 0.65 * reach * np.exp(-1j * half)),
        6,
        0.18,
    )
    canvas.glow(complex(sun, -30), 220, CREAM, 0.35)


class _Ledge:
    """One terrace of the reef, with all that grows on it."""

    def __init__(self, canvas: Canvas, dice: Dice, corals: Colour, water: Colour, haze: float) -> None:
        self.canvas, self.dice, self.corals, self.water, self.haze = canvas, dice, corals, water, haze

    def fill(self, shapes: Any, colour: Colour) -> None:
        self.canvas.fill(shapes, colour + (self.water - colour) * self.haze)

    def grow(self, ledge: Any, rock: Colour) -> Steps:
        dice, scale = self.dice, 1 - 0.3 * self.haze
        tall = dice.shuffled(
            (self.fan, self.antlers, self.kelp, self.tubes, self.antlers, self.fan, self.kelp)
        )
        low = dice.shuffled((self.brain, self.anemone, self.plates, self.anemone, self.urchin, self.tubes))
        colours = dice.shuffled(self.corals)
        for index, x in enumerate(np.arange(dice.uniform(0, 60), WIDTH + 40, 128)):
            foot = complex(x + dice.uniform(-25, 25), level(ledge, x) + 22)
            tall[index % 7](foot, dice.uniform(125, 195) * scale, colours[index % 8])
            yield
        self.fill(between(ledge, ledge + 260j) if self.haze else under(ledge, HEIGHT + 60), rock)
        stones = (
            ledge[::2]
            + dice.uniform(-14, 14, 4, 45)
            + 1j * (column([10, 50, 95, 140]) + dice.uniform(-16, 16, 4, 45))
        )
        stones = stones[stones.imag < HEIGHT + 20]
        count = len(stones)
        tints = mix(rock, dice.picks(self.corals, count), dice.uniform(0.1, 0.45, count))
        radii = dice.uniform(14, 27, count)
        with self.canvas.figures(count):
            self.fill(rosette(stones, radii * dice.heading(count), 7, 0.2, 4), tints)
            self.fill(
                placed(spokes(8), column(stones) + column(radii) * dice.within(0.7, count, 3), 2.6),
                lighter(tints[:, None], 0.3),
            )
        if self.haze < 0.5:
            for index, x in enumerate(np.arange(dice.uniform(0, 60), WIDTH + 40, 112)):
                foot = complex(x + dice.uniform(-25, 25), level(ledge, x) + dice.uniform(20, 60))
                if foot.imag < HEIGHT + 50:
                    low[index % 6](foot, dice.uniform(70, 110) * scale, colours[(3 * index + 2) % 8])
                yield

    def _branches(self, foot: complex, length: float, levels: int, spread: float, shrink: float) -> Any:
        """The starts and ends of each level of a forking growth."""
        starts, reach = np.full(3, foot), -1j * length * np.exp(1j * np.array([-0.7, 0, 0.7]))
        for _ in range(levels):
            reach = reach * self.dice.uniform(0.8, 1.2, len(reach))
            yield starts, starts + reach
            turns = np.tile([-spread, spread], len(reach)) * self.dice.uniform(0.5, 1.3, 2 * len(reach))
            starts, reach = np.repeat(starts + reach, 2), np.repeat(reach, 2) * shrink * np.exp(1j * turns)

    def fan(self, foot: complex, size: float, colour: Colour) -> None:
        for depth, (starts, ends) in enumerate(self._branches(foot, size * 0.3, 6, 0.33, 0.76)):
            self.fill(
                bar(starts, ends + (ends - starts) * 0.04, 6 * 0.77**depth), toned(colour, 0.11 * depth - 0.3)
            )

    def antlers(self, foot: complex, size: float, colour: Colour) -> None:
        for depth, (starts, ends) in enumerate(self._branches(foot, size * 0.3, 4, 0.42, 0.8)):
            width, tone = size * 0.085 * 0.82**depth, toned(colour, 0.14 * depth - 0.34)
            self.fill(bar(starts, ends, width), tone)
            self.fill(disc(ends, width / 2), lighter(colour, 0.6) if depth == 3 else tone)

    def kelp(self, foot: complex, size: float, colour: Colour) -> None:
        dice, t = self.dice, steps(20)
        lean, tall = column(np.linspace(-0.35, 0.35, 6)), size * dice.uniform(0.8, 1.55, 6, 1)
        blades = (
            foot
            + lean * 40
            + tall * (lean * t - 1j * t + 0.07 * t**0.5 * np.sin(9 * t + dice.uniform(0, 3, 6, 1)))
        )
        greens = dice.varied(mix(rgb("32c86e"), colour, 0.2), 0.25, 6)
        with self.canvas.figures(6):
            outline = ribbon(blades, 9 * np.sin(np.pi * t) + 8 * (1 - t**6))
            self.fill(outline, darker(greens, 0.25))
            self.fill(between(blades, outline[:, :20]), greens)

    def tubes(self, foot: complex, size: float, colour: Colour) -> None:
        lean = np.array([0.1, -0.2, 0.3, -0.42, 0.5, -0.05]) + self.dice.uniform(-0.06, 0.06, 6)
        tops = foot + size * np.array([0.95, 0.85, 0.7, 0.6, 0.45, 0.42]) * (lean - 1j)
        path = curve(foot + lean * 20, foot + (tops - foot).real * 0.8 + 0.4j * (tops - foot).imag, tops, 9)
        width, across = (6 + size * 0.11) * (0.55 + 0.45 * steps(9) ** 0.6), 1j * tangents(path)[:, -1]
        with self.canvas.figures(6):
            self.fill(ribbon(path, width), darker(colour, 0.32))
            self.fill(ribbon(path - width * 0.14, width * 0.6), colour)
            self.fill(
                disc(path[:, 2:8] + self.dice.uniform(-0.25, 0.2, 6, 6) * width[-1], 1.5),
                lighter(colour, 0.45),
            )
            self.fill(ellipse(tops, across * width[-1] * 0.56, 0.5), lighter(colour, 0.45))
            self.fill(ellipse(tops, across * width[-1] * 0.38, 0.42), darker(colour, 0.68))

    def brain(self, foot: complex, size: float, colour: Colour) -> None:
        shares, angles = column(np.linspace(1, 0.2, 8)), np.exp(1j * np.pi * (0.92 + 1.16 * steps(64)))
        ripple = 1 + 0.04 / shares**0.6 * np.sin(steps(64) * 62 * shares + self.dice.uniform(0, 6, 8, 1))
        domes = size * 0.6 * shares * ripple * angles
        self.fill(
            foot + domes.real + 0.85j * domes.imag,
            toned(colour, np.resize([0.18, -0.3], 8) - 0.035 * np.arange(8)),
        )
        pebbles = foot + size * (np.linspace(-0.55, 0.55, 6) + 0.14j)
        self.fill(
            rosette(pebbles, size * self.dice.uniform(0.12, 0.18, 6), 7, 0.25, 4),
            self.dice.varied(darker(self.dice.pick(self.corals), 0.4), 0.2, 6),
        )

    def anemone(self, foot: complex, size: float, colour: Colour) -> None:
        dice, sway = self.dice, self.dice.uniform(-0.22, 0.22) * size
        out = -1j * np.exp(1j * np.r_[np.linspace(-1.5, 1.5, 17), np.linspace(-1.4, 1.4, 11)])
        reach = out * size * np.repeat([0.68, 0.44], [17, 11]) * dice.uniform(0.85, 1.1, 28)
        arms = curve(foot + out * 6, foot + reach * 0.65, foot + reach + sway - 0.1j * size, 7)
        self.fill(
            ribbon(arms, size * (0.085 - 0.04 * steps(7))),
            toned(colour, np.repeat([-0.22, 0.08], [17, 11]) + dice.uniform(-0.1, 0.1, 28)),
        )
        self.fill(disc(arms[:, -1], size * 0.036), lighter(colour, 0.7))

    def plates(self, foot: complex, size: float, colour: Colour) -> None:
        middles = foot + size * (np.array([0, -0.2, 0.2, -0.04]) + 1j * np.array([0, -0.18, -0.32, -0.5]))
        radii = size * np.array([0.55, 0.45, 0.4, 0.3])
        rim = rosette(0, 1, 13, 0.12, 4)
        rim, ribs = rim.real + 0.33j * rim.imag, spokes(13).real + 0.33j * spokes(13).imag
        with self.canvas.figures(4):
            self.fill(placed(rim, middles + 6j, radii * 0.96), darker(colour, 0.55))
            self.fill(placed(rim, middles, radii), lighter(colour, 0.45))
            self.fill(placed(rim, middles - 1j, radii * 0.88), colour)
            self.fill(leaf(column(middles), column(radii) * ribs * 0.8, 0.06, 3), darker(colour, 0.3))

    def urchin(self, foot: complex, size: float, colour: Colour) -> None:
        self.fill(
            star(foot - 0.25j * size, size * np.array([0.46, 0.34 * np.exp(0.1j)]), 26, 0.4),
            toned(colour, np.array([-0.35, 0.05])),
        )
        self.fill(disc(foot - 0.25j * size, size * 0.09), darker(colour, 0.5))
        at, turned, tint = (
            foot + size * (0.5 + 0.1j),
            size * 0.32 * self.dice.heading(),
            self.dice.pick(self.corals[:3]),
        )
        self.fill(leaf(at, -1j * turned * spokes(5), 0.36, 7, 0.7), tint)
        self.fill(disc(at - 1j * turned * column(spokes(5)) * (0.2, 0.42, 0.64), 1.5), CREAM)


def _shoal(canvas: Canvas, dice: Dice, middle: complex, sea: Colour) -> None:
    """A wheel of small silver fish."""
    t = dice.uniform(0, 1, 260)
    round_ = np.exp(1j * (dice.uniform(0, 6) + 8 * t))
    at, along = round_ * (110 + 290 * t + dice.uniform(-34, 34, 260)), 1j * round_
    heading = along.real * 1.6 + 0.75j * along.imag
    fry = np.array(
        [
            0.5,
            0.3 - 0.11j,
            -0.13j,
            -0.36 - 0.02j,
            -0.54 - 0.14j,
            -0.48,
            -0.54 + 0.14j,
            -0.36 + 0.02j,
            0.13j,
            0.3 + 0.11j,
        ]
    )
    shapes = placed(
        fry, middle + at.real * 1.6 + 0.75j * at.imag, heading / np.abs(heading) * dice.uniform(17, 30, 260)
    )
    canvas.fill(shapes, ramp([sea[3], sea[2], sea[0], WHITE], dice.uniform(0, 1, 260)))


def _fish(canvas: Canvas, at: Any, size: Any, colours: str, depth: float, marks: str) -> None:
    body, marking, fin = palette(colours)
    upright = np.sign(size[0].real)

    def part(shape: Any, colour: Colour) -> None:
        lead = (-1, *[1] * shape.ndim)
        canvas.fill(at.reshape(lead) + size.reshape(lead) * (shape.real + 1j * upright * shape.imag), colour)

    def skin(t: Any, across: Any) -> Any:
        """From the nose at t = 0 to the root of the tail at 1, and from the back at -1 to the belly at 1."""
        half = depth * np.sin(np.pi * t**0.85 * 0.97) ** 0.72 + 0.02 * t
        return 0.5 - 0.86 * t + 0.05 * across**2 * half / depth * t**0.3 + 1j * across * half

    t, across = steps(26) ** 1.3, steps(9) * 2 - 1
    tail = -0.33 + np.exp(1j * np.linspace(2.4, 2 * np.pi - 2.4, 11)) * (
        0.2 + 0.13 * np.abs(np.linspace(-1, 1, 11)) ** 1.5
    )
    part(polygon(-0.3, tail[:-1], tail[1:]), toned(fin, np.resize([0.1, -0.14], 10)))
    for side, start in ((-1, 0.25), (1, 0.5)):
        roots = skin(np.linspace(start, 0.9, 13), side * 0.9)
        tips = roots + (side * 0.14j - 0.09) * np.sin(np.pi * (0.05 + 0.85 * steps(13))) ** 0.6
        part(polygon(roots[:-1], tips[:-1], tips[1:], roots[1:]), toned(fin, np.resize([0.1, -0.14], 12)))
    part(between(skin(t, -1), skin(t, 1)) * 1.035, lighter(body, 0.6))
    part(between(skin(t, -1), skin(t, 1)), darker(body, 0.14))
    part(between(skin(t, -0.96), skin(t, 0.5)), body)
    if marks == "bands":
        middles = column([0.27, 0.56, 0.84])
        for half, colour in ((0.066, INK), (0.05, marking)):
            edges = [skin(middles + side * half * steps(5), end) for side, end in ((1, 1), (-1, -1))]
            part(
                np.c_[skin(middles - half, across), edges[0], skin(middles + half, across[::-1]), edges[1]],
                colour,
            )
    elif marks == "lines":
        part(
            ribbon(
                skin(0.26 + 0.68 * steps(12), column(np.linspace(-0.75, 0.75, 6))),
                0.026 * np.sin(np.pi * steps(12)) ** 0.5,
            ),
            marking,
        )
    else:
        spots = skin(
            np.linspace(0.3, 0.85, 6) + column([0, 0.05, 0, 0.05]), column([-0.66, -0.22, 0.22, 0.66])
        )
        part(placed(spokes(12), spots, 0.021), marking)
    part(
        leaf(0.17 + 0.05j, (-0.2 + 0.09j) * np.exp(1j * np.array([-0.3, 0, 0.3])), 0.3, 6, 1.6),
        toned(fin, np.array([0.25, -0.12, 0.1])),
    )
    part(
        placed(
            spokes(16), 0.35 - 0.04j + np.array([0, 0.005, -0.006 - 0.012j]), np.array([0.046, 0.032, 0.011])
        ),
        np.array([CREAM, INK, WHITE]),
    )


def _jellyfish(canvas: Canvas, dice: Dice, at: complex, size: complex) -> None:
    pink, t, across = dice.pick(palette("ff9fd6 ffb8a0 e0b0ff")), steps(24), np.linspace(-0.8, 0.8, 9)
    arms = (
        column(across) * (1 - 0.3 * t)
        + 1j * t * dice.uniform(1.6, 2.6, 9, 1)
        + 0.16 * t * np.sin(11 * t + dice.uniform(0, 6, 9, 1))
    )
    canvas.fill(
        at + size * ribbon(arms, column(np.resize([0.03, 0.12], 9)) * (1.05 - t)),
        lighter(pink, np.resize([0.7, 0.1], 9)),
    )
    canvas.fill(at + size * placed(spokes(12), np.linspace(-0.88, 0.88, 8), 0.135), lighter(pink, 0.5))
    canvas.fill(at + size * arc(0, 1, 0.5, 1), pink)
    canvas.fill(at + size * leaf(-0.9j, across + 0.85j, 0.09), lighter(pink, 0.6))
    canvas.glow(at, abs(size) * 1.2, pink, 0.2)


def _turtle(canvas: Canvas, dice: Dice, at: complex, facing: int) -> None:
    size = 165 * np.exp(-1j * facing * dice.uniform(0.15, 0.55))
    skin, shell, amber = palette("bfe08a 7a4526 e09a3e")

    def part(shape: Any, colour: Colour) -> None:
        canvas.fill(at + size * (facing * shape.real + 1j * shape.imag), colour)

    t, sides = steps(18), np.array([1, -1])
    limbs = np.r_[
        curve(0.25 + 0.25j * sides, 0.72 + 0.72j * sides, 0.02 + 0.98j * sides, 18),
        curve(-0.4 + 0.2j * sides, -0.6 + 0.42j * sides, -0.88 + 0.4j * sides, 18),
    ]
    part(ribbon(limbs, 0.2 * np.abs(np.sin(np.pi * (0.15 + 0.85 * t))) ** 0.6), skin)
    part(
        placed(spokes(6), limbs[:, 3:16:2], 0.05 * np.sin(np.pi * (0.2 + 0.7 * steps(7)))), darker(skin, 0.42)
    )
    part(leaf(0.35, 0.62, 0.46, 16, 2.2), skin)
    part(placed(spokes(6), np.array([0.66, 0.75, 0.85, 0.7 + 0.07j, 0.7 - 0.07j]), 0.036), darker(skin, 0.42))
    part(placed(spokes(14), 0.85 + 0.085j * sides, 0.026), INK)

    def oval(points: Any) -> Any:
        return 0.62 * points.real + 0.46j * points.imag * (1 + 0.14 * points.real)

    part(oval(spokes(64)), shell)
    turns = np.arange(22) / 22
    part(
        oval(
            between(
                arc(0, 0.97, turns + 0.003, turns + 0.042, 4), arc(0, 0.84, turns + 0.003, turns + 0.042, 4)
            )
        ),
        dice.varied(lighter(amber, 0.25), 0.12, 22),
    )
    cells = np.r_[0, 0.53 * spokes(6)]
    for share, tone in ((0.285, -0.18), (0.21, 0.03), (0.12, 0.3)):
        part(oval(placed(spokes(6) * 1j, cells, share)), toned(amber, tone))


def _ray(canvas: Canvas, dice: Dice, at: complex, facing: int) -> None:
    """A spotted eagle ray."""
    size = 165 * facing * np.exp(-1j * facing * dice.uniform(0.2, 0.7))
    back = rgb("232a66")
    half = np.r_[
        curve(0.68, 0.66 + 0.14j, 0.5 + 0.16j, 7),
        curve(0.5 + 0.16j, 0.42 + 0.7j, -0.22 + 1j),
        curve(-0.22 + 1j, -0.05 + 0.42j, -0.42 + 0.15j),
        -0.56 + 0.1j,
        -0.52,
    ]
    outline = np.r_[half, half[::-1].conj()]
    canvas.fill(at + size * ribbon(curve(-0.45, -1 + 0.22j, -1.6 - 0.1j), 0.05 * (1.05 - steps(14))), back)
    canvas.fill(at + size * (outline - 0.025), lighter(back, 0.85))
    canvas.fill(at + size * outline, back)
    canvas.fill(at + size * leaf(-0.5, 1.15, 0.3, 14, 1.6), lighter(back, 0.12))
    out, along = (
        column(np.linspace(-0.85, 0.85, 17)),
        np.linspace(-1, 1, 6) + dice.uniform(-0.15, 0.15, 17, 6),
    )
    spots = (
        0.1 - 0.12 * out**4 + along * 0.36 * (1 - np.abs(out)) + 1j * (out + dice.uniform(-0.04, 0.04, 17, 6))
    )
    canvas.fill(disc(at + size * spots, dice.uniform(2, 4.6, 17, 6) * (1.15 - np.abs(out))), CREAM)
    canvas.fill(hoop(at + size * (0.55 + np.array([0.1j, -0.1j])), 3.5, 1.6), CREAM)
