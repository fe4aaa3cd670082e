"""All that Lead me knows and keeps: the things in the photos, their links, and what the player has done."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from game.lead.links import GAP, LINK, Link
from game.table.puzzle import Records
from solver.photo.model import Piece


class Did(IntEnum):
    LAY = 0
    REFUSE = 1
    SKIP = 2
    TAKE_OUT = 3
    STAY = 4  # it was laid by a box picture that is gone; see `Laid.make`


class Move(NamedTuple):
    did: Did
    link: Link


@dataclass(eq=False)
class Lead:
    things: list[Piece] = field(default_factory=list)  # each in the view that its links speak of
    owners: dict[Piece, int] = field(default_factory=dict)  # the thing that each view shows
    unsolved: set[int] = field(default_factory=set)  # things that have not been compared with the rest
    box: bytes = b""  # the JPEG of the box picture that the links speak of
    links: Records = field(default_factory=lambda: np.zeros(0, LINK))
    gaps: Records = field(default_factory=lambda: np.zeros(0, GAP))
    record: str = ""  # where these very links and gaps are stored
    moves: list[Move] = field(default_factory=list)
    refusals: list[Link] = field(default_factory=list)  # those that going back no longer withdraws
    whole: int = 0  # the puzzle's pieces, once the solver has put all of it together
    title: str = ""  # of its card
    placed: int = 0  # pieces, for the shelf
    total: int = 0

    @property
    def finished(self) -> bool:
        """Unless the puzzle is known to be whole, another photo may always bring more pieces."""
        return 0 < self.whole <= self.placed

    @property
    def refused(self) -> list[Link]:
        return self.refusals + [link for did, link in self.moves if did is Did.REFUSE]
