"""How long displayed frames take with 5,000 pieces at 1920x1080, through the whole of `App.run`.

A frame lasts from one pause of the loop to the next, so it includes the work that is done after drawing.
Each gesture is timed to the end of the repainting that it causes, with the whole table in view and again
close up. Pass parts of gestures' names to time only those.
"""

import asyncio
import cmath
import os
import random
import tempfile
import time
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pygame

from benchmarks.open import phone_photo
from benchmarks.scoreboard import Scoreboard
from game.host.base import UserFile
from game.host.desktop import DesktopHost
from game.table import trays
from game.table.autosolve import AutoSolve
from game.table.watching import Watching
from game.ui.app import App
from game.ui.launch import Launch
from game.ui.play.screen import PlayScreen
from game.view.surfaces import pixel
from solver.arrays import Ints
from solver.geometry import Box

SIZE = (1920, 1080)
PIECES, GROUP, SELECTED, IN_STRIP = 5000, 2000, 400, 500
CLOSE_ZOOM = 80
FRAME_BASELINES, SHARP_BASELINES, LONGEST_MS, IDLE_PERCENT = 2 / 3, 25, 50, 2
IDLE_SECONDS = 6
MIDDLE = complex(*SIZE) / 2

Script: TypeAlias = Generator[None, None, None]  # yields once for each displayed frame


class ScriptedHost(DesktopHost):
    """Times each turn of the game's loop, and plays a script in the pauses."""

    script: Script

    def __init__(self, folder: Path) -> None:
        super().__init__(SIZE, folder)
        self.times: list[float] = []  # milliseconds
        self.resting = False  # whether an idle game may sleep
        self._began = time.perf_counter()

    async def next_frame(self, idle: bool, behind: bool = False) -> None:
        self.times.append(1000 * (time.perf_counter() - self._began))
        if next(self.script, True):
            pygame.event.post(pygame.Event(pygame.QUIT))
        await super().next_frame(idle and self.resting, behind)
        self._began = time.perf_counter()


def run(board: Scoreboard, arguments: list[str]) -> None:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as folder:
        host = ScriptedHost(Path(folder) / "data")
        app = App(host, Launch([UserFile.at(phone_photo(Path(folder)))], direct=True, pieces=PIECES, seed=1))
        host.script = _measure(app, host, board, arguments)
        asyncio.run(app.run())


def _measure(app: App, host: ScriptedHost, board: Scoreboard, arguments: list[str]) -> Script:
    while not app.idle:
        yield
    driver, baseline = Driver(app, host), _sprite_milliseconds(host.screen)
    board.report("blit 5,000 sprites of 80 px", f"{baseline:.1f} ms")
    gestures: dict[str, Callable[[], Script]] = {
        "drag one piece": driver.drag_piece,
        "drag and turn 2,000": driver.drag_group,
        "move 400 selected": driver.move_selection,
        "drop": driver.drop,
        "pan": driver.pan,
        "zoom": driver.zoom,
        "scroll the strip, and take pieces": driver.use_strip,
        "autosave": driver.autosave,
        "auto-solve": driver.auto_solve,
    }
    for name, gesture in gestures.items():
        if any(word in name for word in arguments or [""]):
            yield from driver.settle()
            times = host.times = []
            for driver.close in (False, True):
                yield from gesture()
                yield from driver.settle()
            most, note = FRAME_BASELINES * baseline, f"two thirds of that; {len(times)} frames"
            board.at_most(f"{name}, 99% of frames", float(np.percentile(times, 99)), most, "ms", note)
            board.at_most(f"{name}, longest frame", max(times), LONGEST_MS, "ms")
    if driver.sharpening:
        note = f"25 times the blit; the worst of {len(driver.sharpening)}"
        board.at_most("sharp after a zoom", max(driver.sharpening), SHARP_BASELINES * baseline, "ms", note)
    host.resting, start, used = True, time.perf_counter(), time.process_time()
    while time.perf_counter() < start + IDLE_SECONDS:
        yield
    share = (time.process_time() - used) / (time.perf_counter() - start)
    board.at_most("idle table", 100 * share, IDLE_PERCENT, "% of a core")


