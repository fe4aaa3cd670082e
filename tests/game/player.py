"""A stand-in player, who finds buttons and pieces on the screen and works them with real pygame events."""

import numpy as np
import pygame

from game.ui.app import App
from game.ui.launch import Launch
from game.ui.pointer import DOUBLE_SECONDS
from game.view.surfaces import pixel
from solver.geometry import shortest_turn, spin

FRAME = 1 / 60


class Player:
    def __init__(self, host, **launch):
        pygame.event.clear()
        pygame.key.set_mods(0)
        self.host = host
        self.app = App(host, Launch(**launch))
        self.settle()

    @property
    def screen(self):
        return self.app.screen

    @property
    def table(self):
        return self.screen.table

    @property
    def mode(self):
        return self.screen.play.mode

    @property
    def notice(self):
        return self.app.notice.text if self.app.notice else ""

    def frames(self, count=1, seconds=FRAME):
        for _ in range(count):
            self.app.frame(seconds)

    def until(self, condition, most=8000, seconds=0.05):
        for _ in range(most):
            if condition():
                return
            self.app.frame(seconds)
        raise AssertionError(f"still waiting; the notice says {self.notice!r}")

    def settle(self):
        self.frames()
        self.until(lambda: self.app.idle)

    def post(self, kind, **fields):
        pygame.event.post(pygame.Event(kind, **fields))

    def key(self, key, mod=0, text=""):
        self.post(pygame.KEYDOWN, key=key, mod=mod, unicode=text)
        self.frames()

    def type(self, text):
        for letter in text:
            self.post(pygame.TEXTINPUT, text=letter)
            self.key(ord(letter), text=letter)

    def mouse(self, kind, point, button=1):
        self.post(kind, pos=pixel(point), button=button)
        self.frames()

    def click(self, point, button=1):
        self.post(pygame.MOUSEMOTION, pos=pixel(point))
        self.mouse(pygame.MOUSEBUTTONDOWN, point, button)
        self.mouse(pygame.MOUSEBUTTONUP, point, button)

    def drag(self, start, end, release=True):
        self.mouse(pygame.MOUSEBUTTONDOWN, start)
        for point in (start + 20, end):
            self.mouse(pygame.MOUSEMOTION, point)
        if release:
            self.mouse(pygame.MOUSEBUTTONUP, end)

    def wheel(self, point, notches):
        self.post(pygame.MOUSEMOTION, pos=pixel(point))
        self.post(pygame.MOUSEWHEEL, precise_x=0, precise_y=notches)
        self.frames()

    def trackpad_swipe(self, shift):
        self.app.pointer.handle(
            pygame.Event(pygame.MOUSEWHEEL, precise_x=0, precise_y=1, pan=shift), self.app.now
        )
        self.frames()

    def finger(self, kind, point, finger=0):
        width, height = self.host.screen.size
        self.post(kind, x=point.real / width, y=point.imag / height, finger_id=finger)
        self.frames()

    def tap(self, point):
        self.finger(pygame.FINGERDOWN, point)
        self.finger(pygame.FINGERUP, point)

    def swipe(self, start, end):
        self.finger(pygame.FINGERDOWN, start)
        for point in (start - 30j, end):
            self.finger(pygame.FINGERMOTION, point)
        self.finger(pygame.FINGERUP, end)

    def drop_files(self, *paths):
        self.post(pygame.DROPBEGIN)
        for path in paths:
            self.post(pygame.DROPFILE, file=str(path))
        self.post(pygame.DROPCOMPLETE)
        self.settle()

    def control(self, name):
        """Where a control is on the screen."""
        control = self.app.kit.named(name)
        assert control, f"no {name!r} among {[each.name for each in self.app.kit.controls]}"
        return complex(*control.rect.center) * self.app.kit.scale

    def press(self, name):
        self.click(self.control(name))
        self.until(lambda: not self.app.waiting)
        self.frames()
        self.app.now += DOUBLE_SECONDS  # the next press is a new thought

    def spot(self, piece):
        """Where a piece's centre is on the screen, on the table or in the strip."""
        if self.table.tray[piece]:
            return (
                complex(*dict(self.screen.strip.cells())[self.table.group[piece]].center) * self.app.kit.scale
            )
        return self.screen.scene.camera.to_screen(complex(self.table.position[piece]))

    def home(self, piece):
        return self.screen.scene.camera.to_screen(complex(self.table.puzzle.art.homes[piece]))

    def is_on_top(self, piece):
        return self.table.piece_at(self.table.position[piece], self.screen.scene.visible) == piece

    def open_fits(self):
        own, other = self.table.puzzle.fit_ends
        fits = np.flatnonzero(self.table.group[own] != self.table.group[other])
        return [fit for fit in fits if self.is_on_top(other[fit])]

    def make(self, fit, touch=False):
        """Turn a fit's mate and drag it to its piece, with a slightly unsteady hand."""
        table = self.table
        piece, mate, offset, turn, *_ = table.puzzle.fits[fit].item()
        while abs(shortest_turn(table.angle[piece] + turn - table.angle[mate])) > 15:
            self.tap(self.spot(mate)) if touch else self.click(self.spot(mate), 3)
        if table.group[piece] != table.group[mate]:
            target = table.position[piece] + offset * spin(table.angle[piece]) + 0.08 - 0.05j
            (self.swipe if touch else self.drag)(self.spot(mate), self.screen.scene.camera.to_screen(target))

    def shot(self, path):
        pygame.image.save(self.host.screen, path)
