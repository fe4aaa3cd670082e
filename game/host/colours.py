"""Bring wide-gamut and HDR pixels to sRGB, from the code points of ITU-T H.273 that HEIC and AVIF carry."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from solver.arrays import Floats
from solver.work import Progress, Work

PQ, HLG = 16, 18
WHITE_NITS = 203  # a sheet of paper in HDR (ITU-R BT.2408), which becomes sRGB's white
KNEE = 0.6  # in a picture with highlights above white, tones above this are compressed to make room
STRIP_PIXELS = 100_000  # few enough to stay in the cache
WHITE_POINT = (0.3127, 0.3290)
SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))  # (x, y) of red, green and blue
PRIMARIES = {
    5: ((0.64, 0.33), (0.29, 0.60), (0.15, 0.06)),  # PAL
    6: ((0.63, 0.34), (0.31, 0.595), (0.155, 0.07)),  # NTSC
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    11: ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06)),  # DCI P3
    12: ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06)),  # Display P3
}


def _srgb(signal: Floats) -> Floats:
    return np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def _pq(signal: Floats) -> Floats:
    """SMPTE ST 2084."""
    power = signal ** (1 / 78.84375)
    share = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
    return np.asarray(share ** (1 / 0.1593017578125) * 10_000 / WHITE_NITS)


def _hlg(signal: Floats) -> Floats:
    """ITU-R BT.2100: light in the scene, from 0 to 1."""
    return np.where(
        signal < 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    )


# From signal to light. Browsers show the television curves as sRGB, and so do we.
TRANSFERS: dict[int, Callable[[Floats], Floats]] = {
    4: lambda signal: signal**2.2,
    5: lambda signal: signal**2.8,
    8: lambda signal: signal,
    PQ: _pq,
    17: lambda signal: signal**2.6,
    HLG: _hlg,
}


def is_srgb(primaries: int, transfer: int) -> bool:
    return primaries not in PRIMARIES and transfer not in TRANSFERS


def converting(
    pixels: NDArray[np.uint8 | np.uint16], primaries: int, transfer: int
) -> Work[NDArray[np.uint8]]:
    """Return 8-bit sRGB for pixels, (rows, columns, 3 or 4), that span their type's range. Alpha is kept."""
    levels = np.iinfo(pixels.dtype).max + 1
    curve = TRANSFERS.get(transfer, _srgb)(np.linspace(0, 1, levels)).astype(np.float32)
    to_xyz = _to_xyz(PRIMARIES.get(primaries, SRGB))
    matrix = np.linalg.solve(_to_xyz(SRGB), to_xyz).T.astype(np.float32)
    encoded = np.searchsorted(_srgb(np.arange(0.5, 255) / 255), np.linspace(0, 1, 2**16)).astype(np.uint8)

    def light(part: NDArray[np.uint8 | np.uint16]) -> NDArray[np.float32]:
        linear = curve[part[..., :3]].reshape(-1, 3)
        if transfer == HLG:  # as a display of 1,000 nits shows it
            linear *= (linear @ to_xyz[1].astype(np.float32))[:, None] ** 0.2 * (1000 / WHITE_NITS)
        return linear @ matrix

    step = 1 + int((pixels[..., 0].size / STRIP_PIXELS) ** 0.5)
    peak = (
        float(np.percentile(light(pixels[::step, ::step]).max(axis=1), 99.9)) if transfer in (PQ, HLG) else 1
    )
    result = np.empty(pixels.shape, np.uint8)
    rows = max(1, STRIP_PIXELS // pixels.shape[1])
    for top in range(0, len(pixels), rows):
        linear = light(pixels[top : top + rows])
        if peak > 1:
            linear *= _dimming(np.maximum.reduce(list(linear.T)), peak)[:, None]
        steps = (linear.clip(0, 1) * (len(encoded) - 1)).astype(np.uint16)
        result[top : top + rows, :, :3] = encoded[steps].reshape(-1, pixels.shape[1], 3)
        result[top : top + rows, :, 3:] = pixels[top : top + rows, :, 3:] // (levels // 256)
        yield Progress(top / len(pixels), "Converting the colours")
    return result


def _dimming(brightness: NDArray[np.float32], peak: float) -> NDArray[np.float32]:
    """Factors that keep hues and bring `peak` to 1: Reinhard's extended curve, from the knee up."""
    brightness = np.maximum(brightness, KNEE)
    excess, most = (brightness - KNEE) / (1 - KNEE), (peak - KNEE) / (1 - KNEE)
    return np.asarray((KNEE + (1 - KNEE) * excess * (1 + excess / most**2) / (1 + excess)) / brightness)


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> Floats:
    colours = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, WHITE_POINT)]).T
    return np.asarray(colours[:, :3] * np.linalg.solve(colours[:, :3], colours[:, 3]))
