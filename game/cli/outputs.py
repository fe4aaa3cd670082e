"""Check the files that a command is to write, before its work starts (see docs/commands.md)."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from solver.work import InputError

Kind = Literal["picture", "JSON result", "puzzle file"]

# How each kind of text has begun in every version.
OPENINGS = {
    "JSON result": rb'\{"complete": ?(true|false), ?"(verdict|pieces)":',
    "puzzle file": rb"# A Jagsaw puzzle\.",
}


def check_outputs(outputs: Iterable[tuple[Path | None, Kind]], inputs: Iterable[Path], force: bool) -> None:
    """Raise unless each output can be written and, without `force`, loses only an earlier one of its kind."""
    read = {_identity(path) for path in inputs}
    written: set[object] = set()
    for path, kind in outputs:
        if path is None:
            continue
        if kind == "picture":
            _check_suffix(path)
        if path.is_dir():
            raise InputError(f"{path} is a folder: name a file.")
        if path.exists() and not path.is_file():
            continue  # a pipe or a device, such as /dev/stdout, holds nothing to lose
        target = Path(os.path.realpath(path))
        if not target.parent.is_dir():
            raise InputError(f"{path}: there is no such folder.")
        if target.is_symlink() or not os.access(path if path.exists() else target.parent, os.W_OK):
            raise InputError(f"{path} cannot be written.")
        identity = _identity(path) if path.exists() else _spelling(target)
        if identity in written:
            raise InputError(f"{path} is named for two outputs: give each its own name.")
        written.add(identity)
        if force or not path.exists():
            continue
        if identity in read:
            raise InputError(f"{path} is an input: choose another name, or add --force to overwrite it.")
        if path.stat().st_size and not _is_own(path, kind):
            raise InputError(
                f"{path} is not a {kind} that Jagsaw wrote: "
                "choose another name for the output, or add --force to overwrite it."
            )


def _identity(path: Path) -> tuple[int, int]:
    """The same for every link to a file, and every spelling of its name."""
    status = path.stat()
    return status.st_dev, status.st_ino


def _spelling(path: Path) -> str:
    """The same for names that Windows or macOS would take for one."""
    return unicodedata.normalize("NFC", str(path)).casefold()


def _check_suffix(path: Path) -> None:
    from game.host.own_pictures import SUFFIXES  # Pillow takes longer to import than most puzzles to solve

    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: a picture's name must end in one of {', '.join(SUFFIXES)}.")


def _is_own(path: Path, kind: Kind) -> bool:
    if kind == "picture":
        from game.host.own_pictures import is_own_picture

        return is_own_picture(path)
    with path.open("rb") as file:
        return re.match(OPENINGS[kind], file.read(100)) is not None
