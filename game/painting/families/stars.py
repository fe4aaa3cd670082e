"""A chart of the heavens: the planets on their orbits within a graduated ring, among the constellations."""

import numpy as np

from game.painting.canvas import HEIGHT, MIDDLE, SIDES, WHOLE, WIDTH, Canvas, Steps
from game.painting.clipart import engrave, figure
from game.painting.colour import (
    CREAM,
    GOLD,
    INK,
    WHITE,
    Colour,
    brightness,
    lighter,
    mix,
    palette,
    ramp,
    rgb,
    toned,
)
from game.painting.dice import Dice
from game.painting.shapes import (
    TAU,
    arc,
    bar,
    between,
    box,
    column,
    disc,
    ellipse,
    hoop,
    leaf,
    placed,
    ribbon,
    spaced,
    spokes,
    star,
    steps,
)

NEBULAE = (
    "0f8f9c 134f8f 111a55 3a1f7a b0358a",
    "2a7fd6 1a3a9c 0d1547 14506a 1fa58a",
    "e0684a 8f2a70 241458 1f3a95 2f95c8",
    "8a4fd0 3a2a9c 10194f 12558a 2fb0b8",
)
PLANETS = (
    "f7dfb5 d9834a fff1d6 b5532f efb878", "7fe0e8 2f9fd6 c8f5f0 1f6fc0", "f2643a c23a2f ff9f66",
    "ffe08a e8a83f fff3c8 c9853a", "c9a0f5 7a4fd0 f5c8f0 5a3ab0", "ff9fb8 e04f86 ffe0d6",
    "a5e8a0 2fa87f e6f7b8", "5f8cf7 2a45c0 a8d0ff",
)  # fmt: skip
BEASTS = (
    "swan", "whale", "horse", "scorpion", "crab", "dolphin", "eagle", "fish", "rabbit", "dove", "deer",
    "owl", "goat", "butterfly",
)  # fmt: skip
STARLIGHT = palette("ffffff fff1c0 ffd98a bfe0ff ffc8d8")
RADIUS = 455  # of the ring


def compose(canvas: Canvas, dice: Dice) -> Steps:
    nebula = palette(dice.in_turn(NEBULAE))
    sun = MIDDLE + dice.pick((0, 0, -240, 240))
    yield from _heavens(canvas, dice, nebula, sun)
    canvas.fill(bar(sun + 130 * spokes(28), sun + 1200 * spokes(28), 0.9), GOLD, 0.45)
    canvas.fill(hoop(sun, np.arange(RADIUS + 110, 1100, 110), 0.9), GOLD, 0.45)
    _ring(canvas, dice, sun, nebula)
    yield
    taken = [(sun, RADIUS + 18.0)]
    spots = dice.uniform(85, WIDTH - 85, 500) + 1j * dice.uniform(85, HEIGHT - 85, 500)
    rooms = np.minimum.reduce(
        [
            np.geomspace(140, 78, 500),
            735 - abs(spots.real - 750),
            485 - abs(spots.imag - 500),
            abs(spots - sun) - RADIUS - 19,
        ]
    )
    order = np.argsort(-rooms, kind="stable")[: np.count_nonzero(rooms > 70)]
    spots, rooms = spots[order], rooms[order]
    for name, index in zip(dice.shuffled(BEASTS), spaced(spots, rooms, taken), strict=False):
        _constellation(canvas, dice, name, spots[index], rooms[index] * 1.72, nebula)
        yield
    spots = dice.scatter(65 + 65j, complex(WIDTH - 65, HEIGHT - 55), 26)
    for number, index in enumerate(spaced(spots, dice.uniform(44, 60, len(spots)), taken)):
        (_asterism, _galaxy, _asterism, _comet, _asterism)[number % 5](canvas, dice, spots[index])
    yield
    orbits = np.linspace(148, 338, 7)
    canvas.fill(hoop(sun, orbits[::2], 1.5), GOLD)
    for orbit in orbits[1::2]:
        canvas.fill(disc(sun + orbit * spokes(int(orbit * 0.7)), 1.5), GOLD)
    _sun(canvas, sun)
    angle, sizes = dice.uniform(0, 7), (24, 33, 40, 34, 70, 54, 44)
    for number, (orbit, size, codes) in enumerate(zip(orbits, sizes, dice.shuffled(PLANETS), strict=False)):
        angle += 2.4 + dice.uniform(-0.15, 0.15)  # the golden angle keeps them apart
        _planet(
            canvas,
            dice,
            sun + orbit * np.exp(1j * angle),
            size,
            palette(codes),
            np.exp(1j * angle),
            ringed=number in (2, 5),
        )
        yield
    _frame(canvas)
    canvas.finish(dice, mottle=0.03)


