"""Picture files of four coloured quarters, which show any wrong turn or colour."""

import struct
import zlib

import numpy as np
import pillow_heif
from PIL import Image, ImageCms

QUARTERS = np.array([[(200, 40, 40), (40, 180, 60)], [(50, 60, 200), (230, 220, 90)]], np.uint8)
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


def quarters(picture):
    assert picture.mode == "RGB"
    width, height = picture.size
    return np.asarray(picture, int)[height // 4 :: height // 2, width // 4 :: width // 2][:2, :2]


def assert_flag(picture, size=(96, 64)):
    assert picture.size == size
    assert np.abs(quarters(picture) - QUARTERS).max() <= 8


def save(picture, path, kind, **options):
    if kind == "HEIF":
        pillow_heif.from_pillow(picture).save(path, quality=95, **options)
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
