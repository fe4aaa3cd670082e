"""Which step comes next, where a piece may go, and what may go in a place."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

import numpy as np

from game.lead.laid import SAME_PLACE, Laid
from game.lead.lead import Did, Lead, Move
from game.lead.links import BOX, CERTAIN, Link
from game.table.puzzle import Records
from solver.arrays import Bools, Floats, Ints
from solver.geometry import project
from solver.graph import components
from solver.photo.model import GUESSES

NEIGHBOURS = 1.28  # piece widths between middles: more than across a side, and less than across a corner
WELL_HELD = 2  # neighbours; of places with as many, the nearest comes first
WORTH_TRYING = 0.1  # the certainty below which a guess is shown only when asked for


class Route:
    def __init__(self, lead: Lead, shown: Iterable[int]) -> None:
        """`shown` are the things that a photo still shows."""
        self.lead, self.laid = lead, Laid(lead)
        self.shown = np.zeros(len(lead.things) + 1, bool)
        self.shown[[*shown, BOX]] = True
        links, loose = lead.links, self.laid.loose
        self._links = links[loose[links["piece"]] & (links["piece"] != links["onto"])]
        self._seams = self._links[loose[self._links["onto"]] & (self._links["certainty"] > CERTAIN)]
        self.step: Link | None = None
        self._go_on()

    @property
    def left(self) -> Bools:
        """The pieces that are still to be placed."""
        return np.asarray(self.laid.loose & self.shown & ~self.laid.placed)

    def do(self, did: Did, link: Link) -> None:
        lead = self.lead
        if did is not Did.REFUSE:
            lead.refusals, lead.moves = lead.refused, [m for m in lead.moves if m.did is not Did.REFUSE]
        if not (did is Did.SKIP and self.offers_instead):  # that passes over the next best, and no piece
            lead.moves.append(Move(did, link))
            self.laid.make(lead.moves[-1])
        self._go_on()

    def back(self) -> None:
        """Undo the last move, and offer its step again. A refusal stands once another move has followed."""
        did, link = self.lead.moves.pop()
        self.laid.replay(self.lead.moves)
        self._go_on(None if did in (Did.TAKE_OUT, Did.STAY) or not self._is_open(link) else link)

    def forget(self, did: Did) -> None:
        """Offer again what was skipped, or what was refused."""
        lead = self.lead
        lead.moves = [move for move in lead.moves if move.did is not did]
        lead.refusals = [] if did is Did.REFUSE else lead.refusals
        self.laid.replay(lead.moves)
        self._go_on()

    def places(self, piece: int) -> list[Link]:
        """A piece's best few places. Its neighbour there may still be lying loose."""
        laid = self.laid
        rows = self._movable(self._links[self._links["piece"] == piece])
        there = self._there(rows)
        sure = rows["certainty"] > CERTAIN
        ranked = self._open(rows[np.lexsort((-rows["certainty"], laid.loose[rows["onto"]], ~there, ~sure))])
        found = [] if (sure & there).any() else [link for link in self._far_off(piece) if self._is_open(link)]
        for link in ranked:
            if not (found and link.certain) and not any(self._same(link, other) for other in found):
                found.append(link)
        return [self._grounded(link) for link in found[:GUESSES]]

    def fillers(self, world: int, point: complex) -> list[Link]:
        """The best few pieces for a place."""
        laid, rows = self.laid, self._movable(self._links)
        rows = rows[laid.worlds[rows["onto"]] == world]
        middles, widths = laid.spots(rows["piece"], self._poses(rows))
        apart = np.abs(middles - point) / widths
        if (apart < 1).any():  # a tap may be nearer the corner of a place than its middle
            apart = np.abs(middles - middles[apart.argmin()]) / widths
        rows, best = rows[apart < SAME_PLACE], dict[int, Link]()
        for link in self._open(rows[np.argsort(-rows["certainty"], kind="stable")]):
            best.setdefault(link.piece, link)
        return [self._grounded(link) for link in islice(best.values(), GUESSES)]

    def neighbours(self, link: Link) -> dict[int, Floats]:
        """The pieces that certainly join its piece and are not laid yet, with their poses."""
        rows, pose = self._seams[self._seams["onto"] == link.piece], self.laid.pose_of(link)
        return {int(row["piece"]): pose @ row["matrix"] for row in rows[self.left[rows["piece"]]]}

    def _go_on(self, step: Link | None = None) -> None:
        rows = self._movable(self._links)
        rows = rows[~self.laid.skipped[rows["piece"]] & ~(self.laid.skipped & ~self.laid.used)[rows["onto"]]]
        lead, instead = self.lead, None if step else self._next_best()
        lead.placed = int(self.laid.placed.sum())
        lead.total = max(lead.placed, lead.whole or lead.placed + int(self.left.sum()))
        self.offers_instead = instead is not None  # of a step that was refused
        self.step = step or instead or self._certain(rows) or (None if lead.finished else self._guess(rows))

    def _next_best(self) -> Link | None:
        """After a refusal: another place for the piece in hand, or another piece for the place."""
        refusals = [*takewhile(lambda move: move.did is Did.REFUSE, reversed(self.lead.moves))]
        if not refusals:
            return None
        laid, links, first = self.laid, self._links, refusals[-1].link
        spoken_for = links["piece"][(links["certainty"] > CERTAIN) & ~laid.loose[links["onto"]]]
        point = complex(project(laid.pose_of(first), laid.middles[first.piece]))
        others = self.fillers(laid.worlds[first.onto], point)
        options = self.places(first.piece) + [link for link in others if link.piece not in spoken_for]
        options = [link for link in options if laid.used[link.onto] or not laid.loose[link.onto]]
        return max(options, key=lambda link: link.certainty, default=None)

    def _certain(self, rows: Records) -> Link | None:
        """Build on from the last piece. Failing that, begin the largest group that is left."""
        laid = self.laid
        rows = rows[(rows["certainty"] > CERTAIN) & self._there(rows)]
        worlds = laid.worlds[rows["onto"]]
        apart = laid.distances(rows["piece"], self._poses(rows), worlds)
        held = rows["sides"] + np.maximum((apart < NEIGHBOURS).sum(axis=1), laid.loose[rows["onto"]])
        latest = np.flatnonzero(laid.used) == laid.last
        away = apart[:, latest].min(axis=1, initial=np.inf)
        order = np.lexsort((-rows["certainty"], away, -held.clip(max=WELL_HELD), np.isinf(away)))
        for link in self._open(rows[order[held[order] > 0]]):
            return self._grounded(link)

        waiting = self.shown & ~laid.used & ~laid.skipped
        seams = self._seams[waiting[self._seams["piece"]] & waiting[self._seams["onto"]]]
        groups = self._groups(seams)
        sizes, joins = np.bincount(groups)[groups], np.bincount(seams["piece"], minlength=len(groups))
        rows = rows[(held == 0) & ~self._doubted()[rows["piece"]]]
        # A corner has the fewest joins.
        for link in self._open(rows[np.lexsort((joins[rows["piece"]], -sizes[rows["piece"]]))]):
            return self._grounded(link)
        first = int(np.lexsort((joins, -sizes))[0])
        return Link(first, first, laid.poses[first].copy()) if sizes[first] > 1 else None

    def _guess(self, rows: Records) -> Link | None:
        rows = rows[
            (rows["certainty"] >= WORTH_TRYING) & (self._there(rows) | ~self.laid.used[rows["piece"]])
        ]
        apart = self.laid.distances(rows["piece"], self._poses(rows), self.laid.worlds[rows["onto"]])
        rows = rows[~(apart < SAME_PLACE).any(axis=1)]
        for link in self._open(rows[np.lexsort((~self._there(rows), -rows["certainty"]))]):
            onto, certainty = link.onto, min(link.certainty, CERTAIN)
            if self.laid.loose[onto] and not self.laid.used[onto]:
                return Link(onto, onto, self.laid.poses[onto].copy(), certainty)
            return self._grounded(link)._replace(certainty=certainty)
        return None

    def _doubted(self) -> Bools:
        """A group's pieces vouch for each other's places, so one that is refused leaves only guesses."""
        groups = self._groups(self._seams)
        return np.isin(groups, [groups[link.piece] for link in self.lead.refused if link.certain])

    def _groups(self, seams: Records) -> Ints:
        return components(len(self.shown), seams["piece"].astype(np.intp), seams["onto"].astype(np.intp))

    def _there(self, rows: Records) -> Bools:
        """Whether what each link goes onto is in place already."""
        there: Bools = (self.laid.used | ~self.laid.loose)[rows["onto"]]
        return there

    def _poses(self, rows: Records) -> Floats:
        poses: Floats = self.laid.poses[rows["onto"]] @ rows["matrix"]
        return poses

    def _movable(self, rows: Records) -> Records:
        """The links whose piece can move. Of two groups, the smaller goes to the larger."""
        laid, piece, onto = self.laid, rows["piece"], rows["onto"]
        fixed, sizes, known = laid.fixed, laid.sizes, self.shown | laid.used
        free = ~fixed[piece] & (laid.worlds[piece] != laid.worlds[onto])
        movable: Records = rows[
            free & known[piece] & known[onto] & (fixed[onto] | (sizes[piece] <= sizes[onto]))
        ]
        return movable

    def _open(self, rows: Records) -> Iterator[Link]:
        return filter(self._is_open, map(Link.of, rows))

    def _is_open(self, link: Link) -> bool:
        """Whether there is room for all that it moves, and the player has not tried it already."""
        if link.begins:
            return True
        laid, world = self.laid, self.laid.worlds[link.onto]
        movers, poses = laid.moved(link)
        if (laid.distances(movers, poses, np.full(len(movers), world)) < SAME_PLACE).any():
            return False
        middle = project(laid.pose_of(link), laid.middles[link.piece])
        for part, pose in laid.parts_in(world) if not link.certain else ():
            if part.covers(complex(project(np.linalg.inv(pose), middle))):
                return False
        after = dict(zip(movers.tolist(), poses, strict=True))
        for refused in self.lead.refused:
            tried = refused.reversed() if refused.onto in after else refused
            here = tried.piece in after and laid.worlds[tried.onto] == world
            if here and laid.alike(tried.piece, after[tried.piece], laid.pose_of(tried)):
                return False
        return True

    def _same(self, link: Link, other: Link) -> bool:
        laid = self.laid
        together = laid.worlds[link.onto] == laid.worlds[other.onto]
        return together and laid.alike(link.piece, laid.pose_of(link), laid.pose_of(other))

    def _grounded(self, link: Link) -> Link:
        """The same step in the newest photo of its gap, or else on the box. Seam after seam would drift."""
        laid, rows = self.laid, self._movable(self._links[self._links["piece"] == link.piece])
        rows = rows[~laid.loose[rows["onto"]]]
        same = (
            row
            for row in map(Link.of, rows[np.lexsort((-rows["onto"], rows["sides"] == 0))])
            if self._same(link, row)
        )
        link = next(same, link)._replace(certainty=link.certainty)
        gaps, pose = self.lead.gaps, laid.pose_of(link)
        gaps = gaps[(self.shown & (laid.worlds == laid.worlds[link.onto]))[gaps["part"]]]
        (middle,), (width,) = laid.spots(np.array([link.piece]), pose)
        apart = np.abs(project(laid.poses[gaps["part"]], gaps["corners"].mean(axis=1)) - middle)
        gaps = gaps[apart < SAME_PLACE * width]
        part = int(gaps["part"][(gaps["sides"] > 0) | ~gaps["sides"].any()].max(initial=BOX))
        if part in (BOX, link.onto):
            return link
        return link._replace(onto=part, matrix=np.linalg.inv(laid.poses[part]) @ pose)

    def _far_off(self, piece: int) -> list[Link]:
        """Its place by the nearest laid piece of its group, if there is one."""
        matrices, queue = {piece: np.eye(3)}, deque([piece])
        while queue:
            last = queue.popleft()
            if last != piece and self.laid.used[last]:
                return [Link(piece, last, matrices[last])]
            for link in map(Link.of, self._seams[self._seams["piece"] == last]):
                if link.onto not in matrices:
                    matrices[link.onto] = link.matrix @ matrices[last]
                    queue.append(link.onto)
        return []
