"""Trees, rocks, grass and flowers. Each call paints many, the later in front of the earlier."""

from typing import Any

import numpy as np

from game.painting.canvas import Canvas
from game.painting.colour import Colour, darker, lighter, mix, palette, rgb, toned
from game.painting.dice import Dice
from game.painting.shapes import (
    Shape,
    bar,
    column,
    curve,
    disc,
    leaf,
    placed,
    polygon,
    ribbon,
    rosette,
    spokes,
    steps,
    tangents,
)

BARK = rgb("5b3a2e")
PETALS = palette("fffaf0 ffd23f ff6b6b ff9ec4 b388eb ff9436 6fa8ff")
_SUNLIT = rgb("f4f08a")


def foliage(colour: Colour, tone: Any) -> Colour:
    """Leaves turn yellow in the light and blue in the shade."""
    return darker(mix(colour, _SUNLIT, np.maximum(tone, 0)), np.maximum(-tone, 0))


def trees(canvas: Canvas, dice: Dice, feet: Shape, heights: Any, colours: Colour, leaves: int = 0) -> None:
    """Round-headed trees. `colours` has a row for each."""
    count, crowns, radii = len(feet), feet - 0.6j * heights, 0.42 * heights
    with canvas.figures(count):
        canvas.fill(bar(feet, crowns, heights * 0.08), BARK)
        for shift, share, tone in ((0, 1, -0.28), (-0.1 - 0.14j, 0.8, 0), (-0.24 - 0.32j, 0.46, 0.22)):
            turned = radii * share * dice.heading(count)
            crown = rosette(crowns + shift * radii, turned, 9 if leaves else 6, 0.16, 5 if leaves else 3)
            canvas.fill(crown, foliage(colours, tone))
        if leaves:
            spots = dice.within(0.9, count, leaves)
            tones = dice.uniform(-0.15, 0.25, count, leaves) - 0.22 * (spots.real + spots.imag)
            reach = column(radii) * 1.7 / leaves**0.5 * np.exp(1j * np.angle(spots + 0.6j))
            shapes = leaf(column(crowns) + spots * column(radii), reach, 0.55, 5)
            canvas.fill(shapes, foliage(colours[:, None], tones))


def firs(canvas: Canvas, dice: Dice, feet: Shape, heights: Any, colours: Colour, tiers: int = 4) -> None:
    """Conifers, lit on the left."""
    down = (np.arange(tiers) + 1) / tiers
    boughs = 0.23 * down**0.9 * dice.uniform(0.82, 1.15, 2, len(feet), tiers) + 1j * (down - 1)
    sides = np.stack([boughs, boughs.real * 0.45 + 1j * (boughs.imag - 0.2 / tiers)], -1).reshape(
        2, len(feet), -1
    )
    left, right = (np.c_[np.full(len(feet), -1j), side] for side in sides)
    with canvas.figures(len(feet)):
        canvas.fill(placed(np.c_[right, -left[:, ::-1].conj()], feet, heights), darker(colours, 0.25))
        lit = np.c_[-left.conj(), right[:, ::-1] - right[:, ::-1].real * 0.85]
        canvas.fill(placed(lit, feet, heights), colours)


def boulders(canvas: Canvas, feet: Shape, sizes: Any, colours: Colour) -> None:
    with canvas.figures(len(feet)):
        canvas.fill(
            placed(np.array([-1.1, -0.8 - 0.6j, -0.1 - 0.9j, 0.7 - 0.65j, 1.1, 0.12j]), feet, sizes),
            darker(colours, 0.3),
        )
        canvas.fill(
            placed(np.array([-1.1, -0.8 - 0.6j, -0.1 - 0.9j, 0.25 - 0.5j, 0.12j]), feet, sizes),
            lighter(colours, 0.25),
        )


def grass(canvas: Canvas, dice: Dice, feet: Shape, heights: Any, colours: Colour) -> None:
    """Tufts of three blades."""
    lean = np.array([-0.45, 0, 0.45]) + dice.uniform(-0.2, 0.2, len(feet), 3)
    reach = column(heights) * -1j * np.exp(1j * lean) * (0.75, 1, 0.75)
    roots, half = column(feet) + column(heights) * (-0.1, 0, 0.1), column(heights) * 0.075
    waist = roots + 0.5 * reach - 0.1 * reach.real
    blades = polygon(roots - half, waist - half, roots + reach, waist + half, roots + half)
    canvas.fill(blades, colours[..., None, :])


def flowers(canvas: Canvas, dice: Dice, at: Shape, radii: Any, colours: Colour, petals: int = 5) -> None:
    """Open flowers, seen from above."""
    turned = radii * dice.heading(len(at))
    with canvas.figures(len(at)):
        if np.max(radii, initial=0) < 11:
            canvas.fill(rosette(at, turned, petals, 0.55, 5), colours)
        else:
            reach, ratio = column(turned) * spokes(petals), min(0.75, 3.6 / petals)
            tones = dice.uniform(-0.12, 0.12, len(at), petals)
            canvas.fill(leaf(column(at), reach, ratio, 8, 1.9), toned(colours[:, None], tones))
            canvas.fill(leaf(column(at), reach * 0.62, ratio * 0.4, 4), darker(colours[:, None], 0.2))
        yellow = column((colours[:, 1] > 170) & (colours[:, 2] < 120))
        hearts = np.where(yellow, rgb("9c4f1c"), rgb("ffc52e"))
        canvas.fill(disc(at, radii * 0.26), hearts)


def fronds(
    canvas: Canvas, base: Shape, reach: Shape, droop: Any, colours: Colour, pairs: int, ratio: float
) -> None:
    """Ferns and palm leaves: a curved rib with leaflets down both sides."""
    rib = curve(base, base + reach * 0.65, base + reach + 1j * droop * np.abs(reach), pairs + 2)
    t = steps(pairs + 2)[2:]
    length = column(np.abs(reach)) * 0.27 * np.sin(np.pi * (0.12 + 0.8 * t)) ** 0.8
    with canvas.figures(len(base)):
        for side, tone in ((1, -0.16), (-1, 0.04)):
            leaflets = leaf(
                rib[:, 2:], tangents(rib)[:, 2:] * np.exp(1j * side * (1.15 - 0.7 * t)) * length, ratio, 6
            )
            canvas.fill(leaflets, foliage(colours[:, None], tone + 0.22 * t * t))
        canvas.fill(
            ribbon(rib, column(np.abs(reach)) * 0.014 * (1.2 - steps(pairs + 2))), lighter(colours, 0.25)
        )
