"""A photo review in a store: a record for each photo, and one that lists them with the player's choices."""

import json
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from game.host.base import StorageError, Store
from game.sources.review import Review, Shot, piece_from
from game.storage import archive, saves
from game.storage.archive import DamagedError, Members, read_array
from game.storage.autosave import Saver
from game.storage.jpegs import THUMBNAIL_SIDE, from_jpeg, to_jpeg
from game.storage.records import DELETED, REVIEW, SHOT, fresh_id, fresh_record, id_of, owned
from game.storage.shots import pack_shot, read_shot
from game.table.puzzle import Photos
from solver.geometry import as_points
from solver.work import InputError, Progress, Work, portion


class ReviewSaver(Saver):
    def __init__(self, review: Review, store: Store, warn: Callable[[str], None], keep: bool) -> None:
        """Without `keep`, nothing is written until the review is changed."""
        self.review, self._store = review, store
        super().__init__(warn, stored=not keep)

    def _state(self) -> object:
        return self.review.edits, self.review.played

    def _wanted(self) -> bool:
        return any(shot.views for shot in self.review.shots)

    def _write(self) -> Work[None]:
        try:
            yield from save_review(self._store, self.review)
        except StorageError as error:
            raise StorageError(f"{error}. The review of your photos is not saved") from None


def new_review() -> Review:
    return Review(fresh_id() + REVIEW)


def save_review(store: Store, review: Review) -> Work[None]:
    owner, pages = id_of(review.record), review.pages
    for shot in pages:
        shot.record = shot.record or fresh_record(owner, SHOT)
    listed, members = [shot.record for shot in pages], head_members(review)
    names = yield from store.names()
    for record, shot in zip(listed, pages, strict=True):
        if record not in names:
            yield from store.write(record, (yield from pack_shot(shot)))
    yield from store.write(review.record, (yield from archive.pack(members)))
    for name in owned(names, owner, (SHOT, DELETED)):
        if name not in listed:
            yield from store.remove(name)


def head_members(review: Review) -> Members:
    fields = {
        "version": saves.VERSION,
        "pieces": review.count,
        "played": review.played,
        "shots": [shot.record for shot in review.shots],
        "box": review.box.record if review.box else "",
        "saved_at": time.time(),
    }
    members = {"review.json": json.dumps(fields).encode()}
    for index, shot in enumerate(review.shots):
        members[f"dropped/{index:04}.bin"] = bytes(view in shot.dropped for view in shot.views)
    return members | {"thumbnail.jpg": thumbnail_of(review.box or review.shots[0])}


def load_review(store: Store, record: str) -> Work[tuple[Review, int]]:
    """The review, and how many of its photos could not be read."""
    try:
        members = yield from archive.unpack((yield from store.read(record)))
        summary = saves.read_review_summary(members)
    except DamagedError as error:
        raise InputError(f"The saved review {error}.") from None
    review, box = Review(record, played=summary["played"]), summary.get("box")
    names = [str(name) for name in summary["shots"] + [box] * bool(box)]
    for index, name in enumerate(names):
        with suppress(DamagedError, StorageError):
            data = yield from store.read(name)
            shot = yield from portion(read_shot(data), index / len(names), (index + 1) / len(names))
            shot.record, views = name, shot.views
            if name == box:
                review.box = shot
                continue
            dropped = read_array(members, f"dropped/{index:04}.bin", "u1", len(views))
            shot.dropped = {views[each] for each in np.flatnonzero(dropped)}
            review.shots.append(shot)
    if not review.pages:
        raise InputError("The saved review is damaged: none of its photos can be read.")
    return review, len(names) - len(review.pages)


def review_of(photos: Photos) -> Work[Review]:
    """For a game that has no stored review: one made from the reduced photos that the game holds."""
    review = new_review()
    for number, jpeg in enumerate(photos.jpegs):
        try:
            photo = from_jpeg(jpeg)
        except DamagedError as error:
            raise InputError(f"This game {error}.") from None
        outlines = as_points(photos.outlines[photos.photo == number]).astype(float)
        review.shots.append(Shot("", photo.size, jpeg, 1.0, [piece_from(photo, each) for each in outlines]))
        yield Progress(number / len(photos.jpegs), "Opening")
    review.played = True
    return review


def thumbnail_of(shot: Shot) -> bytes:
    return to_jpeg(from_jpeg(shot.jpeg, THUMBNAIL_SIDE))
