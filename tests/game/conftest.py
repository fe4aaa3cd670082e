import gc
import os

import pygame
import pytest

from game.host.desktop import DesktopHost
from tests.game.player import Player

os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Opens a window on the game. Windows of one test share their saved games."""
    hosts = []
    monkeypatch.setattr(gc, "freeze", lambda: None)  # or each game's end would collect all of pytest's heap

    def open_window(size=(960, 640), **launch):
        hosts.append(DesktopHost(size, tmp_path / "data"))
        hosts[-1].downloads = tmp_path / "downloads"
        return Player(hosts[-1], **launch)

    yield open_window
    for host in hosts:
        host.window.destroy()
    pygame.event.clear()
