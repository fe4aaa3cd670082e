"""The cues that tell print from background, pixel by pixel.

To add a cue, measure it here as a plane of `Features`, and turn it into a mask in `candidates`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

import solver.photo.segment.parameters as p
from solver.arrays import Bools, Floats, Ints
from solver.photo.segment.background import Background, interpolate
from solver.photo.segment.raster import blur, erode, planes, pool, resize
from solver.work import Pausing

SHADES = p.COLOUR_BINS + 1
_SIGMA_PER_MEAN_ERROR = 1.25  # of a normal distribution


class Features(NamedTuple):
    """Planes of (height, width) for one reduced copy of the photo."""

    colour: Floats  # sigmas of a difference from the background that a shadow does not explain
    contrast: Floats  # levels of that difference, shadow or not
    edge: Floats  # sigmas of a change that is sharper than both the grain and a soft shadow
    codes: Ints  # see `colour_codes`
    texture: Floats | None  # on a grainy background, sigmas by which small patches differ in colour or grain

    @property
    def strength(self) -> Floats:
        """The stronger of colour and texture."""
        return self.colour if self.texture is None else np.maximum(self.colour, self.texture - 1)


def measure_features(image: Image.Image, background: Background) -> Pausing[Features]:
    """Compare every pixel with the background."""
    pixels = planes(image)
    yield
    pixels -= resize(background.colour, image.size)
    yield
    mixed = list((background.axes @ pixels.reshape(3, -1)).reshape(pixels.shape))
    yield
    lighter, *tints = differences = [blur(plane) for plane in mixed]
    yield
    noise = _noise(lighter, background, p.LEAST_NOISE)
    yield
    colour = yield from _colour(lighter, tints, noise, background)
    edge = yield from _edge(differences, background)
    texture = (yield from _texture(mixed, background)) if np.median(noise[::16, ::16]) > p.GRAINY else None
    yield
    contrast = np.sqrt(lighter**2 + tints[0] ** 2 + tints[1] ** 2)
    yield
    return Features(colour, contrast, edge, colour_codes(differences), texture)


def _colour(lighter: Floats, tints: list[Floats], noise: Floats, background: Background) -> Pausing[Floats]:
    depth = resize(p.SHADOW_DEPTH * np.linalg.norm(background.colour, axis=0), lighter.shape[::-1])
    depth *= lighter < 0
    squares = np.square(np.divide(lighter, np.maximum(noise, depth, out=depth), out=depth), out=depth)
    vivid = np.hypot(tints[0][::8, ::8], tints[1][::8, ::8])
    bleed = max(p.LEAST_TINT_NOISE, p.BLEED * float(np.median(np.append(vivid[vivid > p.VIVID], 0))))
    shadow = p.SHADOW_TINT * np.maximum(-lighter, 0)
    for tint in tints:
        yield
        sigmas = _noise(tint, background, bleed)
        sigmas += shadow
        squares += np.square(np.divide(tint, sigmas, out=sigmas), out=sigmas)
    return np.asarray(np.sqrt(squares, out=squares))


def _edge(differences: list[Floats], background: Background) -> Pausing[Floats]:
    """The gradient's magnitude, less its own blur."""
    slope = np.zeros(differences[0].shape, np.float32)
    for plane in differences:
        yield
        for shift in (1, plane.shape[1]):
            change = plane.ravel()[2 * shift :] - plane.ravel()[: -2 * shift]
            slope.ravel()[shift:-shift] += np.square(change, out=change)
    slope[[0, -1]] = slope[:, [0, -1]] = 0
    np.sqrt(slope, out=slope)
    yield
    around = resize(blur(pool(slope, 2)), slope.shape[::-1])
    yield
    noise = _noise(slope, background, p.LEAST_EDGE_NOISE)
    slope -= around
    slope *= p.EDGE_GAIN
    return np.asarray(np.divide(slope, noise, out=slope))


