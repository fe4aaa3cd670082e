"""Jigsaw solvers and generators, on numpy and Pillow alone."""

from solver import checker
from solver.make.generator import generate, generate_fiendish, generating
from solver.make.outlines import OUTLINES, outline_cells
from solver.make.profiles import Generated
from solver.make.wear import wear_down
from solver.square import Layout
from solver.teeth.index import UNKNOWN, matching_sides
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
from solver.teeth.watch import DeadEnd, Match, Retreat, Step, Thinking, steps

__all__ = [
    "DEFAULT_SECONDS",
    "OUTLINES",
    "UNKNOWN",
    "DeadEnd",
    "Generated",
    "Layout",
    "Listing",
    "Match",
    "Retreat",
    "Solution",
    "Step",
    "Thinking",
    "checker",
    "generate",
    "generate_fiendish",
    "generating",
    "list_colour_solutions",
    "list_solutions",
    "listing_colour_solutions",
    "listing_solutions",
    "matching_sides",
    "outline_cells",
    "solve",
    "solve_colours",
    "solving",
    "solving_colours",
    "steps",
    "wear_down",
]
