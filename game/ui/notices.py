"""Passing words for the player, one at a time. They go when pressed, in time, or with their screen."""

from pygame import FRect

from game.ui.widgets import MARGIN, TARGET, Command, Control, Kit

READING_SPEED = 14  # letters a second
LEAST_SECONDS, WARNING_SECONDS = 2.5, 3.0
OFFER_SECONDS = 20  # an offer is not made again, and the player is busy with a piece
DECLINE = "No, thanks"


class Notice:
    def __init__(self, text: str, warning: bool, now: float, offer: Command | None = None) -> None:
        self.text, self.warning, self._offer = text, warning, offer
        self.began = now
        self.ends = now + LEAST_SECONDS + len(text) / READING_SPEED + WARNING_SECONDS * warning
        self.ends += OFFER_SECONDS * bool(offer)

    def dismiss(self) -> None:
        self.ends = 0

    def draw(self, kit: Kit, area: FRect, avoid: list[FRect]) -> None:
        rect = kit.message(self.text, area, avoid, self.warning, foot=(TARGET + MARGIN) * bool(self._offer))
        kit.controls.append(Control("Dismiss", rect, self.dismiss))
        if offer := self._offer:
            take = FRect(0, rect.bottom - MARGIN - TARGET, kit.width_of(offer.name), TARGET)
            decline = FRect(0, take.top, kit.width_of(DECLINE, icon=False), TARGET)
            decline.left = rect.centerx - (decline.width + MARGIN + take.width) / 2
            take.left = decline.right + MARGIN
            kit.button(DECLINE, decline, self.dismiss)
            kit.command(offer._replace(action=self._accept), take, "accent")

    def _accept(self) -> None:
        self.dismiss()
        if self._offer and self._offer.action:
            self._offer.action()
