"""The game in a desktop window."""

import itertools
import os
import re
import sys
import time
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import platformdirs
import pygame
from PIL import Image

from game.assets import ASSETS, ICON
from game.host import text_field
from game.host.background import outcome
from game.host.base import FILES, LONGEST_IDLE, NOTICE, PASTE, Store, UserFile
from game.host.file_dialog import FileDialog
from game.host.folder_store import FolderStore
from game.host.pictures import open_picture, working_on
from game.host.swipes import Swipes
from game.host.system_fonts import draw_line
from solver.work import T, Work, then

SDL_HINTS = {
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    "SDL_TOUCH_MOUSE_EVENTS": "0",
    "SDL_VIDEO_ALLOW_SCREENSAVER": "1",
    "SDL_WINDOWS_DPI_SCALING": "1",
}
SMALLEST_WINDOW = (360, 360)
SHARE_OF_DESKTOP = 0.85
SWIPE_STEP = 10 if sys.platform == "darwin" else 60  # layout pixels in SDL's unit of scrolling
MOUSE_EVENTS = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)


class DesktopHost:
    """A resizable window. JAGSAW_DATA overrides the folder for saved games, and JAGSAW_SCALE the scale."""

    touch_first = False
    has_camera = False
    can_fill_screen = True
    catch_up_seconds = 0.004  # short, as the next frame then follows at once

    def __init__(self, size: tuple[int, int] | None = None, data_folder: Path | None = None) -> None:
        for name, value in SDL_HINTS.items():
            os.environ.setdefault(name, value)
        pygame.display.init()
        pygame.font.init()
        if pygame.display.get_driver() == "x11":  # shared memory starts and copies faster than OpenGL
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        width, self._desktop_height = pygame.display.get_desktop_sizes()[0]
        size = size or (round(width * SHARE_OF_DESKTOP), round(self._desktop_height * SHARE_OF_DESKTOP))
        self.window = pygame.Window("Jagsaw", size, resizable=True, allow_high_dpi=True)
        self.window.minimum_size = SMALLEST_WINDOW
        self.window.set_icon(pygame.image.load(ICON))
        pygame.key.set_repeat(350, 40)
        self._measure()

        folder = data_folder or os.environ.get("JAGSAW_DATA") or platformdirs.user_data_dir("jagsaw", False)
        self.store: Store = FolderStore(Path(folder))
        self.downloads = platformdirs.user_downloads_path()
        self._dialog = FileDialog()
        self._decoder = ThreadPoolExecutor(1)
        self._clock = pygame.Clock()
        self._frame_rate = max(60, pygame.display.get_desktop_refresh_rates()[0])
        self._early: list[pygame.event.Event] = []  # input that ended an idle wait
        self._dropping = self._full_screen = False
        self._dropped: list[UserFile] = []
        self._field: text_field.Field | None = None
        self._swipes = Swipes()

    def events(self) -> list[pygame.event.Event]:
        arrived, self._early = self._early + pygame.event.get(), []
        self._measure()
        events = self._dialog.events()
        for event in arrived:
            if event.type in (pygame.DROPBEGIN, pygame.DROPCOMPLETE):
                self._dropping = event.type == pygame.DROPBEGIN
            elif event.type == pygame.DROPFILE:
                self._dropped.append(UserFile.at(Path(event.file)))
            elif self._field and event.type in text_field.EVENTS:
                events += self._field.take(event)
            elif event.type == pygame.MOUSEWHEEL:
                events.append(self._with_pan(event))
            elif text_field.is_paste(event):
                events.append(pygame.event.Event(PASTE, text=pygame.scrap.get_text()))
            elif event.type == pygame.WINDOWEXPOSED:
                self.window.flip()
            else:
                events.append(self._in_pixels(event) if event.type in MOUSE_EVENTS else event)
        if self._dropped and not self._dropping:
            events.append(pygame.event.Event(FILES, files=self._dropped))
            self._dropped = []
        return events

    def present(self) -> None:
        self.window.flip()

    async def next_frame(self, idle: bool, behind: bool = False) -> None:
        # pygame.event.wait would wake a thousand times a second.
        end = time.monotonic() + LONGEST_IDLE
        self._clock.tick(0 if behind else self._frame_rate)
        while idle and not self._early and time.monotonic() < end:
            self._early = pygame.event.get()
            if not self._early:
                self._clock.tick(self._frame_rate)

    def choose_files(self, camera: bool = False) -> None:
        self._dialog.open()

    def offer_file(self, name: str, data: bytes) -> None:
        try:
            text = f"Saved as {_write_new(self.downloads, name, data)}"
        except OSError as error:
            text = f"Could not save {name} in {self.downloads}: {error.strerror}"
        pygame.event.post(pygame.event.Event(NOTICE, text=text))

    def edit_text(self, text: str | None, rect: pygame.Rect | pygame.FRect | None = None) -> None:
        # SDL's text input is never stopped: pygame takes the characters of KEYDOWN events from it.
        self._field = None if text is None else text_field.Field(text)
        if rect:  # where an input method shows its candidates
            pygame.key.set_text_input_rect([value / self._pixel_ratio for value in rect])

    def toggle_full_screen(self) -> None:
        self._full_screen = not self._full_screen
        if self._full_screen:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    def guard_leaving(self, on: bool) -> None:
        """Closing the window arrives as QUIT, which the game can decline."""

    def offer_back(self, possible: bool) -> None:
        """A window has no history."""

    def keep_awake(self, on: bool) -> None:
        pygame.display.set_allow_screensaver(not on)

    def show_title(self, title: str) -> None:
        self.window.title = title

    def announce(self, text: str) -> None:
        """SDL has no way to a screen reader."""

    def ask_to_keep(self) -> None:
        """Nothing clears a folder."""

    def install(self) -> None: ...

    def draw_text(self, text: str, size: int, bold: bool, colour: tuple[int, int, int]) -> pygame.Surface:
        return draw_line(text, size, bold, colour)

    def copy_text(self, text: str) -> bool:
        try:
            pygame.scrap.put_text(text)
        except pygame.error:
            return False
        return True

    def forget_link(self) -> None:
        """A window has no address."""

    def link_to(self, code: str) -> str:
        return code

    def read_picture(self, file: UserFile, longest: int) -> Work[Image.Image]:
        return outcome(self._decoder.submit(open_picture, file.path, longest), f"Opening {file.name}")

    def work_on_pictures(
        self, files: list[UserFile], longest: int, work: Callable[[Image.Image], Work[T]], label: str
    ) -> Generator[Work[T], None, None]:
        from game.host.workers import in_parallel  # multiprocessing would slow every start

        def here(path: Path) -> Work[T]:
            return then(self.read_picture(UserFile.at(path), longest), work)

        return in_parallel(partial(working_on, work, longest), [file.path for file in files], here, label)

    def asset_file(self, name: str) -> Work[UserFile]:
        yield from ()
        return UserFile.at(ASSETS / name)

    def _measure(self) -> None:
        self.screen = self.window.get_surface()
        self._pixel_ratio = self.screen.width / self.window.size[0]
        # X11 reports no pixel ratio, so there a tall desktop stands for a dense one.
        guess = self._pixel_ratio if self._pixel_ratio > 1 else max(1, self._desktop_height // 540 / 2)
        self.scale = float(os.environ.get("JAGSAW_SCALE", guess))

    def _with_pan(self, event: pygame.event.Event) -> pygame.event.Event:
        shift = complex(-event.precise_x, event.precise_y) * SWIPE_STEP * self.scale
        event.dict.setdefault("pan", self._swipes.pan(shift, notched=event.precise_y % 1 == 0))
        return event

    def _in_pixels(self, event: pygame.event.Event) -> pygame.event.Event:
        event.dict["pos"] = tuple(round(value * self._pixel_ratio) for value in event.pos)
        return event


def _write_new(folder: Path, name: str, data: bytes) -> Path:
    """Write under a name that is free, numbered as a browser would."""
    wanted = Path(re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", name))
    folder.mkdir(parents=True, exist_ok=True)
    numbered = (folder / f"{wanted.stem} ({number}){wanted.suffix}" for number in itertools.count(2))
    path = next(path for path in itertools.chain([folder / wanted], numbered) if not path.exists())
    try:
        path.write_bytes(data)
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return path
