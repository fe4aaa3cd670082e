"""The table with its bars and overlays. It owns the parts, and settles who has the pieces at any moment."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

import pygame
from pygame import FRect

from game.table.autosolve import present
from game.table.game import Game
from game.table.hints import true_fits
from game.ui import opening
from game.ui.launch import Launch
from game.ui.play import menus, trays
from game.ui.play.effects import Effects
from game.ui.play.ending import draw_ending
from game.ui.play.exports import Exports
from game.ui.play.framing import Framing
from game.ui.play.gestures import Gestures
from game.ui.play.handling import Handling
from game.ui.play.hinting import Hinting
from game.ui.play.inset import Inset
from game.ui.play.keys import press_key
from game.ui.play.replay import Replay
from game.ui.play.toolbar import draw_toolbar
from game.ui.play.watching import FASTEST, Watching
from game.ui.play.welcome import draw_welcome
from game.ui.screen import Press, Screen
from game.ui.widgets import Kit, counted
from game.view import sounds, theme
from game.view.scene import FLIGHT_SECONDS, Scene
from game.view.surfaces import to_image
from game.view.texture import Texture
from solver.arrays import Bools, Complexes
from solver.geometry import Box, spin
from solver.work import InputError, Progress, Work

if TYPE_CHECKING:
    from game.ui.app import App

Overlay = Callable[[Kit, "PlayScreen"], None]


class PlayScreen(Screen):
    def __init__(self, app: "App", game: Game, texture: Texture, reference: tuple[Texture, Box]) -> None:
        super().__init__(app)
        self.game, self.table = game, game.table
        self.scene = Scene(game.table, texture, theme.TABLES[app.settings.table])
        self.handling = Handling(self, texture)
        self.gestures, self.hinting, self.trays = Gestures(self), Hinting(self), trays.Trays(self)
        self.framing, self.effects = Framing(self), Effects(app, self.scene)
        self.exports = Exports(app, game, texture)
        self.watching: Watching | None = None
        self.replay: Replay | None = None
        self.reference: Inset | None = None
        self.finished = game.table.finished
        self.ending_shown = self.finished
        self._reference_picture = reference
        self._overlay: Overlay | None = None
        self._true: Bools | None = None
        self._checked = game.table.revision

    @property
    def busy(self) -> bool:
        showing = self.effects.busy or self.hinting.busy or (self.watching and self.watching.busy)
        return bool(showing or self.replay or self.gestures.active or self.scene.has_work)

    @property
    def behind(self) -> bool:
        return self.scene.unpainted or bool(self.watching and self.watching.behind)

    def paint_first(self) -> Work[None]:
        scene = self.scene
        self.framing.restore()
        scene.advance(math.inf, 0)
        tiles = max(1, len(scene.resting.sharp.blurred))
        while not scene.settled:
            scene.advance(math.inf, time.perf_counter() + 0.01)
            yield Progress(1 - len(scene.resting.sharp.blurred) / tiles, "Laying out the pieces")

    def begin(self, launch: Launch) -> None:
        if self.app.settings.sound and not launch.screenshot:
            sounds.open_mixer()
        if launch.watch:
            self.toggle_watching()

    # Input

    def press(self, press: Press) -> None:
        self.gestures.press(press)

    def drag(self, point: complex, shift: complex) -> None:
        self.gestures.drag(point, shift)

    def release(self, point: complex | None) -> None:
        self.gestures.release(point)

    def pinch(self, centre: complex, shift: complex, factor: float, degrees: float) -> None:
        self.gestures.pinch(centre, shift, factor, degrees)

    def end_pinch(self, centre: complex) -> None:
        self.gestures.end_pinch(centre)

    def wheel(self, point: complex, notches: complex) -> None:
        if not self._overlay:
            self.gestures.wheel(point, notches)

    def key(self, event: pygame.Event) -> None:
        if self._overlay:
            self.close()
        else:
            press_key(self, event)

    # Commands

    def begin_action(self) -> None:
        """Call before any move of the player's: it takes the table back from whoever had it."""
        self.stop_watching()
        self.handling.put_back()
        self.table.history.begin_action()

    def undo(self) -> None:
        self._seek(self.table.undo)

    def redo(self) -> None:
        self._seek(self.table.redo)

    def escape(self) -> None:
        if self.replay:
            self._end_replay()
        self.begin_action()
        self.hinting.dismiss()
        self.handling.select(None)
        self.gestures.selecting = False

    def open(self, overlay: Overlay) -> None:
        self._overlay = overlay

    def close(self) -> None:
        self._overlay = None

    def show_help(self) -> None:
        self.open(menus.help_card)

    def go_home(self) -> None:
        self.escape()
        self.app.wait_for(opening.go_home(self.app))

    def toggle_reference(self) -> None:
        self.reference = (
            None if self.reference else Inset("picture", *self._reference_picture, self.toggle_reference)
        )

    def toggle_ghost(self) -> None:
        resting = self.scene.resting
        resting.ghost = None if resting.ghost else self._reference_picture
        resting.mark_all()

    def toggle_border(self) -> None:
        self.begin_action()
        self.handling.select(None)
        self.scene.border_only = not self.scene.border_only

    def toggle_selecting(self) -> None:
        self.gestures.selecting = not self.gestures.selecting
        if self.gestures.selecting:
            self.app.say("Drag a box round the pieces.")

    def toggle_watching(self) -> None:
        if self.watching:
            self.stop_watching()
        elif not self.finished:
            self.with_true_fits(self._watch)

    def stop_watching(self) -> None:
        self.watching, self.scene.flight_seconds = None, FLIGHT_SECONDS

    def play_on(self) -> None:
        self.ending_shown = False

    def start_replay(self) -> None:
        self.escape()
        self.framing.look_in(0)
        self.replay = Replay(self.game)
        self.framing.fit(with_board=True)

    # Services for the parts

    def with_true_fits(self, then: Callable[[Bools], None]) -> None:
        """The solver works out the solution when first it is needed, which a Fiendish puzzle may wait for."""

        def solve() -> Work[None]:
            self._true = yield from true_fits(self.table.puzzle)
            then(self._true)

        if self._true is None:
            self.app.wait_for(solve())
        else:
            then(self._true)

    def on_screen(self, piece: int, points: Complexes) -> Complexes:
        """Points of a piece's own frame, where the player sees them."""
        placed, camera = self.table.placed(piece, points), self.scene.camera
        if (hand := self.scene.hand) and piece in hand.arrangement.pieces:
            placed = hand.at + (placed - self.handling.pivot) * spin(hand.turn)
        return placed * camera.zoom - camera.origin

    def notice_line(self, kit: Kit) -> float:
        return self.framing.area.bottom - 12

    # Each frame

    def advance(self, seconds: float, deadline: float) -> bool:
        app, scene, game = self.app, self.scene, self.game
        self.framing.measure()
        self._follow_settings()
        shown_second = int(game.seconds)
        if app.player_present and not (self.finished or self.replay):
            game.seconds += seconds
        changed = int(game.seconds) != shown_second
        changed |= self.gestures.advance(seconds) | self.hinting.advance(seconds)
        if self.watching:
            # Leave most of the frame for painting, or the picture would fall behind the solver.
            now = time.perf_counter()
            behind = len(scene.resting.sharp.wrong) > 24
            changed |= self.watching.advance(seconds, now if behind else now + (deadline - now) / 3)
            if self.watching.ended:
                self._end_watching()
        if self.replay and not self.replay.advance(seconds):
            self._end_replay()
        if self.table.revision != self._checked and not self.replay:
            self._check_finish()
        changed |= self.effects.advance(seconds) | bool(self.replay)
        changed |= scene.advance(min(seconds, 0.05), deadline)
        self.framing.remember()
        if app.launch.screenshot and scene.settled and not (self.watching or changed):
            self._take_screenshot()
        return changed

    def draw(self, kit: Kit) -> None:
        self.framing.measure()
        area = self.framing.area
        self.scene.draw(kit.target)
        if not (self.table.history.begun or self.scene.hand or self.watching or self.game.hints):
            draw_welcome(kit, self)
        self.effects.draw(kit)
        if self.watching:
            self.watching.draw_marks(kit)
        self.gestures.draw(kit)
        self.hinting.draw(kit)
        if self.reference:
            self.reference.draw(kit, area, area.topright)
        self.trays.draw(kit, area)
        draw_toolbar(kit, self)
        panel = FRect(area.bottomleft, (area.width, kit.window.bottom - area.bottom))
        if self.replay:
            self.replay.draw_panel(kit, panel, self._end_replay)
        elif self.watching:
            self.watching.draw_panel(kit, panel)
        elif self.ending_shown:
            kit.controls = [control for control in kit.controls if not panel.colliderect(control.rect)]
            draw_ending(kit, self, panel)
        if self._overlay:
            self._overlay(kit, self)

    def _follow_settings(self) -> None:
        resting, settings = self.scene.resting, self.app.settings
        self.scene.eased = not settings.reduced_motion
        if resting.colour != theme.TABLES[settings.table]:
            resting.colour = theme.TABLES[settings.table]
            resting.mark_all()

    def _seek(self, move: Callable[[], None]) -> None:
        self.escape()
        move()
        if not self.table.finished and self.finished:
            self.framing.fit(with_board=True)

    def _watch(self, true: Bools) -> None:
        self.escape()
        self.framing.look_in(0)
        self.scene.border_only = False
        self.watching = Watching(self, true)
        if self.app.launch.screenshot:
            self.watching.set_speed(FASTEST)
        if undone := self.watching.solver.undone_joins:
            self.app.say(f"The solver first undid {counted(undone, 'join')} that no solution has.")
        self.framing.fit(with_board=True)

    def _end_watching(self) -> None:
        self.stop_watching()
        self._check_finish()
        if not self.finished:
            self.app.say("The solver is sure of no more joins. Hint shows its guesses.")

    def _end_replay(self) -> None:
        if self.replay:
            self.replay.end()
            self.replay, self._checked = None, self.table.revision
            self.framing.fit(with_board=False)

    def _check_finish(self) -> None:
        table, was_finished = self.table, self.finished
        self.finished = table.finished
        self.ending_shown = self.finished and (self.ending_shown or not was_finished)
        if self.finished and not was_finished:
            self.stop_watching()
            self.handling.let_go()
            if not table.history.can_redo:
                present(table)
            self.reference = None
            self.framing.look_in(0)
            self.framing.fit(with_board=False)
            self.effects.finish(self._reference_picture[0].levels[-1])
        self._checked = table.revision

    def _take_screenshot(self) -> None:
        path = self.app.launch.screenshot
        self.draw(self.app.kit)
        try:
            to_image(self.app.kit.target).save(path or "", compress_level=1)
        except (OSError, ValueError) as error:
            raise InputError(f"{path} cannot be written: {error}") from None
        self.app.running = False
