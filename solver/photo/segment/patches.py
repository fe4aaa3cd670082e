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
        self._starts: dict[int, int] = {}
        self._pixels = bytearray()  # the patches end to end, four bytes to a pixel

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
                self._boxes[piece], self._starts[piece] = roomy, len(self._pixels) // 4
                self._pixels += self._image.crop(roomy.tolist()).tobytes("raw", "RGBX")
        # Repeated for every point, as numpy is slow to broadcast along short rows.
        table = np.array([[*self._boxes[piece], self._starts[piece]] for piece in pieces], np.int32)
        left, top, right, bottom, starts = table.T[:, None].repeat(x.shape[1], axis=1)
        width, height, corner = right - left, bottom - top, np.array([left, top], np.float32)
        pixels = np.frombuffer(self._pixels, np.uint32)
        colours = np.empty((3, *x.shape), np.float32)
        for offset in range(len(x)):
            yield
            where = x[offset] - corner[0], y[offset] - corner[1], width, height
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
