"""The pictures that come with the game: files, and families that are painted from a seed."""

import json
from functools import cache
from typing import NamedTuple

from game.assets import ASSETS
from game.painting import ASPECT, FAMILIES
from solver.work import InputError

MYSTERY = "mystery"  # names a painted picture without saying which, so that no code or link gives it away
# Codes choose among these by place, so the list never changes.
SURPRISES = (
    "harbour", "quilt", "reef", "glass", "balloons", "mandala", "mountains", "bookshelf", "stars", "rainbow"
)  # fmt: skip


class Picture(NamedTuple):
    name: str
    title: str
    shelf: str
    credit: str
    aspect: float = ASPECT
    size: tuple[int, int] | None = None  # a painted picture has any size
    licence_url: str = ""

    @property
    def painted(self) -> bool:
        return self.size is None


@cache
def gallery() -> dict[str, Picture]:
    files = [
        Picture(
            entry["name"],
            entry["title"],
            entry["shelf"],
            f"{entry['author']} · {entry['licence']}",
            entry["size"][0] / entry["size"][1],
            tuple(entry["size"]),
            entry["licence_url"],
        )
        for entry in json.loads((ASSETS / "gallery" / "gallery.json").read_bytes())
    ]
    painted = [
        Picture(each.name, each.title, each.shelf, "Painted anew each time") for each in FAMILIES.values()
    ]
    mystery = Picture(MYSTERY, "Mystery puzzle", "", "No picture until the end")
    return {picture.name: picture for picture in (*files, *painted, mystery)}


def gallery_picture(name: str) -> Picture:
    if name not in gallery():
        raise InputError(f"The gallery has no picture called {name!r}.")
    return gallery()[name]


def is_painted(name: str) -> bool:
    return name in gallery() and gallery()[name].painted


def shelved(shelf: str) -> list[Picture]:
    """Painted pictures first, as they suit any count."""
    return sorted(
        (each for each in gallery().values() if each.shelf == shelf), key=lambda each: not each.painted
    )


def painting_of(name: str, seed: int) -> tuple[str, int]:
    """The family and the seed that a code's name and seed stand for."""
    if name != MYSTERY:
        return name, seed
    return SURPRISES[seed % len(SURPRISES)], seed // len(SURPRISES)
