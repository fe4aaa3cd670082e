"""Icons, as strokes on a 24 by 24 grid."""

import math
from functools import lru_cache

import pygame
from PIL import Image, ImageDraw

from game.view.surfaces import Colour, tinted

Stroke = list[float]  # x, y, x, y, ...
STROKE_WIDTH = 1.8
OVERSAMPLING = 4


def _arc(x: float, y: float, radius: float, start: int = 0, end: int = 360) -> Stroke:
    angles = [math.radians(start + (end - start) * step / 24) for step in range(25)]
    return [
        value for angle in angles for value in (x + radius * math.cos(angle), y + radius * math.sin(angle))
    ]


def _box(left: float, top: float, right: float, bottom: float) -> Stroke:
    return [left, top, right, top, right, bottom, left, bottom, left, top]


def _mirrored(strokes: list[Stroke]) -> list[Stroke]:
    return [[value if index % 2 else 24 - value for index, value in enumerate(stroke)] for stroke in strokes]


_UNDO: list[Stroke] = [[9, 4, 4, 9, 9, 14], [4, 9, *_arc(14.5, 14.5, 5.5, -90, 90), 10, 20]]
_BACK: list[Stroke] = [[15, 5, 8, 12, 15, 19]]
_CORNERS: list[Stroke] = [
    [4, 9, 4, 4, 9, 4],
    [15, 4, 20, 4, 20, 9],
    [20, 15, 20, 20, 15, 20],
    [9, 20, 4, 20, 4, 15],
]
_TRAY: Stroke = [4, 14, 4, 20, 20, 20, 20, 14]
ICONS: dict[str, list[Stroke]] = {
    "back": _BACK,
    "next": _mirrored(_BACK),
    "down": [[6, 9, 12, 15, 18, 9]],
    "up": [[6, 15, 12, 9, 18, 15]],
    "calendar": [_box(4, 5.5, 20, 20), [4, 10, 20, 10], [8.5, 3, 8.5, 7], [15.5, 3, 15.5, 7]],
    "mystery": [[*_arc(12, 8, 5, 190, 420), 12, 14, 12, 16], _arc(12, 20.5, 0.3)],
    "dice": [_box(4, 4, 20, 20), *(_arc(at, at, 0.4) for at in (8.5, 12, 15.5))],
    "board": [_box(3, 5, 21, 19), [3, 12, 10, 12, 10, 5]],
    "alike": [_box(3.5, 3.5, 14.5, 14.5), [18, 9.5, 20.5, 9.5, 20.5, 20.5, 9.5, 20.5, 9.5, 18]],
    "clock": [_arc(12, 12, 9), [12, 7, 12, 12, 15.5, 14]],
    "settings": [[4, 8, 12, 8], _arc(15, 8, 2.5), [18, 8, 20, 8], _arc(9, 16, 2.5), [12, 16, 20, 16]],
    "screen": [_box(3, 4.5, 21, 16.5), [8, 20.5, 16, 20.5], [12, 16.5, 12, 20.5]],
    "undo": _UNDO,
    "redo": _mirrored(_UNDO),
    "turn": [[*_arc(12, 12, 8, 15, 315), 20, 8.7], [20, 3.7, 20, 8.7, 15, 8.7]],
    "hint": [[9, 16, *_arc(12, 9, 6, 130, 410), 15, 16, 9, 16], [9.5, 19, 14.5, 19], [11, 21.5, 13, 21.5]],
    "play": [[7, 4.5, 19.5, 12, 7, 19.5, 7, 4.5]],
    "pause": [_box(6.5, 5, 9.5, 19), _box(14.5, 5, 17.5, 19)],
    "step": [[5, 5, 15, 12, 5, 19, 5, 5], [19, 5, 19, 19]],
    "step back": [[19, 5, 9, 12, 19, 19, 19, 5], [5, 5, 5, 19]],
    "picture": [_box(3, 4.5, 21, 19.5), [3, 17, 9, 11, 14, 16, 16.5, 13.5, 21, 17.5], _arc(16, 9, 1)],
    "sort": [_box(x, y, x + 6, y + 6) for x in (4, 14) for y in (4, 14)],
    "more": [_arc(x, 12, 0.8) for x in (5, 12, 19)],
    "close": [[6, 6, 18, 18], [18, 6, 6, 18]],
    "plus": [[12, 5, 12, 19], [5, 12, 19, 12]],
    "minus": [[5, 12, 19, 12]],
    "check": [[5, 12.5, 10, 17.5, 19, 7]],
    "fit": _CORNERS,
    "select": [*_CORNERS, [12, 9, 12, 15], [9, 12, 15, 12]],
    "border": [[4, 20, 4, 4, 20, 4], [9, 20, 9, 9, 20, 9]],
    "colour": [_arc(12, 8, 4.6), _arc(8, 15, 4.6), _arc(16, 15, 4.6)],
    "piece": [[4, 8, 4, 20, 16, 20, *_arc(18, 14, 2.7, 138, -138), 16, 8, *_arc(10, 6, 2.7, 48, -228), 4, 8]],
    "tray": [[3, 13, 6, 5, 18, 5, 21, 13, 21, 19, 3, 19, 3, 13, 8, 13, 10, 16, 14, 16, 16, 13, 21, 13]],
    "pull": [[9, 6, 3, 6, 3, 18, 9, 18], [10, 12, 21, 12], [17, 8, 21, 12, 17, 16]],
    "sound": [
        [4, 9, 8, 9, 13, 5, 13, 19, 8, 15, 4, 15, 4, 9],
        _arc(13, 12, 4, -40, 40),
        _arc(13, 12, 8, -45, 45),
    ],
    "motion": [_arc(15.5, 12, 5), [2, 12, 7, 12], [4, 8, 8, 8], [4, 16, 8, 16]],
    "ghost": [
        [5, 21, *_arc(12, 10, 7, 180, 360), 19, 21, 15.5, 18, 12, 21, 8.5, 18, 5, 21],
        _arc(9.5, 10, 0.3),
        _arc(14.5, 10, 0.3),
    ],
    "help": [_arc(12, 12, 9), [*_arc(12, 9.8, 2.6, 190, 420), 12, 13.6], _arc(12, 16.8, 0.2)],
    "share": [
        _arc(6, 12, 2.5),
        _arc(17.5, 6, 2.5),
        _arc(17.5, 18, 2.5),
        [8.4, 10.8, 15, 7.2],
        [8.4, 13.2, 15, 16.8],
    ],
    "download": [_TRAY, [12, 4, 12, 15], [8, 11, 12, 15, 16, 11]],
    "import": [_TRAY, [12, 4, 12, 15], [8, 8, 12, 4, 16, 8]],
    "camera": [[3, 8, 7.5, 8, 9, 5, 15, 5, 16.5, 8, 21, 8, 21, 19, 3, 19, 3, 8], _arc(12, 13, 3.2)],
    "crop": [[7, 3, 7, 17, 21, 17], [3, 7, 17, 7, 17, 21]],
    "code": [[10, 4, 8, 20], [16, 4, 14, 20], [5, 9, 20, 9], [4, 15, 19, 15]],
    "trash": [[4, 7, 20, 7], [6, 7, 7, 20, 17, 20, 18, 7], [9.5, 7, 9.5, 4, 14.5, 4, 14.5, 7]],
    "rename": [[4, 20, 5, 15, 16, 4, 20, 8, 9, 19, 4, 20], [13.5, 6.5, 17.5, 10.5]],
    "info": [_arc(12, 12, 9), [12, 11, 12, 16.5], _arc(12, 7.6, 0.2)],
    "warning": [[12, 4, 21.5, 20, 2.5, 20, 12, 4], [12, 10, 12, 14], _arc(12, 17, 0.2)],
    "resize": [[14, 4, 20, 4, 20, 10], [10, 20, 4, 20, 4, 14], [20, 4, 14, 10], [4, 20, 10, 14]],
}


@lru_cache(256)
def icon(name: str, size: int, colour: Colour) -> pygame.Surface:
    scale = size * OVERSAMPLING / 24
    mask = Image.new("L", (size * OVERSAMPLING,) * 2)
    pen, radius = ImageDraw.Draw(mask), STROKE_WIDTH * scale / 2
    for stroke in ICONS[name]:
        points = [value * scale for value in stroke]
        pen.line(points, 255, round(2 * radius))
        for x, y in zip(points[::2], points[1::2], strict=True):
            pen.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), 255)
    return tinted(mask.reduce(OVERSAMPLING), colour)
