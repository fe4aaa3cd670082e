"""The shelf: the games and photo reviews in a store, and how they are opened, deleted and brought back."""

import json
import time
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from game.host.base import StorageError, Store
from game.storage import archive, saves
from game.storage.archive import DamagedError, Members, read_json, require
from game.storage.records import CLOCK, DELETED, HEADS, NOTES, PUZZLE, REVIEW, SHOT, STATE, id_of, owned
from game.storage.slot import Slot, write_note
from game.table.game import Game
from game.table.table import ALMOST
from solver.work import InputError, Progress, T, Work, portion

DELETED_DAYS = 30  # for which a deleted game can be brought back
READS_AT_ONCE = 50  # a browser answers only between frames, so one at a time would take a frame each
DAY = 24 * 3600
DAMAGED, HALF, NEWER = "Damaged", "Half of it is missing", "From a newer Jagsaw"


@dataclass(eq=False)
class Saved:
    """A game or a review on the shelf."""

    record: str
    summary: dict[str, Any] = field(default_factory=dict)  # game.json or review.json, if it can be read
    thumbnail: bytes = b""
    fault: str = ""  # why it cannot be opened
    deleted: bool = False
    siblings: tuple[str, ...] = ()  # the game's lines of saves, when it was listed

    @property
    def is_review(self) -> bool:
        return self.record.endswith((REVIEW, SHOT))

    @property
    def is_lead(self) -> bool:
        """Whether it is a review on which Lead me has begun."""
        return self.is_review and "links" in self.summary


def list_shelf(store: Store) -> Work[list[Saved]]:
    """Everything, newest first. What has run out its time is erased; what cannot be read is left as it is."""
    names = set((yield from store.names()))
    shelf = yield from _read_all(store, names)
    # A crash between a save's two steps leaves the old state behind.
    replaced = {str(saved.summary.get("replaces")) for saved in shelf if not saved.fault}
    expired, states = [], defaultdict(list)
    for name in names:
        if name.endswith(STATE):
            states[id_of(name)].append(name)
    for saved in shelf:
        saved.siblings = tuple(states[id_of(saved.record)])
        saved.deleted = saved.record + DELETED in names
        if _outgrown(saved) or (
            saved.deleted and (yield from _days_deleted(store, saved.record)) > DELETED_DAYS
        ):
            expired.append(saved)
    with suppress(StorageError):  # tidying can wait
        for name in names:
            if name in replaced or (name.endswith(NOTES) and name.rpartition(".")[0] not in names):
                yield from store.remove(name)
        yield from erase(store, expired, shelf)
    shelf = [saved for saved in shelf if saved.record not in replaced and saved not in expired]
    return sorted(shelf, key=lambda saved: -saved.summary.get("saved_at", 0))


def played_from(review: Saved, shelf: list[Saved]) -> list[Saved]:
    """The games behind which a review lies out of sight, until it is changed."""
    if not review.summary.get("played") or review.is_lead:
        return []
    return [saved for saved in shelf if saved.summary.get("review") == review.record]


def load_game(store: Store, saved: Saved) -> Work[tuple[Game, Slot]]:
    record = yield from _followed(store, saved)
    names = yield from store.names()
    if record not in names:
        raise InputError(f"“{saved.summary['title']}” was deleted in another window.")
    try:
        game, blocks = yield from _read_game(store, record, names)
    except DamagedError as error:
        raise InputError(f"The saved game “{saved.summary['title']}” {error}.") from None
    if record + DELETED in names:
        yield from store.remove(record + DELETED)
    return game, Slot.holding(store, record, game, blocks)


def delete(store: Store, saved: Saved) -> Work[None]:
    """Mark it as deleted. A move in another window replaces the marked state, and so brings the game back."""
    saved.record = yield from _followed(store, saved)
    yield from store.write(saved.record + DELETED, str(time.time()).encode())
    saved.deleted = True


def restore(store: Store, saved: Saved) -> Work[None]:
    yield from store.remove(saved.record + DELETED)
    saved.deleted = False


def erase(store: Store, doomed: list[Saved], shelf: list[Saved]) -> Work[None]:
    """Remove these for good, with the reviews that lie behind them alone."""
    behind = [each for each in shelf if (games := played_from(each, shelf)) and set(games) <= set(doomed)]
    for saved in doomed + behind:
        if saved.deleted and saved.record + DELETED not in (yield from store.names()):
            continue  # another window has brought it back
        yield from store.remove(saved.record)
        kin = owned((yield from store.names()), id_of(saved.record))
        if not any(name.endswith(HEADS) for name in kin):
            for name in kin:
                yield from store.remove(name)


def _outgrown(saved: Saved) -> bool:
    """A child plays puzzle after puzzle, and only one that is left half done is worth a card."""
    summary = saved.summary
    half_done = (summary.get("progress") or summary.get("placed")) and not summary["finished"]
    return bool(summary.get("for_child") and not (saved.fault or half_done))


