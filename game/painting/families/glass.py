"""A leaded window: the sun over hills and a river, with a tree in leaf and flowers at its foot."""

from typing import Any

import numpy as np

from game.painting.canvas import HEIGHT, LIGHT_SIZE, SIDES, WHOLE, WIDTH, Canvas, Steps
from game.painting.colour import CREAM, Colour, darker, lighter, mix, palette, ramp, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import (
    arc,
    bar,
    between,
    box,
    column,
    curve,
    disc,
    ellipse,
    inset,
    leaf,
    level,
    placed,
    ribbon,
    spaced,
    spokes,
    steps,
)

LEAD = rgb("1b1524")
SAIL = rgb("fff3c4")
CAME = 1.9  # half the width of a strip of lead
# The sky from the sun outward, then the hills from far to near.
VIEWS = (
    ("fff3a0 ffc233 ff8a2e f0486e a63cb0 4a3cc0 2340a8", "8a5fd6 4a6fe0 1fa6b8 22a868 7cc43a"),
    ("fffbc8 ffe45c b5eeb0 5fdce0 2fa8f0 2a6ce0 3a3fc0", "9a6fe0 2fb0a0 56bf4a b0d63a 2f9e55"),
    ("fff6d0 ffd98a ffa6a0 e884d0 9a86f0 4fa0f0 25bfd6", "5a4fd0 2f8fd6 1fb59a 6cc84a 1f9660"),
    ("ffffe6 c8f2ff 6fcdf5 3586ea 2f4fd0 4a2fa8 7a2a9c", "1f9fc0 4a4fc8 17877f 2fae7a 1a7a6a"),
)
CROWNS = (
    "d61f3a ff6a24 ffb02a ffe14d",
    "0f7a55 2fb04f 8fd63a e6f05a",
    "d62f8a ff6fae ffb3d1 fff0f0",
    "c8421f f08a1f ffd23a a8cf3a",
)
BLOOMS = palette("f0263f ff9a1f b04fe8 ff6fb5 fff3d0 ffd92e 4f7cff")
GREENS = palette("0c6b4a 1f9e4f 62c43f b0dc45")
JEWELS = palette("d61f3a ffb02a 1f5fd6 17a883 8a3cc8")


def compose(canvas: Canvas, dice: Dice) -> Steps:
    window = _Window(canvas, dice)
    heavens, hills = (palette(codes) for codes in dice.in_turn(VIEWS))
    canvas.mirrored = dice.chance(0.5)
    horizon, subject = dice.uniform(520, 600), dice.in_turn(("tree", "peacock", "ship"))
    sun = complex(dice.uniform(900, 1130) + 130 * (subject == "peacock"), horizon - dice.uniform(150, 300))
    canvas.fill(WHOLE, LEAD)
    yield from window.sky(sun, horizon, heavens)
    x = np.linspace(-30, WIDTH + 30, 200)
    for index, colour in enumerate(hills[: 1 if subject == "ship" else 5]):
        window.hill(
            x
            + 1j
            * (
                horizon
                - 25
                + index * (900 - horizon) / 4.4
                + (48 - 6 * index) * dice.wave(x, 680 + 60 * index)
            ),
            colour,
        )
        if index == 1:
            window.lake(horizon + 70, sun.real, heavens)
        yield
    if subject == "ship":
        window.lake(horizon + 30, sun.real, heavens)
        window.waves(horizon + 170)
        yield
        window.ship(complex(dice.uniform(400, 520), horizon + 235))
        yield
        for top in np.linspace(horizon + 235, 930, 3):
            window.waves(top)
            yield
    else:
        if subject == "tree":
            yield from window.tree(complex(dice.uniform(280, 430), 930), palette(dice.pick(CROWNS)))
        else:
            yield from window.peacock(complex(dice.uniform(540, 600), 660))
        yield from window.garden(150 if subject == "tree" else 110)
    spots = dice.uniform(1000, 1380, 20) + 1j * dice.uniform(120, 480 if subject == "ship" else 680, 20)
    for index in spaced(spots, np.full(20, 95), [(sun, 110.0)])[:3]:
        (window.gull if subject == "ship" else window.butterfly)(
            spots[index], dice.uniform(52, 72) * np.exp(1j * dice.uniform(-0.5, 0.5))
        )
    window.border()
    yield
    # Streaks only darken, since light would turn the lead grey.
    streaks = dice.noise(60, 150, LIGHT_SIZE) * 0.5 + dice.noise(170, 110, LIGHT_SIZE) * 0.4
    canvas.light += (streaks - 0.4) * np.array([0.09, 0.1, 0.07], np.float32)[:, None, None]
    canvas.glow(sun, 170, heavens[1], 0.25)


