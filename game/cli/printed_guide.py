"""What `jagsaw scan --guide OUT.pdf` prints: the solution, the box, the photos and the guesses."""

from collections import defaultdict
from collections.abc import Iterable
from string import ascii_uppercase

import numpy as np
from PIL import Image
from reportlab.lib.units import mm

from game.cli.booklet import Booklet, Mark
from game.table.game import one_line
from solver.geometry import Pose, as_complex, project
from solver.photo.model import GUESSES, Assembly, Piece, Place
from solver.photo.picture.faces import placed_outline
from solver.photo.stitch import drawing_sheet
from solver.photo.tiled import Tiled, facing
from solver.work import Progress, Work, portion

IN_SOLUTION, IN_PHOTO = 14 * mm, 10 * mm  # the least width of a piece that holds its label
PAPER = (255, 255, 255)
SIDES = ("Top", "Right", "Bottom", "Left")
SOLUTION_NOTE = "These joins are certain. Each piece shows its {place}, over its number and (photo)."
PHOTO_NOTE = "A piece shows its {place}, if it has one, over its number. The arrow points to its top side."
GAP_NOTE = " A number beside a built part is the piece that goes there; with a ? it is a guess."
BOX_NOTE = "The pieces by their numbers. With a ? the place is a guess."
GUESS_NOTE = (
    "For each open side, the pieces to try, the likeliest first, with their photos in brackets. "
    "The top side is the one that the arrow on the photo points to. “Built” names a place in a built part."
)

Opened = tuple[Image.Image, float]  # a picture, and the file's pixels to one of its own


def printing_guide(
    found: Assembly, tiled: Tiled, names: list[str], photos: Iterable[Opened], box: Image.Image | None
) -> Work[bytes]:
    """A PDF. `found` is the assembly of the loose pieces, and `tiled` the same with the built parts."""
    pieces, assembly, parts = tiled
    booklet, loose, (places, meaning) = Booklet(), np.flatnonzero(parts == 0).tolist(), _places(assembly)
    sheet, placed = yield from portion(drawing_sheet(pieces, assembly, PAPER), 0, 0.5)
    marks = [
        Mark(as_complex(placed[i]), [*filter(None, [places[i]]), _name(pieces, i)])
        for i in loose
        if np.count_nonzero(assembly.groups == assembly.groups[i]) > 1
    ]
    booklet.add_picture("The solution", SOLUTION_NOTE.format(place=meaning), sheet, marks, IN_SOLUTION)
    del sheet
    if box and any(place.certain for place in found.on_box):  # or else not even the scale is known
        marks = _marks_at(pieces, _first_of_each(found.on_box, [place.piece for place in found.on_box]), 1)
        booklet.add_picture("The box", BOX_NOTE, box, marks, IN_PHOTO)
    best = _first_of_each(found.in_gaps, [place.gap for place in found.in_gaps])
    for number, (name, (photo, factor)) in enumerate(zip(names, photos, strict=True)):
        yield Progress(0.5 + 0.5 * number / len(names), "Drawing the guide")
        marks = [
            Mark(
                as_complex(pieces[i].outline) / factor,
                [*filter(None, [places[i]]), str(i + 1)],
                _up(tiled, i),
            )
            for i in loose
            if pieces[i].photo == number
        ]
        gaps = _marks_at(pieces, [place for place in best if found.photo_of(place) == number], factor)
        note = PHOTO_NOTE.format(place=meaning) + GAP_NOTE * bool(gaps)
        booklet.add_picture(f"Photo {number + 1}: {one_line(name)}", note, photo, marks + gaps, IN_PHOTO)
    booklet.add_table("Guesses", GUESS_NOTE, ["Piece", *SIDES], _guess_rows(tiled, places))
    return booklet.finished()


def _places(assembly: Assembly) -> tuple[list[str], str]:
    """Each joined piece's place in a few letters, and what those mean."""
    sizes = np.bincount(assembly.groups)
    lettered = np.count_nonzero(sizes > 1) > 1
    words = [_letters(group) * bool(lettered) for group in assembly.groups.tolist()]
    meaning = "group" if lettered else "place"
    if assembly.cells is not None:
        cells = (assembly.cells + 1).tolist()
        words = [f"{word} {row}·{column}".strip() for word, (row, column) in zip(words, cells, strict=True)]
        meaning = "group and " * bool(lettered) + "row·column"
    return [word * bool(size > 1) for word, size in zip(words, sizes[assembly.groups], strict=True)], meaning


def _name(pieces: list[Piece], index: int) -> str:
    return f"{index + 1} ({pieces[index].photo + 1})"


def _letters(number: int) -> str:
    """A to Z, and then AA."""
    more, last = divmod(number, len(ascii_uppercase))
    return (_letters(more - 1) if more else "") + ascii_uppercase[last]


def _up(tiled: Tiled, index: int) -> complex:
    """The way, in its photo, that a piece's top faces."""
    piece = tiled.pieces[index]
    placed = placed_outline(piece, tiled.assembly.transforms[index])
    return complex(-1j * Pose.fit(as_complex(placed), as_complex(piece.outline)).rotation)


def _first_of_each(places: list[Place], keys: Iterable[object]) -> list[Place]:
    return list(dict(reversed([*zip(keys, places, strict=True)])).values())


def _marks_at(pieces: list[Piece], places: list[Place], factor: float) -> list[Mark]:
    """The certain come last, so that no guess covers one."""
    return [
        Mark(
            project(place.transform, as_complex(pieces[place.piece].outline)) / factor,
            [f"{place.piece + 1}{'' if place.certain else '?'}"],
        )
        for place in sorted(places, key=lambda place: place.certainty)
    ]


def _guess_rows(tiled: Tiled, places: list[str]) -> list[list[str]]:
    pieces, assembly, parts = tiled

    def name(index: int) -> str:
        return f"built {places[index]}" if parts[index] else _name(pieces, index)

    rows: dict[int, list[list[str]]] = defaultdict(lambda: [[] for _ in SIDES])
    for seam in assembly.guesses:
        for piece, span, mate in (seam.piece, seam.span, seam.mate), (seam.mate, seam.mate_span, seam.piece):
            if not parts[piece]:
                rows[piece][facing(pieces[piece], assembly.transforms[piece], span)].append(name(mate))
    return [
        [name(piece), *(", ".join([*dict.fromkeys(side)][:GUESSES]) for side in sides)]
        for piece, sides in sorted(rows.items())
    ]