def _heavens(canvas: Canvas, dice: Dice, nebula: Colour, sun: complex) -> Steps:
    """Clouds of gas in strokes that wind round the sun, and the stars."""
    size = (375, 250)
    x, y = np.meshgrid(steps(size[0]) - 0.5, steps(size[1]) - 0.5)
    density = (
        0.5
        + 0.55 * ((x + 1j * y) * dice.heading()).real
        + 0.3 * dice.noise(5, 4, size)
        + 0.12 * dice.noise(14, 9, size)
    )
    canvas.fill_field(WHOLE, ramp(nebula, density))
    yield
    at = dice.scatter(0, complex(WIDTH, HEIGHT), 21, 19)
    here = density[np.clip(at.imag / 4, 0, 249).astype(np.intp), np.clip(at.real / 4, 0, 374).astype(np.intp)]
    swirl = np.where(np.abs(at - sun) < RADIUS, 0, 0.25 * dice.wave(at.real + at.imag, 420))
    reach = 1j * np.exp(1j * (np.angle(at - sun) + swirl)) * dice.uniform(16, 32, len(at))
    canvas.fill(
        leaf(at - reach, 2 * reach, 0.15, 5),
        ramp(nebula, here + dice.uniform(-0.11, 0.11, len(at))) * dice.uniform(0.92, 1.28, len(at), 1),
    )
    dust = dice.scatter(0, complex(WIDTH, HEIGHT), 27)
    canvas.fill(
        placed(spokes(8), dust, 0.7 + dice.uniform(0, 1.2, len(dust)) ** 3), dice.picks(STARLIGHT, len(dust))
    )
    bright = dice.scatter(0, complex(WIDTH, HEIGHT), 98)
    canvas.fill(star(bright, dice.uniform(4, 12, len(bright)), 4, 0.24), dice.picks(STARLIGHT, len(bright)))
    yield


def _ring(canvas: Canvas, dice: Dice, at: complex, nebula: Colour) -> None:
    """Degrees outside, and the phases of the moon within."""
    inner, turns = RADIUS - 68, np.arange(28) / 28
    enamel = ramp(np.r_[nebula, nebula[::-1]], (turns + dice.uniform(0, 1)) % 1)
    canvas.fill(
        between(arc(at, RADIUS, turns, turns + 1 / 28, 5), arc(at, inner, turns, turns + 1 / 28, 5)),
        toned(enamel, np.resize([-0.45, -0.15], 28)),
    )
    canvas.fill(hoop(at, RADIUS - 6, 16), lighter(GOLD, 0.35))
    degrees = spokes(280)
    canvas.fill(
        bar(at + degrees * (RADIUS - 14), at + degrees * (RADIUS - np.resize([0, 7, 7, 7, 7], 280)), 1.2), INK
    )
    canvas.fill(hoop(at, np.array([RADIUS + 7, inner, inner - 6]), np.array([2.2, 3.5, 1.2])), GOLD)
    canvas.fill(bar(at + spokes(28) * inner, at + spokes(28) * (RADIUS - 14), 1.6), GOLD)
    canvas.fill(leaf(at + (RADIUS + 7) * spokes(56), spokes(56) * np.resize([22, 11], 56), 0.4, 3), GOLD)
    out = spokes(28) * np.exp(1j * np.pi / 28)
    moons, limb = at + (inner + 27) * out, arc(0, 1, -0.25, 0.25, 15)
    canvas.fill(disc(moons, 20), GOLD)
    canvas.fill(disc(moons, 18.8), rgb("1b2457"))
    phase = column(2 * np.pi * (np.arange(28) % 14 + 0.5) / 14)
    lit = between(limb + 0 * phase, np.cos(phase) * limb.real + 1j * limb.imag) * np.sign(np.sin(phase))
    canvas.fill(placed(lit, moons, 18.8j * out), rgb("fff3d0"))
    canvas.fill(disc(column(moons) + dice.within(13, 28, 4), dice.uniform(1.5, 4, 28, 4)), rgb("7f86b0"), 0.3)
    canvas.fill(
        star(column(at + (inner + 27) * out * np.exp(0.08j)) + column(out) * (-14, 14), 4, 4, 0.35), GOLD
    )


