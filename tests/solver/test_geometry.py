import numpy as np
import pytest

from solver.geometry import (
    Pose,
    area,
    areas,
    as_complex,
    bends,
    centroid,
    encloses,
    normals,
    perimeter,
    project,
    resample,
    shelve,
)

SQUARE = np.array([[1.0, 1], [5, 1], [5, 5], [1, 5]])


def test_measures_of_a_square():
    assert (area(SQUARE), area(SQUARE[::-1]), perimeter(SQUARE)) == (16, -16, 16)
    assert areas(as_complex(np.stack([SQUARE, SQUARE / 2]))).tolist() == [16, 4]
    assert centroid(np.insert(SQUARE, 1, [2, 1], axis=0)) == pytest.approx([3, 3])
    assert bends(as_complex(SQUARE), 1) == pytest.approx([np.pi / 2] * 4)
    assert encloses(as_complex(SQUARE), 2 + 4j)
    assert not encloses(as_complex(SQUARE), 6 + 4j)


def test_resampling_goes_by_distance():
    points = resample(SQUARE, 8)
    assert points[:4].tolist() == [[1, 1], [3, 1], [5, 1], [5, 3]]
    assert normals(points)[1].tolist() == [0, -1]
    assert resample(SQUARE, 3, closed=False).tolist() == [[1, 1], [5, 3], [1, 5]]


def test_poses_compose_and_invert_as_their_matrices_do():
    numbers = as_complex(np.random.default_rng(0).normal(size=(5, 7, 2)))
    first, second, points = Pose(*numbers[:2]), Pose(*numbers[2:4]), numbers[4]
    assert project(first.matrix(), points) == pytest.approx(first.apply(points))
    assert (second @ first).matrix() == pytest.approx(second.matrix() @ first.matrix())
    assert first.inverse().matrix() == pytest.approx(np.linalg.inv(first.matrix()))


def test_a_rigid_pose_is_recovered_from_its_points():
    pose, points = Pose(np.exp(2j), 3 - 1j), as_complex(SQUARE)
    assert Pose.fit(points, pose.apply(points)) == pytest.approx(pose)


@pytest.mark.parametrize("aspect", [1, 4])
def test_shelved_boxes_do_not_overlap(aspect):
    sizes = np.random.default_rng(0).integers(3, 6, (200, 2))
    corners, extent = shelve(sizes, aspect)
    apart = (corners[:, None] >= corners + sizes).any(axis=2)
    assert np.array_equal(apart | apart.T, ~np.eye(len(sizes), dtype=bool))
    assert np.array_equal((corners + sizes).max(axis=0), extent)
    assert extent[0] / extent[1] == pytest.approx(aspect, rel=0.35)
