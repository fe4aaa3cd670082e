"""A sampler quilt: traditional blocks in printed cottons, whose colours drift across it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from game.painting.canvas import HEIGHT, SIDES, WHOLE, WIDTH, Canvas, Steps
from game.painting.colour import CREAM, Colour, brightness, darker, lighter, mix, palette, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import (
    arc,
    bar,
    box,
    column,
    curve,
    disc,
    inset,
    leaf,
    placed,
    polygon,
    rosette,
    spokes,
)

# The colours that drift across the quilt, then its sashing.
BASKETS = (
    ("d62839 f07f2a f5c032 6fb04a 1a9c9a 2a68b8 7a4ab0 dc4f96", "23305e"),
    ("1f3a70 2a7fb0 38b0a8 f0c04a ee7a4a cf3048 7a2a5e", "f7ecd6"),
    ("7a1f35 c8402a e8902a dcb83f 6f8f3a 1f6f6a 2a4470", "3a2430"),
    ("e03a68 f7835a f5bf3a 4fb87a 1fa3bf 5a6fdc b050c8", "fff6e6"),
    ("5a2a8a b8308a ee4f5a f7a531 17a398 1560a8 2b2f7a", "14505c"),
)
BACKGROUND, DARK, BRIGHT, ACCENT = range(4)  # the parts that fabrics play in a block
Block = list[tuple[Any, int]]  # convex patches, clockwise in a square from -1-1j to 1+1j, and their fabric


class Fabric(NamedTuple):
    ground: Colour
    ink: Colour
    print: str


def compose(canvas: Canvas, dice: Dice) -> Steps:
    codes, sashing = dice.in_turn(BASKETS)
    hues, sash = palette(codes)[:: dice.sign()], rgb(sashing)
    columns, rows, pitch = dice.pick(((6, 4, 230), (8, 5, 178), (6, 4, 230)))
    origin = complex(WIDTH - columns * pitch, HEIGHT - rows * pitch) / 2
    drift, round_ = dice.heading(), dice.chance(0.35)

    def hue(at: Any, shift: Any = 0) -> Colour:
        away = (at - complex(WIDTH, HEIGHT) / 2) / 750
        place = np.abs(away) if round_ else 0.5 + 0.56 * (away * drift).real
        # Whole steps, since the colours between two dyes are dull.
        return hues[np.rint((1 - np.abs(1 - np.abs(place + shift) % 2)) * (len(hues) - 1)).astype(np.intp)]

    sewing = _Sewing(canvas, dice)
    canvas.fill(WHOLE, sash)
    sewing.border(origin, hue)
    thread = darker(sash, 0.4) if brightness(sash) > 0.5 else lighter(sash, 0.65)
    middles = (origin + pitch * (np.arange(columns) + 0.5 + 1j * column(np.arange(rows) + 0.5))).ravel()
    half, designs = pitch / 2 - 10, dice.shuffled(_DESIGNS) + dice.shuffled(_DESIGNS) * 2
    crossings = (origin + pitch * (np.arange(columns + 1) + 1j * column(np.arange(rows + 1)))).ravel()
    sewing.stitch(box(middles - (half + 5) * (1 + 1j), 2 * half + 10, 2 * half + 10), thread)
    for at, design in zip(middles, designs, strict=False):
        pale, main = lighter(hue(at), dice.uniform(0.8, 0.95)), hue(at, dice.uniform(-0.05, 0.05))
        deep, accent = (
            darker(hue(at, dice.sign() * 0.1), dice.uniform(0.12, 0.32)),
            lighter(hue(at, dice.sign() * 0.3), 0.1),
        )
        if dice.chance(0.3):
            pale, deep, main = darker(deep, 0.25), pale, lighter(main, 0.12)
        prints = dice.shuffled(("dots", "flowers", "stripes", "gingham", "sprigs", "flowers"))
        fabrics = [
            Fabric(
                ground,
                mix(ground, hue(at), 0.45)
                if brightness(ground) > 0.78
                else lighter(ground, 0.28 if part == BACKGROUND else 0.42),
                prints[part],
            )
            for part, ground in enumerate((pale, deep, main, accent))
        ]
        for patches, part in design():
            sewing.sew(at + half * patches.reshape(-1, patches.shape[-1]), fabrics[part])
            yield
        if design in (_dresden, _tulips, _lone_star):
            sewing.buttons(np.array([at]), half * 0.15, hue(np.array([at]), 0.4))
    sewing.buttons(crossings, 12, hue(crossings, 0.2))
    yield
    sewing.puff()
    yield
    canvas.finish(dice, mottle=0.05, vignette=0.06)


class _Sewing:
    def __init__(self, canvas: Canvas, dice: Dice) -> None:
        self.canvas, self.dice = canvas, dice
        self.seams: list[Any] = []

    def sew(self, patches: Any, fabric: Fabric) -> None:
        self.canvas.fill(patches, darker(fabric.ground, 0.3))
        patches = inset(patches, 0.7)
        self.canvas.fill(patches, toned(fabric.ground, self.dice.uniform(-0.04, 0.04, len(patches))))
        if fabric.print in ("stripes", "gingham"):
            grain = self.dice.pick((1, 1j, np.exp(0.25j * np.pi)))
            for turn in (1, 1j) if fabric.print == "gingham" else (1,):
                self._stripes(patches, grain * turn * np.exp(0.02j), fabric)
        else:
            self._motifs(patches, fabric)
        self.stitch(
            inset(patches, 3.2),
            darker(fabric.ground, 0.35) if brightness(fabric.ground) > 0.7 else lighter(fabric.ground, 0.8),
        )
        self.seams.append(patches)

    def _motifs(self, patches: Any, fabric: Fabric) -> None:
        gap, radius = {"dots": (11, 2.1), "flowers": (17, 5.2), "sprigs": (15, 4)}[fabric.print]
        x, y = (
            np.arange(patches.real.min(), patches.real.max(), gap),
            np.arange(patches.imag.min(), patches.imag.max(), gap * 0.87),
        )
        at = (x + gap / 2 * column(np.arange(len(y)) % 2) + 1j * column(y)).ravel() + 0.31 + 0.17j
        sides = np.roll(patches, -1, 1) - patches
        clearance = ((at[:, None, None] - patches) * sides.conj()).imag / (np.abs(sides) + 1e-9)
        at = at[(clearance.min(2) > radius * 0.8).any(1)]
        if fabric.print == "dots":
            self.canvas.fill(disc(at, radius), fabric.ink)
        elif fabric.print == "flowers":
            self.canvas.fill(rosette(at, radius * self.dice.heading(len(at)), 5, 0.6, 4), fabric.ink)
            self.canvas.fill(placed(spokes(6), at, 1.3), rgb("f5b82e"))
        else:
            self.canvas.fill(placed(_SPRIG, at, radius * self.dice.heading(len(at))), fabric.ink)

    def _stripes(self, patches: Any, grain: complex, fabric: Fabric) -> None:
        """Each stripe is cut to its patch by where its two edges cross the patch's sides."""
        turned, (gap, width) = patches / grain, (12, 5.5) if fabric.print == "gingham" else (8, 2.4)
        low, high = turned.imag.min(1, keepdims=True), turned.imag.max(1, keepdims=True)
        lines = low + 1 + np.arange(0, (high - low).max(), gap)
        y = np.minimum(lines[..., None] + (0, width), high[..., None] - 0.01)[..., None]
        start = turned[:, None, None]
        side = np.roll(start, -1, -1) - start
        share = (y - start.imag) / (side.imag + 1e-9)
        x, crosses = start.real + share * side.real, (share >= 0) & (share <= 1)
        left, right = (np.where(crosses, x, np.inf).min(-1), np.where(crosses, x, -np.inf).max(-1))
        stripes = (np.concatenate([left, right[..., ::-1]], -1) + 1j * y[..., [0, 1, 1, 0], 0])[
            lines < high - 1
        ]
        self.canvas.fill(stripes * grain, fabric.ink, 0.5 if fabric.print == "gingham" else 1.0)

    def stitch(self, outlines: Any, thread: Colour) -> None:
        """A running stitch round each of these outlines, which are all of one shape."""
        closed = np.c_[outlines, outlines[:, :1]]
        run = np.r_[0, np.cumsum(np.abs(np.diff(closed[0])))]
        if run[-1] > 150:
            places = np.interp(np.arange(0, run[-1] - 6, 10) + column([0, 5]), run, np.arange(len(run)))
            side = places.astype(np.intp)
            ends = closed[:, side] + np.diff(closed)[:, side] * (places - side)
            self.canvas.fill(bar(ends[:, 0], ends[:, 1], 0.9), thread)

    def border(self, origin: complex, hue: Callable[..., Colour]) -> None:
        """Piano keys of leftover cloth, all round."""
        for start, along, length in SIDES:
            depth = origin.imag if length == WIDTH else origin.real
            at = start + along * np.arange(0, length, 25)
            keys = placed(box(0, 25, depth - 10), at, along)
            colours = toned(
                hue(at, self.dice.uniform(-0.2, 0.2, len(at))), np.resize([0.1, -0.25, 0.55], len(at))
            )
            self.canvas.fill(keys, darker(colours, 0.35))
            self.canvas.fill(inset(keys, 0.7), colours)
            dots = column(at) + along * (
                np.resize([7, 18], 5) + 1j * (depth - 10) * np.linspace(0.14, 0.86, 5)
            )
            self.canvas.fill(disc(dots[::2], 2.2), CREAM)
            self.seams.append(keys)

    def buttons(self, at: Any, radius: float, colours: Colour) -> None:
        self.canvas.fill(disc(at + 1 + 2j, radius + 0.6), darker(colours, 0.8), 0.5)
        for share, shift, tone in ((1, 0, 0.25), (0.76, 0, -0.25), (0.68, 0.05 + 0.06j, 0.05)):
            self.canvas.fill(disc(at + shift * radius, radius * share), toned(colours, tone))
        holes = column(at) + radius * 0.3 * spokes(4) * column(self.dice.heading(len(at)))
        self.canvas.fill(disc(holes, radius * 0.11), darker(colours[:, None], 0.7))
        self.canvas.fill(bar(holes[:, :2], holes[:, 2:], 1.1), CREAM)

    def puff(self) -> None:
        """Wadding swells between the seams, so a soft shadow lies along each."""
        starts = np.concatenate([patches.ravel() for patches in self.seams])
        ends = np.concatenate([np.roll(patches, -1, 1).ravel() for patches in self.seams])
        self.canvas.soft_light(bar(starts - 1.5 - 2j, ends - 1.5 - 2j, 2.5), 4, -0.24)
        self.canvas.light += 0.025


