"""The rules: pieces, groups, moves, snapping, undo and saves. Nothing here draws or imports pygame."""
