"""Playing by keyboard."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import pygame

from game.host.base import COMMAND
from solver.geometry import Box

if TYPE_CHECKING:
    from game.ui.play.screen import PlayScreen

ARROWS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_UP: -1j, pygame.K_DOWN: 1j}
NUDGE = 0.25  # of a piece; fine enough to land within snapping distance
PAN_PIXELS = 60


def press_key(play: "PlayScreen", event: pygame.Event) -> None:
    handling, scene = play.handling, play.scene
    shift, command = bool(event.mod & pygame.KMOD_SHIFT), bool(event.mod & COMMAND)
    centre = complex(*scene.area.center)
    looking: dict[object, Callable[[], object]] = {
        pygame.K_ESCAPE: play.escape,
        pygame.K_F1: play.show_help,
        "?": play.show_help,
        "+": lambda: scene.camera.zoom_by(1.3, centre),
        "=": lambda: scene.camera.zoom_by(1.3, centre),
        "-": lambda: scene.camera.zoom_by(1 / 1.3, centre),
        pygame.K_f: scene.fit,
        pygame.K_p: play.toggle_reference,
        pygame.K_g: play.toggle_ghost,
        pygame.K_m: lambda: play.app.prefer(sound=not play.app.settings.sound),
    }
    with_command: dict[object, Callable[[], object]] = {
        pygame.K_z: play.redo if shift else play.undo,
        pygame.K_y: play.redo,
        pygame.K_a: lambda: handling.select_all_of(play.table.sizes == 1),
        pygame.K_s: play.exports.save_file,
    }
    playing: dict[object, Callable[[], object]] = {
        pygame.K_r: lambda: handling.turn(-1 if shift else 1),
        pygame.K_SPACE: lambda: _lift_or_drop(play),
        pygame.K_RETURN: lambda: _lift_or_drop(play),
        pygame.K_h: play.hinting.ask,
        pygame.K_a: play.toggle_watching,
        pygame.K_b: play.toggle_border,
        pygame.K_t: lambda: handling.tidy(by_colour=not shift),
        pygame.K_n: handling.add_tray,
        pygame.K_x: handling.pull,
    }
    if event.key in ARROWS and (command or play.replay or play.watching):
        scene.camera.pan(-ARROWS[event.key] * PAN_PIXELS * play.app.kit.scale)
    elif action := looking.get(event.unicode) or looking.get(event.key):
        action()
    elif play.replay or (play.watching and play.watching.key(event)):
        return
    elif event.key in ARROWS:
        _arrow(play, ARROWS[event.key], shift)
    elif action := (with_command if command else playing).get(event.key):
        action()
    elif 0 <= (tray := event.key - pygame.K_0) <= play.game.trays:
        (handling.send_to if handling.holding else play.framing.look_in)(tray)


def _lift_or_drop(play: "PlayScreen") -> None:
    handling = play.handling
    if handling.holding:
        handling.drop()
    elif handling.focus is not None:
        handling.lift(handling.focus, complex(play.table.position[handling.focus]))


def _arrow(play: "PlayScreen", direction: complex, shift: bool) -> None:
    """Move what is held, or choose the next piece that way."""
    handling, scene, table = play.handling, play.scene, play.table
    if scene.hand:
        at = scene.hand.at + direction * (1 if shift else NUDGE)
        handling.move_hand(at)
    elif scene.visible.any():
        if handling.focus is None:
            cost = np.abs(table.position - scene.camera.box_of(scene.area).centre)
        else:
            away = (table.position - table.position[handling.focus]) / direction
            cost = np.where(away.real > 0.3, away.real + 2.5 * np.abs(away.imag), np.inf)
        cost[~scene.visible] = np.inf
        if np.isinf(cost.min()):
            return
        piece = int(cost.argmin())
        scene.selected[piece] = False
        handling.select(piece, add=shift)
        at = complex(table.position[piece])
    else:
        return
    scene.reveal(Box(at, at).grown(table.puzzle.reach))
