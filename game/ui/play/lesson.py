"""Auto-solve explained: a pane that tells each step, a tour of it the first time, and the controls."""

import math

import numpy as np
from pygame import FRect

from game.table.autosolve import Tally
from game.table.play import Play
from game.table.steps import Finding, LookUp, Shortlist, Step, Stuck
from game.table.watching import FASTEST, MADE_AT, SLOWEST, Watching
from game.ui.paint import LINE_HEIGHT
from game.ui.play import areas, lesson_words
from game.ui.play.framing import Framing
from game.ui.play.lesson_parts import ROOMY, SMALL, STACK_ROW, bars, caption, guess_list, guess_stack, take
from game.ui.play.lesson_seam import draw_seam
from game.ui.play.lesson_teeth import ADDED, COMPARED, INDEXED, draw_gap, draw_look_up, gap_corners
from game.ui.shell import Shell
from game.ui.widgets import TARGET, Kit
from game.view import theme
from game.words import counted
from solver import Retreat
from solver.geometry import Box

UNFOLDING_SPEED = 0.5  # steps a second; any faster, and each step is shown whole at once
UNFOLDED_AT = 0.65 * MADE_AT  # of a step's time, which leaves a moment to see the whole
PAGE_SECONDS = 7  # the tour turns its own pages until the player turns one
GLANCE_SECONDS = 0.3  # between changes of the totals, which would otherwise flicker
HALF_A_PIECE = 0.5
LONG_THOUGHT = 0.6  # seconds
WIDEST, WIDEST_CONTROLS, SENTENCE_LINES = 440, 620, 3


