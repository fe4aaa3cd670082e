"""Small rewards: sounds timed to what lands, the light on a new seam, and confetti."""

from typing import TYPE_CHECKING

from PIL import Image

from game.ui.widgets import Kit
from game.view.confetti import Confetti
from game.view.flash import Flash
from game.view.scene import Scene
from solver.arrays import Ints

if TYPE_CHECKING:
    from game.ui.app import App


class Effects:
    def __init__(self, app: "App", scene: Scene) -> None:
        self._app, self._scene = app, scene
        self._sounds: list[tuple[float, str]] = []
        self._flash: Flash | None = None
        self._confetti: Confetti | None = None

    @property
    def busy(self) -> bool:
        return bool(self._sounds or self._flash or self._confetti)

    def sound(self, name: str, delay: float) -> None:
        self._sounds.append((self._app.now + delay * self._scene.eased, name))

    def join(self, groups_before: Ints, delay: float = 0.05) -> None:
        self.sound("snap", delay)
        self._flash = Flash(self._scene.table, groups_before, delay) if self._scene.eased else None

    def finish(self, picture: Image.Image) -> None:
        self.sound("finish", 0.25)
        if self._scene.table.group_count == 1 and self._scene.eased and not self._app.launch.screenshot:
            self._confetti = Confetti(picture)

    def advance(self, seconds: float) -> bool:
        """Returns whether to redraw."""
        shown = bool(self._flash or self._confetti)
        self._flash = self._flash if self._flash and self._flash.advance(seconds) else None
        self._confetti = self._confetti if self._confetti and self._confetti.advance(seconds) else None
        for due in [due for due in self._sounds if due[0] <= self._app.now]:
            self._sounds.remove(due)
            self._app.sound(due[1])
        return shown

    def draw(self, kit: Kit) -> None:
        if self._flash:
            self._flash.draw(kit.target, self._scene.camera, kit.scale)
        if self._confetti:
            self._confetti.draw(kit.target, kit.scale)
