"""`jagsaw` and `jagsaw play`: open the game's window."""

import argparse
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pygame

from game.assets import ASSETS
from game.host.base import UserFile
from game.host.desktop import DesktopHost
from game.table.recipe import Recipe
from game.ui.app import App
from game.ui.launch import Launch
from solver.work import InputError, finish


def run(options: argparse.Namespace) -> int:
    if options.command is None:
        return _play(Launch())
    launch = Launch(
        direct=True,
        pieces=options.pieces,
        cut=options.cut,
        outline=options.outline,
        seed=options.seed,
        fiendish=options.fiendish,
        watch=options.watch,
        screenshot=options.screenshot,
    )
    return _play(launch if options.source is None else _with_source(launch, options.source))


def play_photos(paths: Sequence[Path]) -> int:
    """Open the game on photos of loose pieces."""
    return _play(Launch([_readable(Path(path)) for path in paths], loose=True, direct=True))


def _with_source(launch: Launch, source: str) -> Launch:
    path = Path(source)
    gallery = [entry["name"] for entry in json.loads((ASSETS / "gallery/gallery.json").read_bytes())]
    if source in gallery and not path.is_file():
        return replace(launch, gallery=source)
    if path.exists() or path.suffix or path.name != source:
        return replace(launch, files=[_readable(path)])
    if not any(character.isdigit() for character in source):
        raise InputError(f"{source} is not a file, a share code or one of {', '.join(gallery)}")
    Recipe.from_code(source)
    return replace(launch, code=source)


def _readable(path: Path) -> UserFile:
    """Fail now, before a window opens, if the file cannot be read."""
    path.open("rb").close()
    return UserFile.at(path)


def _play(launch: Launch) -> int:
    try:
        host = DesktopHost()
    except pygame.error as error:
        raise InputError(f"the window cannot be opened: {error}") from None
    finish(App(host, launch).run().__await__())  # nothing suspends on the desktop, so asyncio need not load
    return 0
