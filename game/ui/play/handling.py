"""What the player does to pieces, whether by mouse, finger or keys: select, lift, turn, drop and sort."""

from typing import TYPE_CHECKING

import numpy as np

from game.table import arranging
from game.table.joining import SNAP_DISTANCE, pull_off, snap
from game.table.table import MOST_TRAYS
from game.view.texture import Texture
from solver.arrays import Bools

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen

SNAP_PIXELS = 11  # so that small pieces need no finer aim than a hand has
WIDEST_SNAP = 0.42


class Handling:
    def __init__(self, play: "PlayScreen", texture: Texture) -> None:
        self._play, self._texture = play, texture
        self._table, self._scene = play.table, play.scene
        self.focus: int | None = None  # the piece last chosen
        self._held: Bools = np.zeros(play.table.puzzle.count, bool)
        self.pivot = 0j  # where on the table the hand took hold

    @property
    def holding(self) -> bool:
        return self._scene.hand is not None

    @property
    def chosen(self) -> Bools:
        """The selected pieces and the rest of their groups."""
        return self._table.members(self._scene.selected) & self._scene.visible

    @property
    def several(self) -> bool:
        return int((self.chosen & (self._table.group == self._table.everything)).sum()) > 1

    @property
    def can_pull(self) -> bool:
        table = self._table
        return table.puzzle.has_false_fits and self.focus is not None and table.sizes[self.focus] > 1

    def select(self, piece: int | None, add: bool = False) -> None:
        selected = self._scene.selected
        if not add:
            selected[:] = False
        if piece is not None:
            selected[piece] = not selected[piece]
        self.focus = piece if piece is not None and selected[piece] else None

    def select_all_of(self, pieces: Bools) -> None:
        self._scene.selected[:] = self._table.members(pieces) & self._scene.visible
        self.focus = next(iter(np.flatnonzero(self._scene.selected).tolist()), None)

    def lift(self, piece: int, at: complex, alone: bool = False) -> None:
        """Take up a piece's group, or the whole selection if it is part of that, or the piece alone."""
        self._play.begin_action()
        if alone and self._table.puzzle.has_false_fits:
            pull_off(self._table, [piece])
        if alone or not (self.chosen[piece] and self.several):
            self.select(None)
        self.focus, self.pivot = piece, at
        self._held = self.chosen | self._table.members(piece)
        self._scene.grab(self._held, at)

    def move_hand(self, at: complex) -> None:
        if hand := self._scene.hand:
            hand.at = hand.goal_at = at

    def drop(self, tray: int | None = None) -> None:
        """Lay down what is held: where it is, or in another tray."""
        hand, table = self._scene.hand, self._table
        if hand is None or self.focus is None:
            return
        elsewhere = tray is not None and tray != self._scene.tray
        table.carry(self._held, 0j if elsewhere else hand.at - self.pivot, hand.goal_turn, self.pivot)
        if tray is not None and elsewhere:
            self._put_away(self._held, tray)
        elif self.several or not self._snap(self.focus):
            self._play.app.sound("drop")
            if table.sizes[self.focus] == 1 and not self.several:
                self.select(self.focus)
        self._scene.release()

    def put_back(self) -> None:
        self._scene.release()

    def let_go(self) -> None:
        self.put_back()
        self.select(None)

    def turn(self, steps: float, piece: int | None = None) -> None:
        """Turn what is held, or else a piece's group, or else the selection, by clockwise steps."""
        table, degrees = self._table, steps * self._table.puzzle.turn_step
        if not degrees:
            return
        if hand := self._scene.hand:
            hand.goal_turn += degrees
        elif self.several and (piece is None or self.chosen[piece]):
            self._play.begin_action()
            group, chosen = table.group[self.chosen], table.position[self.chosen]
            counts = np.bincount(group)
            sums = np.bincount(group, chosen.real) + 1j * np.bincount(group, chosen.imag)
            table.carry(self.chosen, 0j, degrees, sums[counts > 0] / counts[counts > 0])
        elif (piece := self.focus if piece is None else piece) is not None:
            self._play.begin_action()
            table.carry(piece, 0j, degrees, table.position[piece])
            if self._snap(piece):
                return
        else:
            self._play.app.say("Choose a piece first, then turn it.")
            return
        self._play.app.sound("turn")

    def pull(self) -> None:
        """Take the chosen piece off its group, and lay it nearby."""
        if self.can_pull and self.focus is not None and not self.holding:
            self._play.begin_action()
            pull_off(self._table, [self.focus])
            table = self._table
            arranging.set_down(table, table.members(self.focus), self._scene.tray, table.position[self.focus])

    def send_to(self, tray: int) -> None:
        if self.holding:
            self.drop(tray)
        elif self.chosen.any() and tray != self._scene.tray:
            self._play.begin_action()
            self._put_away(self.chosen, tray)

    def add_tray(self) -> None:
        game = self._play.game
        if game.trays < MOST_TRAYS:
            game.trays += 1
            if self.holding or self.several:
                self.send_to(game.trays)
            else:
                self._play.app.say("Drag pieces onto a tray to put them away. Press a tray to look inside.")

    def tidy(self, by_colour: bool) -> None:
        """Lay the loose pieces of the selection, or of the whole table, in rows."""
        table, scene, some = self._table, self._scene, self.several
        loose = np.flatnonzero((self.chosen if some else table.tray == scene.tray) & (table.sizes == 1))
        if len(loose):
            self._play.begin_action()
            small = self._texture.levels[max(0, len(self._texture.levels) - 3)]
            keys = (
                arranging.colour_keys(table.puzzle, small)
                if by_colour
                else arranging.shape_keys(table.puzzle)
            )
            arranging.tidy(table, loose, keys, scene.area.width / scene.area.height, not (some or scene.tray))
            if not some:
                scene.fit()

    def _put_away(self, pieces: Bools, tray: int) -> None:
        arranging.set_down(self._table, pieces, tray, self._play.framing.centre_of(tray))
        self.select(None)
        self._play.app.sound("drop")

    def _snap(self, piece: int) -> bool:
        table, scene = self._table, self._scene
        reach = min(
            WIDEST_SNAP, max(SNAP_DISTANCE, SNAP_PIXELS * self._play.app.kit.scale / scene.camera.zoom)
        )
        before = table.group.copy()
        if not snap(table, piece, scene.visible, reach):
            return False
        self.select(None)
        self._play.effects.join(before)
        return True
