"""Coloured houses that climb a hill above their harbour."""

from typing import Any

import numpy as np

from game.painting import plants, sky
from game.painting.canvas import WIDTH, Canvas, Steps
from game.painting.clipart import stand
from game.painting.colour import CREAM, GOLD, INK, RAINBOW, Colour, darker, lighter, mix, palette, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import (
    arc,
    bar,
    between,
    box,
    column,
    curve,
    disc,
    leaf,
    placed,
    polygon,
    ribbon,
    rosette,
    shrunk,
    spokes,
    steps,
    under,
)

WALLS = (
    "e8553f f59b3c f9cf58 f4a6a0 fbe9cf d9667f 62b6ad 7ba7d9 f07f56",
    "f7b2bd ffd98e a8dcc0 8fc7ec c3abe6 fff1dc ff9c85 f9e27d",
    "cf3b3b f2b632 2a7fb8 2f9e83 f6ead2 e8763a 7a57a8 58b9d6",
    "fdf6e8 fdf6e8 f6e3c4 4aa3d8 f8c95c f2937a 9fd6dc fdf6e8 e4718f",
)
ROOFS = palette("c9502f b5432f d9703c a6412f 46507a 2f7f86")
TRIMS = palette("1f6f5c 24558f 8f2f3a 2a8f9c 5a3b6e")
GREENS = palette("2f8a57 4c9f45 1f7560 74ad3f 3d9461 e873a6")
LAMPLIGHT = palette("ffd866 ffe9a0 ffb84d")
EMBERS = rgb("ff9a2a")
QUAY = rgb("c9ab8c")


def compose(canvas: Canvas, dice: Dice) -> Steps:
    hour, walls = dice.in_turn(sky.HOURS), palette(dice.pick(WALLS))
    shore, summit = dice.uniform(735, 800), dice.uniform(200, 820)
    canvas.mirrored = dice.chance(0.5)
    sun = complex(dice.uniform(1150, 1370), dice.uniform(110, 210))
    sky.sky(canvas, dice, hour, 560, sun, eddies=3)
    for along in (150, 560, 960, 1370):
        at = complex(along + dice.uniform(-90, 90), dice.uniform(110, 330))
        if abs(at - 40j - sun) > 190:
            sky.cloud(canvas, dice, at, dice.uniform(200, 330), hour.cloud)
    sky.birds(canvas, dice, sun + 90j, 9, CREAM if hour.night else darker(hour.sky[0], 0.4))
    yield
    town, x = _Town(canvas, dice, hour, walls), np.linspace(-20, WIDTH + 20, 60)
    for top, haze in ((395, 0.3), (440, 0.6)):
        hills = x + 1j * (top + 45 * dice.wave(x, 600))
        tint = mix(hour.sky[2], darker(mix(hour.water, GREENS[2], 0.2), 0.1), haze + 0.12)
        canvas.fill(under(hills, 640), tint)
        woods = (hills + dice.uniform(-12, 12, 3, 60) + 1j * column([6, 30, 54])).ravel()
        plants.firs(canvas, dice, woods, dice.uniform(20, 36, 180), dice.varied(tint, 0.12, 180), 3)
    climb = 235 + 300 * np.exp(-(((x - summit) / dice.uniform(330, 600)) ** 2)) + 26 * dice.wave(x, 500)
    mill = summit + dice.uniform(430, 620)
    town.windmill(complex(mill, shore - 75 - 0.93 * np.interp(mill, x, climb)))
    for rise in (1, 0.84, 0.66, 0.46, 0.24, 0):
        yield from town.street(x + 1j * (shore - 26 - climb * rise * 0.93), rise, summit)
    town.quay(shore)
    yield from sky.water(canvas, dice, hour, shore, 1.1, 0.1)
    side = dice.sign()
    town.lighthouse(complex(750 + side * dice.uniform(590, 650), 945))
    berths = np.linspace(230, WIDTH - 230, 6) - side * 120 + dice.uniform(-35, 35, 6)
    for berth, out in zip(dice.shuffled(berths.tolist()), np.linspace(0.2, 0.86, 6), strict=True):
        town.boat(complex(berth, shore + out * (1000 - shore)), 85 + 110 * out, dice.chance(0.6))
    canvas.finish(dice)


