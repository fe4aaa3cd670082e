"""Tells the host, for a screen reader, which screen was drawn and what is new on it."""

from game.host.base import Host
from game.ui.widgets import Kit

NAME = "Jagsaw"


class Narrator:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._title = ""
        self._spoken: list[str] = []

    def follow(self, kit: Kit) -> None:
        if kit.title != self._title:
            self._title = kit.title
            self._host.show_title(f"{kit.title} – {NAME}" if kit.title else NAME)
        focused = kit.named(kit.focus) if kit.focus else None
        spoken = [kit.title or "All puzzles", *kit.spoken]
        if focused:
            spoken.append(focused.spoken or focused.tip or focused.name)
        for text in spoken:
            if text not in self._spoken:
                self._host.announce(text)
        self._spoken = spoken
