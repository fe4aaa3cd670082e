"""Pictures painted by code. A family and a seed give the same picture at any width, on any platform.

Share codes rely on that for ever: to change how a family looks, add one under a new name.
"""

from importlib import import_module
from typing import NamedTuple

from PIL import Image

from solver.work import InputError, Progress, Work, blocking, portion

CHILDREN, PLACES, NATURE, PATTERNS = SHELVES = ("For children", "Places", "Nature", "Colour and pattern")
ASPECT = 1.5
WIDEST = 8192  # 45 megapixels, twice what the largest puzzle needs
_SHARED = ("shapes", "canvas", "raster", "framing", "clipart", "plants", "sky")
_COMPOSING = 0.25  # the share of the work that is done before any pixel is drawn


class Family(NamedTuple):
    name: str  # also its module in `families`
    title: str
    shelf: str
    showcase: int  # the seed of its thumbnail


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


def painting(name: str, seed: int, width: int, aspect: float = ASPECT) -> Work[Image.Image]:
    """The picture of a family for a seed, in RGB, `width` pixels wide. A smaller `aspect` trims its sides."""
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
    from game.painting.canvas import HEIGHT, WIDTH, Canvas
    from game.painting.dice import Dice
    from game.painting.framing import frame
    from game.painting.raster import rasterising

    yield Progress(0, "Painting")
    canvas = Canvas()
    for step, _ in enumerate(loaded.compose(canvas, Dice(seed))):
        yield Progress(_COMPOSING * step / (step + 10), "Painting")
    shown = HEIGHT * aspect
    span = (frame(canvas, shown), shown) if shown < WIDTH else (0, WIDTH)
    return (yield from portion(rasterising(canvas, width, *span), _COMPOSING, 1))


paint = blocking(painting)
