"""The player's own games and photo reviews as cards, to open, delete and bring back."""

from collections.abc import Callable
from functools import partial

from game.host.base import StorageError
from game.storage import library
from game.storage.library import Saved
from game.storage.privacy import LEAD_TITLE, PHOTOS_TITLE
from game.storage.results import Results, read_results
from game.ui import opening
from game.ui.cards import Card
from game.ui.finishing import note_old_finishes
from game.ui.play.exports import save_file
from game.ui.shell import Shell
from game.ui.thumbnails import decoded
from game.ui.widgets import Action, Command, clock_text
from game.words import counted
from solver.work import InputError, Work

EXPLANATIONS = {
    library.DAMAGED: "This save is damaged and cannot be opened. The bin removes it.",
    library.HALF: "Half of this save is missing, so it cannot be opened. The bin removes it.",
    library.NEWER: "This was saved by a newer Jagsaw. Update Jagsaw to open it.",
}


class Shelf:
    def __init__(self, shell: Shell) -> None:
        self._shell, self._store = shell, shell.host.store
        self.saved: list[Saved] = []
        # Those deleted just now keep their places, so that no other card slides under the finger.
        self._in_place: set[Saved] = set()
        self._unmarkable: set[Saved] = set()  # a full store has no room even for the mark of deletion
        self._failing = 0
        self.results = Results()

    def follow_saves(self) -> None:
        """When a save works again, its card takes the place of the unsaved one."""
        before, self._failing = self._failing, sum(saver.failing for saver in self._shell.savers)
        if self._failing < before:
            self._shell.wait_for(self.load())

    def load(self) -> Work[None]:
        try:
            self.saved = yield from library.list_shelf(self._store)
            self.results = yield from read_results(self._store)
            yield from note_old_finishes(self._store, self.saved, self.results.pictures)
        except StorageError as error:
            self._shell.warn(f"{error}.")

    def cards(self, finished: bool) -> list[Card]:
        shell = self._shell
        superseded = [autosave.slot.record for autosave in shell.autosaves if autosave.failing]
        superseded += [saver.review.record for saver in shell.reviews if saver.failing]
        cards = [
            self._card(saved)
            for saved in self.saved
            if saved.summary.get("finished", False) == finished
            and (saved in self._in_place or not saved.deleted)
            and not (saved.record in superseded or library.played_from(saved, self.saved))
        ]
        return cards if finished else self._unsaved_cards() + cards

    def deleted_cards(self) -> list[Card]:
        return [self._card(saved) for saved in self.saved if saved.deleted and saved not in self._in_place]

    @property
    def empty_bin(self) -> Action | None:
        doomed = [saved for saved in self.saved if saved.deleted]
        return self._doing(self._erase, doomed) if doomed else None

    def _card(self, saved: Saved) -> Card:
        detail = _detail(saved, self._shell.settings.clock)
        card = Card(saved.record, _title(saved), detail, None, partial(decoded, saved.thumbnail))
        if saved.summary.get("mystery") and not saved.summary["finished"]:
            card = _hidden(card)
        if saved.deleted:
            label = "Undo" if saved in self._in_place else "Restore"
            undo = Command(
                f"{label} {saved.record}",
                "undo",
                self._doing(library.restore, self._store, saved),
                label=label,
            )
            return card._replace(detail="Deleted", offer=undo)
        if saved in self._unmarkable:
            erase = Command(
                f"Erase {saved.record}", "", self._doing(self._erase, [saved]), label="Erase for good"
            )
            card = card._replace(offer=erase)
        delete = Command(f"Delete {saved.record}", "trash", self._doing(self._delete, saved), label="Delete")
        card = card._replace(corner=delete)
        if saved.fault:
            explain = partial(self._shell.say, EXPLANATIONS[saved.fault])
            return card._replace(action=explain, icon="warning")
        if saved.is_lead:
            placed, total = saved.summary["placed"], saved.summary["total"]
            return card._replace(
                action=self._doing(self._open, self._shell.screens.reopen_lead, saved.record),
                progress=None if saved.summary["finished"] else placed / max(1, total),
            )
        if saved.is_review:
            return card._replace(
                action=self._doing(self._open, self._shell.screens.reopen_review, saved.record)
            )
        progress = None if saved.summary["finished"] else saved.summary["progress"]
        return card._replace(
            action=self._doing(self._open, opening.open_saved, self._shell, saved), progress=progress
        )

    def _unsaved_cards(self) -> list[Card]:
        shell, cards = self._shell, []
        for index, autosave in enumerate(each for each in shell.autosaves if each.failing):
            game, resume = autosave.game, self._doing(shell.screens.play, autosave.game, autosave.slot)
            rescue = Command("Save as a file", "download", partial(save_file, shell, game))
            picture = partial(decoded, game.thumbnail)
            card = Card(
                f"Unsaved {index}", game.title, "Not saved", resume, picture, offer=rescue, warning=True
            )
            cards.append(_hidden(card) if game.hides_picture else card)
        for review in (saver.review for saver in shell.reviews if saver.failing):
            resume = self._doing(shell.screens.reopen_lead, review.record)
            cards.append(Card(review.record, PHOTOS_TITLE, "Not saved", resume, icon="camera", warning=True))
        return cards

    def _doing(self, work: Callable[..., Work[None]], *arguments: object) -> Action:
        return lambda: self._shell.wait_for(work(*arguments))

    def _open(self, opener: Callable[..., Work[None]], *arguments: object) -> Work[None]:
        try:
            yield from opener(*arguments)
        except (InputError, StorageError):
            yield from self.load()  # another window may have changed the shelf
            raise

    def _delete(self, saved: Saved) -> Work[None]:
        self._in_place.add(saved)
        try:
            yield from library.delete(self._store, saved)
        except StorageError as error:
            self._unmarkable.add(saved)
            raise StorageError(f"{error}. This one can only be erased for good, with no Undo") from None

    def _erase(self, doomed: list[Saved]) -> Work[None]:
        yield from library.erase(self._store, doomed, self.saved)
        yield from self.load()


def _hidden(card: Card) -> Card:
    return card._replace(picture=None, icon="mystery")


def _title(saved: Saved) -> str:
    summary = saved.summary
    if saved.is_review:
        return str(summary.get("title") or LEAD_TITLE) if saved.is_lead else "Photos to review"
    if not summary:
        return "Saved game"
    return f"{summary['title']} · {summary['pieces']:,}" if summary["finished"] else str(summary["title"])


def _detail(saved: Saved, clock: bool) -> str:
    summary = saved.summary
    if saved.fault:
        return saved.fault
    pieces = counted(summary["pieces"], "piece")
    if saved.is_lead:
        return f"{summary['placed']:,} of {summary['total']:,} placed"
    if saved.is_review:
        return f"{pieces} · {counted(len(summary['shots']), 'photo')}"
    time = [clock_text(summary["seconds"])] * (clock and not summary.get("for_child"))
    helped = "auto-solved" if summary["auto_joins"] else counted(summary["hints"], "hint")
    return " · ".join([*time, helped] if summary["finished"] else [pieces, *time])
