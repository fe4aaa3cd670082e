"""A case of old books and keepsakes, hung with ivy and strings of lights."""

from collections.abc import Generator
from typing import Any

import numpy as np

from game.painting import plants
from game.painting.canvas import HEIGHT, WIDTH, Canvas, Steps
from game.painting.clipart import figure, stand
from game.painting.colour import (
    CREAM,
    GOLD,
    INK,
    Colour,
    brightness,
    darker,
    lighter,
    mix,
    palette,
    ramp,
    rgb,
    toned,
)
from game.painting.dice import Dice
from game.painting.lettering import lettering
from game.painting.shapes import (
    box,
    column,
    curve,
    disc,
    ellipse,
    leaf,
    placed,
    ribbon,
    rosette,
    spokes,
    star,
    steps,
    tangents,
)

# Bindings in the order that they are shelved, then the wood.
LIBRARIES = (
    ("c4283a e8642c f2b035 6fa83f 16917f 1f6fb5 4a3f9f b03f8f", "8a4f2a"),
    ("8f1f33 c8452a e09f35 2f7a55 15606f 23407f 5f2a66", "5f3420"),
    ("f0566f fa8f5a ffcb4f 5fc48a 2fb0c8 5580e8 ad6fe0", "f3e6cf"),
    ("1f4f8f 1f95a0 e8c05a ee7f3f cf2f48 7a2f6f", "1f6566"),
    ("d6334f f28a30 f7cf45 3fae6a 1f9fc4 5f55c4 d655a0", "d9a05f"),
)
KEEPSAKES = (
    "teapot", "amphora", "hourglass-done", "mantelpiece-clock", "camera", "crystal-ball", "teddy-bear",
    "owl", "sailboat", "framed-picture", "locomotive", "potted-plant", "cat", "alarm-clock", "rocket",
    "elephant",
)  # fmt: skip
TRINKETS = (
    "hot-beverage", "red-apple", "spiral-shell", "snail", "hedgehog", "bird", "cupcake", "yarn", "turtle",
    "automobile", "mushroom", "chipmunk", "bell", "sauropod",
)  # fmt: skip
TITLES = """
    POEMS BIRDS MAPS STARS FABLES ATLAS TALES MYTHS FERNS TREES SONGS PLAYS ROSES MOTHS SHIPS TIDES BEES
    OWLS HERBS MAGIC CHESS OPERA ROME PARIS EGYPT INDIA PERU KYOTO EMMA HAMLET ALICE HEIDI ILIAD FAUST
    WALDEN KEATS DANTE AUSTEN VERNE HOMER BASHO RUMI DARWIN EUCLID WHALES CLOUDS RIVERS COMETS SHELLS BREAD
    CAKES CATS DIARY MUSIC DREAMS WINTER SPRING SUMMER AUTUMN TRAINS KNOTS GEMS CORAL MOON LOGIC DANCE
    SPICES ISLES
"""
PLANK = 22
LAMP = rgb("ffc966")


def compose(canvas: Canvas, dice: Dice) -> Steps:
    codes, timber = dice.in_turn(LIBRARIES)
    case, wood = _Case(canvas, dice, palette(codes)[:: dice.sign()]), rgb(timber)
    floors = np.linspace(0, HEIGHT - PLANK, 5) + np.r_[0, dice.uniform(-18, 18, 3), 0]
    posts = []
    for row, (top, floor) in enumerate(zip(floors[:-1] + PLANK, floors[1:], strict=True)):
        walls = np.linspace(0, WIDTH - PLANK, 4 + row % 2)
        walls[1:-1] += dice.uniform(-60, 60, len(walls) - 2)
        for left, right in zip(walls[:-1] + PLANK, walls[1:], strict=True):
            yield from case.compartment(left, right, top, floor)
        posts += [(complex(x + PLANK, top), 1j, floor - top) for x in walls]
    for start, along, length in (*posts, *((1j * y, 1, WIDTH) for y in floors)):
        canvas.fill(
            start + along * box(np.array([0, 0, (PLANK - 3) * 1j]), length, np.array([PLANK, 2.5, 3])),
            toned(wood, np.array([0, 0.3, -0.35])),
        )
        count = int(length / 14)
        grain = leaf(
            dice.uniform(0, length - 110, count) + 1j * dice.uniform(5, PLANK - 5, count),
            dice.uniform(40, 110, count),
            0.018,
            4,
        )
        canvas.fill(start + along * grain, toned(wood, dice.uniform(-0.22, 0.12, count)))
    yield
    canvas.soft_light(box(1j * (floors[:-1] + PLANK + 6), WIDTH, 20), 8, -0.3)
    for y in dice.shuffled(floors[:-1].tolist())[:2]:
        _lights(canvas, dice, y + 8)
    for post in (dice.pick((0, 4, 9)), dice.pick((1, 2, 6, 10, 11)), dice.pick((3, 8, 12))):
        _ivy(canvas, dice, posts[post][0] - PLANK * (0.5 + 0.7j))
    yield
    canvas.finish(dice)


