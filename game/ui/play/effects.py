"""Small rewards: sounds timed to what lands, the light on a new seam, and confetti."""

from PIL import Image

from game.ui.shell import Shell
from game.ui.widgets import Kit
from game.view.confetti import Confetti
from game.view.flash import Flash
from game.view.scene import Scene
from solver.arrays import Ints

DROP_SECONDS = 0.05
LANDING_SHARE = 0.7  # of a flight, by when the piece seems to have landed
CLICK_INTERVAL = 0.07  # seconds; closer clicks would be a buzz


class Effects:
    def __init__(self, shell: Shell, scene: Scene) -> None:
        self._shell, self._scene = shell, scene
        self._sounds: list[tuple[float, str]] = []
        self._clicked_at = 0.0
        self._flash: Flash | None = None
        self._confetti: Confetti | None = None

    @property
    def busy(self) -> bool:
        return bool(self._sounds or self._flash or self._confetti)

    def sound(self, name: str, delay: float) -> None:
        self._sounds.append((self._shell.now + delay * self._scene.eased, name))

    def join(self, groups_before: Ints, flown: bool = False) -> None:
        delay = LANDING_SHARE * self._scene.flight_seconds if flown else DROP_SECONDS
        self.sound("snap", delay)
        self._flash = Flash(self._scene.table, groups_before, delay) if self._scene.eased else None

    def solver_join(self) -> None:
        if self._shell.now - self._clicked_at > CLICK_INTERVAL:
            self._clicked_at = self._shell.now
            self.sound("snap", LANDING_SHARE * self._scene.flight_seconds)

    def finish(self, picture: Image.Image) -> None:
        self.sound("finish", 0.25)
        if self._scene.eased:
            self._confetti = Confetti(picture)

    def advance(self, seconds: float) -> bool:
        """Returns whether to redraw."""
        shown = bool(self._flash or self._confetti)
        self._flash = self._flash if self._flash and self._flash.advance(seconds) else None
        self._confetti = self._confetti if self._confetti and self._confetti.advance(seconds) else None
        for due in [due for due in self._sounds if due[0] <= self._shell.now]:
            self._sounds.remove(due)
            self._shell.sound(due[1])
        return shown

    def draw(self, kit: Kit) -> None:
        if self._flash:
            self._flash.draw(kit.target, self._scene.camera, kit.scale)
        if self._confetti:
            self._confetti.draw(kit.target, kit.scale)
