"""Passing words for the player, one at a time. They go when pressed, in time, or with their screen."""

from pygame import FRect

from game.ui.widgets import Control, Kit

READING_SPEED = 14  # letters a second
LEAST_SECONDS, WARNING_SECONDS = 2.5, 3.0


class Notice:
    def __init__(self, text: str, warning: bool, now: float) -> None:
        self.text, self.warning = text, warning
        self.began = now
        self.ends = now + LEAST_SECONDS + len(text) / READING_SPEED + WARNING_SECONDS * warning

    def dismiss(self) -> None:
        self.ends = 0

    def draw(self, kit: Kit, area: FRect, avoid: list[FRect]) -> None:
        rect = kit.message(self.text, area, avoid, self.warning)
        kit.controls.append(Control("Dismiss", rect, self.dismiss))