def _read_all(store: Store, names: Collection[str]) -> Work[list[Saved]]:
    heads, shelf, read = sorted(name for name in names if name.endswith(HEADS)), [], 0
    while batch := heads[read : read + READS_AT_ONCE]:
        read += len(batch)
        for saved in (yield from _together([_read_head(store, record, names) for record in batch])):
            if saved.fault == DAMAGED:
                names = yield from store.names()
                if saved.record not in names:  # another window has just played on
                    heads += [name for name in owned(names, id_of(saved.record), HEADS) if name not in heads]
                    continue
            shelf.append(saved)
    owners = set(map(id_of, heads))
    parts = {id_of(name): name for name in sorted(names) if name.endswith((PUZZLE, SHOT))}
    return shelf + [Saved(part, fault=HALF) for owner, part in parts.items() if owner not in owners]


def _read_head(store: Store, record: str, names: Collection[str]) -> Work[Saved]:
    saved = Saved(record)
    try:
        yield from _summarise(store, saved, names)
    except saves.NewerError:
        saved.fault = NEWER
    except (DamagedError, StorageError):
        saved.fault = DAMAGED
    return saved


def _together(works: Sequence[Work[T]]) -> Work[list[T]]:
    """Take a step of each in turn, so that their waits overlap."""
    results: dict[Work[T], T] = {}
    while unfinished := [work for work in works if work not in results]:
        waiting = True
        for work in unfinished:
            try:
                waiting &= next(work).waiting
            except StopIteration as stop:
                results[work], waiting = stop.value, False
            yield Progress(0)
        yield Progress(0, waiting=waiting)
    return [results[work] for work in works]


def _summarise(store: Store, saved: Saved, names: Collection[str]) -> Work[None]:
    record = saved.record
    if saved.is_review:
        members = yield from archive.unpack((yield from store.read(record)))
        saved.summary = saves.read_review_summary(members)
        parts = []  # a review opens with whichever photos are left
    else:
        members = yield from _read_state(store, record, names, saves.SUMMARY)
        saved.summary = saves.read_summary(members)
        parts = [id_of(record) + PUZZLE, *_blocks(saved.summary)]
    saved.thumbnail = members.get("thumbnail.jpg", b"")
    if not all(part in names for part in parts):
        saved.fault = HALF
    elif not saved.is_review and "code" not in saved.summary:
        yield from _complete_version_1(store, saved, names)


def _complete_version_1(store: Store, saved: Saved, names: Collection[str]) -> Work[None]:
    """Its summary has no code, and calls part of a puzzle finished. A note spares the next listing this."""
    summary, data = saved.summary, (yield from store.read(id_of(saved.record) + PUZZLE))
    puzzle = read_json((yield from archive.unpack(data, ("puzzle.json",))), "puzzle.json", code=str)
    summary["code"] = puzzle["code"]
    if summary["finished"] and not puzzle.get("complete", True):
        game, _ = yield from _read_game(store, saved.record, names)
        summary["finished"], summary["progress"] = False, game.table.progress
    if not summary["finished"]:
        summary["progress"] = min(ALMOST, summary["progress"])
    with suppress(StorageError):
        yield from write_note(store, saved.record, summary)


def _read_state(
    store: Store, record: str, names: Collection[str], only: tuple[str, ...] = ()
) -> Work[Members]:
    """A state's members, with its note, if that is sound, laid over game.json."""
    members = yield from archive.unpack((yield from store.read(record)), only)
    fields = saves.read_summary(members)
    if record + CLOCK in names:
        with suppress(DamagedError, StorageError):
            note = read_json({CLOCK: (yield from store.read(record + CLOCK))}, CLOCK)
            noted = members | {"game.json": json.dumps(fields | note).encode()}
            saves.read_summary(noted)
            return noted
    return members


def _read_game(store: Store, record: str, names: Collection[str]) -> Work[tuple[Game, list[str]]]:
    state = yield from _read_state(store, record, names)
    summary, moves = saves.read_summary(state), []
    for block in _blocks(summary):
        moves.append((yield from store.read(block)))
    state["moves.bin"] = b"".join([*moves, state.get("moves.bin", b"")])
    puzzle = yield from portion(archive.unpack((yield from store.read(id_of(record) + PUZZLE))), 0, 0.1)
    game = yield from portion(saves.read_game(state | puzzle), 0.1, 1)
    game.review = str(summary.get("review", ""))
    return game, _blocks(summary)


def _blocks(summary: dict[str, Any]) -> list[str]:
    blocks = summary.get("blocks", [])
    require(isinstance(blocks, list), "its moves are not listed")
    return [str(block) for block in blocks]


def _followed(store: Store, saved: Saved) -> Work[str]:
    """Its record or, if another window has played on since it was listed, the one that took its place."""
    states = owned((yield from store.names()), id_of(saved.record), STATE)
    later = [name for name in states if name not in saved.siblings]
    return later[0] if later and saved.record not in states else saved.record


def _days_deleted(store: Store, record: str) -> Work[float]:
    with suppress(StorageError, ValueError):
        return (time.time() - float((yield from store.read(record + DELETED)))) / DAY
    return 0
