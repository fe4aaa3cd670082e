"""Picture files as people save them, and the ones that must be refused."""

import random

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from game.host.pictures import open_picture
from solver.work import InputError
from tests.game.host.flags import (
    GPS,
    ORIENTATION,
    STORED_AS,
    assert_flag,
    claiming_png,
    flag,
    quarters,
    save,
    swapped_profile,
)


@pytest.mark.parametrize(
    ("kind", "mode", "options"),
    [
        ("JPEG", "RGB", {}),
        ("JPEG", "RGB", {"progressive": True}),
        ("JPEG", "CMYK", {}),
        ("MPO", "RGB", {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]}),
        ("PNG", "RGBA", {}),
        ("PNG", "P", {}),
        ("GIF", "P", {"save_all": True, "append_images": [Image.new("P", (96, 64))]}),
        ("TIFF", "RGB", {"compression": "tiff_lzw"}),
        ("TIFF", "CMYK", {}),
        ("BMP", "RGB", {}),
        ("WEBP", "RGB", {}),
        ("AVIF", "RGB", {}),
        ("HEIF", "RGB", {}),
    ],
)
def test_every_format_opens_whatever_its_name(tmp_path, kind, mode, options):
    picture = flag().convert(mode, palette=Image.Palette.ADAPTIVE)
    assert_flag(open_picture(save(picture, tmp_path / "Été à la mer.PNG", kind, **options)))


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "WEBP", "PNG"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_come_out_upright(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    stored = flag().transpose(STORED_AS[orientation]) if orientation > 1 else flag()
    assert_flag(open_picture(save(stored, tmp_path / "photo", kind, exif=exif)))


def test_a_turned_heic_is_turned_once(tmp_path):
    stored = flag().transpose(STORED_AS[6])
    stored.getexif()[ORIENTATION] = 6
    pillow_heif.register_heif_opener()
    stored.save(tmp_path / "photo.heic", exif=stored.getexif().tobytes(), quality=95)
    assert_flag(open_picture(tmp_path / "photo.heic"))


def test_no_metadata_is_left(tmp_path):
    exif = Image.Exif()
    exif[GPS] = {1: "N", 2: (52.0, 12.0, 7.0)}
    picture = open_picture(save(flag(), tmp_path / "home.jpg", "JPEG", exif=exif, comment="home"))
    assert not picture.info
    assert not picture.getexif()


def test_a_colour_profile_is_applied(tmp_path):
    stored = Image.merge("RGB", flag().split()[::-1])
    assert_flag(open_picture(save(stored, tmp_path / "wide.png", "PNG", icc_profile=swapped_profile())))


def test_a_broken_colour_profile_is_ignored(tmp_path):
    assert_flag(open_picture(save(flag(), tmp_path / "a.jpg", "JPEG", icc_profile=b"nonsense")))


@pytest.mark.parametrize(
    ("kind", "grey"),
    [
        ("PNG", np.uint8(100)),
        ("PNG", np.uint16(25700)),
        ("TIFF", np.uint16(25700)),
        ("TIFF", np.float32(0.392)),
    ],
)
def test_grey_of_any_depth_keeps_its_tone(tmp_path, kind, grey):
    path = save(Image.fromarray(np.full((8, 8), grey)), tmp_path / "grey", kind)
    assert (quarters(open_picture(path)) == 100).all()


@pytest.mark.parametrize(("mode", "options"), [("RGBA", {}), ("LA", {}), ("P", {"transparency": 0})])
def test_transparent_parts_become_white(tmp_path, mode, options):
    path = save(Image.new(mode, (8, 8)), tmp_path / "clear.png", "PNG", **options)
    assert (quarters(open_picture(path)) == 255).all()


@pytest.mark.parametrize(
    ("size", "longest", "expected"),
    [((1200, 800), 300, (300, 200)), ((1200, 800), 420, (420, 280)), ((96, 64), 500, (96, 64))],
)
def test_longest_shrinks_and_never_enlarges(tmp_path, size, longest, expected):
    assert_flag(open_picture(save(flag(size), tmp_path / "a.jpg", "JPEG"), longest), expected)


@pytest.mark.parametrize(("size", "expected"), [((1, 1), (1, 1)), ((30_000, 3), (500, 1))])
def test_extreme_shapes_open(tmp_path, size, expected):
    assert open_picture(save(flag(size), tmp_path / "a.jpg", "JPEG"), 500).size == expected


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.mkdir(), "cannot be opened"),
        (lambda path: path.touch(), "is empty"),
        (lambda path: path.write_text("%!PS-Adobe-3.0 EPSF-3.0"), "is not a JPEG"),
        (lambda path: claiming_png(path, 16_000), "250 megapixels"),
        (lambda path: claiming_png(path, 1_000_000), "250 megapixels"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, make, cause):
    make(tmp_path / "bad.jpg")
    with pytest.raises(InputError, match=f"^bad.jpg .*{cause}"):
        open_picture(tmp_path / "bad.jpg")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP", "AVIF", "HEIF"])
def test_damage_is_reported_as_damage(tmp_path, kind):
    path = tmp_path / "bad"
    whole = save(flag(), path, kind).read_bytes()
    for length in (20, len(whole) // 2):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"^bad is damaged or cut off$"):
            open_picture(path)

    chance = random.Random(kind)
    for _ in range(15):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        path.write_bytes(data)
        try:
            outcome = open_picture(path, 64).mode
        except InputError as error:
            outcome = str(error)[:3]
        assert outcome in ("RGB", "bad")
