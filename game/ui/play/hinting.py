"""The Hint button's three presses: a piece, then its mate and side, then the move."""

import math
from typing import TYPE_CHECKING

import numpy as np

from game.table.arranging import set_down
from game.table.hints import Hint, find_hint, follow_hint
from game.table.puzzle import Photos
from game.ui.play.inset import Inset, photo_inset
from game.ui.widgets import Kit
from game.view import marks, theme
from solver.arrays import Bools

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen

RIPPLE_SECONDS = 0.9
LEGIBLE_ZOOM = 40  # layout pixels to a piece

# For each kind of hint: what the first and second presses say, and what the button then offers.
WORDS = {
    "join": (
        ("Piece {piece} has a mate waiting.", "Show mate"),
        ("Piece {piece} fits piece {mates} along the marked sides.", "Join them"),
    ),
    "wrong": (
        ("Piece {piece} fits where it is, but no solution has it there.", "Show why"),
        ("The marked join, between pieces {piece} and {mates}, cannot stay.", "Take it off"),
    ),
    "unsure": (
        ("The solver is not sure where piece {piece} goes.", "Show guesses"),
        ("A guess: try the marked side of piece {piece} against {mates}.", "Close hint"),
    ),
}


class Hinting:
    def __init__(self, play: "PlayScreen") -> None:
        self._play = play
        self.hint: Hint | None = None
        self.stage = 0
        self._age = 0.0
        self._groups = play.table.group.copy()
        self._inset: Inset | None = None

    @property
    def label(self) -> str:
        return WORDS[self.hint.kind][self.stage][1] if self.hint else "Hint"

    @property
    def busy(self) -> bool:
        return self.hint is not None and self._age < RIPPLE_SECONDS

    @property
    def pieces(self) -> list[int]:
        """Those shown so far."""
        own, other = self._play.table.puzzle.fit_ends
        fits = list(self.hint.fits) if self.hint else []
        return [*own[fits[:1]].tolist(), *other[fits if self.stage else []].tolist()]

    def ask(self) -> None:
        self._play.with_true_fits(self._press)

    def dismiss(self) -> None:
        self.hint = self._inset = None

    def advance(self, seconds: float) -> bool:
        """A hint stays while the player works toward it, and goes when any group changes."""
        busy, self._age = self.busy, self._age + seconds
        if self.hint and not np.array_equal(self._groups, self._play.table.group):
            self.dismiss()
        return busy

    def draw(self, kit: Kit) -> None:
        if self.hint is None:
            return
        play, puzzle = self._play, self._play.table.puzzle
        colour = theme.WARNING if self.hint.kind == "wrong" else theme.ACCENT
        outlines = [play.on_screen(piece, puzzle.outlines[piece]) for piece in self.pieces]
        for outline in outlines:
            marks.stroke(
                kit.target, outline, theme.WHITE if self.stage else colour, 2 * kit.scale, closed=True
            )
        for fit in puzzle.fits[list(self.hint.fits) if self.stage else []]:
            here = play.on_screen(fit["piece"], puzzle.stretch(fit["piece"], fit["span"]))
            there = play.on_screen(fit["mate"], puzzle.stretch(fit["mate"], fit["mate_span"]))
            marks.dotted_line(kit.target, here.mean(), there.mean(), colour, kit.scale)
            for side in (here, there):
                marks.stroke(kit.target, side, colour, 4 * kit.scale)
        for name, outline in zip(self._names(), outlines, strict=True):
            kit.badge(
                name, kit.layout(outline.mean()), colour, 13 if play.scene.camera.zoom > 50 * kit.scale else 9
            )
        if self.busy and play.scene.eased:
            radius = play.scene.camera.zoom * 0.8 + 130 * kit.scale * (1 - self._age / RIPPLE_SECONDS) ** 3
            ring = outlines[-1].mean() + radius * np.exp(2j * math.pi * np.arange(48) / 48)
            marks.stroke(kit.target, ring, colour, 2 * kit.scale, closed=True)
        # The words and the photo keep clear of what they point at.
        area, centres = play.framing.area, np.array([outline.mean() / kit.scale for outline in outlines])
        lines = [area.bottom - 12, area.centery + 20 if self._inset else area.top + 70]
        if self._inset:
            corners = area.topleft, area.topright
            self._inset.draw(kit, area, max(corners, key=lambda spot: np.abs(centres - complex(*spot)).min()))
        if not play.app.notice:
            piece, *mates = self._names()
            words = WORDS[self.hint.kind][self.stage][0].format(piece=piece, mates=", then ".join(mates))
            kit.message(words, next((y for y in lines if np.abs(centres.imag - y + 20).min() > 60), lines[0]))

    def _names(self) -> list[str]:
        """Photographed pieces go by their numbers in the guide."""
        numbered = isinstance(self._play.table.puzzle.source, Photos)
        return [str(piece + 1) if numbered else "ABCD"[index] for index, piece in enumerate(self.pieces)]

    def _press(self, true: Bools) -> None:
        play, table = self._play, self._play.table
        play.begin_action()
        self.advance(0)
        if self.hint is None or play.handling.focus not in (None, *self.pieces):
            self.hint, self.stage = find_hint(table, true, play.handling.focus), 0
            if self.hint is None:
                play.app.say("The solver has nothing more to offer.")
                return
            play.game.hints += 1
            self._groups = table.group.copy()
            play.handling.select(None)
        elif self.stage == 0:
            self.stage = 1
        else:
            self._make_move(true, self.hint)
            return
        self._show()

    def _show(self) -> None:
        play, table, scene = self._play, self._play.table, self._play.scene
        play.framing.look_in(int(table.tray[self.pieces[0]]))
        elsewhere = table.members(self.pieces) & (table.tray != scene.tray)
        if elsewhere.any():
            set_down(table, elsewhere, scene.tray, table.position[self.pieces[0]])
        scene.border_only &= bool(scene.visible[self.pieces].all())
        scene.reveal(table.bounds(self.pieces), LEGIBLE_ZOOM * play.app.kit.scale)
        if isinstance(table.puzzle.source, Photos):
            self._inset = photo_inset(table.puzzle.source, self.pieces, self._close_inset)
        self._age = 0
        play.app.hush()
        play.app.sound("hint")

    def _close_inset(self) -> None:
        self._inset = None

    def _make_move(self, true: Bools, hint: Hint) -> None:
        play, table, piece = self._play, self._play.table, self.pieces[0]
        self.dismiss()
        if hint.kind != "unsure":
            before = table.group.copy()
            follow_hint(table, true, hint)
            if hint.kind == "join":
                play.effects.join(before, delay=play.scene.flight_seconds * 0.7)
                play.scene.reveal(table.bounds([piece]))
