# /// script
# dependencies = ["pygame-ce", "numpy", "pillow", "!typing_extensions"]
# ///
"""Loads the game's three libraries, opens a window, and says so."""

import platform

import numpy  # noqa: F401
import PIL.Image  # noqa: F401
import pygame

pygame.display.set_mode((1280, 720))
platform.window.console.log("ready")  # type: ignore[attr-defined]
