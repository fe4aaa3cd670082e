"""What `jagsaw scan --json` writes, as docs/photo-solver.md describes it."""

import json
from collections import defaultdict

import numpy as np

from solver.arrays import Floats
from solver.graph import ranked
from solver.photo import Scan
from solver.photo.model import GUESSES, Assembly, Place
from solver.photo.picture.faces import placed_outline
from solver.photo.tiled import Tiled


def written(document: dict[str, object]) -> str:
    """Arrays become lists one at a time, as all of them would take more memory than the scan does."""
    return json.dumps(document, separators=(",", ":"), default=_rounded) + "\n"


def document(scan: Scan, tiled: Tiled) -> dict[str, object]:
    found, whole = scan.assembly, tiled.assembly
    on_box, in_gaps, fitting = (defaultdict[int | None, list[Place]](list) for _ in range(3))
    for place in found.on_box:
        on_box[place.piece].append(place)
    for place in found.in_gaps:
        in_gaps[place.piece].append(place)
        fitting[place.gap].append(place)
    pieces, groups = [], ranked(whole.groups[: len(scan.pieces)])
    for index, piece in enumerate(scan.pieces):
        boxes = [_pose(place) for place in on_box[index][:GUESSES]]
        gaps = [{"photo": found.photo_of(place), **_pose(place)} for place in in_gaps[index][:GUESSES]]
        pieces.append(
            {
                **_seen(piece.photo, piece.outline),
                "group": int(groups[index]),
                "placed": placed_outline(piece, whole.transforms[index]),
                "cell": None if whole.cells is None else whole.cells[index].tolist(),
                "sightings": [_seen(*sighting) for sighting in piece.sightings],
                "box": boxes[0] if boxes else None,
                "gap": gaps[0] if gaps else None,
                "box_guesses": boxes[1:],
                "gap_guesses": gaps[1:],
            }
        )
    return {
        "complete": whole.complete,
        "pieces": pieces,
        "cut_off": [_seen(photo, each) for photo, outlines in enumerate(scan.cut_off) for each in outlines],
        "guesses": _guesses(whole, len(pieces)),
        "built": [
            {
                **_seen(part.photo, part.outline),
                "holes": part.holes,
                "pieces": len(part.tiles),
            }
            for part in found.built
        ],
        "gaps": [
            {
                "photo": found.built[gap.part].photo,
                "at": gap.corners.mean(axis=0),
                "pieces": [place.piece for place in fitting[number][:GUESSES]],
                "unfilled": gap.unfilled,
            }
            for number, gap in enumerate(found.gaps)
        ],
    }


def _guesses(assembly: Assembly, loose: int) -> list[dict[str, object]]:
    return [
        {
            "piece": seam.piece,
            "span": seam.span,
            "mate": seam.mate,
            "mate_span": seam.mate_span,
            "certainty": round(seam.certainty, 4),
        }
        for seam in assembly.guesses
        if max(seam.piece, seam.mate) < loose
    ]


def _pose(place: Place) -> dict[str, object]:
    at, turn = np.array(place.at), round(float(place.turn), 1) % 360
    return {"at": at, "turn": turn, "certain": bool(place.certain)}


def _seen(photo: int, outline: Floats) -> dict[str, object]:
    return {"photo": photo, "outline": outline}


def _rounded(points: Floats) -> object:
    return points.astype(float).round(2).tolist()
