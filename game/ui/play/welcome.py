"""A few words in the clear centre of a fresh table. They go with the first move."""

import numpy as np
from pygame import FRect

from game.ui.widgets import Kit
from game.view import theme
from game.view.scene import Scene


def draw_welcome(kit: Kit, scene: Scene) -> None:
    puzzle, camera = scene.table.puzzle, scene.camera
    source, lines = (
        puzzle.source,
        ["Drag each piece to its place." if scene.table.has_board else "Drag pieces together."],
    )
    if puzzle.turn_step:
        lines.append(f"{'Tap' if kit.touch else 'Right-click'} a piece to turn it.")
    if source.groups.any():
        sizes = np.bincount(source.groups)
        lines.append(
            f"The solver is sure of mates for {sizes[sizes > 1].sum():,} of these {puzzle.count:,} pieces."
        )
    elif source.fiendish:
        lines.append("Take care: wrong pieces fit too.")
    width = puzzle.board.size.real * camera.zoom / kit.scale - 16
    if width > 110 and scene.resting.backdrop.ghost is None:
        x, y = kit.layout(camera.to_screen(0j))
        y -= 10.5 * sum(len(kit.wrap(line, width)) for line in lines)
        ink = theme.MUTED if theme.is_dark(scene.resting.backdrop.colour) else theme.BACKDROP
        for line in lines:
            y += kit.paragraph(line, FRect(x - width / 2, y, width, 0), colour=ink, centred=True)
