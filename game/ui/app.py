"""The frame loop: it hands input to the current screen, runs long work in slices, and draws."""

import math
import time
from contextlib import suppress
from pathlib import Path

import pygame
from pygame import FRect

from game.host.base import BACK, COMMAND, FILES, FORWARD, NOTICE, PASTE, TEXT, UNKEPT, Host
from game.host.own_pictures import write_picture
from game.jobs import Failure
from game.ui import keeping, opening
from game.ui.launch import Launch
from game.ui.narrator import Narrator
from game.ui.navigator import Navigator
from game.ui.pointer import Pointer
from game.ui.screen import Blank, Screen
from game.ui.shell import Shell
from game.ui.travel import Travel
from game.ui.widgets import TARGET
from game.view.surfaces import to_image
from solver.work import InputError, Work

FRAME_SECONDS = 0.0015  # what a frame aims to take, drawing included; the rest is for painting and saving
WAITED_WORK_SECONDS = 0.04  # when the player can only wait
PATIENCE = 0.25  # seconds before a wait gets a progress bar
BAR_SECONDS, BAR_SHARE = (0.12, 1), 0.04  # between drawings of that bar; the share of the time they may take
AWAY_SECONDS = 90
RESCUE_SECONDS = 10  # the longest that a game which has failed goes on saving
# Alone they do nothing, or the first key of the browser's Back would already close the help.
MODIFIER_KEYS = (pygame.K_LSHIFT, pygame.K_RSHIFT, pygame.K_LALT, pygame.K_LGUI)


