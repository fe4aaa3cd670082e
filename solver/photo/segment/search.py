"""Where to look for pieces: on which background, in which part of the photo, and at what size."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Floats
from solver.geometry import area, as_points
from solver.photo.segment.background import Background, Backgrounds
from solver.photo.segment.candidates import Region, is_piece, within
from solver.photo.segment.passes import Reduction, Segmentation, choose, coarse_pass, fine_pass
from solver.photo.segment.raster import bounds, dilate, paint, reduce
from solver.photo.segment.select import merits
from solver.photo.segment.verdict import credit, shows_pieces, shows_specks, without_clutter
from solver.photo.trace import trace
from solver.work import Pausing


class Start(NamedTuple):
    """A search whose first background is known."""

    source: Reduction
    backgrounds: Backgrounds
    first: Background | None


def search(image: Image.Image, place: Floats | None = None) -> Pausing[list[Segmentation]]:
    """`place` is an outline round the only place to look."""
    start = yield from start_search(image, place)
    return (yield from finish_search(start)) if start else []


def start_search(image: Image.Image, place: Floats | None = None) -> Pausing[Start | None]:
    box = (
        (0, 0, *image.size)
        if place is None
        else bounds(place, image.size, p.PLACE_MARGIN * np.ptp(place, axis=0).min())
    )
    if box[2] <= box[0] or box[3] <= box[1]:
        return None
    if not (source := (yield from reduced(image if place is None else image.crop(box), p.COARSE_PIXELS))):
        return None
    source = source._replace(origin=box[:2], place=None if place is None else place - box[:2])
    backgrounds = Backgrounds(source.small)
    backgrounds.rule_out(~source.allowed(backgrounds.grid))
    return Start(source, backgrounds, (yield from backgrounds.next()))


def finish_search(start: Start) -> Pausing[list[Segmentation]]:
    """The pieces on the first background that has any, and then those beside it, as on the table by a mat."""
    source, backgrounds, background = start
    outside = ~source.allowed(backgrounds.grid)
    tried: list[Background | None] = []
    found: list[Segmentation] = []
    for attempt in range(p.BACKGROUNDS + 1):
        if attempt:
            background = (
                (yield from backgrounds.next()) if attempt < p.BACKGROUNDS else backgrounds.patterned()
            )
        if background:
            found += yield from _pieces_in_any_light(source, background, backgrounds.relit(background))
        if found and not max(found, key=credit).doubtful:
            break
        tried.append(background)
    if not found:
        return []
    # A glare may be explained better as light on this background, or as another one.
    best = max(found, key=credit)
    rivals = [best, *(seen for seen in found if best.background.relit and not seen.background.relit)][:2]
    taken = [dilate(seen.background.bare | cells_under(seen, seen.pieces), 1) | outside for seen in rivals]
    backgrounds.rule_out(taken[-1])
    others = [*filter(None, [*tried, (yield from backgrounds.next())])]
    accounts = [[seen] for seen in rivals]
    for account, known in zip(accounts, taken, strict=True):
        for other in others:
            account += yield from _strays(source, other, account[0].side, known)
    first, last = (sum(map(credit, account)) for account in (accounts[0], accounts[-1]))
    return accounts[-1] if last > first + p.CLEAR_GAIN else accounts[0]


def _pieces_in_any_light(
    source: Reduction, background: Background, relit: Background | None
) -> Pausing[list[Segmentation]]:
    """A background that follows shadow and glare may run into pale print too, so it must find more."""
    plain = yield from _pieces_on(source, background)
    if not relit:
        return plain
    least = max(map(credit, plain), default=-np.inf) * (1 + p.RELIT_GAIN) + p.CLEAR_GAIN
    return plain + [seen for seen in (yield from _pieces_on(source, relit)) if credit(seen) > least]


def _pieces_on(source: Reduction, background: Background) -> Pausing[list[Segmentation]]:
    """What passes for pieces on one background: things of the likeliest size or, if few, smaller."""
    coarse, found = (yield from coarse_pass(source, background)), []
    for attempt in range(1 if background.patterned else p.SIZES):
        if attempt:
            coarse = yield from choose(coarse, coarse.usual / p.SMALLER)
        # Print and grain have small shapes too, so it takes several good ones to be worth a look.
        promising = sum(is_piece(region, coarse.usual) for region in coarse.pieces) >= p.SEVERAL
        if coarse.usual > p.TINY**2:
            promising |= not attempt
        else:
            promising = bool(coarse.pieces) and shows_specks(coarse)
        if not (promising and coarse.pieces):
            continue
        seen = without_clutter((yield from _look_closer(coarse)))
        yield
        if seen.pieces and shows_pieces(seen):
            found.append(seen)
            if len(seen.pieces) >= p.SEVERAL:
                break
    return found


def quick_look(image: Image.Image, zoomed: bool = False) -> Pausing[bool]:
    """Whether a coarse pass shows three or more pieces."""
    if not (source := (yield from reduced(image, p.QUICK_PIXELS))):
        return False
    backgrounds = Backgrounds(source.small)
    for _ in range(p.BACKGROUNDS):
        background = yield from backgrounds.next()
        if not background or background.bare.mean() < p.LEAST_BARE:
            continue
        seen = yield from coarse_pass(source, background, quick=True)
        if source.step > 1 and not zoomed and shows_specks(seen):
            centres = as_points(np.array([region.centre for region in seen.pieces])) * source.step
            crowded = centres[np.median(np.abs(centres - centres[:, None]).sum(axis=2), axis=0).argmin()]
            part = image.crop(bounds(crowded[None], image.size, p.ZOOM_REACH * seen.side))
            return (yield from quick_look(part, zoomed=True))
        if len(seen.pieces) > 2 and shows_pieces(seen):
            return True
    return False


def search_at(image: Image.Image, point: complex) -> Pausing[Segmentation | None]:
    """The likeliest region round a point, however unlike a piece."""
    source = yield from reduced(image, p.COARSE_PIXELS)
    if not (source and 0 <= point.real < image.width and 0 <= point.imag < image.height):
        return None
    reaches = [max(image.size) / 4, max(image.size)]
    if background := (yield from Backgrounds(source.small).next()):
        seen = yield from coarse_pass(source, background)
        if shows_pieces(seen) or shows_specks(seen):
            reaches = [sides * seen.side for sides in p.POINT_REACHES]
    for reach in reaches:
        if result := (yield from _look_round(image, point, reach)):
            return result
    return None


def reduced(image: Image.Image, pixels: float) -> Pausing[Reduction | None]:
    """An image with a copy of about so many pixels, unless that is too narrow to hold a piece."""
    step = _step(image, pixels)
    small = yield from reduce(image, step)
    return Reduction(image, small, step) if min(small.size) >= p.SHORTEST else None


def _step(image: Image.Image, pixels: float) -> int:
    return max(1, round(float(image.width * image.height / pixels) ** 0.5))


def _look_closer(coarse: Segmentation) -> Pausing[Segmentation]:
    """The fine pass, on a larger copy if the pieces are small, against a background that they do not tint."""
    image, background = coarse.source.image, coarse.background
    sized = [region for region in coarse.candidates if within(region.area / coarse.usual, p.SUSPECT_AREA)]
    bare = background.bare & ~cells_under(coarse, [r for r in sized if r.flaws < p.SUSPECT_FLAWS])
    if bare.any():
        background = replace(background, bare=bare)
    step = max(round(coarse.side / p.FINE_SIDE), _step(image, p.FINE_PIXELS))
    if coarse.usual < p.COARSEST_SIDE**2 and step < coarse.source.step:
        larger = coarse.source._replace(small=(yield from reduce(image, step)), step=step)
        coarse = yield from coarse_pass(larger, background, largest=p.SMALLER * (coarse.side / step) ** 2)
    return (yield from fine_pass(coarse._replace(background=background)))


def _look_round(
    image: Image.Image, point: complex, reach: float, origin: tuple[int, int] = (0, 0)
) -> Pausing[Segmentation | None]:
    """The best region that holds a point, judged by the background within reach of it."""
    box = bounds(as_points(np.array([point])), image.size, reach)
    if not (source := (yield from reduced(image.crop(box), p.QUICK_PIXELS))):
        return None
    spot = (point - complex(*box[:2])) / source.step
    least = (p.POINT_SMALLEST * reach / source.step) ** 2
    source = source._replace(origin=(origin[0] + box[0], origin[1] + box[1]))
    backgrounds = Backgrounds(source.small)
    for _ in range(p.BACKGROUNDS):
        if not (background := (yield from backgrounds.next())):
            break
        seen = yield from fine_pass((yield from coarse_pass(source, background)))
        if held := [r for r in seen.candidates if r.area > least and not r.framed and r.holds(spot)]:
            usual = max(seen.usual, min(region.area for region in held))
            likeliest = held[merits(held, usual, (seen.worth / p.WORTH_TRUST).clip(0, 1)).argmax()]
            best = next((region for region in held if region in seen.pieces), likeliest)
            others = [r for r in seen.pieces if not (r.framed or best.holds(r.centre) or r in held)]
            return seen._replace(usual=best.area, pieces=[best, *others], wanted=1)
    return None


def _strays(source: Reduction, other: Background, side: float, taken: Bools) -> Pausing[list[Segmentation]]:
    """The pieces on another background, if any shows as a hole in it. Their cells are added to `taken`."""
    cell = source.image.width / taken.shape[1]
    holes = [line for line in trace(other.bare, 8) if within(-area(line) * (cell / side) ** 2, p.STRAY_HOLE)]
    spots = [complex(x, y) for x, y in (hole.mean(axis=0) for hole in holes) if not taken[int(y), int(x)]]

    def claim(seen: Segmentation, region: Region) -> bool:
        inside = paint(
            [(region.outline * seen.source.step + seen.source.origin - source.origin) / cell],
            taken.shape[::-1],
        )
        new = bool(np.count_nonzero(inside & taken) < p.STRAY_OVERLAP * np.count_nonzero(inside))
        new &= region.concavity > p.CONCAVITY_CRISP
        if claimed := new and is_piece(region, (side / seen.source.step) ** 2):
            taken[inside] = True
        return claimed

    results = []
    for spot in spots[: p.MOST_STRAYS]:
        seen = yield from _look_round(source.image, spot * cell, p.POINT_REACHES[-1] * side, source.origin)
        if seen and claim(seen, seen.pieces[0]):
            results.append(seen)
    # Pieces that touch each other or the background's edge leave no hole of their own.
    largest = p.SMALLER * (side / source.step) ** 2
    if results and (coarse := (yield from coarse_pass(source, other, largest=largest))).pieces:
        rest = without_clutter((yield from _look_closer(coarse)))
        results.append(rest._replace(pieces=[r for r in rest.pieces if not r.framed and claim(rest, r)]))
    return results


def cells_under(seen: Segmentation, regions: list[Region]) -> Bools:
    """The background's cells that regions cover."""
    grid = seen.background.bare.shape[::-1]
    scale = np.array(grid) * seen.source.step / seen.source.image.size
    return paint([region.outline[::3] * scale for region in regions], grid)
