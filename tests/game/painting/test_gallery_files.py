"""The gallery's list, pictures, thumbnails and credits agree."""

import json

import numpy as np
import pytest
from PIL import Image

from game.assets import ASSETS
from game.painting import FAMILIES, SHELVES, paint
from tests.game.painting.golden import reduced

ENTRIES = {entry["name"]: entry for entry in json.loads((ASSETS / "gallery/gallery.json").read_bytes())}
# Share codes cut these by their proportions.
RELEASED = {
    "honey-bee": (1620, 1280),
    "fig": (2048, 1386),
    "picos-de-europa": (2048, 1352),
    "dandelions": (2048, 1178),
    "two-dogs": (1604, 2048),
    "aitzgorri": (2048, 1118),
    "drum": (1366, 2048),
    "forest-stream": (2048, 1364),
}


@pytest.mark.parametrize("name", ENTRIES)
def test_a_picture_is_as_listed_and_credited_with_no_metadata(name):
    entry = ENTRIES[name]
    with Image.open(ASSETS / f"gallery/{name}.jpg") as picture:
        assert list(picture.size) == entry["size"]
        assert [marker for marker, _ in picture.applist] == ["APP0"]
    assert entry["shelf"] in SHELVES
    assert entry["licence_url"].startswith("https://")
    assert f"| {name}.jpg |" in (ASSETS / "CREDITS.md").read_text(encoding="utf-8")
    assert (ASSETS / f"thumbnails/{name}.jpg").exists()


def test_released_pictures_keep_their_proportions():
    for name, (width, height) in RELEASED.items():
        assert ENTRIES[name]["size"][0] * height == ENTRIES[name]["size"][1] * width


def test_families_have_names_of_their_own_and_thumbnails():
    for name in FAMILIES:
        assert name.isalpha()
        assert name.islower()
        assert name not in ENTRIES
        assert (ASSETS / f"thumbnails/{name}.jpg").exists()


def test_a_thumbnail_shows_the_showcase():
    thumbnail = reduced(Image.open(ASSETS / "thumbnails/reef.jpg")).astype(float)
    assert np.abs(thumbnail - reduced(paint("reef", FAMILIES["reef"].showcase, 480))).mean() < 4
