"""What fits here? The gaps of built parts, and the loose pieces that go in them.

`borders` cuts a part's borders into sides, `lattice` fits a grid to those, and `parts` names its cells.
`views` and `seams` measure how sides fit, `board` proposes moves, and `beliefs` weighs them.
"""

from dataclasses import replace

import numpy as np

from solver.photo.gaps.beliefs import believe
from solver.photo.gaps.board import NONE, Board
from solver.photo.gaps.boxed import read_box
from solver.photo.gaps.holes import is_misread, with_holes
from solver.photo.gaps.parts import Part, find_part
from solver.photo.gaps.repeats import without_repeats
from solver.photo.gaps.report import Levels, report
from solver.photo.gaps.seams import SPOILT, Seams
from solver.photo.gaps.verdict import Verdict
from solver.photo.gaps.views import Views, find_views
from solver.photo.model import Assembly, Piece, Place
from solver.photo.pacing import paced
from solver.square import side_of
from solver.work import Pausing, Work, blocking

_LESSONS = 2  # rounds of matching that only calibrate
_CLEAR, _CERTAIN = 1, 8  # log odds: enough to learn from, and to leave no doubt
_SHORTFALL = (
    2,
    3,
)  # the most for a certain move's seams: if they are many, and more over the root of their number
_HALFWAY = 200, 3  # pauses: so many, and so many more for each piece


def filling_gaps(pieces: list[Piece], assembly: Assembly) -> Work[Assembly]:
    """The assembly with its built parts' tiles and gaps, and the likeliest pieces for each gap."""
    return paced(_filling(pieces, assembly), "Finding what fits", _HALFWAY[0] + _HALFWAY[1] * len(pieces))


fill_gaps = blocking(filling_gaps)


def _filling(pieces: list[Piece], assembly: Assembly) -> Pausing[Assembly]:
    blank = [replace(part, tiles=()) for part in assembly.built]
    found, assembly = {}, replace(assembly, built=blank, gaps=[], in_gaps=[])
    for number, built in enumerate(assembly.built):
        if (part := (yield from find_part(built))) and not (yield from is_misread(part, pieces, assembly)):
            found[number] = part
    gridless = [number for number in range(len(assembly.built)) if number not in found]
    found = yield from without_repeats(found)
    parts = list(found.values())
    verdict, levels = Verdict(), Levels.of_grids(parts)
    if pieces and any(part.sides for part in parts):
        views = yield from find_views(pieces, assembly, parts)
        verdict, levels = yield from _judge(parts, views, assembly.on_box)
    return (yield from with_holes(pieces, (yield from report(assembly, found, verdict, levels)), gridless))


def _judge(parts: list[Part], views: Views, on_box: list[Place]) -> Pausing[tuple[Verdict, Levels]]:
    """Calibrate on the clear moves. Then make the certain ones, which opens gaps further in, and so on."""
    prior = -np.log(side_of(max(len(views.corners), sum(len(part.gaps) for part in parts)), 0))
    boxed, seams = (
        read_box(on_box, views, parts, prior),
        (yield from Seams.measured(views, views.calibration)),
    )
    for _ in range(_LESSONS):
        if moves := (yield from Board(parts, seams, boxed).moves()):
            beliefs = yield from believe(moves, seams, prior)
            clear = (beliefs[moves.owners, None] > _CLEAR) & (moves.hosts != NONE)
            seams = yield from seams.relearnt(np.column_stack([moves.spots.sides[clear], moves.hosts[clear]]))
    board, verdict = Board(parts, seams, boxed), Verdict()
    while moves := (yield from board.moves()):
        beliefs = yield from believe(moves, seams, prior)
        snug = moves.shortfalls < _SHORTFALL[0] + _SHORTFALL[1] / np.sqrt(moves.seams.clip(1))
        vouched = (moves.by_box + prior > _CLEAR) & (moves.shortfalls < SPOILT)
        certain = (beliefs > _CERTAIN) & (snug | vouched)
        verdict = verdict.updated(moves, beliefs, certain)
        if not certain[moves.owners].any():
            break
        board.make(moves, np.flatnonzero(certain[moves.owners]))
    return verdict.best(parts), Levels.calibrated(parts, views, seams.calibration)
