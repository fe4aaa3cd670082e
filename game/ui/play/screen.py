"""The table with its bars and overlays. It builds the parts, hands them input, and draws them in order."""

import math
import time

import pygame
from pygame import FRect

from game.table.game import Game
from game.table.play import Ended, Mode, Play, Playing
from game.table.replay import Replay
from game.table.watching import Watching
from game.ui.finishing import note_finish
from game.ui.play import areas, cues, panels, watching
from game.ui.play.commands import Commands
from game.ui.play.effects import Effects
from game.ui.play.exports import Exports
from game.ui.play.framing import Framing
from game.ui.play.gestures import Gestures
from game.ui.play.handling import Handling
from game.ui.play.hinting import Hinting
from game.ui.play.keys import press_key
from game.ui.play.lesson import Lesson
from game.ui.play.minimap import Minimap
from game.ui.play.reference import Reference
from game.ui.play.sorting import Sorting
from game.ui.play.strip import Strip
from game.ui.play.tabs import Tabs
from game.ui.play.toolbar import draw_toolbar
from game.ui.play.welcome import draw_welcome
from game.ui.screen import Hands, Screen
from game.ui.shell import Shell
from game.ui.widgets import Command, Kit
from game.view import sounds, theme
from game.view.backdrop import Backdrop
from game.view.scene import Scene
from game.view.texture import Texture
from game.words import counted
from solver.geometry import Box
from solver.work import Progress, Work

MOST_UNPAINTED = 24  # tiles; with more, Auto-solve waits for the picture
SOLVER_SHARE = 1 / 3  # of a frame's spare time; the rest is for painting
LONGEST_MOTION = 0.05  # seconds; after a stall, things go on from where they were seen


