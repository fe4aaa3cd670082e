"""The outline and raster primitives, against SciPy where it has them."""

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from solver.geometry import area, smooth
from solver.photo.segment import raster
from solver.photo.trace import trace
from solver.work import finish


@pytest.fixture(params=range(12))
def mask(request):
    rng = np.random.default_rng(request.param)
    return rng.random(rng.integers(1, 60, 2)) < request.param / 11


def test_a_pixel_is_traced_clockwise_through_the_middles_of_its_borders():
    (outline,) = trace(np.array([[0, 0, 0], [0, 0, 1]], bool))
    assert outline.tolist() == [[2.5, 1], [3, 1.5], [2.5, 2], [2, 1.5]]


def test_each_region_has_one_outline_and_holes_count_against_it(mask):
    areas = np.array([area(outline) for outline in trace(mask)])
    assert np.count_nonzero(areas > 0) == ndimage.label(mask)[1]
    # Cutting the pixels' corners takes half a pixel from a region and from a hole.
    assert (areas + np.sign(areas) / 2).sum() == pytest.approx(mask.sum())


def test_labels_are_scipys(mask):
    assert np.array_equal(raster.label(mask), ndimage.label(mask)[0])


def test_growing_and_shrinking_are_scipys(mask):
    square = np.ones((3, 3))
    assert np.array_equal(
        raster.dilate(mask, 2), ndimage.binary_dilation(ndimage.binary_dilation(mask), square)
    )
    assert np.array_equal(raster.erode(mask, 1), ndimage.binary_erosion(mask, border_value=1))


def test_only_small_holes_are_filled():
    mask = np.array([[1] * 7, [0, 1, 0, 1, 0, 0, 1], [1] * 7], bool)
    assert raster.fill_holes(mask, 2)[1].tolist() == [0, 1, 1, 1, 0, 0, 1]


def test_blurring_and_sampling_are_scipys():
    rng = np.random.default_rng(0)
    plane = rng.random((9, 14), np.float32)
    kernel = np.outer([1, 2, 1], [1, 2, 1]) / 16
    assert raster.blur(plane) == pytest.approx(ndimage.convolve(plane, kernel, mode="nearest"), abs=1e-6)
    x, y = rng.uniform(-2, 16, (2, 100))
    expected = ndimage.map_coordinates(plane, [y - 0.5, x - 0.5], order=1, mode="nearest")
    assert raster.sample(plane[None], x, y)[0] == pytest.approx(expected, abs=2e-3)
    assert smooth(plane[0], 1.5) == pytest.approx(
        ndimage.gaussian_filter1d(plane[0], 1.5, mode="wrap"), abs=1e-3
    )


def test_reducing_in_strips_leaves_no_seams():
    image = Image.linear_gradient("L").resize((2101, 2003)).convert("RGB")
    assert finish(raster.reduce(image, 3)).tobytes() == image.reduce(3).tobytes()
