from solver.arrays import Floats
from solver.geometry import Pose, project, unit

__all__ = ["pose_matrix", "project", "unit"]


def pose_matrix(turn: complex, shift: complex) -> Floats:
    return Pose(turn, shift).matrix()
