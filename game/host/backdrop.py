"""Make a picture with transparent parts into one that can be cut, with no blank piece."""

import numpy as np
from PIL import Image

from solver.work import InputError, Progress, Work

FAINT = 8  # alpha up to this counts as nothing
SOLID = 0.9  # art that fills this share of its box is a picture with a margin, and not a cut-out
MARGIN = 0.04  # of the art's longer side: kept round a cut-out, so that loose pieces stay clear of the edge
SKETCH = 384  # pixels across at which art is judged and the backdrop is painted
TONES = np.array([220, 50, 135])  # the backdrop's luma, the first that suits: light, dark or between
CONTRAST = 80  # a difference in luma that is plain to see
TINT, RIPPLE = 26, 7  # the backdrop's swing in chroma and in luma, kept low enough to scan pieces against
STRIP_PIXELS = 300_000


def backing(art: Image.Image, name: str, trim: bool = True) -> Work[Image.Image]:
    """Lay an RGBA picture on a backdrop that contrasts with it. `trim` cuts off its empty margins."""
    label = f"Opening {name}"
    alpha = art.getchannel("A")
    if alpha.getextrema() == (255, 255):
        return art.convert("RGB")
    box = alpha.point(lambda value: value > FAINT).getbbox()
    if box is None:
        raise InputError(f"{name} is wholly transparent")
    yield Progress(1, label)
    sketch = art.resize((SKETCH, SKETCH), Image.Resampling.NEAREST, box)
    cover = np.asarray(sketch.getchannel("A")) / 255
    margin = 0 if cover.mean() > SOLID else round(MARGIN * max(box[2] - box[0], box[3] - box[1]))
    wanted = np.clip(np.add(box, (-margin, -margin, margin, margin)), 0, art.size * 2)
    left, top, right, bottom = wanted.tolist() if trim else (0, 0, *art.size)
    width, height = right - left, bottom - top

    likeness = 1 - np.abs(np.asarray(sketch.convert("L"))[..., None] - TONES).clip(0, CONTRAST) / CONTRAST
    backdrop = _backdrop(TONES[np.tensordot(cover, likeness).argmin()], width / height)
    yield Progress(1, label)
    picture = Image.new("RGB", (width, height), None)
    rows = max(1, STRIP_PIXELS // width)
    for start in range(0, height, rows):
        end = min(height, start + rows)
        part = 0, start * SKETCH / height, SKETCH, end * SKETCH / height
        strip = backdrop.resize((width, end - start), Image.Resampling.BILINEAR, part)
        layer = art.crop((left, top + start, right, top + end))
        strip.paste(layer, mask=layer)
        picture.paste(strip, (0, start))
        yield Progress(1, label)
    return picture


def _backdrop(tone: int, aspect: float) -> Image.Image:
    """A hue for each place, under wavy rings whose slope shows which way a piece turns."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, SKETCH, dtype=np.float32)] * 2)
    place = (x * aspect + 1j * y) / max(aspect, 1)
    rings = np.sin(55 * np.abs(place) + 2.5 * np.sin(7 * place.real) + 2.5 * np.sin(9 * place.imag + 1))
    planes = np.dstack([tone + RIPPLE * rings, 128 + TINT * x, 128 + TINT * y])
    return Image.frombytes("YCbCr", (SKETCH, SKETCH), planes.round().astype(np.uint8).tobytes()).convert(
        "RGB"
    )
