"""Finding the first pieces on the box, at any scale and any angle."""

import numpy as np

from solver.arrays import Complexes
from solver.geometry import spin
from solver.photo.box.matches import SURE, Matches, against_chance, log_odds, matching
from solver.photo.box.prints import Print
from solver.photo.box.pyramid import Pyramid
from solver.photo.box.sweep import Stencils, Sweep
from solver.work import Pausing

ROUGH = 8  # pixels to a side, where many angles or scales are tried
ALL_ANGLES: Complexes = spin(np.arange(-40, 50, 10))  # with the quarter turns; alignment does the rest
_ACROSS = 2.5, 100  # pieces along the picture: from a toddler's puzzle to a large one on a distant lid
_SMALLEST = 9  # pixels of the picture to a side
_STEP = 1.12  # from one scale to the next
_SHORTLIST = 60  # places at each scale
_BEYOND_DOUBT = 2 * SURE  # log odds, for all the prints together, at which finer scales are not tried


def surveying(box: Pyramid, prints: list[Print]) -> Pausing[list[Matches]]:
    """Each print's best places. Large pieces are tried first, as they cost least."""
    own = [Stencils.of(each, ROUGH, ALL_ANGLES) for each in prints]
    found = [Matches.none()] * len(prints)
    largest, smallest = box.longest / _ACROSS[0], max(box.longest / _ACROSS[1], _SMALLEST)
    for side in largest / _STEP ** np.arange(max(0, np.log(largest / smallest) / np.log(_STEP)) + 1 / 2):
        sweep = yield from Sweep.of(box, np.diag([side, side, 1]), box.size / side, ROUGH)
        positions = np.append(sweep.busy(), 0)
        scores = yield from sweep.correlating(own, positions)
        for number, each in enumerate(prints):
            rough = sweep.peaks(positions, scores[number], own[number], ALL_ANGLES, _SHORTLIST)
            matches = yield from matching(box, each, rough)
            found[number] = found[number].merged(matches)
        leads = [log_odds(against_chance(each.evidence))[0] for each in found]
        if sum(lead for lead in leads if lead > SURE) > _BEYOND_DOUBT:
            break
    return found