class _Window:
    def __init__(self, canvas: Canvas, dice: Dice) -> None:
        self.canvas, self.dice = canvas, dice

    def panes(self, shapes: Any, colours: Colour, leaded: bool = True, bright: str = "corner") -> None:
        """Pieces of glass. Those laid on bare lead need none of their own.

        A convex pane is `bright` towards a "corner", a curved strip along an "edge", others "nowhere".
        """
        dice, shapes = self.dice, shapes.reshape(-1, shapes.shape[-1])
        count, corners = shapes.shape
        colours, glass = dice.varied(colours.reshape(-1, 3), 0.13, count), inset(shapes, CAME)
        focus = column(glass[np.arange(count), dice.picks(np.arange(corners), count)])
        if bright == "edge":
            focus = between(glass[:, : corners // 2], glass[:, : corners // 2])
        with self.canvas.figures(count):
            if leaded:
                self.canvas.fill(inset(shapes, -CAME), LEAD)
            self.canvas.fill(glass, colours if bright == "nowhere" else darker(colours, 0.08))
            if bright != "nowhere":
                self.canvas.fill(focus + (glass - focus) * 0.74, colours * 1.03)
                self.canvas.fill(focus + (glass - focus) * 0.44, lighter(colours * 1.08, 0.08))

    def sky(self, sun: complex, horizon: float, colours: Colour) -> Steps:
        dice, inner, twist = self.dice, 150.0, self.dice.pick((0, 0.0005, -0.0005))
        while inner < 1300:
            outer = inner + dice.uniform(36, 54)
            count = int(inner / 9)
            cuts = (
                np.arange(count + 1) + np.resize(dice.uniform(-0.3, 0.3, count), count + 1)
            ) / count + dice.uniform(0, 1)
            skew = twist * 6000 / count / 9
            cells = between(
                arc(sun, inner, cuts[:-1], cuts[1:], 4), arc(sun, outer, cuts[:-1] + skew, cuts[1:] + skew, 4)
            )
            at = cells.mean(1)
            seen = (abs(at.real - WIDTH / 2) < WIDTH / 2) & (at.imag > 0) & (at.imag < horizon + 70)
            beams = 0.07 * np.sign(np.sin(9 * np.angle(at[seen] - sun)))
            self.panes(
                cells[seen],
                ramp(colours, (inner + 10) / 880 + beams + dice.uniform(-0.035, 0.035, len(beams))),
                leaded=False,
            )
            inner = outer
            yield
        turns = np.arange(24) / 24
        self.panes(
            between(arc(sun, 70, turns, turns + 1 / 24, 4), arc(sun, 150, turns, turns + 1 / 24, 4)),
            colours[1],
            leaded=False,
        )
        self.panes(
            leaf(sun + 30 * spokes(24), spokes(24) * np.resize([175, 120], 24), 0.2, 8),
            mix(colours[0], rgb("ffa21f"), np.resize([0.1, 0.85], 24)),
        )
        self.panes(np.c_[np.full(8, sun), arc(sun, 74, turns[::3], turns[::3] + 1 / 8, 8)], colours[0])
        self.panes(disc(sun, 30), CREAM)

    def hill(self, crest: Any, colour: Colour) -> None:
        self.canvas.fill(between(crest - 1j * CAME, crest + 200j), LEAD)
        for row in range(5):
            cuts = np.arange(-60, WIDTH + 60, 62) + self.dice.uniform(-18, 18, 27) + 31 * (row % 2)
            slant = self.dice.uniform(-16, 16, 27)
            upper, lower = (column(x[:-1]) + column(np.diff(x)) * steps(6) for x in (cuts, cuts + slant))
            cells = between(
                upper + 1j * (level(crest, upper) + 38 * row),
                lower + 1j * (level(crest, lower) + 38 * (row + 1)),
            )
            self.panes(cells, toned(colour, 0.22 - 0.16 * row), leaded=False, bright="edge")

    def lake(self, top: float, sun: float, heavens: Colour) -> None:
        self.canvas.fill(box(1j * top, WIDTH, 230), LEAD)
        for row in range(8):
            cuts = np.arange(-90, WIDTH + 120, 95) + self.dice.uniform(-30, 30, 18)
            x = column(cuts[:-1]) + column(np.diff(cuts)) * steps(7)
            upper, lower = (
                x + 1j * (top + 25 * r + min(r, 3) * 2.2 * np.sin(x / 34 + 2.2 * r)) for r in (row, row + 1)
            )
            shine = np.abs(x[:, 3] - sun) / (170 + 25 * row) + self.dice.uniform(-0.15, 0.15, 17)
            self.panes(
                between(upper, lower),
                ramp([heavens[0], heavens[1], rgb("6fe0f0"), rgb("1f8ae6"), rgb("2566d6")], shine),
                leaded=False,
                bright="edge",
            )

    def tree(self, foot: complex, crown: Colour) -> Steps:
        dice, bark = self.dice, rgb("9a5526")
        fork, middle = foot + dice.uniform(-40, 40) - 400j, foot + 30 - 680j
        tips = middle + np.array([-300 + 70j, 320 + 50j, -190 - 90j, 230 - 90j, -150j]) + dice.within(35, 5)
        t = steps(25)
        for index, tip in enumerate(tips):
            root = foot + (tip - middle).real * 0.17
            path = column([root, foot - 130j + (tip - middle).real * -0.03, fork - 150j, tip]).T @ np.array(
                [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3]
            )
            outline = ribbon(path[0] + (tip - middle).real * 0.07 * (1 - t), 40 * (1.22 - t))
            spans = np.arange(0, 24, 3)[:, None] + np.arange(4)
            self.panes(
                between(outline[spans], outline[::-1][spans]), toned(bark, 0.08 * index - 0.2), bright="edge"
            )
        yield
        sprays = dice.scatter(-1 - 1j, 1 + 1j, 0.215, 0.34)
        sprays = sprays[np.abs(sprays) < 1]
        sprays = sprays[np.argsort(-sprays.imag, kind="stable")]
        at = middle - 25j + 400 * sprays.real + 195j * sprays.imag + 55j * sprays.real**2
        count = len(at)
        reach = column(dice.heading(count)) * spokes(6) * dice.uniform(46, 64, count, 6)
        light = column(
            0.5 + 0.25 * (sprays.real - sprays.imag) + dice.uniform(-0.25, 0.25, count)
        ) + dice.uniform(-0.15, 0.15, count, 6)
        self.panes(leaf(column(at), reach, 0.56, 9), ramp(crown, light))
        self.panes(disc(at[::2], 11), dice.pick(BLOOMS[[0, 5]]))
        yield

    def peacock(self, at: complex) -> Steps:
        dice, blue = self.dice, rgb("1f5fe0")
        plumes = palette(dice.pick(("0f9a6a 2fbf5f 8fd63a", "0f8f9c 17b890 62d05a", "127a8f 1fae7a c0d93a")))
        for row, (reach, count) in enumerate(((500, 21), (425, 20), (345, 17), (265, 14), (185, 12))):
            out = np.exp(1j * np.pi * (0.89 + 1.22 * (np.arange(count) + 0.5) / count))
            width = 4.1 * reach / count
            self.panes(
                leaf(at + out * (reach - 190), out * 190, width / 190, 14, 2.4),
                ramp(plumes, 0.5 * (row % 2) + 0.12 * row),
            )
            eyes = at + out * (reach - 0.47 * width)
            for share, colour in ((0.36, "ffb52a"), (0.25, "2fe0e0"), (0.14, "2a2fb8"))[: 3 - (row > 3)]:
                self.panes(
                    ellipse(eyes - out * width * (0.36 - share) * 0.4, out * width * share, 0.82), rgb(colour)
                )
            yield
        self.panes(leaf(at - 30j, np.array([-120 + 240j, 120 + 240j]), 0.42, 14), rgb("e0782a"))
        t = steps(33)
        spine = at + 230j - 440j * t + 26 * t * np.sin(7.6 * t)
        girth = 36 + 125 * np.exp(-(((t - 0.24) / 0.27) ** 2))
        left, right = spine - girth / 2, spine + girth / 2
        strips = left + (right - left) * column(steps(4))
        spans = column(np.arange(0, 32, 4)) + np.arange(5)
        self.panes(
            between(strips[:-1][:, spans], strips[1:][:, spans]),
            toned(blue, np.repeat([0.2, 0, -0.2], 8)),
            bright="edge",
        )
        head = spine[-1] + 6 - 8j
        crest = head + 72 * np.exp(1j * np.linspace(-2.3, -1.3, 4))
        self.canvas.fill(bar(head, crest, 3.5), LEAD)
        self.panes(disc(crest, 10), rgb("2fe0e0"))
        self.panes(head + np.array([20 - 12j, 66 + 10j, 20 + 15j]), rgb("ffc21f"))
        self.panes(ellipse(head, 35, 0.82), blue)
        self.panes(leaf(head - 14 - 4j, 42, 0.5), CREAM)
        self.canvas.fill(disc(head + 9 - 4j, 6), LEAD)

    def waves(self, top: float) -> None:
        """A row of swells, each in bands that curl over a white crest."""
        crests = np.arange(self.dice.uniform(-150, 0), WIDTH + 150, 190) + 1j * top
        swell = np.r_[
            curve(-130 + 75j, -70 - 50j, 20 - 34j, 12),
            curve(20 - 34j, 70 - 24j, 68 + 12j, 7)[1:],
            curve(68 + 12j, 20 + 0j, 40 + 50j, 7)[1:],
            110 + 75j,
            60 + 150j,
            -90 + 150j,
        ]
        blues = palette("e6fcff 4fd0f0 1f8fe6 1f55c8")
        bands = placed(
            swell - 60j,
            column(crests) + 60j + np.array([0, -6 + 8j, -10 + 20j, -12 + 30j]),
            np.array([1, 0.88, 0.68, 0.44]),
        )
        self.panes(bands, np.tile(blues, (len(crests), 1)), bright="nowhere")

    def ship(self, at: complex) -> None:
        dice, stripe = self.dice, self.dice.pick(JEWELS[[0, 0, 4, 3]])
        for x, top, half, sails in ((-175, 480, 88, 2), (165, 530, 100, 2), (-5, 650, 125, 3)):
            self.panes(box(at + x - 7 - 1j * top, 14, top), rgb("9a5526"))
            self.panes(
                at + x - 1j * top + np.array([4, 90 + 8j, 60 + 20j, 92 + 34j, 4 + 36j]),
                BLOOMS[5],
                bright="nowhere",
            )
            yards = np.linspace(top - 50, 135, sails + 1)
            for tier in range(sails):
                u, v = column(np.linspace(-1, 1, 6)), steps(16)
                width = half * (0.66 + 0.34 * (tier + v) / sails)
                cloth = (
                    at
                    + x
                    + u * width
                    + 26 * np.sin(np.pi * v)
                    - 1j * (yards[tier] + (yards[tier + 1] - yards[tier] + 8) * v + 20 * v * (1 - u**2))
                )
                cuts = np.arange(5)
                self.panes(between(cloth[cuts], cloth[cuts + 1]), mix(SAIL, stripe, cuts % 2), bright="edge")
        self.panes(at + np.r_[curve(230 - 440j, 390 - 300j, 410 - 165j, 8), 290 - 150j], SAIL)
        sheer, keel = curve(-310 - 165j, -30j, 400 - 160j, 25), curve(-240 + 40j, 90j, 230 + 40j, 25)
        strakes = at + sheer + (keel - sheer) * column([0, 0.14, 0.42, 0.7, 1])
        spans = column(np.arange(0, 24, 4)) + np.arange(5)
        self.panes(
            between(strakes[:-1][:, spans], strakes[1:][:, spans]),
            np.repeat([BLOOMS[5], stripe, rgb("b5622a"), rgb("8a4020")], 6, 0),
            bright="edge",
        )
        self.panes(disc((strakes[1, 2::4] + strakes[2, 2::4]) / 2, 13), dice.pick(BLOOMS[4:6]))

    def gull(self, at: complex, size: complex) -> None:
        wing = np.r_[curve(0, 0.45 - 0.8j, 1.25 - 0.4j, 9), curve(1.25 - 0.4j, 0.5 - 0.3j, 0.25j, 9)[1:]]
        self.panes(at + size * np.array([wing, -wing.conj()]), CREAM, bright="nowhere")
        self.panes(leaf(at + size * (0.2j - 0.4), size * 0.85, 0.36, 9), CREAM)

    def garden(self, height: float) -> Steps:
        dice = self.dice
        roots = np.linspace(20, WIDTH - 20, 58) + dice.uniform(-12, 12, 58) + 990j
        tall = height * dice.uniform(0.75, 1.35, 58) + 90 * (np.abs(roots.real - 750) / 750) ** 2
        lean = dice.uniform(-0.45, 0.45, 58) * tall
        blades = curve(roots, roots - 0.7j * tall, roots + lean - 1j * tall, 10)
        self.panes(
            ribbon(blades, 30 * np.sin(np.pi * (0.2 + 0.76 * steps(10)))),
            ramp(GREENS, dice.uniform(0, 1, 58)),
            bright="edge",
        )
        yield
        spots = dice.uniform(80, WIDTH - 80, 120) + 1j * dice.uniform(940 - height, 925, 120)
        radii, tints = np.geomspace(70, 28, 120), dice.shuffled(BLOOMS)
        for number, index in enumerate(spaced(spots, radii, [])):
            at, size, kind = spots[index], radii[index] * 1.12, number % 4
            petals = (5, 10, 6, 8)[kind]
            reach = size * spokes(petals) * dice.heading()
            self.panes(leaf(at, reach, 4.1 / petals, 13, 2.1 if kind % 2 == 0 else 1.3), tints[kind])
            if size > 48:
                self.panes(
                    leaf(at, reach * 0.56 * np.exp(1j * np.pi / petals), 4.1 / petals, 10, 1.8),
                    lighter(tints[kind], 0.45),
                )
            self.panes(disc(at, size * 0.2), rgb("ffc21f") if tints[kind][1] < 140 else rgb("c8421f"))
            yield

    def butterfly(self, at: complex, size: complex) -> None:
        first, second = self.dice.shuffled(BLOOMS)[:2]
        wings = np.array([0.62 + 0.62j, -0.62 + 0.62j, 1 - 0.68j, -1 - 0.68j]) * size
        self.panes(leaf(at, wings, 0.72, 10, 2.2), first)
        self.panes(leaf(at, wings * 0.62, 0.55, 8, 2), second)
        self.panes(disc(at + wings * 0.79, abs(size) * 0.1), CREAM)
        feelers = curve(-0.3j, -0.7j, np.array([0.25, -0.25]) - 0.85j, 6)
        self.canvas.fill(ribbon(at + size * feelers, 2.4), LEAD)
        self.canvas.fill(leaf(at - 0.42j * size, 1j * size, 0.2), LEAD)

    def border(self) -> None:
        first, second, third = self.dice.shuffled(JEWELS)[:3]
        for start, along, length in SIDES:
            count = length // 50
            cells = start + along * 50 * np.arange(count)
            self.canvas.fill(start + along * box(0, 50 * count, 44), LEAD)
            self.panes(placed(np.array([0, 50, 25 + 21j]), cells, along), first, leaded=False)
            self.panes(placed(np.array([42j, 25 + 21j, 50 + 42j]), cells, along), second, leaded=False)
            self.panes(
                placed(np.array([0, 25 + 21j, 42j, -25 + 21j]), cells, along),
                mix(third, CREAM, np.resize([0, 0.7], count)),
                leaded=False,
            )
        corners = np.array(
            [21 + 21j, WIDTH - 21 + 21j, 21 + 1j * (HEIGHT - 21), complex(WIDTH - 21, HEIGHT - 21)]
        )
        self.panes(box(corners - 28 - 28j, 56, 56), second)
        self.panes(disc(corners, 18), BLOOMS[5])
