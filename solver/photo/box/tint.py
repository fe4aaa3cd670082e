"""How a piece's mean colour looks on the box, which was printed and lit otherwise."""

from typing import NamedTuple

import numpy as np

from solver.arrays import Floats, Ints

_GREY = np.array([110, 0, 0])
_UNKNOWN = np.array([40, 14, 14])  # levels of luma and chroma by which the two differ, before any anchor
_LEAST = np.array([7, 2.5, 2.5])  # and after many
_HELD = 2  # anchors that the first counts for
_RIDGE = np.diag([2000, 400, 400, 0.5])  # holds the map near to no change
_TAIL = 4  # degrees of freedom of Student's t: glare makes outliers


class Tint(NamedTuple):
    terms: Floats  # (4, 3) from a colour less grey, and 1, to its change
    casts: dict[int, Floats]  # what each photo's light adds
    spread: Floats  # (3,)

    @classmethod
    def fit(cls, ours: Floats, theirs: Floats, photos: Ints) -> "Tint":
        """From the anchors' (anchors, 3) colours in their photos and on the box."""
        rows = np.column_stack([ours - _GREY, np.ones(len(ours))])
        inverse = np.linalg.inv(rows.T @ rows + _RIDGE)
        terms = inverse @ rows.T @ (theirs - ours)
        # Each anchor's miss is as if it had not been fitted.
        misses = (theirs - ours - rows @ terms) / (1 - (rows @ inverse * rows).sum(axis=1))[:, None]
        casts = {}
        for photo in set(photos.tolist()):
            own = misses[photos == photo]
            casts[photo] = own.sum(axis=0) / (len(own) + _HELD)
            misses[photos == photo] -= (own.sum(axis=0) - own) / (len(own) - 1 + _HELD)
        spread = (np.abs(misses).sum(axis=0) + _HELD * _UNKNOWN) / (len(ours) + _HELD)
        return cls(terms, casts, np.maximum(spread, _LEAST))

    def log_prior(self, colour: Floats, photo: int, places: Floats) -> Floats:
        """Up to a constant, that a piece of this colour goes where the box has (3, places) colours."""
        expected = colour + np.append(colour - _GREY, 1) @ self.terms + self.casts.get(photo, 0)
        spread = self.spread if photo in self.casts else np.maximum(self.spread, _UNKNOWN / 2)
        misses = (places - expected.astype(np.float32)[:, None]) / spread.astype(np.float32)[:, None]
        return np.asarray(-(_TAIL + 3) / 2 * np.log1p((misses**2).sum(axis=0) / _TAIL))
