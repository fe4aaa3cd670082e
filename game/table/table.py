"""Where every piece lies now, and the three ways in which that changes: carry, join and split."""

from typing import Any

import numpy as np

from game.table.history import ENTRY, STARTS_ACTION, History
from game.table.puzzle import MADE_DEGREES, MADE_DISTANCE, Puzzle, Records, are_made
from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Box, encloses, shortest_turn, spin

MOST_TRAYS = 6
ALMOST = 0.99  # the most progress that shows as less than 100%
_CLASS_BITS = 48  # above any depth times a count
_BOARD_LAYER = np.int64(-1 << 56)


def size_classes(sizes: Ints) -> Ints:
    """Sizes by doublings, so that a growing group seldom changes its layer and needs repainting."""
    return np.frexp(sizes)[1].astype(np.int64)


class Table:
    """Arrays with one value a piece, which follow the history. Read them; change them through methods."""

    def __init__(self, puzzle: Puzzle, history: History, has_board: bool = False) -> None:
        self.puzzle = puzzle
        self.has_board = has_board  # whether a piece that is laid in its right place stays there
        self.history = history
        self.revision = 0
        self._locked = 0, np.zeros(puzzle.count, bool)  # a revision, and `locked` in it
        self._seams = 0, 0  # a revision, and the certain seams made in it
        count = puzzle.count
        self.everything = np.arange(count)
        self.group: Ints = np.arange(count)
        self.position: Complexes = np.zeros(count, np.complex128)
        self.angle: Floats = np.zeros(count)
        self.depth: Ints = np.zeros(count, np.intp)
        self.tray: Ints = np.zeros(count, np.intp)
        self._follow(self.everything)

    @classmethod
    def dealt(cls, puzzle: Puzzle, positions: Complexes, angles: Floats, tray: int = 0) -> "Table":
        """Built parts lie joined in their places, whatever is asked for their pieces."""
        deal = np.zeros(puzzle.count, ENTRY)
        deal["piece"] = deal["group"] = np.arange(puzzle.count)
        deal["position"], deal["angle"], deal["tray"] = positions, angles, tray
        for part in range(1, puzzle.parts.max() + 1):
            tiles = np.flatnonzero(puzzle.parts == part)
            deal["position"][tiles], deal["group"][tiles] = puzzle.art.homes[tiles], tiles[:1]
            deal["position"][tiles[1:]] -= puzzle.art.homes[tiles[:1]]
            deal["angle"][tiles] = deal["tray"][tiles] = 0
        return cls(puzzle, History(deal, puzzle.count))

    @property
    def sizes(self) -> Ints:
        """The size of each piece's group."""
        return np.bincount(self.group)[self.group]

    @property
    def is_anchor(self) -> Bools:
        """True for one piece of each group."""
        return np.asarray(self.group == self.everything)

    @property
    def group_count(self) -> int:
        return int(np.count_nonzero(self.is_anchor))

    @property
    def locked(self) -> Bools:
        """The pieces that lie in their places on the board."""
        if self._locked[0] != self.revision:
            self._locked = self.revision, self.at_home() if self.has_board else np.zeros_like(self._locked[1])
        return self._locked[1]

    @property
    def loose(self) -> Bools:
        return np.asarray((self.sizes == 1) & ~self.locked)

    @property
    def layers(self) -> Ints:
        """Higher lies on top: smaller groups over larger ones, which could bury them, and then the latest."""
        order = self.depth.astype(np.int64) * self.puzzle.count + self.group
        # All on the board is one layer, so that no piece there casts a shadow on another.
        return np.where(self.locked, _BOARD_LAYER, order - (size_classes(self.sizes) << _CLASS_BITS))

    @property
    def progress(self) -> float:
        """From 0 to 1, which only a finished puzzle reaches."""
        if self.group_count > 1:
            placed = max(0, int(self.locked[self.is_anchor].sum()) - 1)  # as good as joined
            dealt = max(2, int((self.puzzle.parts == 0).sum() + self.puzzle.parts.max()))
            return float(np.clip((dealt - self.group_count + placed) / (dealt - 1), 0, ALMOST))
        return 1.0 if self.finished else min(ALMOST, self._seams_made() / max(1, self.puzzle.seam_count))

    @property
    def certain_joined(self) -> bool:
        """Whether every join that the solver vouches for is made."""
        most_groups = self.puzzle.source.groups.max() + 1
        return bool(self.group_count <= most_groups and self._seams_made() >= self.puzzle.seam_count)

    @property
    def finished(self) -> bool:
        return self.puzzle.source.complete and self.certain_joined

    def copy(self) -> "Table":
        return Table(self.puzzle, self.history.copy(), self.has_board)

    def use_board(self, used: bool) -> None:
        self.has_board = used and self.puzzle.suits_a_board
        self.revision += 1

    def at_home(self, distance: float = MADE_DISTANCE, degrees: float = MADE_DEGREES) -> Bools:
        """Which pieces lie where they do in the finished puzzle, the right way up."""
        art = self.puzzle.art
        near = (self.tray == 0) & (np.abs(self.position - art.homes) < distance)
        near[near] = np.abs(shortest_turn(self.angle[near] - art.upright[near])) < degrees
        return np.asarray(near)

    def members(self, pieces: Any) -> Bools:
        """Which pieces share a group with this piece, or with any of these."""
        chosen = np.zeros(self.puzzle.count, bool)
        chosen[self.group[pieces]] = True
        return chosen[self.group]

    def bounds(self, pieces: Any) -> Box:
        return Box.around(self.position[pieces], self.puzzle.reach)

    def placed(self, piece: int, points: Complexes) -> Complexes:
        """Points of a piece's own frame, as they lie on the table."""
        return np.asarray(self.position[piece] + points * spin(self.angle[piece]))

    def piece_at(self, point: complex, among: Bools, slack: float = 0.0) -> int | None:
        """The top piece under a point or, failing that, the nearest within `slack` of it."""
        near = np.flatnonzero(among & (np.abs(self.position - point) < self.puzzle.radius + slack))
        nearest, least = None, slack
        for piece in near[np.argsort(-self.layers[near])].tolist():
            outline = self.placed(piece, self.puzzle.outlines[piece])
            if encloses(outline, point):
                return int(piece)
            if (distance := float(np.abs(outline - point).min())) < least:
                nearest, least = piece, distance
        return nearest

    def is_made(self, fit: int) -> bool:
        piece, mate = (ends[fit] for ends in self.puzzle.fit_ends)
        if self.group[piece] != self.group[mate]:
            return False
        return bool(are_made(self.puzzle.fits[fit : fit + 1], self.position, self.angle)[0])

    def made_fits(self) -> Bools:
        piece, mate = (ends[: len(ends) // 2] for ends in self.puzzle.fit_ends)
        made: Bools = self.group[piece] == self.group[mate]
        if self.puzzle.has_false_fits:
            # A Fiendish puzzle has dozens of fits to a side; a rough test spares most of them the exact one.
            x = self.position.real.astype(np.float32)
            made &= np.abs(x[piece] - x[mate]) < 2 * self.puzzle.radius
            made[made] = are_made(self.puzzle.found_fits.compress(made), self.position, self.angle)
        return np.tile(made, 2)

    def carry(self, pieces: Any, shift: Any = 0j, turn: Any = 0.0, pivot: Any = 0j, tray: Any = None) -> None:
        """Turn these pieces' groups about a pivot, shift them, and lay them on top.

        `shift` and `tray` may hold a value for each group, in the order of the groups' numbers.
        """
        move = self.history.latest(np.flatnonzero(np.bincount(np.atleast_1d(self.group[pieces]))))
        move["position"] = (move["position"] - pivot) * spin(turn) + pivot + shift
        move["angle"] = (move["angle"] + turn) % 360
        move["depth"] = self.depth.max() + 1 + np.lexsort((move["piece"], move["depth"])).argsort()
        if tray is not None:
            move["tray"] = tray
        self._make(move)

    def poses_after_join(self, fit: int) -> tuple[Ints, Complexes, Floats]:
        """The mate's group, and where it would lie if it were joined to the fit's piece."""
        piece, mate, offset, turn, *_ = self.puzzle.fits[fit].item()
        moving = np.flatnonzero(self.group == self.group[mate])
        twist = self.angle[piece] + turn - self.angle[mate]
        target = self.position[piece] + offset * spin(self.angle[piece])
        positions = target + (self.position[moving] - self.position[mate]) * spin(twist)
        return moving, positions, self.angle[moving] + twist

    def join(self, fit: int) -> None:
        """Move the mate's group onto the fit's piece, and make the two groups one."""
        anchor = self.group[self.puzzle.fit_ends[0][fit]]
        self._make(self._entries_under(anchor, *self.poses_after_join(fit)))

    def split(self, anchors: Ints) -> None:
        """Regroup pieces where they lie. `anchors` names each piece's new anchor, within its old group."""
        pieces = np.flatnonzero(anchors != self.group)
        if not len(pieces):
            return
        move = self._entries_under(anchors[pieces], pieces, self.position[pieces], self.angle[pieces])
        leads = anchors[pieces] == pieces
        for field in ("position", "angle", "depth", "tray"):
            move[field][leads] = getattr(self, field)[pieces[leads]]
        self._make(move)

    def undo(self) -> None:
        stops = self.history.stops(STARTS_ACTION)
        self.seek(int(stops[stops < self.history.cursor].max(initial=stops[0])))

    def redo(self) -> None:
        stops = self.history.stops(STARTS_ACTION)
        self.seek(int(stops[stops > self.history.cursor].min(initial=stops[-1])))

    def start_from(self, dealt: "Table") -> None:
        self.history = dealt.history
        self._follow(self.everything)

    def seek(self, cursor: int) -> None:
        self._follow(self.history.seek(cursor))

    def _seams_made(self) -> int:
        """Remembered, as the status line asks in every frame."""
        if self._seams[0] != self.revision:
            self._seams = self.revision, int((self.made_fits() & self.puzzle.certain).sum()) // 2
        return self._seams[1]

    def _entries_under(self, anchor: Any, pieces: Ints, positions: Complexes, angles: Floats) -> Records:
        move = np.zeros(len(pieces), ENTRY)
        move["piece"], move["group"] = pieces, anchor
        # Rounding keeps a grid's whole numbers whole through any number of joins.
        move["position"] = ((positions - self.position[anchor]) * spin(-self.angle[anchor])).round(5)
        move["angle"] = (angles - self.angle[anchor]) % 360
        return move

    def _make(self, move: Records) -> None:
        self.history.append(move)
        self._follow(move["piece"].astype(np.intp))

    def _follow(self, changed: Ints) -> None:
        self.group[changed] = self.history.latest(changed)["group"]
        touched = np.zeros(self.puzzle.count, bool)
        touched[changed] = True
        pieces = np.flatnonzero(touched | touched[self.group])
        own, anchor = self.history.latest(pieces), self.history.latest(self.group[pieces])
        follows = own["group"] != pieces
        self.position[pieces] = anchor["position"] + follows * own["position"] * spin(anchor["angle"])
        self.angle[pieces] = (anchor["angle"] + follows * own["angle"]) % 360
        self.depth[pieces], self.tray[pieces] = anchor["depth"], anchor["tray"]
        self.revision += 1
