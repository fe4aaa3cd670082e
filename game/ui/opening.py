"""The ways into a game: a launch, a file, a code, a recipe or a save. Each ends by showing a screen."""

import math
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from PIL import Image

from game.host.base import StorageError, UserFile
from game.host.refusals import picture_format
from game.painting import CHILDREN
from game.sources.cutting import PLAIN_ASPECT, cut_puzzle
from game.sources.daily import day_of, day_text
from game.sources.filed import open_puzzle
from game.sources.gallery import MYSTERY, gallery, gallery_picture, is_painted, shelved
from game.sources.painted import painted_puzzle
from game.sources.recipe import PLAIN, Recipe, whole_count
from game.storage import archive, library, saves
from game.storage.privacy import PICTURE_TITLE
from game.storage.slot import Slot
from game.table.arranging import deal, deal_into_tray
from game.table.game import Game, one_line
from game.table.puzzle import FEWEST_PIECES, Puzzle
from game.table.turning import turned_table
from game.ui.launch import Launch
from game.ui.play.areas import on_a_phone, table_area
from game.ui.shell import Shell
from solver.arrays import Floats
from solver.work import InputError, Progress, Work, portion

LONGEST_SIDE = 4096
SMALLEST_SIDE = 8
LEAST_PAINTED = 2048  # pixels across, to bear zooming in; more on a larger screen
BLURRED_BELOW = 48  # pixels to a piece
MOST_DEALT_ON_A_PHONE = 12  # more would be too small for a finger
PLAIN_TITLE = "Shapes only"
USUAL_PIECES = 48
PUZZLE_SUFFIXES = (".txt", ".csv", ".tsv")
SAMPLE = "samples/loose-pieces.jpg"


def begin(shell: Shell, launch: Launch) -> Work[None]:
    if launch.code and not launch.direct:  # a link, which may be a reload
        yield from resume_or_play(shell, Recipe.from_code(launch.code), even_finished=True)
    elif launch.code:
        yield from play_recipe(shell, _as_launched(Recipe.from_code(launch.code), launch))
    elif launch.files and (launch.loose or are_saves(launch.files) or is_puzzle_file(launch.files[0])):
        yield from open_files(shell, list(launch.files), launch.loose)
    elif launch.direct and launch.files:
        picture = yield from read_picture(shell, launch.files[0])
        recipe = _launched("", picture.width / picture.height, launch)
        yield from play_picture(shell, recipe, title_of(launch.files[0]), picture)
    elif launch.direct:
        name = launch.gallery or next(iter(gallery()))
        yield from play_recipe(shell, _launched(name, gallery_aspect(name), launch))
    else:
        yield from shell.screens.home()
    if launch.direct and shell.autosaves and not shell.notice:  # no set-up screen has said so
        puzzle = shell.autosaves[-1].game.table.puzzle
        if puzzle.art.seamless and (advice := size_advice(puzzle.count, puzzle.art.unit)):
            shell.say(f"{advice}.")


def open_files(shell: Shell, files: list[UserFile], loose: bool = False) -> Work[None]:
    """A saved game, a puzzle file, a picture to cut or photos of loose pieces, as these seem to be."""
    if are_saves(files):
        yield from _import_save(shell, files[0])
        if files[1:]:
            shell.say(f"Only {files[0].name} was opened. Bring saved games one at a time.")
    elif all(map(is_puzzle_file, files)) and not loose:
        yield from _play_file(shell, files[0])
        if files[1:]:
            shell.say(f"Only {files[0].name} was opened. Bring puzzle files one at a time.")
    elif loose or files[1:]:
        yield from shell.screens.review(files, direct=loose)
    else:
        picture = yield from read_picture(shell, files[0])
        yield Progress(0, "Looking at the photo")
        from solver.photo.segment import looks_like_pieces

        yield Progress(0)  # a browser compiles each import, which takes a frame's time
        if (yield from looks_like_pieces(picture)):
            yield from shell.screens.review(files, picture)
        else:
            yield from shell.screens.set_up("", picture, files[0])


def open_sample(shell: Shell) -> Work[None]:
    file = yield from shell.host.asset_file(SAMPLE)
    yield from shell.screens.review([replace(file, name="Rendered sample.jpg")], keep=False)


