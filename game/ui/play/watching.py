"""Marks on the table that show Auto-solve's step: the side, its candidates, the guesses and the dead ends."""

import numpy as np
from pygame import FRect

from game.table.play import Mode
from game.table.steps import Finding, LookUp, Stuck
from game.table.watching import MADE_AT, Watching
from game.ui.play.lesson_teeth import ADDED, COMPARED, INDEXED, gap_corners, teeth_compared
from game.ui.widgets import Kit
from game.view import marks, theme
from game.view.scene import FLIGHT_SECONDS, Scene
from game.words import counted
from solver import Retreat
from solver.arrays import Complexes, Ints
from solver.geometry import spin

BLURRED_SPEED = 12  # above this a single side cannot be followed, and only the candidates are shown
SHORTEST_FLIGHT = 0.22  # seconds
MOST_STROKED, MOST_DOTS, MOST_NUMBERED = 24, 700, 8
LEAST_NUMBERED = 26  # layout pixels to a piece; a guess's number would hide a smaller one
CANDIDATE = (236, 240, 255)


def flight_seconds(mode: Mode) -> float:
    """A piece should land before the next step is shown."""
    if isinstance(mode, Watching) and not mode.paused:
        return min(FLIGHT_SECONDS, max(SHORTEST_FLIGHT, (1 - MADE_AT) / mode.speed))
    return FLIGHT_SECONDS


def draw_marks(kit: Kit, scene: Scene, watching: Watching, told: float) -> list[FRect]:
    """Returns what nothing else may cover."""
    step, puzzle = watching.step, scene.table.puzzle
    pointed_at: list[Complexes] = []
    if watching.legible and scene.camera.zoom >= LEAST_NUMBERED * kit.scale:
        _number_guesses(kit, scene, watching)
    if isinstance(step, Stuck):
        sides = [_side(scene, *look.sought) for look in step.around]
        pointed_at.append(corners := gap_corners(sides[0]))
        for side in sides:
            marks.stroke(kit.target, side, theme.WARNING, _thick(kit, scene))
        size = min(22, max(12, scene.camera.zoom / kit.scale / 2))
        kit.icon("close", kit.layout(corners.mean()), theme.WARNING, size)
    elif isinstance(step, Retreat) and not watching.made:
        for piece in step.pieces[:MOST_STROKED]:
            pointed_at.append(outline := scene.on_screen(piece, puzzle.outlines[piece]))
            marks.stroke(kit.target, outline, theme.WARNING, 2 * kit.scale, closed=True)
    elif isinstance(step, Finding) and watching.speed > BLURRED_SPEED and not watching.paused:
        _draw_candidates(kit, scene, step, INDEXED, stroked=False)
    elif isinstance(step, Finding):
        fit = puzzle.fits[step.fit]
        pointed_at.append(sought := _side(scene, fit["piece"], fit["span"]))
        if not watching.made and told > (ADDED + INDEXED) / 2:
            _draw_candidates(kit, scene, step, told, stroked=True)
        if not watching.made and told >= COMPARED:
            end = scene.doorway
            if scene.visible[fit["mate"]]:
                pointed_at.append(found := _side(scene, fit["mate"], fit["mate_span"]))
                marks.stroke(kit.target, found, theme.ACCENT, _thick(kit, scene))
                end = found.mean()
            marks.dotted_line(kit.target, sought.mean(), end, theme.ACCENT, kit.scale)
        marks.stroke(kit.target, sought, theme.ACCENT, _thick(kit, scene))
    return [kit.rect_around(points).inflate(12, 12) for points in pointed_at] if watching.legible else []


def draw_trays(kit: Kit, shelf: FRect, watching: Watching) -> None:
    """The strip is put away while the solver works, so this stands for the trays that pieces come out of."""
    table, step = watching.solver.table, watching.step
    words = f"{counted(int(np.count_nonzero(table.tray)), 'piece')} in trays"
    mate_there = False
    if isinstance(step, Finding) and watching.legible and not watching.made:
        mate_there = bool(table.tray[table.puzzle.fit_ends[1][step.fit]])
    ink = theme.ACCENT if mate_there else theme.MUTED
    kit.shield(shelf)
    kit.fill(shelf, theme.PANEL)
    kit.icon("tray", shelf.center, ink, 20)
    kit.text(words, (shelf.centerx + 16, shelf.centery), 12, ink)


def _number_guesses(kit: Kit, scene: Scene, watching: Watching) -> None:
    for number, guess in list(enumerate(watching.tally.stack, 1))[-MOST_NUMBERED:]:
        if scene.table.sizes[guess.piece] > 1:
            centre = scene.camera.to_screen(complex(scene.table.position[guess.piece]))
            kit.badge(str(number), kit.layout(centre), theme.MUTED, 11)


def _draw_candidates(kit: Kit, scene: Scene, finding: Finding, told: float, stroked: bool) -> None:
    """A dot for each side that the index left, and a line along those that are still in the running."""
    table, camera, look = scene.table, scene.camera, finding.reason
    if isinstance(look, LookUp):
        left = look.narrowing.stages[teeth_compared(look, told)]
        pieces, spans = look.sides.locate(
            left if look.sides.colours is not None else look.narrowing.candidates
        )
        shown = np.flatnonzero(scene.visible[pieces])
        shown = shown[:: len(shown) // MOST_DOTS + 1]
        pieces = pieces[shown]
        middles = table.puzzle.outlines[pieces[:, None], spans[shown]].mean(axis=1) * spin(
            table.angle[pieces]
        )
        points = table.position[pieces] + middles
        for piece, span in zip(*look.sides.locate(left[: stroked * MOST_STROKED]), strict=True):
            if scene.visible[piece] and len(left) <= MOST_STROKED:
                marks.stroke(kit.target, _side(scene, piece, span), CANDIDATE, 0.6 * _thick(kit, scene))
    else:
        points = table.position[look.pieces[scene.visible[look.pieces]]]
    radius = min(4 * kit.scale, 1 + camera.zoom / 14)
    marks.dots(kit.target, points * camera.zoom - camera.origin, CANDIDATE, radius)


def _thick(kit: Kit, scene: Scene) -> float:
    return min(4 * kit.scale, 2 * kit.scale + scene.camera.zoom / 32)


def _side(scene: Scene, piece: int, span: Ints) -> Complexes:
    return scene.on_screen(piece, scene.table.puzzle.stretch(piece, span))
