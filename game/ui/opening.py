"""The ways into a game: a launch, a file, a code, a recipe or a save. Each ends by showing a screen."""

import math
import os
from dataclasses import replace
from pathlib import PurePath

from PIL import Image

from game.host.base import UserFile
from game.sources.cutting import PLAIN_ASPECT, cut_puzzle
from game.sources.gallery import gallery, gallery_picture
from game.sources.recipe import PLAIN, Recipe, whole_count
from game.storage import archive, library, saves
from game.table.arranging import deal
from game.table.game import Game
from game.table.puzzle import Puzzle
from game.ui.launch import Launch
from game.ui.play.areas import table_area
from game.ui.shell import Shell
from solver.arrays import Floats
from solver.work import InputError, Progress, Work, portion

LONGEST_SIDE = 4096
SMALLEST_SIDE = 8
PLAIN_TITLE = "Shapes only"
SAMPLE = "samples/loose-pieces.jpg"


def begin(shell: Shell, launch: Launch) -> Work[None]:
    if launch.code:
        yield from play_recipe(shell, _as_launched(Recipe.from_code(launch.code), launch))
    elif launch.files and (launch.loose or _is_save(launch.files[0])):
        yield from open_files(shell, list(launch.files), launch.loose)
    elif launch.direct:
        name = "" if launch.files else launch.gallery or next(iter(gallery()))
        picture = yield from (
            read_picture(shell, launch.files[0]) if launch.files else gallery_image(shell, name)
        )
        aspect = picture.width / picture.height if picture else PLAIN_ASPECT
        recipe = _as_launched(Recipe(name, whole_count(48, aspect), seed=fresh_seed()), launch)
        yield from play_picture(
            shell, recipe, title_of(launch.files[0]) if launch.files else gallery_title(name), picture
        )
    else:
        yield from shell.screens.home()


def open_files(shell: Shell, files: list[UserFile], loose: bool = False) -> Work[None]:
    """A saved game, a picture to cut, or photos of loose pieces: whichever these seem to be."""
    if _is_save(files[0]):
        if files[0].path.stat().st_size > archive.MOST_BYTES:
            raise InputError(
                f"{files[0].name} is larger than a saved game may be: {archive.MOST_BYTES >> 20} MB."
            )
        game = yield from portion(saves.import_game(files[0].name, files[0].path.read_bytes()), 0, 0.6)
        yield from portion(shell.screens.play(game, library.Slot(shell.host.store)), 0.6, 1)
        return
    picture = yield from read_picture(shell, files[0])
    yield Progress(0, "Looking at the photo")
    from solver.photo.segment import looks_like_pieces

    yield Progress(0)  # a browser compiles each import, which takes a frame's time
    if loose or len(files) > 1 or (yield from looks_like_pieces(picture)):
        yield from shell.screens.review(files, picture, direct=loose)
    else:
        yield from shell.screens.set_up("", picture, files[0])


def open_sample(shell: Shell) -> Work[None]:
    file = yield from shell.host.asset_file(SAMPLE)
    yield from shell.screens.review(
        [replace(file, name="Sample pieces.jpg")], (yield from read_picture(shell, file))
    )


def open_saved(shell: Shell, saved: library.Saved) -> Work[None]:
    game, slot = yield from portion(library.load_game(shell.host.store, saved), 0, 0.6)
    yield from portion(shell.screens.play(game, slot), 0.6, 1)


def play_recipe(shell: Shell, recipe: Recipe, title: str = "") -> Work[None]:
    picture = yield from gallery_image(shell, recipe.gallery)
    yield from play_picture(shell, recipe, title or gallery_title(recipe.gallery), picture)


def play_picture(shell: Shell, recipe: Recipe, title: str, picture: Image.Image | None) -> Work[None]:
    puzzle = yield from portion(cut_puzzle(recipe, picture), 0, 0.3)
    yield from portion(play_new(shell, title, puzzle, recipe.seed, puzzle.art.upright * 0), 0.3, 1)


def play_new(shell: Shell, title: str, puzzle: Puzzle, seed: int, angles: Floats) -> Work[None]:
    area = table_area(shell.kit)
    game = Game(deal(puzzle, area.width / area.height, seed, angles), title)
    yield from shell.screens.play(game, library.Slot(shell.host.store))


def gallery_image(shell: Shell, name: str) -> Work[Image.Image | None]:
    if name == PLAIN:
        return None
    file = yield from shell.host.asset_file(f"gallery/{gallery_picture(name).name}.jpg")
    return (yield from read_picture(shell, file))


def gallery_title(name: str) -> str:
    return PLAIN_TITLE if name == PLAIN else gallery_picture(name).title


def read_picture(shell: Shell, file: UserFile) -> Work[Image.Image]:
    picture = yield from shell.host.read_picture(file, LONGEST_SIDE)
    if min(picture.size) < SMALLEST_SIDE:  # enlarged, so that every later step has whole pixels to work with
        width, height = picture.size
        factor = math.ceil(SMALLEST_SIDE / min(width, height))
        picture = picture.resize((min(width * factor, LONGEST_SIDE), min(height * factor, LONGEST_SIDE)))
    return picture


def title_of(file: UserFile) -> str:
    return "".join(filter(str.isprintable, PurePath(file.name).stem))[:100] or "My picture"


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(4)) % 1_000_000


def _is_save(file: UserFile) -> bool:
    try:
        with file.path.open("rb") as stream:
            return file.name.lower().endswith(saves.SUFFIX) or stream.read(4) == b"PK\3\4"
    except OSError as error:
        raise InputError(f"{file.name} cannot be read: {error.strerror}") from None


def _as_launched(recipe: Recipe, launch: Launch) -> Recipe:
    chosen = {name: getattr(launch, name) for name in ("pieces", "cut", "outline", "seed")}
    recipe = replace(recipe, **{name: value for name, value in chosen.items() if value is not None})
    return replace(recipe, fiendish=recipe.fiendish or launch.fiendish)
