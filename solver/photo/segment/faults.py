"""What is wrong with a photo, from measurements of its pieces or, if it shows none, of the whole."""

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Floats
from solver.geometry import as_complex, unit
from solver.photo.model import Fault
from solver.photo.segment.background import Backgrounds
from solver.photo.segment.candidates import Region, cover
from solver.photo.segment.passes import Segmentation, coarse_pass
from solver.photo.segment.raster import bounds, dilate, erode, planes, sample
from solver.photo.segment.search import reduced
from solver.photo.segment.verdict import shows_specks
from solver.work import Pausing

_SAMPLED = 5  # pieces whose pixels are looked at
_ACROSS = np.linspace(-0.1, 0.1, 21)[:, None]  # sides from an outline at which its edge is read


def faults_of(results: list[Segmentation]) -> Pausing[list[Fault]]:
    """What makes the pieces that were found hard to match."""
    seen = results[0]
    pieces = [region for region in seen.pieces if not region.framed] or seen.pieces
    some = pieces[:: len(pieces) // _SAMPLED + 1]
    yield
    hidden = [_within(seen.features.contrast, region) < p.HIDDEN_CONTRAST for region in some]
    hidden_share, flaws = np.quantile(
        [(h.mean(), r.flaws) for h, r in zip(hidden, some, strict=True)], 0.75, 0
    )
    small = seen.side < p.TOO_SMALL
    yield
    found = {
        Fault.DARK: _is_dark(seen.background.cells),
        Fault.SMALL: small,
        Fault.BLURRED: not small and _edge_width(seen, some) > p.BLURRED_EDGE,
        Fault.GLARE: _has_glare(results),
        Fault.CAMOUFLAGE: hidden_share > p.HIDDEN_PRINT[0] and flaws > p.HIDDEN_PRINT[1],
        Fault.TOUCHING: _many_touch(seen, pieces),
        Fault.SLANT: _is_slanted(pieces, seen.usual),
    }
    return [fault for fault, present in found.items() if present]


def faults_without_pieces(image: Image.Image) -> Pausing[list[Fault]]:
    """The likeliest reason why a photo shows no pieces, if it has one."""
    if not (source := (yield from reduced(image, p.QUICK_PIXELS))):
        return [Fault.SMALL]
    pixels = planes(source.small)
    if _is_dark(pixels):
        return [Fault.DARK]
    yield
    near, far = (np.quantile(np.abs(pixels[..., n:] - pixels[..., :-n])[:, ::3], 0.998) for n in (1, p.FAR))
    if far < p.HIDDEN_CONTRAST:
        return [Fault.CAMOUFLAGE]
    if near < p.BLURRED_STEP * far:
        return [Fault.BLURRED]
    background = yield from Backgrounds(source.small).next()
    if not background or background.bare.mean() < p.LEAST_BARE:
        return [Fault.NO_TABLE]
    seen = yield from coarse_pass(source, background, quick=True)
    if seen.pieces and shows_specks(seen):
        return [Fault.SMALL]
    heaps = [r for r in seen.candidates if r.area > p.LARGEST_HOLE * pixels[0].size and not r.framed]
    return [Fault.TOUCHING] if any(region.concavity > p.CONCAVITY_CRISP for region in heaps) else []


def _within(plane: Floats, region: Region) -> Floats:
    window, inside = region.stamp
    core = erode(inside, 2)
    return np.asarray(plane[window][core if core.any() else inside])


def _is_dark(pixels: Floats) -> bool:
    return bool(np.quantile(pixels.max(axis=0)[::2, ::2], 0.997) < p.TOO_DARK)


def _edge_width(seen: Segmentation, pieces: list[Region]) -> float:
    """In sides, for the crisper edges: the rise across one over its steepest slope."""
    shrink, widths = int(seen.side // p.LONGEST_SIDE) + 1, []
    for region in pieces:
        outline = region.outline[::6] * seen.source.step
        box = bounds(outline, seen.source.image.size, _ACROSS.max() * seen.side)
        points = as_complex(outline) - complex(*box[:2])
        spots = (points - 1j * unit(np.roll(points, -1) - np.roll(points, 1)) * _ACROSS * seen.side) / shrink
        colours = sample(planes(seen.source.image.reduce(shrink, box)), spots.real, spots.imag)
        steepest = np.linalg.norm(np.diff(colours, axis=1), axis=0).max(axis=0) + 1e-3
        widths.append(np.linalg.norm(np.ptp(colours, axis=1), axis=0) / steepest)
    return float(np.quantile(widths, 0.25) * (_ACROSS[1, 0] - _ACROSS[0, 0]))


def _has_glare(results: list[Segmentation]) -> bool:
    """Whether the table is far whiter by some pieces than by most, and those pieces are washed out."""
    found = [(seen, region) for seen in results for region in seen.pieces[: seen.wanted]]
    under = np.concatenate([_whiteness_under(seen) for seen in results])
    for index in np.argsort(-under)[:3]:
        seen, region = found[index]
        if under[index] < np.median(under) + p.GLARE[0]:
            break
        if np.median(_within(planes(seen.source.small).min(axis=0), region)) > p.GLARE[1]:
            return True
    return False


def _whiteness_under(seen: Segmentation) -> Floats:
    white, (width, height) = seen.background.colour.min(axis=0, keepdims=True), seen.source.small.size
    centres = np.array([region.centre for region in seen.pieces[: seen.wanted]], complex)
    return np.asarray(
        sample(white, centres.real * white.shape[2] / width, centres.imag * white.shape[1] / height)[0]
    )


def _many_touch(seen: Segmentation, pieces: list[Region]) -> bool:
    """Whether most pieces touch another, or many do and much lies among them that could not be parted."""
    share = np.mean([region.exposure < p.CLEAR for region in pieces])
    if len(pieces) < p.SPECKS or share < p.TOUCHING[0]:
        return False
    covered = cover(seen.pieces, seen.features)
    left, top, right, bottom = bounds(np.vstack([region.outline for region in pieces]), covered.shape[::-1])
    rest = (erode(seen.features.colour > p.SURE, 2) & ~dilate(covered, 3))[top:bottom, left:right]
    return bool(share > p.TOUCHING[1] or np.count_nonzero(rest) > p.TOUCHING[2] * np.count_nonzero(covered))


def _is_slanted(pieces: list[Region], usual: float) -> bool:
    """Whether pieces grow steadily from one side of the photo to the other."""
    if len(pieces) < p.SPECKS:
        return False
    places = np.array([(region.centre.real, region.centre.imag, 1) for region in pieces])
    sizes = np.log([region.area / usual for region in pieces]).clip(-p.SIZE_WINDOW, p.SIZE_WINDOW)
    trend = places @ np.linalg.lstsq(places, sizes)[0]
    steady = trend.std() * len(pieces) ** 0.5 > p.SLANT[1] * (sizes - trend).std()
    return bool(steady and np.exp(np.ptp(trend) / 2) > p.SLANT[0])