class App(Shell):
    def __init__(self, host: Host, launch: Launch) -> None:
        super().__init__(host)
        self.screens = self._navigator = Navigator(self, launch)
        self.pointer = Pointer(self.kit, self.screen)
        self._travel, self._narrator = Travel(self), Narrator(host)
        self.kit.touch = host.touch_first
        self.running = self.focused = True
        self._screenshot = launch.screenshot
        self._last_input = self._bar_due = self._drawing_took = 0.0
        self._quitting = self._warned_of_loss = self._guarding = False
        self._clock = time.perf_counter()
        self._measure()
        self.wait_for(self._begin(launch))

    @property
    def screen(self) -> Screen:
        return self._navigator.current

    @property
    def idle(self) -> bool:
        saving = any(saver.saving for saver in self.savers)
        return not (
            self.stale or self._waited or self._background or self.screen.busy or saving or self._quitting
        )

    async def run(self) -> None:
        try:
            while self.running:
                start = time.perf_counter()
                self.frame()
                # Where drawing alone is slow, painting must still get its share.
                end = start + max(self.host.catch_up_seconds, 1.3 * (time.perf_counter() - start))
                while self.screen.behind and not self.waiting and time.perf_counter() < end:
                    self.frame(drawn=False)
                await self.host.next_frame(self.idle, self.screen.behind)
        except (Exception, KeyboardInterrupt):
            await self._rescue()
            raise

    def frame(self, seconds: float | None = None, drawn: bool = True) -> None:
        """One frame. `seconds` stands in for the time since the last one."""
        start = time.perf_counter()
        seconds = min(start - self._clock, 1.0) if seconds is None else seconds
        self._clock, self.now = start, self.now + seconds
        events = self.host.events()
        self._measure()
        for event in events:
            self._handle(event)
            self.pointer.aim_at(self.screen, self.waiting)
        self.player_present = self.focused and self.now - self._last_input < AWAY_SECONDS
        self._save(start + (WAITED_WORK_SECONDS if self.waiting or not self.focused else FRAME_SECONDS / 4))
        for background in list(self._background):
            background.run(start + self.host.catch_up_seconds)
        self._background = [job for job in self._background if not job.done]
        if job := self._waited:
            job.run(start + WAITED_WORK_SECONDS)
            self.stale |= job.done or self.now > self._bar_due
            if job.done and self._waited is job:
                self._waited = None
        self.pointer.aim_at(self.screen, self.waiting)
        if not self._waited:
            self.stale |= self.screen.advance(seconds, start + FRAME_SECONDS - self._drawing_took * drawn)
        if self.notice and self.now > self.notice.ends:
            self.notice, self.stale = None, True
        if self.stale and drawn:
            self._draw()
        if self._screenshot and self.idle:
            self._take_screenshot(self._screenshot)
        if self._quitting and not any(saver.saving for saver in self.savers):
            self._quit()

    def _begin(self, launch: Launch) -> Work[None]:
        yield from self.settings.load(self.host.store)
        if launch.screenshot:
            self.settings.sound, self.settings.reduced_motion = False, True
        yield from opening.begin(self, launch)

    def _save(self, deadline: float) -> None:
        for saver in self.savers:
            saver.run(self.now, deadline)
        self.autosaves[:-1] = [each for each in self.autosaves[:-1] if each.unsaved or each.saving]
        self.reviews[:-1] = [each for each in self.reviews[:-1] if each.unsaved or each.saving]
        keeping.ask_to_keep(self)
        if self._guarding != any(saver.failing for saver in self.savers):
            self._guarding, self.stale = not self._guarding, True
            self.host.guard_leaving(self._guarding)

    def _measure(self) -> None:
        kit, target = self.kit, self.host.screen
        scale = max(self.host.scale, math.floor(4 * min(target.width / 1920, target.height / 1080)) / 4)
        self.stale |= target is not kit.target or scale != kit.scale or target.size != kit.drawn_size
        kit.target, kit.scale = target, scale

    def _handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE, pygame.WINDOWFOCUSLOST):
            self.pointer.cancel()
            self.focused = False
            self._quitting |= event.type != pygame.WINDOWFOCUSLOST
            for saver in self.savers:
                saver.hurry()
        elif event.type == pygame.WINDOWFOCUSGAINED:
            self.focused, self._last_input = True, self.now
        elif event.type == NOTICE:
            self.say(event.text)
        elif event.type in (BACK, FORWARD):
            self.pointer.cancel()
            self.stale, self._last_input = True, self.now
            (self._travel.back if event.type == BACK else self._travel.forward)()
        elif event.type == UNKEPT:
            keeping.offer_instead(self, event.way)
        elif event.type == TEXT and self.field:
            self.field.change(event.text)
            self.stale, self._last_input = True, self.now
        elif event.type == PASTE and not self.waiting:
            self.screen.paste(event.text)
            self.stale = True
        elif event.type == FILES:
            if self.waiting:
                self.say("One moment: Jagsaw is still busy. Bring that file again when it is done.")
            else:
                self.notice = None  # it may be about the last file
                if not self.screen.take_files(event.files):
                    self.wait_for(opening.open_files(self, event.files))
        elif event.type == pygame.KEYDOWN:
            self.stale, self.focused, self._last_input = True, True, self.now
            self._key(event)
        elif self.pointer.handle(event, self.now):
            self.stale, self.focused, self._last_input = True, True, self.now
        elif event.type == pygame.MOUSEMOTION:
            self._last_input = self.now

    def _key(self, event: pygame.Event) -> None:
        kit = self.kit
        focused = kit.named(kit.focus) if kit.focus else None
        if event.key == pygame.K_TAB:
            kit.move_focus(-1 if event.mod & pygame.KMOD_SHIFT else 1)
        elif event.key in (pygame.K_RETURN, pygame.K_SPACE) and focused and focused.action:
            focused.action()
        elif self.waiting:
            if event.key == pygame.K_ESCAPE:
                self._cancel()
        elif event.key == pygame.K_o and event.mod & COMMAND:
            self.host.choose_files()
        elif event.key not in MODIFIER_KEYS:
            kit.focus = ""
            if self.notice and event.key == pygame.K_ESCAPE:
                self.notice.dismiss()
            self.screen.key(event)

    def _draw(self) -> None:
        kit = self.kit
        kit.begin()
        self.stale = False
        start = time.perf_counter()
        self.field = None
        self.screen.draw(kit)
        self._drawing_took = time.perf_counter() - start
        self._show_field()
        slow = self.now - self.wait_began > PATIENCE
        if self._waited and slow:
            inner, progress = kit.dialog(360, 156, None), self._waited.progress
            kit.text(
                progress.label or "Working", (inner.left, inner.top + 10), 16, bold=True, width=inner.width
            )
            kit.bar(FRect(inner.left, inner.top + 40, inner.width, 6), progress.fraction)
            kit.button("Cancel", FRect(inner.right - 100, inner.bottom - TARGET, 100, TARGET), self._cancel)
            kit.back = self._cancel
            kit.spoken.append("Working")
        elif self._waited:
            kit.modal(None, veiled=False)
        if self.notice:
            self.notice.draw(kit, *self.screen.notice_room(kit))
        kit.tooltip()
        self.host.present()
        took = time.perf_counter() - start if self._waited and slow else 0
        self._bar_due = self.now + min(max(BAR_SECONDS[0], took / BAR_SHARE), BAR_SECONDS[1])
        if slow or not self._waited:
            self._travel.follow(self.screen)
            self._narrator.follow(kit)

    def _show_field(self) -> None:
        if self.field and not self.waiting:
            self.host.edit_text(self.field.text, self.field.rect)
        else:
            self.host.edit_text(None)

    def _cancel(self) -> None:
        self._waited = None
        if isinstance(self.screen, Blank):
            self.wait_for(self.screens.home())

    def _wait_failed(self, error: Failure) -> None:
        if self._screenshot:
            raise InputError(str(error))
        self._warn_of(error)
        self._cancel()

    def _take_screenshot(self, path: Path) -> None:
        write_picture(to_image(self.kit.target), path)
        self.running = False

    def _quit(self) -> None:
        failing = any(saver.failing for saver in self.savers)
        if failing and not self._warned_of_loss:
            self.warn("Not everything could be saved. Use Save as a file, or close again to quit anyway.")
            self._quitting, self._warned_of_loss = False, True
        elif not any(saver.pending for saver in self.savers):
            self.running = False

    async def _rescue(self) -> None:
        """After Ctrl-C or a fault, save without drawing. A browser's store answers only between frames."""
        deadline = time.perf_counter() + RESCUE_SECONDS
        for saver in self.savers:
            saver.hurry()
            with suppress(Exception):  # the first fault is the one to report
                while time.perf_counter() < deadline:
                    saver.run(math.inf, deadline)
                    if not saver.pending:
                        break
                    await self.host.next_frame(False)
