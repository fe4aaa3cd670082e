"""Former names, until solver/photo/render/cut.py imports from their new homes."""

from solver.make.profiles import distinct_profiles as distinct_shapes
from solver.square import upright_joins as shared_edges

__all__ = ["distinct_shapes", "shared_edges"]
