"""Makes a puzzle from photographed pieces and what the photo solver made of them."""

import math

import numpy as np
from PIL import Image

from game.sources.photographed import FINDING, Photographed
from game.table.puzzle import FIT, MOST_PIECES, Art, Photos, Puzzle, Records
from solver.arrays import Complexes, Floats, Ints
from solver.geometry import Box, Pose, areas, as_complex, as_points, shelve
from solver.photo.model import Assembly, Piece, Seam
from solver.photo.picture.faces import rim_of
from solver.photo.picture.light import even_light
from solver.photo.stitch import arrange, cut_outs, placed_outline
from solver.photo.tiled import tiling
from solver.work import InputError, Progress, Work, portion, reporting

OUTLINE_POINTS = 256
SHEET_PIXELS = 16_000_000
FREE_TURN_STEP = 30
LEVEL = 6  # degrees
PART_ROOM = 3  # times a tile's size, so that nothing seems joined to a built part's edge
_LIFTING = "Lifting the pieces"


def lift_puzzle(
    pieces: list[Piece], assembly: Assembly, jpegs: list[bytes], reductions: list[float]
) -> Work[tuple[Puzzle, Floats]]:
    """The puzzle, and the angle at which each piece lay. Each JPEG is its photo scaled by its reduction."""
    pieces, assembly, parts = yield from reporting(tiling(pieces, assembly), Progress(0, _LIFTING))
    if len(pieces) > MOST_PIECES:
        raise InputError(f"A game has at most {MOST_PIECES:,} pieces; these photos show {len(pieces):,}.")
    placed = np.array(
        [_thinned(placed_outline(*pair)) for pair in zip(pieces, assembly.transforms, strict=True)]
    )
    seen = np.array([_thinned(piece.outline) * reductions[piece.photo] for piece in pieces])
    side = math.sqrt(np.median(areas(placed)))
    centres = np.array([Box.around(outline).centre for outline in placed])
    outlines = ((placed - centres[:, None]) / side).astype(np.complex64)
    yield Progress(0.1, _LIFTING)
    sheet, unit, anchors = yield from portion(_sheet(pieces, assembly, outlines, centres, side), 0.1, 1)
    homes = (centres + _offsets(pieces, assembly, placed, parts)) / side
    homes -= Box.around(homes).centre
    art = Art(sheet, unit, anchors, np.zeros(len(pieces)), homes, seamless=False)

    seams = assembly.seams + assembly.guesses
    findings = np.array([(s.edge_index, len(s.candidates), s.compared, s.possible) for s in seams], FINDING)
    candidates = np.array([piece for seam in seams for piece in seam.candidates], np.int32)
    indexed = np.array([(seam.searched, seam.indexed) for seam in seams], np.int32).reshape(-1, 2)
    photo = np.array([piece.photo for piece in pieces])
    source = Photographed(
        Photos(jpegs, photo, seen, parts), assembly.groups, findings, candidates, assembly.complete, indexed
    )
    step = FREE_TURN_STEP if assembly.cells is None else 90
    fits = _fits(seams, len(assembly.seams), pieces, outlines, centres / side)
    lay = np.angle(((seen - seen.mean(axis=1, keepdims=True)) * outlines.conj()).sum(axis=1), deg=True)
    angles = lay if assembly.cells is None else np.round(lay / 90) * 90
    return Puzzle("", outlines, art, fits, source, step), angles % 360


