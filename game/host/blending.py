"""The quickest alpha blit here."""

import sys

import pygame

# In WebAssembly SDL's own blit is eight times as fast as pygame's; on a desktop it is half as fast.
BLEND = pygame.BLEND_ALPHA_SDL2 if sys.platform == "emscripten" else 0