_SPRIG = np.concatenate([leaf(0.7j, reach, 0.5, 4) for reach in (-1.2 - 0.9j, -1.9j, 1.2 - 0.9j)])
_SQUARE = box(-1 - 1j, 2, 2)


def _round(*points: Any, turns: int = 4) -> Any:
    """A patch, and its copies round the middle of the block."""
    return column(spokes(turns)) * (np.array(points) if len(points) > 1 else points[0])


def _ohio_star() -> Block:
    a = 1 / 3
    return [
        (_round(box(a + a * 1j, 2 * a, 2 * a)), BACKGROUND),
        (_round(2 * a, 1 - a * 1j, 1 + a * 1j), BACKGROUND),
        (np.r_[_round(a - a * 1j, 1 - a * 1j, 2 * a), _round(a + a * 1j, 2 * a, 1 + a * 1j)], DARK),
        (_round(a - a * 1j, 2 * a, a + a * 1j), ACCENT),
        (_SQUARE * a, BRIGHT),
    ]


def _sawtooth_star() -> Block:
    return [
        (_round(box(0.5 + 0.5j, 0.5, 0.5)), ACCENT),
        (_round(0.5, 1 - 0.5j, 1 + 0.5j), BACKGROUND),
        (np.r_[_round(0.5 - 0.5j, 1 - 0.5j, 0.5), _round(0.5 + 0.5j, 0.5, 1 + 0.5j)], DARK),
        (_round(0.5, 0.5 + 0.5j, 0.5j), BACKGROUND),
        (spokes(4) * 0.5, BRIGHT),
    ]


