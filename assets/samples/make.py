"""Render the sample photo of loose pieces: `python -m assets.samples.make`."""

from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from solver.photo.render import Scene, grid_cut, photograph

ASSETS = Path(__file__).parent.parent
CAPTION = "Rendered by Jagsaw, not a real photo. Picture: European Honey Bee by John Severns, public domain."


def main() -> None:
    picture = Image.open(ASSETS / "gallery" / "honey-bee.jpg")
    scene = Scene(side=190, gap=0.02, margin=0.5, shadow=0.04, slant=0.03, noise=1.5, quality=98)
    photo = photograph(picture, grid_cut(4, 6, seed=3), scene, seed=3).photos[0]
    font = ImageFont.truetype(ASSETS / "fonts" / "Inter-Regular.otf", 26)
    ImageDraw.Draw(photo).text((photo.width / 2, photo.height - 36), CAPTION, (176, 196, 218), font, "mm")
    photo.save(ASSETS / "samples" / "loose-pieces.jpg", quality=80, optimize=True)


if __name__ == "__main__":
    main()
