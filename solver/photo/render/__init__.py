"""Photos of loose pieces with a known answer, for tests and for the sample."""

from solver.photo.render.camera import Laid, Rendering, Scene, photograph
from solver.photo.render.cut import Cut, cut_polygons, grid_cut
from solver.photo.render.tables import TABLES

__all__ = ["TABLES", "Cut", "Laid", "Rendering", "Scene", "cut_polygons", "grid_cut", "photograph"]
