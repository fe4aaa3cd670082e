"""Remake the thumbnails of the start screen's cards: python -m assets.thumbnails.make"""

from pathlib import Path

from PIL import Image

from game.host.desktop import DesktopHost
from game.painting import FAMILIES, paint
from game.sources.recipe import PLAIN, Recipe
from game.storage.jpegs import THUMBNAIL_SIDE
from game.ui.cards import PICTURE_SHAPE
from game.ui.children import example
from game.ui.thumbnails import cut_thumbnail
from solver.work import finish

HERE = Path(__file__).parent
QUALITY, CUT_QUALITY = 62, 85  # a cut's sharp lines need more

if __name__ == "__main__":
    pictures = {path.stem: Image.open(path) for path in (HERE.parent / "gallery").glob("*.jpg")}
    pictures |= {name: paint(name, family.showcase, 2 * THUMBNAIL_SIDE) for name, family in FAMILIES.items()}
    for name, picture in pictures.items():
        picture.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.LANCZOS)
        picture.save(HERE / f"{name}.jpg", quality=QUALITY, optimize=True)
    host = DesktopHost()
    cuts = {
        "children": example(host, 6, PICTURE_SHAPE),
        PLAIN: cut_thumbnail(host, Recipe(PLAIN, 12, seed=3), PICTURE_SHAPE),
    }
    for name, cutting in cuts.items():
        finish(cutting).convert("RGB").save(HERE / f"{name}.jpg", quality=CUT_QUALITY, optimize=True)
