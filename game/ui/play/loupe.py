"""A finger hides a small piece, so what lies under it is shown enlarged above."""

import pygame
from pygame import FRect

from game.ui.widgets import Kit
from game.view import theme

HIDDEN_ZOOM = 52  # layout pixels to a piece, up to which a fingertip hides it
SIDE, RAISE = 132, 112  # layout pixels: the loupe, and from the finger to its centre
SPAN = 2.6  # pieces across


def draw_loupe(kit: Kit, finger: complex, zoom: float) -> None:
    if zoom > HIDDEN_ZOOM * kit.scale:
        return
    source = pygame.Rect(0, 0, SPAN * zoom, SPAN * zoom).move_to(center=(finger.real, finger.imag))
    source = source.clamp(kit.target.get_rect()).clip(kit.target.get_rect())
    rect = FRect(0, 0, SIDE, SIDE).move_to(center=kit.layout(finger)).move(0, -RAISE)
    if rect.top < 0:  # beside the finger, then
        rect.move_ip(RAISE if rect.centerx < kit.window.centerx else -RAISE, RAISE / 2)
    rect.clamp_ip(kit.window.inflate(-8, -8))
    enlarged = pygame.transform.scale(kit.target.subsurface(source), kit.device(rect).size)
    kit.panel(rect.inflate(6, 6), theme.TEXT, 12)
    kit.picture(enlarged, rect, theme.TEXT, 9)