def open_saved(shell: Shell, saved: library.Saved) -> Work[None]:
    game, slot = yield from portion(library.load_game(shell.host.store, saved), 0, 0.6)
    yield from portion(shell.screens.play(game, slot), 0.6, 1)


def resume_or_play(shell: Shell, recipe: Recipe, even_finished: bool = False) -> Work[None]:
    """Go on with the player's game of this very puzzle or, if there is none, begin one."""
    for autosave in shell.autosaves:
        if autosave.failing and autosave.game.table.puzzle.code == recipe.code:
            return (yield from shell.screens.play(autosave.game, autosave.slot))
    with suppress(StorageError, InputError):  # a save that will not open must not bar the puzzle
        for saved in (yield from library.list_shelf(shell.host.store)):
            usable = saved.summary.get("code") == recipe.code and not (saved.fault or saved.deleted)
            if usable and (even_finished or not saved.summary["finished"]):
                return (yield from open_saved(shell, saved))
    return (yield from play_recipe(shell, recipe))


def play_recipe(shell: Shell, recipe: Recipe) -> Work[None]:
    day = day_of(recipe)
    title = f"Daily puzzle, {day_text(day)}" if day else gallery_title(recipe.gallery)
    if is_painted(recipe.gallery):
        width = min(max(LEAST_PAINTED, *shell.kit.target.size), LONGEST_SIDE)
        yield from _play_cut(shell, recipe, title, painted_puzzle(recipe, width))
    else:
        yield from play_picture(shell, recipe, title, (yield from gallery_image(shell, recipe.gallery)))


def play_picture(
    shell: Shell, recipe: Recipe, title: str, picture: Image.Image | None, aspect: float = 0
) -> Work[None]:
    return _play_cut(shell, recipe, title, cut_puzzle(recipe, picture, aspect))


def _play_cut(shell: Shell, recipe: Recipe, title: str, cutting: Work[Puzzle]) -> Work[None]:
    puzzle = yield from portion(cutting, 0, 0.5)
    game = new_game(shell, title, puzzle, recipe.seed, puzzle.art.upright * 0)
    game.title_from_file, game.mystery = not recipe.gallery, recipe.gallery == MYSTERY
    yield from portion(play_new(shell, game), 0.5, 1)


def play_for_child(shell: Shell, pieces: int, scene: str = "") -> Work[None]:
    """With no scene named, any but the last."""
    last = shell.last_code.partition("-")[0]
    others = [
        each
        for each in shelved(CHILDREN)
        if each.painted and (each.name == scene if scene else each.name != last)
    ]
    picture, seed = others[fresh_seed() % len(others)], fresh_seed()
    recipe = Recipe(picture.name, pieces, "classic", turned=False, seed=seed)
    width = min(max(shell.kit.target.size), LONGEST_SIDE)  # enough, as this table does not zoom
    puzzle = yield from portion(painted_puzzle(recipe, width), 0, 0.7)
    area = table_area(shell.kit, for_child=True)
    table = deal(puzzle, area.width / area.height, seed, puzzle.art.upright)
    table.use_board(True)
    yield from portion(play_new(shell, Game(table, picture.title, for_child=True)), 0.7, 1)


def new_game(shell: Shell, title: str, puzzle: Puzzle, seed: int, angles: Floats) -> Game:
    """On a phone, all but the smallest puzzles start in the strip, with the board filling the table."""
    area, in_strip = table_area(shell.kit), on_a_phone(shell.kit) and puzzle.count > MOST_DEALT_ON_A_PHONE
    table = (
        deal_into_tray(puzzle, seed, angles)
        if in_strip
        else deal(puzzle, area.width / area.height, seed, angles)
    )
    table.use_board(in_strip or shell.settings.board)
    return Game(table, title, trays={1: "Pieces"} if in_strip else {})


def play_new(shell: Shell, game: Game) -> Work[None]:
    return shell.screens.play(game, Slot(shell.host.store))


def play_turned(shell: Shell, game: Game) -> Work[None]:
    """Go on with a game, its picture a quarter turn further clockwise. Cancel leaves it as it was."""
    yield from shell.saves_written()
    old = next(autosave for autosave in shell.autosaves if autosave.game is game)
    turned = replace(game, table=turned_table(game.table, 1), view=None, thumbnail=b"")
    yield from shell.screens.play(turned, old.slot, with_picture=not turned.table.finished)
    shell.autosaves = [autosave for autosave in shell.autosaves if autosave is not old]
    shell.autosaves[-1].hurry()


