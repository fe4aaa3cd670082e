"""What `jagsaw scan` prints."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from game.words import counted
from solver.photo import Scan
from solver.photo.model import Assembly, Fault, Place
from solver.photo.tiled import Tiled

MOST_NAMED = 8  # groups, holes or places; the JSON and the guide have them all


def summary(
    scan: Scan, tiled: Tiled, paths: list[Path], faults: list[list[Fault]], box: Path | None
) -> Iterator[str]:
    found = scan.assembly
    built = f" and {counted(len(found.built), 'built part')}" * bool(found.built)
    yield f"Found {counted(len(scan.pieces), 'piece')}{built} in {counted(len(paths), 'photo')}."
    if repeats := sum(bool(piece.sightings) for piece in scan.pieces):
        yield f"Seen in more than one photo, and counted once: {counted(repeats, 'piece')}."
    shown = {piece.photo for piece in [*scan.pieces, *found.built]}
    shown |= {sighting.photo for piece in scan.pieces for sighting in piece.sightings}
    for number, (path, cut_off) in enumerate(zip(paths, scan.cut_off, strict=True)):
        if cut_off:
            yield f"{path.name}: left out {counted(len(cut_off), 'piece')} cut off by the edge of the photo."
        elif number not in shown:
            yield f"{path.name}: no pieces found." + " If it shows the box, give it with --box." * (not box)
        if not tiled.assembly.complete:
            yield from (f"{path.name}: {fault.value}" for fault in faults[number])
    if box and scan.pieces and not any(place.certain for place in found.on_box):
        yield f"No piece is on {box.name} for certain. Is it this puzzle’s box, and sharp?"
    elif box:
        yield from _places("On the box", found.on_box, len(scan.pieces), [box] * len(found.on_box))
    if found.built:
        photos = [paths[found.photo_of(place)] for place in found.in_gaps]
        yield from _places("In a gap", found.in_gaps, len(scan.pieces), photos)
    if empty := [gap for gap in found.gaps if gap.unfilled and scan.pieces]:
        spots = [_spot(gap.corners.mean(axis=0), paths[found.built[gap.part].photo]) for gap in empty]
        yield f"None of these pieces fits the hole{'s' * (len(empty) > 1)} at {_listed(spots)}."
    if len(tiled.pieces) > 1:
        yield _verdict(tiled.assembly)


def _places(where: str, places: list[Place], count: int, pictures: list[Path]) -> Iterator[str]:
    best = {
        place.piece: (place, picture) for place, picture in reversed([*zip(places, pictures, strict=True)])
    }
    certain = sum(place.certain for place, _ in best.values())
    more = f", and a guess for {len(best) - certain:,}" * (len(best) > certain)
    if count:
        yield f"{where}: {certain:,} of {counted(count, 'piece')} for certain{more}."
    for piece, (place, picture) in sorted(best.items()) if count <= MOST_NAMED else ():
        goes, turn = "goes" if place.certain else "may go", round(place.turn) % 360
        yield f"  Piece {piece + 1} {goes} at {_spot(place.at, picture)}, turned {turn}° clockwise."


def _spot(point: tuple[float, float], picture: Path) -> str:
    return f"({point[0]:.0f}, {point[1]:.0f}) in {picture.name}"


def _listed(items: list[str]) -> str:
    return ", ".join(items[:MOST_NAMED]) + ", ..." * (len(items) > MOST_NAMED)


def _verdict(assembly: Assembly) -> str:
    sizes = np.bincount(assembly.groups)
    joined = [str(size) for size in sizes[sizes > 1].tolist()]
    if assembly.complete and assembly.cells is not None:
        rows, columns = assembly.cells.max(axis=0) + 1
        return f"Complete: {rows} rows of {columns}."
    if assembly.complete:
        return "Complete."
    if not joined:
        return "Not complete: no two pieces fit for certain."
    loose = counted(len(sizes) - len(joined), "loose piece")
    return f"Not complete: {counted(len(joined), 'certain group')} ({_listed(joined)} pieces) and {loose}."
