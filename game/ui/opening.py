"""The ways into a game: a launch, a file, a code, a recipe or a save. Each ends by showing a screen.

Screens import this module, so it imports them only when they are needed. That also spares a game from
loading the photo solver.
"""

import gc
import importlib
import math
import os
from dataclasses import replace
from pathlib import PurePath
from typing import TYPE_CHECKING

from PIL import Image

from game import library
from game.host.base import UserFile
from game.table import archive, jpegs, saves
from game.table.arranging import deal
from game.table.cutting import PLAIN_ASPECT, cut_puzzle
from game.table.game import Game
from game.table.puzzle import Puzzle
from game.table.recipe import PLAIN, Recipe, whole_count
from game.ui.autosave import Autosave
from game.ui.gallery import gallery, gallery_picture
from game.ui.launch import Launch
from game.view.portrait import reference_of
from game.view.texture import Texture
from solver.arrays import Floats
from solver.work import InputError, Progress, Work, portion

if TYPE_CHECKING:
    from game.ui.app import App

LONGEST_SIDE = 4096
SMALLEST_SIDE = 8
PLAIN_TITLE = "Shapes only"
SAMPLE = "samples/loose-pieces.jpg"


def begin(app: "App", launch: Launch) -> Work[None]:
    yield from app.settings.load(app.host.store)
    if launch.code:
        yield from play_recipe(app, _as_launched(Recipe.from_code(launch.code), launch))
    elif launch.files and (launch.loose or _is_save(launch.files[0])):
        yield from open_files(app, list(launch.files), launch.loose)
    elif launch.direct:
        name = "" if launch.files else launch.gallery or next(iter(gallery()))
        picture = yield from (
            read_picture(app, launch.files[0]) if launch.files else gallery_image(app, name)
        )
        aspect = picture.width / picture.height if picture else PLAIN_ASPECT
        recipe = _as_launched(Recipe(name, whole_count(48, aspect), seed=fresh_seed()), launch)
        yield from play_picture(
            app, recipe, title_of(launch.files[0]) if launch.files else gallery_title(name), picture
        )
    else:
        yield from go_home(app)


def go_home(app: "App") -> Work[None]:
    from game.ui.start import StartScreen

    yield from app.saves_written()
    app.autosaves = [autosave for autosave in app.autosaves if autosave.failing]
    screen = StartScreen(app)
    yield from screen.load()
    app.show(screen)


def open_files(app: "App", files: list[UserFile], loose: bool = False) -> Work[None]:
    """A saved game, a picture to cut, or photos of loose pieces: whichever these seem to be."""
    from game.ui.setup import SetupScreen

    if _is_save(files[0]):
        if files[0].path.stat().st_size > archive.MOST_BYTES:
            raise InputError(
                f"{files[0].name} is larger than a saved game may be: {archive.MOST_BYTES >> 20} MB."
            )
        game = yield from portion(saves.import_game(files[0].name, files[0].path.read_bytes()), 0, 0.6)
        yield from portion(play(app, game, library.Slot(app.host.store)), 0.6, 1)
        return
    picture = yield from read_picture(app, files[0])
    yield Progress(0, "Looking at the photo")
    from solver.photo.segment import looks_like_pieces

    yield Progress(0)  # a browser compiles each import, which takes a frame's time
    from game.ui.review import review_photos

    if loose or len(files) > 1 or (yield from looks_like_pieces(picture)):
        yield from review_photos(app, files, picture, app.screen, direct=loose)
    else:
        app.show(SetupScreen(app, app.screen, "", (yield from Texture.of(picture)), files[0]))


def open_sample(app: "App") -> Work[None]:
    from game.ui.review import review_photos

    file = yield from app.host.asset_file(SAMPLE)
    yield from review_photos(
        app, [replace(file, name="Sample pieces.jpg")], (yield from read_picture(app, file)), app.screen
    )


def open_saved(app: "App", saved: library.Saved) -> Work[None]:
    game, slot = yield from portion(library.load_game(app.host.store, saved), 0, 0.6)
    yield from portion(play(app, game, slot), 0.6, 1)


def play_recipe(app: "App", recipe: Recipe, title: str = "") -> Work[None]:
    picture = yield from gallery_image(app, recipe.gallery)
    yield from play_picture(app, recipe, title or gallery_title(recipe.gallery), picture)


def play_picture(app: "App", recipe: Recipe, title: str, picture: Image.Image | None) -> Work[None]:
    puzzle = yield from portion(cut_puzzle(recipe, title, picture), 0, 0.3)
    yield from portion(play_new(app, puzzle, recipe.seed, puzzle.art.upright * 0), 0.3, 1)


def play_new(app: "App", puzzle: Puzzle, seed: int, angles: Floats) -> Work[None]:
    from game.ui.play.toolbar import table_area

    area = table_area(app.kit)
    game = Game(deal(puzzle, area.width / area.height, seed, angles))
    yield from play(app, game, library.Slot(app.host.store))


def play(app: "App", game: Game, slot: library.Slot) -> Work[None]:
    for module in ("game.view.scene", "game.ui.play.watching", "game.ui.play.hinting"):
        importlib.import_module(module)  # a browser compiles each, and all at once would stall the page
        yield Progress(0)
    from game.ui.play.screen import PlayScreen

    puzzle = game.table.puzzle
    texture = yield from portion(Texture.of(puzzle.art.picture), 0, 0.1)
    reference = yield from portion(reference_of(puzzle, texture), 0.1, 0.3)
    game.thumbnail = game.thumbnail or jpegs.to_jpeg(reference[0].fitted(480, 480, reference[1]))
    _ = puzzle.fit_ends  # worked out now, rather than at the first drop
    yield Progress(0.3)
    screen = PlayScreen(app, game, texture, reference)
    yield from portion(screen.paint_first(), 0.3, 1)
    # A game that could not be saved comes back with its autosave, which knows that it is behind.
    autosave = next((each for each in app.autosaves if each.game is game), Autosave(game, slot, app.warn))
    if not app.launch.screenshot:
        app.autosaves = [*(each for each in app.autosaves if each is not autosave), autosave]
    app.show(screen)
    screen.begin(app.launch)
    app.launch = Launch(screenshot=app.launch.screenshot)
    # Free the last game now, and spare later collections from walking everything that stays.
    if gc.get_freeze_count():
        gc.unfreeze()
        gc.collect()
    gc.freeze()


def gallery_image(app: "App", name: str) -> Work[Image.Image | None]:
    if name == PLAIN:
        return None
    file = yield from app.host.asset_file(f"gallery/{gallery_picture(name).name}.jpg")
    return (yield from read_picture(app, file))


def gallery_title(name: str) -> str:
    return PLAIN_TITLE if name == PLAIN else gallery_picture(name).title


def read_picture(app: "App", file: UserFile) -> Work[Image.Image]:
    picture = yield from app.host.read_picture(file, LONGEST_SIDE)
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
