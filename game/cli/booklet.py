"""Pages to print: tables, and pictures of marked pieces on as many pages as keeps them legible."""

import io
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pygame
from PIL import Image, ImageDraw
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from game.host.fonts import line_box
from game.host.system_fonts import draw_line
from game.storage.jpegs import to_jpeg
from solver.arrays import Complexes
from solver.geometry import Box, areas, as_points

# Lengths are in points, from the top left of the page.
PAGE = complex(min(A4[0], LETTER[0]), min(A4[1], LETTER[1]))  # prints unscaled on either paper
MARGIN, HEAD = 12 * mm, 20 * mm
ROOM = Box(complex(MARGIN, MARGIN + HEAD), PAGE - complex(MARGIN, MARGIN))
WIDEST_PIECE = 40 * mm
CLOSE_UP = 0.6  # of a picture's area; a page that shows less says where it lies
PIXELS_PER_POINT = 2.5  # 180 to the inch
VEIL = 185  # of 255: white over all but the page's own pieces, which saves ink
REGULAR, BOLD, ENCODING = "Helvetica", "Helvetica-Bold", "cp1252"
LETTERING = 5  # pixels to a point, for other letters
TITLE_SIZE, TEXT_SIZE, LEADING = 13, 8, 1.3
LABEL, LABEL_SIZES = 0.2, (6, 11)  # of a piece's width; the least that can be read, and the most needed
INK, MARK = "black", "#e8590c"  # the mark shows on most tables, and as a mid grey without colour


class Mark(NamedTuple):
    outline: Complexes  # in the picture's pixels
    label: Sequence[str]  # its lines, the first in bold
    up: complex = 0j  # of length 1, if there is an arrow


