"""One step on the screen: where the piece is, how it turns, and where it goes."""

from collections.abc import Callable, Sequence
from functools import partial

import pygame
from pygame import FRect

from game.host.blending import BLEND
from game.lead.links import Link
from game.lead.sights import Sight, Sights
from game.ui.lead import words
from game.ui.lead.faces import Faces
from game.ui.lead.pane import TABLE, Pane
from game.ui.widgets import TARGET, Kit, split
from game.view import marks, theme
from game.view.surfaces import pixel
from solver.arrays import Floats, Ints
from solver.geometry import Pose, as_complex

CAPTION, WORDS, GAP = 28, 84, 8  # WORDS is the height of a headline and three lines
BAND, COLUMN, COLUMN_SHARE = 128, (176, 260), 0.2  # between the panes: its height, or its width
CAPTION_SIZE = 15  # unless it must shrink to fit
TURNED_JOIN = 3.5  # layout pixels
ORDINALS = ("Best", "2nd", "3rd")


class StepView:
    def __init__(
        self, kit: Kit, tapped: Callable[[Sight, complex], None], enlarge: Callable[[Sight], None]
    ) -> None:
        self._kit, self._faces, self._enlarge = kit, Faces(kit), enlarge
        self.find, self.place = Pane(kit, self._faces, tapped), Pane(kit, self._faces, tapped)
        self.whole = Pane(kit, self._faces, tapped)  # for a photo by itself
        self.words = words.Words("", "", "", "")
        self._piece, self._guess = 0, False

    def show(self, sights: Sights, link: Link) -> None:
        self._piece, self._guess = link.piece, not link.certain
        self.find.show(sights.to_find(link.piece))
        self.place.show(sights.of_step(link))
        self.words = words.of_step(sights, link, self.place.sight)

    def show_placed(self, sights: Sights, piece: int) -> None:
        self._piece, self._guess, self.words = piece, False, words.of_placed(sights, piece)
        self.find.show(sights.in_photo(piece))
        self.place.show(sights.to_find(piece))

    def draw(
        self, sights: Sights, area: FRect, choices: Sequence[Link], chosen: int, choose: Callable[[int], None]
    ) -> None:
        kit, said, (first, band, second) = self._kit, self.words, layout(area)
        for pane, rect, caption, name in (
            (self.find, first, said.find, "Show the whole photo"),
            (self.place, second, said.place, "Show the whole place"),
        ):
            size = min(
                CAPTION_SIZE,
                int(CAPTION_SIZE * (rect.width - GAP) / kit.measure(caption, CAPTION_SIZE, True)),
            )
            kit.text(caption, (rect.left + 2, rect.top - CAPTION / 2), size, bold=True, width=rect.width)
            pane.draw(sights, rect)
            pane.draw_map(sights, rect, name, partial(self._enlarge, pane.sight))
        kit.spoken.append(f"{said.find}. {said.headline}. {said.detail} {said.place}.")
        rows = TARGET + GAP if choices[1:] else 0
        if band.width > band.height:
            face = FRect(band.topleft, (min(band.height, band.width / 3), band.height))
            text = FRect(face.right + 12, band.top, band.right - face.right - 12, band.height)
        else:
            side = min(band.width, band.height - WORDS - rows)
            face = FRect(band.left, band.top + (band.height - side - WORDS - rows) / 2, band.width, side)
            text = FRect(band.left, face.bottom, band.width, WORDS + rows)
        self._draw_turned(sights, face)
        lines = len(kit.wrap(said.detail, text.width, 13))
        top = text.top + max(0, text.height - rows - 26 - 18 * lines) / 2
        kit.text(
            said.headline, (text.left, top + 11), 17, theme.ACCENT if self._guess else theme.TEXT, bold=True
        )
        kit.paragraph(said.detail, text.move_to(top=top + 25), 13, theme.MUTED)
        if rows:
            self._draw_choices(
                sights, FRect(text.left, text.bottom - TARGET, text.width, TARGET), choices, chosen, choose
            )

    def _draw_turned(self, sights: Sights, rect: FRect) -> None:
        sight = self.place.sight
        if (pose := (sight.laid | sight.moving).get(self._piece)) is not None:
            self._kit.panel(rect, TABLE)
            self._draw_face(sights, self._piece, pose, rect.inflate(-14, -14), sight.joining)

    def _draw_choices(
        self, sights: Sights, row: FRect, choices: Sequence[Link], chosen: int, choose: Callable[[int], None]
    ) -> None:
        """Pieces for one place show their faces, and places for one piece their rank."""
        kit, faces = self._kit, choices[0].piece != choices[1].piece
        for index, (link, cell) in enumerate(zip(choices, split(row, len(ORDINALS), 6), strict=False)):
            name = ORDINALS[index]
            kit.button(name, cell, partial(choose, index), label="" if faces else name, on=index == chosen)
            if faces:
                self._draw_face(sights, link.piece, sights.pose_seen(link), cell.inflate(-6, -6), [])

    def _draw_face(self, sights: Sights, piece: int, pose: Floats, rect: FRect, runs: list[Ints]) -> None:
        """Only turned: the slant of a lid would make it hard to know."""
        kit, room, view = self._kit, self._kit.device(rect), sights.route.laid.things[piece]
        outline = as_complex(view.outline)
        turn = Pose.fit(outline, sights.outline(piece, pose))
        face, box = self._faces.of(view, turn.matrix(), min(room.size))
        scale = min(room.width / box.size.real, room.height / box.size.imag)
        corner = complex(*room.center) - box.size * scale / 2
        face = pygame.transform.smoothscale(face, pixel(box.size * scale))
        kit.target.blit(face, pixel(corner), special_flags=BLEND)
        for run in runs:
            side = (turn.apply(outline[run]) - box.low) * scale + corner
            marks.stroke(kit.target, side, theme.BUILT, TURNED_JOIN * kit.scale)


def layout(area: FRect) -> tuple[FRect, FRect, FRect]:
    """The two panes, each with room for a caption above it, and the band between them."""
    if area.width > area.height:
        middle = min(max(COLUMN[0], COLUMN_SHARE * area.width), COLUMN[1])
        first = FRect(
            area.left, area.top + CAPTION, (area.width - middle) / 2 - 1.5 * GAP, area.height - CAPTION
        )
        band = FRect(0, area.top + GAP / 2, middle, area.height - GAP / 2).move_to(centerx=area.centerx)
        return first, band, first.move_to(right=area.right)
    height = (area.height - BAND - GAP) / 2 - CAPTION
    first = FRect(area.left, area.top + CAPTION, area.width, height)
    return first, FRect(area.left, first.bottom + GAP, area.width, BAND), first.move_to(bottom=area.bottom)
