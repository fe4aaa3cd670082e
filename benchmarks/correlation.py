"""The baseline for the box: masked colour correlation by FFT, at every angle, told the scale."""

import numpy as np
from PIL import Image, ImageDraw

from solver.geometry import area, centroid
from solver.photo import Piece

PIXELS, DEGREES = 24, 6  # to a side, and between the angles
SIZE = 2 * PIXELS  # of a template
RIM = 2  # pixels of the line that takes the rim off the mask


class Correlator:
    def __init__(self, box: Image.Image, side: float) -> None:
        self.step = side / PIXELS
        # Sizes with small factors keep the FFT quick.
        small = box.resize(
            (round(box.width / self.step), round(box.height / self.step)), Image.Resampling.BOX
        )
        self.shape = (-(-small.height // 64) * 64, -(-small.width // 64) * 64)
        values = np.asarray(small, np.float32).transpose(2, 0, 1) - 128
        self.values = np.fft.rfft2(values, self.shape)
        self.squares = np.fft.rfft2((values**2).sum(axis=0), self.shape)

    def place(self, piece: Piece) -> complex:
        """The point of the box where the piece correlates best."""
        outline = (piece.outline - piece.origin) * piece.scale
        mask = Image.new("L", piece.picture.size)
        reach, (x, y) = area(outline) ** 0.5 * SIZE / PIXELS / 2, centroid(outline)
        rim = round(RIM * 2 * reach / SIZE)
        ImageDraw.Draw(mask).polygon(outline.ravel().tolist(), 255, 0, max(1, rim // 2))
        face = Image.merge("RGBA", (*piece.picture.split(), mask))
        face = face.crop((x - reach, y - reach, x + reach, y + reach)).resize(
            (SIZE, SIZE), Image.Resampling.BOX
        )
        turned = (face.rotate(angle, Image.Resampling.BILINEAR) for angle in range(0, 360, DEGREES))
        _, row, column = max(map(self._best, turned))
        return complex(column + SIZE / 2, row + SIZE / 2) * self.step

    def _best(self, face: Image.Image) -> tuple[float, int, int]:
        planes = np.asarray(face, np.float32).transpose(2, 0, 1)
        mask = (planes[3] > 200).astype(np.float32)
        count = mask.sum()
        template = (planes[:3] - (planes[:3] * mask).sum(axis=(1, 2), keepdims=True) / count) * mask
        spectra, window = (np.fft.rfft2(each, self.shape).conj() for each in (template, mask))
        products = np.fft.irfft2((self.values * spectra).sum(axis=0), self.shape)
        sums, squares = (np.fft.irfft2(each * window, self.shape) for each in (self.values, self.squares))
        variances = (squares - (sums**2).sum(axis=0) / count).clip(count)
        scores = products / np.sqrt(variances * (template**2).sum())
        return float(scores.max()), *divmod(int(scores.argmax()), self.shape[1])
