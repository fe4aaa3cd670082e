"""What leaves a game: a link, a save file, the finished picture and the guide."""

from collections.abc import Callable

from game.storage import saves
from game.storage.jpegs import from_jpeg, jpeg_size, large_jpeg
from game.table.game import Game
from game.ui.shell import Shell
from game.view.portrait import portrait
from game.view.texture import Texture
from solver.geometry import as_points
from solver.work import Work, portion

LEAST_PIXELS, MOST_PIXELS = 2e6, 12e6


class Exports:
    def __init__(self, shell: Shell, game: Game, texture: Texture) -> None:
        self._shell, self._game, self._texture, self._puzzle = shell, game, texture, game.table.puzzle

    def share(self) -> None:
        link = self._shell.host.link_to(self._puzzle.code)
        self._shell.host.copy_text(link)
        self._shell.say(f"Copied. It gives a friend this very puzzle: {link}")

    def save_file(self) -> None:
        self._offer(saves.SUFFIX, lambda: saves.export_game(self._game))

    def save_picture(self) -> None:
        self._offer(".jpg", self._picture)

    def save_guide(self) -> None:
        self._offer(" guide.jpg", self._guide)

    def _offer(self, ending: str, make: Callable[[], Work[bytes]]) -> None:
        def work() -> Work[None]:
            self._shell.host.offer_file(self._game.title + ending, (yield from make()))

        self._shell.wait_for(work())

    def _picture(self) -> Work[bytes]:
        box = self._puzzle.board.grown(0.15)
        pixels = min(max(box.size.real * box.size.imag * self._puzzle.art.unit**2, LEAST_PIXELS), MOST_PIXELS)
        table = self._game.table
        piece = table.sizes.argmax()
        turn = round((table.angle[piece] - self._puzzle.art.upright[piece]) / 90) * 90
        picture = yield from portion(portrait(self._puzzle, self._texture, box, pixels, turn), 0, 0.8)
        return (yield from portion(large_jpeg(picture), 0.8, 1))

    def _guide(self) -> Work[bytes]:
        from solver.photo.guide import Entry, guide

        puzzle, source = self._puzzle, self._puzzle.source
        photos = source.photos
        assert photos
        placed = as_points((puzzle.outlines + puzzle.art.homes[:, None]) * puzzle.art.unit)
        columns = photos.photo.tolist(), as_points(photos.outlines), placed, source.groups.tolist()
        entries = [Entry(*row) for row in zip(*columns, strict=True)]
        sizes = [jpeg_size(jpeg) for jpeg in photos.jpegs]
        sheet = yield from portion(guide(map(from_jpeg, photos.jpegs), sizes, entries), 0, 0.8)
        return (yield from portion(large_jpeg(sheet), 0.8, 1))
