"""A review, with its Lead me, as a `.jagsaw` file: its head, and each of its other records as a member."""

import io
import zipfile
from dataclasses import replace
from typing import TypeVar

import numpy as np

from game.sources.review import Review, Shot
from game.storage import archive
from game.storage.archive import DamagedError, damage, require
from game.storage.jpegs import BAND_QUALITY, from_jpeg, to_jpeg
from game.storage.privacy import RIM, trimmed
from game.storage.reviews import head_members, name_parts, new_review, packed_parts, read_review
from solver.geometry import area
from solver.photo.model import Built, Piece
from solver.work import InputError, Progress, Work, portion

_View = TypeVar("_View", bound=Piece)


def export_review(review: Review) -> Work[bytes]:
    """It holds no file name, and of the photos only what lies near the pieces and the built parts."""
    public, lead = new_review(), review.lead
    loose = [abs(area(view.outline)) for shot in review.shots for view in shot.kept]
    rim = RIM * float(np.median(loose or [0])) ** 0.5
    views: dict[Piece, Piece] = {}
    for index, shot in enumerate(review.shots):
        trimming = _trimmed_shot(shot, rim, views)
        public.shots.append((yield from portion(trimming, *np.array([index, index + 1]) / len(review.shots))))
    public.box = review.box and replace(review.box, name="", record="")
    if lead:
        for stray in (thing for thing in lead.things if thing not in views):
            views[stray] = yield from _trimmed_view(stray, rim)
        owners = {views[view]: owner for view, owner in lead.owners.items() if view in views}
        public.lead = replace(lead, things=[views[thing] for thing in lead.things], owners=owners, record="")
    name_parts(public)
    members = head_members(public)
    for record, packing in packed_parts(public).items():
        members[record] = yield from portion(packing, 1, 1)
    return (yield from portion(archive.pack(members), 1, 1))


def import_review(name: str, data: bytes) -> Work[Review]:
    def fetch(record: str) -> Work[bytes]:
        yield Progress(0)
        require(record in members, "a part is missing")
        # Stored as it is, a record can unpack to no more than the file did.
        with damage("a part is cut off"), zipfile.ZipFile(io.BytesIO(members[record])) as inner:
            size = sum(member.file_size for member in inner.infolist())
        require(size <= len(members[record]), "it is packed strangely")
        return members.pop(record)

    try:
        members = yield from portion(archive.unpack(data), 0, 0)
        review, faults = yield from read_review(new_review().record, members, fetch)
        require(not faults, "; ".join(faults))
    except DamagedError as error:
        raise InputError(f"{name} {error}.") from None
    review.renew(review.record)
    return review


def _trimmed_shot(shot: Shot, rim: float, views: dict[Piece, Piece]) -> Work[Shot]:
    """Leaves out what the player dropped, and notes in `views` what stands for the rest."""
    pieces, built = shot.kept, []
    for part in shot.kept_built:
        built.append((yield from _trimmed_view(part, rim)))
    views.update(zip([*pieces, *shot.kept_built], [*pieces, *built], strict=True))
    outlines = [view.outline * shot.reduction for view in (*pieces, *built)]
    photo = yield from trimmed(from_jpeg(shot.jpeg), outlines, [rim * shot.reduction] * len(outlines))
    return Shot("", shot.size, to_jpeg(photo), shot.reduction, pieces, built=built)


def _trimmed_view(view: _View, rim: float) -> Work[_View]:
    """A loose piece's crop is close already."""
    if not isinstance(view, Built):
        return view
    crop = yield from trimmed(view.picture, [(view.outline - view.origin) * view.scale], [rim * view.scale])
    return replace(view, crop=to_jpeg(crop, BAND_QUALITY))
