"""A photo review in a store: a record for each photo, and one that lists them with the player's choices."""

import json
import time
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from game.host.base import StorageError, Store
from game.sources.review import Review, Shot, piece_from
from game.storage import archive, saves
from game.storage.archive import DamagedError, Members, in_folder, read_array, read_json, require
from game.storage.autosave import Saver
from game.storage.jpegs import BAND_QUALITY, THUMBNAIL_SIDE, from_jpeg, to_jpeg
from game.storage.records import DELETED, REVIEW, SHOT, fresh_id, fresh_record, id_of, owned
from game.table.puzzle import Photos
from solver.arrays import Floats
from solver.geometry import as_points
from solver.photo import Piece
from solver.photo.model import Fault
from solver.work import InputError, Progress, Work, portion

CROP = np.dtype([("origin", "<f8", 2), ("scale", "<f8")])


class ReviewSaver(Saver):
    def __init__(self, review: Review, store: Store, warn: Callable[[str], None], keep: bool) -> None:
        """Without `keep`, nothing is written until the review is changed."""
        self.review, self._store = review, store
        super().__init__(warn, stored=not keep)

    def _state(self) -> object:
        return self.review.edits, self.review.played

    def _wanted(self) -> bool:
        return any(shot.pieces for shot in self.review.shots)

    def _write(self) -> Work[None]:
        try:
            yield from save_review(self._store, self.review)
        except StorageError as error:
            raise StorageError(f"{error}. The review of your photos is not saved") from None


def new_review() -> Review:
    return Review(fresh_id() + REVIEW)


def save_review(store: Store, review: Review) -> Work[None]:
    owner, shots = id_of(review.record), list(review.shots)
    fields = {"version": saves.VERSION, "pieces": review.count, "played": review.played}
    members, names = {}, (yield from store.names())
    listed = []
    for index, shot in enumerate(shots):
        record = shot.record = shot.record or fresh_record(owner, SHOT)
        listed.append(record)
        members[f"dropped/{index:04}.bin"] = bytes(piece in shot.dropped for piece in shot.pieces)
        if record not in names:
            yield from store.write(record, (yield from archive.pack((yield from _shot_members(shot)))))
    members["review.json"] = json.dumps(fields | {"shots": listed, "saved_at": time.time()}).encode()
    members["thumbnail.jpg"] = thumbnail_of(shots[0])
    yield from store.write(review.record, (yield from archive.pack(members)))
    for name in owned(names, owner, (SHOT, DELETED)):
        if name not in listed:
            yield from store.remove(name)


def load_review(store: Store, record: str) -> Work[tuple[Review, int]]:
    """The review, and how many of its photos could not be read."""
    try:
        members = yield from archive.unpack((yield from store.read(record)))
        summary = saves.read_review_summary(members)
    except DamagedError as error:
        raise InputError(f"The saved review {error}.") from None
    review, count = Review(record, played=summary["played"]), len(summary["shots"])
    for index, name in enumerate(map(str, summary["shots"])):
        with suppress(DamagedError, StorageError):
            data = yield from store.read(name)
            shot = yield from portion(_read_shot(data), index / count, (index + 1) / count)
            dropped = read_array(members, f"dropped/{index:04}.bin", "u1", len(shot.pieces))
            shot.dropped, shot.record = {shot.pieces[each] for each in np.flatnonzero(dropped)}, name
            review.shots.append(shot)
    if not review.shots:
        raise InputError("The saved review is damaged: none of its photos can be read.")
    return review, count - len(review.shots)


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


def _shot_members(shot: Shot) -> Work[Members]:
    pieces = shot.pieces
    fields = {"file": shot.name, "width": shot.size[0], "height": shot.size[1], "reduction": shot.reduction}
    members = {
        "shot.json": json.dumps(fields | {"faults": [fault.name for fault in shot.faults]}).encode(),
        "photo.jpg": shot.jpeg,
        "crops.bin": np.array([(piece.origin, piece.scale) for piece in pieces], CROP).tobytes(),
        **_outline_members("outlines", [piece.outline for piece in pieces]),
        **_outline_members("cut-off", shot.cut_off),
        **_outline_members("place", [] if shot.place is None else [shot.place]),
    }
    for index, piece in enumerate(pieces):
        crop = piece.crop
        members[f"pieces/{index:04}.jpg"] = crop if isinstance(crop, bytes) else to_jpeg(crop, BAND_QUALITY)
        yield Progress(index / len(pieces), "Saving")
    return members


def _read_shot(data: bytes) -> Work[Shot]:
    members = yield from archive.unpack(data)
    fields = read_json(members, "shot.json", file=str, width=int, height=int, reduction=saves.NUMBER)
    outlines, pictures = _read_outlines(members, "outlines"), in_folder(members, "pieces")
    require(len(outlines) == len(pictures) and "photo.jpg" in members, "a picture is missing")
    pieces = []
    for index, (origin, scale) in enumerate(read_array(members, "crops.bin", CROP, len(outlines)).tolist()):
        from_jpeg(pictures[index])  # so that damage shows now
        pieces.append(Piece(0, outlines[index], pictures[index], tuple(origin), scale))
        yield Progress(index / len(outlines), "Opening")
    size, cut_off = (fields["width"], fields["height"]), _read_outlines(members, "cut-off")
    shot = Shot(fields["file"], size, members["photo.jpg"], fields["reduction"], pieces, cut_off)
    if "place.bin" in members:  # the earliest reviews have neither
        shot.place = next(iter(_read_outlines(members, "place")), None)
        names = read_json(members, "shot.json", faults=list)["faults"]
        shot.faults = [fault for fault in Fault if fault.name in names]
    return shot


def _outline_members(name: str, outlines: list[Floats]) -> Members:
    return {
        f"{name}.bin": b"".join(outline.astype("<f8").tobytes() for outline in outlines),
        f"{name}-lengths.bin": np.array([len(outline) for outline in outlines], "<i4").tobytes(),
    }


def _read_outlines(members: Members, name: str) -> list[Floats]:
    lengths = read_array(members, f"{name}-lengths.bin", "<i4", -1)
    points = read_array(members, f"{name}.bin", "<f8", int(lengths.sum()), 2)
    return np.split(points, lengths.cumsum())[:-1]
