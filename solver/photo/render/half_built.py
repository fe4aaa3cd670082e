"""Photos of a puzzle that is partly built, with its true borders and the place of each loose piece."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from solver.arrays import Bools, Floats
from solver.geometry import (
    Box,
    Pose,
    area,
    as_complex,
    as_points,
    encloses,
    perimeter,
    project,
    resample,
    smooth,
)
from solver.photo.model import Built
from solver.photo.render.camera import Laid, Scene, frame, print_cut, scatter, shoot
from solver.photo.render.cut import Cut
from solver.photo.segment.raster import dilate, erode, paint
from solver.photo.trace import trace

_FINE = 2  # samples along a pixel, at which the true borders are traced
_STAIRS = 2  # of those samples, over which a border's steps are smoothed
_CRACK = 0.015  # sides: half the width of the seams that are closed within a part
_ROOM = 0.5  # sides between the built parts and loose pieces in the same photo


class HalfBuilt(NamedTuple):
    """Pieces have their numbers in the cut. The first photo shows what is built."""

    photos: list[Image.Image]
    built: list[Built]  # the largest first
    laid: dict[int, Laid]  # each loose piece
    places: list[Floats]  # each piece's outline in the first photo, were the puzzle finished


def photograph_half_built(
    picture: Image.Image, cut: Cut, built: Bools, scene: Scene, seed: int = 0, askew: float = 10
) -> HalfBuilt:
    """Photos in which the (pieces,) `built` lie joined, turned by up to `askew` degrees.

    In a scene of one photo the loose pieces lie beside them. Otherwise they fill the other photos.
    """
    rng = np.random.default_rng(seed)
    printed, shapes = print_cut(picture, cut, scene.side)
    whole = Box.around(np.concatenate(shapes))
    turned = Pose(np.exp(1j * np.radians(askew) * rng.uniform(-1, 1)), 0) @ Pose(1, -whole.centre)
    joined, loose = np.flatnonzero(built).tolist(), rng.permutation(np.flatnonzero(~built))
    shares = [loose] if scene.photos == 1 else [loose[:0], *np.array_split(loose, scene.photos - 1)]
    photos = []
    places: list[Floats] = []
    laid: dict[int, Laid] = {}
    for photo, share in enumerate(shares):
        members = share.tolist()
        poses = scatter([shapes[piece] for piece in members], scene.gap * scene.side, rng) if members else []
        if photo == 0:
            right = turned.apply(np.concatenate(shapes)).real.max() + _ROOM * scene.side
            left = min(
                (project(p, shapes[m]).real.min() for m, p in zip(members, poses, strict=True)), default=0
            )
            poses = [turned.matrix()] * len(joined) + [Pose(1, right - left).matrix() @ p for p in poses]
            members = joined + members
        views, size = frame([shapes[piece] for piece in members], poses, scene, rng)
        outlines = [as_points(project(view, shapes[m])) for m, view in zip(members, views, strict=True)]
        laid |= {
            m: Laid(photo, outline) for m, outline in zip(members, outlines, strict=True) if not built[m]
        }
        places = places or [as_points(project(views[0], shape)) for shape in shapes]
        photos.append(shoot(printed, outlines, views, size, scene, rng, int(built[members].sum())))
    return HalfBuilt(photos, true_parts(photos[0], [places[piece] for piece in joined]), laid, places)


def close_up(scene: HalfBuilt, box: tuple[int, int, int, int]) -> HalfBuilt:
    """The scene with its first photo cropped to a box, which must hold no loose piece."""
    photo, places = scene.photos[0].crop(box), [place - box[:2] for place in scene.places]
    joined = [place for piece, place in enumerate(places) if piece not in scene.laid]
    return HalfBuilt([photo, *scene.photos[1:]], true_parts(photo, joined), scene.laid, places)


def true_parts(photo: Image.Image, outlines: list[Floats]) -> list[Built]:
    """The parts that joined pieces make in the first photo."""
    crack = int(np.ceil(_FINE * _CRACK * area(outlines[0]) ** 0.5))
    mask = paint([outline * _FINE for outline in outlines], [_FINE * length for length in photo.size])
    closed = erode(dilate(np.pad(mask, crack), crack), crack)[crack:-crack, crack:-crack] | mask
    lines = [smooth(line, _STAIRS) / _FINE for line in trace(closed)]
    borders = [
        resample(line, round(perimeter(line))) for line in lines if abs(area(line)) > area(outlines[0]) / 2
    ]
    outers = sorted((border for border in borders if area(border) > 0), key=area)
    holes: list[list[Floats]] = [[] for _ in outers]
    for hole in (border for border in borders if area(border) < 0):
        inside = [encloses(as_complex(outer), complex(*hole[0])) for outer in outers]
        holes[inside.index(True)].append(hole)
    return [
        Built(0, outer, photo, (0, 0), 1, holes=tuple(own)) for outer, own in zip(outers, holes, strict=True)
    ][::-1]
