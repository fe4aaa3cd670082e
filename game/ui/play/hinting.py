"""Shows a hint: marks on its pieces, a card that enlarges them, and their places on the photos."""

import math

import numpy as np
from pygame import FRect

from game.table.hints import is_hole, rivals
from game.table.play import Play
from game.ui.play.effects import Effects
from game.ui.play.framing import Framing
from game.ui.play.handling import Handling
from game.ui.play.hint_card import HintCard
from game.ui.play.inset import Inset, photo_inset
from game.ui.play.lesson_words import reason
from game.ui.shell import Shell
from game.ui.widgets import MARGIN, Kit, clear_spot
from game.view import marks, theme
from game.view.camera import fitting_zoom
from game.view.surfaces import Colour
from game.view.texture import Texture
from solver.geometry import Box

RIPPLE_SECONDS, RIPPLE_PIXELS = 0.9, 130
LEGIBLE_ZOOM = 28  # layout pixels to a piece
BADGE_ROOM = 26  # layout pixels

# For each kind of hint: what the first and second presses say, and what the button then offers.
WORDS = {
    "join": (
        ("{piece} has a mate waiting.", "Show mate"),
        ("{piece} fits {mates}. {reason}", "Join them"),
    ),
    "wrong": (
        ("{piece} fits where it is, but the solver’s solution has it elsewhere.", "Show why"),
        (
            "{mate} is only one of {rivals} fits for the marked side of {piece}. "
            "The solver placed every piece with {last} there instead.",
            "Take it off",
        ),
    ),
    "unsure": (
        ("The solver is not sure what goes next to {piece}.", "Show guesses"),
        ("A guess: against the marked side of {piece}, try {mates}.", "Close hint"),
    ),
}


