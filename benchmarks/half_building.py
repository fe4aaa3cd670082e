"""Half-built puzzles made from whole real ones, whose own assembly is the key."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageFilter, ImageStat

from game.host.pictures import open_photo
from solver.arrays import Bools, Complexes, Floats, Ints
from solver.geometry import Box, Pose, as_complex, as_points, centroid, project, spin
from solver.photo import Piece, Scan, scan_photos
from solver.photo.picture.faces import placed_outline, usual_side, warp
from solver.photo.render.camera import Scene, frame, shoot
from solver.photo.segment import extract_pieces
from solver.photo.segment.raster import soft_mask
from solver.square import OUTWARD, SPINS

ZOOM, GAINS, BLUR = (
    0.8,
    (0.9, 0.84, 0.74),
    0.8,
)  # of the loose pieces' photos, if there is only one set
PHOTO_WIDTH, WIDEST_PIECE = 3800, 160  # pixels across the built part, and across a piece of it
ASKEW, SLANT = 8, 0.1  # of the built part's photo: the most degrees, and as in `Scene`
CRACK = (35, 30, 26)  # the colour between joined pieces
BUILT_SHARE, HALF, PATCHES = 0.85, 0.5, 0.15  # of the pieces; and the size of empty patches, of the puzzle's


class Puzzle(NamedTuple):
    """A whole assembly to build from, and other views of its pieces."""

    whole: Scan
    loose: dict[int, Piece]  # by their numbers in `whole`

    @property
    def cells(self) -> Complexes:
        assert self.whole.assembly.cells is not None
        return np.asarray(self.whole.assembly.cells @ np.array([1j, 1]))


class Table(NamedTuple):
    photo: Image.Image
    places: list[Floats]  # every piece's outline in it, built or not


def photos_of(folder: Path) -> Iterator[Image.Image]:
    return (open_photo(path)[0] for path in sorted(folder.iterdir()))


def load_puzzle(folder: Path) -> Puzzle:
    """From a case of ../photos; the loose pieces come from its -b twin or, with none, are retaken."""
    whole = scan_photos(photos_of(folder))
    if folder.name.endswith("-a"):
        return Puzzle(whole, _twins(whole, scan_photos(photos_of(folder.with_name(folder.name[:-1] + "b")))))
    loose, levels = {}, [round(level * gain) for gain in GAINS for level in range(256)]
    for number, photo in enumerate(photos_of(folder)):
        smaller = photo.resize((round(ZOOM * photo.width), round(ZOOM * photo.height)))
        found = extract_pieces(smaller.filter(ImageFilter.GaussianBlur(BLUR)).point(levels), number).pieces
        centres = np.array([centroid(piece.outline) / ZOOM for piece in found])
        for own, piece in enumerate(whole.pieces):
            if piece.photo == number and len(found):
                apart = np.hypot(*(centres - centroid(piece.outline)).T)
                if apart.min() < usual_side([piece.outline]) / 4:
                    loose[own] = found[apart.argmin()]
    return Puzzle(whole, loose)


def _twins(first: Scan, second: Scan) -> dict[int, Piece]:
    """The pieces of a second whole assembly by the first's numbers, at the turn whose colours agree best."""
    ours, theirs = (Puzzle(scan, {}).cells for scan in (first, second))
    colours = [
        np.array([ImageStat.Stat(piece.picture).mean for piece in scan.pieces]) for scan in (first, second)
    ]
    orders = []
    for turned in (theirs * factor for factor in SPINS):
        numbers = {cell: number for number, cell in enumerate((turned - Box.around(turned).low).tolist())}
        if numbers.keys() == set(ours.tolist()):
            orders.append([numbers[cell] for cell in ours.tolist()])
    order = min(orders, key=lambda order: float((colours[0] - colours[1][order]).var(axis=0).sum()))
    return {number: second.pieces[twin] for number, twin in enumerate(order)}


def _frame(cells: Complexes, rng: np.random.Generator) -> Bools:
    return np.asarray(~np.isin(cells[:, None] + np.array(OUTWARD), cells).all(axis=1))


def _patchy(share: float, size: float) -> Callable[[Complexes, np.random.Generator], Bools]:
    """A way to build: a share of the pieces, all connected, leaving patches of about this size."""

    def build(cells: Complexes, rng: np.random.Generator) -> Bools:
        apart = np.abs(cells[:, None] - cells)
        ease = np.exp(-((apart / (size * len(cells) ** 0.5)) ** 2)) @ rng.standard_normal(len(cells))
        built = ease == ease.max()
        while built.mean() < share:
            built[np.where((apart[built] == 1).any(axis=0) & ~built, ease, -np.inf).argmax()] = True
        return np.asarray(built)

    return build


WAYS = {
    "85%, holes": _patchy(BUILT_SHARE, 1e-3),
    "85%, patches": _patchy(BUILT_SHARE, PATCHES / 2),
    "50%": _patchy(HALF, PATCHES),
    "frame": _frame,
}


def lay_table(whole: Scan, built: Ints, rng: np.random.Generator) -> Table:
    """A photo of the pieces `built`, joined on a table that differs from their print."""
    placed = [placed_outline(*both) for both in zip(whole.pieces, whole.assembly.transforms, strict=True)]
    box = Box.around(as_complex(np.vstack(placed)), usual_side(placed) / 10)
    scale = min(PHOTO_WIDTH / max(box.size.real, box.size.imag), WIDEST_PIECE / usual_side(placed))
    shapes = [(as_complex(outline) - box.low) * scale for outline in placed]
    printed = Image.new("RGB", (int(box.size.real * scale), int(box.size.imag * scale)), CRACK)
    for number in built.tolist():
        piece, target = whole.pieces[number], as_points(shapes[number])
        face, corner = warp(piece.picture, (piece.outline - piece.origin) * piece.scale, target)
        printed.paste(face, tuple(corner.tolist()), soft_mask(target - corner, face.size))
    red, _, blue = np.subtract(ImageStat.Stat(printed).mean, CRACK)
    scene = Scene("felt" if red > blue else "wood", usual_side(placed) * scale, margin=1, slant=SLANT)
    turned = Pose(spin(rng.uniform(-ASKEW, ASKEW)), 0) @ Pose(1, -box.size * scale / 2)
    (view, *_), size = frame(shapes, [turned.matrix()] * len(shapes), scene, rng)
    places = [as_points(project(view, shape)) for shape in shapes]
    outlines = [places[number] for number in built.tolist()]
    return Table(shoot(printed, outlines, [view] * len(built), size, scene, rng, len(built)), places)
