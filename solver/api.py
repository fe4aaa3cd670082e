"""What `import solver` offers."""

from solver import checker
from solver.make.generator import generate, generate_fiendish, generating
from solver.make.outlines import OUTLINES, outline_cells
from solver.make.polygons import generate_polygons, generating_polygons
from solver.make.profiles import Generated
from solver.make.wear import wear_down
from solver.polygon import Polygons
from solver.square import Layout
from solver.teeth.events import DeadEnd, Match, Retreat, Step, Thinking
from solver.teeth.index import UNKNOWN, matching_sides
from solver.teeth.polygons.checker import polygon_faults
from solver.teeth.polygons.solve import PolygonSolution, solve_polygons, solving_polygons
from solver.teeth.solve import (
    DEFAULT_SECONDS,
    Listing,
    Solution,
    list_colour_solutions,
    list_solutions,
    listing_colour_solutions,
    listing_solutions,
    solve,
    solve_colours,
    solving,
    solving_colours,
)
from solver.teeth.watch import steps

__all__ = [
    "DEFAULT_SECONDS",
    "OUTLINES",
    "UNKNOWN",
    "DeadEnd",
    "Generated",
    "Layout",
    "Listing",
    "Match",
    "PolygonSolution",
    "Polygons",
    "Retreat",
    "Solution",
    "Step",
    "Thinking",
    "checker",
    "generate",
    "generate_fiendish",
    "generate_polygons",
    "generating",
    "generating_polygons",
    "list_colour_solutions",
    "list_solutions",
    "listing_colour_solutions",
    "listing_solutions",
    "matching_sides",
    "outline_cells",
    "polygon_faults",
    "solve",
    "solve_colours",
    "solve_polygons",
    "solving",
    "solving_colours",
    "solving_polygons",
    "steps",
    "wear_down",
]
