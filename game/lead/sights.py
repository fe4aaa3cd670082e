"""What there is to see in a photo, on the box or in a group: the pieces laid there, and a step's marks."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from game.lead.laid import SAME_PLACE
from game.lead.links import BOX, Link
from game.lead.route import Route
from game.lead.solving import newest_views
from game.sources.review import Review, Shot
from solver.arrays import Complexes, Floats, Ints
from solver.geometry import Box, as_complex, encloses, project
from solver.photo.model import GUESSES, Piece


@dataclass(eq=False)
class Sight:
    """Points are those of its picture or, if it has none, of its group's frame."""

    shot: Shot | None
    grounds: dict[int, Floats]  # for things that show, the matrix from their world to these points
    laid: dict[int, Floats] = field(default_factory=dict)  # pieces, with their poses
    moving: dict[int, Floats] = field(default_factory=dict)
    ghosts: dict[int, Floats] = field(default_factory=dict)  # neighbours that are still loose
    greyed: list[Complexes] = field(default_factory=list)  # where used pieces lay
    holes: list[Complexes] = field(default_factory=list)  # the corners of those that no piece shown fits
    outlined: list[Complexes] = field(default_factory=list)  # the pieces that the end speaks of
    marked: Complexes | None = None  # the outline of the piece in question
    joining: list[Ints] = field(default_factory=list)  # runs of its points
    sharp: Piece | None = None  # whose crop improves on the picture
    whole: bool = False  # whether all of it is to show at first


