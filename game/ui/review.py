"""Checking the pieces found in photos, before they are solved and dealt."""

import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pygame
from PIL import Image
from pygame import FRect

from game.host.base import UserFile
from game.sources.lifting import lift_puzzle
from game.storage.jpegs import from_jpeg, to_jpeg
from game.table.puzzle import MOST_PIECES
from game.ui import opening
from game.ui.header import CUT_IT, HEADER, LOOSE, draw_header
from game.ui.screen import LEFT, Press, Screen
from game.ui.shell import Shell
from game.ui.widgets import TARGET, Kit, counted, split
from game.view import marks, theme
from game.view.camera import Camera, fitting_zoom
from game.view.surfaces import pixel, to_surface
from solver.arrays import Complexes, Floats
from solver.geometry import Box, as_complex, encloses
from solver.photo import Piece, assemble
from solver.photo.segment import find_pieces, piece_at
from solver.work import InputError, Progress, Work, portion

KEPT_SIDE = 1800  # pixels, at most, of the copy that is shown and saved
MOST_PHOTOS = 200
UNITS = 12  # along a photo's longer side; the camera's zoom is in pixels to one of these
ADVICE = (
    "Lay the pieces apart on a plain surface that contrasts with them, in even light, "
    "and photograph them from straight above."
)


@dataclass(eq=False)
class Shot:
    """One photo, and what was found on it."""

    file: UserFile
    jpeg: bytes
    reduction: float
    unit: float  # pixels of the full photo
    size: complex  # in units
    pieces: list[Piece]
    cut_off: list[Floats]
    dropped: set[Piece] = field(default_factory=set)

    @property
    def kept(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece not in self.dropped]


