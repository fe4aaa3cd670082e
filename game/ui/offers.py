"""What the start screen offers. The web page shows the same list while the game loads."""

from typing import NamedTuple

from game.painting import CHILDREN, NATURE, PATTERNS, PLACES
from game.sources.gallery import MYSTERY, gallery, shelved
from game.sources.recipe import PLAIN
from game.ui.opening import PLAIN_TITLE

NEW = "New puzzle"
SHELVES = {PLACES: PLACES, NATURE: NATURE, PATTERNS: PATTERNS, CHILDREN: "Storybook"}  # and their headings
DAILY, OWN, REAL = "Daily", "Your own", "Real puzzle"


class Offer(NamedTuple):
    name: str
    title: str
    detail: str
    thumbnail: str = ""
    icon: str = ""


def offers() -> dict[str, list[Offer]]:
    """By heading."""
    mystery = gallery()[MYSTERY]
    new = [
        Offer(DAILY, "Daily puzzle", "A new one every day", icon="calendar"),
        Offer(CHILDREN, CHILDREN, "4 to 20 big pieces", "children"),
        Offer(MYSTERY, mystery.title, mystery.credit, icon="mystery"),
        Offer(OWN, "Your own photo", "Cut it into a puzzle", icon="import"),
        Offer(REAL, "A real puzzle", "Stuck? Photograph it", "loose-pieces"),
        Offer(PLAIN, PLAIN_TITLE, "Two colours, no picture", PLAIN),
    ]
    return {NEW: new} | {
        heading: [Offer(each.name, each.title, each.credit, each.name) for each in shelved(shelf)]
        for shelf, heading in SHELVES.items()
    }
