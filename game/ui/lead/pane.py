"""A sight in a part of the window, which pans and zooms, with a small map of the whole."""

import time
from collections.abc import Callable

import numpy as np
import pygame
from pygame import FRect

from game.host.blending import BLEND
from game.lead.sights import Sight, Sights
from game.ui.lead import faces
from game.ui.picture_view import PictureView
from game.ui.widgets import Action, Control, Kit, least_covering
from game.view import marks, theme
from game.view.surfaces import blank, pixel
from solver.arrays import Complexes, Floats
from solver.geometry import Box

LINE, JOIN = 2.5, 5  # layout pixels
AROUND, LEAST_ACROSS = 15, 1.9  # times a piece's bounds, in a pane's area and across its shorter side
GREY = (112, 114, 120, 225)
TABLE = theme.HOVER  # on which dark pieces show too
DIMMED = (170, 170, 170)  # multiplies the box picture, on which the pieces would not show
GHOST = 110  # alpha
VEIL_POINTS = 64  # of an outline that is only filled
FACES_SECONDS = 0.04  # of a frame that may go into new faces; the rest come in the next
CORNERS = "topright", "topleft", "bottomright", "bottomleft"
MAP, LEAST_MAP, MAP_SHARE, MAP_MARGIN = 150, 44, 0.25, 6


