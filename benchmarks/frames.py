"""How long frames take with 5,000 pieces at 1920x1080, through the game's own event loop.

Each gesture is timed to the end of the repainting that it causes, with the whole table in view and again
close up. Pass parts of gestures' names to time only those.
"""

import asyncio
import cmath
import os
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pygame

from benchmarks.open import phone_photo
from benchmarks.scoreboard import Scoreboard
from game.host.base import UserFile
from game.host.desktop import DesktopHost
from game.table.autosolve import AutoSolve
from game.table.table import Table
from game.table.watching import Watching
from game.ui.app import App
from game.ui.launch import Launch
from game.ui.play.screen import PlayScreen
from game.view.surfaces import pixel
from solver.geometry import Box

SIZE = (1920, 1080)
PIECES, GROUP, SELECTED = 5000, 2000, 400
CLOSE_ZOOM = 80
LONGEST_MS = 50
MIDDLE = complex(*SIZE) / 2


def run(board: Scoreboard, arguments: list[str]) -> None:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as folder:
        driver = Driver(Path(folder))
        baseline = _sprite_milliseconds(driver.app.host.screen)
        board.report("blit 5,000 sprites of 80 px", f"{baseline:.1f} ms")
        gestures: dict[str, Callable[[], None]] = {
            "drag one piece": driver.drag_piece,
            "drag and turn 2,000": driver.drag_group,
            "move 400 selected": driver.move_selection,
            "drop": driver.drop,
            "pan": driver.pan,
            "zoom": driver.zoom,
            "autosave": driver.autosave,
            "auto-solve": driver.auto_solve,
        }
        for name, gesture in gestures.items():
            if any(word in name for word in arguments or [""]):
                times = driver.time(gesture)
                note = f"a sixth of that; {len(times)} frames"
                board.at_most(
                    f"{name}, 99% of frames", float(np.percentile(times, 99)), baseline / 6, "ms", note
                )
                board.at_most(f"{name}, longest frame", max(times), LONGEST_MS, "ms")
        board.at_most("idle table", 100 * driver.idle_share(), 2, "% of a core")