class Lesson:
    def __init__(self, shell: Shell, play: Play, framing: Framing) -> None:
        self._shell, self._play, self._framing, self._puzzle = shell, play, framing, play.table.puzzle
        self._watching: Watching | None = None  # a run whose choices are the player's, and so are kept
        self._look: LookUp | Shortlist | None = None  # the latest, which says what kind of puzzle this is
        self._page: int | None = None
        self._page_left = self._glance_left = 0.0  # seconds
        self._toured: tuple[object, float | None] = None, None  # the step and the speed as the tour began
        self._tally = Tally()
        self._revealed: Step | None = None

    @property
    def busy(self) -> bool:
        touring = self._page is not None and self._page_left < math.inf
        return touring or self._unkept_speed is not None

    @property
    def _unkept_speed(self) -> float | None:
        speed = self._watching.chosen_speed if self._watching else None
        return None if speed == self._shell.settings.speed else speed

    def begin(self, watching: Watching) -> None:
        settings, self._watching, self._look = self._shell.settings, watching, None
        watching.explained = settings.explained
        if settings.speed > 0:
            watching.set_speed(settings.speed)

    def told(self, watching: Watching) -> float:
        """How much of the step on show has been told, from 0 to COMPARED."""
        if self._page is not None:
            return (ADDED, INDEXED, COMPARED)[min(self._page, 2)]
        whole = watching.paused or watching.speed > UNFOLDING_SPEED or self._shell.settings.reduced_motion
        return COMPARED * (1 if whole else min(1, watching.phase / UNFOLDED_AT))

    def advance(self, seconds: float) -> bool:
        """Returns whether there is anything new to draw."""
        watching, page = self._play.mode, self._page
        self._glance_left -= seconds
        if glance := self._glance_left <= 0:
            self._glance_left = GLANCE_SECONDS
            if speed := self._unkept_speed:
                self._shell.prefer(speed=speed)
        if not isinstance(watching, Watching):
            self._page = None
            return False
        if glance or watching.legible:
            self._tally = watching.tally
        if watching.legible and watching.step is not self._revealed:
            self._reveal(watching.step)
        if isinstance(watching.step, Finding):
            first, self._look = self._look is None, watching.step.reason
            unseen = first and self._kind() not in self._shell.settings.toured.split()
            if unseen and watching is self._watching and watching.explained and not watching.paused:
                self._start_tour(watching)
        if self._page is not None:
            self._page_left -= seconds
            if not watching.paused or watching.made or watching.step is not self._toured[0]:
                self._page = None
            elif watching.chosen_speed != self._toured[1] or not watching.explained:
                self._end_tour(watching)
            elif self._page_left < 0:
                self._turn_page(watching, PAGE_SECONDS)
        return page != self._page

    def draw_pane(self, kit: Kit, watching: Watching) -> None:
        pane = areas.lesson_pane(kit, self._play)
        if pane is None:
            return
        kit.shield(pane)
        kit.fill(pane, theme.BACKDROP)
        kit.target.set_clip(kit.device(pane))
        roomy = pane.height > ROOMY
        room = pane.inflate(min(-24 - 12 * roomy, WIDEST - pane.width), -14 - 18 * roomy)
        footer = FRect(room.left, 0, room.width, STACK_ROW if self._page is None else TARGET)
        footer.bottom = room.bottom
        room.height -= footer.height
        words, size = self._words(watching), 15 if roomy else 13
        height = max(kit.paragraph(words, room, size), (SENTENCE_LINES + roomy) * size * LINE_HEIGHT)
        take(room, height + 2 + 8 * roomy)
        self._draw_step(kit, room, watching)
        if self._page is None:
            self._draw_footer(kit, footer, watching)
        else:
            self._draw_tour(kit, footer, watching, self._page)
        kit.target.set_clip(None)

    def draw_controls(self, kit: Kit, panel: FRect, watching: Watching) -> None:
        row = panel.inflate(min(-12, WIDEST_CONTROLS - panel.width), TARGET - panel.height)
        pitch = TARGET + 6 * (row.width > WIDEST)
        back, pause, step = (FRect(row.left + pitch * number, row.top, TARGET, TARGET) for number in range(3))
        name, icon = ("Resume", "play") if watching.paused else ("Pause", "pause")
        step_back = watching.step_back if watching.can_step_back else None
        kit.button("Step back", back, step_back, "step back", "", "flat", key=",")
        kit.button(name, pause, watching.toggle_pause, icon, "", key="Space")
        kit.button("Step", step, watching.step_once, "step", "", "flat", key=".")
        stop = FRect(row.right - 2 * pitch, row.top, 2 * pitch, TARGET)
        explain = FRect(stop.left - pitch - 4, row.top, TARGET, TARGET)
        slider = FRect(step.left + pitch, row.top, explain.left - step.left - pitch - 2, TARGET)
        span, speed = FASTEST / SLOWEST, watching.speed
        kit.slider(
            "Speed",
            slider,
            math.log(speed / SLOWEST, span),
            lambda share: watching.set_speed(SLOWEST * span**share),
        )
        pace = f"{speed:.0f} a second" if speed > 0.75 else f"{1 / speed:.0f} s a step"
        kit.text(pace, (slider.centerx, slider.bottom - 3), 11, theme.MUTED, "center")
        kit.button("Explain", explain, lambda: self._toggle(watching), "info", "", "flat", watching.explained)
        kit.button("Take over", stop, self._play.stop)

    def _reveal(self, step: Step | None) -> None:
        """Keep the place in question in view: a wrong guess can grow off the board, and under a bar."""
        table, scene = self._play.table, self._framing.scene
        if scene.camera.gliding:
            return
        self._revealed = step
        if isinstance(step, Finding):
            fit = table.puzzle.fits[step.fit]
            scene.reveal(Box.around(table.placed(fit["piece"], np.array([0, fit["offset"]])), HALF_A_PIECE))
        elif isinstance(step, Stuck):
            piece, span = step.around[0].sought
            scene.reveal(Box.around(gap_corners(table.placed(piece, table.puzzle.stretch(piece, span)))))

    def _words(self, watching: Watching) -> str:
        if self._look and self._page is not None:
            return lesson_words.tour(self._puzzle, self._look)[self._page]
        if watching.step is None:
            return lesson_words.STARTING
        if watching.thinking > LONG_THOUGHT and watching.made and self._puzzle.source.fiendish:
            return lesson_words.THINKING
        if self._look and not watching.legible:
            return lesson_words.summary(self._tally, self._look)
        return lesson_words.sentence(watching.step)

    def _draw_step(self, kit: Kit, room: FRect, watching: Watching) -> None:
        step, told = watching.step, self.told(watching)
        if not watching.legible:
            self._draw_totals(kit, room)
            take(room, 12)
            kit.paragraph("Pause or slow down to see each step enlarged.", room, SMALL, theme.MUTED)
        elif isinstance(step, Retreat):
            guess_list(kit, room, self._tally.stack, step.pieces)
        elif isinstance(step, Stuck):
            draw_gap(kit, room, self._play.table, step)
        elif isinstance(step, Finding) and isinstance(step.reason, Shortlist):
            draw_seam(kit, room, self._puzzle, step.fit, step.reason, told)
        elif isinstance(step, Finding) and isinstance(step.reason, LookUp):
            draw_look_up(kit, room, self._puzzle, step.reason, told)

    def _draw_totals(self, kit: Kit, room: FRect) -> None:
        tally, look = self._tally, self._look
        if look is None:
            return
        caption(kit, room, f"Over {counted(tally.findings, 'step')}")
        stages = [("To choose from", tally.possible)]
        if look.sides.colours is None if isinstance(look, LookUp) else look.indexed is not None:
            stages.append(("Left by edge index", tally.compared))
        if isinstance(look, LookUp):
            stages.append(("Fitting", tally.fitting))
        bars(kit, room, [*stages, ("Chosen", tally.findings)])
        if tally.guesses:
            caption(kit, room, f"{counted(tally.guesses, 'guess')}, {counted(tally.retreats, 'retreat')}")

    def _draw_footer(self, kit: Kit, row: FRect, watching: Watching) -> None:
        step, tally = watching.step, self._tally
        button = FRect(row.right - TARGET + 10, row.centery - TARGET / 2, TARGET, TARGET)
        row.width = button.left - row.left
        if self._puzzle.source.fiendish:
            if not (isinstance(step, Retreat) and watching.legible):
                guess_stack(kit, row, tally.stack)
        elif isinstance(self._look, LookUp) and self._look.sides.colours is None and watching.legible:
            spared = tally.possible - tally.compared
            saved = f"{counted(tally.compared, 'side')} compared so far, {spared:,} spared"
            kit.text(saved, row.midleft, SMALL, theme.MUTED, width=row.width)
        tour = (lambda: self._start_tour(watching)) if isinstance(step, Finding) else None
        kit.button("Tour", button, tour, "help", "", "flat")

    def _draw_tour(self, kit: Kit, row: FRect, watching: Watching, page: int) -> None:
        assert self._look
        pages = len(lesson_words.tour(self._puzzle, self._look))
        button = FRect(row.topleft, (2 * TARGET, TARGET))
        kit.button("Skip", button, lambda: self._end_tour(watching), style="flat")
        kit.text(f"{page + 1} of {pages}", row.center, SMALL, theme.MUTED, "center")
        label, button = "Next" if page + 1 < pages else "Watch", button.move_to(right=row.right)
        kit.button("Next", button, lambda: self._turn_page(watching, math.inf), label=label, style="accent")

    def _kind(self) -> str:
        """Each kind of puzzle has a tour of its own."""
        if not isinstance(self._look, LookUp):
            return "photos"
        return (
            "colours"
            if self._look.sides.colours is not None
            else "guesses"
            if self._puzzle.source.fiendish
            else "teeth"
        )

    def _start_tour(self, watching: Watching) -> None:
        if watching.made:
            watching.step_back()
        watching.paused = True
        self._page, self._page_left, self._toured = 0, PAGE_SECONDS, (watching.step, watching.chosen_speed)
        self._shell.prefer(toured=" ".join(sorted({*self._shell.settings.toured.split(), self._kind()})))

    def _turn_page(self, watching: Watching, seconds: float) -> None:
        if self._look and self._page is not None:
            self._page, self._page_left = self._page + 1, seconds
            if self._page == len(lesson_words.tour(self._puzzle, self._look)):
                self._end_tour(watching)

    def _end_tour(self, watching: Watching) -> None:
        watching.phase = UNFOLDED_AT  # it has been told
        self._page, watching.paused = None, False

    def _toggle(self, watching: Watching) -> None:
        watching.explained = not watching.explained
        self._shell.prefer(explained=watching.explained)
        self._framing.fit(with_board=True)
