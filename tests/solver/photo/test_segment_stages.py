"""The stages of segmentation whose work a whole photo hides, on tiny arrays."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from solver.geometry import area, as_complex, as_points, resample
from solver.photo.segment import candidates, refine, select
from solver.photo.segment.background import Backgrounds
from solver.photo.segment.candidates import Region
from solver.photo.segment.features import Features
from solver.work import finish

SQUARE = np.array([[0.0, 0], [40, 0], [40, 40], [0, 40]])


def region(left, width=40, **measures):
    """A rectangle, 40 high, with the measures of a good piece."""
    outline = resample(SQUARE * (width / 40, 1) + (left, 10), 64)
    good = Region(outline, as_complex(outline).mean(), 40 * width, 0, 0.3, 30, 1, 10, 0, 7, 1, 0)
    return replace(good, **measures)


def features(**planes):
    nothing = np.zeros((60, 100), np.float32)
    return Features(nothing, nothing, nothing, nothing.astype(np.intp), None)._replace(**planes)


def square_plane(margin=0):
    plane = np.zeros((60, 100), np.float32)
    plane[10 - margin : 50 + margin, 10 - margin : 50 + margin] = 1
    return plane


def areas_in(masks, planes):
    return [region.area for region in finish(candidates.regions_in(masks, planes))]


def test_the_background_is_what_reaches_furthest_not_what_fills_the_middle():
    image = Image.new("RGB", (100, 100), "navy")
    image.paste("white", (20, 20, 80, 80))
    bare = finish(Backgrounds(image).next()).bare
    assert (bare[5, 5], bare[50, 50]) == (True, False)


def test_edges_alone_can_fence_a_piece_in():
    fence = np.pad(30 * (square_plane(1) - square_plane(-1)), 100)
    planes = features(edge=fence, colour=0 * fence, contrast=0 * fence)
    assert areas_in(candidates.threshold_masks(planes, True), planes) == pytest.approx([1600] * 3, rel=0.05)


def test_texture_alone_proposes_a_piece_and_teaches_its_print():
    planes = features(texture=8 * square_plane(1))
    assert areas_in(candidates.threshold_masks(planes, False), planes) == pytest.approx([1600], rel=0.05)
    odds, camouflaged = finish(candidates.learn_print(planes, [region(10)], 40))
    assert camouflaged
    assert odds[30, 30] > 2 > 0 > odds[30, 80]


def test_one_piece_teaches_a_colour_that_is_too_faint_for_any_threshold():
    planes = features(codes=((square_plane() + np.roll(square_plane(), 48, axis=1)) * 20_000).astype(np.intp))
    odds, _ = finish(candidates.learn_print(planes, [region(10)], 40))
    assert areas_in(candidates.learnt_masks(planes, odds), planes) == pytest.approx([1600] * 4, rel=0.1)


def test_ragged_pieces_are_traced_again_inside_their_halo():
    planes = features(contrast=80 * square_plane() + 20 * square_plane(5))
    ragged, clean = (candidates.blurred_masks(planes, [region(10, flaws=flaws)]) for flaws in (0.6, 0.3))
    assert areas_in(ragged, planes) == pytest.approx([1600], rel=0.02)
    assert areas_in(clean, planes) == []


@pytest.mark.parametrize(
    "oddity",
    [
        {"flaws": 1.5},
        {"compactness": 90},
        {"sharpness": 0},
        {"exposure": 0.1},
        {"area": 500},
        {"elongation": 6},
        {"concavity": 0},
        {"compactness": 14, "framed": 30},
    ],
    ids=str,
)
def test_an_outlier_by_any_one_measure_is_dropped(oddity):
    pieces = [region(50 * place, sharpness=30) for place in range(3)]
    regions = [*pieces, replace(region(150, sharpness=30), **oddity)]
    assert set(finish(select.select(regions, 1600, np.ones((60, 200))))) == set(pieces)


def test_the_neatest_rival_replaces_a_kinked_outline():
    kinked, neat = region(10, kinks=5), region(11)
    assert finish(select.neatest([kinked], [kinked, neat], 1600)) == [neat]


def test_no_knob_goes_to_two_pieces():
    greedy, modest, neighbour = region(10, 48, concavity=13), region(10), region(51)
    assert finish(select.neatest([greedy], [greedy, modest], 1600)) == [greedy]
    chosen = finish(select.neatest([greedy, neighbour], [greedy, modest, neighbour], 1600))
    assert chosen == [modest, neighbour]


def test_the_likeliest_path_ignores_a_lone_better_point():
    scores = np.zeros((12, 40, 1), np.float32)
    scores[3] = 2
    scores[10, 20] = 6
    assert (refine._forward_backward(scores).argmax(axis=0) == 3).all()


def test_a_loop_is_cut_out_of_a_path():
    base = as_complex(resample(SQUARE, 32))
    looped = np.insert(base, 3, [16, 16 - 4j, 12 - 4j, 12 + 1j])
    untangled = as_points(refine._untangle(looped, base))
    assert untangled[:, 1].min() == 0
    assert area(untangled) == pytest.approx(1600, rel=0.01)


def test_polishing_removes_jitter_but_does_not_shrink():
    rng = np.random.default_rng(0)
    jittery = (30 + 0.1 * rng.standard_normal(200)) * np.exp(2j * np.pi * np.arange(200) / 200)
    radii = np.abs(refine.polish([jittery]))
    assert radii.std() < 0.06
    assert radii.mean() == pytest.approx(30, abs=0.03)
