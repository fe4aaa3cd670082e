"""Checking the pieces found in photos, before they are solved and dealt."""

import datetime
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import pygame
from PIL import Image
from pygame import FRect

from game.host.base import UserFile
from game.jobs import Job
from game.sources.review import ADVICE, MOST_PHOTOS, Review, Shot
from game.storage.jpegs import from_jpeg
from game.storage.privacy import PHOTOS_TITLE
from game.storage.shots import shot_of
from game.ui import opening
from game.ui.header import CUT_IT, HEADER, LOOSE, draw_header
from game.ui.review_photo import PhotoView
from game.ui.screen import Hands, Screen
from game.ui.shell import Shell
from game.ui.widgets import MARGIN, TARGET, Kit, counted, split
from game.view import theme
from solver.arrays import Complexes, Floats
from solver.geometry import Box, as_complex, as_points, resample
from solver.photo.segment import piece_at
from solver.work import InputError, Work, portion

STROKE_POINTS = 96
LOOP_GAP = 1 / 3  # of a stroke's length; with its ends closer than that, it goes round something
MOST_NAMED = 3  # of the files that were left out
DRAWING = "Draw round the place to look, or across two pieces that were found as one."
NARROW, WIDEST_ROW = 800, 900
ROW, ADVICE_SIZE, ADVICE_LINE = TARGET + MARGIN, 13, 18


