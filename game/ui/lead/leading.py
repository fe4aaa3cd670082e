"""What Lead me has on show, and what the player's presses and taps do to that."""

from dataclasses import replace

from game.host.base import UserFile
from game.lead.lead import Did
from game.lead.links import Link
from game.lead.route import Route
from game.lead.sights import Sight, Sights
from game.lead.solving import catching_up, newest_views, solving
from game.sources.review import Review, Shot
from game.ui.lead import words
from game.ui.review_files import add_missed, add_photos, read_box
from game.ui.shell import Shell
from solver.geometry import Box, as_complex, encloses
from solver.work import Work, portion

FOUND = 0.5  # of the progress with a new photo
EASILY_MISSED = 12  # so few pieces, laid on a picture, show only if they are outlined
UNFILLED = "None of the pieces shown fits this hole."
GUESSING = "No certain step is left. What follows are guesses."


class Leading:
    """The answer to a tap lies over a photo by itself, which lies over the route's step or its end."""

    def __init__(self, shell: Shell, review: Review) -> None:
        self._shell, self.review = shell, review
        self.revision = 0  # counts the changes to what is on show
        self.looking: Sight | None = None
        self.asked: int | None = None  # the piece that the answer is about
        self.choices: list[Link] = []  # none for a piece that is placed already
        self.chosen = 0
        self._put_off = False  # once solving has begun, and may have been cancelled, it waits to be asked
        self._rebuild()

    @property
    def step(self) -> Link | None:
        if self.asked is None:
            return self.route.step
        return self.choices[self.chosen] if self.choices else None

    @property
    def unsolved(self) -> set[int]:
        """Those that solving could tell more about."""
        route = self.route
        waiting = set() if route.lead.finished else route.lead.unsolved
        return {n for n in waiting if route.shown[n] and not route.laid.placed[n]}

    def last_sight(self) -> Sight:
        """For the end: a hole or the pieces that are left, or else what was built last."""
        sights, laid, finished = self.sights, self.route.laid, self.route.lead.finished
        if shots := sights.unfilled()[-1:] or ([] if finished else sights.with_pieces_left()):
            return sights.of_leftovers(shots[0])
        if laid.last is None or not laid.placed[laid.last]:
            return sights.of_photo(self.review.pages[0])
        sight = sights.of_ground(laid.ground_of(laid.last))
        if sight.shot and len(sight.laid) <= EASILY_MISSED and not finished:
            sight.outlined = [sights.outline(piece, pose) for piece, pose in sight.laid.items()]
        return sight

    def do(self, did: Did) -> None:
        if not (step := self.step):
            return
        answering, others = self.asked is not None, [link for link in self.choices if link is not step]
        self.route.do(did, step)
        self._moved()
        if did is Did.LAY:
            self._shell.sound("snap")
        if did is Did.REFUSE:
            self._offer_instead(others)
        elif not answering and self._must_solve:
            self._shell.wait_for(self.solving())
        elif not answering and step.certain and self.route.step and not self.route.step.certain:
            self._shell.say(GUESSING)

    def take_out(self) -> None:
        assert self.asked is not None
        self.route.do(Did.TAKE_OUT, Link(self.asked, self.asked, self.route.laid.poses[self.asked].copy()))
        self._moved()

    def back(self) -> None:
        self.route.back()
        self._moved()

    def forget(self, did: Did) -> None:
        self.route.forget(did)
        self.looking = None
        self._moved()

    def choose(self, index: int) -> None:
        self.chosen, self.asked = index, self.choices[index].piece
        self.revision += 1

    def close(self) -> None:
        """Put away whatever lies on top."""
        self.looking = None if self.asked is None else self.looking
        self.asked, self.choices = None, []
        self.revision += 1

    def browse(self) -> None:
        found = self.step and self.sights.newest.get(self.step.piece)
        self.look_at(self.sights.of_photo(found[0] if found else self.review.pages[0]))

    def look_at(self, sight: Sight) -> None:
        self.looking, self.asked, self.choices = replace(sight, whole=True), None, []
        self.revision += 1

    def turn(self, step: int) -> None:
        pages, shot = self.review.pages, self.looking and self.looking.shot
        self.look_at(self.sights.of_photo(pages[(pages.index(shot) + step) % len(pages) if shot else 0]))

    def tapped(self, sight: Sight, point: complex) -> None:
        shot, owners = sight.shot, self.route.lead.owners
        parts = shot.kept_built if shot else []
        on_table = not any(encloses(as_complex(part.outline), point) for part in parts)
        if (piece := self.sights.piece_at(sight, point)) is not None:
            self._ask(piece)
        elif any(part not in owners or owners[part] in self.unsolved for part in parts):
            self._shell.wait_for(self.solving((sight, point)))
        elif any(encloses(corners, point) for corners in sight.holes):
            self._answer(self.sights.fillers(sight, point))
            self._shell.say(UNFILLED + " These come nearest." * bool(self.choices))
        elif links := self.sights.fillers(sight, point):
            self._answer(links)
        elif shot and shot is not self.review.box and on_table:
            if sight is self.looking and Box(0j, complex(*shot.size)).holds(point):
                self._shell.wait_for(self._finding_missed(shot, point))
        else:
            self._shell.say("Jagsaw knows of no loose piece for that spot.")

    def adding(self, files: list[UserFile]) -> Work[None]:
        """Take in photos. One that shows a single piece is a question about it."""
        shots = yield from portion(add_photos(self._shell, self.review, files), 0, FOUND)
        new = yield from portion(self._catching_up(), FOUND, 1)
        lead, built = self.route.lead, any(shot.built for shot in shots)
        seen = {lead.owners[view] for shot in shots for view in shot.kept}
        self.looking, self._put_off = None if seen else self.sights.of_photo(shots[-1]), False
        if not (seen or built):
            faults = " ".join(fault.value for shot in shots for fault in shot.faults)
            self._shell.warn(f"No pieces were found in that photo. {faults}")
        elif len(seen) == 1 and not built:
            self._ask(*seen)
        else:
            if self._must_solve:
                yield from portion(self.solving(), FOUND, 1)
                self.looking = None
            if seen and not (self._shell.notice and self._shell.notice.warning):
                self._shell.say(words.of_photos(len(seen), len(new), bool(lead.whole)))

    def adding_box(self, file: UserFile) -> Work[None]:
        self.review.box = yield from read_box(self._shell, file)
        self.review.edited()
        yield from self._catching_up()
        self.tell_of_box()

    def tell_of_box(self) -> None:
        self._shell.say(words.of_box(self.route))

    def solving(self, tap: tuple[Sight, complex] | None = None, piece: int | None = None) -> Work[None]:
        """Then answer the tap, or the question about the piece, that called for it."""
        self._put_off = True
        yield from self._catching_up()
        yield from solving(self.review, self.route.lead)
        self._rebuild()
        if tap and tap[0].shot:
            self.tapped(self.sights.of_photo(tap[0].shot), tap[1])
        elif piece is not None:
            self._ask(piece)

    @property
    def _must_solve(self) -> bool:
        """New things wait for as long as there are certain steps."""
        return bool(self.unsolved) and not (self._put_off or (self.route.step and self.route.step.certain))

    def _ask(self, piece: int) -> None:
        if self.route.laid.placed[piece]:
            self.asked, self.choices = piece, []
            self.revision += 1
        elif links := self.route.places(piece):
            self._answer(links)
        elif piece in self.unsolved:
            self._shell.wait_for(self.solving(piece=piece))
        else:
            self._shell.say(f"Jagsaw finds no place for piece {words.number(self.sights, piece)} yet.")

    def _answer(self, links: list[Link]) -> None:
        self.asked, self.choices = None, links
        if links:
            self.choose(0)

    def _offer_instead(self, others: list[Link]) -> None:
        if others:
            self._answer(others)
        elif self.route.offers_instead:
            self.looking = None
        else:
            self._shell.say("Noted. Jagsaw has no other guess for that piece or place.")

    def _finding_missed(self, shot: Shot, point: complex) -> Work[None]:
        yield from add_missed(self._shell, self.review, shot, point)
        yield from self._catching_up()
        self._ask(self.route.lead.owners[shot.pieces[-1]])

    def _catching_up(self) -> Work[list[int]]:
        try:
            return (yield from catching_up(self.review, self.route.lead))
        finally:  # after Cancel too, as the new photo stays
            self._rebuild()

    def _rebuild(self) -> None:
        lead = self.review.lead
        assert lead
        self.route = Route(lead, newest_views(self.review, lead))
        self.sights = Sights(self.review, self.route)
        self._refresh()

    def _moved(self) -> None:
        self.review.edits += 1
        for saver in self._shell.reviews:
            saver.hurry()
        self._shell.notice = None
        self._refresh()

    def _refresh(self) -> None:
        shot = self.looking and self.looking.shot
        self.looking = self.sights.of_photo(shot) if shot else None
        self.asked, self.choices = None, []
        self.ending = (
            ("", "")
            if self.route.step
            else words.ending(self.sights, "tap" if self._shell.kit.touch else "click")
        )
        self.revision += 1
