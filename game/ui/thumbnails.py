"""Small pictures for cards and previews."""

from PIL import Image

from game.host.base import Host
from game.painting import painting
from game.sources.cutting import cut_puzzle
from game.sources.recipe import PLAIN, Recipe
from game.storage.jpegs import THUMBNAIL_SIDE, from_jpeg
from game.view import marks, theme
from game.view.portrait import portrait
from game.view.surfaces import to_image, to_surface
from game.view.texture import Texture
from solver.geometry import Box, spin
from solver.work import Progress, Work

CUT_LINE = 5  # pixels
CUT_PIXELS, CUT_MARGIN = 160_000, 1.08  # of a picture that shows a cut

_painted: dict[Recipe, Image.Image] = {}


def thumbnail(host: Host, name: str) -> Work[Image.Image]:
    """A browser fetches it only now."""
    file = yield from host.asset_file(f"thumbnails/{name}.jpg")
    return (yield from decoded(file.path.read_bytes()))


def decoded(jpeg: bytes) -> Work[Image.Image]:
    yield Progress(0)
    return from_jpeg(jpeg)


def painted_thumbnail(recipe: Recipe) -> Work[Image.Image]:
    """Kept, as each return to the start screen asks again."""
    if recipe not in _painted:
        _painted[recipe] = yield from painting(recipe.gallery, recipe.seed, THUMBNAIL_SIDE)
    return _painted[recipe]


def cut_thumbnail(host: Host, recipe: Recipe, shape: float, lined: bool = False) -> Work[Image.Image]:
    """The finished puzzle, `shape` times as high as it is wide. `lined` pieces can be counted."""
    picture = None if recipe.gallery == PLAIN else (yield from thumbnail(host, recipe.gallery))
    puzzle = yield from cut_puzzle(recipe, picture)
    size = puzzle.board.size
    half = complex(1, shape) * max(size.real, size.imag / shape) * CUT_MARGIN / 2
    texture = yield from Texture.of(puzzle.art.picture)
    drawn = yield from portrait(puzzle, texture, Box(-half, half), CUT_PIXELS)
    surface, zoom, art = to_surface(drawn), drawn.width / (2 * half.real), puzzle.art
    for outline in puzzle.outlines * spin(art.upright)[:, None] + art.homes[:, None] if lined else ():
        marks.stroke(surface, (outline + half) * zoom, theme.WHITE, CUT_LINE, closed=True, cased=False)
    return to_image(surface)