def _texture(differences: list[Floats], background: Background) -> Pausing[Floats]:
    """The Mahalanobis distance of small patches from carpet or wood, where one pixel tells little."""
    height, width = differences[0].shape
    bare = resize(erode(background.bare, 1), (width, height)) > 0.9
    if np.count_nonzero(bare[::3, ::3]) < p.FEWEST_SAMPLES:
        return np.zeros((height, width), np.float32)
    padded = np.pad(differences[0], 1, mode="edge")
    # Print is smooth at least along its lines, and grain is rough every way.
    roughness = np.full((height, width), np.inf, np.float32)
    for y, x in ((0, 0), (0, 1), (0, 2), (1, 0)):
        change = padded[y : y + height, x : x + width] - padded[2 - y :, 2 - x :][:height, :width]
        roughness = np.minimum(roughness, (yield from _patches(np.abs(change), 3)))
    patches = []
    for plane in (yield from _whiten(differences, bare)):
        patches.append((yield from _patches(plane.clip(-p.TEXTURE_CLIP, p.TEXTURE_CLIP), 5)))
    *colours, rough = yield from _whiten([*patches, np.log((yield from _patches(roughness, 2)) + 1)], bare)
    return np.asarray(np.sqrt(sum(plane**2 for plane in colours) + np.minimum(rough, 0) ** 2))


def _patches(plane: Floats, blurs: int) -> Pausing[Floats]:
    for _ in range(blurs):
        yield
        plane = blur(plane)
    return plane


def _whiten(layers: list[Floats], bare: Bools) -> Pausing[list[Floats]]:
    """Mix planes so that on the bare background they are uncorrelated, with mean 0 and variance 1."""
    seen = np.array([plane[::3, ::3][bare[::3, ::3]] for plane in layers])
    for _ in range(2):
        yield
        mean, covariance = seen.mean(axis=1), np.cov(seen)
        covariance += 1e-3 * np.diag(np.diag(covariance) + 1)  # that of a grey photo is singular
        mix = np.linalg.inv(np.linalg.cholesky(covariance)).astype(np.float32)
        seen = seen[:, np.linalg.norm(mix @ (seen - mean[:, None]), axis=0) < p.TEXTURE_OUTLIER]
    mixed = []
    for last, row in enumerate(mix):
        yield
        mixed.append(sum(row[i] * layers[i] for i in range(last + 1)) - row @ mean)
    return mixed


def _noise(errors: Floats, background: Background, floor: float) -> Floats:
    """For each pixel, the sigma of the errors on the bare background near it."""
    rows, columns = (
        ((np.arange(cells) + 0.5) * (pixels / cells)).astype(np.intp)
        for pixels, cells in zip(errors.shape, background.bare.shape, strict=True)
    )
    cells = blur(np.abs(errors.take(rows, axis=0).take(columns, axis=1)))
    clear = erode(background.bare, 1)
    known = clear if clear.any() else background.bare
    usual = np.median(cells[known][::3])
    local = interpolate(np.minimum(cells, p.NOISE_OUTLIER * usual + 1)[None], known, p.NOISE_REACH)[0]
    return resize(
        np.sqrt((_SIGMA_PER_MEAN_ERROR * np.maximum(local, usual)) ** 2 + floor**2), errors.shape[::-1]
    )


def colour_codes(differences: Sequence[Floats] | Floats) -> Ints:
    """A histogram bin for each difference along the background's three axes, finest near the background."""

    def shades(plane: Floats, knee: float) -> Floats:
        scaled = np.abs(plane)
        scaled += knee
        np.divide(plane, scaled, out=scaled)
        scaled *= p.COLOUR_BINS / 2
        scaled += SHADES / 2
        return np.asarray(np.floor(scaled, out=scaled))

    lighter, first, second = map(shades, differences, p.COLOUR_KNEES)
    for shade in (first, second):
        lighter *= SHADES
        lighter += shade
    return lighter.astype(np.intp)


def print_odds(inside: Ints, outside: Ints, rim: Ints) -> Floats:
    """For each colour code, the log odds that it is print, from codes inside, outside and along outlines."""
    prints = _histogram(inside)
    surplus = np.maximum(_histogram(rim) - p.RIM_SURPLUS * prints, 0)
    surplus[p.COLOUR_BINS // 2 :] = 0
    odds: Floats = np.log((prints + p.UNSEEN_PRINT) / (_histogram(outside) + surplus + p.UNSEEN_BARE))
    return odds.clip(-p.MOST_ODDS, p.MOST_ODDS).astype(np.float32).ravel()


def _histogram(codes: Ints) -> Floats:
    shares = np.bincount(codes.ravel(), minlength=SHADES**3).astype(np.float32) / max(codes.size, 1)
    blurred = shares
    for stride in (1, SHADES, SHADES**2):  # the outermost bins, which this mixes up, are empty
        wider = 0.5 * blurred
        wider[stride:] += 0.25 * blurred[:-stride]
        wider[:-stride] += 0.25 * blurred[stride:]
        blurred = wider
    return np.asarray((1 - p.BIN_BLUR) * shares + p.BIN_BLUR * blurred).reshape((SHADES,) * 3)
