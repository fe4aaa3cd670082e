import numpy as np
import pytest

from game.view.raster import fill_outlines
from solver.geometry import areas, encloses
from solver.make.edge_styles import CUTS
from solver.make.shapes import piece_outlines
from tests.game.games import dealt


@pytest.mark.parametrize("cut", CUTS)
def test_filled_outlines_have_the_right_area_and_inside(cut):
    outlines = dealt(cut=cut).puzzle.outlines * 40 * np.exp(0.3j) + 45 + 45j
    masks = np.asarray(fill_outlines(outlines, 90)).reshape(12, 90, 90)
    assert masks.sum(axis=(1, 2)) / 255 == pytest.approx(areas(outlines), rel=0.01)
    for row, column in np.argwhere((masks[0] == 0) | (masks[0] == 255))[::23]:
        assert encloses(outlines[0], complex(column + 0.5, row + 0.5)) == bool(masks[0, row, column])


@pytest.mark.parametrize("cut", CUTS)
def test_mates_share_a_curve_and_other_sides_do_not(cut):
    sides = np.indices((3,) * 5).reshape(5, -1).T - 1

    def curves(teeth):
        outlines = piece_outlines(np.repeat(teeth[:, None], 4, axis=1), cut) @ np.array([1, 1j])
        return outlines[:, : outlines.shape[1] // 4 + 1] + 0.5j

    own, mates = curves(sides), -curves(-sides[:, ::-1])[:, ::-1]
    distances = np.abs(own[:, None] - mates).max(axis=2) if cut == "classic" else None
    if distances is None:
        x = np.linspace(-0.5, 0.5, 200)
        own, mates = (np.array([np.interp(x, c.real, c.imag) for c in each]) for each in (own, mates))
        distances = np.abs(own[:, None] - mates).max(axis=2)
    assert np.diag(distances).max() < 1e-5
    assert (distances + np.eye(len(sides))).min() > 0.004