class _Case:
    def __init__(self, canvas: Canvas, dice: Dice, bindings: Colour) -> None:
        self.canvas, self.dice, self.bindings = canvas, dice, bindings
        self.keepsakes, self.trinkets = dice.shuffled(KEEPSAKES), dice.shuffled(TRINKETS) * 2
        self.titles, self.shelved = dice.shuffled(TITLES.split()), 0
        self.sorting = dice.pick((0.1, 0.14, 0.45))  # how far a book's colour strays from its place

    def binding(self, at: complex) -> Colour:
        place = (at.real + 0.5 * at.imag) / 1800 - 0.08 + self.dice.uniform(-self.sorting, self.sorting)
        colour = self.bindings[round(min(abs(place), 2 - abs(place)) * (len(self.bindings) - 1))]
        return (
            lighter(colour, 0.85) if self.dice.chance(0.08) else toned(colour, self.dice.uniform(-0.2, 0.12))
        )

    def compartment(self, left: float, right: float, top: float, floor: float) -> Steps:
        dice, height = self.dice, floor - top
        paper = mix(darker(dice.pick(self.bindings), 0.45), INK, 0.4)
        self.canvas.fill(box(complex(left, top), right - left, height), paper)
        x, y = np.arange(left + 6, right - 8, 30), np.arange(top + 10, floor - 5, 24)
        at = x + 15 * column(np.arange(len(y)) % 2) + 1j * column(y)
        self.canvas.fill(
            dice.pick((star(at, 9, 4, 0.4), rosette(at, 8, 4, 0.7, 4), leaf(at + 8j, -17j, 0.5, 5))),
            mix(paper, GOLD, 0.22),
        )
        room = right - left
        plans = (
            [["keepsake"], ["stack"]]
            if room < 400
            else [["keepsake", "stack"], ["keepsake"], ["stack", "keepsake"]]
        )
        plan = dice.pick(plans)
        spare = room - 135 * len(plan)
        shares = dice.uniform(0.1, 1, len(plan) + 1)
        cursor = left + 1
        for share, thing in zip(shares / shares.sum(), plan, strict=False):
            cursor = yield from self.row(cursor, cursor + spare * share, floor, height)
            (self.stack if thing == "stack" else self.keepsake)(complex(cursor + 67, floor), height)
            cursor += 135
        yield from self.row(cursor, right - 1, floor, height)

    def row(self, x: float, end: float, floor: float, height: float) -> Generator[None, None, float]:
        """Upright books, some in matching sets. Returns where they end."""
        dice, start, last = self.dice, x, 0.0
        while end - x > 13:
            width, tall, style = dice.uniform(19, 40), height * dice.uniform(0.66, 0.93), dice.integer(0, 5)
            colour = self.binding(complex(x, floor))
            if x > start and end - x > width + 50 and dice.chance(0.22):  # one leans on the last
                tall = min(tall, last)
                self.spine(complex(x + 0.17 * tall, floor), np.exp(-0.17j), width, tall, colour, style)
                x += width + 0.17 * tall
                start = x
                continue
            last = tall
            for _ in range(dice.pick((1, 1, 1, 1, 2, 3))):
                width = end - x if end - x < width + 13 else width
                if width > 12:
                    self.spine(complex(x, floor), 1, width - 0.8, tall, colour, style)
                    x += width
            yield
        return x

    def keepsake(self, foot: complex, height: float) -> None:
        name = self.keepsakes.pop()
        self.spine(foot + 63, -1j, 22, 126, self.binding(foot), 0)
        art = figure(name, 150)
        stand(
            self.canvas,
            name,
            foot - 21j,
            min(126 / art.width, (height - 70) / art.height),
            self.dice.chance(0.5),
        )
        self.canvas.glow(foot - 110j, 90, LAMP, 0.1)

    def stack(self, foot: complex, height: float) -> None:
        dice = self.dice
        for length in np.linspace(128, 104, int((height - 75) / 27)):
            thick = dice.uniform(19, 30)
            self.spine(
                foot + length / 2 + dice.uniform(-4, 4),
                -1j,
                thick - 0.8,
                length,
                self.binding(foot),
                dice.integer(0, 5),
            )
            foot -= 1j * thick
        stand(self.canvas, self.trinkets.pop(), foot + 1j, 66, dice.chance(0.5))

    def spine(
        self, corner: complex, turn: complex, width: float, tall: float, colour: Colour, style: int
    ) -> None:
        middle = width / 2
        pale = colour[0] + 2 * colour[1] > 470
        foil = darker(colour, 0.6) if pale else CREAM if style % 3 == 1 else GOLD

        def part(shapes: Any, tint: Colour, opacity: float = 1.0) -> None:
            self.canvas.fill(corner + turn * shapes, tint, opacity)

        part(
            np.array(
                [
                    0,
                    -1j * (tall - 2),
                    0.25 * width - 1j * tall,
                    0.75 * width - 1j * tall,
                    width - 1j * (tall - 2),
                    width,
                ]
            ),
            colour,
        )
        if style == 1:
            part(box(-1j * tall * np.array([0.2, 0.94]), width, tall * 0.14), self.binding(corner + 500))
        rules = np.array([0.05, 0.075, 0.925, 0.95] if style % 2 else [0.06, 0.24, 0.42, 0.84, 0.94])
        part(box(-1j * tall * rules, width, 1.5 if style % 2 else 2.6), foil)
        ink = foil
        if style in (0, 2):
            label = CREAM if style == 2 else darker(colour, 0.6)
            part(box(3 - 0.81j * tall, width - 6, tall * 0.35), label)
            ink = INK if brightness(label) > 0.6 else GOLD
        title = self.titles[self.shelved % len(self.titles)]
        self.shelved += 1
        length = min(tall * (0.31 if style % 2 == 0 else 0.42), len(title) * width * 0.33)
        part(middle - 0.635j * tall + 1j * length * lettering(title), ink)
        emblems = middle - 1j * tall * (
            np.array([0.15, 0.33]) if style % 2 == 0 else np.array([0.16 + 0.12 * (style == 1)])
        )
        radius = min(width * 0.3, tall * 0.06)
        if style == 5:
            part(
                leaf(
                    middle - 1j * tall * column(np.linspace(0.1, 0.32, 5)),
                    radius * np.array([1 - 1j, -1 - 1j]),
                    0.45,
                    5,
                ),
                foil,
            )
        else:
            part(
                star(emblems, radius, 4, 0.45)
                if style < 2
                else rosette(emblems, radius, 6, 0.5, 4)
                if style < 4
                else disc(emblems, radius),
                foil,
            )
            part(placed(spokes(10), emblems, radius * (0.3 if style < 4 else 0.7)), colour)
        part(
            box(
                width * np.array([0.74, 0.88]) - 1j * (tall - 1.5), width * np.array([0.26, 0.12]), tall - 1.5
            ),
            darker(colour, 0.8),
            0.22,
        )
        part(box(width * 0.14 - 1j * (tall - 1.5), width * 0.14, tall - 1.5), CREAM, 0.16)