class Booklet:
    def __init__(self) -> None:
        self._data = io.BytesIO()
        self._canvas = Canvas(self._data, (PAGE.real, PAGE.imag), invariant=True)
        self._canvas.setTitle("Jagsaw guide")

    def finished(self) -> bytes:
        self._canvas.save()
        return self._data.getvalue()

    def add_picture(
        self, title: str, note: str, picture: Image.Image, marks: list[Mark], least: float
    ) -> None:
        """Show every mark whole on one page, with pieces at least `least` points wide."""
        if not marks:
            return
        width = float(np.median([abs(areas(mark.outline)) for mark in marks]) ** 0.5)
        views = list(_views(marks, width, least))
        for number, (view, own) in enumerate(views, 1):
            view = _within(view, picture)
            zoom = min(ROOM.size.real / view.size.real, ROOM.size.imag / view.size.imag, WIDEST_PIECE / width)
            self._head(title + f", part {number} of {len(views)}" * (len(views) > 1), note)
            self._paste(picture, view, ROOM.low, zoom, own)
            if view.size.real * view.size.imag < CLOSE_UP * picture.width * picture.height:
                self._locate(picture, view)
            placed = [mark._replace(outline=(mark.outline - view.low) * zoom + ROOM.low) for mark in own]
            for mark in placed:
                self._stroke(mark.outline, MARK)
            for mark in placed:
                self._label(mark, float(np.clip(LABEL * width * zoom, *LABEL_SIZES)))
            self._canvas.showPage()

    def add_table(self, title: str, note: str, columns: Sequence[str], rows: list[list[str]]) -> None:
        step, pitch = TEXT_SIZE * LEADING, ROOM.size.real / len(columns)
        y = math.inf
        for row in rows:
            cells = [simpleSplit(cell, REGULAR, TEXT_SIZE, pitch - TEXT_SIZE) for cell in row]
            height = step * (max(map(len, cells)) + 0.5)
            if y + height > ROOM.high.imag:
                if y < math.inf:
                    self._canvas.showPage()
                self._head(title, note)
                for column, name in enumerate(columns):
                    self._write(name, ROOM.low + column * pitch, BOLD)
                y = ROOM.low.imag + step / 2
            self._stroke(np.array([ROOM.low.real, ROOM.high.real]) + 1j * y, "lightgrey")
            for column, lines in enumerate(cells):
                for number, line in enumerate(lines, 1):
                    self._write(line, complex(MARGIN + column * pitch, y + number * step))
            y += height
        if rows:
            self._canvas.showPage()

    def _head(self, title: str, note: str) -> None:
        width, spot = ROOM.size.real - 2 * HEAD, complex(MARGIN, MARGIN + TITLE_SIZE)
        if title.encode(ENCODING, "ignore").decode(ENCODING) == title:
            shrink = min(1, width / self._canvas.stringWidth(title, BOLD, TITLE_SIZE))
            self._write(title, spot, BOLD, TITLE_SIZE * shrink)
        else:
            self._letter(title, spot, width)
        for number, line in enumerate(simpleSplit(note, REGULAR, TEXT_SIZE, width), 1):
            self._write(line, spot + 1j * TEXT_SIZE * LEADING * (number + 0.3))
        self._write(str(self._canvas.getPageNumber()), complex(PAGE.real / 2, PAGE.imag - MARGIN / 2))

    def _letter(self, title: str, start: complex, width: float) -> None:
        """A title that the PDF's own fonts cannot write, as a picture of what the game would draw."""
        pygame.font.init()
        size = TITLE_SIZE * LETTERING
        line, baseline = draw_line(title, size, True, (0, 0, 0)), line_box(size, True)[1]
        image = ImageReader(Image.frombytes("RGBA", line.size, pygame.image.tobytes(line, "RGBA")))
        zoom = min(1 / LETTERING, width / line.width)
        corner = _on_paper(start + 1j * zoom * (line.height - baseline))
        self._canvas.drawImage(image, *corner, zoom * line.width, zoom * line.height, "auto")

    def _write(self, text: str, start: complex, font: str = REGULAR, size: float = TEXT_SIZE) -> None:
        self._canvas.setFillColor(INK)
        self._canvas.setFont(font, size)
        self._canvas.drawString(*_on_paper(start), text)

    def _paste(
        self, picture: Image.Image, view: Box, corner: complex, zoom: float, marks: Sequence[Mark] = ()
    ) -> None:
        size = view.size * zoom
        pixels = view.size * min(1, zoom * PIXELS_PER_POINT)
        box = view.low.real, view.low.imag, view.high.real, view.high.imag
        part = picture.resize((math.ceil(pixels.real), math.ceil(pixels.imag)), box=box, reducing_gap=2)
        if marks:
            veil = Image.new("L", part.size, VEIL)
            for mark in marks:
                points = as_points(mark.outline - view.low) * part.width / view.size.real
                ImageDraw.Draw(veil).polygon(points.ravel().tolist(), 0)
            part.paste("white", mask=veil)
        image = ImageReader(io.BytesIO(to_jpeg(part)))
        self._canvas.drawImage(image, *_on_paper(corner + 1j * size.imag), size.real, size.imag)

    def _locate(self, picture: Image.Image, view: Box) -> None:
        """The whole picture in the page's corner, with a frame round the part that the page shows."""
        zoom = min(0.9 * HEAD / picture.height, 1.8 * HEAD / picture.width)
        corner = complex(ROOM.high.real - zoom * picture.width, MARGIN)
        self._paste(picture, Box(0j, complex(*picture.size)), corner, zoom)
        frame = view.low + np.array([0, view.size.real, view.size, 1j * view.size.imag])
        self._stroke(corner + frame * zoom, MARK, 1.5)

    def _stroke(self, outline: Complexes, colour: str, width: float = 0.5, filled: bool = False) -> None:
        canvas, path = self._canvas, self._canvas.beginPath()
        path.moveTo(*_on_paper(outline[0]))
        for point in outline[1 :: len(outline) // 80 + 1].tolist():
            path.lineTo(*_on_paper(point))
        path.close()
        canvas.setLineWidth(width)
        canvas.setStrokeColor("white" if filled else colour)
        canvas.setFillColor(colour)
        canvas.drawPath(path, fill=filled)

    def _label(self, mark: Mark, size: float) -> None:
        fonts = [(REGULAR, 0.85 * size) if row else (BOLD, size) for row in range(len(mark.label))]
        lines = list(zip(mark.label, fonts, strict=True))
        widths = [self._canvas.stringWidth(text, *font) for text, font in lines]
        half, centre = complex(max(widths) + size / 2, size * (len(lines) + 0.15)) / 2, mark.outline.mean()
        if mark.up:
            leaves = min(half.real / (abs(mark.up.real) or 1e-9), half.imag / (abs(mark.up.imag) or 1e-9))
            base = max(leaves + 0.2 * size, 0.35 * abs(areas(mark.outline)) ** 0.5)
            self._stroke(centre + mark.up * (base + size * np.array([-0.6j, 0.6j, 1.1])), MARK, filled=True)
        self._canvas.setFillColor("white")
        self._canvas.roundRect(*_on_paper(centre - half.conjugate()), 2 * half.real, 2 * half.imag, 2, 0, 1)
        for row, ((text, font), width) in enumerate(zip(lines, widths, strict=True)):
            self._write(text, centre + complex(-width / 2, size * (row + 0.9) - half.imag), *font)


def _views(marks: list[Mark], width: float, least: float) -> Iterator[tuple[Box, list[Mark]]]:
    """Equal parts of the picture in reading order, each grown to hold its own marks with some room."""
    centres = np.array([mark.outline.mean() for mark in marks])
    whole, room = Box.around(centres, 1), ROOM.size * width / least - 3 * width * (1 + 1j)
    columns, rows = math.ceil(whole.size.real / room.real), math.ceil(whole.size.imag / room.imag)
    spots = centres - whole.low
    pages = (spots.imag * rows // whole.size.imag) * columns + spots.real * columns // whole.size.real
    for page in np.unique(pages):
        own = [mark for mark, its in zip(marks, pages, strict=True) if its == page]
        yield Box.around(np.concatenate([mark.outline for mark in own]), width * (0.5 + 4 / len(own))), own


def _within(view: Box, picture: Image.Image) -> Box:
    low, high = np.clip([(corner.real, corner.imag) for corner in view], 0, picture.size).tolist()
    return Box(complex(*low), complex(*high))


def _on_paper(point: complex) -> tuple[float, float]:
    return float(point.real), float(PAGE.imag - point.imag)