class Sights:
    def __init__(self, review: Review, route: Route) -> None:
        self.review, self.route, self._laid = review, route, route.laid
        self.newest = newest_views(review, route.lead)
        self.retaken = len(route.lead.owners) > len(route.lead.things)  # some piece was seen twice

    def outline(self, piece: int, pose: Floats, every: int = 1) -> Complexes:
        return project(pose, as_complex(self._laid.things[piece].outline[::every]))

    def of_photo(self, shot: Shot) -> Sight:
        """A photo, or the box picture, with the pieces laid since drawn in."""
        laid, lead, placed = self._laid, self.route.lead, self._laid.placed
        parts = [lead.owners[part] for part in shot.kept_built if part in lead.owners]
        sight = self._over(shot, [BOX] if shot is self.review.box else parts)
        used = [view for view in shot.kept if view in lead.owners and placed[lead.owners[view]]]
        sight.greyed = [as_complex(view.outline) for view in used]
        for gap in lead.gaps[np.isin(lead.gaps["part"], parts) & (lead.gaps["unfilled"] > 0)]:
            sight.holes += [] if self._is_filled(gap["part"], gap["corners"]) else [gap["corners"]]
        sight.sharp = laid.things[parts[0]] if parts else None
        return sight

    def with_pieces_left(self) -> list[Shot]:
        """The photos in which those were last seen, the one with the most first."""
        shots = Counter(self.newest[piece][0] for piece in np.flatnonzero(self.route.left).tolist())
        return [shot for shot, _ in shots.most_common()]

    def of_leftovers(self, shot: Shot) -> Sight:
        owners, left = self.route.lead.owners, self.route.left
        views = [view for view in shot.kept if view in owners and left[owners[view]]]
        return replace(self.of_photo(shot), outlined=[as_complex(view.outline) for view in views])

    def in_photo(self, piece: int) -> Sight:
        """Where a piece was last photographed."""
        if piece not in self.newest:
            return Sight(None, {})
        shot, view = self.newest[piece]
        return replace(self.of_photo(shot), marked=as_complex(view.outline), sharp=view)

    def to_find(self, piece: int) -> Sight:
        """Where a piece is now: in its photo, or where it was laid."""
        if not self._laid.placed[piece]:
            return self.in_photo(piece)
        sight = self.of_ground(self._laid.ground_of(piece))
        return replace(sight, marked=self.outline(piece, sight.laid[piece]))

    def pose_seen(self, link: Link) -> Floats:
        """The pose of its piece in the sight of its step."""
        return self._view(self._laid.ground_of(link.onto)) @ self._laid.pose_of(link)

    def of_ground(self, ground: int) -> Sight:
        shot = self.review.box if ground == BOX else self.newest.get(ground, (None,))[0]
        if shot and not self._laid.loose[ground]:
            sight = self.of_photo(shot)
            sight.sharp = None if ground == BOX else self._laid.things[ground]
            return sight
        return self._over(None, [ground])

    def of_step(self, link: Link) -> Sight:
        """Where its piece goes."""
        laid = self._laid
        ground = laid.ground_of(link.onto)
        sight = self.of_ground(ground)
        view, (movers, poses) = sight.grounds[ground], laid.moved(link)
        sight.laid |= self._over(None, [ground]).laid  # an island need not lie where the box has it
        sight.moving = dict(zip(movers.tolist(), view @ poses, strict=True))
        sight.marked = self.outline(link.piece, view @ laid.pose_of(link))
        sight.joining = laid.joining(link)
        if laid.loose[link.onto] and not (laid.used[link.onto] or link.begins):
            sight.ghosts[link.onto] = view @ laid.poses[link.onto]
        if link.certain and (sight.ghosts or not (sight.joining or sight.shot)):
            sight.ghosts |= {piece: view @ pose for piece, pose in self.route.neighbours(link).items()}
        return sight

    def extent(self, sight: Sight) -> Box:
        if sight.shot:  # a piece may go past the picture's edge
            return Box.around(
                np.append([0, complex(*sight.shot.size)], [] if sight.marked is None else sight.marked)
            )
        poses = sight.laid | sight.moving | sight.ghosts
        if not poses:
            return Box(0j, 1 + 1j)
        middles, widths = self._laid.spots(np.array([*poses]), np.array([*poses.values()]))
        return Box.around(middles, widths.max())

    def piece_at(self, sight: Sight, point: complex) -> int | None:
        """A piece that lies there, or that is drawn there."""
        for piece, pose in (sight.laid | sight.ghosts).items():
            if encloses(self.outline(piece, pose, 4), point):
                return piece
        views = sight.shot.pieces_at(point) if sight.shot else []
        return next((self.route.lead.owners[view] for view in views if view in self.route.lead.owners), None)

    def fillers(self, sight: Sight, point: complex) -> list[Link]:
        """The best few pieces for a spot, by the built parts with a gap there, or else by the largest."""
        gaps, links = self.route.lead.gaps, []
        gaps = gaps[np.isin(gaps["part"], [*sight.grounds])]
        corners, middles = gaps["corners"], gaps["corners"].mean(axis=1)
        near = gaps["part"][np.abs(middles - point) < np.abs(corners[:, 0] - middles)].tolist()
        for ground in {*near} or [*sight.grounds][:1]:
            there = complex(project(np.linalg.inv(sight.grounds[ground]), np.array(point)))
            links += self.route.fillers(self._laid.worlds[ground], there)
        best = {link.piece: link for link in sorted(links, key=lambda link: link.certainty)}
        return sorted(best.values(), key=lambda link: -link.certainty)[:GUESSES]

    def unfilled(self) -> list[Shot]:
        """For each hole that none of the pieces shown fits, its photo."""
        return [shot for shot in self.review.shots if shot.built for _ in self.of_photo(shot).holes]

    def _view(self, ground: int) -> Floats:
        return np.eye(3) if self._laid.loose[ground] else np.linalg.inv(self._laid.poses[ground])

    def _over(self, shot: Shot | None, grounds: list[int]) -> Sight:
        laid = self._laid
        views = {ground: self._view(ground) for ground in grounds}
        sight = Sight(shot, views)
        for ground, view in views.items():
            for piece in np.flatnonzero(laid.used & (laid.worlds == laid.worlds[ground])).tolist():
                if piece not in sight.laid or laid.grounds[piece] == ground:
                    sight.laid[piece] = view @ laid.poses[piece]
        return sight

    def _is_filled(self, part: int, corners: Complexes) -> bool:
        laid = self._laid
        there = np.flatnonzero(laid.used & (laid.worlds == laid.worlds[part]))
        middles, widths = laid.spots(there, laid.poses[there])
        return bool((np.abs(middles - project(laid.poses[part], corners.mean())) < SAME_PLACE * widths).any())
