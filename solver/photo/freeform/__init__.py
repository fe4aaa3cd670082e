"""Assembling pieces that lie on no grid and need have no corners. `rounds` runs the stages.

Lengths are in piece widths. A score is in radians of turning that two outlines share.
"""

from solver.photo.freeform.rounds import assemble_off_grid
from solver.photo.model import Assembly, Piece
from solver.photo.pacing import paced
from solver.work import Work, blocking

__all__ = ["assemble_freeform", "solve_freeform", "solving_freeform"]

_HALFWAY = 8  # pauses for each piece


def solving_freeform(pieces: list[Piece]) -> Work[Assembly]:
    """Put one or more pieces of any shape together as far as is certain."""
    return paced(assemble_off_grid(pieces), "Trying pieces together", _HALFWAY * len(pieces))


solve_freeform = blocking(solving_freeform)
assemble_freeform = solving_freeform
