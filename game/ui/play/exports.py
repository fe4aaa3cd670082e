"""What leaves a game: a save file, the finished picture and the guide."""

from game.storage import saves
from game.storage.jpegs import from_jpeg, jpeg_size, large_jpeg
from game.storage.privacy import public_title, trimmed_photos
from game.table.game import Game
from game.ui.shell import Shell
from game.view.portrait import portrait
from game.view.texture import Texture
from solver.geometry import as_points
from solver.work import Work, portion

LEAST_PIXELS, MOST_PIXELS = 2e6, 12e6


def save_file(shell: Shell, game: Game) -> None:
    _offer(shell, game, saves.SUFFIX, saves.export_game(game))


def _offer(shell: Shell, game: Game, ending: str, making: Work[bytes]) -> None:
    def work() -> Work[None]:
        name = public_title(game) if game.table.puzzle.source.photos else game.title
        shell.host.offer_file(name + ending, (yield from making))

    shell.wait_for(work())


class Exports:
    def __init__(self, shell: Shell, game: Game, texture: Texture) -> None:
        self._shell, self._game, self._texture, self._puzzle = shell, game, texture, game.table.puzzle

    def save_file(self) -> None:
        save_file(self._shell, self._game)

    def save_picture(self) -> None:
        _offer(self._shell, self._game, ".jpg", self._picture())

    def save_guide(self) -> None:
        _offer(self._shell, self._game, " guide.jpg", self._guide())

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
        entries = [Entry(*row) for row in zip(*columns, (puzzle.parts > 0).tolist(), strict=True)]
        sizes = [jpeg_size(jpeg) for jpeg in photos.jpegs]
        trimmed = yield from portion(trimmed_photos(photos), 0, 0.2)
        sheet = yield from portion(guide(map(from_jpeg, trimmed), sizes, entries), 0.2, 0.8)
        return (yield from portion(large_jpeg(sheet), 0.8, 1))
