"""A print, and what the search for it has found."""

from dataclasses import dataclass, field

import numpy as np

from solver.arrays import Floats
from solver.photo.box.align import COARSE, template_of
from solver.photo.box.matches import SURE, Matches, log_odds
from solver.photo.box.prints import Print


@dataclass(eq=False)
class Sought:
    print: Print
    photo: int
    colour: Floats  # its mean
    detail: float
    matches: Matches = field(default_factory=Matches.none)
    weights: Floats = field(default_factory=lambda: np.zeros(0))  # of the matches, from `against_chance`
    tried: dict[str, int] = field(default_factory=dict)  # how many anchors there were at each kind of search

    @classmethod
    def of(cls, own: Print, photo: int) -> "Sought":
        template = template_of(own, COARSE)
        return cls(own, photo, template.colour, template.detail)

    @property
    def sure(self) -> bool:
        return bool((log_odds(self.weights) > SURE).any())

    @property
    def best(self) -> int:
        """Its likeliest match."""
        return int(self.weights.argmax())