class Pane(PictureView):
    def __init__(self, kit: Kit, made: faces.Faces, tapped: Callable[[Sight, complex], None]) -> None:
        super().__init__(kit, lambda point: tapped(self.sight, point))
        self.sight = Sight(None, {})
        self.behind = False  # some faces are still to be made
        self._faces, self._framed = made, False
        self._drawn: tuple[object, pygame.Surface] | None = None
        self._crop: tuple[pygame.Surface, Box] | None = None

    def show(self, sight: Sight, keep_view: bool = False) -> None:
        if sight.sharp is not self.sight.sharp:
            self._crop = faces.crop(sight.sharp) if sight.sharp else None
        self._framed &= keep_view and sight.shot is self.sight.shot
        self.sight = sight

    def draw(self, sights: Sights, area: FRect) -> None:
        kit, sight = self._kit, self.sight
        if not self._framed or self.stage != kit.device(area):
            self.frame(sights.extent(sight), kit.device(area), self._focus(area), within=bool(sight.shot))
            self._framed = True
        # A progress bar or a lit button redraws the window, which must stay cheap.
        state = sight, self.camera.zoom, self.camera.origin, self.stage
        if self._drawn and self._drawn[0] == state and not self.behind:
            kit.target.blit(self._drawn[1], self.stage)
        else:
            kit.target.set_clip(self.stage)
            self._paint(sights)
            kit.target.set_clip(None)
            self._drawn = state, kit.target.subsurface(self.stage.clip(kit.target.get_rect())).copy()

    def draw_map(self, sights: Sights, area: FRect, name: str, enlarge: Action) -> None:
        """Where the pane's view lies in the whole, unless it shows most of that."""
        kit, sight, whole = self._kit, self.sight, self._whole
        shown = min(self.seen.size.real / whole.size.real, self.seen.size.imag / whole.size.imag)
        if shown > 2 / 3 or sight.marked is None:
            return
        side = min(MAP, max(LEAST_MAP, MAP_SHARE * area.width))
        scale = side / max(whole.size.real, whole.size.imag)
        rect = FRect((0, 0), (whole.size.real * scale, whole.size.imag * scale))
        inner, marked = (
            area.inflate(-2 * MAP_MARGIN, -2 * MAP_MARGIN),
            kit.rect_around(self.to_screen(sight.marked)),
        )
        rect = least_covering(
            [rect.move_to(**{at: getattr(inner, at)}) for at in CORNERS], [marked.scale_by(1.5)]
        )
        target = rect.inflate(max(0, LEAST_MAP - rect.width), max(0, LEAST_MAP - rect.height))
        kit.region(Control(name, target, enlarge, tip=name), 0)
        kit.fill(rect.inflate(3, 3), theme.TEXT)
        kit.fill(rect, theme.BACKDROP)

        def on_map(points: Complexes) -> Complexes:
            return np.asarray(((points - whole.low) * scale + complex(*rect.topleft)) * kit.scale)

        if sight.shot:
            small = faces.thumbnail(sight.shot.jpeg, round(2 * side * kit.scale))
            kit.target.blit(pygame.transform.smoothscale(small, kit.device(rect).size), kit.device(rect))
        elif sight.laid:
            middles, widths = sights.route.laid.spots(
                np.array([*sight.laid]), np.array([*sight.laid.values()])
            )
            marks.dots(kit.target, on_map(middles), theme.MUTED, 0.55 * widths[0] * scale * kit.scale)
        spot = on_map(sight.marked.mean(keepdims=True))
        marks.dots(kit.target, spot, marks.CASING, 6 * kit.scale)
        marks.dots(kit.target, spot, theme.ACCENT, 4 * kit.scale)

    def _paint(self, sights: Sights) -> None:
        kit, sight = self._kit, self.sight
        kit.target.fill(theme.BACKDROP if sight.shot else TABLE, self.stage)
        if sight.shot:
            self.draw_picture(faces.photo(sight.shot.jpeg), Box(0j, complex(*sight.shot.size)))
        if self._crop:
            self.draw_picture(*self._crop)
        if sight.shot and sight.shot is sights.review.box and (sight.laid or sight.moving):
            kit.target.fill(DIMMED, self.stage, pygame.BLEND_RGB_MULT)
        self._grey_out(sight.greyed)
        self.behind, deadline = False, time.perf_counter() + FACES_SECONDS
        for poses in (sight.ghosts, sight.laid, sight.moving):
            self._draw_pieces(sights, poses, deadline)
        self._draw_marks()

    def _focus(self, area: FRect) -> Box | None:
        """The marked piece, with enough round it to find it by."""
        if self.sight.marked is None or self.sight.whole:
            return None
        box = Box.around(self.sight.marked)
        pixels = min((area.width * area.height / AROUND) ** 0.5, min(area.size) / LEAST_ACROSS)
        half = complex(*area.size) / pixels * (box.size.real + box.size.imag) / 4
        return Box(box.centre - half, box.centre + half)

    def _grey_out(self, outlines: list[Complexes]) -> None:
        seen = self.seen.grown(abs(outlines[0] - outlines[0][0]).max()) if outlines else None
        if visible := [outline for outline in outlines if seen and seen.holds(outline[0])]:
            veil = blank(self.stage.size, transparent=True)
            for outline in visible:
                points = self.to_screen(outline[:: len(outline) // VEIL_POINTS + 1])
                pygame.draw.polygon(veil, GREY, _pairs(points - complex(*self.stage.topleft)))
            self._kit.target.blit(veil, self.stage, special_flags=BLEND)

    def _draw_pieces(self, sights: Sights, poses: dict[int, Floats], deadline: float) -> None:
        if not poses:
            return
        laid, target, pieces = sights.route.laid, self._kit.target, np.array([*poses])
        middles, widths = laid.spots(pieces, np.array([*poses.values()]))
        pixels = float(np.median(widths)) * self.zoom
        visible = self.seen.grown(widths.max()).holds(middles)
        for piece in pieces[visible][np.abs(middles[visible] - self.seen.centre).argsort()].tolist():
            view, pose = laid.things[piece], poses[piece]
            if time.perf_counter() > deadline and not self._faces.has(view, pose, pixels):
                self.behind = True
                continue
            face, box = self._faces.of(view, pose, pixels)
            if pixels > faces.LARGEST:
                self.draw_picture(face, box)
            else:
                face = pygame.transform.smoothscale(face, pixel(box.size * self.zoom))
                face.set_alpha(GHOST if poses is self.sight.ghosts else 255)
                target.blit(face, pixel(box.low * self.zoom - self.camera.origin), special_flags=BLEND)

    def _draw_marks(self) -> None:
        kit, sight = self._kit, self.sight
        for corners in sight.holes:
            marks.stroke(kit.target, self.to_screen(corners), theme.WARNING, LINE * kit.scale, closed=True)
        for outline in sight.outlined:
            marks.stroke(kit.target, self.to_screen(outline), theme.ACCENT, LINE * kit.scale, closed=True)
        if sight.marked is not None:
            marks.stroke(
                kit.target, self.to_screen(sight.marked), theme.ACCENT, LINE * kit.scale, closed=True
            )
            for run in sight.joining:
                marks.stroke(kit.target, self.to_screen(sight.marked[run]), theme.BUILT, JOIN * kit.scale)


def _pairs(points: Complexes) -> list[tuple[float, float]]:
    return list(zip(points.real.tolist(), points.imag.tolist(), strict=True))
