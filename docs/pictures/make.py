"""Makes the README's pictures by running the game. From the project's root: python -m docs.pictures.make"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import pygame
from PIL import Image

from game.host.desktop import DesktopHost
from game.table.watching import Watching
from game.ui.app import App
from game.ui.launch import Launch
from game.ui.play.screen import PlayScreen
from game.view.surfaces import to_image

HERE = Path(__file__).parent
FRAME_SECONDS, STEPS_A_SECOND = 0.08, 3


def main() -> None:
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    with tempfile.TemporaryDirectory() as folder:
        app, play = watch(Path(folder), (1280, 720), Launch(gallery="harbour", pieces=54, seed=1))
        while play.table.progress < 0.6:
            advance(app, 0.02)
        pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_PERIOD, mod=0, unicode="."))
        for _ in range(300):
            advance(app, 0.02)
        to_image(app.host.screen).save(HERE / "table.jpg", quality=88)

        app, play = watch(
            Path(folder), (880, 520), Launch(gallery="balloons", pieces=24, tiling="irregular", seed=1)
        )
        frames, after_finish = [], 0
        while after_finish < 50:
            advance(app, FRAME_SECONDS / 2)
            advance(app, FRAME_SECONDS / 2)
            frames.append(to_image(app.host.screen))
            after_finish += play.table.finished
        save_gif(frames, HERE / "auto-solve.gif")


def watch(folder: Path, size: tuple[int, int], launch: Launch) -> tuple[App, PlayScreen]:
    app = App(DesktopHost(size, folder), replace(launch, direct=True, watch=True))
    app.settings.toured = "teeth"
    while not isinstance(app.screen, PlayScreen) or app.waiting:
        app.frame(0)
    assert isinstance(app.screen.play.mode, Watching)
    app.screen.play.mode.set_speed(STEPS_A_SECOND)
    return app, app.screen


def advance(app: App, seconds: float) -> None:
    app.frame(seconds)
    while app.screen.behind:
        app.frame(0)


def save_gif(frames: list[Image.Image], path: Path) -> None:
    """One palette and no dithering, so that only what moves is stored again."""
    width, height = frames[0].size
    sample = Image.new("RGB", (width, 2 * height))
    sample.paste(frames[5])
    sample.paste(frames[-30], (0, height))
    palette = sample.quantize(255, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=1000 * FRAME_SECONDS, loop=0)


if __name__ == "__main__":
    main()