def _lights(canvas: Canvas, dice: Dice, y: float) -> None:
    hooks = np.linspace(-60, WIDTH + 60, 7) + dice.uniform(-50, 50, 7) + 1j * y
    wire = curve(hooks[:-1], (hooks[:-1] + hooks[1:]) / 2 + 1j * dice.uniform(60, 105, 6), hooks[1:], 21)
    bulbs = wire[:, 2::4].ravel() + 9j
    canvas.fill(ribbon(wire, 1.6), rgb("26301f"))
    canvas.fill(box(bulbs - 2.2 - 9j, 4.4, 6), rgb("26301f"))
    canvas.fill(ellipse(bulbs + 2j, 7j, 0.75), LAMP)
    canvas.fill(ellipse(bulbs + 2j, 5j, 0.7), CREAM)
    for bulb in bulbs:
        canvas.glow(bulb, 24, LAMP, 0.55)


def _ivy(canvas: Canvas, dice: Dice, root: complex) -> None:
    t, out = steps(15), column(np.linspace(-1, 1, 5))
    vines = (
        root
        + out * 50 * t**0.45
        + 1j * dice.uniform(130, 370, 5, 1) * t**1.4
        + 8 * t * np.sin(9 * t + dice.uniform(0, 6, 5, 1))
    )
    canvas.fill(ribbon(vines, 1.8), rgb("3d6b2f"))
    at = vines.ravel()
    reach = (
        (tangents(vines) * np.exp(1j * np.resize([0.9, -0.9], 15)) + 0.4j)
        * (24 - 10 * t)
        * dice.uniform(0.8, 1.2, 5, 15)
    ).ravel()
    greens = ramp(palette("1c6b45 3f9e4a 9fd05a"), dice.uniform(0, 1, len(at)))
    half = np.r_[curve(0.1, -0.2 + 0.4j, 0.28 + 0.44j, 6), curve(0.28 + 0.44j, 0.62 + 0.42j, 1.05, 5)[1:]]
    with canvas.figures(len(at)):
        canvas.fill(placed(np.r_[half, half[::-1].conj()], at + 2 + 3j, reach), INK, 0.35)
        canvas.fill(placed(np.r_[half, half[::-1].conj()], at, reach), greens)
        canvas.fill(placed(half, at, reach), plants.foliage(greens, 0.2))
