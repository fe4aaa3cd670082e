"""Text entry on the desktop, where SDL reports only what is added."""

import pygame
from pygame.event import Event

from game.host.base import COMMAND, TEXT

EVENTS = (pygame.KEYDOWN, pygame.TEXTINPUT)
GAME_KEYS = (pygame.K_RETURN, pygame.K_ESCAPE, pygame.K_TAB)


class Field:
    """One line, edited at its end."""

    def __init__(self, text: str) -> None:
        self._text = text

    def take(self, event: Event) -> list[Event]:
        """What the game gets in place of one of EVENTS."""
        if event.type == pygame.TEXTINPUT:
            self._text += event.text
        elif event.key == pygame.K_BACKSPACE:
            self._text = "" if event.mod & COMMAND else self._text[:-1]
        elif is_paste(event):
            self._text += " ".join(pygame.scrap.get_text().splitlines())
        elif event.key == pygame.K_KP_ENTER:
            return [Event(event.type, event.dict | {"key": pygame.K_RETURN})]
        else:
            return [event] if event.key in GAME_KEYS else []
        return [Event(TEXT, text=self._text)]


def is_paste(event: Event) -> bool:
    # Windows reports AltGr, which types a character, as Ctrl and Alt.
    command = event.type == pygame.KEYDOWN and event.key == pygame.K_v and event.mod & COMMAND
    return bool(command and not event.mod & pygame.KMOD_ALT)
