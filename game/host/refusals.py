"""Why a picture is refused, in the same words on the desktop and in the browser."""

from solver.work import InputError

MAX_PIXELS = 250_000_000  # the largest phone cameras make 200 million


def empty(name: str) -> InputError:
    return InputError(f"{name} is empty")


def not_a_picture(name: str) -> InputError:
    return InputError(f"{name} is not a JPEG, PNG, WebP, HEIC, AVIF, GIF, TIFF or BMP picture")


def damaged(name: str) -> InputError:
    return InputError(f"{name} is damaged or cut off")


def too_many_pixels(name: str) -> InputError:
    return InputError(f"{name} has more than the limit of {MAX_PIXELS // 1_000_000} megapixels")
