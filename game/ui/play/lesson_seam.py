"""A photographed seam, enlarged: its two outlines laid on each other, how they turn, and the funnel."""

import numpy as np
from pygame import FRect

from game.table.puzzle import Puzzle
from game.table.steps import Shortlist
from game.ui.play.lesson_parts import BAR_ROW, CAPTION, bars, caption, take
from game.ui.play.lesson_teeth import ADDED, INDEXED, OWN, fitted
from game.ui.play.lesson_words import plural
from game.ui.widgets import Kit
from game.view import marks, theme
from solver.arrays import Complexes, Floats
from solver.geometry import spin

SAMPLES, TANGENT_REACH = 60, 3  # a tangent spans a few samples, which hides the outline's pixels
TALLEST = 150  # layout pixels, for each drawing


def stages(look: Shortlist) -> list[tuple[str, int]]:
    """Those that were recorded."""
    counts = {
        f"{plural(look.noun).capitalize()} on offer": look.possible,
        "Left by edge index": look.indexed,
        "Shortlisted, aligned": look.aligned,
        "Pieces shortlisted": len(look.pieces) if look.aligned is None else None,
        "Chosen": 1,
    }
    return [(label, count) for label, count in counts.items() if count]


def seam_outlines(puzzle: Puzzle, fit: int) -> Complexes:
    """(2, samples): both stretches as the fit lays them, running the same way from about 0 to 1."""
    piece, mate, offset, turn, span, mate_span, *_ = puzzle.fits[fit].item()
    own, other = puzzle.stretch(piece, span), offset + spin(turn) * puzzle.stretch(mate, mate_span)[::-1]
    spots = np.linspace(0, 1, SAMPLES)
    both = np.array([np.interp(spots, np.linspace(0, 1, len(line)), line) for line in (own, other)])
    return np.asarray((both - own[0]) / ((own[-1] - own[0]) or 1))


def turning_angles(outlines: Complexes) -> Floats:
    """The way that each outline heads along its length, in radians from its chord."""
    angles = np.unwrap(np.angle(outlines[:, TANGENT_REACH:] - outlines[:, :-TANGENT_REACH]))
    return np.asarray(
        angles - 2 * np.pi * np.round((angles - angles[0]).mean(1, keepdims=True) / (2 * np.pi))
    )


def draw_seam(kit: Kit, room: FRect, puzzle: Puzzle, fit: int, look: Shortlist, told: float) -> None:
    funnel, outlines = stages(look), seam_outlines(puzzle, fit)
    height = min(2 * TALLEST, max(24, room.height - 2 * CAPTION - BAR_ROW * len(funnel)))
    caption(kit, room, "The two outlines, laid on each other")
    _draw_pair(kit, fitted(outlines, take(room, 0.56 * height).inflate(-8, -8)))
    if told > ADDED:
        angles = turning_angles(outlines)
        caption(
            kit,
            room,
            "Their turning angles along the seam",
            f"{np.degrees(np.ptp(angles)):.0f}° top to bottom",
        )
        plot = take(room, 0.44 * height).inflate(-8, -10)
        heights = (angles - angles.min()) / max(np.ptp(angles), 1e-6)
        across = np.linspace(plot.left, plot.right, angles.shape[1])
        _draw_pair(kit, across + 1j * (plot.top + plot.height * heights))
    if told > INDEXED:
        bars(kit, room, funnel)


def _draw_pair(kit: Kit, lines: Complexes) -> None:
    for line, colour, width in zip(lines, (OWN, theme.WHITE), (5, 1.2), strict=True):
        marks.stroke(kit.target, line * kit.scale, colour, width * kit.scale, cased=False)
