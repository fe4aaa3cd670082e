"""Capitals in straight strokes, since the browser's Pillow cannot draw a font."""

from functools import cache
from itertools import pairwise

import numpy as np

from game.painting.shapes import Shape, bar

# Each letter is one line through points written as two digits, across from 0 to 4 and down from 0 to 8.
_LETTERS = {
    "A": "08 20 48 35 15", "B": "08 00 30 42 24 04 34 46 38 08", "C": "41 30 10 02 06 18 38 47",
    "D": "00 20 42 46 28 08 00", "E": "40 00 04 34 04 08 48", "F": "40 00 04 34 04 08",
    "G": "41 30 10 02 06 18 38 47 44 24", "H": "00 08 04 44 40 48", "I": "10 30 20 28 18 38",
    "K": "00 08 04 14 40 14 48", "L": "00 08 48", "M": "08 00 25 40 48", "N": "08 00 48 40",
    "O": "10 30 42 46 38 18 06 02 10", "P": "08 00 30 41 43 34 04", "R": "08 00 30 41 43 34 04 24 48",
    "S": "41 30 10 01 03 45 47 38 18 07", "T": "00 40 20 28", "U": "00 06 18 38 46 40", "V": "00 28 40",
    "W": "00 18 23 38 40", "Y": "00 24 40 24 28",
}  # fmt: skip
_ADVANCE = 6.3
_WEIGHT = 1.05


@cache
def lettering(word: str) -> Shape:
    """Polygons that spell a word, centred on 0 and one unit long."""
    strokes: list[tuple[complex, complex]] = []
    for place, letter in enumerate(word):
        line = [complex(int(x) + _ADVANCE * place, int(y)) for x, y in map(tuple, _LETTERS[letter].split())]
        strokes += pairwise(line)
    starts, ends = np.array(strokes).T
    cap, length = 0.4 * _WEIGHT * (ends - starts) / np.abs(ends - starts), _ADVANCE * (len(word) - 1) + 4
    return (bar(starts - cap, ends + cap, _WEIGHT) - length / 2 - 4j) / length
