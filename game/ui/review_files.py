"""From the player's files to the photos of a review."""

from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain

from PIL import Image

from game.host.base import UserFile
from game.sources.review import MOST_PHOTOS, Review, Shot
from game.storage.jpegs import from_jpeg
from game.storage.shots import box_shot, shot_of
from game.ui import opening
from game.ui.shell import Shell
from game.words import counted
from solver.photo.segment import piece_at
from solver.work import InputError, Work, portion, then

MOST_NAMED = 3  # of the files that were left out


def add_photos(
    shell: Shell, review: Review, files: list[UserFile], first: Image.Image | None = None
) -> Work[list[Shot]]:
    """Add the photos that can be read, all at once at the end, so that Cancel keeps none."""
    if len(review.shots) + len(files) > MOST_PHOTOS:
        raise InputError(f"An import takes at most {MOST_PHOTOS} photos.")
    shots, faults = [], []
    host, rest = shell.host, files[1:] if first else files
    with closing(host.work_on_pictures(rest, opening.LONGEST_SIDE, shot_of, "Finding pieces")) as searches:
        for index, search in enumerate(chain([shot_of(first)] if first else [], searches)):
            try:
                shot = yield from portion(search, index / len(files), (index + 1) / len(files))
            except InputError as error:
                faults.append(str(error).rstrip("."))
            else:
                shots.append(replace(shot, name=files[index].name, path=files[index].path))
    causes = "; ".join(faults[:MOST_NAMED]) + ("; and more" if faults[MOST_NAMED:] else "")
    if not shots:
        raise InputError(causes)
    if faults:
        shell.warn(f"{counted(len(faults), 'file')} left out: {causes}.")
    yield from portion(review.comparing(*shots), 1, 1)
    review.shots += shots
    review.edited()
    return shots


def add_missed(shell: Shell, review: Review, shot: Shot, point: complex) -> Work[None]:
    """Add the piece that the player points at, as the photo's last."""
    piece = yield from piece_at((yield from full_photo(shell, shot)), 0, (point.real, point.imag))
    if shot.in_hole(point) and not (piece and shot.lies_loose(piece)):
        raise InputError("No loose piece lies there. Lead me tells what fits a hole.")
    if piece is None:
        raise InputError("No piece stands out there. Move it to a clearer spot and add another photo.")
    shot.add(piece)
    review.edited()


def read_box(shell: Shell, file: UserFile) -> Work[Shot]:
    return replace((yield from then(opening.read_picture(shell, file), box_shot)), name=file.name)


def full_photo(shell: Shell, shot: Shot) -> Work[Image.Image]:
    """Once the file is out of reach, the reduced copy stands in for it."""
    if shot.path:
        with suppress(InputError):
            return (yield from opening.read_picture(shell, UserFile(shot.name, shot.path)))
    box = 0, 0, shot.size[0] * shot.reduction, shot.size[1] * shot.reduction
    return from_jpeg(shot.jpeg).resize(shot.size, Image.Resampling.BILINEAR, box)
