"""Convert the Noto Emoji named in names.txt to noto.bin. Needs svgelements.

    python -m assets.clipart.make icons.json    # from the npm package @iconify-json/noto 1.2.9

The file is zlib data: a line of JSON that gives each name the lengths of its two arrays, then all the arrays'
numbers, zigzag-coded in 16 bits, low bytes first. game/painting/clipart.py says what the arrays hold.
"""

import io
import json
import re
import sys
import zlib
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import svgelements as svg

from solver.geometry import areas, encloses

HERE = Path(__file__).parent
GRID = 8  # steps to one of the source's 128 units


def flat_colours(body):
    """Each gradient replaced by its mean colour."""
    for gradient in ElementTree.fromstring(f"<g>{body}</g>").iter():
        if gradient.tag.endswith("Gradient") and len(gradient):
            offsets = [float(stop.get("offset", 0)) for stop in gradient]
            colours = [svg.Color(stop.get("stop-color", "#000")) for stop in gradient]
            opacities = [255 * float(stop.get("stop-opacity", 1)) for stop in gradient]
            channels = [*zip(*((c.red, c.green, c.blue) for c in colours), strict=True), opacities]
            mean = bytes(round(np.interp(np.linspace(0, 1, 21), offsets, c).mean()) for c in channels)
            body = body.replace(f"url(#{gradient.get('id')})", f"#{mean.hex()}")
    return body


def curves(subpath):
    """Rows of a start and two controls. A straight side repeats its start."""
    rows = []
    for segment in subpath:
        for part in segment.as_cubic_curves() if isinstance(segment, svg.Arc) else [segment]:
            if isinstance(part, svg.CubicBezier):
                rows.append([complex(point) for point in (part.start, part.control1, part.control2)])
            elif isinstance(part, svg.QuadraticBezier):
                start, control, end = (complex(point) for point in (part.start, part.control, part.end))
                rows.append([start, (start + 2 * control) / 3, (end + 2 * control) / 3])
            elif not isinstance(part, svg.Move) and abs(part.end - part.start) > 0.05:
                rows.append([complex(part.start)] * 3)
    if rows and abs(complex(subpath[-1].end) - rows[0][0]) > 0.05:
        rows.append([complex(subpath[-1].end)] * 3)
    return np.array(rows)


def bridged(outlines):
    """Each hole joined to the outline round it by a slit, since Pillow fills one path at a time."""
    solids = []
    for outline in sorted(outlines, key=lambda outline: -abs(areas(outline.ravel()))):
        for index, solid in enumerate(solids):
            inside = np.mean([encloses(solid.ravel(), point) for point in outline[:, 0]]) > 0.5
            if inside and areas(solid.ravel()) * areas(outline.ravel()) < 0:
                gaps = np.abs(solid[:, :1] - outline[:, 0])
                i, j = np.unravel_index(gaps.argmin(), gaps.shape)
                there, back = np.full((1, 3), solid[i, 0]), np.full((1, 3), outline[j, 0])
                solids[index] = np.r_[solid[:i], there, outline[j:], outline[:j], back, solid[i:]]
                break
        else:
            solids.append(outline)
    return solids


def converted(body):
    rows, nodes = [], []
    source = f'<svg xmlns="http://www.w3.org/2000/svg">{flat_colours(body)}</svg>'
    for element in svg.SVG.parse(io.StringIO(source)).elements():
        if isinstance(element, svg.Shape) and element.fill.value is not None:
            fill, path = element.fill, abs(svg.Path(element))
            alpha = round(fill.alpha * float(element.values.get("opacity", 1)))
            outlines = [curves(subpath) for subpath in path.as_subpaths()]
            for outline in bridged([outline for outline in outlines if len(outline) > 1]):
                rows.append([len(outline), fill.red, fill.green, fill.blue, alpha])
                nodes.append(outline.ravel())
    points = np.round(np.concatenate(nodes).view(float).reshape(-1, 2) * GRID)
    return np.ravel(rows), np.diff(points, axis=0, prepend=0).ravel()


if __name__ == "__main__":
    icons = json.loads(Path(sys.argv[1]).read_bytes())["icons"]
    names = (HERE / "names.txt").read_text().split()
    if clipped := [name for name in names if re.search("clip-path|mask=", icons[name]["body"])]:
        sys.exit(f"Clipping is not converted: {' '.join(clipped)}")
    arrays = {name: converted(icons[name]["body"]) for name in names}
    index = json.dumps({name: [len(array) for array in pair] for name, pair in arrays.items()})
    numbers = np.concatenate([array for pair in arrays.values() for array in pair]).astype(np.int32)
    planes = ((numbers << 1) ^ (numbers >> 31)).astype("<u2").view(np.uint8).reshape(-1, 2).T
    (HERE / "noto.bin").write_bytes(zlib.compress(f"{index}\n".encode() + planes.tobytes(), 9))
