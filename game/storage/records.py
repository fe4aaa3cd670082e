"""The names of a store's records. All that belongs to one game or review begins with the same ID."""

import os
from collections.abc import Iterable

STATE, PUZZLE, MOVES = ".state", ".puzzle", ".moves"
REVIEW, SHOT, LINKS = ".review", ".shot", ".links"
HEADS = (STATE, REVIEW)  # each of these has a card on the shelf
CLOCK, DELETED = ".clock", ".deleted"
NOTES = (CLOCK, DELETED)  # added to the whole name of the record that they speak of


def fresh_id() -> str:
    return os.urandom(8).hex()


def id_of(record: str) -> str:
    return record.partition(".")[0]


def fresh_record(owner: str, kind: str) -> str:
    return f"{owner}.{fresh_id()}{kind}"


def owned(names: Iterable[str], owner: str, kinds: str | tuple[str, ...] = "") -> list[str]:
    return [name for name in names if id_of(name) == owner and name.endswith(kinds)]
