"""One look-up, enlarged: the teeth adding up, the funnel, and candidates pressed against the side."""

import numpy as np
from pygame import FRect

from game.sources.swatches import swatch
from game.table.puzzle import Puzzle
from game.table.steps import LookUp, Stuck
from game.table.table import Table
from game.ui.play.lesson_parts import CAPTION, ROOMY, SMALL, bars, caption, take
from game.ui.play.lesson_words import has_knobs, signed
from game.ui.widgets import Kit
from game.view import marks, theme
from game.view.surfaces import Colour
from solver.arrays import Complexes
from solver.geometry import Box

ADDED, INDEXED, COMPARED = 1, 2, 3  # how far the telling has got; it passes through the values between
# Layout pixels.
VERDICT_WIDTH, LEAST_ROW, MOST_ROW, ROW_GAP, SHAPE_HEIGHT, LEAST_LABELLED = 64, 27, 46, 5, 76, 22
MOST_ROWS, PLAIN_END, LEAST_SIGNED = 6, 12, 8
TOOTH_HEIGHT = 0.33  # of a row
# Quieter than the picture. Each has a dim form, for the teeth that were never reached.
OWN, OWN_UNSEEN, MATE, MATE_UNSEEN = (205, 156, 72), (78, 65, 45), (140, 149, 168), theme.RAISED


def teeth_compared(look: LookUp, told: float) -> int:
    teeth = len(look.narrowing.stages) - 1
    return teeth if look.sides.colours is not None else int(teeth * min(1, max(0, told - INDEXED)))


def draw_look_up(kit: Kit, room: FRect, puzzle: Puzzle, look: LookUp, told: float) -> None:
    if look.sides.colours is not None:
        _draw_colours(kit, room, look, look.sides.colours.reshape(-1, 4).tolist(), told)
        return
    narrowing, teeth = look.narrowing, look.sides.teeth(look.narrowing.side)
    gap = 14 if room.height > ROOMY else 3
    if room.height > ROOMY:
        caption(
            kit,
            room,
            "The side as it is cut" + ", with like teeth run together" * (not has_knobs(look.sides)),
        )
        shape = take(room, SHAPE_HEIGHT)
        shape.width -= VERDICT_WIDTH
        side = puzzle.stretch(*look.sought).astype(complex)
        side = fitted((side - side[0]) / (side[-1] - side[0]), shape.inflate(-6, -14))
        marks.stroke(kit.target, side * kit.scale, theme.ACCENT, 2.5 * kit.scale, cased=False)
    _draw_sum(kit, room, teeth, int(len(teeth) * min(1, told)), has_knobs(look.sides))
    take(room, gap)
    stages = [
        ("Free sides", narrowing.free),
        (f"With edge index {signed(-narrowing.edge_index)}", look.compared),
    ]
    bars(kit, room, stages, int(told > ADDED) + (told > (ADDED + INDEXED) / 2))
    take(room, gap)
    if told > INDEXED:
        _draw_candidates(kit, room, look, teeth, teeth_compared(look, told))


def gap_corners(side: Complexes) -> Complexes:
    """The square cell that lies against a side."""
    return np.asarray(side[0] + (side[-1] - side[0]) * np.array([0, 1, 1 - 1j, -1j]))


