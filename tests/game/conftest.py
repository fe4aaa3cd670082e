import os

import pygame
import pytest

from game.host.desktop import DesktopHost
from tests.game.player import Player

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")


@pytest.fixture
def start(tmp_path):
    """Opens a window on the game. Windows of one test share their saved games."""
    hosts = []

    def open_window(size=(960, 640), **launch):
        hosts.append(DesktopHost(size, tmp_path / "data"))
        hosts[-1].downloads = tmp_path / "downloads"
        return Player(hosts[-1], **launch)

    yield open_window
    for host in hosts:
        host.window.destroy()
    pygame.event.clear()
