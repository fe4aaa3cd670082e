"""The box and the shapes together: each settles what the other leaves open."""

from dataclasses import replace

import numpy as np

from solver.arrays import Ints
from solver.geometry import Pose, unit
from solver.photo.box.align import through, turns_of
from solver.photo.box.groups import frames_of
from solver.photo.box.picture import BoxPicture, looking
from solver.photo.box.prints import usual_sides
from solver.photo.box.sought import Sought
from solver.photo.box.verdict import Verdict
from solver.photo.grid.corners import corners_of
from solver.photo.grid.rounds import assemble_on_grid
from solver.photo.model import Assembly, Piece, Seam
from solver.photo.picture.upright import turned
from solver.photo.pixels import PIECES_AT_ONCE
from solver.photo.rows import slices
from solver.square import side_of
from solver.work import Pausing, Work


def using_box(pieces: list[Piece], assembly: Assembly, box: BoxPicture) -> Work[Assembly]:
    """The assembly with its places on the box and the joins that they show, the same way up as the box."""
    return looking(_using_box(pieces, assembly, box), len(pieces))


def _using_box(pieces: list[Piece], assembly: Assembly, box: BoxPicture) -> Pausing[Assembly]:
    sought = yield from box.reading(pieces)
    yield from box.seeking(sought, _members(assembly))
    built = yield from box.locating(assembly.built, usual_sides(pieces))
    yield from box.seeking(sought, _members(assembly), afresh=box.finder.priors.cover(built))
    if not pieces:
        return replace(assembly, built=built)
    verdict = yield from box.judging(sought, _members(assembly), assembly.transforms)
    if assembly.cells is not None and len(verdict.joins):
        vouched = np.vstack([_sides(pieces, sought, assembly.seams), verdict.joins])
        joined = yield from _rejoining(pieces, vouched)
        if len(joined.seams) > len(assembly.seams):
            assembly = joined
            verdict = yield from box.judging(sought, _members(assembly), assembly.transforms)
    places = yield from verdict.places([each.print for each in sought], box.finder.priors.to_plane)
    return replace(_upright(assembly, sought, verdict), on_box=places, built=built)


def _members(assembly: Assembly) -> list[Ints]:
    order = np.argsort(assembly.groups, kind="stable")
    return [*np.split(order, np.cumsum(np.bincount(assembly.groups)))[:-1]]


def _sides(pieces: list[Piece], sought: list[Sought], seams: list[Seam]) -> Ints:
    """The pairs of sides, (seams, 2), in which the seams have their middles."""
    sides = []
    for seam in seams:
        for piece, (first, last) in ((seam.piece, seam.span), (seam.mate, seam.mate_span)):
            count = len(pieces[piece].outline)
            middle = (first + (last - first) % count / 2) % count
            sides.append(side_of(piece, int(np.searchsorted(sought[piece].print.tips, middle)) - 1))
    return np.array(sides, np.intp).reshape(-1, 2)


def _rejoining(pieces: list[Piece], vouched: Ints) -> Pausing[Assembly]:
    corners = []
    for part in slices(len(pieces), PIECES_AT_ONCE):
        yield
        corners += corners_of([piece.outline for piece in pieces[part]])
    return (yield from assemble_on_grid(pieces, corners, vouched))


def _upright(assembly: Assembly, sought: list[Sought], verdict: Verdict) -> Assembly:
    """Each group that is sure of its place, turned as it lies there."""
    pieces = verdict.pieces[verdict.sure]
    frames = frames_of([sought[piece] for piece in pieces.tolist()])
    in_groups = turns_of(through(assembly.transforms[pieces, None], frames))
    needed = np.zeros(assembly.groups.max() + 1, complex)
    np.add.at(needed, assembly.groups[pieces], unit(turns_of(verdict.affines[verdict.sure]) / in_groups))
    angles = np.angle(needed)[assembly.groups]
    if assembly.cells is None:
        return replace(assembly, transforms=Pose(np.exp(1j * angles), 0).matrix() @ assembly.transforms)
    return turned(assembly, np.rint(angles / (np.pi / 2)).astype(np.intp))
