"""Painted mandalas heaped on one another, each in colours of its own."""

from typing import Any

import numpy as np

from game.painting.canvas import MIDDLE, WHOLE, WIDTH, Canvas, Steps
from game.painting.colour import CREAM, GOLD, Colour, darker, lighter, mix, palette, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import (
    arc,
    between,
    column,
    curve,
    disc,
    leaf,
    placed,
    rosette,
    spaced,
    spokes,
    star,
)

# A wheel of colours, then the dark that sets them off.
SCHEMES = (
    ("e6264f ff7a29 ffc629 5fbf4a 0fb0b0 2470d6 7a3fcf e03fa8", "1d1445"),
    ("0f5fb0 14a8c8 2fcf9f f2d04a f79a3a 17a09a 4a4fd0 9a4fd0", "0b1f45"),
    ("c81f4f f2542d ffa62b ffd75e 17a398 f2709c a82a96 6a2a9c", "35103a"),
    ("1f4fb0 4fa8e6 ffc83d f26a3a d62f45 ffb84d 2fb5a8 2a78c8", "14215a"),
    ("ff4f81 ff8a5c ffcf45 4fd69a 1fb5d9 5f78f5 a55cf0 f055c0", "2c1859"),
)


def _symmetric(half: Any) -> Any:
    return np.r_[half, half[::-1].conj()]


# Petals stand on the imaginary axis, one unit wide, and reach to 1.
PETALS = (
    _symmetric(
        np.r_[curve(-0.42j, 0.42 - 0.66j, 0.68 - 0.24j, 10), curve(0.68 - 0.24j, 0.8 - 0.04j, 1, 5)[1:]]
    ),  # ogee
    _symmetric(curve(-0.5j, 0.62 - 0.52j, 1, 11)),  # lancet
    _symmetric(np.r_[-0.42j, curve(0.5 - 0.5j, 1 - 0.5j, 1, 12)]),  # round
    _symmetric(
        np.r_[curve(-0.5j, 0.45 - 0.62j, 0.48 - 0.32j, 6), curve(0.48 - 0.32j, 0.8 - 0.36j, 1, 6)[1:]]
    ),  # trefoil
)


def compose(canvas: Canvas, dice: Dice) -> Steps:
    codes, dark = dice.in_turn(SCHEMES)
    wheel, night = palette(codes), rgb(dark)
    canvas.fill(WHOLE, night)
    heart = MIDDLE + dice.pick((0, 0, -230, 230)) + dice.within(20)
    size = dice.uniform(400, 470)
    ring = heart + (size + 110) * spokes(9) * dice.heading()
    taken = [
        (heart, size * 0.8),
        *((at, 150.0) for at in ring if abs(at.imag - 500) < 570 and abs(at.real - 750) < 830),
    ]
    spots = dice.uniform(-20, WIDTH + 20, 700) + 1j * dice.uniform(-20, 1020, 700)
    spaced(spots, np.geomspace(150, 36, 700), taken)
    blossoms = dice.scatter(0, WIDTH + 1020j, 34, 30)
    for at, room in taken:
        blossoms = blossoms[np.abs(blossoms - at) > room * 1.1]
    canvas.fill(
        rosette(blossoms, dice.uniform(10, 16, len(blossoms)), 6, 0.6, 5), dice.picks(wheel, len(blossoms))
    )
    canvas.fill(disc(blossoms, 3.5), CREAM)
    turn = dice.uniform(0, 1)
    for at, room in taken[::-1]:
        start = np.angle(at - heart) / (2 * np.pi) + turn
        shades = (start + np.array([0, 0.125, -0.125, 0.5, 0.25])) % 1
        colours = (
            np.roll(wheel, dice.integer(0, 7), 0)[:: dice.sign()]
            if at == heart
            else wheel[(shades * len(wheel)).astype(np.intp) % len(wheel)]
        )
        yield from _Mandala(canvas, dice, at, colours, night).paint(room * 1.3)
    canvas.glow(heart, 130, GOLD, 0.15)
    canvas.finish(dice, vignette=0.2)


