"""Hot-air balloons over a patchwork of fields."""

from typing import Any

import numpy as np

from game.painting import plants, sky
from game.painting.canvas import HEIGHT, WIDTH, Canvas, Steps
from game.painting.colour import INK, RAINBOW, Colour, darker, mix, palette, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import (
    bar,
    box,
    column,
    disc,
    ellipse,
    leaf,
    level,
    placed,
    polygon,
    ribbon,
    rosette,
    spaced,
    steps,
    under,
)

CROPS = (
    "7fb843 a9cc4a e8c84a 4f9c4a d9a441 96c45a 3f8f58",
    "8e6fd0 a9c44f f0cf4e 6aa84a b08ae0 e0b25a 5a9a55",
    "e5484d f7c93e 6db24a f28ab2 8cc455 f58a3c 4c9c52",
    "d99a35 c46a32 e6c455 8fa340 a7b548 b5833c 5f8f48",
)
SILKS = (
    "e63946 fff3dc 1d4e9e", "ffc93c f77f2e d62f4b 7b2d8e", "14a3a0 fff3dc f76f53 ffd166",
    "2a5fd0 55c2f0 fff3dc ffd23f", "e2408f ffb3c9 fff3dc 6a3fb8", "1f9e5a c5e04a ffd23f 146a7a",
    "232a66 f7b32b e8482f fff3dc", "e63946 ffd23f", "6a3fb8 17b5b0 ffd23f e2408f",
)  # fmt: skip
PATTERNS = 7
HEDGE = rgb("2c7048")


def compose(canvas: Canvas, dice: Dice) -> Steps:
    hour, horizon = dice.in_turn(sky.HOURS[:5]), dice.uniform(560, 640)
    sun = complex(dice.uniform(670, 830), horizon - dice.uniform(90, 150))
    sky.sky(canvas, dice, hour, horizon + 20, sun)
    for at in dice.scatter(60 + 130j, WIDTH + 1j * (horizon - 40), 430, 135):
        if abs(at - sun) > 200:
            sky.cloud(canvas, dice, at, dice.uniform(0.8, 1.2) * (400 - 0.42 * at.imag), hour.cloud)
    yield
    yield from _country(canvas, dice, hour, horizon)
    sky.birds(canvas, dice, complex(dice.uniform(200, 1300), horizon - 130), 11, darker(hour.sky[0], 0.5))
    side = dice.sign()
    taken = [
        (complex(750 + side * dice.uniform(300, 450), dice.uniform(240, 310)), 235.0),
        (complex(750 - side * dice.uniform(330, 540), dice.uniform(210, 430)), 178.0),
    ]
    taken.append((sun, 50.0))
    spots = dice.uniform(30, WIDTH - 30, 150) + 1j * dice.uniform(
        60, horizon + np.where(np.arange(150) < 14, 130, -50), 150
    )
    spaced(spots[:14], np.linspace(140, 100, 14), taken)
    spaced(spots[14:], 90 * np.geomspace(1, 0.25, 136), taken)
    del taken[2]
    silks = dice.shuffled([RAINBOW, *map(palette, SILKS)])
    patterns = dice.shuffled(range(PATTERNS))
    for number, (at, room) in reversed(list(enumerate(taken[:26]))):
        _balloon(
            canvas,
            dice,
            at - 0.2j * room,
            room * 0.76,
            hour,
            silks[number % len(silks)],
            patterns[number % PATTERNS],
        )
        yield
    canvas.finish(dice)


