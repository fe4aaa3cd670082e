"""Whether the regions that were found are a puzzle's pieces, and which are only part of the clutter."""

from math import log

import numpy as np

import solver.photo.segment.parameters as p
from solver.arrays import Bools
from solver.geometry import as_complex
from solver.photo.segment.candidates import Region, cover, is_piece
from solver.photo.segment.passes import Segmentation
from solver.photo.segment.raster import bounds, dilate, label, nearest, opening, resize


def without_clutter(seen: Segmentation) -> Segmentation:
    """Leave out the regions that are only patches of something large, such as a built part or the room."""
    if len(seen.pieces) < p.SEVERAL and any(r.knobbed and is_piece(r, seen.usual) for r in seen.pieces):
        # With so few, nothing else marks a box or a shadow in the corner as odd.
        plausible = [r for r in seen.pieces if r.concavity > p.LEAST_CONCAVITY]
        seen = seen._replace(pieces=[r for r in plausible if not r.framed or r.sharpness > p.CRISP])
    clutter = _clutter(seen)
    if not clutter.any():
        return seen
    bare = dilate(resize(seen.background.bare, clutter.shape[::-1]) > 0.5, round(seen.usual**0.5 / 4))

    size, share, exposure = p.LIKE_THE_REST
    concavity = share * max(p.CONCAVITY_ALONE, float(np.median([region.concavity for region in seen.pieces])))

    def afloat(region: Region) -> bool:
        if abs(log(region.area / seen.usual)) < size and region.concavity > concavity:
            return region.exposure > exposure
        beside_bare = nearest(bare, as_complex(region.outline)).mean() > p.AFLOAT
        return region.exposure > p.AFLOAT and is_piece(region, seen.usual) and bool(beside_bare)

    kept = [r for r in seen.pieces if clutter[r.stamp[0]][r.stamp[1]].mean() < 0.5 or afloat(r)]
    good = np.array([r.centre for r in kept if is_piece(r, seen.usual) and r.concavity > concavity])
    reach = p.COMPANY * seen.usual**0.5
    # In any busy picture a few patches are left that pass for pieces.
    if 2 * len(good) < len(kept) and 2 * sum(is_piece(r, seen.usual) for r in seen.pieces) < len(seen.pieces):
        return seen
    kept = [r for r in kept if not len(good) or np.abs(good - r.centre).min() < reach]
    return seen._replace(pieces=kept, doubtful=len(kept) < (1 - p.MOST_DROPPED) * len(seen.pieces))


def _clutter(seen: Segmentation) -> Bools:
    """The pixels of large blobs that stand out from the background, and are mostly not pieces."""
    marked = seen.features.strength > p.MARK
    covered = cover([r for r in seen.pieces if r.framed or is_piece(r, seen.usual)], seen.features)
    if (
        seen.background.patterned
        or np.count_nonzero(marked & ~covered) < p.CLUTTER * (1 - p.CLUTTER_PIECES) * seen.usual
    ):
        return np.zeros_like(marked)
    blobs = label(marked := opening(marked, 1))
    sizes = np.bincount(blobs.ravel())
    held = np.bincount(blobs[covered], minlength=len(sizes))
    return np.asarray(((sizes > p.CLUTTER * seen.usual) & (held < p.CLUTTER_PIECES * sizes))[blobs] & marked)


def credit(seen: Segmentation) -> float:
    """How many good pieces a segmentation has, to choose between two."""
    pieces = [region for region in seen.pieces[: seen.wanted] if not region.is_cut(seen.usual)]
    good = [region for region in pieces if is_piece(region, seen.usual)]
    # The two halves of a lone piece must not beat it.
    halves = len(good) == 2 and not any(r.knobbed for r in good) and max(r.exposure for r in good) < 1
    return len(good) - halves - p.CREDIT_FLAWS * sum(region.flaws for region in pieces)


def shows_pieces(seen: Segmentation) -> bool:
    """Whether the regions are pieces, and not clouds, letters, coins or windows."""
    whole = [region for region in seen.pieces if not region.is_cut(seen.usual)] or seen.pieces
    pieces = [region for region in whole if is_piece(region, seen.usual)]
    if 2 * len(pieces) <= len(whole) or seen.usual < p.SMALLEST**2:
        return False
    if (
        len(whole) < p.SEVERAL
        and not seen.background.patterned
        and 2 * sum(region.knobbed for region in pieces) > len(whole)
    ):
        return True
    concavity, sharpness = np.median([(r.concavity, r.sharpness) for r in pieces], axis=0).tolist()
    if len(pieces) >= p.SEVERAL and _size_deviation(seen) < p.ALIKE:
        return concavity > p.CONCAVITY_ALIKE and _explained(seen) > p.EXPLAINED_ALIKE
    least = p.CONCAVITY_CRISP if sharpness > p.CRISP else p.CONCAVITY_ALONE
    return concavity > least and _explained(seen) > p.EXPLAINED_ALONE


def shows_specks(seen: Segmentation) -> bool:
    """Whether the regions are many like things that are too small to judge."""
    many = seen.usual < p.TINY**2 and len(seen.pieces) >= p.SPECKS
    return many and _size_deviation(seen) < p.SPECKS_ALIKE and _explained(seen) > p.SPECKS_EXPLAINED


def _size_deviation(seen: Segmentation) -> float:
    sizes = np.log([region.area for region in seen.pieces])
    return float(np.median(np.abs(sizes - np.median(sizes))))


def _explained(seen: Segmentation) -> float:
    """The share of what stands out from the background that is pieces, ignoring clutter round several."""
    marked = near = (seen.features.strength > p.MARK) & seen.source.allowed(seen.source.small.size)
    concavity = np.median([region.concavity for region in seen.pieces])
    if (
        concavity > (p.CONCAVITY_CRISP if len(seen.pieces) >= p.SEVERAL else p.CONCAVITY_ALONE)
        or len(seen.pieces) >= p.SPECKS
    ):
        marked &= ~_clutter(seen)
    if len(seen.pieces) >= p.SEVERAL:
        left, top, right, bottom = bounds(np.vstack([r.outline for r in seen.pieces]), marked.shape[::-1])
        near = marked[top:bottom, left:right]
    elif all(region.concavity > p.CONCAVITY_ALONE for region in seen.pieces):
        # What reaches in from the frame is the table's edge, a hand or a cut piece.
        marked &= label(np.pad(marked, 1, constant_values=True))[1:-1, 1:-1] > 1
    return np.count_nonzero(marked & cover(seen.pieces, seen.features)) / (np.count_nonzero(near) + 1)
