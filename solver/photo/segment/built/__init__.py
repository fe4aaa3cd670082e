"""Finding frames, islands and holes. Their `knobs` betray them, so no seam or loose piece need show.

A `survey` takes the table and a piece's size from the `loose` pieces, or else from a `backing`, the `holes`
and the `size` of the knobs. It settles where the `ground` shows, and judges which `solid` things on it are
`parts`. The `rest` of the photo holds the loose pieces. Last, `edges` moves the borders onto the top face.
"""

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Bools
from solver.photo.segment.background import Background
from solver.photo.segment.built.loose import are_doubtful, are_holes, is_joined, largest_blob, largest_share
from solver.photo.segment.built.rest import loose_beside
from solver.photo.segment.built.survey import Survey, survey_anew, survey_beside, survey_elsewhere
from solver.photo.segment.passes import Segmentation
from solver.photo.segment.raster import opening, resize
from solver.photo.segment.search import finish_search, start_search
from solver.work import Pausing

_BLOB = 1.3  # pieces, less their rims, that are left unexplained where a pair lies
_MAT = 0.15  # of the photo; a smaller blob is no mat with a puzzle on it
_COVERED, _GAPS = 0.6, 3  # of the photo that one patch of print fills; cells of radius that part loose pieces


def search_with_built(image: Image.Image) -> Pausing[tuple[list[Segmentation], Survey | None]]:
    """A photo's loose pieces and its built parts."""
    if not (start := (yield from start_search(image))):
        return [], None
    # In a photo that print fills, the search for loose pieces is long and in vain.
    covered = start.first is not None and largest_share(opening(~_plain(start.first), _GAPS)) > _COVERED
    if covered and (survey := (yield from survey_anew(image))):
        return (yield from loose_beside(survey, [])), survey
    if results := (yield from finish_search(start)):
        survey = yield from _survey_among(results, surveyed=covered)
    else:
        survey = None if covered else (yield from survey_anew(image))
    return ((yield from loose_beside(survey, results)) if survey else results), survey


def _plain(background: Background) -> Bools:
    """The cells that are surely table. A background that has run over print counts that as bare."""
    errors = np.abs(background.cells - resize(background.colour, background.bare.shape[::-1])).max(axis=0)
    return np.asarray(background.bare & (errors < p.SHADE_TINT))


def _survey_among(results: list[Segmentation], surveyed: bool) -> Pausing[Survey | None]:
    """The built parts, given what passed for loose pieces. Most photos need only a glance."""
    yield
    seen, blob = results[0], largest_blob(results[0])
    unexplained = blob * seen.features.edge.size > _BLOB * seen.usual
    misled = not surveyed and ((yield from are_doubtful(seen, unexplained)) or (yield from are_holes(seen)))
    if misled and (survey := (yield from survey_anew(seen.source.image, seen))):
        return survey
    if not (unexplained or is_joined(seen)):
        return None
    beside = yield from survey_beside(results)
    elsewhere = (yield from survey_elsewhere(seen)) if blob > _MAT else None
    return max(filter(None, (beside, elsewhere)), key=lambda survey: survey.worth, default=None)
