import numpy as np

from solver.photo.poses import Curves, Links, align, fit_poses, pose_matrix, project
from solver.work import finish


def test_align_recovers_a_pose_from_a_poor_guess_of_which_points_pair():
    along = np.linspace(0, 1, 200)
    curve = along + 0.25j * np.exp(-(((along - 0.4) / 0.15) ** 2))
    samples = np.arange(20, 180, 5)
    turn, shift = np.exp(2j), 3 - 1j
    points = (curve[samples] - shift) / turn
    fit = align(points[None], Curves.through(curve[None]), np.array([0]), samples + 9, 0.05, rounds=6)
    assert np.abs(project(pose_matrix(fit.turn[0], fit.shift[0]), points) - curve[samples]).max() < 0.004
    assert np.abs(fit.nearest[0] - samples).max() <= 1


def test_fit_poses_closes_a_ring_despite_a_false_link_and_leaves_a_loose_piece():
    rng = np.random.default_rng(0)
    count = 12
    turns, shifts = (
        np.exp(1j * rng.uniform(0, 7, count + 1)),
        5 * np.exp(2j * np.pi * np.arange(count + 1) / count),
    )
    piece = np.repeat(np.arange(count), 6)
    mate = (piece + 1) % count
    meeting = (shifts[piece] + shifts[mate]) / 2 + rng.normal(size=(len(piece), 2)) @ [1, 1j]
    ours, theirs = (meeting - shifts[piece]) / turns[piece], (meeting - shifts[mate]) / turns[mate]
    ours[0] += 1
    rough = turns * np.exp(0.2j * rng.normal(size=count + 1)), shifts + rng.normal(size=count + 1)
    fitted, moved = finish(fit_poses(*rough, Links(piece, ours, mate, theirs), rounds=6))
    misses = np.abs(fitted[piece] * ours + moved[piece] - fitted[mate] * theirs - moved[mate])
    assert misses[1:].max() < 0.02
    assert (fitted[-1], moved[-1]) == (rough[0][-1], rough[1][-1])