def _offsets(pieces: list[Piece], assembly: Assembly, placed: Complexes, parts: Ints) -> Complexes:
    """From each piece's frame to the table. Parts that are level with a larger one lie as in its photo."""
    blocks, shifts, largest = assembly.groups.copy(), np.zeros(len(pieces), complex), dict[int, int]()
    tiles = np.flatnonzero(parts)
    for tile in tiles[np.unique(assembly.groups[tiles], return_index=True)[1]].tolist():
        main = largest.setdefault(pieces[tile].photo, tile)
        pose = Pose.fit(placed[tile], _thinned(placed_outline(pieces[tile], assembly.transforms[main])))
        if abs(np.angle(pose.rotation, deg=True)) < LEVEL:
            members = assembly.groups == assembly.groups[tile]
            blocks[members], shifts[members] = (
                blocks[main],
                pose.apply(placed[tile]).mean() - placed[tile].mean(),
            )
    middles = placed.mean(axis=1, keepdims=True)
    rooms = middles + shifts[:, None] + (placed - middles) * np.where(parts, PART_ROOM, 1)[:, None]
    return shifts + as_complex(arrange(list(as_points(rooms)), np.unique(blocks, return_inverse=True)[1])[0])


def _thinned(outline: Floats) -> Complexes:
    """An outline with a fixed number of points, so that all pieces fit in one array."""
    count = len(outline)
    spots = np.arange(OUTLINE_POINTS) * count / OUTLINE_POINTS
    return np.asarray(np.interp(spots, np.arange(count), as_complex(outline), period=count))


def _fits(
    seams: list[Seam], certain: int, pieces: list[Piece], outlines: Complexes, centres: Complexes
) -> Records:
    def span(piece: int, ends: tuple[int, int]) -> list[int]:
        return [round(end * OUTLINE_POINTS / len(pieces[piece].outline)) % OUTLINE_POINTS for end in ends]

    rows = []
    for index, seam in enumerate(seams):
        own, other = span(seam.piece, seam.span), span(seam.mate, seam.mate_span)
        offset, turn = centres[seam.mate] - centres[seam.piece], 0.0
        if index >= certain:
            # The solver gives a guess no pose, so lay its two stretches end to end.
            here, there = outlines[seam.piece, own], outlines[seam.mate, other[::-1]]
            turn = float(np.angle((here[1] - here[0]) * np.conj(there[1] - there[0])))
            offset = here.mean() - there.mean() * np.exp(1j * turn)
        rows.append(
            (seam.piece, seam.mate, offset, math.degrees(turn), own, other, seam.certainty, index >= certain)
        )
    return np.array(rows, FIT)


def _sheet(
    pieces: list[Piece], assembly: Assembly, outlines: Complexes, centres: Complexes, side: float
) -> Work[tuple[Image.Image, float, Complexes]]:
    """Every piece's picture on shelves in one sheet, its pixels to a unit, and each piece's centre."""
    boxes = [Box.around(outline, 0.05) for outline in outlines]
    area = sum(box.size.real * box.size.imag for box in boxes)
    sharpest = float(
        np.median([abs(areas(_thinned(piece.outline))) ** 0.5 * piece.scale for piece in pieces])
    )
    unit = min(sharpest, math.sqrt(SHEET_PIXELS / area))
    sizes = np.ceil(np.array([box.size for box in boxes]).view(float).reshape(-1, 2) * unit)
    tallest_first = np.argsort(-sizes[:, 1])
    shelved, extent = shelve(sizes[tallest_first])
    corners = [(int(x), int(y)) for x, y in shelved[tallest_first.argsort()]]
    sheet = Image.new("RGB", (math.ceil(extent[0]), math.ceil(extent[1])))
    anchors = np.zeros(len(pieces), complex)
    levels = yield from reporting(even_light(pieces, assembly), Progress(0, _LIFTING))
    rim = yield from reporting(rim_of(pieces), Progress(0, _LIFTING))
    pictures = cut_outs(pieces, assembly.transforms, unit / side, rim, levels)
    for index, ((picture, origin), box) in enumerate(zip(pictures, boxes, strict=True)):
        centre = (centres[index] - complex(*origin)) * unit / side
        low, size = centre + box.low * unit, box.size * unit
        left, top = round(low.real), round(low.imag)
        sheet.paste(picture.crop((left, top, left + int(size.real), top + int(size.imag))), corners[index])
        anchors[index] = complex(*corners[index]) + centre - complex(left, top)
        yield Progress(index / len(pieces), _LIFTING)
    return sheet, unit, anchors
