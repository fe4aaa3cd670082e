"""Remake the thumbnails of the gallery and of the painted families: python -m assets.thumbnails.make"""

from pathlib import Path

from PIL import Image

from game.painting import FAMILIES, paint

HERE = Path(__file__).parent
SIDE = 640
QUALITY = 70

if __name__ == "__main__":
    pictures = {path.stem: Image.open(path) for path in (HERE.parent / "gallery").glob("*.jpg")}
    pictures |= {name: paint(name, family.showcase, SIDE) for name, family in FAMILIES.items()}
    for name, picture in pictures.items():
        picture.thumbnail((SIDE, SIDE), Image.Resampling.LANCZOS)
        picture.save(HERE / f"{name}.jpg", quality=QUALITY, optimize=True)
