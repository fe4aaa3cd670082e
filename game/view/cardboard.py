"""What makes a cut-out look like cardboard: pressed edges, a linen grain, a visible core and a shadow.

Light falls from the top left. Everything works on a sheet of squares, one under another.
"""

import math
import random
from collections.abc import Generator

import numpy as np
from PIL import Image, ImageFilter

from game.view.theme import ACCENT
from solver.arrays import Ints

# Lengths are in pieces.
PRESSED = 0.016  # the width of the slope that the die leaves
THICKNESS = 0.024  # as much of the cut side as shows
SHADOW_BLUR = 0.022
THREADS = 64  # of the linen, across a piece
CORE = (168, 152, 128, 255)  # a mid tone, which stands out from the darkest table and from the lightest
CORE_IN_SHADE = (122, 106, 86, 255)
GRAIN_ZOOMS = 90, 190  # pixels to a piece at which the grain starts to show, and shows fully
GRAIN_DEPTH = 9  # levels, either way
STEP_PIXELS = 24_000  # worked on between two pauses

_SHADOW = [round(level * 0.55) for level in range(256)]
_RIM = [min(255, level * 2) for level in range(256)]
_HALO = [min(255, level * 7) for level in range(256)]


class Cardboard:
    def __init__(self, zoom: int) -> None:
        self._zoom = zoom
        self._slope = max(1, round(zoom * PRESSED))
        self._thickness = max(1, round(zoom * THICKNESS))
        self._blur = zoom * SHADOW_BLUR + 0.6
        self.drop = self._thickness + round(self._blur / 2)  # how far down and right the underlay lies
        self.rim = max(math.ceil(self._blur) + self._slope, self.drop + 1) + 1  # room needed round a piece
        low, high = GRAIN_ZOOMS
        self._grain_depth = GRAIN_DEPTH * min(1.0, (zoom - low) / (high - low))
        self._grain = np.zeros((0, 0), np.int16)

    def soften(self, mask: Image.Image) -> Image.Image:
        """The height of the face, which slopes down to the cut."""
        return mask.filter(ImageFilter.BoxBlur(self._slope * 0.7 - 0.45))

    def press(self, faces: Image.Image, height: Image.Image) -> Generator[None, None, None]:
        """Lighten the slopes that face the light, darken the others, and lay the grain over all."""
        width, side = self._slope, faces.width
        rows = max(1, STEP_PIXELS // side)
        for top in range(0, faces.height, rows):
            bottom = min(faces.height, top + rows)
            level = np.asarray(height.crop((-width, top - width, side + width, bottom + width))).astype(
                np.int16
            )
            rise = level[2 * width :, 2 * width :] - level[: -2 * width, : -2 * width]
            light = (rise >> 2) + (np.minimum(rise, 0) >> 3) + (level[width:-width, width:-width] - 255 >> 2)
            if self._grain_depth > 0:
                light += self._linen(side)[np.arange(top, bottom) % side]
            box = (0, top, side, bottom)
            faces.paste((255, 255, 255), box, Image.fromarray(np.maximum(light, 0).astype(np.uint8)))
            faces.paste((0, 0, 0), box, Image.fromarray(np.maximum(-light, 0).astype(np.uint8)))
            yield

    def underlay(self, mask: Image.Image, height: Image.Image, selected: bool) -> Image.Image:
        """What lies beneath the faces: a halo in place, or else the core and its shadow, `drop` away."""
        spread = height.filter(ImageFilter.BoxBlur(self._blur))
        sheet = Image.new("RGBA", mask.size, ACCENT if selected else (0, 0, 0))
        sheet.putalpha(spread.point(_HALO if selected else _SHADOW))
        if not selected:
            sheet.paste(CORE_IN_SHADE, (self._thickness - self.drop,) * 2, mask)
            rim = height if self._slope == 1 else mask.filter(ImageFilter.BoxBlur(0.6))
            sheet.paste(CORE, (-self.drop,) * 2, rim.point(_RIM))
        return sheet

    def _linen(self, side: int) -> Ints:
        """Short threads both ways, as levels to add. One square serves every piece."""
        if len(self._grain) != side:
            threads = math.ceil(THREADS * side / self._zoom)
            noise = Image.frombytes(
                "L", (threads // 3, threads), random.Random(0).randbytes(threads // 3 * threads)
            )
            weft = np.asarray(noise.resize((side, side), Image.Resampling.BILINEAR)).astype(np.int16)
            self._grain = ((weft + weft.T[::-1] - 255) * (self._grain_depth / 128)).astype(np.int16)
        return self._grain
