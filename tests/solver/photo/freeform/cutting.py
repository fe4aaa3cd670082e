"""Seeded free-form puzzles as traced pieces, with the truth to judge an assembly by."""

from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.interpolate import CubicSpline
from scipy.spatial import Voronoi

from solver.geometry import Pose, as_complex, as_points, centroid, normals, project, resample, smooth
from solver.photo.model import Piece

PIXELS = 150  # across a piece
KNOB = np.array([-0.2, -0.08 + 0.02j, -0.07 + 0.09j, -0.12 + 0.18j, 0.27j])
KNOB = np.concatenate([KNOB, -KNOB[-2::-1].conj()])


@dataclass
class Puzzle:
    pieces: list
    homes: list  # for each piece, its outline points in the finished puzzle, a piece being about 1 across
    shared: dict  # the length of the seam between each pair of neighbours

    def without(self, *gone):
        kept = [index for index in range(len(self.pieces)) if index not in gone]
        shared = {
            (kept.index(first), kept.index(second)): length
            for (first, second), length in self.shared.items()
            if first in kept and second in kept
        }
        return Puzzle([self.pieces[index] for index in kept], [self.homes[index] for index in kept], shared)

    def misplacement(self, assembly, first, second):
        """How far two pieces are from lying as they were cut, in piece widths."""
        placed = [
            project(assembly.transforms[i], as_complex(self.pieces[i].outline)) for i in (first, second)
        ]
        placed, home = np.concatenate(placed), np.concatenate([self.homes[first], self.homes[second]])
        placed *= home.std() / placed.std()
        turn, shift = Pose.fit(placed, home)
        return np.abs(turn * placed + shift - home).max()


def cut(seed, columns, rows, edge="knobs", cells="random", border="straight", **camera):
    """`edge` is knobs or waves, `cells` random or squares, `border` straight, round or lobed."""
    rng = np.random.default_rng(seed)
    corners, rings = (_voronoi if cells == "random" else _squares)(rng, columns, rows)
    owners = {
        (a, b): cell for cell, ring in enumerate(rings) for a, b in zip(ring, np.roll(ring, -1), strict=True)
    }
    lines, shared = {}, {}
    for (a, b), cell in owners.items():
        chord = corners[b] - corners[a]
        if (b, a) in lines:
            lines[a, b] = lines[b, a][::-1]
        elif (b, a) in owners:
            lines[a, b] = corners[a] + chord * (_knob if edge == "knobs" else _waves)(rng, abs(chord))
            shared[cell, owners[b, a]] = abs(chord)
        else:
            lines[a, b] = corners[a] + chord * np.linspace(0, 1, 30)
    homes = []
    for ring in rings:
        outline = np.concatenate([lines[a, b][:-1] for a, b in zip(ring, np.roll(ring, -1), strict=True)])
        outline = resample(as_points(_bend(outline, columns, rows, border)), 500)
        homes.append(as_complex(smooth(outline, 1)))
    order = rng.permutation(len(homes))
    place = np.argsort(order).tolist()
    homes = [homes[index] for index in order]
    shared = {(place[first], place[second]): length for (first, second), length in shared.items()}
    return Puzzle(photograph(rng, homes, **camera), homes, shared)


def photograph(rng, homes, noise=0.003, swelling=0.0, scales=(1,), printed=False):
    """Scatter the pieces over one photo for each scale, with outlines that are a little wrong."""
    across = int(np.ceil((len(homes) / len(scales)) ** 0.5))
    waves = 4 * as_complex(rng.normal(size=(3, 4, 2)))
    pieces = []
    for index, home in enumerate(homes):
        slot, photo = divmod(index, len(scales))
        errors = smooth(rng.normal(size=len(home)), 6)
        seen = home + as_complex(normals(as_points(home))) * (swelling + noise * errors / errors.std())
        turn = np.exp(2j * np.pi * rng.random()) * PIXELS * scales[photo]
        centre = complex(slot % across + 1, slot // across + 1) * 2 * abs(turn)
        outline = as_points((seen - home.mean()) * turn + centre)
        origin, scale = outline.min(axis=0), 80 / np.ptp(outline, axis=0).max()
        y, x = np.mgrid[:80, :80] + 0.5
        spots = ((x + 1j * y) / scale + complex(*origin) - centre) / turn + home.mean()
        colours = 128 + printed * 30 * np.sin((spots[..., None, None] * waves).real).sum(axis=-1)
        pieces.append(Piece(photo, outline, Image.fromarray(colours.astype(np.uint8)), tuple(origin), scale))
    return pieces


def _voronoi(rng, columns, rows):
    seeds = rng.random(columns * rows) * columns + 1j * rng.random(columns * rows) * rows
    for _ in range(5):
        mirrored = [seeds, -seeds.conj(), seeds.conj(), 2 * columns - seeds.conj(), seeds.conj() + 2j * rows]
        diagram = Voronoi(as_points(np.concatenate(mirrored)))
        corners = as_complex(diagram.vertices)
        rings = [np.array(diagram.regions[region]) for region in diagram.point_region[: len(seeds)]]
        rings = [ring[np.argsort(np.angle(corners[ring] - corners[ring].mean()))] for ring in rings]
        seeds = as_complex(np.array([centroid(as_points(corners[ring])) for ring in rings]))
    return corners, rings


def _squares(rng, columns, rows):
    y, x = np.mgrid[: rows + 1, : columns + 1]
    x = x + (x % columns > 0) * rng.normal(0, 0.04, x.shape)
    y = y + (y % rows > 0) * rng.normal(0, 0.04, y.shape)
    firsts = [row * (columns + 1) + column for row in range(rows) for column in range(columns)]
    return (x + 1j * y).ravel(), [first + np.array([0, 1, columns + 2, columns + 1]) for first in firsts]


def _knob(rng, length):
    if length < 0.5:
        return _waves(rng, length)
    knob = (KNOB + as_complex(rng.normal(0, 0.01, (len(KNOB), 2)))) * rng.uniform(0.8, 1) / max(length, 0.85)
    knob = knob if rng.random() < 0.5 else knob.conj()
    knots = np.concatenate([[0], knob + rng.uniform(0.43, 0.57), [1]])
    along = np.append(0, np.cumsum(np.abs(np.diff(knots))))
    return CubicSpline(along, knots, bc_type="natural")(np.linspace(0, along[-1], 120))


def _waves(rng, length):
    along = np.linspace(0, 1, 120)
    orders = np.arange(1, 2 + int(8 * length))
    heights = rng.normal(0, 0.05, len(orders)) @ np.sin(np.pi * orders[:, None] * along)
    return along + 1j * heights * np.sin(np.pi * along)


def _bend(points, columns, rows, border):
    if border == "straight":
        return points
    x, y = 2 * points.real / columns - 1, 2 * points.imag / rows - 1
    disc = x * np.sqrt(1 - 0.45 * y**2) + 1j * y * np.sqrt(1 - 0.45 * x**2)
    if border == "lobed":
        disc *= 1 + 0.12 * np.abs(disc) ** 2 * np.sin(5 * np.angle(disc))
    return 0.55 * (disc.real * columns + 1j * disc.imag * rows)
