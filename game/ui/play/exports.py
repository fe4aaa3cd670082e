"""What leaves a game: a link, a save file, the finished picture and the guide."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from game.table import saves
from game.table.game import Game
from game.table.jpegs import from_jpeg, jpeg_size, large_jpeg
from game.table.puzzle import Photos
from game.view.portrait import portrait
from game.view.texture import Texture
from solver.work import Work, portion

if TYPE_CHECKING:
    from game.ui.app import App

LEAST_PIXELS, MOST_PIXELS = 2e6, 12e6


class Exports:
    def __init__(self, app: "App", game: Game, texture: Texture) -> None:
        self._app, self._game, self._texture, self._puzzle = app, game, texture, game.table.puzzle

    def share(self) -> None:
        link = self._app.host.link_to(self._puzzle.code)
        self._app.host.copy_text(link)
        self._app.say(f"Copied. It gives a friend this very puzzle: {link}")

    def save_file(self) -> None:
        self._offer(saves.SUFFIX, lambda: saves.export_game(self._game))

    def save_picture(self) -> None:
        self._offer(".jpg", self._picture)

    def save_guide(self) -> None:
        self._offer(" guide.jpg", self._guide)

    def _offer(self, ending: str, make: Callable[[], Work[bytes]]) -> None:
        def work() -> Work[None]:
            self._app.host.offer_file(self._puzzle.title + ending, (yield from make()))

        self._app.wait_for(work())

    def _picture(self) -> Work[bytes]:
        box = self._puzzle.board.grown(0.15)
        pixels = min(max(box.size.real * box.size.imag * self._puzzle.art.unit**2, LEAST_PIXELS), MOST_PIXELS)
        table = self._game.table
        piece = table.sizes.argmax()
        turn = round((table.angle[piece] - self._puzzle.art.upright[piece]) / 90) * 90
        picture = yield from portion(portrait(self._puzzle, self._texture, box, pixels, turn), 0, 0.8)
        return (yield from portion(large_jpeg(picture), 0.8, 1))

    def _guide(self) -> Work[bytes]:
        from solver.geometry import as_points
        from solver.photo.guide import Entry, guide

        puzzle, source = self._puzzle, self._puzzle.source
        assert isinstance(source, Photos)
        placed = as_points((puzzle.outlines + puzzle.art.homes[:, None]) * puzzle.art.unit)
        columns = source.photo.tolist(), as_points(source.outlines), placed, source.groups.tolist()
        entries = [Entry(*row) for row in zip(*columns, strict=True)]
        sizes = [jpeg_size(jpeg) for jpeg in source.jpegs]
        sheet = yield from portion(guide(map(from_jpeg, source.jpegs), sizes, entries), 0, 0.8)
        return (yield from portion(large_jpeg(sheet), 0.8, 1))
