"""On which background, and at what size, to look for built parts."""

from itertools import islice, product
from typing import NamedTuple

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Complexes
from solver.geometry import area, as_points
from solver.photo.segment.background import Background, Backgrounds
from solver.photo.segment.built.backing import backing, rim_of, under
from solver.photo.segment.built.borders import Borders
from solver.photo.segment.built.faces import face_share
from solver.photo.segment.built.ground import ACROSS, Ground, colour_masks
from solver.photo.segment.built.holes import find_holes
from solver.photo.segment.built.knobs import SPREAD
from solver.photo.segment.built.loose import free_pieces, oversized
from solver.photo.segment.built.parts import Part, find_parts
from solver.photo.segment.built.size import Vote, vote
from solver.photo.segment.built.solid import detached, find_chinks
from solver.photo.segment.candidates import cover
from solver.photo.segment.features import Features, measure_features
from solver.photo.segment.passes import Reduction, Segmentation
from solver.photo.segment.raster import dilate, erode, paint, reduce
from solver.photo.segment.search import reduced
from solver.photo.trace import trace
from solver.work import Pausing

_SIDE, _COARSEST = 50, 32  # pixels along a piece: its knobs are plain and its texture is not; too few
_MOST_PIXELS = 2.2e6  # in the copy that is surveyed, which bounds time and memory
_LEAST_VOTE, _CLEAR_VOTE = 0.9, 3.5  # weights: of two good knobs; that needs no other background's
_HOLE_VOTE = 3  # times its knobs' weight, as a hole was tested as a whole
_SAME = 0.8  # of their cells that two backgrounds share, if they are one
_BLANK = 0.15  # of its worth that a part keeps if it shows no print or seam, as it may be the table
_EXPLAINED, _FACE = 0.6, 0.8  # of a part's borders and of its surface, from which no other table is tried
_SEVERAL = 2.6  # pieces; a pair with no larger part near it is left to `joined`, which parts it
_ISLAND = 4.5  # pieces, by its knobs, in what was one of several like pieces: some dies cut small knobs
_WHOLE = 12  # pieces in a blob that may be a puzzle, with holes that show another backing
_ON_TABLE = 0.25  # of a patch that is the loose pieces' table, if it is no puzzle
_SAMPLED, _PALEST = 30, 0.05  # loose pieces, and the quantile of their contrast that is the palest print
_EVEN = 0.9  # the ratio of the third decile of its contrast to the seventh, in print that is all one colour


class Survey(NamedTuple):
    """What was found on one background. Lengths are in the pixels of the small copy."""

    source: Reduction
    side: float
    background: Background
    features: Features
    mask: Bools  # what lies on the table, but for single pieces
    parts: list[Part]

    @property
    def worth(self) -> float:
        return sum(part.worth for part in self.parts)