def _country(canvas: Canvas, dice: Dice, hour: sky.Hour, horizon: float) -> Steps:
    crops, air = palette(dice.pick(CROPS)), mix(hour.sky[2], hour.sky[3], 0.5)
    x = np.linspace(-20, WIDTH + 20, 150)
    for rise, haze in ((52, 0.6), (24, 0.42)):
        ridge = x + 1j * (horizon - rise - 24 * dice.wave(x, 430) - 5 * dice.wave(x, 70))
        canvas.fill(under(ridge, horizon + 50), mix(hour.water, air, haze))
    rows = 8
    for row in range(rows):
        near = row / (rows - 1)
        top, depth = horizon + (HEIGHT - 110 - horizon) * near**1.55, 50 + 150 * near
        crest = x + 1j * (top + (9 + 30 * near) * dice.wave(x, 500 + 500 * near))
        haze, count = 0.5 * (1 - near) ** 2, 13 - row
        edges = np.linspace(-260, WIDTH + 260, count + 1) + dice.uniform(-45, 45, count + 1)
        slant = (
            (edges - 750) * 0.1 * (1 + near)
            + dice.uniform(-0.9, 0.9) * depth
            + dice.uniform(-20, 20, count + 1)
        )

        def ground(
            across: Any,
            down: Any,
            crest: Any = crest,
            edges: Any = edges,
            slant: Any = slant,
            depth: float = depth,
        ) -> Any:
            """A point by field number and by how far down the hill it is."""
            fields = np.arange(len(edges))
            x = np.interp(across, fields, edges) + np.interp(across, fields, slant) * down**0.75
            return x + 1j * (level(crest, x) + depth * down**1.2)

        fields, down = column(np.arange(count)), steps(7)
        colours = dice.varied(crops[np.cumsum(dice.picks([1, 2, 3, 4], count)) % len(crops)], 0.08, count)
        outline = np.c_[
            ground(fields + steps(9), 0),
            ground(fields + 1, down),
            ground(fields + 1 - steps(5), 1),
            ground(fields, down[::-1]),
        ]
        canvas.fill(outline, mix(colours, air, haze))
        furrows = ground(column(fields + (np.arange(11) + 0.5) / 11), down)
        tones = dice.picks([-0.2, -0.14, 0.25], count, 1)
        canvas.fill(
            ribbon(furrows, (1.5 + 4 * near) * (0.6 + down)), mix(toned(colours[:, None], tones), air, haze)
        )
        if row > 4:  # near enough to see the plants in every other field
            sown = ground(column(fields[::2] + np.arange(1, 11) / 11), np.linspace(0.07, 0.8, 9))
            canvas.fill(
                rosette(sown, (2.6 * row - 12) * np.linspace(0.6, 1, 9), 5, 0.4, 3),
                toned(colours[::2, None, None], -1.5 * tones[::2, None]),
            )
        canvas.fill(ribbon(ground(fields, down), 2 + 5 * near), mix(HEDGE, air, haze))
        canvas.fill(ribbon(crest, 1.5 + 3 * near), mix(HEDGE, air, haze))
        feet = np.r_[
            ground(dice.picks(np.arange(count), 26), dice.uniform(0, 0.6, 26)),
            ground(dice.picks(dice.uniform(0, count, 6), 34) + dice.uniform(-0.25, 0.25, 34), 0.03),
        ]
        feet, size = feet[np.argsort(feet.imag, kind="stable")], 12 + 34 * near
        canvas.fill(ellipse(feet + size * 0.15, size * 0.42, 0.25), mix(HEDGE, INK, 0.4), 0.3)
        greens = mix(dice.varied(mix(HEDGE, rgb("7fbf45"), dice.uniform(0, 0.6, 60)), 0.12, 60), air, haze)
        plants.trees(canvas, dice, feet, size * dice.uniform(0.7, 1.3, 60), greens, 0)
        if row > 1:
            farms = ground(
                dice.picks(dice.uniform(1, count - 1, 2), 7) + dice.uniform(-0.3, 0.3, 7),
                np.linspace(0.05, 0.3, 7),
            )
            _cottages(canvas, dice, farms, size * 0.42)
        yield


def _cottages(canvas: Canvas, dice: Dice, feet: Any, size: float) -> None:
    walls = dice.picks(palette("fff6e4 fde3b8 fff6e4 f6c9b8"), len(feet))
    with canvas.figures(len(feet)):
        canvas.fill(placed(box(-0.7j, 1.1, 0.7), feet, size), darker(walls, 0.22))
        canvas.fill(placed(np.array([0, -0.9, -0.9 - 0.7j, -0.45 - 1.2j, -0.7j]), feet, size), walls)
        canvas.fill(
            placed(np.array([-0.5 - 1.25j, 0.75 - 1.25j, 1.2 - 0.62j, -0.62j]), feet, size), rgb("c9502f")
        )
        canvas.fill(
            box(column(feet) + size * (np.array([-0.56, 0.2, 0.65]) - 0.5j), size * 0.22, size * 0.28),
            rgb("33406b"),
        )


