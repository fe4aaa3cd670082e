"""Decode picture files in the browser, whose own codecs know more formats than its Pillow."""

import numpy as np
from PIL import Image

from game.host.base import UserFile
from game.host.bridge import Page, PageError, ask, parcel
from game.host.refusals import MAX_PIXELS, too_many_pixels, undecodable
from solver.work import InputError, Progress, Work

STRIP_PIXELS = 500_000


def decode_picture(page: Page, file: UserFile, longest: int) -> Work[Image.Image]:
    """Return an upright sRGB picture in mode RGB with no side over `longest`, or raise InputError."""
    label = f"Opening {file.name}"
    with parcel() as path:
        try:
            width, height, opaque, hdr = yield from ask(
                page, "decode", file.path, longest, MAX_PIXELS, into=path, label=label
            )
        except PageError as error:
            raise _refusal(file, error) from error
        if hdr:
            from game.host.colours import converting  # compiled only when needed

            signal = np.frombuffer(path.read_bytes(), np.uint8).reshape(height, width, 4)
            path.write_bytes((yield from converting(signal, *hdr)).data)
        mode, layout = ("RGB", "RGBX") if opaque else ("RGBA", "RGBA")
        picture = Image.new(mode, (width, height), None)
        rows = max(1, STRIP_PIXELS // width)
        with path.open("rb") as pixels:
            for top in range(0, height, rows):
                size = width, min(rows, height - top)
                picture.paste(
                    Image.frombytes(mode, size, pixels.read(4 * width * rows), "raw", layout), (0, top)
                )
                yield Progress(top / height, label)
    if opaque:
        return picture
    from game.host.backdrop import backing  # compiled only when needed

    return (yield from backing(picture, file.name))


def _refusal(file: UserFile, error: PageError) -> InputError:
    if error.kind == "RangeError":
        return too_many_pixels(file.name)
    if error.kind == "NetworkError":
        return InputError(f"{file.name} cannot be opened: check your connection")
    return undecodable(file.name, file.path, lacking=("HEIC", "TIFF"))
