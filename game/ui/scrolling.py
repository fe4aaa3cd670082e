"""A position along a list that is dragged, and coasts on when let go."""

SLOWEST = 20  # layout pixels a second, below which it stops
SPEED_KEPT = 0.02  # after a second of coasting
SHORTEST_FRAME = 0.008  # seconds
NOTCH = 70  # layout pixels to a notch of the wheel


class Scroller:
    def __init__(self) -> None:
        self.offset = self._most = 0.0
        self._speed = 0.0
        self._dragged: float | None = None  # in this frame

    @property
    def coasting(self) -> bool:
        return abs(self._speed) > SLOWEST

    def limit(self, most: float) -> None:
        self._most = max(0.0, most)
        self.move(0)

    def move(self, distance: float) -> None:
        self.offset = min(max(0, self.offset + distance), self._most)

    def hold(self) -> None:
        self._dragged = self._speed = 0.0

    def drag(self, distance: float) -> None:
        self._dragged = (self._dragged or 0) + distance
        self.move(distance)

    def let_go(self, coast: bool = True) -> None:
        self._dragged, self._speed = None, self._speed * coast

    def advance(self, seconds: float) -> bool:
        """Returns whether it moved by itself."""
        if self._dragged is not None:
            self._speed += (self._dragged / max(seconds, SHORTEST_FRAME) - self._speed) / 2
            self._dragged = 0.0
        elif self.coasting:
            self.move(self._speed * seconds)
            self._speed *= SPEED_KEPT**seconds
            return True
        return False