def _sun(canvas: Canvas, at: complex) -> None:
    t = steps(14)
    flame = ribbon(52 + 70 * t + 7j * np.sin(8 * t), 22 * (1 - t))
    canvas.fill(bar(at + 60 * spokes(96), at + spokes(96) * np.resize([128, 104], 96), 1), GOLD)
    canvas.fill(placed(flame, at, spokes(12) * np.exp(1j * np.pi / 12)), rgb("f7862a"))
    canvas.fill(placed(np.array([50 - 15j, 138, 50 + 15j]), at, spokes(12)), rgb("ffd95e"))
    canvas.fill(placed(np.array([50, 138, 50 + 15j]), at, spokes(12)), rgb("eda12f"))
    canvas.fill(disc(at, np.array([66, 62, 52])), palette("d9731f ffc53d ffd966"))
    line, sides = rgb("a8501a"), np.array([-1, 1])
    canvas.fill(disc(at + 32 * sides + 14j, 10), rgb("ffa552"))
    taper = 3 * np.sin(np.pi * (0.1 + 0.8 * steps(12)))
    features = np.r_[
        arc(at + 22 * sides - 14j, 12, 0.08, 0.42, 12),
        arc(at + 22 * sides - 6j, 21, 0.64, 0.86, 12),
        arc(at + np.array([8j, 4j]), np.array([26, 8]), 0.12, 0.38, 12),
    ]
    canvas.fill(ribbon(features, taper), line)
    canvas.glow(at, 150, rgb("ffa83d"), 0.3)


def _planet(
    canvas: Canvas, dice: Dice, at: complex, radius: float, colours: Colour, away: complex, ringed: bool
) -> None:
    tilt = radius * np.exp(1j * dice.uniform(-0.6, 0.6))

    def rings(start: float) -> None:
        halves = between(
            *(arc(0, np.array(rims), start, start + 0.5, 30) for rims in ([1.3, 1.58, 1.9], [1.53, 1.84, 2]))
        )
        canvas.fill(at + tilt * (halves.real + 0.3j * halves.imag), lighter(colours[:3], 0.35))

    canvas.fill(disc(at, radius + 4), colours[0], 0.22)
    if ringed:
        rings(0.5)
    canvas.fill(disc(at, radius), colours[0])
    (_belts if radius > 36 else _craters)(canvas, dice, at, tilt, colours)
    limb = arc(0, 1, -0.25, 0.25, 22)
    canvas.fill(
        at
        + radius
        * away
        * between(np.tile(limb, (3, 1)), column([0.15, 0.45, 0.72]) * limb.real + 1j * limb.imag),
        rgb("160f4a"),
        0.2,
    )
    if ringed:
        rings(0)
    elif radius > 30:
        canvas.fill(hoop(at, radius + 15, 0.8), GOLD)
        canvas.fill(disc(at + (radius + 15) * dice.heading(2), np.array([5.5, 3.5])), CREAM)


def _belts(canvas: Canvas, dice: Dice, at: complex, tilt: complex, colours: Colour) -> None:
    across, count = steps(24) * 2 - 1, int(abs(tilt) / 4.5)
    for band, latitude in enumerate(np.linspace(-1.1, 1.15, count) + dice.uniform(-0.07, 0.07, count)):
        sag = (1 - across**2) * np.cos(latitude) * (0.16 + 0.02 * np.sin(8 * across + band * 2))
        edge = across * np.cos(latitude) + 1j * (np.sin(latitude) + sag)
        cap = arc(0, 1, latitude / TAU, 0.5 - latitude / TAU, 30)
        canvas.fill(
            at + tilt * np.r_[edge, cap],
            mix(colours[0], colours[(band + 1) % len(colours)], dice.uniform(0.4, 1)),
        )
    storm = ellipse(at + tilt * (0.25 + 0.35j), tilt * np.array([0.24, 0.16]), 0.55)
    canvas.fill(storm, np.array([colours[2], colours[1]]))


