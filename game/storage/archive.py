"""The container of a saved game: a zip of JSON, raw little-endian arrays and JPEG pictures."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from PIL import Image

from game.table.puzzle import Records
from solver.work import InputError, Progress, Work

MOST_BYTES = 256 << 20
MOST_MEMBERS = 4000
MOST_JSON_BYTES = 1 << 16
CHUNK_BYTES = 1 << 20

Members = dict[str, bytes]


class DamagedError(InputError):
    """A saved game cannot be read. The message gives the cause, to follow the file's name."""


def require(condition: Any, what: str) -> None:
    if not condition:
        raise DamagedError(f"is damaged: {what}")


def pack(members: Members) -> Work[bytes]:
    """Nothing is compressed: pictures are most of the size, and saving must be quick."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for index, (name, data) in enumerate(members.items()):
            with archive.open(zipfile.ZipInfo(name), "w") as member:
                for start in range(0, len(data), CHUNK_BYTES):
                    member.write(memoryview(data)[start : start + CHUNK_BYTES])
                    yield Progress(index / len(members), "Saving")
    return buffer.getvalue()


def unpack(data: bytes, only: tuple[str, ...] = ()) -> Work[Members]:
    """Members are read into memory by name, and never written to disk."""
    members = {}
    with damage("it is cut off, or not a saved game"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        listed = archive.infolist()
        if len(listed) > MOST_MEMBERS or sum(member.file_size for member in listed) > MOST_BYTES:
            raise DamagedError(f"unpacks to more than a saved game may: {MOST_BYTES >> 20} MB")
        for index, member in enumerate(listed):
            name = member.filename
            require(".." not in name and not name.startswith(("/", "\\")), "it points outside itself")
            require(
                member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "it is packed strangely"
            )
            if name in only or not only:
                with archive.open(member) as stream:
                    members[name] = stream.read(member.file_size + 1)
                yield Progress(index / len(listed), "Opening")
    return members


def read_json(members: Members, name: str, **types: type | tuple[type, ...]) -> dict[str, Any]:
    require(0 < len(members.get(name, b"")) <= MOST_JSON_BYTES, f"{name} is missing or too long")
    with damage(f"{name} is not JSON"):
        fields = json.loads(members[name])
    require(isinstance(fields, dict), f"{name} is not an object")
    for key, kind in types.items():
        value = fields.get(key)
        require(isinstance(value, kind), f"{name} lacks {key}")
        require(not isinstance(value, int | float) or 0 <= value < 1e11, f"{key} is out of range")
    return dict(fields)


def read_array(members: Members, name: str, dtype: DTypeLike, *shape: int) -> Records:
    with damage(f"{name} is missing or has the wrong length"):
        array = np.frombuffer(members[name], dtype).reshape(shape).copy()  # or it would be read-only
    for values in [array[field] for field in array.dtype.names or ()] or [array]:
        require(values.dtype.kind not in "fc" or (np.abs(values) < 1e6).all(), f"{name} is out of range")
    return array


def in_folder(members: Members, folder: str) -> list[bytes]:
    return [
        members[name] for name in sorted(members) if name.startswith(folder + "/") and name.endswith(".jpg")
    ]


@contextmanager
def damage(what: str) -> Iterator[None]:
    """Report whatever a decoder raises as damage."""
    try:
        yield
    except DamagedError:
        raise
    except (
        OSError, ValueError, KeyError, EOFError, RuntimeError, OverflowError,
        zipfile.BadZipFile, zlib.error, Image.DecompressionBombError,
    ):  # fmt: skip
        raise DamagedError(f"is damaged: {what}") from None
