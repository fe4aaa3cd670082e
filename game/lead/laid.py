"""What lies where on the real table, after the player's moves.

Every thing has a pose in a *world*. The box picture is one, which the built parts that were found on it
share. Any other built part has one that its photos share. Those are *fixed*; a group that was begun on the
bare table is a free world, and moves as a whole when one of its pieces is laid elsewhere.
"""

from collections.abc import Iterable

import numpy as np

from game.lead.lead import Did, Lead, Move
from game.lead.links import BOX, Link
from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import area, as_complex, centroid, project
from solver.photo.model import Built

SAME_PLACE = 0.6  # piece widths between two middles, within which there is no room for both
TOUCHING = 0.14  # piece widths between two outlines that meet
SHORTEST_SIDE = 0.08  # of an outline; a shorter contact is a corner's
REACH = 1.5  # piece widths from its middle, beyond which a piece meets nothing
PROBES = np.array([0, 1, 1j]) / 2  # piece widths from its middle: enough to tell two poses apart


class Laid:
    """Each array has a row for every thing, and a last one for the box."""

    def __init__(self, lead: Lead) -> None:
        self.things, links = lead.things, lead.links
        self.loose = np.array([not isinstance(thing, Built) for thing in lead.things] + [False])
        self.middles = np.array([complex(*centroid(thing.outline)) for thing in lead.things] + [0])
        self.widths = np.array([abs(area(thing.outline)) ** 0.5 for thing in lead.things] + [1])
        self._first_poses = np.tile(np.eye(3), (len(self.loose), 1, 1))
        self._first_worlds = np.append(np.arange(len(lead.things)), BOX)
        upright, parts = links[links["piece"] == links["onto"]], links[~self.loose[links["piece"]]]
        self._first_poses[upright["piece"]] = upright["matrix"]
        # A part goes onto an earlier photo of itself or, last and so by preference, onto the box.
        for part, onto, matrix, *_ in map(Link.of, parts[np.lexsort((-parts["onto"], parts["piece"]))]):
            self._first_poses[part] = self._first_poses[onto] @ matrix
            self._first_worlds[part] = self._first_worlds[onto]
        self.replay(lead.moves)

    def replay(self, moves: Iterable[Move]) -> None:
        self.poses, self.worlds = self._first_poses.copy(), self._first_worlds.copy()
        self.grounds = np.append(np.arange(len(self.things)), BOX)  # what it is shown on, if that is fixed
        self.used, self.skipped, self._stayed = np.zeros((3, len(self.loose)), bool)
        self.last: int | None = None  # the piece that was laid last
        for move in moves:
            self.make(move)

    def make(self, move: Move) -> None:
        did, link = move
        if did is Did.LAY:
            movers, poses = self.moved(link)
            self.poses[movers], self.skipped[movers], self.last = poses, False, link.piece
            self.worlds[movers], self.grounds[movers] = self.worlds[link.onto], self.grounds[link.onto]
            self.used[link.piece], self.used[link.onto] = True, self.loose[link.onto]
        elif did is Did.STAY:  # the matrix is its pose on that box, and `onto` names those pieces' free world
            movers, poses = self.moved(link._replace(onto=link.piece))
            self.poses[movers], self.skipped[movers], self.last = poses, False, link.piece
            self.worlds[movers], self.used[link.piece], self._stayed[link.piece] = link.onto, True, True
        elif did is Did.SKIP:
            self.skipped[self.movers(link.piece)] = True
        elif did is Did.TAKE_OUT:
            piece, self._stayed[link.piece] = link.piece, False
            self.worlds[piece] = max(len(self.loose), self.worlds.max() + 1)
            self.poses[piece], self.grounds[piece], self.used[piece] = self._first_poses[piece], piece, False

    @property
    def fixed(self) -> Bools:
        return np.asarray(~self.loose[self.grounds])

    @property
    def sizes(self) -> Ints:
        """How many things share each one's world."""
        counts: Ints = np.bincount(self.worlds - BOX)[self.worlds - BOX]
        return counts

    @property
    def placed(self) -> Bools:
        """A piece that was only picked up to begin a group is not placed yet."""
        return self.used & (self.fixed | self._stayed | (self.sizes > 1))

    def ground_of(self, thing: int) -> int:
        """What it is shown on: a built part, the box or, in a free group, itself."""
        return thing if self.loose[self.grounds[thing]] else int(self.grounds[thing])

    def movers(self, piece: int) -> Ints:
        if self.used[piece] and self.loose[self.grounds[piece]]:
            return np.flatnonzero(self.worlds == self.worlds[piece])
        return np.array([piece], np.intp)

    def pose_of(self, link: Link) -> Floats:
        return link.matrix if link.begins else self.poses[link.onto] @ link.matrix

    def moved(self, link: Link) -> tuple[Ints, Floats]:
        """The pieces that a link would move, and their poses afterwards."""
        movers, pose = self.movers(link.piece), self.pose_of(link)
        if len(movers) == 1:
            return movers, pose[None]
        return movers, pose @ np.linalg.inv(self.poses[link.piece]) @ self.poses[movers]

    def spots(self, pieces: Ints, poses: Floats) -> tuple[Complexes, Floats]:
        """The middles and the widths of pieces in these poses."""
        middles = project(poses, self.middles[pieces])
        return middles, np.abs(project(poses, self.middles[pieces] + self.widths[pieces]) - middles)

    def distances(self, pieces: Ints, poses: Floats, worlds: Ints) -> Floats:
        """(pieces, used) piece widths from each to those already laid; endless to another world's."""
        used = np.flatnonzero(self.used)
        (middles, widths), others = self.spots(pieces, poses), self.spots(used, self.poses[used])[0]
        apart = np.abs(middles.astype(np.complex64)[:, None] - others.astype(np.complex64))
        return np.where(worlds[:, None] == self.worlds[used], apart / widths[:, None], np.inf)

    def alike(self, piece: int, pose: Floats, other: Floats) -> bool:
        """Whether two poses put a piece in one place, and the same way round."""
        probes = self.middles[piece] + self.widths[piece] * PROBES
        ours, theirs = project(pose, probes), project(other, probes)
        return bool(np.abs(ours - theirs).max() < abs(ours[1] - ours[0]))

    def parts_in(self, world: int) -> list[tuple[Built, Floats]]:
        """Its built parts, with their poses."""
        found = np.flatnonzero((self.worlds == world) & ~self.loose).tolist()
        things = [(self.things[each], self.poses[each]) for each in found if each < len(self.things)]
        return [(part, pose) for part, pose in things if isinstance(part, Built)]

    def joining(self, link: Link) -> list[Ints]:
        """The runs of its piece's outline points that meet what is laid or built."""
        world, pose, movers = self.worlds[link.onto], self.pose_of(link), self.movers(link.piece)
        (middle,), (width,) = self.spots(np.array([link.piece]), pose)
        others = np.setdiff1d(np.flatnonzero((self.worlds == world) & self.loose), movers)
        others = others[np.abs(self.spots(others, self.poses[others])[0] - middle) < 2 * REACH * width]
        lines = [project(self.poses[each], as_complex(self.things[each].outline)) for each in others]
        for part, part_pose in self.parts_in(world):
            lines += [project(part_pose, as_complex(line)) for line in (part.outline, *part.holes)]
        near = np.concatenate([np.zeros(0, complex), *lines])
        near = near[np.abs(near - middle) < REACH * width]
        outline = project(pose, as_complex(self.things[link.piece].outline))
        meets = np.abs(outline[:, None] - near).min(axis=1, initial=np.inf) < TOUCHING * width
        order = np.roll(np.arange(len(outline)), -int(meets.argmin()))
        runs = np.split(order, np.flatnonzero(np.diff(meets[order])) + 1)
        return [run for run in runs if meets[run[0]] and len(run) > SHORTEST_SIDE * len(outline)]