def _craters(canvas: Canvas, dice: Dice, at: complex, tilt: complex, colours: Colour) -> None:
    spots = np.sqrt(np.linspace(0.03, 0.66, 10)) * np.exp(2.4j * np.arange(10))
    sizes = tilt * dice.uniform(0.14, 0.3, 10) * (1.15 - 0.8 * np.abs(spots))
    canvas.fill(disc(at + tilt * spots + 0.8j, sizes * 1.15), colours[2])
    canvas.fill(disc(at + tilt * spots, sizes), colours[1])


def _frame(canvas: Canvas) -> None:
    """A scale of dark and pale bars, as round a sea chart."""
    for start, along, length in SIDES:
        canvas.fill(start + along * box(0, length, 15), GOLD)
        canvas.fill(start + along * box(np.arange(0, length, 50) + 12.5 + 6j, 25, 7), INK)
        canvas.fill(start + along * box(0, length, 4), INK)


def _asterism(canvas: Canvas, dice: Dice, at: complex) -> None:
    walk = np.cumsum(
        dice.uniform(18, 30, 6) * dice.heading() * np.exp(1j * np.cumsum(dice.uniform(-0.6, 1.6, 6)))
    )
    walk += at - walk.mean()
    canvas.fill(bar(walk[:-1], walk[1:], 1.1), CREAM)
    canvas.fill(star(walk, dice.uniform(4, 8, 6), 5, 0.48), lighter(GOLD, 0.4))


def _galaxy(canvas: Canvas, dice: Dice, at: complex) -> None:
    t, tint = dice.uniform(0, 1, 150), dice.pick(palette("ff9fd6 8fe0ff ffd98a"))
    arms = (5 + 44 * t) * np.exp(6j * t) * np.resize([1, -1], 150) + dice.within(4, 150)
    canvas.fill(
        placed(spokes(7), at + dice.heading() * (arms.real + 0.6j * arms.imag), 2.4 - 1.5 * t),
        mix(WHITE, tint, t**0.5),
    )
    canvas.glow(at, 26, tint, 0.6)


def _comet(canvas: Canvas, dice: Dice, at: complex) -> None:
    back = dice.heading()
    head, fan = at - 34 * back, back * np.exp(1j * np.linspace(-0.2, 0.2, 5))
    canvas.fill(
        leaf(head, fan * (62, 84, 100, 80, 66), 0.06, 6), palette("8fe0ff fff1c0 ffd98a fff1c0 ff9fd6")
    )
    canvas.fill(star(head, 13, 5, 0.5), lighter(GOLD, 0.5))
    canvas.glow(head, 24, GOLD, 0.4)


def _constellation(canvas: Canvas, dice: Dice, name: str, at: complex, size: float, nebula: Colour) -> None:
    """A figure in the colours of the night, edged in gold, and the stars that suggest it."""
    art, flip, turned = figure(name, size), dice.chance(0.5), size * np.exp(1j * dice.uniform(-0.3, 0.3))
    luma = brightness(art.colours)
    tint = dice.pick(palette("3584e8 1fa5c0 7560e6 a84ac0"))
    engrave(
        canvas,
        name,
        at,
        turned,
        flip,
        mix(nebula[2], tint, 0.15 + 0.75 * (luma - luma.min()) / np.ptp(luma)),
        GOLD,
    )
    outline = at + turned * 0.8 * (-art.points.conj() if flip else art.points)
    # The farthest points in several directions, joined through two in the body.
    tips = outline[((outline - at) * column(spokes(6) * dice.heading())).real.argmax(1)]
    body = np.array([tips[:3].mean(), tips[3:].mean()]) * 0.55 + 0.45 * at
    canvas.fill(bar(np.r_[tips, body[0]], np.r_[np.repeat(body, 3), body[1]], 1), STARLIGHT[3])
    stars = np.r_[tips, body]
    canvas.fill(disc(stars, 6), CREAM, 0.25)
    canvas.fill(star(stars, dice.uniform(7, 12, 8) * min(1, size / 190), 4, 0.33), WHITE)
