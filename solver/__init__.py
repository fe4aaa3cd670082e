"""Jigsaw solvers and generators, on numpy and Pillow alone."""

from solver.fiendish import generate_fiendish
from solver.generator import Generated, generate
from solver.index import matching_sides
from solver.layout import Layout
from solver.outlines import OUTLINES, outline_cells
from solver.solution import DEFAULT_SECONDS, Solution, solve, solving, solving_colours
from solver.steps import DeadEnd, Match, Retreat, Step, Thinking
from solver.watch import steps

__all__ = [
    "DEFAULT_SECONDS",
    "OUTLINES",
    "DeadEnd",
    "Generated",
    "Layout",
    "Match",
    "Retreat",
    "Solution",
    "Step",
    "Thinking",
    "generate",
    "generate_fiendish",
    "matching_sides",
    "outline_cells",
    "solve",
    "solving",
    "solving_colours",
    "steps",
]