class ReviewScreen(Screen):
    def __init__(self, shell: Shell, review: Review, from_game: bool = False) -> None:
        """`from_game` says that Back leads to the game that was made of this review."""
        super().__init__(shell)
        self.review, self.view = review, PhotoView(shell.kit, self._tapped, self._drawn)
        self._from_game = from_game
        self._index = 0
        self._comparing: Job | None = None
        self._undos: list[tuple[str, Callable[[], None]]] = []  # what the button says, and does

    @property
    def hands(self) -> Hands:
        return self.view

    @property
    def busy(self) -> bool:
        return self.view.camera.gliding or self._comparing is not None

    def add(self, files: list[UserFile], first: Image.Image | None = None) -> Work[None]:
        """Add the photos that can be read, all at once at the end, so that Cancel keeps none."""
        if len(self.review.shots) + len(files) > MOST_PHOTOS:
            raise InputError(f"An import takes at most {MOST_PHOTOS} photos.")
        shots, faults = [], []
        host, rest = self.shell.host, files[1:] if first else files
        with closing(
            host.work_on_pictures(rest, opening.LONGEST_SIDE, shot_of, "Finding pieces")
        ) as searches:
            for index, search in enumerate(chain([shot_of(first)] if first else [], searches)):
                try:
                    shot = yield from portion(search, index / len(files), (index + 1) / len(files))
                except InputError as error:
                    faults.append(str(error).rstrip("."))
                else:
                    shots.append(replace(shot, name=files[index].name, path=files[index].path))
        causes = "; ".join(faults[:MOST_NAMED]) + ("; and more" if faults[MOST_NAMED:] else "")
        if not shots:
            raise InputError(causes)
        if faults:
            self.shell.warn(f"{counted(len(faults), 'file')} left out: {causes}.")
        yield from portion(self.review.comparing(*shots), 1, 1)
        # Show the first photo that needs a look, or else the last.
        poor = (index for index, shot in enumerate(shots) if shot.faults or not shot.pieces)
        self._index = len(self.review.shots) + next(poor, len(shots) - 1)
        self.review.shots += shots
        self.review.edited()

    def play(self) -> Work[None]:
        review, today = self.review, datetime.date.today()
        if self._from_game and review.played:
            self.shell.screens.back()
            return
        puzzle, angles = yield from portion(review.solving(), 0, 0.9)
        game = opening.new_game(
            self.shell, f"{PHOTOS_TITLE}, {today.day} {today:%b}", puzzle, opening.fresh_seed(), angles
        )
        game.review = review.record
        yield from portion(opening.play_new(self.shell, game), 0.9, 1)
        review.played = True
        if self._from_game:
            self.shell.say("This is a new game. The earlier one is on the start screen.")
        elif review.repeats:
            self.shell.say("Pieces that show in more than one photo are dealt once.")

    def take_files(self, files: list[UserFile]) -> bool:
        if opening.are_saves(files):
            return False
        self.shell.wait_for(self.add(files))
        return True

    def advance(self, seconds: float, deadline: float) -> bool:
        changing = self.busy
        if self._comparing is None and not self.review.compared:
            self._comparing = self.shell.start(self.review.comparing())
        elif self._comparing and self._comparing.done:
            self._comparing = None
        self.view.camera.advance(seconds)
        return changing

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_d or (event.key == pygame.K_ESCAPE and self.view.drawing):
            self._toggle_pen()
        elif event.key == pygame.K_ESCAPE:
            self.shell.screens.back()
        elif event.key == pygame.K_RETURN:
            self.shell.wait_for(self.play())
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._turn(1 if event.key == pygame.K_RIGHT else -1)

    def notice_room(self, kit: Kit) -> tuple[FRect, list[FRect]]:
        return self._layout(kit)[0], []

    def draw(self, kit: Kit) -> None:
        shots, (stage, foot) = self.review.shots, self._layout(kit)
        kit.fill(kit.window, theme.BACKDROP)
        self.view.draw(shots[self._index], stage, self.review)
        self._draw_header(kit)
        kit.fill(foot, theme.PANEL)
        kit.shield(foot)
        advice = DRAWING if self.view.drawing else self._advice()
        ink = theme.TEXT if self.view.drawing or shots[self._index].faults else theme.MUTED
        kit.paragraph(advice, foot.inflate(-32, -20), ADVICE_SIZE, ink, centred=True)
        row = FRect(16, foot.bottom - TARGET - 12, foot.width - 32, TARGET)
        if foot.width < NARROW:
            first, last = row.move(0, -ROW), row
        else:
            first, last = split(row.inflate(min(0, WIDEST_ROW - row.width), 0), 2, 24)
        self._draw_pager(kit, first)
        pen = FRect(last.topleft, (TARGET, TARGET))
        kit.button("Draw", pen, self._toggle_pen, "rename", "", on=self.view.drawing, key="D")
        add, play = split(FRect(pen.right + 6, last.top, last.width - TARGET - 6, TARGET), 2, 6)
        kit.button("Add a photo", add, self.shell.host.choose_files, "plus")
        label = "Play" if not self._from_game else "Back to the game" if self.review.played else "Play anew"
        action = (lambda: self.shell.wait_for(self.play())) if self.review.count else None
        kit.button("Play", play, action, "play", label, "accent")

    def _layout(self, kit: Kit) -> tuple[FRect, FRect]:
        """The photo's stage, and the foot beneath it."""
        window = kit.window
        # Taking up the pencil must not move the photo.
        lines = max(len(kit.wrap(text, window.width - 32, ADVICE_SIZE)) for text in (self._advice(), DRAWING))
        height = 24 + ROW * (2 if window.width < NARROW else 1) + ADVICE_LINE * lines
        foot = FRect(0, window.bottom - height, window.width, height)
        return FRect(0, HEADER, window.width, foot.top - HEADER).inflate(-16, -8), foot

    def _advice(self) -> str:
        shot, verb = self.review.shots[self._index], "Tap" if self.shell.kit.touch else "Click"
        faults = " ".join(fault.value for fault in shot.faults)
        if not shot.pieces:
            return f"No pieces were found here. {faults or ADVICE} Or draw round them with the pencil."
        advice = f"{verb} a false piece to drop it, or a missed one to add it."
        if faults:
            advice = f"This photo may not do. {faults} {advice}"
        if any(saver.failing and saver.review is self.review for saver in self.shell.reviews):
            advice = f"This review is not saved. {advice}"
        if repeats := self.review.repeats.intersection(shot.pieces):
            advice += f" Counted in another photo: {counted(len(repeats), 'piece')} (grey)."
        if lost := self.review.lost(shot):
            advice += f" Left out: {counted(len(lost), 'piece')} cut by the photo’s edge (red)."
        return advice

    def _draw_header(self, kit: Kit) -> None:
        shots, width = self.review.shots, kit.window.width
        title, name = f"{counted(self.review.count, 'piece')} found", shots[self._index].name
        draw_header(kit, title, name, self.shell.screens.back, width, spare=2 * ROW)
        button = FRect(width - ROW, MARGIN, TARGET, TARGET)
        if len(shots) > 1 or self._undos:
            kit.button("Remove this photo", button, self._remove if len(shots) > 1 else None, "trash", "")
        if self._undos:
            kit.button(self._undos[-1][0], button.move(-ROW, 0), self._undo, "undo", "")

    def _draw_pager(self, kit: Kit, row: FRect) -> None:
        shots = self.review.shots
        if self.view.drawing and shots[self._index].place is not None:
            kit.button(
                "Look at the whole photo", row, lambda: self.shell.wait_for(self._look_within(None)), "fit"
            )
            return
        if len(shots) == 1 and shots[0].path and not (self._from_game or self._undos):
            kit.choice(row, (CUT_IT, LOOSE), LOOSE, self._switch)
            return
        kit.text(f"Photo {self._index + 1} of {len(shots)}", row.center, anchor="center")
        button = FRect(row.topleft, (1.5 * TARGET, TARGET))
        if len(shots) > 1:
            kit.button("Previous photo", button, partial(self._turn, -1), "back", "")
            kit.button("Next photo", button.move_to(right=row.right), partial(self._turn, 1), "next", "")

    def _turn(self, step: int) -> None:
        self._index = (self._index + step) % len(self.review.shots)

    def _remove(self) -> None:
        put_back = partial(self._put_back, self._index, self.review.shots.pop(self._index))
        self._undos.append(("Put the photo back", put_back))
        self._index = min(self._index, len(self.review.shots) - 1)
        self.review.edited()

    def _undo(self) -> None:
        self._undos.pop()[1]()
        self.review.edited()

    def _put_back(self, index: int, shot: Shot) -> None:
        self._index = index
        self.review.shots.insert(index, shot)

    def _toggle_pen(self) -> None:
        self.view.drawing = not self.view.drawing

    def _drawn(self, stroke: Complexes) -> None:
        points = resample(as_points(stroke), STROKE_POINTS, closed=False)
        loop = abs(stroke[-1] - stroke[0]) < LOOP_GAP * np.abs(np.diff(stroke)).sum()
        self.shell.wait_for(self._look_within(points) if loop else self._split(as_complex(points)))

    def _look_within(self, place: Floats | None) -> Work[None]:
        shot = self.review.shots[self._index]
        self._revise((yield from shot.searching((yield from self._full_photo(shot)), place)))

    def _split(self, stroke: Complexes) -> Work[None]:
        self._revise((yield from self.review.shots[self._index].splitting(stroke)))

    def _revise(self, shot: Shot) -> None:
        self._undos.append(
            ("Undo the drawing", partial(self._set, self._index, self.review.shots[self._index]))
        )
        self._set(self._index, shot)
        self.view.drawing = False
        self.review.edited()

    def _set(self, index: int, shot: Shot) -> None:
        self._index, self.review.shots[index] = index, shot

    def _tapped(self, point: complex) -> None:
        shot = self.review.shots[self._index]
        if hits := shot.pieces_at(point):
            shot.dropped ^= {hits[-1]}
            self.review.edited()
        elif Box(0j, complex(*shot.size)).holds(point):
            self.shell.wait_for(self._find_missed(shot, point))

    def _find_missed(self, shot: Shot, point: complex) -> Work[None]:
        piece = yield from piece_at((yield from self._full_photo(shot)), 0, (point.real, point.imag))
        if piece is None:
            raise InputError("No piece stands out there. Move it to a clearer spot and add another photo.")
        shot.add(piece)
        self.review.edited()

    def _full_photo(self, shot: Shot) -> Work[Image.Image]:
        """Once the file is out of reach, the reduced copy stands in for it."""
        if shot.path:
            with suppress(InputError):
                return (yield from opening.read_picture(self.shell, UserFile(shot.name, shot.path)))
        box = 0, 0, shot.size[0] * shot.reduction, shot.size[1] * shot.reduction
        return from_jpeg(shot.jpeg).resize(shot.size, Image.Resampling.BILINEAR, box)

    def _switch(self, name: str) -> None:
        if name == CUT_IT and (path := self.review.shots[0].path):
            self.shell.wait_for(self._cut_instead(UserFile(self.review.shots[0].name, path)))

    def _cut_instead(self, file: UserFile) -> Work[None]:
        picture = yield from opening.read_picture(self.shell, file)
        yield from self.shell.screens.set_up("", picture, file)
        self.shell.start(self.shell.screens.discard(self.review))
