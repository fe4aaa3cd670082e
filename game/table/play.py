"""A game in play. One mode says who has the table: the player, the solver, a replay, or nobody."""

import math
from dataclasses import dataclass, replace
from typing import TypeAlias

from game.table import hints
from game.table.autosolve import AutoSolve
from game.table.board import present
from game.table.game import Game
from game.table.hints import Hint
from game.table.replay import Replay
from game.table.watching import Watching
from solver.arrays import Bools
from solver.work import Work


@dataclass
class Playing:
    hint: Hint | None = None


class Ended:
    """All that the solver vouches for is joined. If the puzzle is whole, it is finished."""


Mode: TypeAlias = Playing | Watching | Replay | Ended


class Play:
    def __init__(self, game: Game) -> None:
        self.game, self.table = game, game.table
        self.mode: Mode = Ended() if self.table.finished else Playing()
        self.true: Bools | None = None  # which fits belong to the solution, once `solving` has run
        self._seen = self.table.revision, self._reached()

    @property
    def hint(self) -> Hint | None:
        return self.mode.hint if isinstance(self.mode, Playing) else None

    def solving(self) -> Work[None]:
        """Must run before Hint or Auto-solve. A Fiendish puzzle may have to wait for it."""
        if self.true is None:
            self.true = yield from self.table.puzzle.source.true_fits(self.table.puzzle)

    def begin_action(self) -> None:
        """Call before any move of the player's: it takes the table back from the solver."""
        if isinstance(self.mode, Watching):
            self.mode = Playing()
        self.table.history.begin_action()

    def stop(self) -> None:
        """End a hint, Auto-solve or a replay."""
        if isinstance(self.mode, Replay):
            self.mode.end()
            self.mode = Ended()
        elif not isinstance(self.mode, Ended):
            self.mode = Playing()

    def play_on(self) -> None:
        self.stop()
        self.mode = Playing()

    def watch(self) -> Watching:
        assert self.true is not None
        self.stop()
        self.game.timed = False
        self.mode = Watching(AutoSolve(self.table, self.true))
        return self.mode

    def replay(self) -> None:
        self.stop()
        self.mode = Replay(self.game)

    def press_hint(self, selected: int | None) -> Hint | None:
        """Show a piece, then its mate, then make the move. Returns the hint concerned, if there is any."""
        assert self.true is not None
        self._follow_table()
        self.begin_action()
        hint = self.hint
        if hint is None:
            hint = hints.find_hint(self.table, self.true, selected)
            self.game.hints += hint is not None
        elif not hint.shows_mates:
            hint = replace(hint, shows_mates=True)
        else:
            self.mode = Playing()
            hints.follow_hint(self.table, self.true, hint)
            return hint
        self.mode = Playing(hint)
        if hint:
            hints.bring_out(self.table, hint.pieces(self.table.puzzle))
        return hint

    def ask_about_gap(self, point: complex) -> Hint | None:
        if hint := hints.hint_for_gap(self.table, point):
            self.begin_action()
            self.mode = Playing(hint)
            self.game.hints += 1
            hints.bring_out(self.table, hint.pieces(self.table.puzzle))
        return hint

    def advance(self, seconds: float, deadline: float = math.inf, attended: bool = True) -> None:
        """Let time pass. The clock runs only while the player attends."""
        mode = self.mode
        if isinstance(mode, Replay):
            if not mode.advance(seconds):
                self.stop()
            return
        if attended and not (isinstance(mode, Ended) or self.table.finished):
            self.game.seconds += seconds
        if isinstance(mode, Watching):
            mode.advance(seconds, deadline)
            if mode.ended:
                self.stop()
        self._follow_table()

    def _follow_table(self) -> None:
        table, (revision, before) = self.table, self._seen
        if table.revision == revision:
            return
        reached = self._reached()
        if reached > before:
            self.mode = Ended()
            if not table.history.can_redo:
                present(table)
        elif (reached < before and isinstance(self.mode, Ended)) or (
            self.hint and not self.hint.stands(table)
        ):
            self.mode = Playing()
        self._seen = table.revision, reached

    def _reached(self) -> int:
        """0 while a certain join is open, 1 once none is, and 2 if every piece is then in one group."""
        return self.table.certain_joined * (1 + (self.table.group_count == 1))
