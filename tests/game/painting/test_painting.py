"""Painted pictures are the same for ever, at any width, and make good pieces."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from game.painting import FAMILIES, WIDEST, paint, painting
from game.painting.canvas import WHOLE, Canvas
from game.painting.colour import WHITE, rgb
from game.painting.raster import rasterising
from game.painting.shapes import box, disc
from solver.work import InputError, finish
from tests.game.painting.flatness import flat_share
from tests.game.painting.golden import FOLDER, picture, reduced, seeds, strip

MORE_SEEDS = range(int(os.environ.get("JAGSAW_PAINTING_SEEDS", 0)))


def difference(first, second):
    return np.abs(np.asarray(first, float) - np.asarray(second, float))


@pytest.mark.parametrize("name", FAMILIES)
def test_a_seed_paints_what_it_always_did(name):
    off = difference(strip(name), Image.open(FOLDER / f"{name}.png"))
    assert off.mean() < 0.5
    assert off.max() < 8


@pytest.mark.parametrize("name", FAMILIES)
def test_seeds_differ(name):
    first, second = (reduced(picture(name, seed)) for seed in seeds(name)[:2])
    assert difference(first, second).mean() > 15


@pytest.mark.parametrize("name", FAMILIES)
def test_few_pieces_are_flat(name):
    assert picture(name, 5).size == (672, 448)
    assert max(flat_share(picture(name, seed)) for seed in (*seeds(name), *MORE_SEEDS)) < 1 / 20


def test_grain_and_gradients_count_as_flat():
    grain = np.random.default_rng(0).uniform(-10, 10, (1000, 1500, 3))
    assert flat_share(Image.fromarray((np.linspace(20, 230, 1500)[:, None] + grain).astype(np.uint8))) == 1


@pytest.mark.parametrize(("name", "width"), [("harbour", 2401), ("stars", 97)])
def test_the_width_does_not_change_the_picture(name, width):
    other = paint(name, 5, width)
    assert (other.mode, other.width) == ("RGB", width)
    assert difference(reduced(other), reduced(picture(name, 5))).mean() < 5


def test_edges_are_smooth_and_bands_leave_no_seam():
    canvas = Canvas()
    canvas.fill(WHOLE, rgb("000000"))
    canvas.fade(disc(400 + 500j, 390), [WHITE, WHITE])
    canvas.fill(box(900, 200, 1000), WHITE, 0.5)
    grey = np.asarray(finish(rasterising(canvas, 1500)))[..., 0]
    assert len(np.unique(grey[:, :800])) >= 8
    assert grey[:, :800].sum() / 255 == pytest.approx(np.pi * 390**2, rel=0.003)
    assert (grey[115:885, 400] == 255).all()
    assert np.ptp(grey[:, 1000]) == 0


def test_progress_rises_in_many_steps():
    fractions = [progress.fraction for progress in painting("quilt", 1, 300)]
    assert len(fractions) > 50
    assert fractions == sorted(fractions)
    assert fractions[-1] <= 1


@pytest.mark.parametrize(
    "request_", [("dice", 1, 99), ("reef", -1, 99), ("reef", 1, 0), ("reef", 1, WIDEST + 1)]
)
def test_bad_requests_are_refused(request_):
    with pytest.raises(InputError):
        paint(*request_)


def test_listing_the_families_loads_none_of_them():
    code = "import sys, game.painting; print([name for name in sys.modules if 'painting.' in name])"
    root = FOLDER.parents[3]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).strip() == "[]"
