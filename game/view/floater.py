"""Pieces off the table, in the hand or in flight, drawn as one picture that slides and turns."""

import math
from collections.abc import Callable
from dataclasses import replace

import pygame

from game.host.blending import BLEND
from game.view.camera import Camera
from game.view.canvas import Arrangement, Canvas
from game.view.sprites import Sprites
from game.view.surfaces import borrowed, pixel
from solver.geometry import Box, spin

SMOOTH_PIXELS = 30_000  # a larger picture turns without smoothing
SPUN_PIXELS = 50_000  # a larger one is coarsened for as long as it turns
TURN_RATE = 24  # per second
LIFT_SECONDS = 0.08
LIFT_SHADOW = 0.07 + 0.11j  # how far from a held piece its shadow falls, in pieces
LIFTED_PIXELS = 400_000  # a larger group is slid, not lifted, which spares a second large blit
SHADOW_ALPHA, SHADOW_BLUR = 95, 0.06  # the blur is in pieces


class Floater:
    """The pieces lie as in `arrangement`, turned by `turn` about its origin, which lies at `at`."""

    def __init__(self, arrangement: Arrangement, at: complex) -> None:
        self.arrangement = arrangement
        self.at, self.turn = at, 0.0
        self.goal_at, self.goal_turn = at, 0.0
        self.held = False
        self._height = 0.0  # from 0, on the table, to 1
        self._shadow: tuple[tuple[object, ...], pygame.Surface] | None = None
        self.lifted = False  # whether the table beneath has stopped showing the pieces
        self.landed = False  # whether it has been told to show them again
        self._flight: tuple[complex, float, float] | None = None  # where from, how long, how far
        self._shown: tuple[Canvas, float] | None = None  # a whole picture, and the turn that it was made at
        self._next: tuple[Canvas, float] | None = None
        self._turned: tuple[tuple[object, ...], pygame.Surface] | None = None

    @property
    def ready(self) -> bool:
        return self._shown is not None

    @property
    def still(self) -> bool:
        return self._flight is None and self.turn == self.goal_turn and self._height == self.held

    @property
    def unfinished(self) -> Canvas | None:
        return next((pair[0] for pair in (self._next, self._shown) if pair and not pair[0].clean), None)

    def fly(self, at: complex, turn: float, seconds: float) -> None:
        self.goal_at, self.goal_turn, self.held, self.landed = at, turn, False, False
        self._flight = self.at, seconds, 0.0

    def advance(self, seconds: float) -> None:
        """Move on; an infinite time arrives at once."""
        if not self.ready:
            return
        self._height = min(1.0, max(0.0, self._height + (1 if self.held else -1) * seconds / LIFT_SECONDS))
        share = 1 - math.exp(-TURN_RATE * seconds)
        if self._flight:
            start, duration, before = self._flight
            done = min(1.0, before + seconds / duration)
            share = 1 - (1 - done) ** 3 / (1 - before) ** 3
            self.at = start + (self.goal_at - start) * (1 - (1 - done) ** 3)
            self._flight = (start, duration, done) if done < 1 else None
        self.turn += (self.goal_turn - self.turn) * share
        if abs(self.goal_turn - self.turn) < 1:
            self.turn = self.goal_turn

    def prepare(self, camera: Camera, window: pygame.Rect, sprites: Callable[[], Sprites]) -> None:
        """Start on a new picture if the turn or zoom needs one, and keep the picture over the window."""
        if self._next and self._next[0].clean:
            self._shown, self._next = self._next, None
        latest = self._next or self._shown
        outdated = latest and (latest[0].zoom, latest[1]) != (camera.zoom, self.goal_turn)
        if latest is None or (self.held and camera.at_rest and outdated):
            turn = self.goal_turn if latest else 0
            self._next = self._canvas(sprites(), turn, camera, window), turn
        for canvas, turn in filter(None, (self._shown, self._next)):
            if self.held and (canvas.zoom, turn) == (camera.zoom, self.goal_turn):
                for strip in canvas.move_to(*self._seen_part(canvas, camera, window).topleft):
                    canvas.surface.fill((0, 0, 0, 0), canvas.local(strip))
                    canvas.mark(strip, canvas.wrong)

    def draw(self, target: pygame.Surface, camera: Camera, smooth: bool) -> None:
        if self._shown is None:
            return
        canvas, turn = self._shown
        at, surface = camera.to_screen(self.at), canvas.surface
        ratio, twist = camera.zoom / canvas.zoom, self.turn - turn
        centre = complex(*canvas.rect.topleft) + complex(*surface.size) / 2
        if twist % 360:
            coarseness = math.ceil(math.sqrt(surface.width * surface.height / SPUN_PIXELS))
            coarseness = 1 if self.turn == self.goal_turn else coarseness
            surface = self._turn(canvas, twist, coarseness, smooth)
            centre, ratio = centre * complex(spin(twist)) / coarseness, ratio * coarseness
        corner = at + (centre - complex(*surface.size) / 2) * ratio
        if ratio != 1:
            whole = pygame.Rect(pixel(corner), pixel(complex(*surface.size) * ratio))
            seen = whole.clip(target.get_rect())
            source = pygame.Rect([value / ratio for value in seen.move(-whole.left, -whole.top)])
            if not (source := source.clip(surface.get_rect())):
                return
            surface, corner = (
                pygame.transform.scale(surface.subsurface(source), seen.size),
                complex(*seen.topleft),
            )
        if self._height and surface.width * surface.height < LIFTED_PIXELS:
            shadow = self._shadow_of(surface, (canvas.clean, *canvas.rect), camera.zoom)
            target.blit(shadow, pixel(corner + LIFT_SHADOW * self._height * camera.zoom), special_flags=BLEND)
        target.blit(surface, pixel(corner), special_flags=BLEND)

    def box(self) -> Box:
        """Where the pieces' centres will come to lie."""
        return Box.around(self.goal_at + self.arrangement.position * spin(self.goal_turn))

    def _shadow_of(self, surface: pygame.Surface, state: tuple[object, ...], zoom: float) -> pygame.Surface:
        if self._shadow is None or self._shadow[0] != (surface, state):
            shrink = max(2, SHADOW_BLUR * zoom)
            small = pygame.transform.smoothscale(surface, [math.ceil(side / shrink) for side in surface.size])
            small.fill((0, 0, 0, SHADOW_ALPHA), special_flags=pygame.BLEND_RGBA_MULT)
            self._shadow = (surface, state), pygame.transform.smoothscale(small, surface.size)
        return self._shadow[1]

    def _turn(self, canvas: Canvas, twist: float, coarseness: int, smooth: bool) -> pygame.Surface:
        key, surface = (canvas, twist, coarseness, canvas.clean), canvas.surface
        if self._turned is None or self._turned[0] != key:
            if smooth and twist % 90 and surface.width * surface.height < SMOOTH_PIXELS:
                self._turned = key, pygame.transform.rotozoom(surface, -twist, 1)
            else:
                source = pygame.transform.scale_by(surface, 1 / coarseness) if coarseness > 1 else surface
                self._turned = key, pygame.transform.rotate(source, -twist)
        return self._turned[1]

    def _canvas(self, sprites: Sprites, turn: float, camera: Camera, window: pygame.Rect) -> Canvas:
        start = self.arrangement
        arrangement = replace(start, position=start.position * spin(turn), angle=start.angle + turn)
        extent = _extent(arrangement, sprites)
        surface = borrowed((min(extent.width, window.width), min(extent.height, window.height)), window.size)
        canvas = Canvas(arrangement, sprites, surface, None)
        canvas.rect = self._seen_part(canvas, camera, window)
        canvas.mark(canvas.rect, canvas.wrong)
        return canvas

    def _seen_part(self, canvas: Canvas, camera: Camera, window: pygame.Rect) -> pygame.Rect:
        """A group may be larger than the window; its canvas holds the part that can be seen."""
        wanted = canvas.rect.copy()
        wanted.center = pixel((camera.to_table(complex(*window.center)) - self.at) * canvas.zoom)
        return wanted.clamp(_extent(canvas.arrangement, canvas.sprites))


def _extent(arrangement: Arrangement, sprites: Sprites) -> pygame.Rect:
    box = Box.around(arrangement.position * sprites.zoom, sprites.margin)
    return pygame.Rect(pixel(box.low), pixel(box.size))
