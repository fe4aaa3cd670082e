"""A photo as a review keeps it. Worker processes load this, so it does without pygame."""

import json
import math

import numpy as np
from PIL import Image

from game.sources.review import Shot
from game.storage import archive
from game.storage.archive import Members, in_folder, read_array, read_json, require
from game.storage.jpegs import BAND_QUALITY, MOST_PIXELS, THUMBNAIL_SIDE, from_jpeg, large_jpeg, to_jpeg
from solver.arrays import Floats
from solver.geometry import area
from solver.photo.model import Built, Fault, Piece
from solver.photo.segment import extracting_pieces
from solver.work import Progress, Work

CROP = np.dtype([("origin", "<f8", 2), ("scale", "<f8")])
KEPT_SIDE = 1800  # pixels, at most, of the copy that is shown and saved


def shot_of(photo: Image.Image) -> Work[Shot]:
    found = yield from extracting_pieces(photo)
    factor = math.ceil(max(photo.size) / KEPT_SIDE)
    small = photo.reduce(factor)
    yield Progress(1)
    jpeg, pieces = to_jpeg(small), found.pieces
    return Shot(
        "", photo.size, jpeg, 1 / factor, pieces, found.cut_off, faults=found.faults, built=found.built
    )


def box_shot(picture: Image.Image) -> Work[Shot]:
    """A box picture is kept at its full size, as pieces are compared with it."""
    return Shot("", picture.size, (yield from large_jpeg(picture)), 1.0, [])


def pack_shot(shot: Shot) -> Work[bytes]:
    fields = {"file": shot.name, "width": shot.size[0], "height": shot.size[1], "reduction": shot.reduction}
    members = {
        "shot.json": json.dumps(fields | {"faults": [fault.name for fault in shot.faults]}).encode(),
        "photo.jpg": shot.jpeg,
        **_outline_members("cut-off", shot.cut_off),
        **_outline_members("place", [] if shot.place is None else [shot.place]),
    }
    return (yield from archive.pack(members | (yield from view_members(shot.views))))


def read_shot(data: bytes) -> Work[Shot]:
    members = yield from archive.unpack(data)
    fields = read_json(members, "shot.json", file=str, width=int, height=int, reduction=(int, float))
    size, cut_off = (fields["width"], fields["height"]), _read_outlines(members, "cut-off")
    require(0 < math.prod(size) <= MOST_PIXELS and 0 < fields["reduction"] <= 1, "a photo has no size")
    from_jpeg(members.get("photo.jpg", b""), THUMBNAIL_SIDE)  # so that damage shows now
    shot = Shot(fields["file"], size, members["photo.jpg"], fields["reduction"], [], cut_off)
    views = yield from read_views(members)
    shot.built = [view for view in views if isinstance(view, Built)]
    shot.pieces = [view for view in views if not isinstance(view, Built)]
    if "place.bin" in members:  # the earliest reviews have neither
        shot.place = next(iter(_read_outlines(members, "place")), None)
        names = read_json(members, "shot.json", faults=list)["faults"]
        shot.faults = [fault for fault in Fault if fault.name in names]
    return shot


def view_members(views: list[Piece]) -> Work[Members]:
    """Loose pieces and built parts."""
    counts = [len(view.holes) if isinstance(view, Built) else -1 for view in views]
    members = {
        "crops.bin": np.array([(view.origin, view.scale) for view in views], CROP).tobytes(),
        "hole-counts.bin": np.array(counts, "<i4").tobytes(),
        **_outline_members("outlines", [view.outline for view in views]),
        **_outline_members(
            "holes", [hole for view in views if isinstance(view, Built) for hole in view.holes]
        ),
    }
    for index, view in enumerate(views):
        crop = view.crop
        members[f"pieces/{index:04}.jpg"] = crop if isinstance(crop, bytes) else to_jpeg(crop, BAND_QUALITY)
        yield Progress(index / len(views), "Saving")
    return members


def read_views(members: Members) -> Work[list[Piece]]:
    outlines, pictures = _read_outlines(members, "outlines"), in_folder(members, "pieces")
    require(len(outlines) == len(pictures), "a picture is missing")
    counts, holes = [-1] * len(outlines), []
    if "holes.bin" in members:  # earlier reviews have no built parts
        counts = read_array(members, "hole-counts.bin", "<i4", len(outlines)).tolist()
        holes = _read_outlines(members, "holes")
    views: list[Piece] = []
    for index, (origin, scale) in enumerate(read_array(members, "crops.bin", CROP, len(outlines)).tolist()):
        from_jpeg(pictures[index])  # so that damage shows now
        require(scale > 0 and abs(area(outlines[index])) > 0, "a piece has no size")
        fields = 0, outlines[index], pictures[index], tuple(origin), scale
        views.append(
            Piece(*fields) if counts[index] < 0 else Built(*fields, holes=tuple(holes[: counts[index]]))
        )
        del holes[: max(0, counts[index])]
        yield Progress(index / len(outlines), "Opening")
    return views


def _outline_members(name: str, outlines: list[Floats]) -> Members:
    return {
        f"{name}.bin": b"".join(outline.astype("<f8").tobytes() for outline in outlines),
        f"{name}-lengths.bin": np.array([len(outline) for outline in outlines], "<i4").tobytes(),
    }


def _read_outlines(members: Members, name: str) -> list[Floats]:
    lengths = read_array(members, f"{name}-lengths.bin", "<i4", -1)
    require((lengths > 0).all(), "an outline is empty")
    points = read_array(members, f"{name}.bin", "<f8", int(lengths.sum()), 2)
    return np.split(points, lengths.cumsum())[:-1]
