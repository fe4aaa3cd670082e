"""The smooth border of each outline: straight lines and arcs of circles, clockwise round the origin."""

import math

import numpy as np

from solver.arrays import Complexes, Floats, Ints
from solver.geometry import along_arc, areas, as_points, centroid, spin, unit

# Each joint, and the degrees through which the border turns on the way to the next.
_JOINTS: dict[str, list[tuple[complex, float]]] = {
    "disc": [(-1j, 180), (1j, 180)],
    "heart": [(-0.5j, 203), (0.87 + 0.02j, 14), (0.9j, 14), (-0.87 + 0.02j, 203)],
    "star": [(-1j * spin(36 * joint) * (0.53 if joint % 2 else 1), 0) for joint in range(10)],
    "hexagon": [(spin(60 * joint), 0) for joint in range(6)],
    "diamond": [(-1j, 0), (1, 0), (1j, 0), (-1, 0)],
}
SHAPES = tuple(_JOINTS)

_SAMPLES = 48  # to a line or an arc
_KINK = 0.3  # radians; a joint that turns less is smooth


class Border:
    """A closed curve. A *place* on it is the distance along it from its first joint, and may wrap round."""

    def __init__(self, joints: list[tuple[complex, float]], area: float) -> None:
        corners, bends = np.array([joint[0] for joint in joints], complex), np.array([j[1] for j in joints])
        chords = np.roll(corners, -1) - corners
        arcs = corners[:, None] + chords[:, None] * along_arc(bends, np.arange(_SAMPLES) / _SAMPLES)
        scale = math.sqrt(area / areas(arcs.ravel()))
        self._corners, self._chords, self._bends = scale * corners, scale * chords, bends
        self._lengths = np.abs(self._chords) / np.sinc(bends / 360)
        self.length = float(self._lengths.sum())
        self.joints: Floats = np.cumsum(self._lengths) - self._lengths
        kinks = np.angle(chords * spin(-bends / 2) / np.roll(chords * spin(bends / 2), 1))
        self.kinks, self.notches = self.joints[np.abs(kinks) > _KINK], self.joints[kinks < -_KINK]
        places = self.joints[:, None] + self._lengths[:, None] * np.arange(_SAMPLES) / _SAMPLES
        self._places = np.append(places, self.length)
        self.points: Complexes = scale * np.append(arcs, corners[0])
        self.centre = complex(*centroid(as_points(self.points)))
        self._swept = np.append(0, np.cumsum((self.points[:-1].conj() * self.points[1:]).imag / 2))

    @classmethod
    def of(cls, shape: str, area: float) -> "Border":
        return cls(_JOINTS[shape], area)

    @classmethod
    def rectangle(cls, width: float, height: float) -> "Border":
        corners = [(-width, -height), (width, -height), (width, height), (-width, height)]
        return cls([(complex(*corner), 0) for corner in corners], width * height)

    def at(self, places: Floats) -> Complexes:
        """The points at these places, exactly."""
        arc = self._arc(places)
        shares = (places % self.length - self.joints[arc]) / self._lengths[arc]
        return np.asarray(
            self._corners[arc] + self._chords[arc] * along_arc(self._bends[arc], shares[:, None])[:, 0]
        )

    def near(self, places: Floats) -> Complexes:
        """The points at these places, roughly and quickly."""
        return np.asarray(np.interp(places % self.length, self._places, self.points))

    def heading(self, places: Floats) -> Complexes:
        """The way that the border runs. At a kink it is halfway between the ways before and after."""
        return unit(self.near(places + 0.05) - self.near(places - 0.05))

    def bend(self, places: Floats, lengths: Floats) -> Floats:
        """The degrees through which it turns in stretches that pass no joint."""
        arc = self._arc(places + lengths / 2)
        return np.asarray(self._bends[arc] * lengths / self._lengths[arc])

    def swept(self, places: Floats) -> Floats:
        """The area that a line from the origin sweeps on its way to each place."""
        laps, within = np.divmod(places, self.length)
        return np.asarray(laps * self._swept[-1] + np.interp(within, self._places, self._swept))

    def nearest(self, points: Complexes) -> Floats:
        """The place nearest to each point."""
        distances = np.abs(points[:, None] - self.points[:-1]).round(6)  # so that ties are ties everywhere
        places = self._places[distances.argmin(axis=1)]
        return np.asarray(places + ((points - self.near(places)) / self.heading(places)).real)

    def size_to_reach(self, points: Complexes) -> Floats:
        """The factor by which the shape must grow to reach each point."""
        radii = np.interp(np.angle(points), np.angle(self.points), np.abs(self.points), period=2 * np.pi)
        return np.asarray(np.abs(points) / radii)

    def apart(self, places: Floats, others: Floats) -> Floats:
        """How far places lie ahead of others, the short way round."""
        return np.asarray((places - others + self.length / 2) % self.length - self.length / 2)

    def _arc(self, places: Floats) -> Ints:
        return np.searchsorted(self.joints, places % self.length, side="right") - 1
