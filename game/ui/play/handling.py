"""What the player does to pieces, whether by mouse, finger or keys: select, lift, turn, drop and sort."""

import numpy as np

from game.table import arranging
from game.table.joining import SNAP_DISTANCE, pull_off, snap
from game.table.play import Play
from game.table.table import MOST_TRAYS
from game.ui.play.effects import Effects
from game.ui.play.framing import Framing
from game.ui.shell import Shell
from game.view.texture import Texture
from solver.arrays import Bools

SNAP_PIXELS = 11  # so that small pieces need no finer aim than a hand has
WIDEST_SNAP = 0.42


class Handling:
    def __init__(
        self, shell: Shell, play: Play, framing: Framing, effects: Effects, texture: Texture
    ) -> None:
        self._shell, self._play, self._framing, self._effects = shell, play, framing, effects
        self._table, self._scene, self._texture = play.table, framing.scene, texture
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
        """The selected pieces and the rest of their groups."""
        return self._table.members(self._scene.selected) & self._scene.visible

    @property
    def several(self) -> bool:
        return int((self.chosen & (self._table.group == self._table.everything)).sum()) > 1

    @property
    def can_pull(self) -> bool:
        table = self._table
        return table.puzzle.has_false_fits and self.focus is not None and table.sizes[self.focus] > 1

    def begin_action(self) -> None:
        self.put_back()
        self._play.begin_action()

    def select(self, piece: int | None, add: bool = False) -> None:
        selected = self._scene.selected
        if not add:
            selected[:] = False
        if piece is not None:
            selected[piece] = not selected[piece]
        self._focus = piece

    def select_all_of(self, pieces: Bools) -> None:
        self._scene.selected[:] = self._table.members(pieces & self._scene.visible) & self._scene.visible
        self._focus = next(iter(np.flatnonzero(self._scene.selected).tolist()), None)

    def lift(self, piece: int, at: complex, alone: bool = False, marked: bool = False) -> None:
        """Take up a piece's group, or the whole selection if it is part of that, or the piece alone."""
        self.begin_action()
        if alone and self._table.puzzle.has_false_fits:
            pull_off(self._table, [piece])
        if alone or not (self.chosen[piece] and (self.several or marked)):
            self.select(None)
        self._focus = piece
        self._held = self.chosen | self._table.members(piece)
        self._scene.grab(self._held, at)

    def lift_or_drop(self) -> None:
        """With no pointer to show what is held, it keeps its halo."""
        if self.holding:
            self.drop()
        elif (piece := self.focus) is not None:
            self.lift(piece, complex(self._table.position[piece]), marked=True)

    def move_hand(self, at: complex) -> None:
        if hand := self._scene.hand:
            hand.at = hand.goal_at = at

    def drop(self, tray: int | None = None) -> None:
        """Lay down what is held: where it is, or in another tray."""
        hand, table, piece = self._scene.hand, self._table, self.focus
        if hand is None or piece is None:
            return
        elsewhere = tray is not None and tray != self._scene.tray
        table.carry(
            self._held, 0j if elsewhere else hand.at - self._scene.pivot, hand.goal_turn, self._scene.pivot
        )
        if tray is not None and elsewhere:
            self._put_away(self._held, tray)
        else:
            if self.several or not self._snap(piece):
                self._shell.sound("drop")
                if table.sizes[piece] == 1 and not self.several:
                    self.select(piece)
            arranging.uncover(table, table.members(self._held))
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
        elif (piece := self.focus if piece is None else piece) is not None:
            self.begin_action()
            table.carry(piece, 0j, degrees, table.position[piece])
            if self._snap(piece):
                return
        else:
            self._shell.say("Choose a piece first, then turn it.")
            return
        self._shell.sound("turn")

    def pull(self) -> None:
        """Take the chosen piece off its group, and lay it nearby."""
        if self.can_pull and (piece := self.focus) is not None and not self.holding:
            self.begin_action()
            table = self._table
            pull_off(table, [piece])
            arranging.set_down(table, table.members(piece), self._scene.tray, table.position[piece])

    def send_to(self, tray: int) -> None:
        if self.holding:
            self.drop(tray)
        elif self.chosen.any() and tray != self._scene.tray:
            self.begin_action()
            self._put_away(self.chosen, tray)

    def add_tray(self) -> None:
        game = self._play.game
        if game.trays < MOST_TRAYS:
            game.trays += 1
            if self.holding or self.several:
                self.send_to(game.trays)
            else:
                self._shell.say("Drag pieces onto a tray to put them away. Press a tray to look inside.")

    def tidy(self, by_colour: bool) -> None:
        """Lay the loose pieces of the selection, or all that are in view, in order."""
        table, scene, some = self._table, self._scene, self.several
        loose = np.flatnonzero((self.chosen if some else scene.visible) & (table.sizes == 1))
        if not len(loose):
            return
        self.begin_action()
        small = self._texture.levels[max(0, len(self._texture.levels) - 3)]
        keys = arranging.colour_keys(table.puzzle, small) if by_colour else arranging.shape_keys(table.puzzle)
        # Hidden pieces still fill the room round the board, so the others go where there is some.
        near = complex(table.position[loose].mean()) if some or scene.tray or scene.border_only else None
        arranging.tidy(table, loose, keys, scene.area.width / scene.area.height, near)
        if not some:
            scene.fit()

    def _put_away(self, pieces: Bools, tray: int) -> None:
        arranging.set_down(self._table, pieces, tray, self._framing.centre_of(tray))
        self.select(None)
        self._shell.sound("drop")

    def _snap(self, piece: int) -> bool:
        table, scene = self._table, self._scene
        reach = min(WIDEST_SNAP, max(SNAP_DISTANCE, SNAP_PIXELS * self._shell.kit.scale / scene.camera.zoom))
        before = table.group.copy()
        if not snap(table, piece, scene.visible, reach):
            return False
        self.select(None)
        self._effects.join(before)
        return True
