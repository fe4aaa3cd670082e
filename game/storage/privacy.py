"""What an export leaves out: the room round the pieces, and the names of the player's files."""

import numpy as np
from PIL import Image, ImageDraw

from game.storage.jpegs import from_jpeg, to_jpeg
from game.table.game import Game
from game.table.puzzle import Photos
from solver.geometry import areas, as_points
from solver.work import Progress, Work

RIM = 0.2  # piece widths of the table that stay round each piece
BLANK = (72, 74, 80)
PHOTOS_TITLE, PICTURE_TITLE = "Loose pieces", "My picture"


def public_title(game: Game) -> str:
    if not game.title_from_file:
        return game.title
    return PHOTOS_TITLE if game.table.puzzle.source.photos else PICTURE_TITLE


def trimmed_photos(photos: Photos) -> Work[list[bytes]]:
    """Each photo at its own size, blank but for the pieces and a rim round them."""
    trimmed = []
    for number, jpeg in enumerate(photos.jpegs):
        progress = Progress(number / len(photos.jpegs), "Trimming the photos")
        photo = from_jpeg(jpeg)
        near = Image.new("1", photo.size)
        pen = ImageDraw.Draw(near)
        for outline in photos.outlines[photos.photo == number]:
            rim, points = RIM * float(np.abs(areas(outline))) ** 0.5, as_points(outline)
            pen.polygon(points.ravel().tolist(), 1)
            for x, y in points[::2].tolist():
                pen.ellipse((x - rim, y - rim, x + rim, y + rim), 1)
            yield progress
        trimmed.append(to_jpeg(Image.composite(photo, Image.new("RGB", photo.size, BLANK), near)))
        yield progress
    return trimmed
