"""Lead me's part of a saved review: the moves in its head, and the links in a record of their own."""

from collections.abc import Callable
from typing import Any

import numpy as np

from game.lead.lead import Did, Lead, Move
from game.lead.links import BOX, GAP, LINK, Link, records
from game.sources.review import Review
from game.storage import archive
from game.storage.archive import Members, read_array, require
from game.storage.shots import read_views, view_members
from game.table.puzzle import Records
from solver.photo.model import Built
from solver.work import Work, finish

_FOLDER = "lead/"
_NOBODY = -1
_OLD_BOX = b"?"  # stands for a box picture that has been replaced or removed
_FLATTEST = 1e-9  # determinant of a matrix that can be undone


def lead_fields(review: Review, lead: Lead) -> dict[str, object]:
    """For review.json."""
    return {
        "links": lead.record,
        "title": lead.title,
        "placed": lead.placed,
        "total": lead.total,
        "whole": lead.whole,
        "finished": lead.finished,
        "same_box": bool(review.box and review.box.jpeg == lead.box),
        "had_box": bool(lead.box),
    }


def lead_members(review: Review, lead: Lead) -> Members:
    views = [view for shot in review.shots for view in shot.views]
    listed = {*views}
    strays = [thing for thing in lead.things if thing not in listed]  # their photos were removed
    numbers = {view: number for number, view in enumerate(views + strays)}
    members = finish(view_members(strays)) | {
        "things.bin": np.array([numbers[thing] for thing in lead.things], "<i4").tobytes(),
        "owners.bin": np.array([lead.owners.get(view, _NOBODY) for view in views], "<i4").tobytes(),
        "unsolved.bin": np.array(sorted(lead.unsolved), "<i4").tobytes(),
        "moves.bin": records([move.link for move in lead.moves]).tobytes(),
        "deeds.bin": bytes(move.did for move in lead.moves),
        "refusals.bin": records(lead.refusals).tobytes(),
    }
    return {_FOLDER + name: data for name, data in members.items()}


def pack_links(lead: Lead) -> Work[bytes]:
    return archive.pack({"links.bin": lead.links.tobytes(), "gaps.bin": lead.gaps.tobytes()})


def read_lead(
    review: Review, head: Members, fields: dict[str, Any], fetch: Callable[[str], Work[bytes]]
) -> Work[Lead]:
    members = {name.removeprefix(_FOLDER): each for name, each in head.items() if name.startswith(_FOLDER)}
    members |= yield from archive.unpack((yield from fetch(fields["links"])))
    views = [view for shot in review.shots for view in shot.views]
    known = views + (yield from read_views(members))
    numbers, owners = (
        read_array(members, "things.bin", "<i4", -1),
        read_array(members, "owners.bin", "<i4", len(views)),
    )
    require(((numbers >= 0) & (numbers < len(known))).all(), "a piece is missing")
    lead = Lead([known[number] for number in numbers], record=str(fields["links"]))
    loose = np.array([not isinstance(thing, Built) for thing in lead.things], bool)
    require(((owners >= _NOBODY) & (owners < len(loose))).all(), "a piece is missing")
    lead.owners = {
        view: owner for view, owner in zip(views, owners.tolist(), strict=True) if owner != _NOBODY
    }
    lead.unsolved = {*read_array(members, "unsolved.bin", "<i4", -1).tolist()} & {*range(len(loose))}
    lead.box = (
        review.box.jpeg if review.box and fields.get("same_box") else _OLD_BOX * bool(fields.get("had_box"))
    )
    lead.links, moves, refusals = (
        _read_links(members, name, len(loose)) for name in ("links", "moves", "refusals")
    )
    lead.gaps, deeds = (
        read_array(members, "gaps.bin", GAP, -1),
        read_array(members, "deeds.bin", "u1", len(moves)),
    )
    require(np.isin(lead.gaps["part"], np.flatnonzero(~loose)).all(), "a gap is in no built part")
    require((deeds < len(Did)).all() and loose[moves["piece"]].all(), "a move makes no sense")
    lead.moves = [Move(Did(did), Link.of(row)) for did, row in zip(deeds.tolist(), moves, strict=True)]
    lead.refusals = [*map(Link.of, refusals)]
    lead.title = str(fields.get("title", ""))
    lead.placed, lead.total, lead.whole = fields["placed"], fields["total"], fields["whole"]
    return lead


def _read_links(members: Members, name: str, things: int) -> Records:
    links = read_array(members, f"{name}.bin", LINK, -1)
    within = (
        (links["piece"] >= 0) & (links["onto"] >= BOX) & (np.maximum(links["piece"], links["onto"]) < things)
    )
    require(
        within.all() and (np.abs(np.linalg.det(links["matrix"])) > _FLATTEST).all(), f"{name}.bin is unsound"
    )
    return links