class Hinting:
    def __init__(
        self,
        shell: Shell,
        play: Play,
        framing: Framing,
        handling: Handling,
        effects: Effects,
        texture: Texture,
    ) -> None:
        self._shell, self._play, self._framing, self._scene = shell, play, framing, framing.scene
        self._handling, self._effects, self._texture = handling, effects, texture
        self._age = math.inf
        self._card: HintCard | None = None
        self._inset: Inset | None = None

    @property
    def label(self) -> str:
        hint = self._play.hint
        return WORDS[hint.kind][hint.shows_mates][1] if hint else ""

    @property
    def busy(self) -> bool:
        return self._play.hint is not None and self._age < RIPPLE_SECONDS

    @property
    def pieces(self) -> list[int]:
        return self._play.hint.pieces(self._play.table.puzzle) if self._play.hint else []

    def press(self) -> None:
        play, table = self._play, self._play.table
        self._handling.put_back()
        groups = table.group.copy()
        hint = play.press_hint(self._handling.focus)
        self._handling.select(None)
        if hint is None:
            self._shell.say("The solver has nothing more to offer.")
        elif play.hint:
            self._show(WORDS[hint.kind][hint.shows_mates][0])
        elif hint.kind == "join":
            piece = hint.pieces(table.puzzle)[0]
            self._effects.join(groups, flown=True)
            board, scene = table.puzzle.board, self._scene
            whole = table.locked[piece] and fitting_zoom(board, scene.area) >= scene.camera.zoom
            scene.reveal(board.grown(-0.25) if whole else table.bounds([piece]))

    def tapped(self, point: complex) -> None:
        """A tap on a built part's gap asks what fits there."""
        if hint := self._play.ask_about_gap(point):
            self._show(WORDS[hint.kind][True][0])
        elif is_hole(self._play.table, point):
            self._shell.say("None of the pieces in the photos fits this hole.")

    def advance(self, seconds: float) -> bool:
        busy, self._age = self.busy, self._age + seconds
        return busy

    def draw(self, kit: Kit) -> list[FRect]:
        """Returns what nothing else may cover."""
        hint, scene, puzzle = self._play.hint, self._scene, self._play.table.puzzle
        if hint is None or self._card is None:
            return []
        colour, visible = self._card.colour, scene.visible
        outlines = {
            name: scene.on_screen(piece, puzzle.outlines[piece])
            for name, piece in zip(self._card.names, self.pieces, strict=True)
            if visible[piece]
        }
        if not scene.hand:
            self._draw_marks(kit, self._card.inks)
        if self.busy and scene.eased and outlines:
            radius = (
                0.8 * scene.camera.zoom + RIPPLE_PIXELS * kit.scale * (1 - self._age / RIPPLE_SECONDS) ** 3
            )
            ring = [*outlines.values()][-1].mean() + radius * np.exp(2j * math.pi * np.arange(48) / 48)
            marks.stroke(kit.target, ring, colour, 2 * kit.scale, closed=True)
        area, taken = self._framing.area, [kit.rect_around(outline) for outline in outlines.values()]
        for name, rect in zip(outlines, taken.copy(), strict=True):
            ink = self._card.inks[self._card.names.index(name)]
            taken.append(kit.badge_beside(name, rect, area, taken, ink))
        taken.append(self._card.draw(kit, clear_spot(self._card.size(kit), area, taken), self._play.stop))
        if self._inset:
            taken.append(self._inset.place(area, taken))
            self._inset.draw(kit)
        return taken

    def draw_held(self, kit: Kit) -> None:
        """While a piece is in the hand, the marks go over it."""
        if self._play.hint and self._card and self._scene.hand:
            self._draw_marks(kit, self._card.inks)

    def _draw_marks(self, kit: Kit, inks: list[Colour]) -> None:
        hint, scene, puzzle, visible = (
            self._play.hint,
            self._scene,
            self._play.table.puzzle,
            self._scene.visible,
        )
        assert hint
        for piece in filter(visible.__getitem__, self.pieces):
            outline = scene.on_screen(piece, puzzle.outlines[piece])
            ink = theme.WHITE if hint.shows_mates else inks[0]
            marks.stroke(kit.target, outline, ink, 2 * kit.scale, closed=True)
        for fit, colour in zip(puzzle.fits[list(hint.fits)], inks[1:], strict=False):
            if visible[fit["piece"]] and visible[fit["mate"]]:
                here = scene.on_screen(fit["piece"], puzzle.stretch(fit["piece"], fit["span"]))
                there = scene.on_screen(fit["mate"], puzzle.stretch(fit["mate"], fit["mate_span"]))
                marks.dotted_line(kit.target, here.mean(), there.mean(), colour, kit.scale)
                for side in (here, there):
                    marks.stroke(kit.target, side, colour, min(4 * kit.scale, 1 + scene.camera.zoom / 16))

    def _show(self, words: str) -> None:
        shell, table, scene, pieces = self._shell, self._play.table, self._scene, self.pieces
        hint, photos = self._play.hint, table.puzzle.source.photos
        assert hint
        scene.border_only &= bool(scene.visible[pieces].all())
        # Loose photographed pieces go by their numbers in the guide.
        built = table.puzzle.parts[pieces].tolist()
        names = [str(p + 1) if photos and not built[i] else "ABCD"[i] for i, p in enumerate(pieces)]
        phrases = [f"the built part at {n}" if b else f"piece {n}" for n, b in zip(names, built, strict=True)]
        if built[0] and hint.kind == "join" and hint.shows_mates:
            phrases.reverse()
        words = words.format(
            piece=phrases[0],
            mate=phrases[hint.shows_mates],
            mates=", then ".join(phrases[1:]),
            last=names[-1],
            rivals=rivals(table.puzzle, hint.fits[0]),
            reason=reason(hint.finding, f"{names[0]}’s marked") if hint.finding else "",
        )
        self._card = HintCard(table.puzzle, self._texture, hint, names, words[0].upper() + words[1:].rstrip())
        self._inset = (
            photo_inset(photos, dict(zip(names, pieces, strict=True)), self._close_inset) if photos else None
        )
        self._reveal(table.bounds(pieces), self._card.size(shell.kit))
        self._age = 0
        shell.notice = shell.notice if shell.notice and shell.notice.warning else None
        shell.sound("hint")

    def _reveal(self, box: Box, card: tuple[float, float]) -> None:
        """Bring the pieces into view with room for the card and the photos, moving only if need be."""
        kit, scene, area = self._shell.kit, self._scene, self._framing.area
        outlines = scene.table.puzzle.outlines
        taken = [kit.rect_around(scene.on_screen(piece, outlines[piece])) for piece in self.pieces]
        taken = [rect.inflate(2 * BADGE_ROOM, 2 * BADGE_ROOM) for rect in taken]
        spots = [clear_spot(card, area, taken)]
        spots += [self._inset.place(area, taken + spots)] if self._inset else []
        crowded = any(spot.collidelist(taken) >= 0 for spot in spots)
        seen, zoom = scene.camera.box_of(scene.area), scene.camera.zoom / kit.scale
        if not crowded and seen.holds(box.low) and seen.holds(box.high) and zoom >= LEGIBLE_ZOOM:
            return
        free = area.copy()
        free.height -= card[1] + MARGIN
        if self._inset:
            photo = self._inset.place(area, [], corner="topright")
            if area.width > area.height:
                free.width = photo.left - free.left
            else:
                free.top, free.height = photo.bottom, free.bottom - photo.bottom
        free.size = (
            max(BADGE_ROOM, free.width - 2 * BADGE_ROOM),
            max(BADGE_ROOM, free.height - 2 * BADGE_ROOM),
        )
        scene.reveal(box, LEGIBLE_ZOOM * kit.scale, kit.device(free.move(BADGE_ROOM, BADGE_ROOM)))

    def _close_inset(self) -> None:
        self._inset = None
