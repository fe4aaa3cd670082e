"""Long runs of random input: no crash, no lost piece, no stale pixel, and undo returns to the start."""

import os
import random

import numpy as np
import pygame
import pytest

from game.host.base import UserFile
from game.table import trays
from tests.game.games import state
from tests.game.storage.test_saves import SAMPLES

KEYS = [getattr(pygame, f"K_{name}") for name in "rrhhhabtnxpgfzl012"]
KEYS += [pygame.K_SPACE, pygame.K_RETURN, pygame.K_ESCAPE, pygame.K_LEFT, pygame.K_UP, pygame.K_DOWN]
LEAVING = (
    "All puzzles",
    "New puzzle",
    "Save",
    "Share",
    "Review",
    "Turn the picture",
    "Credits",
    "Full screen",
)
LAUNCHES = [
    {"pieces": 6},
    {"pieces": 30, "fiendish": True, "cut": "classic"},
    {"pieces": 60, "outline": "ragged"},
    {"files": [UserFile.at(SAMPLES / "version-1-photos.jagsaw")]},
]


def poke(player, chance):
    width, height = player.host.screen.size
    piece = player.screen.scene.camera.to_screen(chance.choice(player.table.position))
    point = chance.choice([piece, piece, complex(chance.uniform(0, width), chance.uniform(0, height))])
    point = complex(np.clip(point.real, 0, width), np.clip(point.imag, 60, height - 2))
    roll = chance.random()
    if roll < 0.35:
        kind = chance.choice(
            [pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.MOUSEMOTION, pygame.MOUSEBUTTONUP]
        )
        player.mouse(kind, point, chance.choice([1, 1, 1, 2, 3]))
    elif roll < 0.5:
        player.finger(
            chance.choice([pygame.FINGERDOWN, pygame.FINGERMOTION, pygame.FINGERUP]),
            point,
            chance.randrange(3),
        )
    elif roll < 0.72:
        player.key(chance.choice(KEYS), chance.choice([0, 0, 0, pygame.KMOD_SHIFT, pygame.KMOD_CTRL]))
    elif roll < 0.82:
        names = [
            each.name for each in player.app.kit.controls if each.name and not each.name.startswith(LEAVING)
        ]
        player.click(player.control(chance.choice(names)) if names else point)
    elif roll < 0.86:
        player.wheel(point, chance.choice([-2, -0.3, 1]))
    elif roll < 0.9:
        pygame.key.set_mods(chance.choice([0, 0, pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL]))
    elif roll < 0.91:
        player.host.window.size = chance.choice([(390, 700), (760, 400), (640, 480)])
        player.frames()
    else:
        player.frames(3, seconds=0.3)


@pytest.mark.parametrize("seed", range(int(os.environ.get("JAGSAW_RANDOM_RUNS", "4"))))
def test_random_input(start, seed):
    player, chance = start((640, 480), direct=True, seed=seed, **LAUNCHES[seed % 4]), random.Random(seed)
    screen, table = player.screen, player.table
    player.click(
        player.spot([*screen.strip.shown, 0][0]), 3
    )  # an untouched table would be dealt again on a resize
    while table.history.can_undo:
        player.key(pygame.K_z, pygame.KMOD_CTRL)
    begun = state(table)
    for _ in range(8):
        for _ in range(80):
            poke(player, chance)
            if player.screen is not screen:  # a stray press on a menu opened the review or the credits
                player.key(pygame.K_ESCAPE)
                player.until(lambda: not player.app.waiting)
            assert player.screen is screen
        player.post(pygame.WINDOWFOCUSLOST)
        for _ in range(3):
            player.key(pygame.K_ESCAPE)
        player.settle()
        assert np.isfinite(table.position).all()
        assert (table.group[table.group] == table.group).all()
        assert set(table.tray) <= {0, *trays.names(screen.game)}
        assert (screen.scene.resting.sharp.arrangement.shown == screen.scene.visible).all()
        cached = pygame.surfarray.array3d(screen.scene.resting.sharp.surface).astype(int)
        screen.scene.resting.mark_all()
        player.settle()
        assert np.abs(cached - pygame.surfarray.array3d(screen.scene.resting.sharp.surface)).max() < 40
    for _ in range(1000):
        if table.history.can_undo:
            player.key(pygame.K_z, pygame.KMOD_CTRL)
    assert state(table) == begun
