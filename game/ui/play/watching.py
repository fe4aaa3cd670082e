"""Shows Auto-solve at work: marks on the table, and a panel with its figures and controls."""

import math

import numpy as np
from pygame import FRect

from game.table.play import Mode
from game.table.steps import Finding, LookUp, Stuck
from game.table.watching import FASTEST, Watching
from game.ui.play.areas import TWO_ROWS
from game.ui.widgets import TARGET, Action, Kit, counted
from game.view import marks, theme
from game.view.scene import FLIGHT_SECONDS, Scene
from solver import Retreat
from solver.arrays import Complexes, Ints
from solver.geometry import spin

BLURRED_SPEED = 12  # above this a single side cannot be followed, and only the candidates are shown
SHORTEST_FLIGHT = 0.22  # seconds
MOST_STROKED, MOST_DOTS = 24, 700
CANDIDATE = (236, 240, 255)


def flight_seconds(mode: Mode) -> float:
    """A piece should land within the second half of its step."""
    quick = max(SHORTEST_FLIGHT, 0.5 / mode.speed) if isinstance(mode, Watching) else math.inf
    return min(FLIGHT_SECONDS, quick)


def draw_marks(kit: Kit, scene: Scene, watching: Watching) -> None:
    step, puzzle = watching.step, scene.table.puzzle
    if isinstance(step, Stuck):
        side = _side(scene, *step.around[0].sought)
        marks.stroke(kit.target, side, theme.WARNING, 4 * kit.scale)
        kit.badge("×", kit.layout(side.mean()), theme.WARNING)
    elif isinstance(step, Retreat) and not watching.made:
        for piece in step.pieces[:MOST_STROKED]:
            outline = scene.on_screen(piece, puzzle.outlines[piece])
            marks.stroke(kit.target, outline, theme.WARNING, 2 * kit.scale, closed=True)
    elif isinstance(step, Finding) and watching.speed > BLURRED_SPEED and not watching.paused:
        _draw_candidates(kit, scene, step, stroked=False)
    elif isinstance(step, Finding):
        fit = puzzle.fits[step.fit]
        sought = _side(scene, fit["piece"], fit["span"])
        if not watching.made:
            _draw_candidates(kit, scene, step, stroked=True)
            if watching.phase > 0.25 or watching.paused:
                found = _side(scene, fit["mate"], fit["mate_span"])
                marks.dotted_line(kit.target, sought.mean(), found.mean(), theme.ACCENT, kit.scale)
                marks.stroke(kit.target, found, theme.ACCENT, 4 * kit.scale)
        marks.stroke(kit.target, sought, theme.ACCENT, 4 * kit.scale)
        if step.options > 1:
            kit.badge("?", kit.layout(sought.mean()))


def draw_panel(kit: Kit, panel: FRect, watching: Watching, stop: Action) -> None:
    inner, narrow = panel.inflate(min(-24, 1080 - panel.width), -20), panel.height >= TWO_ROWS
    controls = FRect(0, 0, inner.width if narrow else min(440, inner.width / 2), TARGET)
    controls.bottomright = inner.right, inner.bottom - (0 if narrow else 7)
    _draw_sought(kit, FRect(inner.topleft, (84, 58)), watching)
    left, room = inner.left + 96, inner.width - 96 - (0 if narrow else controls.width + 8)
    solver, (headline, detail) = watching.solver, _words(watching)
    totals = f"{counted(solver.compared, 'comparison')} made · {solver.saved:,} saved"
    if solver.guesses:
        totals += f" · {counted(solver.guesses, 'guess')}, {counted(solver.retreats, 'retreat')}"
    kit.text(headline, (left, inner.top + 9), 15, bold=True, width=room)
    kit.text(detail, (left, inner.top + 30), 12.5, width=room)
    kit.text(totals, (left, inner.top + 49), 12.5, theme.MUTED, width=room)

    name, icon = ("Resume", "play") if watching.paused else ("Pause", "pause")
    button = FRect(controls.topleft, (TARGET, TARGET))
    kit.button(name, button, watching.toggle_pause, icon, "", key="Space")
    kit.button("Step", button.move(50, 0), watching.step_once, "step", "", key=".")
    slider = FRect(controls.left + 102, controls.top, controls.width - 206, TARGET)
    kit.slider(
        "Speed", slider, math.log(watching.speed, FASTEST), lambda share: watching.set_speed(FASTEST**share)
    )
    kit.text(f"{watching.speed:.0f} a second", (slider.centerx, slider.bottom - 2), 11, theme.MUTED, "center")
    kit.button("Take over", FRect(controls.right - 96, controls.top, 96, TARGET), stop)


def _words(watching: Watching) -> tuple[str, str]:
    step = watching.step
    if isinstance(step, Stuck):
        return "Dead end", "No free piece fits here"
    if isinstance(step, Retreat):
        return "Going back", f"{counted(len(step.pieces), 'piece')} taken off again"
    if not isinstance(step, Finding):
        return "Indexing the sides", "A mate has the opposite edge index"
    reason = step.reason
    headline = "Matched at import"
    if isinstance(reason, LookUp):
        index = reason.narrowing.edge_index
        headline = f"Edge index {index:+} seeks {-index:+}".replace("-", "−")
    detail = f"{reason.compared:,} of {reason.possible:,} compared"
    return headline, detail + (f" · a guess of {step.options}" if step.options > 1 else "")


def _draw_sought(kit: Kit, rect: FRect, watching: Watching) -> None:
    """The side being matched, enlarged, with its piece below it."""
    kit.panel(rect, theme.BACKDROP, 10)
    step, puzzle = watching.step, watching.solver.table.puzzle
    if isinstance(step, Finding):
        side = puzzle.stretch(puzzle.fits["piece"][step.fit], puzzle.fits["span"][step.fit]).astype(complex)
        side = (side - side[0]) / ((side[-1] - side[0]) or 1)
        side -= complex(side.real.min() + side.real.max(), side.imag.min() + side.imag.max()) / 2
        side *= min(72 / max(np.ptp(side.real), 1), 46 / max(np.ptp(side.imag), 0.1))
        marks.stroke(kit.target, (side + complex(*rect.center)) * kit.scale, theme.ACCENT, 2 * kit.scale)


def _draw_candidates(kit: Kit, scene: Scene, finding: Finding, stroked: bool) -> None:
    table, camera = scene.table, scene.camera
    reason = finding.reason
    pieces, spans = (
        reason.sides.locate(reason.narrowing.candidates)
        if isinstance(reason, LookUp)
        else (reason.pieces, None)
    )
    free = np.flatnonzero(scene.visible[pieces])[:MOST_DOTS]
    pieces = pieces[free]
    if stroked and spans is not None and len(free) <= MOST_STROKED:
        for piece, span in zip(pieces.tolist(), spans[free], strict=True):
            marks.stroke(kit.target, _side(scene, piece, span), CANDIDATE, 2.5 * kit.scale)
        return
    points = table.position[pieces]
    if spans is not None:
        ends = table.puzzle.outlines[pieces[:, None], spans[free]]
        points = points + ends.mean(axis=1) * spin(table.angle[pieces])
    radius = min(5 * kit.scale, 1 + camera.zoom / 14)
    marks.dots(kit.target, points * camera.zoom - camera.origin, CANDIDATE, radius)


def _side(scene: Scene, piece: int, span: Ints) -> Complexes:
    return scene.on_screen(piece, scene.table.puzzle.stretch(piece, span))
