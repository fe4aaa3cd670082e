"""From photos of loose pieces to an assembled puzzle."""
