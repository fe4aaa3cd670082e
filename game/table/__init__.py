"""The rules: pieces, groups, moves, snapping, undo, hints and modes of play. Nothing here draws."""
