"""Pictures painted by code. A family and a seed give the same picture at any width, on any platform.

Share codes rely on that for ever: to change how a family looks, add one under a new name.
"""

from importlib import import_module
from typing import NamedTuple

from PIL import Image

from solver.work import InputError, Progress, Work, blocking, portion

CHILDREN, PLACES, NATURE, PATTERNS = SHELVES = ("For children", "Places", "Nature", "Colour and pattern")
WIDEST = 8192  # 45 megapixels, twice what the largest puzzle needs
_SHARED = ("shapes", "canvas", "raster", "clipart", "plants", "sky")
_COMPOSING = 0.25  # the share of the work that is done before any pixel is drawn


class Family(NamedTuple):
    name: str  # also its module in `families`
    title: str
    shelf: str
    showcase: int  # the seed of its thumbnail
    aspect: float = 1.5


FAMILIES = {
    family.name: family
    for family in (
        Family("harbour", "Harbour town", PLACES, 0),
        Family("balloons", "Balloon festival", PLACES, 3),
        Family("bookshelf", "Bookshelf", PLACES, 4),
        Family("reef", "Coral reef", NATURE, 2),
        Family("mountains", "Mountain lake", NATURE, 2),
        Family("stars", "Star map", NATURE, 2),
        Family("glass", "Stained glass", PATTERNS, 4),
        Family("quilt", "Patchwork quilt", PATTERNS, 0),
        Family("mandala", "Mandalas", PATTERNS, 5),
        Family("rainbow", "Rainbow collage", PATTERNS, 2),
        Family("farm", "On the farm", CHILDREN, 3),
        Family("jungle", "Jungle friends", CHILDREN, 1),
        Family("traffic", "Things that go", CHILDREN, 3),
    )
}


def painting(name: str, seed: int, width: int) -> Work[Image.Image]:
    """The picture of a family for a seed, in RGB, `width` pixels wide."""
    if name not in FAMILIES:
        raise InputError(f"No painted picture is called {name!r}.")
    if seed < 0:
        raise InputError("A seed cannot be negative.")
    if not 1 <= width <= WIDEST:
        raise InputError(f"A painted picture is from 1 to {WIDEST} pixels wide.")
    # Imported only now, and one at a step, since a browser compiles each module as it loads.
    for module in (*_SHARED, f"families.{name}"):
        yield Progress(0, "Painting")
        loaded = import_module(f"game.painting.{module}")
    from game.painting.canvas import Canvas
    from game.painting.dice import Dice
    from game.painting.raster import rasterising

    yield Progress(0, "Painting")
    canvas = Canvas()
    for step, _ in enumerate(loaded.compose(canvas, Dice(seed))):
        yield Progress(_COMPOSING * step / (step + 10), "Painting")
    return (yield from portion(rasterising(canvas, width), _COMPOSING, 1))


paint = blocking(painting)