class PlayScreen(Screen):
    def __init__(self, shell: Shell, game: Game, texture: Texture, lid: tuple[Texture, Box]) -> None:
        super().__init__(shell)
        self.game, self.table, self.play = game, game.table, Play(game)
        kit, play, self.reference = shell.kit, self.play, Reference(*lid)
        self.scene = Scene(game.table, texture, self._backdrop())
        self.scene.camera.fixed = game.for_child
        self.strip = Strip(kit, play, self.scene, texture)
        self.framing, self.effects = Framing(kit, play, self.scene, self.strip), Effects(shell, self.scene)
        self.handling = Handling(shell, play, self.framing, self.effects)
        self.sorting = Sorting(shell, play, self.framing, self.handling, texture)
        self.hinting = Hinting(shell, play, self.framing, self.handling, self.effects, texture)
        self.tabs, self.minimap = Tabs(kit, play, self.strip), Minimap(kit, self.scene)
        self.gestures = Gestures(
            kit, play, self.framing, self.handling, self.sorting, self.tabs, self.hinting
        )
        tools = self.framing, self.handling, self.sorting, self.hinting, self.reference
        self.lesson = Lesson(shell, play, self.framing)
        self.commands = Commands(shell, play, *tools, Exports(shell, game, texture), self.lesson)
        self._mode, self._groups = self.play.mode, self.table.group_count
        self._keep_clear: list[FRect] = []

    @property
    def hands(self) -> Hands:
        return self if self.commands.dialog else self.gestures

    @property
    def busy(self) -> bool:
        mode = self.play.mode
        running = isinstance(mode, Replay) or (isinstance(mode, Watching) and mode.busy)
        parts = self.effects.busy or self.hinting.busy or self.strip.busy or self.gestures.active
        return running or parts or self.lesson.busy or self.scene.has_work

    @property
    def behind(self) -> bool:
        return self.scene.unpainted or (isinstance(self.play.mode, Watching) and self.play.mode.behind)

    def paint_first(self) -> Work[None]:
        scene = self.scene
        self.framing.restore()
        scene.advance(math.inf, 0)
        tiles = max(1, len(scene.resting.sharp.blurred))
        while not scene.settled:
            scene.advance(math.inf, time.perf_counter() + 0.01)
            yield Progress(1 - len(scene.resting.sharp.blurred) / tiles, "Laying out the pieces")
        if self.shell.settings.sound:
            sounds.open_mixer()

    def watch(self, flat_out: bool) -> Work[None]:
        if not self.table.certain_joined:
            yield from self.play.solving()
            self.commands.watch(flat_out)

    def key(self, event: pygame.Event) -> None:
        if self.commands.dialog:
            self.commands.dialog.key(event)
        else:
            press_key(event, self.commands.offered(), self.play, self.framing, self.handling)

    def notice_room(self, kit: Kit) -> tuple[FRect, list[FRect]]:
        return self.framing.area, self._keep_clear

    def advance(self, seconds: float, deadline: float) -> bool:
        shell, scene, play = self.shell, self.scene, self.play
        self.framing.measure()
        scene.eased = not shell.settings.reduced_motion
        scene.resting.lay_on(self._backdrop())
        changed = (
            self.gestures.advance(seconds)
            | self.hinting.advance(seconds)
            | self.strip.advance(seconds, deadline)
        )
        shown_second, now = int(self.game.seconds), time.perf_counter()
        spare = (deadline - now) * SOLVER_SHARE * (len(scene.resting.sharp.wrong) <= MOST_UNPAINTED)
        changed |= isinstance(play.mode, Replay) or (isinstance(play.mode, Watching) and play.mode.busy)
        play.advance(seconds, now + spare, shell.player_present)
        changed |= (
            shell.settings.clock and int(self.game.seconds) != shown_second
        ) or play.mode is not self._mode
        self._follow_play()
        changed |= self.lesson.advance(seconds)
        changed |= self.effects.advance(seconds) | scene.advance(min(seconds, LONGEST_MOTION), deadline)
        self.framing.remember()
        return changed

    def draw(self, kit: Kit) -> None:
        self.framing.measure()
        area, mode, commands = self.framing.area, self.play.mode, self.commands.offered()
        self.scene.draw(kit.target)
        untouched = not (
            self.table.history.begun or self.scene.hand or self.game.hints or self.table.puzzle.parts.any()
        )
        if untouched and isinstance(mode, Playing) and not self.game.for_child:
            draw_welcome(kit, self.scene)
        self.effects.draw(kit)
        marked = []
        if isinstance(mode, Watching):
            marked = watching.draw_marks(kit, self.scene, mode, self.lesson.told(mode))
        self.gestures.draw(kit)
        self._draw_over_table(kit, area, commands, marked)
        self.strip.draw()
        self.tabs.draw(commands, self.handling.holding)
        draw_toolbar(kit, self.play, commands, self.shell.settings.clock)
        if panel := areas.mode_panel(kit, self.play):
            self._draw_panel(kit, panel, commands)
        self.gestures.draw_hand(kit)
        self.hinting.draw_held(kit)
        if self.commands.dialog:
            self.commands.dialog.draw(kit)

    def _draw_over_table(
        self, kit: Kit, area: FRect, commands: dict[str, Command], marked: list[FRect]
    ) -> None:
        mode, first = self.play.mode, len(kit.controls)
        if isinstance(mode, Playing) and not (mode.hint or self.scene.hand or self.game.for_child):
            cues.draw_cues(kit, self.framing, self.minimap, self.reference, commands["Border pieces only"])
        pointed_at = self.hinting.draw(kit) + marked
        self.reference.draw(kit, area, pointed_at)
        if (
            any(each.failing and each.game is self.game for each in self.shell.autosaves)
            and not self.game.for_child
        ):
            cues.draw_unsaved(kit, area, commands["Save as a file"])
        self._keep_clear = pointed_at + [control.rect for control in kit.controls[first:]]

    def _draw_panel(self, kit: Kit, panel: FRect, commands: dict[str, Command]) -> None:
        mode = self.play.mode
        kit.shield(panel)
        if self.game.for_child:
            panels.draw_another(kit, panel, commands["Another"])
            return
        kit.fill(panel, theme.PANEL)
        if isinstance(mode, Replay):
            panels.draw_replay(kit, panel, mode, self.play.stop)
        elif isinstance(mode, Watching):
            if shelf := areas.tray_shelf(kit, self.play):
                watching.draw_trays(kit, shelf, mode)
            self.lesson.draw_pane(kit, mode)
            self.lesson.draw_controls(kit, panel, mode)
        else:
            panels.draw_ending(kit, panel, self.game, commands)

    def _backdrop(self) -> Backdrop:
        table, lid, for_child = self.table, self.reference, self.game.for_child
        ghost = (lid.texture, lid.part) if lid.ghost or for_child else None
        return Backdrop(
            table.puzzle, theme.TABLES[self.shell.settings.table], table.has_board, for_child, ghost
        )

    def _follow_play(self) -> None:
        """Show what the rules did, as the scene shows what the table did."""
        (before, self._mode), table = (self._mode, self.play.mode), self.table
        joined, self._groups = table.group_count < self._groups, table.group_count
        self.sorting.follow_table()
        self.scene.flight_seconds = watching.flight_seconds(self._mode)
        if isinstance(before, Watching) and joined:
            self.effects.solver_join()
        if self._mode is not before and (type(self._mode) is not type(before) or isinstance(before, Ended)):
            self._change_mode(before)
        if joined and self._groups == 1 and isinstance(self._mode, Playing):
            self.shell.say("Every piece is joined, but some sides have no mate. Hint finds the wrong join.")

    def _change_mode(self, before: Mode) -> None:
        if isinstance(before, Watching) and (displaced := before.solver.displaced):
            self.shell.say(
                f"The solver took off {counted(displaced, 'guess')} that lay in a certain piece’s way."
            )
        if isinstance(self._mode, Ended):
            self.handling.let_go()
            self.reference.put_away()
            self.scene.border_only = False
            self.framing.fit(with_board=False)
            if self.table.finished and not isinstance(before, Replay):
                note_finish(self.shell, self.game)
                self.effects.finish(self.reference.texture.levels[-1])
        elif not (isinstance(before, Watching) and isinstance(self._mode, Playing)):
            self.framing.fit(with_board=True)