class Driver:
    """Plays a half-built puzzle with real events."""

    def __init__(self, folder: Path) -> None:
        launch = Launch([UserFile.at(phone_photo(folder))], direct=True, pieces=PIECES, seed=1)
        self.app = App(DesktopHost(SIZE, folder / "data"), launch)
        self._times: list[float] = []
        self._chance = random.Random(0)
        self._settle()
        assert isinstance(self.app.screen, PlayScreen)
        self._play = self.app.screen
        self._table: Table = self._play.table
        solver = AutoSolve(self._table, self._table.puzzle.certain)
        while self._table.sizes.max() < GROUP and (event := solver.look()) is not None:
            solver.act(event)
        self._close = False

    def time(self, gesture: Callable[[], None]) -> list[float]:
        self._times = []
        for self._close in (False, True):
            gesture()
            self._settle()
        return self._times

    def drag_piece(self) -> None:
        self._circle(self._look_at(self._loose_piece()), 240)

    def drag_group(self) -> None:
        members = np.flatnonzero(self._table.sizes >= GROUP)
        middle = members[
            np.abs(self._table.position[members] - self._table.position[members].mean()).argmin()
        ]
        self._circle(self._look_at(int(middle)), 400, turn_every=100)

    def move_selection(self) -> None:
        loose = np.flatnonzero(self._table.sizes == 1)
        away = self._table.position[loose] - self._table.bounds(loose).low
        corner = loose[np.argsort(np.maximum(away.real, away.imag))[: SELECTED + 1]]
        self._look_at(int(corner[0]), close=False)
        low, high = map(self._play.scene.camera.to_screen, Box.around(self._table.position[corner], 1))
        pygame.key.set_mods(pygame.KMOD_SHIFT)
        self._mouse(pygame.MOUSEBUTTONDOWN, low)
        self._mouse(pygame.MOUSEMOTION, high)
        self._mouse(pygame.MOUSEBUTTONUP, high)
        pygame.key.set_mods(0)
        assert self._play.scene.selected.sum() >= SELECTED
        self._circle(self._look_at(int(corner[SELECTED // 2])), 240)
        self._key(pygame.K_ESCAPE)

    def drop(self) -> None:
        for _ in range(12):
            self._circle(self._look_at(self._loose_piece()), 8)
            self._settle()

    def pan(self) -> None:
        self._look_at(self._loose_piece())
        self._circle(MIDDLE, 300, button=2, radius=450)

    def zoom(self) -> None:
        self._mouse(pygame.MOUSEMOTION, self._look_at(self._loose_piece()))
        for notches in (1, -1) if not self._close else (-1, 1):
            for _ in range(8):
                pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, precise_x=0, precise_y=notches))
                self._frames(4)
            self._settle()

    def autosave(self) -> None:
        """The first save, which writes the picture too, and later ones."""
        self._look_at(self._loose_piece())
        slot = self.app.autosaves[-1].slot
        if not self._close:
            for name in Path(self.app.host.store.folder).iterdir():  # type: ignore[attr-defined]
                name.unlink()
        for _ in range(4):
            record = slot.record
            while slot.record == record or self.app.autosaves[-1].saving:
                self._circle(
                    self._play.scene.camera.to_screen(self._table.position[self._last]), 20, radius=20
                )

    def auto_solve(self) -> None:
        self._key(pygame.K_a)
        while not isinstance(watching := self._play.play.mode, Watching):
            self._frames(1)
        for speed in (2, 30, 600):
            watching.set_speed(speed)
            if self._close:
                self._look_at(self._loose_piece(), settle=False)
            self._frames(120)
        self._key(pygame.K_ESCAPE)

    def idle_share(self) -> float:
        async def wait() -> None:
            while time.perf_counter() < start + 6:
                self.app.frame()
                await self.app.host.next_frame(self.app.idle)

        start, used = time.perf_counter(), time.process_time()
        asyncio.run(wait())
        return (time.process_time() - used) / (time.perf_counter() - start)

    def _loose_piece(self) -> int:
        self._last = int(self._chance.choice(np.flatnonzero(self._table.sizes == 1).tolist()))
        return self._last

    def _look_at(self, piece: int, close: bool = True, settle: bool = True) -> complex:
        """Set the view, untimed, and return where the piece is on the screen."""
        scene, kept = self._play.scene, len(self._times)
        if close and self._close:
            scene.camera.look_at(self._table.position[piece], CLOSE_ZOOM, scene.area)
        else:
            scene.fit(scene.bounds.grown(3))
        if settle:
            self._settle()
        del self._times[kept:]
        return scene.camera.to_screen(complex(self._table.position[piece]))

    def _circle(
        self, start: complex, frames: int, button: int = 1, radius: float = 150, turn_every: int = 0
    ) -> None:
        centre = start + radius * cmath.rect(1, cmath.phase(MIDDLE - start))
        self._mouse(pygame.MOUSEBUTTONDOWN, start, button)
        for frame in range(1, frames + 1):
            if turn_every and frame % turn_every == turn_every // 2:
                self._key(pygame.K_r)
            point = centre + (start - centre) * cmath.rect(1, 2 * cmath.pi * frame / min(frames, 100) * 0.999)
            self._mouse(pygame.MOUSEMOTION, point)
        self._mouse(pygame.MOUSEBUTTONUP, point, button)

    def _mouse(self, kind: int, point: complex, button: int = 1) -> None:
        pygame.event.post(pygame.Event(kind, pos=pixel(point), button=button))
        self._frames(1)

    def _key(self, key: int) -> None:
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, mod=0, unicode=""))
        self._frames(1)

    def _frames(self, count: int) -> None:
        for _ in range(count):
            start = time.perf_counter()
            self.app.frame(1 / 60)
            self._times.append(1000 * (time.perf_counter() - start))

    def _settle(self) -> None:
        self._frames(1)
        while not self.app.idle:
            self._frames(1)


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