def _patterns(gore: Any, row: Any) -> tuple[Any, ...]:
    """Stripes, spirals and chevrons: a whole number for each panel, to choose its colour."""
    zigzag = np.abs(gore % 4 - 2)
    return (
        gore + 0 * row,
        gore + row,
        (row + zigzag) // 2,
        row + zigzag,
        row // 2 + gore % 2,
        (gore - row) // 2,
        np.where(abs(row - 6) < 2, row + gore % 2, gore % 2),
    )


def _balloon(
    canvas: Canvas, dice: Dice, at: complex, radius: float, hour: sky.Hour, silks: Colour, pattern: int
) -> None:
    gores, rows = (12, 14) if radius > 45 else (8, 10)
    facets = 3 if radius > 100 else 2 if radius > 45 else 1  # to a gore, for its bulge
    size, haze = radius * np.exp(1j * dice.uniform(-0.06, 0.06)), max(0, 0.32 - radius / 170)
    down = steps(rows * 2 + 1)
    angle = np.minimum(down * 3.25, 2.25)  # a sphere down to its tangent cone
    cone = down * 3.25 - angle
    girth, y = np.sin(angle) - cone * 0.57, -np.cos(angle) + cone * 0.74
    longitude = column(np.linspace(-np.pi / 2, np.pi / 2, gores * facets + 1))
    mesh = at + size * (np.sin(longitude) * girth + 1j * (y - 0.11 * np.cos(longitude) * girth))
    left, right = mesh[:-1], mesh[1:]
    panels = polygon(
        left[:, :-2:2], left[:, 1::2], left[:, 2::2], right[:, 2::2], right[:, 1::2], right[:, :-2:2]
    )
    strip = column(np.arange(gores * facets))
    colours = silks[_patterns(strip // facets, np.arange(rows))[pattern] % len(silks)]
    facing = np.cos((longitude[1:] + longitude[:-1]) / 2 + 0.5) * np.sin(angle[1::2] * 0.8 + 0.65)
    tones = 0.6 * facing - 0.38 - 0.08 * (strip % facets - (facets - 1) / 2)
    basket = at + size * 1.66j
    wicker = rgb("b9803f")
    canvas.fill(ellipse(at + size * 1.37j, size * 0.21, 0.22), darker(silks[0], 0.6))
    canvas.fill(
        bar(
            at + size * (np.array([-0.2, -0.08, 0.08, 0.2]) + 1.36j),
            basket + size * np.array([-0.11, -0.05, 0.05, 0.11]),
            0.4 + radius * 0.006,
        ),
        plants.BARK,
    )
    canvas.fill(leaf(at + size * 1.52j, -1j * size * np.array([0.2, 0.12]), 0.4), palette("ff9a2e fff3b0"))
    canvas.fill(panels, mix(toned(colours, tones), hour.sky[2], haze))
    if radius > 45:
        canvas.fill(ribbon(mesh[facets:-1:facets], radius * 0.005), INK, 0.3)
        crew = basket + size * np.array([-0.065, 0, 0.065])
        canvas.fill(disc(crew, radius * 0.034), dice.picks(RAINBOW, 3))
        canvas.fill(
            disc(crew - size * 0.052j, radius * 0.022), dice.picks(palette("f6c9a0 c98d5e 8a5a3c"), 3)
        )
    weave = np.array([-0.12, -0.1 + 0.17j]) @ [1 - steps(7), steps(7)]
    bands = polygon(weave[:-1], weave[1:], -weave[1:].conj(), -weave[:-1].conj())
    canvas.fill(
        basket + size * bands,
        mix(toned(wicker, np.array([-0.45, 0.15, -0.1, 0.1, -0.15, 0])), hour.sky[2], haze),
    )
