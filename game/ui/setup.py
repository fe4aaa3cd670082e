"""Choosing how a picture is cut, with the result in view."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import pygame
from PIL import Image
from pygame import FRect

from game.host.base import UserFile
from game.sources.cutting import covered_cells
from game.sources.gallery import MYSTERY, gallery, is_painted
from game.sources.recipe import Recipe, whole_count
from game.table.puzzle import FEWEST_PIECES, MOST_PIECES
from game.ui import opening
from game.ui.crop import Crop
from game.ui.header import CUT_IT, HEADER, LOOSE, draw_header
from game.ui.preview import Preview
from game.ui.screen import ScrollingScreen
from game.ui.shell import Shell
from game.ui.widgets import TARGET, Kit
from game.view import theme
from game.view.texture import Texture
from solver import OUTLINES
from solver.geometry import Box
from solver.make.edge_styles import CUTS
from solver.make.lattice import TILINGS

USUAL_COUNTS = (4, 12, 24, 48, 100, 150, 200, 300, 500, 750, 1000, 1500, 2000, 3000, 4000, 5000)
COUNT_RANGE = math.log(MOST_PIECES / FEWEST_PIECES)


class SetupScreen(ScrollingScreen):
    def __init__(
        self,
        shell: Shell,
        name: str,
        texture: Texture | None = None,
        file: UserFile | None = None,
    ) -> None:
        """Either a gallery name, or the player's own picture and its file."""
        super().__init__(shell)
        self._file = file
        self._title = opening.title_of(file) if file else opening.gallery_title(name)
        self._crop = Crop(texture, lambda: self._ask_for(self._wish)) if texture else None
        self._cropping = False
        self._texture, self.preview = texture, Preview(shell, name, texture)
        self._earlier_seeds: list[int] = []
        settings = shell.settings
        self._wish = min(max(settings.pieces, FEWEST_PIECES), MOST_PIECES)
        cut = settings.cut if settings.cut in CUTS else CUTS[0]
        tiling = settings.tiling if settings.tiling in TILINGS else TILINGS[0]
        self.recipe = Recipe(name, cut=cut, turned=settings.turned, seed=opening.fresh_seed(), tiling=tiling)
        self._ask_for(self._wish)

    @property
    def behind(self) -> bool:
        return self.preview.busy

    def advance(self, seconds: float, deadline: float) -> bool:
        return super().advance(seconds, deadline) or self.preview.busy  # its bar moves

    def key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_ESCAPE:
            self.shell.screens.back()
        elif event.key == pygame.K_RETURN:
            self._play()
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._step(1 if event.key == pygame.K_RIGHT else -1)

    def draw(self, kit: Kit) -> None:
        window = kit.window
        kit.fill(window, theme.BACKDROP)
        if window.width > window.height * 1.1:
            side = FRect(window.right - 392, 0, 392, window.height)
            stage = FRect(0, HEADER, side.left, window.height - HEADER).inflate(-48, -32).move(0, -8)
        else:
            stage = FRect(16, HEADER, window.width - 32, max(window.height * 0.27, window.height - 650))
            side = FRect(0, stage.bottom + 12, window.width, window.height - stage.bottom - 12)
        view = FRect(side.topleft, (side.width, side.height - 76))
        kit.fill(side, theme.PANEL)
        kit.target.set_clip(kit.device(view))
        top = view.top + 16 - self.scroll
        self.scrolled(
            kit, view, self._options(kit, FRect(side.left + 16, top, side.width - 32, TARGET)) - top + 16
        )
        kit.target.set_clip(None)
        for covered in (FRect(0, 0, window.width, view.top), FRect(view.bottomleft, side.size)):
            kit.shield(covered)
        play = FRect(side.left + 16, side.bottom - 64, side.width - 32, 50)
        kit.button("Play", play, self._play, "play", style="accent")
        credit = gallery()[self.recipe.gallery].credit if self.recipe.gallery in gallery() else ""
        right = side.left or window.right
        repaints = is_painted(self.recipe.gallery) and self.recipe.gallery != MYSTERY
        spare = 172 if repaints else 110 * bool(self._crop)
        draw_header(kit, self._title, credit, self.shell.screens.back, right - spare)
        kit.title = "Cut your picture" if self._file else f"Cut {self._title}"
        if repaints:
            another = FRect(right - 128, 10, 116, TARGET)
            kit.button("Another", another, self._repaint, "dice")
            if self._earlier_seeds:
                before = FRect(another.left - TARGET - 2, 10, TARGET, TARGET)
                kit.button("The picture before", before, self._take_back, "undo", "", "flat")
        if self._crop:
            label, icon = ("Done", "check") if self._cropping else ("Crop", "crop")
            kit.button(label, FRect(right - 108, 10, 96, TARGET), self._toggle_crop, icon, on=self._cropping)
        if self._crop and self._cropping:
            self._crop.draw(kit, stage)
        else:
            self.preview.draw(kit, stage, self.recipe, self._aspect, self._crop.box if self._crop else None)

    def _options(self, kit: Kit, row: FRect) -> float:
        recipe = self.recipe
        if self._file:
            kit.choice(row, (CUT_IT, LOOSE), CUT_IT, self._switch)
            row = row.move(0, 54)
        room = row.width - 8 - kit.text(f"{recipe.pieces:,} pieces", (row.left, row.top + 10), 17, bold=True)
        kit.text(self.preview.advice, (row.right, row.top + 11), 12.5, theme.WARNING, "midright", width=room)
        row = row.move(0, 26)
        kit.button("Fewer", FRect(row.topleft, (TARGET, TARGET)), partial(self._step, -1), "minus", "")
        kit.button(
            "More", FRect(row.right - TARGET, row.top, TARGET, TARGET), partial(self._step, 1), "plus", ""
        )
        share = math.log(self._wish / FEWEST_PIECES) / COUNT_RANGE
        kit.slider("Pieces", row.inflate(-2 * TARGET - 12, 0), share, self._slide)
        outlines = {name.capitalize(): name for name in OUTLINES}
        fiendish = (
            "Difficulty: wrong pieces fit too, but only one way finishes" if recipe.fiendish else "Difficulty"
        )
        groups: list[tuple[str, str, dict[str, Any]]] = [
            ("Cut", "cut", {"Jagged": "jagged", "Classic knobs": "classic"}),
            ("Tiling", "tiling", {name.capitalize(): name for name in TILINGS}),
            ("Outline", "outline", outlines),
            ("Rotation", "turned", {"Pieces are turned": True, "All upright": False}),
            (fiendish, "fiendish", {"Normal": False, "Fiendish": True}),
        ]
        row = row.move(0, 50)
        for heading, field, choices in groups:
            kit.text(heading, (row.left, row.top + 13), 12.5, theme.MUTED, width=row.width)
            row, names = row.move(0, 26), list(choices)
            current = next(name for name in names if choices[name] == getattr(recipe, field))
            for start in range(0, len(names), 4):
                kit.choice(row, names[start : start + 4], current, partial(self._choose, field, choices))
                row = row.move(0, 50)
        return row.top

    @property
    def _aspect(self) -> float:
        return self._crop.aspect if self._crop else opening.gallery_aspect(self.recipe.gallery)

    def _repaint(self) -> None:
        self._earlier_seeds.append(self.recipe.seed)
        self.recipe = replace(self.recipe, seed=opening.fresh_seed())

    def _take_back(self) -> None:
        if self._earlier_seeds:  # a second press may come before the button has gone
            self.recipe = replace(self.recipe, seed=self._earlier_seeds.pop())

    def _ask_for(self, pieces: int) -> None:
        self._wish = pieces
        self.recipe = replace(
            self.recipe, pieces=whole_count(pieces, self._aspect, self.recipe.outline, self.recipe.tiling)
        )
        if self._crop:
            self._crop.fit(covered_cells(self.recipe, self._aspect))

    def _slide(self, share: float) -> None:
        self._ask_for(int(float(f"{FEWEST_PIECES * math.exp(share * COUNT_RANGE) + 0.4:.2g}")))

    def _step(self, direction: int) -> None:
        beyond = [count for count in USUAL_COUNTS[::direction] if (count - self._wish) * direction > 0]
        self._ask_for(next(iter(beyond), self._wish))

    def _choose(self, field: str, choices: dict[str, Any], name: str) -> None:
        chosen = {"tiling": self.recipe.tiling, "fiendish": self.recipe.fiendish, field: choices[name]}
        if chosen["fiendish"] and chosen["tiling"] != "squares":  # the earlier choice gives way
            chosen |= {"tiling": "squares"} if field == "fiendish" else {"fiendish": False}
            self.shell.say("A Fiendish puzzle has square pieces.")
        self.recipe = replace(self.recipe, **chosen)
        self._ask_for(self._wish)

    def _toggle_crop(self) -> None:
        self._cropping = not self._cropping

    def _switch(self, name: str) -> None:
        if name == LOOSE and self._file and self._texture:
            self.shell.wait_for(self.shell.screens.review([self._file], self._texture.levels[0]))

    def _play(self) -> None:
        shell = self.shell
        self.preview.cancel()
        shell.prefer(
            pieces=self._wish, cut=self.recipe.cut, tiling=self.recipe.tiling, turned=self.recipe.turned
        )
        if self._crop and self._texture:
            picture = _cropped(self._texture, self._crop.box)
            shell.wait_for(opening.play_picture(shell, self.recipe, self._title, picture, self._aspect))
        else:
            shell.wait_for(opening.play_recipe(shell, self.recipe))


def _cropped(texture: Texture, box: Box) -> Image.Image:
    picture = texture.levels[0]
    return (
        picture
        if box == texture.whole
        else picture.crop((box.low.real, box.low.imag, box.high.real, box.high.imag))
    )
