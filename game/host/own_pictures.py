"""Pictures that Jagsaw writes, marked so that a command may replace them and no others."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from solver.work import InputError

SUFFIXES: dict[str, dict[str, Any]] = {  # and the options to save with
    ".png": {"compress_level": 1},
    **{suffix: {"quality": 90} for suffix in (".jpg", ".jpeg", ".webp", ".pdf")},
    **{suffix: {} for suffix in (".tif", ".tiff", ".bmp", ".gif")},
}
# After the picture's end, where every format allows it. Unlike metadata it does not outlast an editor,
# so a guide that the player has drawn on is theirs.
MARK = b"\n% Written by Jagsaw\n"

# Version 0.1.0 left no mark. Its pictures have no metadata, and a top row of one of these colours.
UNMARKED_TOPS = np.array([(28, 31, 38), (30, 33, 38), (32, 35, 42)])
LOSSY_ERROR = 4
BARE_INFO = {
    "PNG": set(),
    "JPEG": {"jfif", "jfif_version", "jfif_unit", "jfif_density"},
    "WEBP": {"loop", "background", "timestamp", "duration"},
}


def write_picture(picture: Image.Image | bytes, path: Path) -> None:
    """Write in the format that the name's ending gives, one of SUFFIXES, or raise InputError.

    Bytes are in that format already.
    """
    data = io.BytesIO()
    data.name = path.name  # from which Pillow takes the format
    try:
        if isinstance(picture, bytes):
            data.write(picture)
        else:
            picture.save(data, **SUFFIXES.get(path.suffix.lower(), {}))
        path.write_bytes(data.getvalue() + MARK)
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be written: {getattr(error, 'strerror', None) or error}") from None


def is_own_picture(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - len(MARK)))
        return file.read() == MARK or _is_unmarked_own(path)


def _is_unmarked_own(path: Path) -> bool:
    try:
        with Image.open(path, formats=list(BARE_INFO)) as picture:
            if picture.mode != "RGB" or set(picture.info) - BARE_INFO.get(picture.format or "", set()):
                return False
            top = np.asarray(picture.crop((0, 0, picture.width, 1)))[0]
            error = np.abs(top[:, None] - UNMARKED_TOPS).max(axis=(0, 2)).min()
            return bool(error <= LOSSY_ERROR * (picture.format != "PNG"))
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        return False
