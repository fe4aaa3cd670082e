import numpy as np
import pytest

from solver.geometry import Pose, unit
from solver.photo.register.icp import Correspondences, icp
from solver.photo.register.pose_graph import Ties, optimise_poses
from solver.work import finish


@pytest.mark.parametrize("counts", [[40, 40], [40, 0, 25]])
def test_icp_slides_each_body_home_along_a_curve_despite_an_outlier(counts):
    along = np.linspace(0, 1, 2000)
    curve = along + 0.25j * np.exp(-(((along - 0.4) / 0.15) ** 2))
    normals, counts = unit(np.gradient(curve)) * -1j, np.array(counts)
    bodies = np.arange(len(counts)).repeat(counts)
    homes = curve[np.concatenate([np.linspace(200, 1800, count, dtype=int) for count in counts])]
    points = Pose(np.exp(0.05j * (bodies - 1)), 0.03 - 0.02j * bodies).apply(homes)
    points[5] += 0.3j

    def correspond(motions, _=None):
        moved = motions.take(bodies).apply(points)
        at = np.abs(moved[:, None] - curve).argmin(axis=1)
        gaps = ((moved - curve[at]) * normals[at].conj()).real
        return Correspondences(at, moved, normals[at], gaps, np.ones(len(at)))

    _, found = icp(correspond(Pose.identity(len(counts))), counts, correspond, [0.05] * 6, 1e-3)
    assert np.delete(np.abs(found.places - homes), 5).max() < 0.002


def test_the_pose_graph_closes_a_ring_despite_a_false_tie_and_leaves_a_loose_piece():
    rng, count = np.random.default_rng(0), 12
    true = Pose(
        np.exp(1j * rng.uniform(0, 7, count + 1)), 5 * np.exp(2j * np.pi * np.arange(count + 1) / count)
    )
    pieces = (np.arange(count)[:, None] + [0, 1]) % count
    meeting = true.shift[pieces].mean(axis=1)[:, None, None] + rng.normal(size=(count, 1, 6, 2)) @ [1, 1j]
    points = true.take(pieces[..., None]).inverse().apply(meeting)
    points[0, 0, 0] += 1
    rough = true @ Pose(np.exp(0.2j * rng.normal(size=count + 1)), rng.normal(size=count + 1))
    fitted = finish(optimise_poses(rough, Ties(pieces, points), steps=6))
    misses = np.abs(np.diff(fitted.take(pieces[..., None]).apply(points), axis=1)).ravel()
    assert misses[1:].max() < 0.02
    assert fitted.take(-1) == rough.take(-1)
