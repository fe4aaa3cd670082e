"""What the player does to pieces, whether by mouse, finger or keys: select, lift, turn and drop."""

import numpy as np

from game.table import arranging, trays
from game.table.joining import SNAP_DISTANCE, keep_apart, pull_off, snap
from game.table.play import Play
from game.ui.play.effects import Effects
from game.ui.play.framing import Framing
from game.ui.shell import Shell
from solver.arrays import Bools

MOUSE_AIM, FINGER_AIM = 11, 16  # layout pixels, so that small pieces need no finer aim than a hand has
WIDEST_SNAP = 0.45  # of a piece, and what a child always gets


class Handling:
    def __init__(self, shell: Shell, play: Play, framing: Framing, effects: Effects) -> None:
        self._shell, self._play, self._framing, self._effects = shell, play, framing, effects
        self._table, self._scene = play.table, framing.scene
        self.selecting = False  # the tool that makes a drag draw a box
        self._focus: int | None = None
        self._held: Bools = np.zeros(play.table.puzzle.count, bool)

    @property
    def focus(self) -> int | None:
        """The piece last chosen, while it is selected or held."""
        piece = self._focus
        return piece if piece is not None and (self.holding or self._scene.selected[piece]) else None

    @property
    def holding(self) -> bool:
        return self._scene.hand is not None

    @property
    def chosen(self) -> Bools:
        """The selected pieces that can move, and the rest of their groups."""
        table = self._table
        return table.members(self._scene.selected) & ~table.locked & (self._scene.visible | (table.tray > 0))

    @property
    def several(self) -> bool:
        return int((self.chosen & self._table.is_anchor).sum()) > 1

    @property
    def can_pull(self) -> bool:
        table = self._table
        return table.puzzle.has_false_fits and self.focus is not None and table.sizes[self.focus] > 1

    def begin_action(self) -> None:
        self.put_back()
        self._play.begin_action()

    def select(self, piece: int | None, add: bool = False) -> None:
        """A selection lies all on the table, or all in one tray."""
        selected, tray = self._scene.selected, self._table.tray
        selected &= add and (piece is None or tray == tray[piece])
        if piece is not None:
            selected[piece] = not selected[piece]
        self._focus = piece

    def select_all_of(self, pieces: Bools) -> None:
        self._scene.selected[:] = self._table.members(pieces & self._scene.visible) & ~self._table.locked
        self._focus = next(iter(np.flatnonzero(self._scene.selected).tolist()), None)

    def lift(self, piece: int, at: complex, alone: bool = False, marked: bool = False) -> None:
        """Take up a piece's group, or the whole selection if it is part of that, or the piece alone.

        `at` is the point of the table where the hand is. A `marked` piece keeps its halo.
        """
        table = self._table
        self.begin_action()
        if alone and table.puzzle.has_false_fits and not table.tray[piece]:
            pull_off(table, [piece])
        if alone or not (self.chosen[piece] and (marked if table.tray[piece] else self.several or marked)):
            self.select(None)
        self._focus = piece
        self._held = table.members(piece) | (self.chosen & (table.tray == 0))
        self._scene.grab(self._held, table.bounds(self._held).centre if table.tray[piece] else at)
        self.move_hand(at)

    def lift_or_drop(self) -> None:
        """For the keyboard, which has no pointer to show what is held."""
        table = self._table
        if self.holding:
            self.drop()
        elif (piece := self.focus) is not None and not table.locked[piece]:
            self.lift(
                piece, self._framing.centre if table.tray[piece] else table.position[piece], marked=True
            )

    def move_hand(self, at: complex) -> None:
        if hand := self._scene.hand:
            hand.at = hand.goal_at = at

    def drop(self, tray: int = 0, before: int | None = None) -> None:
        """Lay down what is held: where it is, or in a tray, before a piece there."""
        hand, table, piece = self._scene.hand, self._table, self.focus
        if hand is None or piece is None:
            return
        pivot, stays = self._scene.pivot, tray and tray == table.tray[piece]
        if hand.goal_turn or not tray:
            table.carry(
                self._held, 0j if tray else hand.at - pivot, hand.goal_turn, pivot, None if tray else 0
            )
        if stays and (before is None or self._held[before]):
            self.select(piece)
        elif tray:
            self._put_away(self._held, tray, before)
        else:
            if self.several or not self._snap(piece):
                self._shell.sound("drop")
                if table.sizes[piece] == 1 and not self.several:
                    self.select(piece)
            arranging.uncover(table, table.members(self._held))
            if self._scene.camera.fixed:
                arranging.keep_within(table, self._scene.camera.box_of(self._scene.area))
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
            self.begin_action()
            group, chosen = table.group[self.chosen], table.position[self.chosen]
            counts = np.bincount(group)
            sums = np.bincount(group, chosen.real) + 1j * np.bincount(group, chosen.imag)
            table.carry(self.chosen, 0j, degrees, sums[counts > 0] / counts[counts > 0])
        elif (piece := self.focus if piece is None else piece) is None:
            self._shell.say("Choose a piece first, then turn it.")
            return
        elif table.locked[piece]:
            return
        else:
            self.begin_action()
            table.carry(piece, 0j, degrees, table.position[piece])
            if not table.tray[piece] and self._snap(piece):
                return
        self._shell.sound("turn")

    def pull(self) -> None:
        """Take the chosen piece off its group, and lay it nearby."""
        if self.can_pull and (piece := self.focus) is not None and not self.holding:
            self.begin_action()
            table = self._table
            near = self._framing.centre if table.tray[piece] else table.position[piece]
            pull_off(table, [piece])
            arranging.set_down(table, table.members(piece), near)

    def send_to(self, tray: int) -> None:
        """Put what is held or selected in a tray or, with 0, on the table."""
        if self.holding:
            self.drop(tray)
        elif (pieces := self.chosen & (self._table.tray != tray)).any():
            self.begin_action()
            if tray:
                self._put_away(pieces, tray)
            else:
                arranging.set_down(self._table, pieces, self._framing.centre)

    def _put_away(self, pieces: Bools, tray: int, before: int | None = None) -> None:
        trays.put_away(self._table, pieces, tray, before)
        self.select(None)
        self._shell.sound("drop")

    def _snap(self, piece: int) -> bool:
        table, scene, kit = self._table, self._scene, self._shell.kit
        aim = (FINGER_AIM if kit.touch else MOUSE_AIM) * kit.scale / scene.camera.zoom
        reach = WIDEST_SNAP if self._play.game.for_child else min(WIDEST_SNAP, max(SNAP_DISTANCE, aim))
        before = table.group.copy()
        if not (snap(table, piece, scene.visible, reach) or table.locked[piece]):
            keep_apart(table, piece)
            return False
        self.select(None)
        self._effects.join(before)
        return True