class Driver:
    """Plays a half-built puzzle with real events."""

    def __init__(self, app: App, host: ScriptedHost) -> None:
        assert isinstance(app.screen, PlayScreen)
        self.close = False
        self.sharpening: list[float] = []  # milliseconds from the end of each zoom
        self._app, self._host, self._play, self._chance = app, host, app.screen, random.Random(0)
        table = self._table = app.screen.table
        solver = AutoSolve(table, table.puzzle.certain)
        while table.sizes.max() < GROUP and (step := solver.look()) is not None:
            solver.act(step)
        self._play.sorting.add_tray()
        trays.put_away(table, table.members(np.flatnonzero(table.loose)[:IN_STRIP]), self._play.strip.tray)

    def settle(self) -> Script:
        yield
        while not self._app.idle:
            yield

    def drag_piece(self) -> Script:
        yield from self._circle((yield from self._look_at(self._loose_piece())), 240)

    def drag_group(self) -> Script:
        members = np.flatnonzero(self._table.sizes >= GROUP)
        middle = members[
            np.abs(self._table.position[members] - self._table.position[members].mean()).argmin()
        ]
        yield from self._circle((yield from self._look_at(int(middle))), 400, turn_every=100)

    def move_selection(self) -> Script:
        loose = self._loose()
        away = self._table.position[loose] - self._table.bounds(loose).low
        corner = loose[np.argsort(np.maximum(away.real, away.imag))[: SELECTED + 1]]
        yield from self._look_at(int(corner[0]), close=False)
        low, high = map(self._play.scene.camera.to_screen, Box.around(self._table.position[corner], 1))
        pygame.key.set_mods(pygame.KMOD_SHIFT)
        yield from self._drag(low, high)
        pygame.key.set_mods(0)
        assert self._play.scene.selected.sum() >= SELECTED
        yield from self._circle((yield from self._look_at(int(corner[SELECTED // 2]))), 240)
        yield from self._key(pygame.K_ESCAPE)

    def drop(self) -> Script:
        for _ in range(12):
            yield from self._circle((yield from self._look_at(self._loose_piece())), 8)
            yield from self.settle()

    def pan(self) -> Script:
        yield from self._look_at(self._loose_piece())
        yield from self._circle(MIDDLE, 300, button=2, radius=450)

    def zoom(self) -> Script:
        """In and out again, resting at each distance, as a player who looks for a piece would."""
        scene = self._play.scene
        yield from self._mouse(pygame.MOUSEMOTION, (yield from self._look_at(self._loose_piece())))
        for notches in (1, 1, 1, -1, -1, -1) if not self.close else (1, -1, -1, -1, 1, 1):
            for _ in range(3):
                pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, precise_x=0, precise_y=notches))
                yield from [None] * 4
            while scene.camera.gliding:
                yield
            ended = time.perf_counter()
            while not scene.settled:
                yield
            self.sharpening.append(1000 * (time.perf_counter() - ended))
            yield from self.settle()

    def use_strip(self) -> Script:
        yield from self._look_at(self._loose_piece())
        for _ in range(6):
            cell = complex(*self._play.strip.cells()[5][1].center) * self._app.kit.scale
            yield from self._mouse(pygame.MOUSEMOTION, cell)
            for _ in range(30):
                pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, precise_x=0, precise_y=-1))
                yield
            before = self._table.tray.sum()
            yield from self._drag(cell, MIDDLE, 20)
            assert self._table.tray.sum() < before

    def autosave(self) -> Script:
        """The first save, which writes the picture too, and later ones."""
        piece = self._loose_piece()
        yield from self._look_at(piece)
        autosave = self._app.autosaves[-1]
        if not self.close:
            for name in Path(self._host.store.folder).iterdir():  # type: ignore[attr-defined]
                name.unlink()
        for _ in range(4):
            record = autosave.slot.record
            while autosave.slot.record == record or autosave.saving:
                yield from self._circle(
                    self._play.scene.camera.to_screen(self._table.position[piece]), 20, radius=20
                )

    def auto_solve(self) -> Script:
        yield from self._key(pygame.K_a)
        while not isinstance(watching := self._play.play.mode, Watching):
            yield
        for speed in (2, 30, 600):
            watching.set_speed(speed)
            if self.close:
                self._aim(self._loose_piece(), close=True)
            yield from [None] * 120
        yield from self._key(pygame.K_ESCAPE)

    def _loose(self) -> Ints:
        return np.flatnonzero(self._table.loose & (self._table.tray == 0))

    def _loose_piece(self) -> int:
        return int(self._chance.choice(self._loose().tolist()))

    def _aim(self, piece: int, close: bool) -> None:
        scene = self._play.scene
        if close:
            scene.camera.look_at(self._table.position[piece], CLOSE_ZOOM, scene.area)
        else:
            scene.fit(scene.bounds.grown(3))

    def _look_at(self, piece: int, close: bool = True) -> Generator[None, None, complex]:
        """Set the view, and return where the piece is on the screen."""
        self._aim(piece, close and self.close)
        yield from self.settle()
        return self._play.scene.camera.to_screen(complex(self._table.position[piece]))

    def _circle(
        self, start: complex, frames: int, button: int = 1, radius: float = 150, turn_every: int = 0
    ) -> Script:
        centre = start + radius * cmath.rect(1, cmath.phase(MIDDLE - start))
        yield from self._mouse(pygame.MOUSEBUTTONDOWN, start, button)
        for frame in range(1, frames + 1):
            if turn_every and frame % turn_every == turn_every // 2:
                yield from self._key(pygame.K_r)
            point = centre + (start - centre) * cmath.rect(1, 2 * cmath.pi * frame / min(frames, 100) * 0.999)
            yield from self._mouse(pygame.MOUSEMOTION, point)
        yield from self._mouse(pygame.MOUSEBUTTONUP, point, button)

    def _drag(self, start: complex, end: complex, frames: int = 1) -> Script:
        yield from self._mouse(pygame.MOUSEBUTTONDOWN, start)
        for frame in range(1, frames + 1):
            yield from self._mouse(pygame.MOUSEMOTION, start + (end - start) * frame / frames)
        yield from self._mouse(pygame.MOUSEBUTTONUP, end)

    def _mouse(self, kind: int, point: complex, button: int = 1) -> Script:
        pygame.event.post(pygame.Event(kind, pos=pixel(point), button=button))
        yield

    def _key(self, key: int) -> Script:
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, mod=0, unicode=""))
        yield


def _sprite_milliseconds(screen: pygame.Surface) -> float:
    """The median time to draw a table the plain way: 5,000 different pieces, each with clear corners."""
    chance, blits, times = random.Random(0), [], []
    for _ in range(PIECES):
        sprite = pygame.Surface((80, 80), pygame.SRCALPHA).convert_alpha()
        pygame.draw.aacircle(sprite, [chance.randrange(256) for _ in range(3)], (40, 40), 38)
        blits.append((sprite, (chance.randrange(SIZE[0] - 80), chance.randrange(SIZE[1] - 80))))
    for _ in range(9):
        start = time.perf_counter()
        screen.fblits(blits)
        times.append(1000 * (time.perf_counter() - start))
    return float(np.median(times))
