"""A hint's words, and its pieces enlarged, turned so that the sides in question face each other."""

import numpy as np
from pygame import FRect

from game.host.blending import BLEND
from game.table.hints import Hint
from game.table.puzzle import Puzzle
from game.ui.paint import LINE_HEIGHT
from game.ui.widgets import MARGIN, TARGET, Action, Kit
from game.view import marks, theme
from game.view.sprites import Sprites
from game.view.surfaces import pixel
from game.view.texture import Texture
from solver.geometry import spin
from solver.work import finish

# Layout pixels.
CELL, PADDING, WORDS_WIDTH, TEXT_SIZE, NAME_HEIGHT = 112, 12, 270, 14, 16
FULL_HEIGHT = 700  # a lower window gets smaller cells


class HintCard:
    def __init__(self, puzzle: Puzzle, texture: Texture, hint: Hint, names: list[str], words: str) -> None:
        self.names, self.colour = names, theme.WARNING if hint.kind == "wrong" else theme.ACCENT
        self.inks = [self.colour] * len(names)
        if hint.kind == "wrong":
            self.inks[2:] = [theme.ACCENT] * len(names[2:])  # the true mate
        self._puzzle, self._texture, self._words = puzzle, texture, words
        fits = puzzle.fits[list(hint.fits) if hint.shows_mates else []]
        self._pieces = np.concatenate([fits["piece"][:1], fits["mate"]]).astype(np.intp)
        spans = np.concatenate([fits["span"][:1], fits["mate_span"]])
        self._sides = [puzzle.stretch(*pair) for pair in zip(self._pieces, spans, strict=True)]
        # Outlines run clockwise, so a side that faces right runs down, and one that faces left runs up.
        chords = np.array([side[-1] - side[0] for side in self._sides], complex)
        chords[1:] *= -1
        self._angles = (90 - np.angle(chords, deg=True)).round() % 360
        self._sprites: Sprites | None = None

    def size(self, kit: Kit) -> tuple[float, float]:
        pieces, words = self._layout(kit)
        right = max(
            pieces.right + TARGET, words.right + (PADDING if words.top > TARGET > words.left else TARGET)
        )
        return right, max(TARGET, max(pieces.bottom, words.bottom) + PADDING)

    def draw(self, kit: Kit, rect: FRect, close: Action) -> FRect:
        pieces, words = (part.move(rect.topleft) for part in self._layout(kit))
        kit.card(rect)
        kit.paragraph(self._words, words, TEXT_SIZE)
        kit.spoken.append(self._words)
        kit.button(
            "Close the hint", FRect(rect.right - TARGET, rect.top, TARGET, TARGET), close, "close", "", "flat"
        )
        if len(self._pieces):
            self._draw_pieces(kit, pieces)
        return rect

    def _layout(self, kit: Kit) -> tuple[FRect, FRect]:
        """Where the pieces and the words lie in the card: side by side if there is room."""
        room, count = kit.window.width - 2 * MARGIN - PADDING - TARGET, len(self._pieces)
        cell = min(CELL * min(1, kit.window.height / FULL_HEIGHT + 0.2), room / max(1, count))
        pieces = FRect(PADDING, PADDING, count * cell, (cell + NAME_HEIGHT) * bool(count))
        beside = not count or pieces.width + PADDING + WORDS_WIDTH <= room
        width = WORDS_WIDTH if count and beside else min(room, kit.measure(self._words, TEXT_SIZE) + 2)
        words = FRect(
            pieces.bottomleft, (width, len(kit.wrap(self._words, width, TEXT_SIZE)) * TEXT_SIZE * LINE_HEIGHT)
        )
        if count and beside:
            words.midleft = pieces.right + PADDING, pieces.centery
        elif count:
            words.top += PADDING / 2
            pieces.centerx = max(pieces.centerx, words.centerx)
        return pieces, words

    def _draw_pieces(self, kit: Kit, row: FRect) -> None:
        cell, count = row.width / len(self._pieces), len(self._pieces)
        turned = self._puzzle.outlines[self._pieces] * spin(self._angles)[:, None]
        zoom = max(2, int(0.47 * cell * kit.scale / np.abs(turned.view(float)).max()))
        if self._sprites is None or self._sprites.zoom != zoom:
            self._sprites = Sprites(self._puzzle, self._texture, zoom)
        sprites = finish(self._sprites.get(self._pieces, self._angles, np.zeros(count, bool)))
        kit.panel(row, theme.HOVER, 10)
        for index, (sprite, side, angle) in enumerate(zip(sprites, self._sides, self._angles, strict=True)):
            spot = complex(row.left + (index + 0.5) * cell, row.top + cell / 2)
            centre = complex(*pixel(spot * kit.scale))
            kit.target.blit(sprite.face, pixel(centre - sprite.half * (1 + 1j)), special_flags=BLEND)
            marks.stroke(kit.target, centre + side * spin(angle) * zoom, self.inks[index], 2 * kit.scale)
            kit.text(
                self.names[index], (spot.real, row.bottom - 10), 12, self.inks[index], "center", bold=True
            )