def _pinwheel() -> Block:
    return [
        (_round(0, 1, 1 + 1j), BACKGROUND),
        (_round(0, 0.5 + 0.5j, 1j), DARK),
        (_round(0.5 + 0.5j, 1 + 1j, 1j), BRIGHT),
    ]


def _flying_geese() -> Block:
    left = -1 + 1j * np.array([-0.5, 0, 0.5, 1])
    geese = polygon(left, left + 0.5 - 0.5j, left + 1)
    sky = np.r_[
        polygon(left, left - 0.5j, left + 0.5 - 0.5j), polygon(left + 1, left + 0.5 - 0.5j, left + 1 - 0.5j)
    ]
    return [(sky, BACKGROUND), (-sky, DARK), (geese, BRIGHT), (-geese, ACCENT)]


def _courthouse_steps() -> Block:
    block: Block = [(_SQUARE * 0.25, ACCENT)]
    for ring, inner in enumerate((0.25, 0.5, 0.75)):
        short = _round(box(inner - inner * 1j, 0.25, 2 * inner), turns=2)
        long = _round(box(-inner - 0.25 + inner * 1j, 2 * inner + 0.5, 0.25), turns=2)
        block += [(short, (DARK, BRIGHT)[ring % 2]), (long, (BACKGROUND, ACCENT)[ring % 2])]
    return block


def _square_in_a_square() -> Block:
    corner, parts = _round(1, 1 + 1j, 1j), (DARK, BACKGROUND, BRIGHT, BACKGROUND)
    return [
        *((corner * (0.5 + 0.5j) ** ring, part) for ring, part in enumerate(parts)),
        (_SQUARE / 4, ACCENT),
    ]


