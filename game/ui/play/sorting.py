"""Sorting: tidying the table or a tray, keeping trays, and finding pieces that look alike."""

import math
from functools import cached_property

import numpy as np

from game.table import arranging, trays
from game.table.looks import Looks, shape_keys
from game.table.play import Play
from game.ui.play.framing import Framing
from game.ui.play.handling import Handling
from game.ui.shell import Shell
from game.view.texture import Texture
from solver.arrays import Floats

LOOKS_UNIT = 6  # the fewest pixels to a piece at which colours are read
FILLED = 0.5  # a gap is filled by a piece this near to it


class Sorting:
    def __init__(
        self, shell: Shell, play: Play, framing: Framing, handling: Handling, texture: Texture
    ) -> None:
        self._shell, self._game, self._table, self._handling = shell, play.game, play.table, handling
        self._scene, self._strip, self._texture = framing.scene, framing.strip, texture
        self._followed = play.table.revision
        self.picking = False  # whether the next tap chooses what the strip's pieces should look like
        self.gap: complex | None = None  # the gap that they suit, if it is a gap

    @property
    def showing_alike(self) -> bool:
        return self.picking or self._strip.unlike is not None

    def tidy(self, by_colour: bool) -> None:
        """Lay the loose pieces of the selection, or all that are in view and in the open tray, in order."""
        table, scene, handling = self._table, self._scene, self._handling
        keys, some = self._keys(by_colour), handling.several
        loose = np.flatnonzero((handling.chosen if some else table.loose) & scene.visible & table.loose)
        handling.begin_action()
        if self._strip.tray and not (some and len(loose)):
            trays.put_away(table, table.tray == self._strip.tray, self._strip.tray, keys=keys)
        if len(loose) and (some or scene.border_only):
            # Hidden pieces still fill the room round the board, so these go where there is some.
            arranging.lay_in_rows(table, loose, keys, complex(table.position[loose].mean()))
        elif len(loose):
            arranging.deal_again(table, loose, keys, self._aspect)
        if len(loose) and not some:
            scene.fit()

    def toggle_border(self) -> None:
        self._handling.begin_action()
        self._handling.select(None)
        self._strip.border_only = self._scene.border_only = not (
            self._strip.border_only or self._scene.border_only
        )

    def toggle_strip_border(self) -> None:
        self._strip.border_only = not self._strip.border_only

    def toggle_alike(self) -> None:
        """With a piece selected it is the model. Otherwise the next tap chooses one, or a gap."""
        was_on, self.picking, self.gap = self.showing_alike, False, None
        self._strip.show_alike(None)
        if not was_on and (piece := self._handling.focus) is not None:
            self._strip.show_alike(self._looks.unlike_piece(piece))
        elif not was_on:
            self.picking = True
            press = "Tap" if self._shell.kit.touch else "Click"
            self._shell.say(f"{press} a piece or a gap, to see the pieces that look like it.")

    def tapped(self, piece: int | None, point: complex) -> bool:
        """Returns whether a tap on a piece, or else on this point of the table, chose a model."""
        if piece is not None and self.picking:
            self.gap, unlike = None, self._looks.unlike_piece(piece)
        elif (
            piece is None
            and self.showing_alike
            and (rim := self._looks.unlike_rim(self._table, point)) is not None
        ):
            self.gap, unlike = point, rim
        else:
            return False
        self.picking, self._shell.notice = False, None
        self._strip.show_alike(unlike)
        return True

    def follow_table(self) -> None:
        """Once a filter has done its job, the strip shows all again."""
        table, strip = self._table, self._strip
        if table.revision == self._followed:
            return
        self._followed = table.revision
        strip.border_only &= self._scene.border_only or bool(
            (table.puzzle.on_border & (table.tray > 0)).any()
        )
        if (
            self.gap is not None
            and (np.abs(table.position[~table.loose & (table.tray == 0)] - self.gap) < FILLED).any()
        ):
            self.gap = None
            self._strip.show_alike(None)

    def add_tray(self) -> None:
        if tray := trays.add(self._game):
            filled = self._handling.holding or self._handling.several
            if filled:
                self._handling.send_to(tray)
            if filled or not self._strip.tray:
                self._strip.open(tray)

    def fill_tray(self) -> None:
        self._handling.begin_action()
        trays.put_away(self._table, self._table.loose & self._scene.visible, self._strip.tray)
        self._scene.fit()

    def tip_out(self) -> None:
        self._handling.begin_action()
        trays.tip_out(self._table, self._strip.tray, self._aspect)
        self._scene.fit()

    def remove_tray(self) -> None:
        tray = self._strip.tray
        if (self._table.tray == tray).any():
            self.tip_out()
        if tray in self._game.trays:
            self._game.removed_trays[tray] = self._game.trays.pop(tray)

    def rename_tray(self, name: str) -> None:
        self._game.trays[self._strip.tray] = name

    @cached_property
    def _looks(self) -> Looks:
        level = int(math.log2(max(1, self._table.puzzle.art.unit / LOOKS_UNIT)))
        return Looks(self._table.puzzle, self._texture.levels[min(level, len(self._texture.levels) - 1)])

    @property
    def _aspect(self) -> float:
        return self._scene.area.width / self._scene.area.height

    def _keys(self, by_colour: bool) -> Floats:
        return self._looks.colour_keys() if by_colour else shape_keys(self._table.puzzle)