class _Mandala:
    """Rings from the outside in, each lying on the last."""

    def __init__(self, canvas: Canvas, dice: Dice, at: complex, colours: Colour, dark: Colour) -> None:
        self.canvas, self.dice, self.at, self.colours, self.dark = canvas, dice, at, colours, dark
        self.ring = 0

    def colour(self, ahead: int = 0) -> Colour:
        return self.colours[(self.ring + ahead) % len(self.colours)]

    def paint(self, radius: float) -> Steps:
        dice, fold, whole = self.dice, self.dice.pick((4, 6)), radius
        bands = dice.shuffled((self.beads, self.teeth, self.daisies, self.beads))
        while radius > 36:
            depth = min(radius * 0.56, dice.uniform(0.85, 1.15) * (47 + 0.065 * whole))
            count = fold * max(
                2, round(2 * np.pi * (radius - depth / 2) / (depth * dice.uniform(0.75, 1)) / fold)
            )
            shape = dice.pick(PETALS)
            if radius > 190:
                self.petals(radius, depth, count, shape, 0.5)
                radius -= depth * 0.3
            self.petals(radius, depth, count, shape, 0)
            radius -= depth * 0.78
            if radius > 62:
                width = min(radius * 0.2, dice.uniform(13, 19) + whole * 0.018)
                self.rim(radius, width)
                bands[self.ring % 4](radius - width / 2, width)
                radius -= width * 1.1
            self.ground(radius, depth)
            yield
        self.canvas.fill(
            rosette(self.at, radius * np.array([1, 0.9]), 8, 0.45), np.array([CREAM, self.colour()])
        )
        self.canvas.fill(
            disc(self.at, radius * np.array([0.42, 0.34, 0.16])), np.array([self.dark, GOLD, CREAM])
        )

    def annulus(self, outer: float, inner: float, colour: Colour) -> None:
        """Inner rings cover the hole, so a large disc need not be filled."""
        if inner < 60:
            self.canvas.fill(disc(self.at, outer), colour)
        else:
            eighths = np.arange(8) / 8
            self.canvas.fill(
                between(
                    arc(self.at, outer, eighths, eighths + 1 / 8, 16),
                    arc(self.at, inner, eighths, eighths + 1 / 8, 16),
                ),
                colour,
            )

    def ground(self, radius: float, depth: float) -> None:
        self.annulus(radius, radius - depth * 1.6, mix(self.dark, darker(self.colour(2), 0.6), 0.5))

    def rim(self, radius: float, width: float) -> None:
        self.annulus(radius + 3.2, radius - 2, self.dark)
        self.annulus(radius + 1.6, radius - width - 3, GOLD)
        self.annulus(radius - 0.8, radius - width + 0.8, darker(self.colour(1), 0.25))
        if radius - width < 60:
            self.canvas.fill(disc(self.at, radius - width + 0.8), GOLD)

    def petals(self, radius: float, depth: float, count: int, shape: Any, shift: float) -> None:
        out = spokes(count) * np.exp(2j * np.pi * shift / count)
        base, wide, colour = radius - depth, 2 * np.pi / count, self.colour()

        def layer(share: float, tint: Colour) -> None:
            bent = (base - 4 + (depth + 4) * share * shape.real) * np.exp(1j * wide * share * shape.imag)
            self.canvas.fill(placed(bent, self.at, out), tint)

        layer(1.05 if self.ring else 1.16, self.dark)
        layer(0.98, GOLD if self.ring % 2 else lighter(colour, 0.75))
        for share, tone in ((0.9, -0.16), (0.76, 0.02), (0.6, 0.22))[: 2 + (depth > 42)]:
            layer(share, toned(colour, tone))
        if not shift:
            reach = column(out) * depth * np.array([0.34 * np.exp(0.55j), 0.34 * np.exp(-0.55j), 0.5])
            plume = darker(self.colour(3), 0.3) if self.ring % 2 else CREAM
            self.canvas.fill(
                leaf(
                    column(self.at + out * (base + depth * 0.1)), reach[:, 2 * (depth < 36) :], 0.36, 8, 1.9
                ),
                plume,
            )
        self.canvas.fill(disc(self.at + out * (base + depth * 0.7), depth * 0.042), CREAM)
        self.ring += 1

    def beads(self, radius: float, width: float) -> None:
        at = self.at + radius * spokes(int(np.pi * radius / (width * 0.85)) * 2)
        self.canvas.fill(
            disc(at, width * np.resize([0.32, 0.18], len(at))),
            mix(CREAM, lighter(self.colour(2), 0.3), np.arange(len(at)) % 2),
        )

    def teeth(self, radius: float, width: float) -> None:
        out = spokes(int(2 * np.pi * radius / (width * 0.8)))
        self.canvas.fill(
            placed(np.array([-0.42 - 0.38j, 0.4, -0.42 + 0.38j]), self.at + radius * out, width * out),
            lighter(self.colour(2), 0.35),
        )

    def daisies(self, radius: float, width: float) -> None:
        out = spokes(int(2 * np.pi * radius / (width * 1.05)))
        self.canvas.fill(
            star(self.at + radius * out, width * 0.42 * out, 4, 0.42), lighter(self.colour(1), 0.8)
        )
