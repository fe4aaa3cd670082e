"""What fits here? The gaps of built parts, and the loose pieces that go in them.

`borders` cuts a part's borders into sides, `lattice` fits a grid to them, and `parts` names the cells.
`seams` measures how sides fit, `board` proposes moves, and `beliefs` weighs them against each other.
"""

import numpy as np

from solver.photo.gaps.beliefs import believe
from solver.photo.gaps.board import NONE, Board
from solver.photo.gaps.boxed import box_odds
from solver.photo.gaps.parts import Part, find_part
from solver.photo.gaps.report import Verdict, report
from solver.photo.gaps.seams import Seams
from solver.photo.grid.match import NO_PAIRS
from solver.photo.model import Assembly, Piece
from solver.photo.pacing import paced
from solver.photo.rows import stacked
from solver.square import side_of
from solver.work import Pausing, Work, blocking

_LESSONS = 2  # rounds of matching that only calibrate
_CLEAR, _CERTAIN = 1, 8  # log odds: enough to learn from, and to leave no doubt
_HALFWAY = 300, 2  # pauses: so many, and so many more for each piece


def filling_gaps(pieces: list[Piece], assembly: Assembly) -> Work[Assembly]:
    """The assembly with its built parts' tiles and gaps, and the likeliest pieces for each gap."""
    return paced(_filling(pieces, assembly), "Finding what fits", _HALFWAY[0] + _HALFWAY[1] * len(pieces))


fill_gaps = blocking(filling_gaps)


def _filling(pieces: list[Piece], assembly: Assembly) -> Pausing[Assembly]:
    found: dict[int, Part] = {}
    for number, built in enumerate(assembly.built):
        if part := (yield from find_part(built)):
            found[number] = part
    parts = list(found.values())
    if not pieces or not parts:
        return (yield from report(assembly, found, None, None))
    seams, clear = Seams(), NO_PAIRS
    yield from seams.tracing(pieces, assembly, parts)
    prior = -np.log(side_of(max(len(pieces), sum(len(part.gaps()) for part in parts)), 0))
    boxed = box_odds(seams, assembly, parts, prior)
    verdicts = []
    for lesson in range(_LESSONS + 1):
        yield from seams.matching(clear)
        board = Board(parts, seams, *boxed)
        while len((moves := (yield from board.moves())).moves):
            beliefs = (yield from believe(moves, seams, prior))[moves.moves]
            if lesson < _LESSONS:
                meeting = (beliefs[:, None] > _CLEAR) & (moves.hosts != NONE)
                clear = np.column_stack([moves.spots.sides[meeting], moves.hosts[meeting]])
                break
            certain = beliefs > _CERTAIN
            verdicts.append(Verdict(*moves.spots, beliefs, certain))
            if not certain.any():
                break
            board.make(moves, np.flatnonzero(certain))
    return (yield from report(assembly, found, seams, stacked(verdicts) if verdicts else None))
