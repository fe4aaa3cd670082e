"""The pixels round some pieces, read from the photo once and looked up for all the pieces at a time."""

import numpy as np
from PIL import Image

from solver.arrays import Floats, Ints
from solver.photo.segment.raster import corners, indices
from solver.work import Pausing

_ALTERNATE = 0x00FF00FF  # bytes, which leaves each room for a product


class Patches:
    def __init__(self, image: Image.Image, margin: float) -> None:
        """Each patch takes in `margin` pixels more than is asked for, as later points will lie close by."""
        self._image, self._margin = image, int(margin)
        self._boxes: dict[int, Ints] = {}
        self._pixels: dict[int, Ints] = {}  # four bytes each

    def read(self, pieces: list[int], x: Floats, y: Floats, exact: bool) -> Pausing[Floats]:
        """RGB planes for ribbons of points, (offsets, points, pieces). Unless `exact`, of whole pixels."""
        rims = np.array([x[[0, -1]], y[[0, -1]]]).reshape(2, -1, len(pieces))
        wanted = np.vstack([rims.min(axis=1) - 1, rims.max(axis=1) + 2]).T.astype(np.int32)
        for piece, box, roomy in zip(
            pieces, self._grown(wanted, 0), self._grown(wanted, self._margin), strict=True
        ):
            held = self._boxes.get(piece)
            if held is None or (box[:2] < held[:2]).any() or (box[2:] > held[2:]).any():
                yield
                data = self._image.crop(roomy.tolist()).tobytes("raw", "RGBX")
                self._boxes[piece], self._pixels[piece] = roomy, np.frombuffer(data, np.uint32)
        left, top, right, bottom = np.array([self._boxes[piece] for piece in pieces], np.int32).T
        width, height = right - left, bottom - top
        starts = np.cumsum(width * height, dtype=np.int32) - width * height
        pixels = np.concatenate([self._pixels[piece] for piece in pieces])
        colours = np.empty((3, *x.shape), np.float32)
        for offset in range(len(x)):
            yield
            where = x[offset] - left.astype(np.float32), y[offset] - top.astype(np.float32), width, height
            if exact:
                index, across, down = corners(*where)
                index += starts
                upper, lower = (
                    _mix(pixels.take(row), pixels.take(row + 1), across) for row in (index, index + width)
                )
                found = _mix(upper, lower, down)
            else:
                found = pixels.take(indices(*where) + starts)
            colours[:, offset] = found.view(np.uint8).reshape(*found.shape, 4).transpose(2, 0, 1)[:3]
        return colours

    def _grown(self, boxes: Ints, margin: int) -> Ints:
        """Boxes, (boxes, 4), with a margin, but within the image and two pixels wide at least."""
        size = np.array(self._image.size)
        return np.hstack([(boxes[:, :2] - margin).clip(0, size - 2), (boxes[:, 2:] + margin).clip(2, size)])


def _mix(first: Ints, second: Ints, share: Floats) -> Ints:
    """Interpolate between pixels of four bytes, two bytes at a time."""
    far = (share * 256).astype(np.int32).view(np.uint32)
    near, half = 256 - far, 0x00800080
    even = (first & _ALTERNATE) * near + (second & _ALTERNATE) * far + half
    odd = (first >> 8 & _ALTERNATE) * near + (second >> 8 & _ALTERNATE) * far + half
    return np.asarray(even >> 8 & _ALTERNATE | odd & _ALTERNATE << 8)
