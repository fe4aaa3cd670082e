"""From photos of loose pieces to an assembled puzzle."""

from solver.photo.model import Assembly, Found, Piece, Seam
from solver.photo.pipeline import Scan, assemble, scan

__all__ = ["Assembly", "Found", "Piece", "Scan", "Seam", "assemble", "scan"]
