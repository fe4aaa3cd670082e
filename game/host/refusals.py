"""Why a picture is refused, in the same words on the desktop and in the browser."""

import re
from pathlib import Path

from solver.work import InputError

MAX_PIXELS = 250_000_000  # the largest phone cameras make 200 million
SIGNATURES = {
    "JPEG": rb"\xff\xd8",
    "PNG": rb"\x89PNG",
    "WebP": rb"RIFF....WEBP",
    "HEIC": rb"....ftyp(hei|hev|mif|msf)",
    "AVIF": rb"....ftypavi",
    "GIF": rb"GIF8",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM",
}


def too_many_pixels(name: str) -> InputError:
    return InputError(f"{name} has more than the limit of {MAX_PIXELS // 1_000_000} megapixels")


def undecodable(name: str, path: Path, lacking: tuple[str, ...] = ()) -> InputError:
    """Find the cause, which decoders do not tell. `lacking` names formats that a browser may not know."""
    kind = picture_format(path)
    if kind in lacking:
        return InputError(f"{name} is a {kind} picture, which this browser cannot open: save it as a JPEG")
    if kind:
        return InputError(f"{name} is damaged or cut off")
    *most, last = SIGNATURES
    cause = f"not a {', '.join(most)} or {last} picture" if path.stat().st_size else "empty"
    return InputError(f"{name} is {cause}")


def picture_format(path: Path) -> str | None:
    """What a file's first bytes claim that it is."""
    with path.open("rb") as file:
        start = file.read(16)
    return next(
        (kind for kind, signature in SIGNATURES.items() if re.match(signature, start, re.DOTALL)), None
    )
