"""The game in a web page. The page, in assets/web, owns the canvas and the input; SDL only draws."""

import asyncio
import json
import os
import time
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pygame
from PIL import Image
from pygame.event import Event

from game.assets import ASSETS
from game.host.base import BACK, FILES, FORWARD, LONGEST_IDLE, NOTICE, PASTE, TEXT, UNKEPT, Store, UserFile
from game.host.bridge import Page, PageError, ask, parcel
from game.host.browser_input import input_event
from game.host.browser_pictures import decode_picture
from game.host.browser_store import BrowserStore
from game.host.fonts import font_path, line_box
from game.host.swipes import Swipes
from solver.work import InputError, T, Work, then

SCREEN_DEVICE = "/dev/screen"
CANVAS_MASKS = (0x0000FF, 0x00FF00, 0xFF0000, 0)


class BrowserHost:
    """A canvas that fills the page. `shared_code` is the puzzle that the page's address named, if any."""

    screen: pygame.Surface
    scale: float
    catch_up_seconds = 0.007  # longer, as the next frame must wait for the display

    def __init__(self, page: Page) -> None:
        self._page = page
        facts = json.loads(page.facts())
        self.shared_code: str | None = facts["code"]
        self.touch_first: bool = facts["touch"]
        self.has_camera: bool = facts["camera"]
        self.can_fill_screen: bool = facts["fullScreen"]
        self.store: Store = BrowserStore(page)
        self._text: str | None = None  # what the open field holds
        self._swipes = Swipes()

        pygame.display.init()
        pygame.font.init()
        pygame.display.set_mode((1, 1))  # for Surface.convert
        pygame.display.set_caption("Jagsaw")
        page.openScreen(SCREEN_DEVICE)
        self._device = os.open(SCREEN_DEVICE, os.O_WRONLY)
        self.screen = pygame.Surface((0, 0))
        self.events()  # the page's size is among them

    def events(self) -> list[Event]:
        events = [event for event in pygame.event.get() if event.type >= pygame.USEREVENT]
        return events + [self._translate(report) for report in json.loads(self._page.takeEvents() or "[]")]

    def present(self) -> None:
        os.write(self._device, self.screen.get_buffer())  # type: ignore[arg-type]

    async def next_frame(self, idle: bool, behind: bool = False) -> None:
        end = time.monotonic() + LONGEST_IDLE
        await asyncio.sleep(0)
        while idle and time.monotonic() < end and not self._page.hasEvents():
            await asyncio.sleep(0)

    def choose_files(self, camera: bool = False) -> None:
        self._page.choose(camera)

    def offer_file(self, name: str, data: bytes) -> None:
        with parcel(data) as path:
            self._page.offer(name, str(path))
        pygame.event.post(Event(NOTICE, text=f"Downloading {name}"))

    def edit_text(self, text: str | None, rect: pygame.Rect | pygame.FRect | None = None) -> None:
        if text is not None:
            if text != self._text:  # otherwise the input may be a keystroke ahead of us
                self._page.fillField(json.dumps(text))
            self._page.showField(json.dumps(None if rect is None else list(rect)))
        elif self._text is not None:
            self._page.hideField()
        self._text = text

    def toggle_full_screen(self) -> None:
        self._page.toggleFullScreen()

    def guard_leaving(self, on: bool) -> None:
        self._page.guardLeaving(on)

    def offer_back(self, possible: bool) -> None:
        self._page.offerBack(possible)

    def keep_awake(self, on: bool) -> None:
        self._page.keepAwake(on)

    def show_title(self, title: str) -> None:
        self._page.showTitle(json.dumps(title))

    def announce(self, text: str) -> None:
        self._page.announce(json.dumps(text))

    def ask_to_keep(self) -> None:
        self._page.askToKeep()

    def install(self) -> None:
        self._page.install()

    def draw_text(self, text: str, size: int, bold: bool, colour: tuple[int, int, int]) -> pygame.Surface:
        height, baseline = line_box(size, bold)
        details = json.dumps([text, str(font_path(bold)), size, bold, colour, height, baseline])
        with parcel() as path:
            width = self._page.drawText(details, str(path))
            return pygame.image.frombytes(path.read_bytes(), (width, height), "RGBA")

    def copy_text(self, text: str) -> bool:
        return bool(self._page.copy(text))

    def forget_link(self) -> None:
        self._page.forgetLink()

    def link_to(self, code: str) -> str:
        return str(self._page.linkTo(code))

    def read_picture(self, file: UserFile, longest: int) -> Work[Image.Image]:
        return decode_picture(self._page, file, longest)

    def work_on_pictures(
        self, files: list[UserFile], longest: int, work: Callable[[Image.Image], Work[T]], label: str
    ) -> Generator[Work[T], None, None]:
        return (then(self.read_picture(file, longest), work) for file in files)

    def asset_file(self, name: str) -> Work[UserFile]:
        path = ASSETS / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                yield from ask(self._page, "download", name, into=path, label="Downloading the picture")
            except PageError as error:
                raise InputError(f"{path.name} could not be downloaded: check your connection") from error
        return UserFile.at(path)

    def _translate(self, report: list[Any]) -> Event:
        match report:
            case "size", width, height, scale:
                self.scale = scale
                if self.screen.get_size() != (width, height):
                    self.screen = pygame.Surface((width, height), 0, 32, CANVAS_MASKS)
                    self._page.sizeScreen(width, height)
                return Event(pygame.WINDOWSIZECHANGED, x=width, y=height)
            case "focus", gained:
                return Event(pygame.WINDOWFOCUSGAINED if gained else pygame.WINDOWFOCUSLOST)
            case "files", files:
                return Event(FILES, files=[UserFile(name, Path(path)) for name, path in files])
            case "paste", text:
                return Event(PASTE, text=text)
            case "text", text:
                self._text = None if self._text is None else text
                return Event(TEXT, text=text)
            case "notice", text:
                return Event(NOTICE, text=text)
            case ["back" | "forward" as way]:
                return Event(BACK if way == "back" else FORWARD)
            case "unkept", way:
                return Event(UNKEPT, way=way)
        return input_event(report, self.screen.get_size(), self._swipes)