def survey_beside(results: list[Segmentation]) -> Pausing[Survey | None]:
    """The parts on the same background as some loose pieces."""
    seen = results[0]
    yield
    ground = Ground(seen.source.small, seen.usual**0.5, free_pieces(results, seen.source))
    borders = yield from ground.cleaned(next(colour_masks(seen.features)))
    sketched = yield from find_parts(ground, borders, np.zeros_like(borders.mask))
    whole = ((borders.areas > _WHOLE * seen.usual) & (borders.total(borders.framed) == 0)).any()
    if not (whole or any(part.pieces > _SEVERAL for part in sketched)):
        return None
    some = cover(seen.pieces[:: len(seen.pieces) // _SAMPLED + 1], seen.features)
    palest = np.quantile(np.append(seen.features.contrast[erode(some, ground.pixels(ACROSS))], 0), _PALEST)
    source, features = seen.source, seen.features
    if seen.usual < _COARSEST**2 and _step(source.image, seen.side) < source.step:
        source = yield from _reduced_for(source.image, seen.side)
        features = yield from measure_features(source.small, seen.background)
        ground = Ground(source.small, seen.side / source.step, free_pieces(results, source))
        borders = yield from ground.cleaned(next(colour_masks(features)))
    holes = [] if sketched else [hole.line for hole in (yield from find_holes(source.small))]
    pairs = [centre * seen.source.step / source.step for centre in oversized(seen)]
    survey = yield from _survey(source, ground, seen.background, features, borders, holes, palest, pairs)
    return survey if any(part.pieces > _SEVERAL for part in survey.parts) else None


def survey_elsewhere(seen: Segmentation) -> Pausing[Survey | None]:
    """The parts on another background than the loose pieces', such as a mat, if it surrounds anything."""
    image, table = seen.source.image, seen.background.bare
    if not (coarse := (yield from reduced(image, p.COARSE_PIXELS))):
        return None
    backgrounds = Backgrounds(coarse.small)
    backgrounds.rule_out(dilate(table, 1))
    for _ in range(p.BACKGROUNDS):  # the first may be the table again, from a seed in a glare
        if not (mat := (yield from backgrounds.next())):
            return None
        if table[mat.bare].mean() < _ON_TABLE:
            break
    else:
        return None
    least = _WHOLE * table.size * seen.usual / seen.features.edge.size
    within = [paint([line], table.shape[::-1]) for line in trace(dilate(mat.bare, 1)) if -area(line) > least]
    if all(table[cells].mean() > _ON_TABLE for cells in within):
        return None
    survey = yield from _best_survey(image, [mat], seen.side, [])
    # What surrounds the mat is the table, and pieces on that may pass for holes.
    parts = [part for part in survey.parts if not part.framed] if survey else []
    return survey._replace(parts=parts) if survey and parts else None


def survey_anew(image: Image.Image, doubted: Segmentation | None = None) -> Pausing[Survey | None]:
    """The parts in a photo where no loose piece tells the table or the size, unless `doubted` ones do."""
    if not (coarse := (yield from reduced(image, p.COARSE_PIXELS))):
        return None
    fine = (yield from reduced(image, p.FINE_PIXELS)) or coarse
    holes = [hole.scaled(fine.step) for hole in (yield from find_holes(fine.small))]
    backgrounds = yield from _backgrounds(coarse, [hole.line for hole in holes[:1]])
    weight, side = yield from _side(
        [*product([coarse], backgrounds), *product([fine], backgrounds[: fine.step < coarse.step])]
    )
    if holes:
        by_area = float(np.median([hole.side for hole in holes]))
        if _HOLE_VOTE * holes[0].fit > weight or side / SPREAD < by_area < side * SPREAD:
            side = by_area
    if not (
        side and (best := (yield from _best_survey(image, backgrounds, side, [hole.line for hole in holes])))
    ):
        return None
    least = _ISLAND if doubted and len(doubted.pieces) > 2 else 0
    return best if any(part.pieces > least for part in best.parts) else None


def _backgrounds(coarse: Reduction, holes: list[Complexes]) -> Pausing[list[Background]]:
    """Those that differ among the rim's, the plainest hole's, and the usual ones."""
    usual = Backgrounds(coarse.small)
    if not (first := (yield from usual.next())):
        return []
    seed = under([as_points(hole / coarse.step) for hole in holes], coarse.small.size, first.cells)
    rim = yield from backing(first.cells, rim_of(first.cells))
    distinct = [rim, first] if rim and _differ(rim, first) else [first]
    for other in ((yield from backing(first.cells, seed)), (yield from usual.next())):
        if other and all(_differ(other, each) for each in distinct):
            distinct.append(other)
    return distinct


def _differ(ours: Background, theirs: Background) -> bool:
    return bool((ours.bare & theirs.bare).sum() < _SAME * (ours.bare | theirs.bare).sum())


def _side(views: list[tuple[Reduction, Background]]) -> Pausing[Vote]:
    """The strongest vote on any background, in the photo's pixels. Its side is 0 if no knobs show."""
    best = Vote(_LEAST_VOTE, 0)
    for source, background in views:
        features = yield from measure_features(source.small, background)
        weight, side = yield from vote(islice(colour_masks(features), 2))
        best = max(best, Vote(weight, side * source.step))
        if weight > _CLEAR_VOTE:
            break
    return best


def _step(image: Image.Image, side: float) -> int:
    return max(round(side / _SIDE), round(float(image.width * image.height / _MOST_PIXELS) ** 0.5), 1)


def _reduced_for(image: Image.Image, side: float) -> Pausing[Reduction]:
    return Reduction(image, (yield from reduce(image, _step(image, side))), _step(image, side))


def _best_survey(
    image: Image.Image, backgrounds: list[Background], side: float, holes: list[Complexes]
) -> Pausing[Survey | None]:
    """Lengths are in the photo's pixels."""
    source, best, most = (yield from _reduced_for(image, side)), None, 0.0
    ground, holes = Ground(source.small, side / source.step), [hole / source.step for hole in holes]
    for background in backgrounds:
        features = yield from measure_features(source.small, background)
        borders = yield from ground.cleaned(next(colour_masks(features)))
        sample = features.contrast[::3, ::3][erode(borders.mask & (features.colour > p.PRINT), 2)[::3, ::3]]
        pale, bold = np.quantile(np.append(sample, 0), [0.3, 0.7])
        survey = yield from _survey(
            source, ground, background, features, borders, holes, pale * (pale > _EVEN * bold), []
        )
        if not survey.parts:
            continue
        largest = max(survey.parts, key=lambda part: part.pieces)
        face = yield from face_share(ground.image, survey.mask, largest.lines[0], ground.side)
        worth = survey.worth * largest.explained * (_BLANK + (1 - _BLANK) * face**3)
        if worth > most:
            best, most = survey, worth
        if best is survey and largest.explained > _EXPLAINED and face > _FACE and not largest.framed:
            break
    return best


def _survey(
    source: Reduction,
    ground: Ground,
    background: Background,
    features: Features,
    sketch: Borders,
    holes: list[Complexes],
    palest: float,
    pairs: list[complex],
) -> Pausing[Survey]:
    """`palest` is the least contrast of any print, if known. `pairs` lie in pieces that were too large."""
    borders = yield from ground.pierced((yield from ground.improved(sketch, features)), holes)
    chinks = yield from find_chinks(ground.image, background, palest)
    borders = yield from detached(ground, borders, chinks)
    parts = yield from find_parts(ground, borders, chinks, pairs)
    return Survey(source, ground.side, background, features, borders.mask, parts)
