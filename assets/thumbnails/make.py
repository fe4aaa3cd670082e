"""Remake the thumbnails of the gallery and of the painted families: python -m assets.thumbnails.make"""

from pathlib import Path

from PIL import Image

from game.painting import FAMILIES, paint
from game.storage.jpegs import THUMBNAIL_SIDE

HERE = Path(__file__).parent
QUALITY = 62

if __name__ == "__main__":
    pictures = {path.stem: Image.open(path) for path in (HERE.parent / "gallery").glob("*.jpg")}
    pictures |= {name: paint(name, family.showcase, 2 * THUMBNAIL_SIDE) for name, family in FAMILIES.items()}
    for name, picture in pictures.items():
        picture.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.LANCZOS)
        picture.save(HERE / f"{name}.jpg", quality=QUALITY, optimize=True)
