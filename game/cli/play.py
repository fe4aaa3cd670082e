"""`jagsaw` and `jagsaw play`: open the game's window."""

import argparse
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pygame

from game.cli.outputs import check_outputs
from game.host.base import UserFile
from game.host.desktop import DesktopHost
from game.host.refusals import picture_format, undecodable
from game.sources.filed import read_pieces
from game.sources.gallery import gallery
from game.sources.recipe import PLAIN, Recipe
from game.storage.saves import SUFFIX
from game.ui.app import App
from game.ui.launch import Launch
from game.ui.opening import is_puzzle_file
from solver.work import InputError, finish


def run(options: argparse.Namespace) -> int:
    if options.command is None:
        return _play(Launch())
    Recipe(fiendish=options.fiendish, tiling=options.tiling or "squares")  # refuses before a window opens
    launch = Launch(
        direct=True,
        pieces=options.pieces,
        cut=options.cut,
        outline=options.outline,
        tiling=options.tiling,
        seed=options.seed,
        fiendish=options.fiendish,
        watch=options.watch,
        screenshot=options.screenshot,
    )
    if options.source is not None:
        launch = _with_source(launch, options.source)
    check_outputs([(options.screenshot, "picture")], [file.path for file in launch.files], options.force)
    return _play(launch)


def play_photos(paths: Sequence[Path], turns: int = 0, box: Path | None = None) -> int:
    """Open the game on photos of loose pieces and, if there is one, the picture on their box."""
    if len(paths) == 1:
        _usable(Path(paths[0]))  # of several, the game leaves out those that it cannot read
    files = [UserFile.at(Path(path)) for path in paths]
    return _play(Launch(files, loose=True, box=_usable(box) if box else None, direct=True, turns=turns))


def _with_source(launch: Launch, source: str) -> Launch:
    path, names = Path(source), [*gallery(), PLAIN]
    if source in names and not path.is_file():
        return replace(launch, gallery=source)
    looks_like_a_path = (path.suffix or path.name != source) and "://" not in source
    if is_puzzle_file(file := UserFile.at(path)):
        finish(read_pieces(path, source))  # to fail before a window opens
        return replace(launch, files=[file])
    if looks_like_a_path or path.exists():
        return replace(launch, files=[_usable(path)])
    if not any(character.isdigit() for character in source):
        raise InputError(f"{source} is not a file, a share code or one of {', '.join(names)}")
    Recipe.from_code(source)
    return replace(launch, code=source)


def _usable(path: Path) -> UserFile:
    """Fail now, before a window opens, if the file is neither a picture nor a saved game."""
    if not (picture_format(path) or path.suffix.lower() == SUFFIX or zipfile.is_zipfile(path)):
        raise undecodable(path.name, path)
    return UserFile.at(path)


def _play(launch: Launch) -> int:
    try:
        host = DesktopHost()
    except pygame.error as error:
        raise InputError(f"the window cannot be opened: {error}") from None
    if pygame.display.get_driver() == "offscreen" and not launch.screenshot:
        raise InputError("there is no display to open a window on; `jagsaw web --serve` needs none")
    finish(App(host, launch).run().__await__())  # nothing suspends on the desktop, so asyncio need not load
    return 0