def draw_gap(kit: Kit, room: FRect, table: Table, stuck: Stuck) -> None:
    """The gap as it lies on the table, and how many free sides fit each of its sides."""
    caption(kit, room, "The gap, and how many free sides fit each side")
    sides = [table.placed(look.sought[0], table.puzzle.stretch(*look.sought)) for look in stuck.around]
    corners, size = gap_corners(sides[0]), min(room.height - 76, room.width - 150, 170)
    centre = complex(room.centerx, room.top + size / 2 + 38)

    def enlarged(points: Complexes) -> Complexes:
        return np.asarray(((points - corners.mean()) * size + centre) * kit.scale)

    for start, end in zip(enlarged(corners), np.roll(enlarged(corners), 1), strict=True):
        marks.dotted_line(kit.target, start, end, theme.FAINT, 0.7 * kit.scale)
    for side, look in zip(sides, stuck.around, strict=True):
        colours = look.sides.colours
        ink = theme.WARNING if colours is None else swatch(int(colours[look.narrowing.side]))
        marks.stroke(kit.target, enlarged(side), ink, (3 if colours is None else 7) * kit.scale, cased=False)
        outward = side[0] + side[-1] - 2 * corners.mean()
        at = centre + complex(outward.real * (size * 0.75 + 24), outward.imag * (size / 2 + 30))
        count = len(look.narrowing.fitting)
        kit.badge(
            f"{count} fit{'s' * (count == 1)}", (at.real, at.imag), theme.TEXT if count else theme.WARNING, 12
        )
    kit.icon("close", (centre.real, centre.imag), theme.WARNING)


def fitted(points: Complexes, rect: FRect) -> Complexes:
    """Points, scaled to lie in the middle of a rectangle."""
    box = Box.around(points, 1e-6)
    scale = min(rect.width / box.size.real, rect.height / box.size.imag)
    return np.asarray((points - box.centre) * scale + complex(*rect.center))


def _draw_sum(kit: Kit, room: FRect, teeth: list[int], added: int, hidden: bool) -> None:
    height = 40 if room.height > ROOMY - SHAPE_HEIGHT - CAPTION else 26
    caption(kit, room, "Its hidden teeth, which the solver reads" if hidden else "Its teeth", "Edge index")
    row, values = take(room, height), take(room, 16)
    _draw_ends(kit, row, (OWN, theme.BACKDROP), (OWN if added == len(teeth) else OWN_UNSEEN, theme.BACKDROP))
    for number, (cell, tooth) in enumerate(zip(_cells(row, len(teeth)), teeth, strict=True)):
        _draw_tooth(kit, cell, tooth, tooth, OWN if number < added else OWN_UNSEEN, theme.BACKDROP)
        if number < added and cell.width >= LEAST_SIGNED:
            value = signed(tooth)[: 1 + (cell.width >= LEAST_LABELLED)]
            kit.text(value, (cell.centerx, values.centery + 1), SMALL, anchor="center")
    at = row.right, row.union(values).centery
    kit.text(signed(sum(teeth[:added])), at, 24, theme.ACCENT, "midright", bold=True)


