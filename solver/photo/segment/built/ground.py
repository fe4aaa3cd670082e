"""Where the table shows, round built parts and through their holes.

No one threshold suits a whole frame, with pale print here and shadow there. So each proposes a mask, and
wherever two differ the one whose border looks more like a puzzle's is kept: fusion moves.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Complexes, Floats
from solver.geometry import as_points, normals
from solver.photo.segment.built.borders import Borders, find_borders
from solver.photo.segment.built.knobs import SPREAD
from solver.photo.segment.features import Features
from solver.photo.segment.raster import blur, dilate, erode, fill_holes, label, nearest, opening, paint
from solver.work import Pausing

# Lengths are in sides, and areas in pieces.
_BOLD = 0.45  # of print's usual contrast, at which its edge lies
_CRACK, _WHISKER = 0.05, 0.04  # half the width of a loose seam, and of a line on the table
_GRAIN, _SINGLE = 0.01, 1.2  # specks on the table, and things that cannot be built
_OPEN, _REACH = 0.13, 0.75  # half the width of a hole's body, and how far its knobs reach from that
_NARROW, _CHANNEL = 0.22, 0.2  # half the width of a leak into the print, and its area: more than a socket's
_WIDE = 0.8  # half the width of a bare patch that would show a seam if it were print
_SMALLEST_HOLE, _FEW = 0.35, 3  # areas: of any hole; of one that `holes` may have traced better
ACROSS = 0.1  # each way from a border, clear of rim and shadow
_CONTRAST = 6, 0.1  # levels, plus a share of the brightness, by which print and table differ there
_LEAST_CONTRAST = 0.55  # of a hole's border; the seams round a piece of sky have less
_KNOBBED, _WIDE_KNOBBED = (0.1, 0.5), 0.35  # of a border that is not flat, plus sides; of that, if it is wide
_FLAT = 0.2, 8  # the share of the table's border that is flat round a closed frame, and its length
_ENCLOSED = 0.8  # of a hole's border that has the part behind it
_ODDS = -0.5, 2  # the gain in covering a piece's area: of the table's colour, and of plain print
_PLAIN_COST, _FLAT_COST = 0.5, 0.5  # saved by contrast and by flatness, where a side of border costs 1


class Ground:
    """A reduced photo in which a piece has a known side. Masks are true for what lies on the table."""

    def __init__(self, image: Image.Image, side: float, loose: Bools | bool = False) -> None:
        """`loose` are the pixels of pieces that are known to lie alone."""
        self.image, self.side, self._loose = image, side, loose
        self._bands = [np.asarray(band) for band in image.split()]

    def pixels(self, sides: float) -> int:
        return max(1, round(sides * self.side))

    def borders(self, mask: Bools) -> Pausing[Borders]:
        """Those of a mask without its whiskers. Holes that meet at a corner stay apart."""
        yield
        tidy = ~opening(~opening(mask, self.pixels(_WHISKER)), self.pixels(_CRACK))
        return (yield from find_borders(tidy, self.side / SPREAD, self.side * SPREAD))

    def cleaned(self, proposal: Bools) -> Pausing[Borders]:
        """A mask without loose pieces, and closed over the print that is only coloured like the table."""
        yield
        bare = opening(
            fill_holes(~proposal | self._loose, _GRAIN * self.side**2), step := self.pixels(_CRACK)
        )
        yield
        bare = fill_holes(bare, _SINGLE * self.side**2)
        reached = opening(bare, self.pixels(_OPEN))
        for _ in range(round(_REACH * self.side / step)):
            yield
            reached = dilate(reached, step) & bare
        return (yield from self._closed_over_print(reached))

    def improved(self, best: Borders, features: Features) -> Pausing[Borders]:
        """The first of the `colour_masks`, mended by the others, and with its leaks plugged."""
        yield
        odds = np.clip((strength := features.strength) / p.PRINT - 1, *_ODDS)
        yield
        odds[opening(strength < p.MARK, self.pixels(_WIDE))] = -_ODDS[1]
        for proposal in islice(colour_masks(features), 1, None):
            best = yield from self._fused(best, (yield from self.cleaned(proposal)), odds)
        yield
        narrow, crack = ~(best.mask | opening(~best.mask, self.pixels(_NARROW))), self.pixels(_CRACK)
        channels = ~fill_holes(~opening(narrow, crack), _CHANNEL * self.side**2)
        if not channels.any():
            return best
        plugged = yield from self.borders(best.mask | narrow & dilate(channels, 2 * crack))
        return (yield from self._fused(best, plugged, odds))

    def pierced(self, best: Borders, holes: list[Complexes]) -> Pausing[Borders]:
        """With those of some holes that lie within a part, unless it has better ones there."""
        if not holes:
            return best
        yield
        whole, inner, outer = fill_holes(best.mask, _FEW * self.side**2), [], []
        for hole in map(as_points, holes):
            behind = hole + 2 * ACROSS * self.side * normals(hole)
            if nearest(whole, behind @ (1, 1j)).mean() > _ENCLOSED:
                inner.append(hole - 1 / 2)  # as `paint` takes in the pixels that an outline passes through
                outer.append(behind)
        yield
        backing, walls = (paint(lines, self.image.size) for lines in (inner, outer))
        fused = yield from self._fused(best, (yield from self.borders(whole & ~backing)))
        leaks = walls & ~whole & ~backing
        return (yield from self.borders(fused.mask | leaks)) if leaks.any() else fused

    def _contrast(self, borders: Borders) -> Floats:
        """For each point, from 0 if the colour runs on across the border to 1 if it plainly changes."""
        inner, outer = (
            np.array([band.take(places) for band in self._bands], np.float32)
            for places in (borders.beside(way * ACROSS * self.side) for way in (-1, 1))
        )
        plain = _CONTRAST[0] + _CONTRAST[1] * np.maximum(inner, outer).max(axis=0)
        return np.asarray(np.clip(2 * np.linalg.norm(inner - outer, axis=0) / plain - 1, 0, 1))

    def _closed_over_print(self, bare: Bools) -> Pausing[Borders]:
        """All but the bare patches that a puzzle borders, with its knobs or its flat edge."""
        yield
        patches = label(bare := ~fill_holes(~bare, _SMALLEST_HOLE * self.side**2))
        borders = yield from find_borders(bare, self.side / SPREAD, self.side * SPREAD)
        yield
        owners, seen = borders.owners(patches), ~borders.framed
        length, flat = borders.total(seen), borders.total(borders.straight)
        wide = np.isin(owners, patches[::8, ::8][erode(bare, self.pixels(_WIDE))[::8, ::8]])
        yield
        least = (_KNOBBED[0] * (length - flat) + _KNOBBED[1] * self.side) * np.where(wide, _WIDE_KNOBBED, 1)
        good = borders.total(borders.knobbed * seen) > least
        good |= flat > np.maximum(_FLAT[0] * length, _FLAT[1] * self.side)
        good &= borders.total(self._contrast(borders) * seen) > _LEAST_CONTRAST * length
        covered = np.ones(patches.max() + 1, bool)
        covered[owners[good & (owners > 0)]] = False
        return (yield from self.borders(covered[patches]))

    def _fused(self, ours: Borders, theirs: Borders, odds: Floats | None = None) -> Pausing[Borders]:
        """A mask that follows the other one wherever that costs less. `refine` settles slight differences."""
        yield
        differs, slight = ours.mask ^ theirs.mask, self.pixels(_WHISKER)
        if not (marked := opening(differs, slight)).any():
            return ours
        patches = label(dilate(marked, 2 * slight))
        gains = np.zeros(patches.max() + 1)
        for sign, borders in ((1, ours), (-1, theirs)):
            yield
            gains += sign * np.bincount(
                nearest(patches, borders.points), self._costs(borders, odds), len(gains)
            )
        yield
        pixels = np.flatnonzero(differs)
        owners = patches.take(pixels)
        if odds is not None:
            covering = np.where(theirs.mask.take(pixels), 1, -1) * odds.take(pixels)
            gains += np.bincount(owners, covering / self.side, len(gains))
        gains[0] = 0
        if not len(pixels := pixels[gains[owners] > 0]):
            return ours
        fused = ours.mask.copy()
        fused.ravel()[pixels] ^= True
        return (yield from self.borders(fused))

    def _costs(self, borders: Borders, odds: Floats | None) -> Floats:
        """For each point; below 0 only along a knob."""
        contrast, form = self._contrast(borders), np.sqrt(borders.knobbed)
        costs = 1 - _PLAIN_COST * contrast - _FLAT_COST * borders.straight - form * (1 + contrast)
        if odds is not None:  # a notch in the print may have a socket's form, but no table shows in it
            costs += (odds.take(borders.beside(ACROSS * self.side)) - _ODDS[0]).clip(0, _ODDS[1])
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
