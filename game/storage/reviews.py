"""A photo review in a store: a record for each photo, and one that lists them with the player's choices."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from game.host.base import StorageError, Store
from game.sources.review import MOST_PHOTOS, Review, Shot, piece_from
from game.storage import archive, saves
from game.storage.archive import DamagedError, Members, read_array, require
from game.storage.autosave import Saver
from game.storage.jpegs import THUMBNAIL_SIDE, from_jpeg, to_jpeg
from game.storage.leads import lead_fields, lead_members, pack_links, read_lead
from game.storage.records import DELETED, LINKS, REVIEW, SHOT, fresh_id, fresh_record, id_of, owned
from game.storage.shots import pack_shot, read_shot
from game.table.puzzle import Photos
from game.words import counted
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
    """If another window has saved it since, this one goes on as a copy, and neither loses anything."""
    names = yield from store.names()
    if review.record in names and (yield from _saved_at(store, review)) != review.saved_at:
        review.renew(fresh_id() + REVIEW)
    name_parts(review)
    parts, now = packed_parts(review), time.time()
    members = head_members(review, now)
    for record, packing in parts.items():
        if record not in names:
            yield from store.write(record, (yield from packing))
    yield from store.write(review.record, (yield from archive.pack(members)))
    review.saved_at = now
    for name in owned(names, id_of(review.record), (SHOT, LINKS, DELETED)):
        if name not in parts:
            yield from store.remove(name)


def name_parts(review: Review) -> None:
    for shot in review.pages:
        shot.record = shot.record or fresh_record(id_of(review.record), SHOT)
    if lead := review.lead:
        lead.record = lead.record or fresh_record(id_of(review.record), LINKS)


def packed_parts(review: Review) -> dict[str, Work[bytes]]:
    """The records that its head names. None is packed until it is asked for."""
    parts = {shot.record: pack_shot(replace(shot)) for shot in review.pages}
    return parts | ({review.lead.record: pack_links(review.lead)} if review.lead else {})


def head_members(review: Review, saved_at: float = 0) -> Members:
    fields: dict[str, object] = {
        "version": saves.VERSION,
        "pieces": review.count,
        "played": review.played,
        "shots": [shot.record for shot in review.shots],
        "box": review.box.record if review.box else "",
        "saved_at": saved_at,
    }
    members = {"thumbnail.jpg": _thumbnail(review.pages[-1 if review.box else 0].jpeg)}
    for index, shot in enumerate(review.shots):
        members[f"dropped/{index:04}.bin"] = bytes(view in shot.dropped for view in shot.views)
    if review.lead:
        fields |= lead_fields(review, review.lead)
        members |= lead_members(review, review.lead)
    return {"review.json": json.dumps(fields).encode()} | members


def load_review(store: Store, record: str) -> Work[tuple[Review, list[str]]]:
    try:
        members = yield from archive.unpack((yield from store.read(record)))
        return (yield from read_review(record, members, store.read))
    except DamagedError as error:
        raise InputError(f"The saved review {error}.") from None


def read_review(
    record: str, members: Members, fetch: Callable[[str], Work[bytes]]
) -> Work[tuple[Review, list[str]]]:
    """The review whose head has these members, and what of it could not be read, in words."""
    summary = saves.read_review_summary(members)
    review, box = Review(record, played=summary["played"], saved_at=summary["saved_at"]), summary.get("box")
    names = [str(name) for name in summary["shots"] + [box] * bool(box)]
    require(len(names) <= MOST_PHOTOS + 1, "it has too many photos")
    for index, name in enumerate(names):
        with suppress(DamagedError, StorageError):
            data = yield from portion(fetch(name), index / len(names), index / len(names))
            shot = yield from portion(read_shot(data), index / len(names), (index + 1) / len(names))
            shot.record, views = name, shot.views
            if name == box:
                review.box = shot
                continue
            dropped = read_array(members, f"dropped/{index:04}.bin", "u1", len(views))
            shot.dropped = {views[each] for each in np.flatnonzero(dropped)}
            review.shots.append(shot)
    require(review.pages, "none of its photos can be read")
    lost = len(names) - len(review.pages)
    faults = [f"{counted(lost, 'photo')} could not be read"] * bool(lost)
    if "links" in summary:
        try:
            review.lead = yield from portion(read_lead(review, members, summary, fetch), 1, 1)
        except (DamagedError, StorageError):
            faults.append("the progress of Lead me could not be read")
    return review, faults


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


def _saved_at(store: Store, review: Review) -> Work[float]:
    """When the stored head was written. One that cannot be read is worth no copy."""
    with suppress(DamagedError):
        members = yield from archive.unpack((yield from store.read(review.record)), ("review.json",))
        return float(saves.read_review_summary(members)["saved_at"])
    return review.saved_at


@lru_cache(1)
def _thumbnail(jpeg: bytes) -> bytes:
    return to_jpeg(from_jpeg(jpeg, THUMBNAIL_SIDE))
