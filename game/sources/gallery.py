"""The pictures that come with the game."""

import json
from functools import cache
from typing import NamedTuple

from PIL import Image

from game.assets import ASSETS
from solver.work import InputError


class Picture(NamedTuple):
    name: str
    title: str
    author: str
    licence: str
    aspect: float

    @property
    def credit(self) -> str:
        return f"{self.author} · {self.licence}"


def licence_address(licence: str) -> str:
    """Where a Creative Commons licence, such as "CC BY-SA 4.0", is published. Empty for any other."""
    match licence.lower().split():
        case "cc0", version:
            return f"https://creativecommons.org/publicdomain/zero/{version}/"
        case "cc", terms, version, *country:
            return "/".join(["https://creativecommons.org/licenses", terms, version, *country, ""])
    return ""


def thumbnail(name: str) -> Image.Image:
    with Image.open(ASSETS / "thumbnails" / f"{name}.jpg", formats=["JPEG"]) as picture:
        return picture.convert("RGB")


@cache
def gallery() -> dict[str, Picture]:
    return {
        entry["name"]: Picture(
            entry["name"],
            entry["title"],
            entry["author"],
            entry["licence"],
            entry["size"][0] / entry["size"][1],
        )
        for entry in json.loads((ASSETS / "gallery" / "gallery.json").read_bytes())
    }


def gallery_picture(name: str) -> Picture:
    if name not in gallery():
        raise InputError(f"The gallery has no picture called {name!r}.")
    return gallery()[name]
