"""A picture at halving sizes, so that any part can be had at any scale at a cost set by the result."""

import math

from PIL import Image

from solver.geometry import Box
from solver.work import Progress, Work

STRIP_ROWS = 128


class Texture:
    def __init__(self, levels: list[Image.Image]) -> None:
        self.levels = levels

    @classmethod
    def of(cls, picture: Image.Image) -> Work["Texture"]:
        levels = [picture]
        while min(levels[-1].size) >= 2 and max(levels[-1].size) > 256:
            width, height = (side // 2 for side in levels[-1].size)
            half = Image.new("RGB", (width, height))
            for top in range(0, height, STRIP_ROWS):
                box = (0, 2 * top, 2 * width, 2 * min(height, top + STRIP_ROWS))
                half.paste(levels[-1].reduce(2, box), (0, top))
                yield Progress(1 - 0.25 ** len(levels), "Cutting")
            levels.append(half)
        return cls(levels)

    @property
    def whole(self) -> Box:
        return Box(0j, complex(*self.levels[0].size))

    def part(self, box: Box, size: tuple[int, int]) -> Image.Image:
        """A box of the full picture, scaled to a size. The box may reach outside the picture."""
        shrink = box.size.real / size[0]
        level = min(max(0, int(math.log2(shrink) + 0.25)), len(self.levels) - 1)
        picture, low, high = self.levels[level], box.low / 2**level, box.high / 2**level
        if min(low.real, low.imag) < 0 or high.real > picture.width or high.imag > picture.height:
            corner = complex(math.floor(low.real), math.floor(low.imag))
            low, high = low - corner, high - corner
            picture = _crop_with_rim(picture, int(corner.real), int(corner.imag), high)
        smooth = Image.Resampling.BICUBIC if shrink < 0.5 else Image.Resampling.BILINEAR
        return picture.resize(size, smooth, (low.real, low.imag, high.real, high.imag))

    def fitted(self, width: float, height: float, box: Box | None = None) -> Image.Image:
        """A box, or the whole picture, as large as fits in a width and height."""
        box = box or self.whole
        size = box.size * min(width / box.size.real, height / box.size.imag)
        return self.part(box, (max(1, round(size.real)), max(1, round(size.imag))))


def _crop_with_rim(picture: Image.Image, left: int, top: int, size: complex) -> Image.Image:
    """A crop in which the picture's outer pixels repeat once, so that smoothing draws in no black."""
    crop = picture.crop((left, top, left + math.ceil(size.real), top + math.ceil(size.imag)))
    for edge, outside in ((-left, -left - 1), (picture.width - left - 1, picture.width - left)):
        if 0 <= outside < crop.width:
            crop.paste(crop.crop((edge, 0, edge + 1, crop.height)), (outside, 0))
    for edge, outside in ((-top, -top - 1), (picture.height - top - 1, picture.height - top)):
        if 0 <= outside < crop.height:
            crop.paste(crop.crop((0, edge, crop.width, edge + 1)), (0, outside))
    return crop
