"""Finding the loose pieces in a photo."""

import numpy as np
from PIL import Image, ImageFilter

from solver.photo.model import Found, Piece
from solver.photo.trace import area, perimeter, resample, smooth, trace
from solver.work import Progress, Work


def find_pieces(image: Image.Image, photo: int = 0) -> Work[Found]:
    """The pieces in an upright RGB photo."""
    step = max(1, round((image.width * image.height / 2e6) ** 0.5))
    small = image.reduce(step).filter(ImageFilter.GaussianBlur(0.7))
    pixels = np.asarray(small, np.float32)
    yield Progress(0.1, "Finding pieces")
    y, x = np.mgrid[: small.height, : small.width].astype(np.float32) / max(small.size)
    terms = np.stack([x**i * y**j for i in range(4) for j in range(4 - i)], axis=-1)
    colours, basis = pixels[::8, ::8].reshape(-1, 3), terms[::8, ::8].reshape(-1, 10).astype(float)
    error = np.linalg.norm(colours - np.median(colours, axis=0), axis=1)
    for _ in range(8):
        near = error <= 2 * np.quantile(error, 0.35) + 1
        fit = np.linalg.lstsq(basis[near], colours[near])[0]
        error = np.linalg.norm(colours - basis @ fit, axis=1)
    ground = terms @ fit.astype(np.float32)
    shade = np.clip((pixels * ground).sum(-1) / ((ground**2).sum(-1) + 1), 0.7, 1)
    distance = np.linalg.norm(pixels - ground * shade[..., None], axis=-1)
    mask = distance > max(14, 0.27 * np.median(distance[distance > 25]))
    outlines = [line * step for line in trace(mask, 60) if area(line) > 0]
    outlines = [line for line in outlines if perimeter(line) ** 2 < 150 * area(line)]
    typical = np.median(sorted(map(area, outlines))[::-1][: max(1, sum(area(o) > 0.05 * max(map(area, outlines)) for o in outlines))])
    pieces = []
    for line in outlines:
        if 0.35 * typical < area(line) < 3 * typical:
            line = resample(smooth(line, 1.5), 512)
            low = np.maximum(line.min(axis=0) - 8, 0).astype(int)
            high = np.minimum(line.max(axis=0) + 8, image.size).astype(int)
            pieces.append(Piece(photo, line, image.crop((*low, *high)), (float(low[0]), float(low[1])), 1.0))
    return Found(pieces, [])
