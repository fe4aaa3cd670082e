"""Checking the pieces found in photos, before they are solved and dealt."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pygame
from PIL import Image
from pygame import FRect

from game.host.base import UserFile
from game.jobs import Job
from game.sources.review import Review, Shot
from game.storage.privacy import PHOTOS_TITLE
from game.storage.shots import box_shot
from game.ui import opening, review_words
from game.ui.header import CUT_IT, HEADER, LOOSE, draw_header, draw_pager
from game.ui.review_files import add_missed, add_photos, full_photo, read_box
from game.ui.review_photo import PhotoView
from game.ui.review_words import DRAWING
from game.ui.screen import Hands, Screen
from game.ui.shell import Shell
from game.ui.widgets import MARGIN, TARGET, Command, Kit
from game.view import theme
from game.words import dated
from solver.arrays import Complexes, Floats
from solver.geometry import Box, as_complex, as_points, resample
from solver.work import Work, portion, then

STROKE_POINTS = 96
LOOP_GAP = 1 / 3  # of a stroke's length; with its ends closer than that, it goes round something
TWO_ROWS, ONE_ROW, WIDEST_ROW, PAGER_SHARE = 560, 830, 1180, 0.37  # widths, from which the buttons fit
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
        self._box_asked = False  # whether the next file is the box picture

    @property
    def hands(self) -> Hands:
        return self.view

    @property
    def busy(self) -> bool:
        return self.view.camera.gliding or self._comparing is not None

    @property
    def shot(self) -> Shot:
        """The photo on show, or the box picture."""
        return self.review.pages[self._index]

    @property
    def _foremost(self) -> str:
        """The button that Enter presses. Whoever brings the box or a built part is at a real puzzle."""
        review = self.review
        return "Lead me" if (review.box or review.kept_built) and not self._from_game else "Play"

    def add(self, files: list[UserFile], first: Image.Image | None = None) -> Work[None]:
        shots = yield from add_photos(self.shell, self.review, files, first)
        # Show the first photo that needs a look, or else the last.
        poor = (shot for shot in shots if shot.faults or not shot.views)
        self._index = self.review.shots.index(next(poor, shots[-1]))

    def add_box(self, file: UserFile) -> Work[None]:
        self._change("Undo the box picture", self.review.shots, (yield from read_box(self.shell, file)))
        self._index = len(self.review.shots)

    def play(self) -> Work[None]:
        review = self.review
        if self._from_game and review.played:
            self.shell.screens.back()
            return
        puzzle, angles = yield from portion(review.solving(), 0, 0.9)
        game = opening.new_game(self.shell, dated(PHOTOS_TITLE), puzzle, opening.fresh_seed(), angles)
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
        self.shell.wait_for(self.add_box(files[0]) if self._box_asked and not files[1:] else self.add(files))
        self._box_asked = False
        return True

    def advance(self, seconds: float, deadline: float) -> bool:
        changing = self.busy
        if self._comparing is None and not self.review.compared:
            self._comparing = self.shell.start(self.review.comparing())
        elif self._comparing and self._comparing.done:
            self._comparing = None
        self.view.advance(seconds)
        return changing

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_d or (event.key == pygame.K_ESCAPE and self.view.drawing):
            self._toggle_pen()
        elif event.key == pygame.K_ESCAPE:
            self.shell.screens.back()
        elif event.key == pygame.K_RETURN and self._foremost == "Play":
            self.shell.wait_for(self.play())
        elif event.key in (pygame.K_RETURN, pygame.K_l) and self.review.count:
            self.shell.wait_for(self.shell.screens.lead(self.review))
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._turn(1 if event.key == pygame.K_RIGHT else -1)

    def notice_room(self, kit: Kit) -> tuple[FRect, list[FRect]]:
        return self._layout(kit)[0], []

    def draw(self, kit: Kit) -> None:
        stage, foot = self._layout(kit)
        kit.fill(kit.window, theme.BACKDROP)
        self.view.draw(self.shot, stage, self.review)
        self._draw_header(kit)
        kit.fill(foot, theme.PANEL)
        kit.shield(foot)
        advice = DRAWING if self.view.drawing else self._advice()
        ink = theme.TEXT if self.view.drawing or self.shot.faults else theme.MUTED
        kit.spoken.append(advice)
        kit.paragraph(advice, foot.inflate(-32, -20), ADVICE_SIZE, ink, centred=True)
        row = FRect(16, foot.bottom - TARGET - 12, foot.width - 32, TARGET)
        adding, going = self._commands()
        if foot.width < TWO_ROWS:
            self._draw_pager(kit, row.move(0, -2 * ROW))
            kit.commands(adding, row.move(0, -ROW))
            adding = []
        elif foot.width < ONE_ROW:
            self._draw_pager(kit, row.move(0, -ROW))
        else:
            row.inflate_ip(min(0, WIDEST_ROW - row.width), 0)
            self._draw_pager(kit, pager := FRect(row.topleft, (PAGER_SHARE * row.width - 12, TARGET)))
            row = FRect(pager.right + 12, row.top, row.right - pager.right - 12, TARGET)
        pen, action = FRect(row.topleft, (TARGET, TARGET)), self.shot is not self.review.box
        kit.button(
            "Draw", pen, self._toggle_pen if action else None, "rename", "", on=self.view.drawing, key="D"
        )
        kit.commands(
            adding + going,
            FRect(pen.right + 6, row.top, row.width - TARGET - 6, TARGET),
            accent=self._foremost,
        )

    def _commands(self) -> tuple[list[Command], list[Command]]:
        """Those that add to the review, and those that go on from it."""
        review, shot, wait = self.review, self.shot, self.shell.wait_for
        if shot is review.box:
            box = Command("Replace the box picture", "picture", partial(self._choose, True))
        elif not (shot.pieces or any(part.holes for part in shot.built)):
            box = Command("Use as the box picture", "picture", lambda: wait(self._use_as_box(shot)))
        elif review.box:
            box = Command("Show the box picture", "picture", partial(self._turn, -1 - self._index))
        else:
            box = Command("Add the box picture", "picture", partial(self._choose, True))
        label = "Play" if not self._from_game else "Back to the game" if review.played else "Play anew"
        lead = Command(
            "Lead me", "hint", (lambda: wait(self.shell.screens.lead(review))) if review.count else None
        )
        play = Command("Play", "play", (lambda: wait(self.play())) if review.count else None, label=label)
        return [Command("Add a photo", "plus", partial(self._choose, False)), box], [lead, play]

    def _layout(self, kit: Kit) -> tuple[FRect, FRect]:
        """The photo's stage, and the foot beneath it."""
        window = kit.window
        # Taking up the pencil must not move the photo.
        lines = max(len(kit.wrap(text, window.width - 32, ADVICE_SIZE)) for text in (self._advice(), DRAWING))
        height = 24 + ROW * (1 + (window.width < ONE_ROW) + (window.width < TWO_ROWS)) + ADVICE_LINE * lines
        foot = FRect(0, window.bottom - height, window.width, height)
        return FRect(0, HEADER, window.width, foot.top - HEADER).inflate(-16, -8), foot

    def _advice(self) -> str:
        advice = review_words.advice(self.review, self.shot, "Tap" if self.shell.kit.touch else "Click")
        return "This review is not saved. " * self.shell.is_unsaved(self.review) + advice

    def _draw_header(self, kit: Kit) -> None:
        width, several = kit.window.width, len(self.review.pages) > 1
        title = review_words.title(self.review)
        draw_header(kit, title, self.shot.name, self.shell.screens.back, width, spare=2 * ROW)
        button = FRect(width - ROW, MARGIN, TARGET, TARGET)
        if several or self._undos:
            name = "Remove the box picture" if self.shot is self.review.box else "Remove this photo"
            kit.button(name, button, self._remove if several else None, "trash", "")
        if self._undos:
            kit.button(self._undos[-1][0], button.move(-ROW, 0), self._undo, "undo", "")

    def _draw_pager(self, kit: Kit, row: FRect) -> None:
        review, shot = self.review, self.shot
        if self.view.drawing and shot.place is not None:
            kit.button(
                "Look at the whole photo", row, lambda: self.shell.wait_for(self._look_within(None)), "fit"
            )
        elif len(review.pages) == 1 and shot.path and not (self._from_game or self._undos):
            cut = Command(CUT_IT, "", lambda: self.shell.wait_for(self._cut_instead(shot)))
            kit.commands([cut, Command(LOOSE, "", lambda: None, on=True)], row)
        else:
            draw_pager(kit, row, review_words.page(review, shot), self._turn if review.pages[1:] else None)

    def _turn(self, step: int) -> None:
        self._index = (self._index + step) % len(self.review.pages)
        self.view.drawing &= self.shot is not self.review.box

    def _choose(self, box: bool) -> None:
        self._box_asked = box
        self.shell.host.choose_files()

    def _use_as_box(self, shot: Shot) -> Work[None]:
        box = replace((yield from then(full_photo(self.shell, shot), box_shot)), name=shot.name)
        self._change("Undo the box picture", [each for each in self.review.shots if each is not shot], box)
        self._index = len(self.review.shots)

    def _remove(self) -> None:
        shots, box = [each for each in self.review.shots if each is not self.shot], self.review.box
        self._change("Put the photo back", shots, None if self.shot is box else box)

    def _change(self, undoing: str, shots: list[Shot], box: Shot | None) -> None:
        """`undoing` names the button that takes the change back."""
        review = self.review
        added = [shot for shot in shots if shot not in review.shots]
        self._undos.append((undoing, partial(self._restore, self._index, [*review.shots], review.box, added)))
        self._set(self._index, shots, box)

    def _undo(self) -> None:
        self._undos.pop()[1]()

    def _restore(self, index: int, shots: list[Shot], box: Shot | None, undone: list[Shot]) -> None:
        """Photos that were added since then stay."""
        self._set(index, shots + [each for each in self.review.shots if each not in shots + undone], box)

    def _set(self, index: int, shots: list[Shot], box: Shot | None) -> None:
        review = self.review
        review.shots, review.box, self.view.drawing = shots, box, False
        self._index = min(index, len(review.pages) - 1)
        review.edited()

    def _toggle_pen(self) -> None:
        self.view.drawing = not (self.view.drawing or self.shot is self.review.box)

    def _drawn(self, stroke: Complexes) -> None:
        points = resample(as_points(stroke), STROKE_POINTS, closed=False)
        loop = abs(stroke[-1] - stroke[0]) < LOOP_GAP * np.abs(np.diff(stroke)).sum()
        self.shell.wait_for(self._look_within(points) if loop else self._split(as_complex(points)))

    def _look_within(self, place: Floats | None) -> Work[None]:
        self._revise((yield from self.shot.searching((yield from full_photo(self.shell, self.shot)), place)))

    def _split(self, stroke: Complexes) -> Work[None]:
        self._revise((yield from self.shot.splitting(stroke)))

    def _revise(self, shot: Shot) -> None:
        shots = [shot if each is self.shot else each for each in self.review.shots]
        self._change("Undo the drawing", shots, self.review.box)

    def _tapped(self, point: complex) -> None:
        shot = self.shot
        if hits := shot.pieces_at(point) or shot.built_at(point):
            shot.dropped ^= {hits[-1]}
            self.review.edited()
        elif shot is not self.review.box and Box(0j, complex(*shot.size)).holds(point):
            self.shell.wait_for(add_missed(self.shell, self.review, shot, point))

    def _cut_instead(self, shot: Shot) -> Work[None]:
        assert shot.path
        file = UserFile(shot.name, shot.path)
        yield from self.shell.screens.set_up("", (yield from opening.read_picture(self.shell, file)), file)
        self.shell.start(self.shell.screens.discard(self.review))
