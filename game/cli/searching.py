"""Finding the pieces in one file, here or in a worker process."""

from pathlib import Path

from game.host.pictures import open_photo
from solver.photo.model import Found
from solver.photo.segment import extracting_pieces
from solver.work import Work


def search_file(numbered: tuple[int, Path]) -> Work[tuple[Found, tuple[int, int]]]:
    """What a photo holds, and its size, both in the file's own pixels."""
    photo, factor = open_photo(numbered[1])
    found = yield from extracting_pieces(photo, numbered[0])
    return found.enlarged(factor), (round(photo.width * factor), round(photo.height * factor))
