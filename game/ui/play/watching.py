"""Auto-solve as a show: each of the solver's steps is first displayed, then made."""

import math
import time
from typing import TYPE_CHECKING

import numpy as np
import pygame
from pygame import FRect

from game.table.autosolve import AutoSolve, Event, Finding
from game.table.cutting import side_spans
from game.ui.widgets import TARGET, Kit, counted
from game.view import marks, theme
from game.view.scene import FLIGHT_SECONDS
from solver import DeadEnd, Retreat, Thinking
from solver.arrays import Bools, Complexes, Ints
from solver.geometry import spin

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen

SLOWEST, FASTEST = 1.0, 600.0  # steps a second
SPEED_UP = 1.28  # each second, until the player sets a speed
BLURRED_SPEED = 12  # above this a single side cannot be followed, and only the candidates are shown
MOST_STROKED, MOST_DOTS = 24, 700
CANDIDATE = (236, 240, 255)
CLICK_INTERVAL = 0.07


class Watching:
    def __init__(self, play: "PlayScreen", true: Bools) -> None:
        self._play = play
        self.solver = AutoSolve(play.table, true)
        self.speed, self.paused, self.ended = SLOWEST, False, False
        self.cruising: float = max(2.5, play.table.puzzle.count / 12)
        self.event: Event | None = None
        self._phase = 0.0  # through the step on show: before a half it is looked at, and then made
        self._made = True
        self._stepping = False
        self._clicked_at = 0.0

    @property
    def busy(self) -> bool:
        return not self.paused or self._stepping

    @property
    def behind(self) -> bool:
        return self.busy and self._phase >= 1

    def set_speed(self, speed: float) -> None:
        self.speed = self.cruising = min(max(speed, SLOWEST), FASTEST)

    def toggle_pause(self) -> None:
        self.paused = not self.paused

    def step(self) -> None:
        """Make the step on show, and stop at the next."""
        self.paused = self._stepping = True

    def key(self, event: pygame.Event) -> bool:
        if event.key == pygame.K_SPACE:
            self.toggle_pause()
        elif event.unicode == ".":
            self.step()
        elif event.unicode in ("[", "]"):
            self.set_speed(self.speed * (1.6 if event.unicode == "]" else 1 / 1.6))
        else:
            return False
        return True

    def advance(self, seconds: float, deadline: float) -> bool:
        if not self.busy:
            return False
        seconds, scene = min(seconds, 0.1), self._play.scene
        if not self.paused:
            self.speed = min(self.cruising, self.speed * SPEED_UP**seconds)
        scene.flight_seconds = min(FLIGHT_SECONDS, max(0.22, 0.5 / self.speed))
        if self._stepping:
            self._phase = max(self._phase, 0.5) + 1.2 * seconds
        else:
            self._phase = min(self._phase + self.speed * seconds, 1.5 + self.speed / 20)
        while not self.ended:
            if not self._made and self._phase >= 0.5:
                self._make()
            elif self._made and (self._phase >= 1 or self.event is None):
                self._look()
            else:
                break
            if time.perf_counter() > deadline:
                break
        return True

    def draw_marks(self, kit: Kit) -> None:
        event, play, puzzle = self.event, self._play, self._play.table.puzzle
        if isinstance(event, DeadEnd) and (stuck := self._sought()):
            side = self._side(*stuck)
            marks.stroke(kit.target, side, theme.WARNING, 4 * kit.scale)
            kit.badge("×", kit.layout(side.mean()), theme.WARNING)
        elif isinstance(event, Retreat) and not self._made:
            for piece in event.pieces[:MOST_STROKED]:
                outline = play.on_screen(piece, puzzle.outlines[piece])
                marks.stroke(kit.target, outline, theme.WARNING, 2 * kit.scale, closed=True)
        elif isinstance(event, Finding):
            fit = puzzle.fits[event.fit]
            if self.speed > BLURRED_SPEED and not self.paused:
                self._draw_candidates(kit, event)
                return
            sought = self._side(fit["piece"], fit["span"])
            if not self._made:
                self._draw_candidates(kit, event)
                if self._phase > 0.25 or self.paused:
                    found = self._side(fit["mate"], fit["mate_span"])
                    marks.dotted_line(kit.target, sought.mean(), found.mean(), theme.ACCENT, kit.scale)
                    marks.stroke(kit.target, found, theme.ACCENT, 4 * kit.scale)
            marks.stroke(kit.target, sought, theme.ACCENT, 4 * kit.scale)
            if event.options > 1:
                kit.badge("?", kit.layout(sought.mean()))

    def draw_panel(self, kit: Kit, panel: FRect) -> None:
        kit.fill(panel, theme.PANEL)
        kit.shield(panel)
        inner = panel.inflate(min(-24, 1080 - panel.width), -20)
        narrow = panel.height > 100
        controls = FRect(0, 0, inner.width if narrow else min(440, inner.width / 2), TARGET)
        controls.bottomright = inner.right, inner.bottom - (0 if narrow else 7)
        self._draw_side(kit, FRect(inner.topleft, (84, 58)))
        left, room = inner.left + 96, inner.width - 96 - (0 if narrow else controls.width + 8)
        solver, (headline, detail) = self.solver, self._words()
        totals = f"{counted(solver.compared, 'comparison')} made · {solver.saved:,} saved"
        if solver.guesses:
            totals += f" · {counted(solver.guesses, 'guess')}, {counted(solver.retreats, 'retreat')}"
        kit.text(headline, (left, inner.top + 9), 15, bold=True, width=room)
        kit.text(detail, (left, inner.top + 30), 12.5, width=room)
        kit.text(totals, (left, inner.top + 49), 12.5, theme.MUTED, width=room)

        name, icon = ("Resume", "play") if self.paused else ("Pause", "pause")
        kit.button(name, FRect(controls.topleft, (TARGET, TARGET)), self.toggle_pause, icon, "", key="Space")
        kit.button(
            "Step", FRect(controls.left + 50, controls.top, TARGET, TARGET), self.step, "step", "", key="."
        )
        slider = FRect(controls.left + 102, controls.top, controls.width - 206, TARGET)
        kit.slider(
            "Speed", slider, math.log(self.speed, FASTEST), lambda share: self.set_speed(FASTEST**share)
        )
        kit.text(f"{self.speed:.0f} a second", (slider.centerx, slider.bottom - 2), 11, theme.MUTED, "center")
        kit.button(
            "Take over", FRect(controls.right - 96, controls.top, 96, TARGET), self._play.stop_watching
        )

    def _look(self) -> None:
        event = self.solver.look()
        self.ended = event is None
        if isinstance(event, Thinking):
            self._phase = max(self._phase, 1)
            return
        self.event, self._made = event, False
        self._phase = 0.0 if self._stepping or self.event is None else max(0.0, self._phase - 1)
        self._stepping = False

    def _make(self) -> None:
        play, self._made = self._play, True
        if self.event is not None:
            self.solver.act(self.event)
        if isinstance(self.event, Finding):
            play.game.auto_joins += 1
            if play.app.now - self._clicked_at > CLICK_INTERVAL:
                self._clicked_at = play.app.now
                play.effects.sound("snap", 0.7 * play.scene.flight_seconds)

    def _words(self) -> tuple[str, str]:
        event = self.event
        if isinstance(event, DeadEnd):
            return "Dead end", "No free piece fits here"
        if isinstance(event, Retreat):
            return "Going back", f"{counted(len(event.pieces), 'piece')} taken off again"
        if not isinstance(event, Finding):
            return "Indexing the sides", "A mate has the opposite edge index"
        digits = 2 if event.candidate_spans is None else 0
        own, wanted = (
            f"{index:+.{digits}f}" if index else "0" for index in (event.edge_index, -event.edge_index)
        )
        headline = f"Edge index {own} seeks {wanted}".replace("-", "−")
        detail = f"{counted(len(event.candidates), 'candidate')} · {event.compared:,} compared"
        return headline, detail + (f" · a guess of {event.options}" if event.options > 1 else "")

    def _draw_side(self, kit: Kit, rect: FRect) -> None:
        """The side being matched, enlarged, with its piece below it."""
        kit.panel(rect, theme.BACKDROP, 10)
        if sought := self._sought():
            side = self._play.table.puzzle.stretch(*sought).astype(complex)
            side = (side - side[0]) / ((side[-1] - side[0]) or 1)
            side -= complex(side.real.min() + side.real.max(), side.imag.min() + side.imag.max()) / 2
            side *= min(72 / max(np.ptp(side.real), 1), 46 / max(np.ptp(side.imag), 0.1))
            marks.stroke(kit.target, (side + complex(*rect.center)) * kit.scale, theme.ACCENT, 2 * kit.scale)

    def _draw_candidates(self, kit: Kit, finding: Finding) -> None:
        table, camera = self._play.table, self._play.scene.camera
        fit = table.puzzle.fits[finding.fit]
        free = np.flatnonzero(table.group[finding.candidates] != table.group[fit["piece"]])
        free = free[self._play.scene.visible[finding.candidates[free]]][:MOST_DOTS]
        pieces, spans = finding.candidates[free], finding.candidate_spans
        if spans is not None and len(free) <= MOST_STROKED and (self.speed < BLURRED_SPEED or self.paused):
            for piece, span in zip(pieces.tolist(), spans[free], strict=True):
                marks.stroke(kit.target, self._side(piece, span), CANDIDATE, 2.5 * kit.scale)
            return
        points = table.position[pieces]
        if spans is not None:
            ends = table.puzzle.outlines[pieces[:, None], spans[free]]
            points = points + ends.mean(axis=1) * spin(table.angle[pieces])
        marks.dots(
            kit.target,
            points * camera.zoom - camera.origin,
            CANDIDATE,
            min(5 * kit.scale, 1 + camera.zoom / 14),
        )

    def _sought(self) -> tuple[int, Ints] | None:
        """The piece and span that the step on show is about."""
        event, puzzle = self.event, self._play.table.puzzle
        if isinstance(event, DeadEnd):
            return event.side // 4, side_spans(puzzle.outlines, np.array([event.side % 4]))[0]
        if isinstance(event, Finding):
            return puzzle.fits["piece"][event.fit], puzzle.fits["span"][event.fit]
        return None

    def _side(self, piece: int, span: Ints) -> Complexes:
        return self._play.on_screen(piece, self._play.table.puzzle.stretch(piece, span))
