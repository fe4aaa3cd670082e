"""Picture files as people save them, and the ones that must be refused."""

import random

import numpy as np
import pytest
import tifffile
from PIL import Image

from game.host.pictures import open_picture
from solver.work import InputError
from tests.game.host.flags import (
    GPS,
    HEIC,
    ORIENTATION,
    SPACES,
    STORED_AS,
    assert_flag,
    assert_flag_in_light,
    claiming_png,
    cut_out,
    encoded_flag,
    flag,
    quarters,
    save,
    swapped_profile,
    tagged_avif,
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


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "WEBP", "PNG", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_come_out_upright(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[ORIENTATION] = orientation
    stored = flag().transpose(STORED_AS[orientation]) if orientation > 1 else flag()
    assert_flag(open_picture(save(stored, tmp_path / "photo", kind, exif=exif)))


def test_a_turned_heic_is_turned_once():
    assert_flag(open_picture(HEIC / "turned.heic"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"MM\0*\0\0", b"II*\0\xff\xff\xff\x7f", b"only some words"])
def test_broken_exif_is_ignored(tmp_path, kind, exif):
    assert_flag(open_picture(save(flag(), tmp_path / "photo", kind, exif=b"Exif\0\0" + exif)))


@pytest.mark.parametrize("space", SPACES)
def test_wide_gamut_and_hdr_come_out_in_srgb(tmp_path, space):
    assert_flag(open_picture(HEIC / f"{space}.heic"))
    assert_flag_in_light(open_picture(tagged_avif(tmp_path / "a.avif", encoded_flag(space), space)))


def test_hdr_highlights_are_compressed_and_not_clipped(tmp_path):
    signal = np.array([0.4, 0.58, 0.65, 0.75]).repeat(16)  # about 32, 203, 390 and 1,000 nits
    picture = open_picture(tagged_avif(tmp_path / "a.avif", np.tile(signal[:, None], (16, 1, 3)), "pq"))
    middle, paper, bright, peak = np.asarray(picture, int)[8, 8::16, 1]
    assert abs(middle - 111) <= 2
    assert 225 < paper < bright - 5 < peak - 10 == 245


@pytest.mark.parametrize(("kind", "white"), [("f2", 1), ("f4", 1), ("f8", 255), ("u4", 2**32 - 1)])
def test_deep_tiffs_keep_their_colours(tmp_path, kind, white):
    samples = (np.asarray(flag()) / 255 * white).astype(kind)
    tifffile.imwrite(tmp_path / "colour.tif", samples, photometric="rgb", compression="zlib")
    assert_flag(open_picture(tmp_path / "colour.tif"))
    tifffile.imwrite(tmp_path / "grey.tif", samples[..., 0])
    assert (quarters(open_picture(tmp_path / "grey.tif"))[..., 1] == quarters(flag())[..., 0]).all()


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
        ("TIFF", np.float32(100)),
        ("TIFF", np.float32(25700)),
        ("TIFF", np.int32(100)),
        ("TIFF", np.int32(25700)),
        ("TIFF", np.int32(0.392 * 2**31)),
    ],
)
def test_grey_of_any_depth_keeps_its_tone(tmp_path, kind, grey):
    path = save(Image.fromarray(np.full((8, 8), grey)), tmp_path / "grey", kind)
    assert (quarters(open_picture(path)) == 100).all()


@pytest.mark.parametrize(
    ("mode", "kind"), [("RGBA", "PNG"), ("LA", "PNG"), ("RGBA", "GIF"), ("RGBA", "WEBP")]
)
@pytest.mark.parametrize("colour", ["white", "black", "grey"])
def test_a_cut_out_is_trimmed_and_stands_out_from_a_backdrop_with_no_two_parts_alike(
    tmp_path, mode, kind, colour
):
    picture = open_picture(save(cut_out(colour).convert(mode), tmp_path / "ring", kind))
    assert picture.size == (216, 216)
    ring, inside = (picture.convert("L").getpixel((x, 108)) for x in (18, 108))
    assert abs(ring - inside) > 60
    parts = np.asarray(picture, float).reshape(12, 18, 12, 18, 3).swapaxes(1, 2).reshape(144, -1)
    assert np.sort(np.abs(parts[:, None] - parts).mean(axis=2))[:, 1].min() > 0.5


def test_a_picture_loses_only_its_transparent_margin(tmp_path):
    sheet = Image.new("RGBA", (200, 200))
    sheet.paste(flag(), (30, 50))
    assert open_picture(save(sheet, tmp_path / "a.png", "PNG")).tobytes() == flag().tobytes()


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
        (lambda path: save(Image.new("RGBA", (8, 8)), path, "PNG"), "is wholly transparent"),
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
