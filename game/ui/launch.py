"""What the command line or a link asks the game to open with."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from game.host.base import UserFile


@dataclass(frozen=True)
class Launch:
    files: Sequence[UserFile] = ()
    code: str | None = None
    gallery: str | None = None
    loose: bool = False  # the files are photos of loose pieces
    box: UserFile | None = None  # the picture that they make
    direct: bool = False  # go straight to the table
    turns: int = 0  # clockwise quarter turns for the picture that loose pieces make
    pieces: int | None = None
    cut: str | None = None
    outline: str | None = None
    tiling: str | None = None
    seed: int | None = None
    fiendish: bool = False
    watch: bool = False
    screenshot: Path | None = None
