"""The picture on the box's lid: in a small window, or as a ghost beneath the board."""

from pygame import FRect

from game.ui.play.inset import Inset
from game.ui.widgets import Kit
from game.view.texture import Texture
from solver.geometry import Box


class Reference:
    def __init__(self, texture: Texture, part: Box) -> None:
        """`part` is the box of the picture that the board covers."""
        self.texture = texture
        self.part = part
        self.ghost = False
        self._inset: Inset | None = None

    @property
    def shown(self) -> bool:
        return self._inset is not None

    @property
    def rect(self) -> FRect:
        return self._inset.rect if self._inset else FRect()

    def toggle(self) -> None:
        self._inset = None if self._inset else Inset("picture", self.texture, self.part, self.hide)

    def hide(self) -> None:
        self._inset = None

    def toggle_ghost(self) -> None:
        self.ghost = not self.ghost

    def put_away(self) -> None:
        self._inset, self.ghost = None, False

    def draw(self, kit: Kit, area: FRect, avoid: list[FRect]) -> None:
        """Where there is no room beside what it must avoid, it waits unseen."""
        if self._inset and self._inset.place(area, avoid).collidelist(avoid) < 0:
            self._inset.draw(kit)
