"""Making puzzles: which cells there are, the teeth between them, and how a side is drawn."""
