"""The set-up screen's view of the finished puzzle, made afresh behind the player's choices."""

import math
from contextlib import suppress

import pygame
from PIL import Image
from pygame import FRect

from game.jobs import Job
from game.painting import ASPECT, CHILDREN, painting
from game.sources.cutting import cut_puzzle
from game.sources.gallery import MYSTERY, gallery, is_painted
from game.sources.painted import aspect_of, with_picture
from game.sources.recipe import Recipe
from game.table.puzzle import Puzzle
from game.ui import opening
from game.ui.shell import Shell
from game.ui.thumbnails import thumbnail
from game.ui.widgets import Kit
from game.view import theme
from game.view.portrait import portrait
from game.view.surfaces import to_surface
from game.view.texture import Texture
from solver.geometry import Box
from solver.work import InputError, Work

SMALLEST, WIDEST_PAINTED = 8, 2048  # pixels
BAR = 120, 4

Size = tuple[int, int]


class Preview:
    def __init__(self, shell: Shell, name: str, texture: Texture | None) -> None:
        """Either a gallery name, or the player's own picture."""
        self.advice = ""  # when the picture is too small for the count
        self._shell, self._texture, self._picture = shell, texture, gallery().get(name)
        self._surface: pygame.Surface | None = None
        self._shown: tuple[object, ...] = ()
        self._painted: dict[tuple[int, int, float], Image.Image] = {}  # the last one only
        self._job: Job | None = None
        if self._picture and not self._picture.painted:
            shell.start(self._fetch(name))

    @property
    def busy(self) -> bool:
        return self._job is not None and not self._job.done

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()
        self._shown = ()

    def draw(self, kit: Kit, stage: FRect, recipe: Recipe, aspect: float, box: Box | None) -> None:
        """`box` is the part of the player's own picture that is cut."""
        size, surface = kit.device(stage).size, self._surface
        wanted = (recipe, size, self._texture, box)
        ready = self._texture or not self._picture or self._picture.painted
        if wanted != self._shown and min(size) > SMALLEST and ready and not self._shell.waiting:
            self.cancel()
            self._shown, self._job = wanted, self._shell.start(self._make(recipe, aspect, box, size))
        if surface and surface.width <= size[0] + 2 and surface.height <= size[1] + 2:
            kit.picture(surface, stage, theme.BACKDROP, 0)
        if recipe.gallery == MYSTERY:
            kit.icon("mystery", stage.center, theme.ACCENT, min(stage.size) * 0.3)
        elif self.busy and self._job and self._job.progress.label == "Painting":
            bar = FRect((0, 0), BAR).move_to(center=stage.center)
            kit.panel(bar.inflate(20, 20), theme.BACKDROP)
            kit.bar(bar, self._job.progress.fraction)

    def _make(self, recipe: Recipe, aspect: float, box: Box | None, size: Size) -> Work[None]:
        puzzle = yield from cut_puzzle(recipe, None, aspect)
        if picture := (yield from self._picture_for(recipe, puzzle, box, size)):
            puzzle = with_picture(puzzle, picture)
        board = puzzle.board.size
        pixels = (box.size.real, box.size.imag) if box else self._picture and self._picture.size
        unit = min(pixels[0] / board.real, pixels[1] / board.imag) if pixels else math.inf
        view = puzzle.board.grown(0.06)
        zoom = math.floor(min(size[0] / view.size.real, size[1] / view.size.imag))
        texture = yield from Texture.of(puzzle.art.picture)
        drawn = yield from portrait(puzzle, texture, view, zoom**2 * view.size.real * view.size.imag)
        drawn.thumbnail(size)
        self._surface, self._shell.stale = to_surface(drawn), True
        self.advice = opening.size_advice(puzzle.count, unit)

    def _picture_for(
        self, recipe: Recipe, puzzle: Puzzle, box: Box | None, size: Size
    ) -> Work[Image.Image | None]:
        name = recipe.gallery
        if name == MYSTERY:
            return Image.new("RGB", size, theme.HOVER)
        if not is_painted(name):
            return self._texture.fitted(*size, box) if self._texture else None
        # Only the children's pictures are framed anew for each shape. The others just lose their sides.
        aspect = aspect_of(puzzle) if gallery()[name].shelf == CHILDREN else ASPECT
        key = recipe.seed, min(max(size[0], round(size[1] * ASPECT)), WIDEST_PAINTED), aspect
        if key not in self._painted:
            self._painted = {key: (yield from painting(name, *key))}
        return self._painted[key]

    def _fetch(self, name: str) -> Work[None]:
        """The thumbnail stands in while a browser downloads the picture."""
        with suppress(InputError):
            self._texture = yield from Texture.of((yield from thumbnail(self._shell.host, name)))
            self._shell.stale = True
        if picture := (yield from opening.gallery_image(self._shell, name)):
            self._texture, self._shell.stale = (yield from Texture.of(picture)), True
