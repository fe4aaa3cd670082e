"""How unlike the bare surface each pixel is, in units of the surface's own noise."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from solver.arrays import Bools, Floats, Ints
from solver.photo.segment.palette import colour_codes
from solver.photo.segment.raster import blur, erode, planes, resize
from solver.photo.segment.surface import Surface, spread
from solver.work import Progress, Work

SURE = 10  # colour evidence that no shadow reaches
_GRAINY = 6.0  # grey levels of noise from which a surface's grain is a cue of its own


@dataclass(frozen=True, eq=False)
class Evidence:
    """Planes of (height, width) for one reduced copy of the photo."""

    colour: Floats  # a difference that neither noise nor a shadow explains
    distance: Floats  # that difference in grey levels, shadow or not
    crest: Floats  # a change that is sharper than both the grain and a soft shadow
    codes: Ints  # see `palette`
    patch: Floats | None  # on a grainy surface, a difference of small patches in colour or grain

    @property
    def strength(self) -> Floats:
        """The stronger of the two kinds of colour evidence."""
        return self.colour if self.patch is None else np.maximum(self.colour, self.patch - 1)


def weigh(image: Image.Image, surface: Surface) -> Work[Evidence]:
    """Compare every pixel with the surface."""
    pixels = planes(image)
    yield Progress(0.1)
    for plane, expected in zip(pixels, surface.colour, strict=True):
        plane -= resize(expected, image.size)
    yield Progress(0.2)
    mixed = [axis[0] * pixels[0] + axis[1] * pixels[1] + axis[2] * pixels[2] for axis in surface.axes]
    yield Progress(0.3)
    lighter, *tints = map(blur, mixed)
    yield Progress(0.4)
    noise = _noise(np.abs(lighter), surface, 1.5)
    grainy = bool(np.median(noise[::16, ::16]) > _GRAINY)
    brightness = resize(np.linalg.norm(surface.colour, axis=0), image.size)
    darker = np.maximum(-lighter, 0)
    colour = (lighter / np.maximum(noise, np.float32(0.11) * brightness * (lighter < 0))) ** 2
    # Lenses and JPEG bleed vivid print into the surface round it.
    vivid = np.hypot(tints[0][::8, ::8], tints[1][::8, ::8])
    bleed = max(0.7, 0.03 * float(np.median(np.append(vivid[vivid > 8], 0))))
    for tint in tints:
        yield Progress(0.5)
        colour += (tint / (_noise(np.abs(tint), surface, bleed) + 0.025 * darker)) ** 2
    slope = np.zeros_like(colour)
    for plane in (lighter, *tints):
        yield Progress(0.7)
        slope[1:-1, 1:-1] += (plane[2:, 1:-1] - plane[:-2, 1:-1]) ** 2
        slope[1:-1, 1:-1] += (plane[1:-1, 2:] - plane[1:-1, :-2]) ** 2
    slope = np.sqrt(slope)
    colour = np.sqrt(colour)
    yield Progress(0.8)
    noise = _noise(slope, surface, 1.0)
    yield Progress(0.9)
    around = resize(blur(resize(slope, (-(-image.width // 2), -(-image.height // 2)))), image.size)
    patch = (yield from _unlike_grain(mixed, surface)) if grainy else None
    yield Progress(1)
    distance = np.sqrt(lighter**2 + tints[0] ** 2 + tints[1] ** 2)
    crest = 2.5 * (slope - around) / noise
    yield Progress(1)
    return Evidence(colour, distance, crest, colour_codes([lighter, *tints]), patch)


def _unlike_grain(differences: list[Floats], surface: Surface) -> Work[Floats]:
    """Colour evidence on carpet or wood, where one pixel tells little but a small patch does."""
    height, width = differences[0].shape
    bare = resize(erode(surface.bare, 1), (width, height)) > 0.9
    if np.count_nonzero(bare[::3, ::3]) < 100:
        return np.zeros((height, width), np.float32)
    padded = np.pad(differences[0], 1, mode="edge")
    # Print is smooth at least along its lines, and grain is rough every way.
    roughness = np.full((height, width), np.inf, np.float32)
    for y, x in ((0, 0), (0, 1), (0, 2), (1, 0)):
        yield Progress(0.9)
        change = padded[y : y + height, x : x + width] - padded[2 - y :, 2 - x :][:height, :width]
        size = blur(np.abs(change))
        yield Progress(0.9)
        roughness = np.minimum(roughness, blur(size, 2))
    yield Progress(0.9)
    features = []
    for plane in (yield from _whiten(differences, bare)):
        yield Progress(0.9)
        # Clipping keeps a strong colour from spreading far.
        clipped = blur(plane.clip(-3.5, 3.5), 2)
        yield Progress(0.9)
        features.append(blur(clipped, 3))
    yield Progress(0.9)
    *colours, rough = yield from _whiten([*features, np.log(blur(roughness, 2) + 1)], bare)
    unlike: Floats = np.sqrt(sum(plane**2 for plane in colours) + np.minimum(rough, 0) ** 2)
    return unlike


def _whiten(features: list[Floats], bare: Bools) -> Work[list[Floats]]:
    """Mix planes so that on the bare surface they are unrelated, with mean 0 and variance 1."""
    seen = np.array([plane[::3, ::3][bare[::3, ::3]] for plane in features])
    for _ in range(2):
        yield Progress(0.9)
        mean = seen.mean(axis=1)
        covariance = np.cov(seen)
        covariance += 1e-3 * np.diag(np.diag(covariance) + 1)
        mix = np.linalg.inv(np.linalg.cholesky(covariance)).astype(np.float32)
        seen = seen[:, np.linalg.norm(mix @ (seen - mean[:, None]), axis=0) < 4]
    mixed = []
    for last, row in enumerate(mix):
        yield Progress(0.9)
        mixed.append(sum(row[i] * features[i] for i in range(last + 1)) - row @ mean)
    return mixed


def _noise(sizes: Floats, surface: Surface, floor: float) -> Floats:
    """The usual size of something on the bare surface, for each pixel."""
    cells = np.asarray(Image.fromarray(sizes).resize(surface.bare.shape[::-1], Image.Resampling.BOX))
    clear = erode(surface.bare, 1)
    known = clear if clear.any() else surface.bare
    usual = np.median(cells[known])
    local = spread(np.minimum(cells, 4 * usual + 1)[None], known, 1.5)[0]
    return resize(np.hypot(1.25 * np.maximum(local, usual), floor), (sizes.shape[1], sizes.shape[0]))
