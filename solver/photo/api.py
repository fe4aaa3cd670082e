"""What `import solver.photo` offers."""

from solver.photo.model import Assembly, Found, Piece, Seam
from solver.photo.pipeline import (
    Scan,
    assemble,
    assemble_pieces,
    assembling_pieces,
    scan,
    scan_photos,
    scanning_photos,
)

__all__ = [
    "Assembly",
    "Found",
    "Piece",
    "Scan",
    "Seam",
    "assemble",
    "assemble_pieces",
    "assembling_pieces",
    "scan",
    "scan_photos",
    "scanning_photos",
]
