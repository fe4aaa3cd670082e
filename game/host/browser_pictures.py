"""Decode picture files in the browser, whose own codecs know more formats than its Pillow."""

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
            width, height = yield from ask(
                page, "decode", file.path, longest, MAX_PIXELS, into=path, label=label
            )
        except PageError as error:
            raise _refusal(file, error) from error
        picture = Image.new("RGB", (width, height), None)
        rows = max(1, STRIP_PIXELS // width)
        with path.open("rb") as pixels:
            for top in range(0, height, rows):
                size = width, min(rows, height - top)
                picture.paste(
                    Image.frombytes("RGB", size, pixels.read(4 * width * rows), "raw", "RGBX"), (0, top)
                )
                yield Progress(top / height, label)
    return picture


def _refusal(file: UserFile, error: PageError) -> InputError:
    if error.kind == "RangeError":
        return too_many_pixels(file.name)
    if error.kind == "NetworkError":
        return InputError(f"{file.name} cannot be opened: check your connection")
    return undecodable(file.name, file.path, lacking=("HEIC", "TIFF"))