def _draw_candidates(kit: Kit, room: FRect, look: LookUp, teeth: list[int], compared: int) -> None:
    """Each candidate from above, against the side from below, so that a misfit is a gap or an overlap."""
    room_for = int(min(MOST_ROWS, max(1, (room.height - 2 * CAPTION) // LEAST_ROW)))
    examples = look.narrowing.examples(room_for, look.mate)
    some = (
        f"{len(examples)} of those"
        if len(examples) < look.compared
        else "Those"
        if examples[1:]
        else "That one"
    )
    if room.height >= 2 * CAPTION + LEAST_ROW:
        caption(kit, room, f"{some}, pressed against it tooth by tooth")
    height = min(MOST_ROW, max(CAPTION, (room.height - CAPTION) / len(examples)))
    for side, lasted in sorted(examples):
        row = take(room, height)
        row.height -= ROW_GAP
        passed = min(lasted, compared) == len(teeth)
        _draw_ends(kit, row, (OWN, MATE), (OWN, MATE) if passed else (OWN_UNSEEN, MATE_UNSEEN))
        facing = [-tooth for tooth in reversed(look.sides.teeth(side))]
        for number, cell in enumerate(_cells(row, len(teeth))):
            seen = number < min(compared, lasted + 1)
            inks = (OWN, MATE) if seen else (OWN_UNSEEN, MATE_UNSEEN)
            _draw_tooth(kit, cell, teeth[number], facing[number], *inks, misfit=seen and number == lasted)
        if lasted < compared:
            kit.text(f"× tooth {lasted + 1}", row.midright, SMALL, theme.WARNING, "midright")
        elif compared == len(teeth):
            _verdict(kit, row, look, side)
    row, free_from = take(room, CAPTION), 0.0
    for cell, left in list(zip(_cells(row, len(teeth)), look.narrowing.stages[1:], strict=True))[:compared]:
        half = kit.measure(str(len(left)), SMALL, True) / 2
        if cell.centerx - half > free_from:
            kit.text(str(len(left)), cell.center, SMALL, anchor="center", bold=True)
            free_from = cell.centerx + half + 3
    kit.text("still in", row.midright, SMALL, theme.MUTED, "midright")


def _draw_colours(kit: Kit, room: FRect, look: LookUp, pieces: list[list[int]], told: float) -> None:
    """Each piece as its four colours, starting with the side in question."""

    def draw_piece(row: FRect, side: int) -> None:
        piece, first = divmod(side, 4)
        for number, cell in enumerate(_cells(row.inflate(0, -ROW_GAP).move(-PLAIN_END, 0), 4)):
            colour = pieces[piece][(first + number) % 4]
            kit.panel(cell.inflate(-2, -8 * bool(number)), swatch(colour), 5)
            kit.text(str(colour or ""), cell.center, SMALL, theme.ON_ACCENT, "center", True, cell.width)

    narrowing, fitting = look.narrowing, look.narrowing.fitting.tolist()
    caption(kit, room, "The side’s colour, then the rest of its piece")
    draw_piece(take(room, LEAST_ROW + 4), narrowing.side)
    bars(kit, room, [("Free sides", narrowing.free), ("With that colour", len(fitting))], 2 * (told > ADDED))
    if told > INDEXED:
        rows = int(min(MOST_ROWS, max(1, (room.height - CAPTION) // (LEAST_ROW + 4))))
        sides = sorted([look.mate, *(side for side in fitting if side != look.mate)][:rows])
        caption(kit, room, f"{len(sides)} of those, each with the rest of its piece")
        for side in sides:
            draw_piece(row := take(room, LEAST_ROW + 4), side)
            _verdict(kit, row, look, side)


def _verdict(kit: Kit, row: FRect, look: LookUp, side: int) -> None:
    chosen = side == look.mate
    words = "chosen" if chosen and len(look.narrowing.fitting) > 1 else "fits" if chosen else "fits too"
    kit.text(words, row.midright, SMALL, theme.ACCENT if chosen else theme.MUTED, "midright", chosen)


def _cells(row: FRect, count: int) -> list[FRect]:
    width = (row.width - VERDICT_WIDTH - 2 * PLAIN_END) / count
    return [
        FRect(row.left + PLAIN_END + number * width, row.top, width, row.height) for number in range(count)
    ]


def _draw_ends(kit: Kit, row: FRect, *inks: tuple[Colour, Colour]) -> None:
    """A side's plain ends, which show the level that its teeth stand out from."""
    for left, ink in zip((row.left, row.right - VERDICT_WIDTH - PLAIN_END), inks, strict=True):
        _draw_tooth(kit, FRect(left, row.top, PLAIN_END, row.height), 0, 0, *ink)


def _draw_tooth(
    kit: Kit, cell: FRect, own: int, facing: int, below: Colour, above: Colour, misfit: bool = False
) -> None:
    """One tooth of two pieces that meet across the middle of a cell."""

    def fill(top: float, bottom: float, colour: Colour) -> None:
        kit.fill(FRect(cell.left, top, cell.width, bottom - top), colour)

    own_level, facing_level = (cell.centery - level * TOOTH_HEIGHT * cell.height for level in (own, facing))
    fill(cell.top, facing_level, above)
    fill(own_level, cell.bottom, below)
    if misfit:
        fill(min(own_level, facing_level), max(own_level, facing_level), theme.WARNING)
    kit.fill(FRect(cell.left, cell.bottom - 3, 1, 3), theme.BACKDROP)  # a tick, to count teeth by
