"""Pictures as JPEG, for saves and exports, in steps short enough for a frame."""

import io
from collections.abc import Iterator

from PIL import Image

from game.storage.archive import Members, damage, in_folder, require
from solver.work import Progress, Work

MOST_PIXELS = 40_000_000
BAND_PIXELS = 150_000  # a picture is kept in bands, so that no frame waits for a whole one
BAND_QUALITY = 92
THUMBNAIL_SIDE = 480
_BAD_PICTURE = "a picture in it cannot be read"


def to_jpeg(picture: Image.Image, quality: int = 85, **options: int) -> bytes:
    """Pixels alone: Pillow would carry over a comment."""
    buffer = io.BytesIO()
    picture.save(
        buffer, "JPEG", quality=quality, subsampling=0 if quality > 90 else 2, comment=b"", **options
    )
    return buffer.getvalue()


def large_jpeg(picture: Image.Image) -> Work[bytes]:
    """One JPEG, encoded a band at a time. Restart markers let the bands' data follow one another."""
    parts = []
    for index, (band, rows) in enumerate(_bands(picture)):
        data = bytearray(to_jpeg(band, BAND_QUALITY, restart_marker_rows=rows // 8)[:-2])
        if index:
            parts.append(bytes([0xFF, 0xD0 + (index - 1) % 8]) + data[data.index(b"\xff\xda") + 14 :])
        else:
            height = data.index(b"\xff\xc0") + 5
            data[height : height + 2] = picture.height.to_bytes(2)
            parts.append(bytes(data))
        yield Progress(index * rows / picture.height, "Saving the picture")
    return b"".join(parts) + b"\xff\xd9"


def from_jpeg(data: bytes, longest: int = 0) -> Image.Image:
    with damage(_BAD_PICTURE):
        picture = _opened(data)
        if longest:
            picture.thumbnail((longest, longest), reducing_gap=1)
        return picture.convert("RGB")


def jpeg_size(data: bytes) -> tuple[int, int]:
    with damage(_BAD_PICTURE):
        return _opened(data).size


def to_bands(picture: Image.Image, folder: str) -> Work[Members]:
    members = {}
    for index, (band, rows) in enumerate(_bands(picture)):
        members[f"{folder}/{index:04}.jpg"] = to_jpeg(band, BAND_QUALITY)
        yield Progress(index * rows / picture.height, "Saving")
    return members


def from_bands(members: Members, folder: str, width: int, height: int) -> Work[Image.Image]:
    require(0 < width * height <= MOST_PIXELS, "its picture is too large")
    picture, top = Image.new("RGB", (width, height)), 0
    for data in in_folder(members, folder):
        band = from_jpeg(data)
        picture.paste(band, (0, top))
        top += band.height
        require(band.width == width and top <= height, "its picture has the wrong size")
        yield Progress(top / height, "Opening")
    require(top == height, "part of its picture is missing")
    return picture


def _bands(picture: Image.Image) -> Iterator[tuple[Image.Image, int]]:
    """Each band, and the height of all but the last: a whole number of JPEG blocks."""
    rows = max(1, BAND_PIXELS // picture.width // 16) * 16
    for top in range(0, picture.height, rows):
        yield picture.crop((0, top, picture.width, min(top + rows, picture.height))), rows


def _opened(data: bytes) -> Image.Image:
    picture = Image.open(io.BytesIO(data), formats=["JPEG"])
    require(picture.width * picture.height <= MOST_PIXELS, "a picture in it is too large")
    return picture
