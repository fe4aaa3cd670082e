"""Playing by keyboard."""

import numpy as np
import pygame

from game.host.base import COMMAND
from game.table import trays
from game.table.play import Play
from game.table.replay import Replay
from game.table.table import Table
from game.table.watching import Watching
from game.ui.play.framing import Framing
from game.ui.play.handling import Handling
from game.ui.play.strip import Strip
from game.ui.widgets import Command
from solver.geometry import Box

ARROWS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_UP: -1j, pygame.K_DOWN: 1j}
NUDGE = 0.25  # of a piece; fine enough to land within snapping distance
PAN_SHARE = 0.07  # of the window's shorter side
ZOOMS = {"+": 1.3, "=": 1.3, "-": 1 / 1.3}
SPEEDS = {"]": 1.6, "[": 1 / 1.6}
SIDEWAYS_COST, LEAST_STEP = 2.5, 0.3  # in choosing the next piece that lies an arrow's way
# Commands state their own keys. These are the others.
NAMED = {pygame.K_ESCAPE: "Let go", pygame.K_F1: "How to play", pygame.K_F11: "Full screen"}
ALIASES = {"Ctrl+Shift+Z": "Ctrl+Y"}


def press_key(
    event: pygame.Event, commands: dict[str, Command], play: Play, framing: Framing, handling: Handling
) -> None:
    scene, mode = framing.scene, play.mode
    shift, control = bool(event.mod & pygame.KMOD_SHIFT), bool(event.mod & COMMAND)
    if play.game.for_child:
        return
    if event.key in ARROWS and (control or isinstance(mode, Replay | Watching)):
        scene.camera.pan(-ARROWS[event.key] * PAN_SHARE * min(scene.window.size))
    elif event.unicode in ZOOMS:
        scene.camera.zoom_by(ZOOMS[event.unicode], complex(*scene.area.center))
    elif command := _command_for(event, shift, control, commands):
        if command.action:
            command.action()
    elif isinstance(mode, Watching):
        _steer(event, mode)
    elif isinstance(mode, Replay):
        return
    elif event.key in ARROWS:
        _arrow(framing, handling, ARROWS[event.key], shift)
    elif event.key in (pygame.K_SPACE, pygame.K_RETURN):
        handling.lift_or_drop()
    elif (tray := event.key - pygame.K_0) in (0, *trays.names(play.game)):
        _number(framing.strip, handling, play.table, tray)


def _number(strip: Strip, handling: Handling, table: Table, tray: int) -> None:
    """Put what is held or selected in a tray, or else open it, or else choose a piece there."""
    if handling.holding or (handling.chosen & (table.tray != tray)).any():
        handling.send_to(tray)
    elif tray != strip.tray:
        strip.open(tray)
    else:
        handling.select(strip.step_from(None, 0j))


def _command_for(
    event: pygame.Event, shift: bool, control: bool, commands: dict[str, Command]
) -> Command | None:
    if name := "How to play" if event.unicode == "?" else NAMED.get(event.key):
        return commands.get(name)
    if not pygame.K_a <= event.key <= pygame.K_z:
        return None
    by_key = {command.key.partition(",")[0]: command for command in commands.values()}
    plain, shifted = (
        "Ctrl+" * control + middle + chr(event.key).upper() for middle in ("", "Shift+" * shift)
    )
    return by_key.get(ALIASES.get(shifted, shifted)) or by_key.get(plain)


def _steer(event: pygame.Event, watching: Watching) -> None:
    if event.key == pygame.K_SPACE:
        watching.toggle_pause()
    elif event.unicode == ".":
        watching.step_once()
    elif event.unicode == ",":
        watching.step_back()
    elif event.unicode in SPEEDS:
        watching.set_speed(watching.speed * SPEEDS[event.unicode])


def _arrow(framing: Framing, handling: Handling, direction: complex, shift: bool) -> None:
    """Move what is held, or choose the next piece that way."""
    scene, table, focus = framing.scene, framing.scene.table, handling.focus
    if not scene.hand and (
        table.tray[focus] if focus is not None else not (scene.visible & ~table.locked).any()
    ):
        handling.select(framing.strip.step_from(focus, direction))
        return
    if scene.hand:
        at = scene.hand.at + direction * (1 if shift else NUDGE)
        handling.move_hand(at)
    elif scene.visible.any():
        if handling.focus is None:
            cost = np.abs(table.position - scene.camera.box_of(scene.area).centre)
        else:
            away = (table.position - table.position[handling.focus]) / direction
            cost = np.where(away.real > LEAST_STEP, away.real + SIDEWAYS_COST * np.abs(away.imag), np.inf)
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
