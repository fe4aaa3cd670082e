"""A colour to draw for each colour number of an edge-matching puzzle."""

from PIL import ImageColor

BORDER = (92, 96, 106)
GOLDEN_ANGLE = 137.5  # degrees of hue; it keeps any run of numbers far apart
LIGHTNESS = (62, 78, 52)  # per cent; all light enough to carry a dark number


def swatch(number: int) -> tuple[int, int, int]:
    hue, lightness = number * GOLDEN_ANGLE % 360, LIGHTNESS[(number - 1) // 3 % len(LIGHTNESS)]
    red, green, blue, *_ = ImageColor.getrgb(f"hsl({hue}, 68%, {lightness}%)")
    return (red, green, blue) if number else BORDER
