"""Picture files of four coloured quarters, which show any wrong turn or colour."""

import shutil
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageDraw

QUARTERS = np.array([[(200, 40, 40), (40, 180, 60)], [(50, 60, 200), (230, 220, 90)]], np.uint8)
# We have no HEIC encoder, so these are kept: flag(), the same stored turned, and encoded_flag() in 10 bits.
HEIC = Path(__file__).with_name("heic")
SPACES = {"p3": (12, 13), "pq": (9, 16), "hlg": (9, 18)}  # primaries and transfer, as H.273 numbers them
ORIENTATION, GPS = 0x0112, 0x8825
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


def flag(size=(96, 64)):
    return Image.fromarray(QUARTERS).resize(size, Image.Resampling.NEAREST)


def encoded_flag(space):
    """The flag's signal, from 0 to 1, in one of SPACES. The matrices are the published ones."""
    light = ((np.asarray(flag()) / 255 + 0.055) / 1.055) ** 2.4
    if space == "p3":
        light = light @ np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]).T
        return 1.055 * light ** (1 / 2.4) - 0.055
    nits = (
        203
        * light
        @ np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]]).T
    )
    if space == "pq":
        power = (nits / 10_000) ** (2610 / 16384)
        return ((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power)) ** (2523 / 32)
    scene = nits / 1000 * (nits @ [0.2627, 0.678, 0.0593] / 1000)[..., None] ** (-0.2 / 1.2)
    upper = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)


def tagged_avif(path, signal, space):
    save(Image.fromarray((signal * 255).round().astype(np.uint8)), path, "AVIF", quality=100)
    tags = b"nclx" + struct.pack(">HH", *SPACES[space])
    path.write_bytes(path.read_bytes().replace(b"nclx\0\1\0\x0d", tags))
    return path


def cut_out(colour):
    """A ring in the corner of a transparent sheet."""
    sheet = Image.new("RGBA", (480, 400))
    ImageDraw.Draw(sheet).ellipse((40, 50, 239, 249), outline=colour, width=20)
    return sheet


def quarters(picture):
    assert picture.mode == "RGB"
    width, height = picture.size
    return np.asarray(picture, int)[height // 4 :: height // 2, width // 4 :: width // 2][:2, :2]


def assert_flag(picture, size=(96, 64)):
    assert picture.size == size
    assert np.abs(quarters(picture) - QUARTERS).max() <= 8


def assert_flag_in_light(picture):
    """Eight bits of HDR are coarse in a bright colour's weak channel, so compare amounts of light."""
    assert np.abs((quarters(picture) / 255) ** 2.2 - (QUARTERS / 255) ** 2.2).max() < 0.05


def save(picture, path, kind, **options):
    if kind == "HEIF":
        assert picture.tobytes() == flag().tobytes()
        shutil.copyfile(HEIC / "flag.heic", path)
    else:
        picture.save(path, kind, **options)
    return path


def claiming_png(path, side):
    data = bytearray(save(flag(), path, "PNG").read_bytes())
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)


def swapped_profile():
    """A colour profile in which red and blue have changed places."""
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    return swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