class _Town:
    def __init__(self, canvas: Canvas, dice: Dice, hour: sky.Hour, walls: Colour) -> None:
        self.canvas, self.dice, self.hour, self.walls = canvas, dice, hour, walls
        self.lamps = 0.85 if hour.night else 0.35 if hour is sky.SUNSET or hour is sky.EMBER else 0
        self.haze, self.last_wall = 0.0, 0

    def seen(self, colour: Colour) -> Colour:
        """A colour in this light, at the distance of the street being built."""
        if self.hour.night:
            colour = colour * (0.7, 0.67, 0.76) + (0, 0, 26)
        return colour + (self.hour.sky[2] - colour) * self.haze

    def fill(self, shapes: Any, colour: Colour) -> None:
        self.canvas.fill(shapes, self.seen(colour))

    def street(self, ground: Any, rise: float, summit: float) -> Steps:
        dice, scale = self.dice, 1 - 0.42 * rise
        self.haze = 0.16 * rise
        self.fill(between(ground - 45j * scale, ground + 110j), darker(GREENS[2], 0.3))
        feet = ground[::2] + dice.uniform(-20, 20, 30) - 30j * scale
        greens = self.seen(dice.varied(dice.picks(GREENS[:5], 30), 0.1, 30))
        plants.trees(self.canvas, dice, feet, dice.uniform(55, 105, 30) * scale, greens)
        x, gardens = dice.uniform(-50, -10), []
        while x < WIDTH:
            width = dice.uniform(74, 118) * scale
            foot = complex(x, np.interp(x + width / 2, ground.real, ground.imag))
            if rise == 1 and x <= summit < x + width:
                self.tower(foot, width)
            elif rise and dice.chance(0.1 + 0.5 * rise * abs(x - summit) / 1000):
                gardens.append(foot + width / 2)
            else:
                self.house(foot, width, dice.integer(2, 3) + (not rise), scale, shop=not rise)
                if rise and dice.chance(0.2):
                    gardens.append(foot + width + 12j)
            x += width
            yield
        if count := len(gardens):
            feet, greens = np.array(gardens), self.seen(dice.picks(GREENS, count))
            cypress = leaf(feet + 26 * scale, -1j * dice.uniform(110, 150, count) * scale, 0.2, 9, 0.8)
            self.fill(cypress, darker(GREENS[2], 0.25))
            self.fill(shrunk(cypress, 0.7) - 3 * scale, GREENS[2])
            plants.trees(self.canvas, dice, feet, dice.uniform(70, 100, count) * scale, greens, 22)

    def house(self, foot: complex, width: float, floors: int, scale: float, shop: bool) -> None:
        dice = self.dice
        self.last_wall = (self.last_wall + dice.integer(1, len(self.walls) - 1)) % len(self.walls)
        wall, trim = self.walls[self.last_wall], dice.pick(TRIMS)
        storey = dice.uniform(33, 39) * scale
        height, front = (floors + 0.25) * storey, width * 0.84
        top, cellar = foot - 1j * height, 0 if shop else 60
        self.fill(box(top + front, width - front, height + cellar), darker(wall, 0.36))
        self.fill(box(top, front, height + cellar), wall)
        bricks = top + dice.uniform(0, front - 11, 9) + 1j * dice.uniform(0, height, 9)
        self.fill(box(bricks, 10 * scale, 3.5 * scale), darker(wall, 0.1))
        self.roof(top, front, width - front, scale, wall)
        bays = 3 if front > 80 * scale else 2
        across = top + front * (np.arange(bays) + 0.5) / bays
        sills = (across + 1j * storey * column(np.arange(floors - shop) + 0.92)).ravel()
        self.windows(sills, scale, wall, trim, shutters=bays == 2)
        if shop:
            self.shop(foot, front, storey, trim)

    def roof(self, top: complex, front: float, side: float, scale: float, wall: Colour) -> None:
        dice, tiles, kind = self.dice, self.dice.pick(ROOFS), self.dice.uniform(0, 1)
        pitch = dice.uniform(20, 28) * scale if kind < 0.5 else front * dice.uniform(0.4, 0.55)
        stack = top + front * dice.uniform(0.65, 0.8) - 1j * (pitch + 6 * scale)
        self.fill(box(stack, 9 * scale, pitch), darker(wall, 0.2))
        self.fill(box(stack - 1.5, 9 * scale + 3, 3), darker(tiles, 0.3))
        if kind < 0.5:
            self.fill(box(top, front, 5 * scale), darker(wall, 0.25))
            across = np.linspace(0, 1, 15)
            eaves = top - 4 + across * (front + side + 8)
            ridge = top + 12 * scale + across * (front + side - 24 * scale) - 1j * pitch
            tones = np.tile([0.1, -0.12], 7) - 0.25 * (across[1:] > 0.8)
            self.fill(polygon(eaves[:-1], eaves[1:], ridge[1:], ridge[:-1]), toned(tiles, tones))
            courses = np.array([0, 0.36, 0.7])
            left, right = (eaves[end] + (ridge[end] - eaves[end]) * courses for end in (0, -1))
            self.fill(bar(left, right, np.array([2.6, 1, 1]) * scale), darker(tiles, 0.3))
            return
        apex = top + front / 2 - 1j * pitch
        self.fill(polygon(apex, apex + side + 6, top + front + side + 4, top + front), darker(tiles, 0.15))
        if kind < 0.78:
            self.fill(polygon(top + 1j, apex, top + front + 1j), wall)
            verge = np.array([top - 3 + 2j, apex, top + front + 3 + 2j])
            self.fill(between(verge, verge + 8j * scale), darker(wall, 0.25))
            self.fill(between(verge - 4j * scale, verge + 3j * scale), tiles if kind < 0.66 else CREAM)
        else:
            if kind < 0.9:
                half = (
                    np.repeat([-1, -0.74, -0.48, -0.22], 2) - 1j * np.array([0, 1, 1, 2, 2, 3, 3, 4]) * 0.29
                )
            else:
                half = np.r_[
                    -1,
                    curve(-1 - 0.16j, -0.45 - 0.2j, -0.42 - 0.8j, 7),
                    curve(-0.42 - 0.8j, -0.4 - 1.25j, -1.25j, 6),
                ]
            outline = np.r_[half, -half[::-1].conj()]
            gable = top + front / 2 + outline.real * front / 2 + 1j * outline.imag * pitch
            self.fill(gable - 2.5j * scale, CREAM)
            self.fill(gable + 1j, wall)
        attic = top + front / 2 - 0.36j * pitch
        self.fill(disc(attic, 6.5 * scale), CREAM)
        self.canvas.fill(disc(attic, 4.6 * scale), self.glass(1)[0])

    def glass(self, count: int) -> Colour:
        lit = column(self.dice.uniform(0, 1, count) < self.lamps)
        dark = mix(rgb("23305a"), self.hour.sky[1], self.dice.uniform(0, 0.4, count))
        return np.where(lit, self.dice.picks(LAMPLIGHT, count), dark)

    def windows(self, sills: Any, scale: float, wall: Colour, trim: Colour, shutters: bool) -> None:
        dice = self.dice
        pane = np.r_[-6, arc(-15j, 6, 0.5, 1, 7), 6] if dice.chance(0.35) else box(-6 - 20j, 12, 20)
        if shutters:
            self.fill(placed(box(-13.5 - 20j, 27, 20), sills, scale), trim)
        self.fill(
            placed((pane + 10j).real * 1.28 + 1j * ((pane + 10j).imag * 1.17 - 10), sills, scale), CREAM
        )
        self.canvas.fill(placed(pane, sills, scale), self.glass(len(sills)))
        if self.hour.night:
            self.canvas.glow(sills.mean() - 10j, 30 * scale, EMBERS, 0.2)
        self.fill(placed(_GLAZING_BARS, sills, scale), CREAM)
        self.fill(placed(box(-9 + 1.6j, 18, 2.6), sills, scale), darker(wall, 0.3))
        planted = sills[dice.uniform(0, 1, len(sills)) < 0.3]
        self.fill(placed(_WINDOW_BOX, planted, scale), GREENS[0])
        blooms = column(planted) + scale * np.array([-7, -2.5 - 2j, 2 + 1j, 6.5 - 1j])
        self.fill(disc(blooms, 2.2 * scale), dice.pick(plants.PETALS[1:4]))

    def shop(self, foot: complex, front: float, storey: float, trim: Colour) -> None:
        door = foot + front - 15
        self.fill(np.r_[door - 10, arc(door - 22j, 10, 0.5, 1, 9), door + 10], CREAM)
        self.fill(np.r_[door - 8, arc(door - 22j, 8, 0.5, 1, 9), door + 8], trim)
        self.fill(disc(door + 4 - 13j, 1.3), GOLD)
        self.fill(box(foot + 4 - 1j * storey, front - 34, storey - 3), trim)
        self.canvas.fill(box(foot + 7 - 1j * storey, front - 40, storey - 7), LAMPLIGHT[1])
        wares = foot + 12 + (front - 50) * steps(5) - 10j
        self.fill(disc(wares, 3.2), self.dice.picks(RAINBOW, 5))
        stripe = (front - 26) / 7
        hems = foot + stripe * (np.arange(7) + 0.5) - 1j * (storey - 9)
        canopy = np.r_[arc(0, stripe / 2, 0, 0.5, 6), -stripe / 2 - 13j, stripe / 2 - 13j]
        self.fill(placed(canopy, hems, 1), mix(self.dice.pick(RAINBOW), CREAM, np.arange(7) % 2))

    def tower(self, foot: complex, width: float) -> None:
        stone, dome = rgb("fbe9cf"), self.dice.pick(palette("2f8f96 2a6cc0 d9703c"))
        top, radius = foot + width / 2 - 135j, 24
        self.fill(box(top - radius, 2 * radius, 200), darker(stone, 0.3))
        self.fill(box(top - radius, 1.55 * radius, 200), stone)
        half = np.r_[curve(-radius, -radius - 10 - 26j, -9 - 38j, 9), curve(-9 - 38j, -1 - 44j, -64j, 5)]
        self.fill(top + np.r_[half, -half[::-1].conj()], darker(dome, 0.25))
        self.fill(top + np.r_[half, -0.4 * half[::-1].real + 1j * half[::-1].imag], dome)
        self.fill(disc(top - 64j, 3.5), GOLD)
        self.fill(box(top - radius - 3 + np.array([0, 40j, 84j]), 2 * radius + 6, 4), darker(stone, 0.15))
        self.windows(top + np.array([-14, 4]) + 32j, 0.9, stone, dome, shutters=False)
        clock = top - 5 + 63j
        self.fill(disc(clock, 14), dome)
        self.canvas.fill(disc(clock, 11.5), CREAM)
        self.fill(bar(clock, clock + self.dice.heading(2) * (6, 10), 1.6), INK)

    def windmill(self, foot: complex) -> None:
        hub, arms = foot - 92j, spokes(4) * self.dice.heading()
        self.fill(foot + np.array([-30 + 70j, -14 - 88j, 14 - 88j, 30 + 70j]), darker(CREAM, 0.25))
        self.fill(foot + np.array([-30 + 70j, -14 - 88j, 6 - 88j, 14 + 70j]), CREAM)
        self.fill(arc(foot - 87j, 18, 0.5, 1, 12), ROOFS[0])
        self.fill(
            placed(box(14 - 8j + 10.5 * np.arange(5), 9, 16), hub, column(arms)), lighter(ROOFS[2], 0.7)
        )
        self.fill(bar(hub, hub + 68 * arms, 2.6), plants.BARK)

    def lighthouse(self, foot: complex) -> None:
        dice, paint = self.dice, self.dice.pick(RAINBOW[[0, 0, 5]])
        sky.wake(self.canvas, foot + 14j, 230, self.hour.water)
        rims = arc(0, np.linspace(40, 23, 7), 0, 0.5, 9)
        rims = foot + rims.real + 0.14j * rims.imag - 1j * column(np.linspace(0, 230, 7))
        stripes = mix(paint, CREAM, np.arange(6) % 2)
        self.fill(between(rims[:-1], rims[1:]), darker(stripes, 0.25))
        self.fill(between(rims[:-1, 3:], rims[1:, 3:]), stripes)
        self.windows(foot - 5 - 1j * np.array([44, 121, 197]), 0.85, CREAM, paint, shutters=False)
        lamp = foot - 252j
        self.canvas.fill(box(lamp - 16 - 16j, 32, 36), LAMPLIGHT[0])
        self.canvas.fill(disc(lamp, 8), CREAM)
        self.fill(box(lamp - 17 - 16j + np.array([0, 9, 23, 32]), 2, 36), INK)
        self.fill(box(lamp - 30 + 6j + np.linspace(0, 58.5, 8), 1.5, 14), INK)
        self.fill(box(lamp - 31 + np.array([5j, 19j]), 62, np.array([1.8, 6])), INK)
        self.fill(lamp + np.r_[curve(-23 - 15j, -8 - 24j, -46j, 6), curve(-46j, 8 - 24j, 23 - 15j, 6)], paint)
        self.canvas.glow(lamp, 45, LAMPLIGHT[0], 0.1 + 0.5 * self.lamps)
        rocks = foot + np.r_[np.linspace(-55, 55, 5) + 8j, np.linspace(-95, 95, 8) + 26j] + dice.within(6, 13)
        plants.boulders(
            self.canvas, rocks, dice.uniform(19, 30, 13), self.seen(dice.varied(rgb("9c8fa0"), 0.15, 13))
        )

    def quay(self, shore: float) -> None:
        dice, top = self.dice, shore - 26
        self.fill(box(1j * top, WIDTH, 27), darker(QUAY, 0.45))
        stones = np.arange(-20, WIDTH, 24) + column([0, 12, 0]) + 1j * (top + column([0, 9, 18]))
        tones = dice.uniform(-0.15, 0.15, *stones.shape) + column([0.25, 0, -0.2])
        self.fill(box(stones, 22.6, 7.8), toned(QUAY, tones))
        posts = np.linspace(-40, WIDTH + 40, 8) + dice.uniform(-30, 30, 8) + 1j * top
        tips = posts - 74j
        lines = curve(tips[:-1], (tips[:-1] + tips[1:]) / 2 + 44j, tips[1:], 17)
        self.fill(ribbon(lines, 0.9), INK)
        flags = placed(np.array([-4.5, 4.5, 11j]), lines[:, 1:-1], 1)
        self.canvas.fill(flags, lighter(dice.picks(RAINBOW, 7, 15), 0.15))
        self.fill(bar(posts, tips, 2.6), INK)
        self.fill(placed(np.array([-4, -7 - 13j, -19j, 7 - 13j, 4]), tips, 1), INK)
        self.canvas.fill(
            placed(np.array([-2.6 - 2j, -4.8 - 12j, 4.8 - 12j, 2.6 - 2j]), tips, 1), LAMPLIGHT[1]
        )
        for tip in tips:
            self.canvas.glow(tip - 6j, 30, EMBERS, 0.6 * self.lamps)
        for name in ("cat", "dog", "cat", "duck"):
            stand(self.canvas, name, complex(dice.uniform(30, WIDTH - 30), top + 1), 24, dice.chance(0.5))

    def boat(self, at: complex, length: float, rigged: bool) -> None:
        dice, paint, bow = self.dice, self.dice.pick(RAINBOW[[0, 1, 2, 4, 5]]), self.dice.sign()

        def part(shape: Any, colour: Colour) -> None:
            self.fill(at + length * (bow * shape.real + 1j * shape.imag), colour)

        sky.wake(self.canvas, at, length, self.hour.water)
        if rigged:
            leech, mast = (
                curve(-0.02 - 1.02j, -0.36 - 0.66j, -0.44 - 0.22j, 8),
                np.linspace(-1.02j, -0.22j, 8),
            )
            cloths = polygon(leech[:-1], leech[1:], mast[1:], mast[:-1])
            part(cloths, mix(CREAM, dice.pick(RAINBOW), np.arange(7) % 2 * 0.9))
            part(np.r_[curve(0.03 - 0.94j, 0.36 - 0.6j, 0.48 - 0.21j, 8), 0.07 - 0.24j], darker(CREAM, 0.06))
            part(bar(np.array([-0.1j, -0.21j]), np.array([-1.1j, -0.46 - 0.21j]), 0.016), plants.BARK)
            part(polygon(-1.1j, -0.14 - 1.08j, -1.04j), RAINBOW[0])
        else:
            part(
                bar(
                    np.array([0.2 - 0.1j, 0.2 - 0.55j]),
                    np.array([0.2 - 0.6j, 0.5 - 0.2j]),
                    np.array([0.014, 0.005]),
                ),
                plants.BARK,
            )
            part(box(-0.2 - 0.47j, 0.06, 0.12), darker(paint, 0.3))
            part(box(-0.27 - 0.36j, 0.32, 0.3), CREAM)
            part(box(-0.3 - 0.39j, 0.38, 0.035), paint)
            self.canvas.fill(
                at
                + length * placed(box(-0.033 - 0.32j, 0.066, 0.08), bow * np.array([-0.21, -0.11, -0.01]), 1),
                self.glass(3),
            )
        sheer, keel = (
            curve(-0.46 - 0.15j, -0.09j, 0.53 - 0.21j, 10),
            curve(-0.39 + 0.01j, 0.06j, 0.38 + 0.01j, 10),
        )
        lines = sheer + (keel - sheer) * column([0, 0.2, 0.5, 0.78, 1])
        part(
            between(lines[:-1], lines[1:]), np.array([CREAM, paint, darker(paint, 0.14), darker(paint, 0.5)])
        )
        part(disc(sheer[[2, 4, 6]] + 0.06j, 0.024), lighter(paint, 0.8))


_GLAZING_BARS = np.array(
    [
        -0.5,
        -0.5 - 11j,
        -6 - 11j,
        -6 - 12j,
        -0.5 - 12j,
        -0.5 - 21j,
        0.5 - 21j,
        0.5 - 12j,
        6 - 12j,
        6 - 11j,
        0.5 - 11j,
        0.5,
    ]
)
_WINDOW_BOX = rosette(0, 1, 7, 0.3, 3).real * 11 + 5j * rosette(0, 1, 7, 0.3, 3).imag + 1j
