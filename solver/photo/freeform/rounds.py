"""The free-form stages, in rounds: match, grow boldly, take back what is not certain, and try again."""

from typing import NamedTuple

import numpy as np

from solver.photo.freeform.calibrate import Matching, first_matching, match_again
from solver.photo.freeform.contact import Pairs
from solver.photo.freeform.groups import PosedGroups
from solver.photo.freeform.grow import grow
from solver.photo.freeform.report import report
from solver.photo.freeform.verify import certain_groups
from solver.photo.freeform.whole import is_whole
from solver.photo.model import Assembly, Piece
from solver.work import Pausing

_MOST_ROUNDS, _MOST_GROWTHS = 3, 8  # each round has a calibration of its own, and several growths
_PATIENCE = 2  # growths in a row that may gain nothing
_BUDGET = 3000  # pieces times growths, over all rounds, which bounds the time for large inputs
_BOLDNESS = 0.7  # growth makes joins that score this share of what chance does
_LAST_FEW, _LAST_RESORT = 3, 2.0  # with so few groups left, it tries joins that score this


class _Outcome(NamedTuple):
    matching: Matching
    posed: PosedGroups
    whole: bool  # the largest group is a finished puzzle, whatever strays there are
    trusted: Pairs  # the seams to calibrate another round by


def assemble_off_grid(pieces: list[Piece]) -> Pausing[Assembly]:
    growths = int(np.clip(_BUDGET // (_MOST_ROUNDS * len(pieces)), 1, _MOST_GROWTHS))
    best = yield from _round((yield from first_matching(pieces)), growths)
    for _ in range(min(_MOST_ROUNDS, _BUDGET // len(pieces)) - 1):
        if best.whole or not np.ptp(best.posed.groups) or not len(best.trusted.pieces):
            break
        again = yield from _round((yield from match_again(best.matching.scorer, best.trusted)), growths)
        if not again.whole and len(again.posed.leads) <= len(best.posed.leads):
            break
        best = again
    return (yield from report(best.matching, best.posed, best.whole, _BOLDNESS * best.matching.chance))


def _round(matching: Matching, growths: int) -> Pausing[_Outcome]:
    posed, kept = PosedGroups(matching.scorer), []
    for _ in range(growths):
        yield from grow(posed, matching.matches, _BOLDNESS * matching.chance)
        closed = yield from is_whole(posed, posed.largest())
        if not closed and 1 < len(np.unique(posed.groups)) <= _LAST_FEW:
            # Small pieces and gentle seams score little, but the last few have hardly any rivals.
            yield from grow(posed, matching.matches, _LAST_RESORT)
            closed = yield from is_whole(posed, posed.largest())
        bold = posed.seams
        groups, whole = yield from certain_groups(posed, matching, closed)
        undone = yield from posed.split(groups)
        kept.append(len(posed.leads))
        if whole or not undone or len(kept) - 1 - np.argmax(kept) >= _PATIENCE:
            break
    return _Outcome(matching, posed, whole, bold if closed else posed.seams)