class ReviewScreen(Screen):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.shots: list[Shot] = []
        self.camera = Camera()
        self._index = 0
        self._stage = pygame.Rect()
        self._picture: pygame.Surface | None = None
        self._tap: complex | None = None

    @property
    def busy(self) -> bool:
        return self.camera.gliding

    def add(self, files: list[UserFile], first: Image.Image | None = None) -> Work[None]:
        if len(self.shots) + len(files) > MOST_PHOTOS:
            raise InputError(f"An import takes at most {MOST_PHOTOS} photos.")
        for index, file in enumerate(files):
            try:
                photo = first or (yield from opening.read_picture(self.shell, file))
            except InputError as error:
                if len(files) == 1:
                    raise
                self.shell.warn(f"Left out: {error}.")
                continue
            found = yield from portion(
                find_pieces(photo, len(self.shots)), index / len(files), (index + 1) / len(files)
            )
            factor, unit = math.ceil(max(photo.size) / KEPT_SIDE), max(photo.size) / UNITS
            small, size, first = photo.reduce(factor), complex(*photo.size) / unit, None
            yield Progress((index + 1) / len(files))
            self.shots.append(Shot(file, to_jpeg(small), 1 / factor, unit, size, found.pieces, found.cut_off))
        self._turn_to(len(self.shots) - 1)

    def play(self) -> Work[None]:
        pieces = [piece for shot in self.shots for piece in shot.kept]
        if not pieces:
            raise InputError(f"No pieces were found. {ADVICE}")
        if len(pieces) > MOST_PIECES:
            raise InputError(f"A game has at most {MOST_PIECES:,} pieces; these photos show {len(pieces):,}.")
        assembly = yield from portion(assemble(pieces), 0, 0.8)
        title, jpegs = opening.title_of(self.shots[0].file), [shot.jpeg for shot in self.shots]
        lifting = lift_puzzle(pieces, assembly, jpegs, [shot.reduction for shot in self.shots])
        puzzle, angles = yield from portion(lifting, 0.8, 0.9)
        yield from portion(opening.play_new(self.shell, title, puzzle, opening.fresh_seed(), angles), 0.9, 1)

    def take_files(self, files: list[UserFile]) -> bool:
        self.shell.wait_for(self.add(files))
        return True

    def advance(self, seconds: float, deadline: float) -> bool:
        gliding = self.camera.gliding
        self.camera.advance(seconds)
        return gliding

    def press(self, press: Press) -> None:
        self._tap = press.point if press.button == LEFT else None

    def drag(self, point: complex, shift: complex) -> None:
        if self._tap is None or abs(point - self._tap) > 8 * self.shell.kit.scale:
            self._tap = None
            self.camera.pan(shift)

    def release(self, point: complex | None) -> None:
        if point is None or self._tap is None:
            return
        shot, spot = self.shots[self._index], self.camera.to_table(point)
        hit = next(
            (piece for piece in shot.pieces if encloses(as_complex(piece.outline), spot * shot.unit)), None
        )
        if hit:
            shot.dropped ^= {hit}
        elif Box(0j, shot.size).holds(spot):
            self.shell.wait_for(self._find_missed(shot, spot * shot.unit))

    def pinch(self, centre: complex, shift: complex, factor: float, degrees: float) -> None:
        self._tap = None
        self.camera.pan(shift)
        self.camera.pinch(factor, centre)

    def end_pinch(self, centre: complex | None) -> None:
        self.camera.end_pinch(complex(*self._stage.center) if centre is None else centre)

    def wheel(self, point: complex, notches: complex) -> None:
        self.camera.zoom_by(1.2**notches.imag, point)

    def swipe(self, shift: complex) -> None:
        self.camera.pan(shift)

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.shell.screens.back()
        elif event.key == pygame.K_RETURN:
            self.shell.wait_for(self.play())
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._turn_to(self._index + (1 if event.key == pygame.K_RIGHT else -1))

    def draw(self, kit: Kit) -> None:
        window, shot, shell = kit.window, self.shots[self._index], self.shell
        narrow, single = window.width < 800, len(self.shots) == 1
        advice = (
            f"{'Tap' if shell.kit.touch else 'Click'} a false piece to drop it, or a missed one to add it."
        )
        if not shot.pieces:
            advice = f"No pieces were found here. {ADVICE}"
        elif shot.cut_off:
            advice += f" Left out: {counted(len(shot.cut_off), 'piece')} cut by the photo’s edge (red)."
        lines = len(kit.wrap(advice, window.width - 32, 13))
        foot = FRect(0, 0, window.width, (132 if narrow else 78) + 18 * lines)
        foot.bottom = window.bottom
        kit.fill(window, theme.BACKDROP)
        self._draw_photo(kit, shot, FRect(0, HEADER, window.width, foot.top - HEADER).inflate(-16, -8))
        total = sum(len(each.kept) for each in self.shots)
        draw_header(
            kit, f"{counted(total, 'piece')} found", shot.file.name, self.shell.screens.back, window.width
        )
        kit.fill(foot, theme.PANEL)
        kit.shield(foot)
        kit.paragraph(advice, foot.inflate(-32, -20), 13, theme.MUTED, centred=True)
        last = FRect(16, foot.bottom - TARGET - 12, window.width - 32, TARGET)
        first, last = (
            (last.move(0, -54), last) if narrow else split(last.inflate(min(0, 900 - last.width), 0), 2, 24)
        )
        if single:
            kit.choice(first, (CUT_IT, LOOSE), LOOSE, self._switch)
        else:
            kit.text(f"Photo {self._index + 1} of {len(self.shots)}", first.center, anchor="center")
            for name, icon, step, left in (
                ("Previous photo", "back", -1, first.left),
                ("Next photo", "next", 1, first.right - 64),
            ):
                kit.button(
                    name,
                    FRect(left, first.top, 64, TARGET),
                    partial(self._turn_to, self._index + step),
                    icon,
                    "",
                )
        add, play = split(last, 2, 6)
        kit.button("Add a photo", add, shell.host.choose_files, "plus")
        kit.button(
            "Play", play, (lambda: shell.wait_for(self.play())) if total else None, "play", style="accent"
        )

    def _draw_photo(self, kit: Kit, shot: Shot, stage: FRect) -> None:
        camera, whole = self.camera, Box(0j, shot.size)
        if self._picture is None or kit.device(stage) != self._stage:
            self._picture, self._stage = to_surface(from_jpeg(shot.jpeg)), kit.device(stage)
            camera.limits = fitting_zoom(whole, self._stage), 8 * fitting_zoom(whole, self._stage)
            camera.fit(whole, self._stage)
            camera.advance(math.inf)
        ratio = shot.unit * shot.reduction
        seen = camera.box_of(kit.target.get_rect())
        source = (
            pygame.Rect(pixel(seen.low * ratio), pixel(seen.size * ratio))
            .inflate(4, 4)
            .clip(self._picture.get_rect())
        )
        if source:
            part = pygame.transform.smoothscale(
                self._picture.subsurface(source), pixel(complex(*source.size) / ratio * camera.zoom)
            )
            kit.target.blit(part, pixel(camera.to_screen(complex(*source.topleft) / ratio)))

        def on_screen(outline: Floats) -> Complexes:
            return np.asarray(as_complex(outline) / shot.unit * camera.zoom - camera.origin)

        for outline in shot.cut_off:
            marks.stroke(kit.target, on_screen(outline), theme.WARNING, 2 * kit.scale, closed=True)
        number = sum(len(each.kept) for each in self.shots[: self._index])
        for piece in shot.pieces:
            points, kept = on_screen(piece.outline), piece not in shot.dropped
            number += kept
            size, centre = float(np.ptp(points.real)) / kit.scale, kit.layout(points.mean())
            if kit.window.inflate(size, size).collidepoint(centre):
                marks.stroke(
                    kit.target,
                    points,
                    theme.ACCENT if kept else theme.FAINT,
                    min(2, size / 30) * kit.scale,
                    closed=True,
                )
                kit.badge(
                    str(number) if kept else "×",
                    centre,
                    theme.ACCENT if kept else theme.MUTED,
                    min(13, max(7, size // 4)),
                )

    def _turn_to(self, index: int) -> None:
        if not self.shots:
            raise InputError("None of those files could be read as a picture.")
        self._index, self._picture = index % len(self.shots), None

    def _find_missed(self, shot: Shot, point: complex) -> Work[None]:
        photo = yield from opening.read_picture(self.shell, shot.file)
        piece = yield from piece_at(photo, self._index, (point.real, point.imag))
        if piece is None:
            raise InputError("No piece stands out there. Move it to a clearer spot and add another photo.")
        centre = as_complex(piece.outline).mean()
        shot.dropped |= {other for other in shot.pieces if encloses(as_complex(other.outline), centre)}
        shot.pieces.append(piece)

    def _switch(self, name: str) -> None:
        if name == CUT_IT:
            self.shell.wait_for(self._cut_instead(self.shots[0].file))

    def _cut_instead(self, file: UserFile) -> Work[None]:
        yield from self.shell.screens.set_up("", (yield from opening.read_picture(self.shell, file)), file)
