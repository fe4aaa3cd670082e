"""Where the table shows, round built parts and through their holes.

No one threshold suits a whole frame, with pale print here and shadow there. So each proposes a mask, and
wherever two differ the one whose border looks more like a puzzle's is kept: fusion moves.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Complexes, Floats
from solver.geometry import as_points
from solver.photo.segment.built.borders import Borders, find_borders
from solver.photo.segment.built.knobs import SPREAD
from solver.photo.segment.features import Features
from solver.photo.segment.raster import blur, dilate, erode, fill_holes, label, nearest, opening, paint
from solver.work import Pausing

_BOLD = 0.45
_CRACK, _WHISKER = 0.05, 0.04  # sides: half the width of a loose seam, and of a line on the table
_SPECK, _SMALLEST_HOLE, _SINGLE, _FEW = 0.15, 0.35, 1.2, 3  # pieces
_ACROSS = 0.1  # sides each way from a border, clear of rim and shadow, at which colours are compared
_CONTRAST = 6, 0.1  # levels, plus a share of the brightness, by which those differ if one is the table
_LEAST_CONTRAST = 0.55  # of a hole's border; the seams round a piece of sky have less
_LEAST_KNOBBED = 0.1, 0.5  # of a border that is not flat; and sides of it, both weighted by fit
_FLAT, _LEAST_FLAT = 0.2, 8  # the share of a border that is flat round a closed frame, and its sides
_THICK = 1.2  # sides: half the width of a part that has room for a hole
_DEEP = 0.3  # sides within a part, from which a calm patch may be a hole

_GRAIN, _OPEN, _REACH = 0.01, 0.13, 0.75


class Ground:
    """A reduced photo in which a piece has a known side. Masks are true for what lies on the table."""

    def __init__(self, image: Image.Image, side: float, loose: Bools | bool = False) -> None:
        """`loose` are the pixels of pieces that are known to lie alone."""
        self.image, self.side, self._loose = image, side, loose

    def borders(self, mask: Bools) -> Pausing[Borders]:
        return find_borders(mask, self.side / SPREAD, self.side * SPREAD)

    def pixels(self, sides: float) -> int:
        return max(1, round(sides * self.side))

    def cleaned(self, proposal: Bools) -> Pausing[Borders]:
        """A mask without loose pieces, and closed over the print that is only coloured like the table."""
        yield
        bare = opening(fill_holes(~proposal | self._loose, _GRAIN * self.side**2), self.pixels(_CRACK))
        yield
        voids = yield from self._voids(
            (yield from self._without_leaks(fill_holes(bare, _SINGLE * self.side**2)))
        )
        yield
        return (yield from self.borders(opening(~voids, self.pixels(_WHISKER))))

    def improved(self, best: Borders, features: Features) -> Pausing[Borders]:
        """The first of the `colour_masks`, mended by the others."""
        yield
        odds = np.clip(features.strength / p.PRINT - 1, -0.5, 2)
        for proposal in islice(colour_masks(features), 1, None):
            best = yield from self._fused(best, (yield from self.cleaned(proposal)), odds)
        return best

    def pierced(self, best: Borders, holes: list[Complexes]) -> Pausing[Borders]:
        """With those of some holes that lie well within a part."""
        yield
        whole = fill_holes(best.mask, _FEW * self.side**2)
        deep = erode(whole, self.pixels(_DEEP))
        if not (holes := [hole for hole in holes if nearest(deep, hole).all()]):
            return best
        backing = paint([as_points(hole - 0.5 - 0.5j) for hole in holes], self.image.size)
        return (yield from self._fused(best, (yield from self.borders(whole & ~backing))))

    def contrast(self, borders: Borders) -> Floats:
        """For each point, from 0 if the colour runs on across the border to 1 if it plainly changes."""
        inner, outer = (
            np.array([borders.beside(band, way * _ACROSS * self.side) for band in self._bands], np.float32)
            for way in (-1, 1)
        )
        plain = _CONTRAST[0] + _CONTRAST[1] * np.maximum(inner, outer).max(axis=0)
        return np.asarray(np.clip(2 * np.linalg.norm(inner - outer, axis=0) / plain - 1, 0, 1))

    @cached_property
    def _bands(self) -> list[Floats]:
        return [np.asarray(band) for band in self.image.split()]

    def _without_leaks(self, bare: Bools) -> Pausing[Bools]:
        """What lies within a knob's length of open table. Streaks that run further are print."""
        reached, step = opening(bare, self.pixels(_OPEN)), self.pixels(_CRACK)
        for _ in range(round(_REACH * self.side / step)):
            yield
            reached = dilate(reached, step) & bare
        return reached

    def _voids(self, bare: Bools) -> Pausing[Bools]:
        """The patches of a mask that a puzzle borders, with its knobs or its flat edge."""
        yield
        patches = label(bare)
        kept = np.bincount(patches.ravel()) > _SMALLEST_HOLE * self.side**2
        kept[0] = False
        yield
        borders = yield from self.borders(kept[patches])
        seen, contrast = ~borders.framed, self.contrast(borders)
        flat = borders.total(borders.straight(self.side) & seen)
        length, knobbed = borders.total(seen), borders.total(borders.knobbed * seen)
        least = _LEAST_KNOBBED[0] * (length - flat) + _LEAST_KNOBBED[1] * self.side
        good = (knobbed > least) | (flat > np.maximum(_FLAT * length, _LEAST_FLAT * self.side))
        good &= borders.total(contrast * seen) > _LEAST_CONTRAST * length
        kept &= (
            np.bincount(borders.beside(patches, -1.5)[good[borders.loops]], minlength=len(kept)) > self.side
        )
        return np.asarray(kept[patches])

    def _fused(self, borders: Borders, others: Borders, odds: Floats | None = None) -> Pausing[Borders]:
        """A mask that follows the other one wherever that costs less."""
        yield
        differs = borders.mask ^ others.mask
        patches = label(dilate(opening(differs, self.pixels(_WHISKER)), 2 * self.pixels(_WHISKER)))
        gains = np.zeros(patches.max() + 1)
        for sign, each in ((1, borders), (-1, others)):
            yield
            gains += sign * np.bincount(nearest(patches, each.points), self._costs(each), len(gains))
        if odds is not None:
            taken = np.where(others.mask[differs], odds[differs], -odds[differs])
            gains += np.bincount(patches[differs], taken / self.side, len(gains))
        gains[0] = 0
        if not (gains > 0).any():
            return borders
        return (yield from self.borders(borders.mask ^ (differs & (gains > 0)[patches])))

    def _costs(self, borders: Borders) -> Floats:
        """For each point; below 0 only along a knob that stands out."""
        contrast, form = self.contrast(borders), np.sqrt(borders.knobbed)
        costs = 1 - 0.5 * contrast - form * (1 + contrast) - 0.5 * borders.straight(self.side)
        return np.asarray(costs * ~borders.framed)


def colour_masks(features: Features) -> Iterator[Bools]:
    """What stands out from the background, likeliest first."""
    grain = features.texture is not None and erode(features.texture > p.MARK, 2)
    # Blur spreads a strong colour. Its edge is where the contrast, on its way up, begins to level off.
    crest = features.contrast >= blur(features.contrast, 2)

    def trimmed(mask: Bools) -> Bools:
        return mask & (crest | erode(mask, 2))

    yield (mask := trimmed((features.colour > p.PRINT) | (features.edge > p.EDGE) | grain))
    # Grey print on a white table passes for shadow, and marks on the table for print.
    usual = np.median(np.append(features.contrast[::4, ::4][mask[::4, ::4]], 0))
    yield opening((features.contrast > _BOLD * usual) | trimmed(features.colour > 2 * p.SURE), 1)
    yield trimmed((features.colour > p.BARE) | (features.edge > p.FAINT) | grain)
    yield opening(trimmed(features.colour > p.PRINT), 1)
    yield trimmed(features.colour > p.SURE)