def _lone_star() -> Block:
    u, v = 0.265, 0.265 * np.exp(0.25j * np.pi)
    diamond = np.array([0, u, u + v, v])
    return [
        (_SQUARE, BACKGROUND),
        (_round(diamond, turns=8), ACCENT),
        (np.r_[_round(diamond + u, turns=8), _round(diamond + v, turns=8)], BRIGHT),
        (_round(diamond + u + v, turns=8), DARK),
    ]


def _dresden() -> Block:
    blades = _round(np.r_[0, arc(0.73, 0.19, -0.29, 0.29, 8)], turns=12)
    return [
        (_SQUARE, BACKGROUND),
        (blades[::3], DARK),
        (blades[1::3], BRIGHT),
        (blades[2::3], ACCENT),
        (spokes(28) * 0.27, BACKGROUND),
    ]


def _orange_peel() -> Block:
    return [
        (_round(0, 1 - 1j, 1 + 1j)[::2], BACKGROUND),
        (_round(0, 1 - 1j, 1 + 1j)[1::2], ACCENT),
        (_clockwise(leaf(0, (1 + 1j) * spokes(4), 0.44, 11)), DARK),
        (spokes(24) * 0.22, BRIGHT),
    ]


def _fans() -> Block:
    return [
        (_SQUARE, BACKGROUND),
        *(
            (_round(np.r_[-1 - 1j, arc(-1 - 1j, 0.96, blade / 12, (blade + 1) / 12, 5)]), part)
            for blade, part in enumerate((DARK, ACCENT, DARK))
        ),
        (_round(np.r_[-1 - 1j, arc(-1 - 1j, 0.4, 0, 0.25, 9)]), BRIGHT),
    ]


def _tulips() -> Block:
    petals = _clockwise(
        leaf(0.3 + 0.3j, (0.56 + 0.56j) * np.array([0.85 * np.exp(0.5j), 0.85 * np.exp(-0.5j), 1]), 0.52, 9)
    )
    return [
        (_SQUARE, BACKGROUND),
        (_clockwise(leaf(0, spokes(4) * 0.85, 0.32, 9)), ACCENT),
        (np.r_[_round(petals[0]), _round(petals[1])], DARK),
        (_round(petals[2]), BRIGHT),
        (spokes(24) * 0.27, DARK),
    ]


def _house() -> Block:
    return [
        (_SQUARE, BACKGROUND),
        (box(0.3 - 0.85j, 0.24, 0.4), BRIGHT),
        (polygon(-0.9 - 0.08j, -0.45 - 0.68j, 0.45 - 0.68j, 0.9 - 0.08j), DARK),
        (box(-0.72 - 0.08j, 1.44, 0.88), BRIGHT),
        (box(-1 + 0.8j, 2, 0.2), ACCENT),
        (box(-0.52 + 0.16j, 0.36, 0.64), DARK),
        (box(0.08 + 0.14j + 0.21 * np.array([0, 1, 1j, 1 + 1j]), 0.21, 0.21), BACKGROUND),
    ]


def _heart() -> Block:
    half = np.r_[arc(0.4 - 0.32j, 0.4, 0.5, 1, 14), curve(0.8 - 0.32j, 0.8 + 0.22j, 0.8j, 9)[1:]]
    return [
        (_SQUARE, BACKGROUND),
        (_round(0.62 + 1j, 1 + 0.62j, 1 + 1j), ACCENT),
        (half, BRIGHT),
        (-half[::-1].conj(), DARK),
    ]


def _around_the_world() -> Block:
    cells = (np.arange(-2, 3) + 1j * column(np.arange(-2, 3))).ravel()
    rings = np.abs(cells.real) + np.abs(cells.imag)
    return [
        (placed(_SQUARE, 0.4 * cells[rings == ring], 0.2), part)
        for ring, part in enumerate((ACCENT, BACKGROUND, DARK, BRIGHT, BACKGROUND))
    ]


def _flower_garden() -> Block:
    hexagon = spokes(6) * 1j * 0.205
    outer = np.r_[0.71 * spokes(6), 0.615j * spokes(6)]
    return [
        (_SQUARE, BACKGROUND),
        (placed(hexagon, outer, 1), DARK),
        (placed(hexagon, 0.355 * spokes(6), 1), BRIGHT),
        (hexagon, ACCENT),
    ]


def _clockwise(patches: Any) -> Any:
    return patches[..., ::-1]


_DESIGNS = (
    _ohio_star, _sawtooth_star, _pinwheel, _flying_geese, _courthouse_steps, _square_in_a_square,
    _lone_star, _dresden, _orange_peel, _fans, _tulips, _house, _heart, _around_the_world, _flower_garden,
)  # fmt: skip
