"""What an export leaves out: the room round the pieces, and the names of the player's files."""

import numpy as np
from PIL import Image, ImageDraw

from game.storage.jpegs import from_jpeg, to_jpeg
from game.table.game import Game
from game.table.puzzle import Photos
from solver.arrays import Floats
from solver.geometry import areas, as_points
from solver.work import Progress, Work, portion

RIM = 0.2  # piece widths of the table that stay round each piece
BLANK = (72, 74, 80)
PHOTOS_TITLE, PICTURE_TITLE, LEAD_TITLE = "Loose pieces", "My picture", "Lead me"


def public_title(game: Game) -> str:
    if not game.title_from_file:
        return game.title
    return PHOTOS_TITLE if game.table.puzzle.source.photos else PICTURE_TITLE


def trimmed_photos(photos: Photos) -> Work[list[bytes]]:
    """Each photo at its own size, blank but for the pieces and a rim round them."""
    jpegs = []
    for number, jpeg in enumerate(photos.jpegs):
        outlines, done = photos.outlines[photos.photo == number], number / len(photos.jpegs)
        rims = (RIM * np.abs(areas(outlines)) ** 0.5).tolist()
        trimming = trimmed(from_jpeg(jpeg), list(as_points(outlines)), rims)
        jpegs.append(to_jpeg((yield from portion(trimming, done, done))))
    return jpegs


def trimmed(photo: Image.Image, outlines: list[Floats], rims: list[float]) -> Work[Image.Image]:
    near, progress = Image.new("1", photo.size), Progress(0, "Trimming the photos")
    pen = ImageDraw.Draw(near)
    for outline, rim in zip(outlines, rims, strict=True):
        pen.polygon(outline.ravel().tolist(), 1)
        for x, y in outline[::2].tolist():
            pen.ellipse((x - rim, y - rim, x + rim, y + rim), 1)
        yield progress
    photo = Image.composite(photo, Image.new("RGB", photo.size, BLANK), near)
    yield progress
    return photo