def gallery_image(shell: Shell, name: str) -> Work[Image.Image | None]:
    if name == PLAIN:
        return None
    file = yield from shell.host.asset_file(f"gallery/{gallery_picture(name).name}.jpg")
    return (yield from read_picture(shell, file))


def gallery_title(name: str) -> str:
    return PLAIN_TITLE if name == PLAIN else gallery_picture(name).title


def gallery_aspect(name: str) -> float:
    return PLAIN_ASPECT if name == PLAIN else gallery_picture(name).aspect


def size_advice(pieces: int, piece_pixels: float) -> str:
    """Empty if the picture is large enough."""
    if piece_pixels >= BLURRED_BELOW:
        return ""
    most = int(pieces * (piece_pixels / BLURRED_BELOW) ** 2)
    most -= most % 10 * (most > 100)
    if most >= FEWEST_PIECES:
        return f"Small picture: sharp up to {most:,} pieces"
    return "The picture is too small to be sharp"


def read_picture(shell: Shell, file: UserFile) -> Work[Image.Image]:
    picture = yield from shell.host.read_picture(file, LONGEST_SIDE)
    if min(picture.size) < SMALLEST_SIDE:  # enlarged, so that every later step has whole pixels to work with
        width, height = picture.size
        factor = math.ceil(SMALLEST_SIDE / min(width, height))
        picture = picture.resize((min(width * factor, LONGEST_SIDE), min(height * factor, LONGEST_SIDE)))
    return picture


def title_of(file: UserFile) -> str:
    return one_line(PurePath(file.name).stem) or PICTURE_TITLE


def fresh_seed() -> int:
    return int.from_bytes(os.urandom(4)) % 1_000_000


def are_saves(files: Sequence[UserFile]) -> bool:
    return all(map(_is_save, files))


def is_puzzle_file(file: UserFile) -> bool:
    with suppress(OSError):
        return file.name.lower().endswith(PUZZLE_SUFFIXES) and not picture_format(file.path)
    return False


def _play_file(shell: Shell, file: UserFile) -> Work[None]:
    puzzle, caveat = yield from portion(open_puzzle(file.path, file.name), 0, 0.8)
    game = new_game(shell, title_of(file), puzzle, 0, puzzle.art.upright * 0)
    game.title_from_file = True
    yield from portion(play_new(shell, game), 0.8, 1)
    if caveat:
        shell.say(caveat)


def _is_save(file: UserFile) -> bool:
    """A file that cannot be read is refused later, as a picture."""
    with suppress(OSError), file.path.open("rb") as stream:
        return file.name.lower().endswith(saves.SUFFIX) or stream.read(4) == b"PK\3\4"
    return False


def _import_save(shell: Shell, file: UserFile) -> Work[None]:
    if file.path.stat().st_size > archive.MOST_BYTES:
        raise InputError(f"{file.name} is larger than a saved game may be: {archive.MOST_BYTES >> 20} MB.")
    data = file.path.read_bytes()
    if (yield from portion(_holds_review(data), 0, 0)):
        from game.storage.review_exports import import_review

        return (yield from shell.screens.lead((yield from import_review(file.name, data))))
    game = yield from portion(saves.import_game(file.name, data), 0, 0.6)
    yield from portion(shell.screens.play(game, Slot(shell.host.store, keep=True)), 0.6, 1)


def _holds_review(data: bytes) -> Work[bool]:
    """A file that cannot be read is refused later, as a game."""
    with suppress(archive.DamagedError):
        return bool((yield from archive.unpack(data, ("review.json",))))
    return False


def _launched(name: str, aspect: float, launch: Launch) -> Recipe:
    recipe = Recipe(name, seed=fresh_seed())
    pieces = whole_count(USUAL_PIECES, aspect, tiling=launch.tiling or recipe.tiling)
    return _as_launched(replace(recipe, pieces=pieces), launch)


def _as_launched(recipe: Recipe, launch: Launch) -> Recipe:
    chosen = {name: getattr(launch, name) for name in ("pieces", "cut", "outline", "seed", "tiling")}
    recipe = replace(recipe, **{name: value for name, value in chosen.items() if value is not None})
    return replace(recipe, fiendish=recipe.fiendish or launch.fiendish)
