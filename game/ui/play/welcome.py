"""A few words in the clear centre of a fresh table. They go with the first move."""

from typing import TYPE_CHECKING

import numpy as np
from pygame import FRect

from game.table.puzzle import Photos
from game.ui.widgets import Kit
from game.view import theme

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen


def draw_welcome(kit: Kit, play: "PlayScreen") -> None:
    puzzle, camera = play.table.puzzle, play.scene.camera
    source, lines = puzzle.source, ["Drag pieces together."]
    if puzzle.turn_step:
        lines.append(f"{'Tap' if play.app.pointer.touch else 'Right-click'} a piece to turn it.")
    if isinstance(source, Photos) and puzzle.final_groups > 1:
        sizes = np.bincount(source.groups)
        lines.append(
            f"The solver is sure of mates for {sizes[sizes > 1].sum():,} of these {puzzle.count:,} pieces."
        )
    elif puzzle.has_false_fits and not isinstance(source, Photos):
        lines.append("Take care: wrong pieces fit too.")
    width = puzzle.board.size.real * camera.zoom / kit.scale - 16
    if width > 110 and play.scene.resting.ghost is None and play.scene.tray == 0:
        x, y = kit.layout(camera.to_screen(0j))
        y -= 10.5 * sum(len(kit.wrap(line, width)) for line in lines)
        ink = theme.MUTED if sum(play.scene.resting.colour) < 300 else theme.BACKDROP
        for line in lines:
            y += kit.paragraph(line, FRect(x - width / 2, y, width, 0), colour=ink, centred=True)
